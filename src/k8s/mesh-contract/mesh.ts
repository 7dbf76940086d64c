/** Whether a workload requires mutual TLS from its callers. */
export enum MtlsMode {
  /** Only mutual TLS is accepted. */
  STRICT = 'STRICT',
  /** Plain text is accepted too. A plain-text caller has no principal, so an ALLOW policy still refuses it. */
  PERMISSIVE = 'PERMISSIVE',
  /** No mutual TLS, and therefore no principals. */
  DISABLE = 'DISABLE',
}

/** How the mesh proxies its pods' traffic. */
export enum DataPlane {
  /** A proxy in each pod. */
  SIDECAR = 'SIDECAR',
  /** A proxy on each node (ztunnel) does mutual TLS and checks callers. A waypoint is added where a policy needs to read HTTP. */
  AMBIENT = 'AMBIENT',
}

/** The proxies through which a load balancer reaches the mesh. */
export interface IIngressGateway {
  /** The namespace of the gateway's pods and Service. Ingresses are placed there too. */
  readonly namespace: string;

  /** The name of the gateway's Service. */
  readonly serviceName: string;

  /** The name of the ServiceAccount that the gateway's pods run as. */
  readonly serviceAccountName: string;

  /** Labels that select the gateway's pods and no others. */
  readonly podLabels: Record<string, string>;

  /** The Service port that takes plain HTTP. */
  readonly httpPort: number;

  /** The port on the pods that answers health checks. */
  readonly statusPort: number;
}

/** What namespaces and entrypoints need to know about a mesh. */
export interface IMeshFoundation {
  /** The namespace of the control plane. A policy placed there applies to the whole mesh. */
  readonly namespace: string;

  /** The first part of every principal in the mesh. */
  readonly trustDomain: string;

  /** The mode of workloads that have no policy of their own. */
  readonly defaultMtls: MtlsMode;

  /** Whether a node agent redirects traffic. Without one, every meshed pod needs a privileged init container. */
  readonly cniEnabled: boolean;

  /** The labels that make a namespace's pods get a sidecar. */
  readonly injectionLabels: Record<string, string>;

  /** The gateway that entrypoints use by default, if the mesh has one. */
  readonly ingressGateway?: IIngressGateway;
}
