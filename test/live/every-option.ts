import { Chart, Duration, Size } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import * as kplus from 'cdk8s-plus-28';

/** Constructs with the options that the example platform leaves out, so that a real server sees every field they emit. */
export function addEveryOption(app: k8s.GitOpsApp): void {
  const chart = new Chart(app, 'options');
  const mesh = new k8s.IstioFoundation(chart, 'mesh', {
    version: '1.24.2',
    repository: 'oci://registry.example.com/istio/charts',
    credentialsSecretName: 'registry',
    namespace: 'mesh',
    podSecurity: k8s.PodSecurity.RESTRICTED,
    defaultMtls: k8s.MtlsMode.PERMISSIVE,
    ingressGateway: { namespace: 'edge', minReplicas: 3, maxReplicas: 9, trustedProxyHops: 2 },
  });
  addNamespaces(chart, mesh);
  addReleases(chart);
  addEntrypoints(chart, mesh);
}

function addNamespaces(chart: Chart, mesh: k8s.IstioFoundation): void {
  const resources = (cores: number): kplus.ContainerResources => ({
    cpu: { request: kplus.Cpu.millis(250 * cores), limit: kplus.Cpu.units(cores) },
    memory: { request: Size.mebibytes(256 * cores), limit: Size.gibibytes(cores) },
  });
  new k8s.HardenedNamespace(chart, 'shop', {
    mesh,
    podSecurityVersion: 'v1.30',
    quota: { ...resources(16), storage: Size.gibibytes(100), pods: 50 },
    defaultResources: { ...resources(1), ephemeralStorage: { request: Size.gibibytes(1), limit: Size.gibibytes(2) } },
    defaultDeny: true,
    dnsCidrs: ['169.254.20.10/32'],
    labels: { team: 'shop' },
    annotations: { 'example.com/owner': 'shop@example.com' },
  });
  new k8s.HardenedNamespace(chart, 'tools', { podSecurity: k8s.PodSecurity.PRIVILEGED, defaultDeny: true, retain: false });
}

function addReleases(chart: Chart): void {
  const agent = new k8s.HardenedHelmRelease(chart, 'agent', {
    chart: 'agent',
    version: '2.4.1+build.7',
    repository: 'oci://registry.example.com/charts',
    credentialsSecretName: 'registry',
    namespace: 'tools',
    daemonSet: true,
    affinityPaths: ['node.affinity'],
    driftDetection: false,
    retries: 0,
  });
  new k8s.HardenedHelmRelease(chart, 'cache', {
    chart: 'cache',
    version: '1.0.0-rc.1',
    repository: 'https://charts.example.com',
    credentialsSecretName: 'charts',
    namespace: 'shop',
    releaseName: 'cache'.padEnd(53, 'x'),
    valuesFrom: [{ secretName: 'settings' }, { secretName: 'login', key: 'token', targetPath: 'auth.token', optional: true }],
    waitTimeout: Duration.seconds(90),
    ignoreDrift: [{ kind: 'Deployment', name: 'cache.main', paths: ['/spec/replicas'] }],
    skipSchemaValidation: true,
    dependsOn: [agent],
    stage: k8s.Stage.APPS,
  });
}

function addEntrypoints(chart: Chart, mesh: k8s.IstioFoundation): void {
  const backend = (name: string) => ({ mesh, serviceRef: { namespace: 'shop', name, port: 80 }, workloadSelector: { app: name } });
  new k8s.AlbMeshedHttpEntrypoint(chart, 'storefront', {
    ...backend('web'),
    host: '*.shop.example.com',
    scheme: k8s.AlbScheme.INTERNET_FACING,
    mtls: k8s.MtlsMode.STRICT,
    authorizationPolicy: { extraPrincipals: ['spiffe://cluster.local/ns/jobs/sa/report'] },
    alb: {
      groupName: 'storefront',
      discoverCertificate: true,
      redirectHttp: false,
      sslPolicy: 'ELBSecurityPolicy-TLS13-1-3-2021-06',
      inboundCidrs: ['192.0.2.0/24'],
      wafAclArn: 'arn:aws:wafv2:eu-west-1:111122223333:regional/webacl/shop/0f6a3c1e-5b7d-4c2a-9e18-3d4f5a6b7c8d',
      ingressClassName: 'public',
      healthcheckPath: '/healthz/ready',
      healthcheckPort: 15021,
    },
  });
  new k8s.AlbMeshedHttpEntrypoint(chart, 'status', {
    ...backend('status'),
    host: 'status.example.internal',
    authorizationPolicy: { enabled: false },
  });
}
