import * as security from '#imports/security.istio.io';
import { Construct } from 'constructs';
import { addAdmissionGuards, checkAdmissionGuards } from './admission-guards';
import { ambientSettingsOf, installCrdsForWaypoints, warnAboutAmbient } from './ambient-mesh';
import { CNI_NAMESPACE } from './chart-guards';
import { ControlPlane, findControlPlane, newestVersion, planControlPlanes } from './control-planes';
import { existingMesh } from './existing-mesh';
import { checkDistinct, GatewayPlan, IngressGateway, planGateway } from './ingress-gateway';
import { checkProps, planCni, planDefaultGateway, REPOSITORY } from './istio-plan';
import { GatewayOptions, IngressGatewayOptions, IstioAttributes, IstioFoundationProps } from './istio-props';
import { IstioCharts, istioRelease } from './istio-release';
import { baseValues } from './istio-values';
import { planZtunnel, ZtunnelPlan } from './ztunnel';
import { struct } from '../../common/formats';
import { dnsLabel } from '../../common/names';
import { Data, deepMerge } from '../../common/objects';
import { Problems } from '../../common/problems';
import { minorOf } from '../../common/versions';
import { emit, kubernetesVersionOf, Stage, Staging, warn } from '../core';
import { lacksAdmissionPolicies } from '../core/pod-policy';
import { checkOptionSpelling, checkSpelling } from '../core/props';
import { driverOf } from '../gitops/current-driver';
import { waitForAlbController } from '../helm/alb-order';
import { ISTIO_AMBIENT, kubernetesRangeOf, untestedVersion } from '../helm/compatibility';
import { HardenedHelmRelease } from '../helm/release';
import { IgnoredDrift } from '../helm/release-props';
import { UserValues } from '../helm/user-values';
import { ambientOf, withAmbient } from '../mesh-contract/ambient';
import { injectionLabelsOf, NO_REVISION, revisionName } from '../mesh-contract/injection';
import { IIngressGateway, IMeshFoundation, MtlsMode } from '../mesh-contract/mesh';
import { checkOptOuts } from '../namespace/opt-outs';
import { addSystemNamespace } from '../namespace/system-namespace';

const RETIRED_REPOSITORY = /^\w+:\/\/(istio-release\.storage\.googleapis\.com|gcr\.io\/istio-release|registry\.istio\.io\/release)(\/|$)/;

/** Once istiod is up, it makes its validators fail closed and gives them its CA. Undoing that would turn validation off. */
const PATCHED_BY_ISTIOD: IgnoredDrift[] = [
  { kind: 'ValidatingWebhookConfiguration', paths: ['/webhooks/0/failurePolicy', '/webhooks/0/clientConfig/caBundle'] },
];

/** The chart can tell GKE by the server's version, but not when it is rendered away from the cluster. */
const GKE_CNI: Data = { cniBinDir: '/home/kubernetes/bin' };

/** Control planes may share their values, and then a fault in those is one problem. */
class DistinctProblems extends Problems {
  public override add(message: string): void {
    if (!this.list().includes(message)) super.add(message);
  }
}

/** An ingress gateway that this app installs. */
export interface IInstalledIngressGateway extends IIngressGateway {
  /** The release of the gateway chart, for `dependsOn`, patches and acknowledgements. */
  readonly release: HardenedHelmRelease;
}

/**
 * Istio, with sidecars or in ambient mode: its CRDs, node agents, control plane and ingress gateway, in order, with mutual TLS
 * required across the mesh.
 */
export class IstioFoundation extends Construct implements IMeshFoundation {
  /** A mesh that something else installed, for namespaces and entrypoints to use. It adds no object to the app. */
  public static fromAttributes(scope: Construct, id: string, attrs: IstioAttributes): IMeshFoundation {
    return existingMesh(new Construct(scope, id), attrs);
  }

  public readonly namespace: string;
  public readonly trustDomain: string;
  public readonly defaultMtls: MtlsMode;
  public readonly cniEnabled: boolean;
  public readonly injectionLabels: Record<string, string>;
  public readonly ingressGateway?: IIngressGateway;

  /** The release of Istio's CRDs. */
  public readonly baseRelease: HardenedHelmRelease;

  /** The release of the node agent, unless it is disabled. */
  public readonly cniRelease?: HardenedHelmRelease;

  /** The release of the main control plane. */
  public readonly istiodRelease: HardenedHelmRelease;

  /** The release of each node's proxy, in ambient mode. */
  public readonly ztunnelRelease?: HardenedHelmRelease;

  /** The release of the ingress gateway, unless it is disabled. */
  public readonly ingressGatewayRelease?: HardenedHelmRelease;

  private readonly source: Omit<IstioCharts, 'version'>;
  private readonly planes: ControlPlane[];
  private readonly istiods = new Map<string, HardenedHelmRelease>();
  private readonly gateways: IIngressGateway[] = [];

  constructor(scope: Construct, id: string, props: IstioFoundationProps) {
    super(scope, id);
    checkSpelling(this, 'k8s.IstioFoundationProps', props);
    const problems = new DistinctProblems(this.node.path);
    const mesh = checkProps(problems, props);
    this.planes = planControlPlanes(problems, props, mesh);
    const base = baseValues(new UserValues(problems, 'baseValues', props.baseValues), mesh);
    const ztunnel = mesh.isAmbient ? planZtunnel(problems, props.ztunnel ?? {}, this.planes) : undefined;
    const cni = mesh.cniEnabled ? planCni(problems, props, this.planes, ztunnel) : undefined;
    const gatewayPlan = planDefaultGateway(problems, props, this.planes);
    checkAdmissionGuards(problems, this, props.admissionGuards);
    problems.throwIfAny();

    this.namespace = mesh.namespace;
    this.trustDomain = mesh.trustDomain;
    this.cniEnabled = mesh.cniEnabled;
    this.defaultMtls = props.defaultMtls ?? MtlsMode.STRICT;
    this.injectionLabels = injectionLabelsOf(mesh.revision);
    this.source = { repository: props.repository ?? REPOSITORY, credentialsSecretName: props.credentialsSecretName };

    addSystemNamespace(this, { name: this.namespace, podSecurity: mesh.podSecurity });
    // An older istiod can work with newer CRDs, but a newer one may need fields that older CRDs would drop.
    this.baseRelease = istioRelease(this, 'Base', this.chartsAt(newestVersion(this.planes)), {
      chart: 'base',
      releaseName: props.baseReleaseName ?? 'istio-base',
      namespace: this.namespace,
      values: base,
      ignoreDrift: PATCHED_BY_ISTIOD,
    });
    this.cniRelease =
      cni &&
      istioRelease(
        this,
        'Cni',
        this.chartsAt(cni.version),
        {
          chart: 'cni',
          releaseName: props.cni?.releaseName ?? 'istio-cni',
          namespace: CNI_NAMESPACE,
          values: props.gke ? deepMerge(GKE_CNI, cni.values) : cni.values,
          daemonSet: true,
          excludeFargate: props.gke ? false : props.excludeFargate,
          dependsOn: [this.baseRelease],
        },
        this.planes.every((plane) => plane.mesh.version !== cni.version),
      );
    for (const plane of this.planes) this.addControlPlane(plane);
    this.istiodRelease = this.istiods.get(mesh.revision)!;
    if (ztunnel) {
      this.ztunnelRelease = this.addZtunnel(ztunnel, props);
      this.serveAmbient(ztunnel, cni!.values, props);
    }

    if (gatewayPlan) {
      const gateway = this.addGateway('IngressGateway', gatewayPlan);
      this.ingressGateway = gateway;
      this.ingressGatewayRelease = gateway.release;
    }
    this.addMeshWideMtls();
    if (props.admissionGuards !== false) addAdmissionGuards(this, this.planes);
    this.warnAboutSource();
  }

  /** The name of the main control plane's release. */
  public get istiodReleaseName(): string {
    return this.istiodRelease.releaseName;
  }

  /** The name of the node agent's release, unless it is disabled. */
  public get cniReleaseName(): string | undefined {
    return this.cniRelease?.releaseName;
  }

  /** The ServiceAccount of the ingress gateway's pods, unless it is disabled. */
  public get ingressGatewayServiceAccountName(): string | undefined {
    return this.ingressGateway?.serviceAccountName;
  }

  /**
   * Installs another ingress gateway, in a namespace of its own: a public one beside the internal one, for example.
   *
   * @param id the suffix of its release's and namespace's default names, such as `public`
   */
  public addIngressGateway(id: string, options: GatewayOptions = {}): IInstalledIngressGateway {
    const childId = `IngressGateway-${id}`;
    checkOptionSpelling(this, 'k8s.GatewayOptions', options, `${this.node.path}/${childId}`);
    const problems = new DistinctProblems(`${this.node.path}/${childId}`);
    problems.require(
      'id',
      id,
      (name) => dnsLabel(name) ?? (this.node.tryFindChild(childId) ? 'is that of another gateway; choose another' : undefined),
    );
    problems.check('options', options, struct);
    problems.throwIfAny();
    problems.ignored({ 'options.enabled': (options as IngressGatewayOptions).enabled }, 'an added gateway is always installed');
    const plan = planGateway(problems, 'options', `-${id}`, options, this.planes);
    checkDistinct(problems, plan, this.gateways);
    problems.throwIfAny();
    return this.addGateway(childId, plan);
  }

  /**
   * The same mesh, but tied to one control plane. Give it to a namespace whose pods should get their sidecars from that one.
   *
   * @param revision the mesh's `revision`, or one of its `additionalRevisions`
   */
  public atRevision(revision: string): IMeshFoundation {
    const problems = new Problems(this.node.path);
    if (problems.require('revision', revision, revisionName)) findControlPlane(problems, 'revision', revision, this.planes);
    problems.throwIfAny();
    const { namespace, defaultMtls, cniEnabled, ingressGateway } = this;
    const mesh = {
      namespace,
      trustDomain: this.trustDomain,
      defaultMtls,
      cniEnabled,
      ingressGateway,
      injectionLabels: injectionLabelsOf(revision),
    };
    return withAmbient(mesh, ambientOf(this));
  }

  private chartsAt(version: string): IstioCharts {
    return { ...this.source, version };
  }

  private addControlPlane(plane: ControlPlane): void {
    const { revision, version } = plane.mesh;
    const release = istioRelease(
      this,
      revision === NO_REVISION ? 'Istiod' : `Istiod-${revision}`,
      this.chartsAt(version),
      {
        chart: 'istiod',
        releaseName: plane.releaseName,
        namespace: this.namespace,
        values: plane.values,
        ignoreDrift: PATCHED_BY_ISTIOD,
        dependsOn: [this.cniRelease ?? this.baseRelease],
      },
      true,
    );
    // Only istiod and the gateways, which wait for it, have Services.
    waitForAlbController(release);
    this.istiods.set(revision, release);

    const cluster = kubernetesVersionOf(this);
    const range = kubernetesRangeOf(version);
    if (cluster && range && (minorOf(cluster) < minorOf(range.oldest) || minorOf(cluster) > minorOf(range.newest))) {
      warn(
        release,
        'istio-kubernetes-skew',
        `Istio ${version} supports Kubernetes ${range.oldest} to ${range.newest}, but kubernetesVersion is ${cluster}; change one of them`,
      );
    }
    if (plane.values.meshConfig?.discoverySelectors?.length > 0) {
      const ofZtunnel = plane.mesh.isAmbient ? `ztunnel's (${CNI_NAMESPACE}), ` : '';
      warn(
        release,
        'istio-discovery-selectors',
        'istiod ignores every namespace outside meshConfig.discoverySelectors; ' +
          `make sure that they select the control plane's, ${ofZtunnel}the gateway's and each meshed namespace, and acknowledge this`,
      );
    }
  }

  private addZtunnel(plan: ZtunnelPlan, props: IstioFoundationProps): HardenedHelmRelease {
    const release = istioRelease(this, 'Ztunnel', this.chartsAt(plan.version), {
      chart: 'ztunnel',
      releaseName: plan.releaseName,
      namespace: CNI_NAMESPACE,
      values: plan.values,
      daemonSet: true,
      excludeFargate: props.gke ? false : props.excludeFargate,
      // When a control plane is promoted only these two change, and Istio wants cni first.
      dependsOn: [this.cniRelease!, this.istiods.get(plan.plane.mesh.revision)!],
    });
    // A control plane of the same version warns for both.
    if (this.planes.every(({ mesh }) => mesh.version !== plan.version) && !ISTIO_AMBIENT.versions.includes(plan.version)) {
      warn(this, 'untested-version', untestedVersion('ztunnel', plan.version, ISTIO_AMBIENT.versions));
    }
    return release;
  }

  private serveAmbient(ztunnel: ZtunnelPlan, cni: Data, props: IstioFoundationProps): void {
    const isGuarded = props.admissionGuards !== false && !lacksAdmissionPolicies(this);
    const settings = ambientSettingsOf(this.planes, cni, isGuarded);
    withAmbient(this, settings);
    checkOptOuts(this, settings);
    warnAboutAmbient(this, ztunnel.plane.values, cni);
    if (props.installGatewayApi !== false) installCrdsForWaypoints(this);
  }

  private addGateway(id: string, plan: GatewayPlan): IngressGateway {
    const gateway = new IngressGateway(this, id, plan, this.chartsAt(plan.mesh.version), this.istiods.get(plan.mesh.revision)!);
    this.gateways.push(gateway);
    return gateway;
  }

  private addMeshWideMtls(): void {
    const policy = emit(
      this,
      'PeerAuthentication',
      security.PeerAuthentication.manifest({
        metadata: { name: 'default', namespace: this.namespace },
        spec: { mtls: { mode: security.PeerAuthenticationSpecMtlsMode[this.defaultMtls] } },
      }),
    );
    Staging.assign(policy, Stage.CONFIG);
  }

  private warnAboutSource(): void {
    const { repository, credentialsSecretName } = this.source;
    if (RETIRED_REPOSITORY.test(repository)) {
      warn(
        this,
        'istio-repository-retired',
        `Istio has retired ${repository}; leave repository out, or use oci://ghcr.io/istio/release/charts`,
      );
    }
    // The releases keep quiet about such props, as all but this one are Keelson's own choice.
    const { limits, tool } = driverOf(this);
    if (credentialsSecretName && limits.credentialsSecretName) {
      warn(this, 'prop-not-honoured', `credentialsSecretName cannot be honoured by ${tool}: ${limits.credentialsSecretName.why}`);
    }
  }
}
