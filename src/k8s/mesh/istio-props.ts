import { DataPlane, MtlsMode } from '../mesh-contract/mesh';
import { PodSecurity } from '../namespace/namespace-props';

/** The type of an ingress gateway's Service. */
export enum GatewayServiceType {
  /** Reachable only inside the cluster, and by an ALB that targets the pods. */
  CLUSTER_IP = 'ClusterIP',
  /** Also reachable on a port of every node. */
  NODE_PORT = 'NodePort',
  /** Also reachable through a load balancer of its own, which bypasses the scheme, CIDRs and WAF of every ALB. */
  LOAD_BALANCER = 'LoadBalancer',
}

/** Options for Istio's node agent, which redirects traffic so that meshed pods need no privileges. */
export interface IstioCniOptions {
  /**
   * Whether to install it. Without it, only privileged namespaces admit meshed pods.
   *
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * Its exact version, at most one minor from that of each control plane.
   *
   * @default - the mesh's version
   */
  readonly version?: string;

  /**
   * The name of its release, to adopt one that is running. Changing it uninstalls the release.
   *
   * @default "istio-cni"
   */
  readonly releaseName?: string;

  /**
   * Values for the `cni` chart.
   *
   * @default - none
   */
  readonly values?: { [key: string]: any };
}

/** Options for ztunnel, the proxy that ambient mode runs on each node. */
export interface ZtunnelOptions {
  /**
   * The revision of the control plane that it uses. A cluster has one ztunnel, so all ambient pods move together.
   *
   * @default - the mesh's revision
   */
  readonly revision?: string;

  /**
   * Its exact version: of the same minor as its control plane, or of the one before.
   *
   * @default - the version of its control plane
   */
  readonly version?: string;

  /**
   * The name of its release, to adopt one that is running in `kube-system`. Changing it uninstalls the release.
   *
   * @default "ztunnel"
   */
  readonly releaseName?: string;

  /**
   * Values for the `ztunnel` chart.
   *
   * @default - none
   */
  readonly values?: { [key: string]: any };
}

/** Options for any ingress gateway. */
export interface GatewayOptions {
  /**
   * The name of its release, from which its Service, ServiceAccount and labels get theirs. Changing it uninstalls the release.
   *
   * @default - "istio-ingressgateway", followed by "-" and the id for an added gateway
   */
  readonly releaseName?: string;

  /**
   * The revision of the control plane that it uses. The gateway has that control plane's version.
   *
   * @default - the mesh's revision
   */
  readonly revision?: string;

  /**
   * The namespace to create for it. The gateway can read every Secret there, so keep other workloads out.
   *
   * @default - "istio-ingress", followed by "-" and the id for an added gateway
   */
  readonly namespace?: string;

  /**
   * The type of its Service.
   *
   * @default GatewayServiceType.CLUSTER_IP
   */
  readonly serviceType?: GatewayServiceType;

  /**
   * The fewest pods that the autoscaler keeps.
   *
   * @default 2
   */
  readonly minReplicas?: number;

  /**
   * The most pods that the autoscaler starts.
   *
   * @default - 5, or minReplicas if that is more
   */
  readonly maxReplicas?: number;

  /**
   * How many proxies in front of the gateway are trusted to set `X-Forwarded-For` and `X-Forwarded-Proto`: 1 for an
   * ALB, 2 for a CDN before an ALB.
   *
   * @default - 1, or 0 for a LoadBalancer Service, whose clients could forge those headers
   */
  readonly trustedProxyHops?: number;

  /**
   * Values for the `gateway` chart.
   *
   * @default - none
   */
  readonly values?: { [key: string]: any };
}

/** Options for the ingress gateway that a mesh has by default. */
export interface IngressGatewayOptions extends GatewayOptions {
  /**
   * Whether to install it. Entrypoints need one.
   *
   * @default true
   */
  readonly enabled?: boolean;
}

/** A control plane that runs beside the mesh's main one during a canary upgrade. */
export interface IstioRevision {
  /** Its name, such as `1-30`, or `default` for the control plane that has no revision. */
  readonly revision: string;

  /** Its exact version of Istio, at most two minors from that of every other control plane. */
  readonly version: string;

  /**
   * Values for its `istiod` chart, in place of the mesh's.
   *
   * @default - the mesh's istiodValues
   */
  readonly istiodValues?: { [key: string]: any };
}

/** An ingress gateway that is already running. */
export interface IngressGatewayAttributes {
  /** The namespace of its pods and Service. */
  readonly namespace: string;

  /** The name of its Service. */
  readonly serviceName: string;

  /** The name of the ServiceAccount that its pods run as. */
  readonly serviceAccountName: string;

  /** Labels that select its pods, and no others in any namespace. */
  readonly podLabels: Record<string, string>;

  /** The Service port that takes plain HTTP. */
  readonly httpPort: number;

  /**
   * The port on the pods that answers health checks.
   *
   * @default 15021
   */
  readonly statusPort?: number;
}

/** A mesh that is already running. A wrong guess at any of these would fail silently, so each has to be stated. */
export interface IstioAttributes {
  /** The namespace of istiod, which has to be the mesh's root namespace too. */
  readonly namespace: string;

  /** Its `meshConfig.trustDomain`. Istio's own default is `cluster.local`. */
  readonly trustDomain: string;

  /** The mode of its mesh-wide PeerAuthentication, or `PERMISSIVE` if it has none. */
  readonly defaultMtls: MtlsMode;

  /** Whether its injector relies on Istio's node agent. */
  readonly cniEnabled: boolean;

  /** The revision or revision tag that namespaces ask for, or `default` where they are labelled `istio-injection=enabled`. */
  readonly revision: string;

  /**
   * `AMBIENT` if it runs ztunnel. Its namespaces then use ambient mode, unless they say otherwise.
   *
   * @default DataPlane.SIDECAR
   */
  readonly dataPlane?: DataPlane;

  /**
   * Its `meshConfig.trustDomainAliases`. Only for ambient mode, where a policy has to name each.
   *
   * @default - none
   */
  readonly trustDomainAliases?: string[];

  /**
   * The gateway that entrypoints use by default.
   *
   * @default - none
   */
  readonly ingressGateway?: IngressGatewayAttributes;
}

/** Properties for `IstioFoundation`. */
export interface IstioFoundationProps {
  /** The exact version of Istio, 1.24.0 or later, for the main control plane and the components that use it. */
  readonly version: string;

  /**
   * Whether pods get sidecars or use ambient mode, which needs Istio 1.26 or later. With `AMBIENT`, a namespace can still
   * choose sidecars.
   *
   * @default DataPlane.SIDECAR
   */
  readonly dataPlane?: DataPlane;

  /**
   * The revision of the main control plane, such as `1-30`. Changing it uninstalls the former one, unless that is listed
   * in `additionalRevisions`.
   *
   * @default "default" - no revision
   */
  readonly revision?: string;

  /**
   * Control planes that run beside the main one. Namespaces move to one with `atRevision`, and gateways with `revision`.
   *
   * @default - none
   */
  readonly additionalRevisions?: IstioRevision[];

  /**
   * The first part of every principal in the mesh.
   *
   * @default "cluster.local"
   */
  readonly trustDomain?: string;

  /**
   * Whether the cluster refuses a pod that should have been injected and was not. It needs Kubernetes 1.30 or later.
   *
   * @default - true, unless the app's kubernetesVersion is older
   */
  readonly admissionGuards?: boolean;

  /**
   * The `https://` or `oci://` address of Istio's charts.
   *
   * @default "https://blob.istio.io/istio-release/charts"
   */
  readonly repository?: string;

  /**
   * The Secret with the login for `repository`. It has to exist in each namespace that has a release: the control
   * plane's, the gateway's and `kube-system`.
   *
   * @default - no login
   */
  readonly credentialsSecretName?: string;

  /**
   * The namespace to create for the control plane. It is the mesh's root namespace.
   *
   * @default "istio-system"
   */
  readonly namespace?: string;

  /**
   * The Pod Security level of the control plane's and the gateway's namespaces.
   *
   * @default PodSecurity.BASELINE
   */
  readonly podSecurity?: PodSecurity;

  /**
   * The mode of workloads that have no policy of their own.
   *
   * With `DISABLE`, proxies send plain text even to a backend whose entrypoint sets `mtls`. For mutual TLS on only some backends, use
   * `PERMISSIVE`.
   *
   * @default MtlsMode.STRICT
   */
  readonly defaultMtls?: MtlsMode;

  /**
   * Whether to keep the node agent off Fargate nodes, where its pods would stay pending and fail the release.
   *
   * @default true
   */
  readonly excludeFargate?: boolean;

  /**
   * Whether the cluster is GKE Standard, whose nodes keep network plugins in another folder. Entrypoints need an ALB, so
   * expose the gateway there with `ingressGateway.serviceType` or an Ingress of your own.
   *
   * @default false
   */
  readonly gke?: boolean;

  /**
   * The node agent.
   *
   * @default - installed in kube-system
   */
  readonly cni?: IstioCniOptions;

  /**
   * The proxy of each node, in ambient mode.
   *
   * @default - installed in `kube-system` if `dataPlane` is `AMBIENT`
   */
  readonly ztunnel?: ZtunnelOptions;

  /**
   * Whether to install the Gateway API's CRDs when a waypoint needs them and the app has no `GatewayApiCrds`. Set it to false
   * if the cluster has them from elsewhere.
   *
   * @default - true if `dataPlane` is `AMBIENT`
   */
  readonly installGatewayApi?: boolean;

  /**
   * The ingress gateway.
   *
   * @default - installed in istio-ingress
   */
  readonly ingressGateway?: IngressGatewayOptions;

  /**
   * The name of the `base` chart's release, to adopt one that is running. Changing it uninstalls the release.
   *
   * @default "istio-base"
   */
  readonly baseReleaseName?: string;

  /**
   * The names of the control planes' releases by revision, to adopt those that are running: `{ default: 'istiod-5f2c91ab' }`.
   * Changing one uninstalls the release.
   *
   * @default - "istiod", followed by "-" and the revision if it has one
   */
  readonly istiodReleaseNames?: Record<string, string>;

  /**
   * Values for the `base` chart.
   *
   * @default - none
   */
  readonly baseValues?: { [key: string]: any };

  /**
   * Values for the `istiod` chart.
   *
   * @default - none
   */
  readonly istiodValues?: { [key: string]: any };
}
