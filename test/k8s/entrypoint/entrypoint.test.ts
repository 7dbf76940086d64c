import { ApiObject, App, Chart, JsonPatch, Lazy, ResolutionContext } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import * as k8s from '../../../src/k8s';
import { addObject, CERTIFICATE_ARN, errorOf, findingIds, meshedApp, readTree, scratch, stderrOf, synth } from '../../helpers';

const GATEWAY_PRINCIPAL = 'cluster.local/ns/istio-ingress/sa/istio-ingressgateway';
const PUBLIC = { scheme: k8s.AlbScheme.INTERNET_FACING, alb: { certificateArn: CERTIFICATE_ARN } };
const IN_APP = { serviceRef: undefined, workloadSelector: undefined };

function output(props: any = {}, id = 'api') {
  const { app, entrypoint } = meshedApp();
  entrypoint(id, props);
  return synth(app);
}
const refusal = (props: any, id?: string) => errorOf(() => output(props, id));
const albOf = (ingress: any) =>
  Object.fromEntries(Object.entries(ingress.metadata.annotations).map(([key, value]) => [key.split('/')[1], value]));
const deployment = (chart: Chart, name: string, namespace = 'production') =>
  new kplus.Deployment(chart, `${name}-pods`, {
    metadata: { name, namespace },
    containers: [{ image: 'example/api:1', portNumber: 9090 }],
  });

test('every link of the path comes from the mesh and the Service', () => {
  const { app, chart, entrypoint } = meshedApp({ ingressGateway: { namespace: 'edge', values: { name: 'door' } } });
  entrypoint('api', { ...IN_APP, service: deployment(chart, 'api').exposeViaService({ name: 'api' }) });
  const repository = synth(app);

  expect(repository.get('Ingress', 'production.api')).toMatchObject({
    metadata: { namespace: 'edge' },
    spec: {
      ingressClassName: 'alb',
      rules: [
        {
          host: 'api.example.com',
          http: { paths: [{ path: '/', pathType: 'Prefix', backend: { service: { name: 'door', port: { number: 80 } } } }] },
        },
      ],
    },
  });
  expect(repository.get('Gateway', 'api').spec).toEqual({
    selector: { app: 'door', istio: 'door' },
    servers: [{ hosts: ['production/api.example.com'], port: { name: 'http', number: 80, protocol: 'HTTP' } }],
  });
  expect(repository.get('VirtualService', 'api').spec).toEqual({
    hosts: ['api.example.com'],
    gateways: ['production/api'],
    http: [{ route: [{ destination: { host: 'api.production.svc.cluster.local', port: { number: 9090 } } }] }],
  });
  expect(repository.get('AuthorizationPolicy', 'api').spec).toEqual({
    action: 'ALLOW',
    selector: repository.get('Deployment').spec.selector,
    rules: [{ from: [{ source: { principals: ['cluster.local/ns/edge/sa/door'] } }] }],
  });
  expect(repository.all('PeerAuthentication').map(({ metadata }) => metadata.name)).toEqual(['default']);
});

describe('the workload', () => {
  test('is read from a Service that is declared later, in another chart', () => {
    const { app, entrypoint } = meshedApp();
    entrypoint('api', { workloadSelector: undefined });
    addObject(new Chart(app, 'team', { namespace: 'production' }), 'v1', 'Service', 'api', {
      spec: { selector: { role: 'api' }, ports: [{ port: 80 }] },
    });
    expect(synth(app).get('AuthorizationPolicy').spec.selector).toEqual({ matchLabels: { role: 'api' } });
  });

  test('is read from the Service after patches', () => {
    const { app, chart, entrypoint } = meshedApp();
    const service = deployment(chart, 'api').exposeViaService({ name: 'api' });
    entrypoint('api', { ...IN_APP, service });
    ApiObject.of(service).addJsonPatch(JsonPatch.replace('/spec/selector', { patched: 'yes' }));
    expect(synth(app).get('AuthorizationPolicy').spec.selector).toEqual({ matchLabels: { patched: 'yes' } });
  });

  test("can be a cdk8s-plus workload, if it is in the Service's namespace", () => {
    const { app, chart, entrypoint } = meshedApp();
    entrypoint('api', { workloadSelector: undefined, workload: deployment(chart, 'api') });
    const repository = synth(app);
    expect(repository.get('AuthorizationPolicy').spec.selector).toEqual(repository.get('Deployment').spec.selector);
    entrypoint('far', { workloadSelector: undefined, workload: deployment(chart, 'far', 'default') });
    expect(errorOf(() => app.synth())).toContain('workload is in default');
  });

  test('is never guessed, and never empty', () => {
    expect(refusal({ workloadSelector: undefined })).toBe(
      '[platform/api] Service production/api is not in this app, so its pods are unknown; set workloadSelector to their labels, ' +
        'or renderForChecks on the release that makes it',
    );
    expect(refusal({ workloadSelector: {} })).toContain('workloadSelector is empty');
  });

  test('need not be known when no policy selects it', () => {
    expect(output({ workloadSelector: undefined, authorizationPolicy: { enabled: false } }).all('AuthorizationPolicy')).toEqual([]);
  });

  test.each([
    [{ ports: [{ port: 80 }] }, { workloadSelector: undefined }, 'selects no pods by label'],
    [
      { ports: [{ port: 80 }], selector: { app: 'other' } },
      {},
      'labels app=api match no pod of Service production/api, which selects app=other',
    ],
    [{ ports: [{ port: 81 }, { port: 82 }] }, {}, 'has no TCP port 80; use one of 81, 82'],
    [{ ports: [{ port: 8000, targetPort: 80 }] }, {}, "port 80 is the container's port; use 8000"],
    [{ ports: [{ port: 80, protocol: 'UDP' }] }, {}, 'has no TCP port; add one'],
  ])('a Service with %j is refused', (spec, props, message) => {
    const { app, chart, entrypoint } = meshedApp();
    addObject(chart, 'v1', 'Service', 'api', { namespace: 'production', spec });
    entrypoint('api', props);
    expect(errorOf(() => app.synth())).toContain(message);
  });

  test('a Service with several ports needs port', () => {
    const { app, chart, entrypoint } = meshedApp();
    const service = deployment(chart, 'api').exposeViaService({
      name: 'api',
      ports: [
        { name: 'a', port: 80, targetPort: 9090 },
        { name: 'b', port: 81, targetPort: 9090 },
      ],
    });
    entrypoint('chosen', { ...IN_APP, service, port: 81 });
    expect(synth(app).get('VirtualService').spec.http[0].route[0].destination.port).toEqual({ number: 81 });
    entrypoint('unsure', { ...IN_APP, service });
    expect(errorOf(() => app.synth())).toContain('has the ports 80, 81; set port');
  });
});

describe('policy', () => {
  const principalsOf = (authorizationPolicy: any) =>
    output({ authorizationPolicy }).get('AuthorizationPolicy').spec.rules[0].from[0].source.principals;

  test('principals lose spiffe:// and are listed once', () => {
    expect(
      principalsOf({
        extraPrincipals: ['spiffe://cluster.local/ns/jobs/sa/report', 'cluster.local/ns/jobs/sa/report', 'cluster.local/ns/ops/sa/*'],
      }),
    ).toEqual([GATEWAY_PRINCIPAL, 'cluster.local/ns/jobs/sa/report', 'cluster.local/ns/ops/sa/*']);
  });

  test.each(['report', 'jobs/report', 'cluster.local/ns/*/sa/report', '*/ns/jobs/sa/*', 'system:serviceaccount:jobs:report', ''])(
    '%p could never match',
    (principal) => {
      expect(refusal({ authorizationPolicy: { extraPrincipals: [principal] } })).toContain('could never match a caller');
    },
  );

  test('leaving the gateway out warns', () => {
    const authorizationPolicy = { allowFromGateway: false, extraPrincipals: ['cluster.local/ns/jobs/sa/report'] };
    expect(principalsOf(authorizationPolicy)).toEqual(authorizationPolicy.extraPrincipals);
    expect(output({ authorizationPolicy }).stderr).toContain('(gateway-not-allowed)');
  });

  test('mtls selects the workload alone', () => {
    expect(output({ mtls: k8s.MtlsMode.PERMISSIVE }).get('PeerAuthentication', 'api')).toMatchObject({
      metadata: { namespace: 'production' },
      spec: { selector: { matchLabels: { app: 'api' } }, mtls: { mode: 'PERMISSIVE' } },
    });
  });
});

describe('the load balancer', () => {
  test('is internal and plain by default', () => {
    expect(albOf(output().get('Ingress'))).toEqual({
      scheme: 'internal',
      'group.name': 'keelson-internal',
      'target-type': 'ip',
      'listen-ports': '[{"HTTP":80}]',
      'healthcheck-path': '/healthz/ready',
      'healthcheck-port': '15021',
      'target-group-attributes': 'deregistration_delay.timeout_seconds=30',
    });
  });

  test('in public has TLS, a redirect and a group of its own', () => {
    expect(albOf(output(PUBLIC).get('Ingress'))).toMatchObject({
      scheme: 'internet-facing',
      'group.name': 'keelson-internet-facing',
      'listen-ports': '[{"HTTP":80},{"HTTPS":443}]',
      'ssl-redirect': '443',
      'ssl-policy': 'ELBSecurityPolicy-TLS13-1-2-Res-2021-06',
      'certificate-arn': CERTIFICATE_ARN,
    });
  });

  test('discovers a certificate only when asked', () => {
    const alb = albOf(output({ ...PUBLIC, alb: { discoverCertificate: true } }).get('Ingress'));
    expect([alb['listen-ports'], alb['certificate-arn']]).toEqual(['[{"HTTP":80},{"HTTPS":443}]', undefined]);
  });

  test('warns of a health check on a port that the gateway does not have', () => {
    expect(output({ alb: { healthcheckPort: 8080 } }).stderr).toContain('(ingress-health-check)');
  });

  test('tries exact hosts first, then the narrower wildcard', () => {
    const orderOf = (host: string) => Number(albOf(output({ host }).get('Ingress'))['group.order'] ?? 0);
    expect(['a.b.example.com', '*.b.example.com', '*.example.com'].map(orderOf)).toEqual([0, 996, 997]);
  });
});

test.each([
  [{ host: 'https://api.example.com' }, 'leave out the scheme'],
  [{ host: 'API.example.com' }, 'lower case'],
  [{ host: '10.0.0.1' }, 'IP address'],
  [{ host: '*' }, 'is not a DNS name'],
  [{ host: 'api.example.com.' }, 'no trailing dot'],
  [{ host: 'api' }, 'which an ALB requires'],
  [{ host: undefined }, 'host is required'],
  [{ mesh: undefined }, 'mesh is required'],
  [{ serviceRef: undefined }, 'exactly one of service and serviceRef'],
  [{ serviceRef: { namespace: 'istio-system', name: 'a', port: 80 } }, 'would select pods in every namespace'],
  [{ port: 80 }, 'port would be ignored'],
  [{ scheme: 'public' }, 'is not one of internal, internet-facing'],
  [{ scheme: k8s.AlbScheme.INTERNET_FACING }, 'needs TLS'],
  [{ alb: { certificateArn: `${CERTIFICATE_ARN},${CERTIFICATE_ARN}` } }, 'is not the ARN of one certificate'],
  [{ alb: { certificateArn: '${Token[TOKEN.7]}' } }, 'is an AWS CDK token'],
  [{ alb: { certificateArn: CERTIFICATE_ARN, discoverCertificate: true } }, 'discoverCertificate would be ignored'],
  [{ alb: { sslPolicy: 'ELBSecurityPolicy-2016-08' } }, 'there is no certificate'],
  [{ alb: { inboundCidrs: [] } }, 'open to all'],
  [{ alb: { inboundCidrs: ['2001:db8::/32'] } }, 'only IPv6 ranges'],
  [{ alb: { groupName: 'Public' } }, 'legal group name'],
  [{ mtls: k8s.MtlsMode.DISABLE }, 'callers have no principal'],
  [{ authorizationPolicy: { allowFromGateway: false } }, 'admits nobody'],
])('%j is refused', (props, message) => expect(refusal(props)).toContain(message));

test('a mesh without a gateway is refused', () => {
  expect(() => meshedApp({ ingressGateway: { enabled: false } }).entrypoint('api')).toThrow('the mesh has no ingress gateway');
});

test('an id that is no legal name needs name', () => {
  const props = { host: 'api.example.com', serviceRef: { namespace: 'production', name: 'api', port: 80 } };
  expect(refusal(props, 'Api')).toContain('change the id or set name');
  expect(output({ ...props, name: 'front' }, 'Api').get('Ingress').metadata.name).toBe('production.front');
});

test('one id in two namespaces, and one workload behind two entrypoints, coexist', () => {
  const { app, mesh, entrypoint } = meshedApp();
  const staging = new Chart(app, 'staging');
  new k8s.HardenedNamespace(staging, 'staging', { mesh });
  const api = {
    serviceRef: { namespace: 'production', name: 'api', port: 80 },
    workloadSelector: { app: 'api' },
    mtls: k8s.MtlsMode.PERMISSIVE,
  };
  entrypoint('api', api);
  entrypoint('api-public', { ...api, ...PUBLIC });
  new k8s.AlbMeshedHttpEntrypoint(staging, 'api', {
    ...api,
    mesh,
    host: 'api.staging.example.com',
    serviceRef: { ...api.serviceRef, namespace: 'staging' },
  });
  expect(findingIds(app)).toEqual([]);
  expect(
    synth(app)
      .all('Ingress')
      .map(({ metadata }) => metadata.name)
      .sort(),
  ).toEqual(['production.api', 'production.api-public', 'staging.api']);
});

describe('values that are known only at synth', () => {
  const resolverFor = (values: Record<string, string>) => ({
    resolve: (context: ResolutionContext) =>
      typeof context.value === 'string' && context.value in values && context.replaceValue(values[context.value]),
  });

  test('are used once resolved', () => {
    const { app, entrypoint } = meshedApp({}, { resolvers: [resolverFor({ '@certificate': CERTIFICATE_ARN })] });
    entrypoint('api', { host: Lazy.any({ produce: () => '*.example.com' }), alb: { certificateArn: '@certificate' } });
    const repository = synth(app);
    expect(albOf(repository.get('Ingress'))).toMatchObject({ 'certificate-arn': CERTIFICATE_ARN, 'group.order': '997' });
    expect(repository.get('Gateway').spec.servers[0].hosts).toEqual(['production/*.example.com']);
  });

  test('are checked once resolved', () => {
    const { app, entrypoint } = meshedApp({}, { resolvers: [resolverFor({ '@host': 'Not A Host' })] });
    entrypoint('api', { host: '@host' });
    expect(errorOf(() => app.synth())).toContain('[platform/api] host "Not A Host"');
  });
});

describe('in an ordinary app', () => {
  function plainApp() {
    const app = new App({ outdir: scratch() });
    const mesh = new k8s.IstioFoundation(new Chart(app, 'mesh'), 'mesh', { version: '1.30.3' });
    const entrypoint = (id: string, props: any = {}) =>
      new k8s.AlbMeshedHttpEntrypoint(new Chart(app, id), id, {
        mesh,
        host: 'api.example.com',
        serviceRef: { namespace: 'production', name: id, port: 80 },
        workloadSelector: { app: id },
        ...props,
      });
    return { app, entrypoint };
  }

  test('it synthesizes, and a conflict that comes later is still caught', () => {
    const { app, entrypoint } = plainApp();
    entrypoint('one');
    app.synth();
    expect(Object.values(readTree(app.outdir)).join('')).toMatch(/kind: HelmRelease[^]*kind: VirtualService/);
    entrypoint('two');
    expect(errorOf(() => app.synth())).toContain('(duplicate-host)');
  });

  test('its own validation runs', () => {
    const { app, entrypoint } = plainApp();
    entrypoint('one', { workloadSelector: undefined });
    expect(errorOf(() => app.synth())).toContain('[one/one] Service production/one is not in this app');
  });

  test('a warning prints once', () => {
    const { app, entrypoint } = plainApp();
    entrypoint('one', { authorizationPolicy: { allowFromGateway: false, extraPrincipals: ['cluster.local/ns/a/sa/b'] } });
    expect(stderrOf(() => [app.synth(), app.synth()]).match(/gateway-not-allowed/g)).toHaveLength(1);
  });
});

test.each([
  [undefined, "; set the mesh's defaultMtls to PERMISSIVE or STRICT"],
  [k8s.MtlsMode.DISABLE, "; remove mtls and set the mesh's defaultMtls to PERMISSIVE or STRICT"],
])('in a mesh without mutual TLS, the remedy for mtls %s is to change the mesh', (mtls, remedy) => {
  expect(() => meshedApp({ defaultMtls: k8s.MtlsMode.DISABLE }).entrypoint('api', { mtls })).toThrow(remedy);
  expect(k8s.Findings.of(meshedApp({ defaultMtls: k8s.MtlsMode.PERMISSIVE }).entrypoint('api')).list()).toEqual([]);
});
