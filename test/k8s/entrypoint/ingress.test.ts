import { Duration, Lazy } from 'cdk8s';
import { albOf, output, refusal } from './fixture';
import * as k8s from '../../../src/k8s';
import { addObject, CERTIFICATE_ARN, errorOf, findingIds, meshedApp, synth } from '../../helpers';

const ALB = 'alb.ingress.kubernetes.io/';
const { GRPC, WEBSOCKET } = k8s.BackendProtocol;
const tls = { certificateArn: CERTIFICATE_ARN };
const idleTimeout = Duration.minutes(10);

test("attributes are merged with the user's", () => {
  const annotations = {
    [`${ALB}load-balancer-attributes`]: 'deletion_protection.enabled=true',
    [`${ALB}target-group-attributes`]: 'slow_start.duration_seconds=30',
    'example.com/team': 'shop',
  };
  const alb = {
    idleTimeout,
    annotations,
    accessLogs: { bucketName: Lazy.any({ produce: () => 'logs' }), prefix: 'a/b' },
    dualStack: true,
    inboundCidrs: ['2001:db8::/32'],
  };
  expect(albOf(output({ alb }).get('Ingress'))).toMatchObject({
    'load-balancer-attributes':
      'access_logs.s3.bucket=logs,access_logs.s3.enabled=true,access_logs.s3.prefix=a/b,deletion_protection.enabled=true,idle_timeout.timeout_seconds=600',
    'target-group-attributes': 'deregistration_delay.timeout_seconds=30,slow_start.duration_seconds=30',
    'ip-address-type': 'dualstack',
    team: 'shop',
  });
});

test('a gRPC target group is probed with gRPC on the port that serves it', () => {
  expect(albOf(output({ protocol: GRPC, alb: tls }).get('Ingress'))).toMatchObject({
    'backend-protocol-version': 'GRPC',
    'healthcheck-port': 'traffic-port',
    'healthcheck-path': '/AWS.ALB/healthcheck',
    'success-codes': '12',
    'listen-ports': '[{"HTTPS":443}]',
  });
});

test.each([
  [GRPC, { name: 'grpc-api' }, undefined],
  [GRPC, { name: 'web', appProtocol: 'kubernetes.io/h2c' }, undefined],
  [GRPC, { name: 'grpc', appProtocol: 'http' }, 'is not declared as gRPC'],
  [GRPC, {}, 'is not declared as gRPC'],
  [WEBSOCKET, { name: 'http' }, undefined],
  [WEBSOCKET, { name: 'http2' }, 'starts as HTTP/1.1'],
])('%s to the port %j', (protocol, port, problem) => {
  const { app, chart, entrypoint } = meshedApp();
  addObject(chart, 'v1', 'Service', 'api', { namespace: 'production', spec: { ports: [{ port: 80, ...port }] } });
  entrypoint('api', { protocol, alb: { ...tls, idleTimeout } });
  if (problem) expect(errorOf(() => app.synth())).toContain(problem);
  else expect(synth(app).all('VirtualService')).toHaveLength(1);
});

test("another gateway supplies the Ingress's place, the selector and the principal", () => {
  const { app, mesh, entrypoint } = meshedApp();
  const gateway = mesh.addIngressGateway('public');
  entrypoint('api', { gateway });
  const repository = synth(app);
  expect(gateway.podLabels).not.toEqual(mesh.ingressGateway!.podLabels);
  expect(repository.get('Ingress')).toMatchObject({
    metadata: { namespace: gateway.namespace },
    spec: { rules: [{ http: { paths: [{ backend: { service: { name: gateway.serviceName } } }] } }] },
  });
  expect(repository.get('Gateway').spec.selector).toEqual(gateway.podLabels);
  expect(repository.get('AuthorizationPolicy').spec.rules[0].from[0].source.principals).toEqual([
    `cluster.local/ns/${gateway.namespace}/sa/${gateway.serviceAccountName}`,
  ]);
});

test('in Auto Mode each group gets one class, in stages that no member can move', () => {
  const { app, entrypoint } = meshedApp();
  k8s.Staging.assign(entrypoint('a', { alb: { autoMode: true } }), k8s.Stage.APPS);
  entrypoint('b', { alb: { autoMode: true } });
  const repository = synth(app);
  const name = 'keelson-internal-auto-mode';
  expect(repository.get('IngressClass', name).spec).toEqual({
    controller: 'eks.amazonaws.com/alb',
    parameters: { apiGroup: 'eks.amazonaws.com', kind: 'IngressClassParams', name },
  });
  expect(repository.get('IngressClassParams', name).spec).toEqual({ scheme: 'internal', group: { name: 'keelson-internal' } });
  expect([repository.stageOf('IngressClass'), repository.stageOf('IngressClassParams')]).toEqual(['base', 'config']);
  expect(repository.all('Ingress').map((ingress) => [ingress.spec.ingressClassName, albOf(ingress)['group.name']])).toEqual([
    [name, undefined],
    [name, undefined],
  ]);
});

test.each([
  [{ protocol: GRPC }, 'a gRPC entrypoint needs TLS'],
  [{ protocol: GRPC, alb: { ...tls, healthcheckPort: 15021 } }, 'probed with gRPC'],
  [{ protocol: WEBSOCKET }, 'set alb.idleTimeout'],
  [{ gateway: 'public' }, 'is not an ingress gateway'],
  [{ gateway: { namespace: 'edge', serviceName: 'front', podLabels: { a: 'b' } } }, 'give it serviceAccountName, httpPort, statusPort'],
  [{ mesh: { trustDomain: 'example.org', cniEnabled: false } }, 'give it namespace, defaultMtls, injectionLabels'],
  [{ alb: { idleTimeout: Duration.hours(2) } }, 'from 1 to 4000'],
  [{ alb: { accessLogs: { bucketName: 'logs', prefix: 'a,deletion_protection.enabled=false' } } }, 'is not a log prefix'],
  [{ alb: { accessLogs: { bucketName: 'logs,a=b' } } }, 'is not the name of an S3 bucket'],
  [{ alb: { inboundCidrs: ['10.0.0.0/8', '2001:db8::/32'] } }, 'set alb.dualStack'],
  [{ alb: { annotations: { [`${ALB}scheme`]: 'internet-facing' } } }, 'set scheme instead'],
  [{ alb: { annotations: { [`${ALB}load-balancer-attributes`]: 'a=b, idle_timeout.timeout_seconds =5' } } }, 'set alb.idleTimeout instead'],
  [{ alb: { annotations: { [`${ALB}load-balancer-attributes`]: 'oops' } } }, 'is no attribute'],
  [{ alb: { annotations: { [`${ALB}security-groups`]: 'sg-1' }, inboundCidrs: ['10.0.0.0/8'] } }, 'inboundCidrs would be ignored'],
  [{ alb: { autoMode: true, ingressClassName: 'alb' } }, 'each group has its own class'],
  [{ alb: { autoMode: true, annotations: { [`${ALB}auth-type`]: 'oidc' } } }, 'Auto Mode does not support'],
])('%j is refused', (props, message) => expect(refusal(props)).toContain(message));

describe('a shared Ingress', () => {
  function shared(props: Partial<k8s.AlbSharedIngressProps> = {}) {
    const { app, chart, mesh, entrypoint } = meshedApp();
    const sharedIngress = new k8s.AlbSharedIngress(chart, 'apps', { mesh, ...props });
    return { app, member: (id: string, more: object = {}) => entrypoint(id, { sharedIngress, ...more }) };
  }

  test("has its members' hosts, wildcards last, and their certificates after its own", () => {
    const { app, member } = shared({ alb: tls });
    const other = CERTIFICATE_ARN.replace('/0f', '/00');
    member('any', { host: '*.example.com' });
    member('z', { additionalHosts: ['*.z.example.com'], alb: { certificateArn: other } });
    member('a', { alb: tls });
    const ingress = synth(app).get('Ingress');
    expect(ingress.metadata).toMatchObject({ name: 'apps', namespace: 'istio-ingress' });
    expect(ingress.spec.rules.map(({ host }: any) => host)).toEqual(['a.example.com', 'z.example.com', '*.z.example.com', '*.example.com']);
    expect(albOf(ingress)).toMatchObject({ 'certificate-arn': `${CERTIFICATE_ARN},${other}`, 'group.order': '997' });
  });

  test('turns the fixed limit of 100 into one that AWS raises', () => {
    const { app, member } = shared();
    for (let index = 0; index < 100; index++) member(`e${index}`);
    expect(findingIds(app)).toEqual([]);
    member('last');
    expect(k8s.Findings.of(app).list()).toMatchObject([{ id: 'alb-rule-quota', severity: k8s.Severity.WARNING }]);
  });

  test('needs a member', () => expect(errorOf(() => shared().app.synth())).toContain('no entrypoint uses it'));

  test.each([
    [{ scheme: k8s.AlbScheme.INTERNAL }, 'scheme would be ignored'],
    [{ alb: { idleTimeout } }, 'alb.idleTimeout would be ignored because sharedIngress decides it; set it on [platform/apps]'],
    [{ alb: tls }, 'can only add to a certificate'],
    [{ protocol: GRPC }, 'cannot use the target group'],
    [{ protocol: WEBSOCKET }, 'set alb.idleTimeout on sharedIngress'],
    [{ mesh: meshedApp().mesh }, 'leads to another mesh'],
  ])('refuses a member that cannot have its way (%#)', (props, message) => expect(() => shared().member('api', props)).toThrow(message));
});

test('an escaped comma stays within its attribute', () => {
  const key = `${ALB}target-group-attributes`;
  const { app, entrypoint } = meshedApp();
  const { ingress } = entrypoint('api', { alb: { annotations: { [key]: 'z=1\\,2' } } });
  expect(findingIds(app)).toEqual([]);
  expect(ingress.toJson().metadata.annotations[key]).toBe('deregistration_delay.timeout_seconds=30,z=1\\,2');
});

test('a misspelt annotation warns', () => {
  const stderrWith = (name: string) => output({ alb: { annotations: { [`alb.ingress.kubernetes.io/${name}`]: 'a,b' } } }).stderr;
  expect(stderrWith('inbound-cidr')).toContain('(unknown-annotation)');
  expect(stderrWith('subnets')).not.toContain('warning');
});
