// What the recording of the real controller cannot show: messages, what is out of sight, other controllers, and AWS's own limits.
import { judge, object } from './judge';
import { RULES } from '../../../src/checks/rules';

type Annotations = Record<string, string | undefined>;

const rules = RULES.filter(({ id }) => /^(alb-|ingress-(port|target-type|health-check)|unknown-annotation)/.test(id));
const prefixed = (annotations: Annotations) =>
  Object.fromEntries(
    Object.entries(annotations).map(([name, value]) => [name.includes('/') ? name : `alb.ingress.kubernetes.io/${name}`, value]),
  );

function ingress(annotations: Annotations, { name = 'web', className = 'alb' } = {}) {
  const paths = [{ path: '/', pathType: 'Prefix', backend: { service: { name: 'web', port: { number: 80 } } } }];
  return object('networking.k8s.io/v1', 'Ingress', name, {
    metadata: { annotations: prefixed({ 'target-type': 'ip', ...annotations }) },
    spec: { ingressClassName: className || undefined, rules: [{ host: `${name}.example.com`, http: { paths } }] },
  });
}

const service = (spec: object = {}) => object('v1', 'Service', 'web', { spec: { ports: [{ name: 'http', port: 80 }], ...spec } });
const ingressClass = (name: string, servedBy: string, annotations = {}) =>
  object('networking.k8s.io/v1', 'IngressClass', name, { metadata: { namespace: undefined, annotations }, spec: { controller: servedBy } });
const found = (annotations: Annotations, ...others: object[]) => judge(rules, [ingress(annotations), service(), ...others]);

const certificate = (account: string) => `arn:aws:acm:eu-west-1:${account}:certificate/a`;
const TLS = { 'certificate-arn': certificate('111122223333') };

function controller(...args: string[]) {
  const pod = { serviceAccountName: 'controller', containers: [{ name: 'controller', image: 'controller:3.5.0', args }] };
  return object('apps/v1', 'Deployment', 'aws-load-balancer-controller', { spec: { template: { spec: pod } } });
}

describe('an unknown annotation', () => {
  test.each([
    ['group-name', 'group.name'],
    ['health-check-path', 'healthcheck-path'],
    ['inbound-cidr', 'inbound-cidrs'],
    ['certificateArn', 'certificate-arn'],
    ['healthcheck-interval', 'healthcheck-interval-seconds'],
    ['action.redirect', 'actions.redirect'],
    ['alb.ingress.k8s.io/scheme', 'alb.ingress.kubernetes.io/scheme'],
    ['alb.ingress.kubernets.io/scheme', 'alb.ingress.kubernetes.io/scheme'],
  ])('%s is offered %s', (typed, meant) => {
    expect(found({ [typed]: 'a' })).toMatchObject({ ids: ['unknown-annotation'], text: expect.stringContaining(`did you mean ${meant}?`) });
  });

  test.each(['quic-mode', 'healthcheck-port-name'])('%s may be newer than Keelson', (name) => {
    expect(found({ [name]: 'a' }).ids).toEqual(['unknown-annotation?']);
  });

  test.each(['listener-attributes.HTTP-80', 'nginx.ingress.kubernetes.io/ssl-redirect', 'nlb.ingress.kubernetes.io/tags'])(
    '%s is none',
    (name) => {
      expect(found({ [name]: 'a=b' }).ids).toEqual([]);
    },
  );

  test('is also found on the Service', () => {
    const annotated = { ...service(), metadata: { ...service().metadata, annotations: prefixed({ 'healthcheck-pth': '/' }) } };
    expect(judge(rules, [ingress({}), annotated]).text).toMatch(/^Service shop\/web .* did you mean healthcheck-path\?$/);
  });

  test('includes a kind of condition, which the controller drops so that the rule takes more', () => {
    const withField = (field: string) =>
      found({ 'conditions.web': JSON.stringify([{ field, sourceIPConfig: { values: ['10.0.0.0/8'] } }]) });
    expect(withField('source_ip')).toMatchObject({ ids: ['unknown-annotation'], text: expect.stringContaining('source-ip') });
    expect(withField('source-ip').ids).toEqual([]);
  });
});

describe('a bad value', () => {
  test.each([
    [{ scheme: 'internet_facing' }, 'has scheme "internet_facing"'],
    [{ 'backend-protocol': 'https' }, 'did you mean HTTPS?'],
    [{ 'group.name': 'Shared' }, 'lower-case letters'],
    [{ 'inbound-cidrs': '10.0.0.0/8,10.1.1.1' }, 'with "10.1.1.1"'],
    [{ 'healthcheck-port': 'htp' }, 'did you mean http?'],
    [{ 'conditions.web': '[{"field":"source-ip","sourceIpConfig":{"values":"a"}}]' }, 'whose values is text, not a list'],
  ])('%j is named', (annotations, words) => {
    expect(found(annotations)).toMatchObject({ ids: ['alb-refused-ingress'], text: expect.stringContaining(words) });
  });

  test('is not shown if it is JSON, which may hold a secret', () => {
    const { ids, text } = found({ 'auth-idp-oidc': '{"clientSecret":"hunter2",}' });
    expect(ids).toEqual(['alb-refused-ingress']);
    expect(text).not.toContain('hunter2');
  });

  test.each(['scheme', 'group.order', 'listen-ports', 'target-type', 'healthcheck-port', 'load-balancer-name', 'success-codes'])(
    'is not assumed of a variable in %s',
    (name) => {
      const other = ingress({ 'group.name': 'a', scheme: 'internal' }, { name: 'other' });
      expect(found({ 'group.name': 'a', [name]: '${VALUE}' }, other).ids).toEqual([]);
    },
  );

  test('counts where the Service is out of sight, but not in a patch that has no backend', () => {
    const bad = ingress({ 'healthy-threshold-count': 'two', 'auth-type': 'cognito', ...TLS });
    expect(judge(rules, [bad]).ids).toEqual(['alb-refused-ingress', 'alb-refused-ingress?']);
    expect(judge(rules, [{ ...bad, spec: undefined }]).ids).toEqual([]);
  });

  test('includes a Service with IPv6 behind an IPv4 load balancer', () => {
    const idsWith = (type: string) => judge(rules, [ingress({ 'ip-address-type': type }), service({ ipFamilies: ['IPv6'] })]).ids;
    expect(['ipv4', 'dualstack'].map(idsWith)).toEqual([['alb-refused-ingress'], []]);
  });
});

describe('whose Ingress it is', () => {
  const idsOf = (className: string, annotations: Annotations, ...classes: object[]) =>
    judge(rules, [ingress(annotations, { className }), service(), ...classes]).ids;
  const BAD = { scheme: 'public' };
  const isDefault = { 'ingressclass.kubernetes.io/is-default-class': 'true' };

  test('follows from a class in sight, whatever its name', () => {
    expect(idsOf('alb', BAD, ingressClass('alb', 'ingress.k8s.alibabacloud/alb'))).toEqual([]);
    expect(idsOf('nginx', BAD, ingressClass('nginx', 'ingress.k8s.aws/alb'))).toEqual(['alb-refused-ingress']);
  });

  test('follows from the default class', () => {
    expect(idsOf('', BAD, ingressClass('edge', 'k8s.io/ingress-nginx', isDefault))).toEqual([]);
    expect(idsOf('', BAD, ingressClass('edge', 'k8s.io/ingress-nginx'))).toEqual(['alb-refused-ingress']);
  });

  test('follows from the name of a class that is out of sight, and the old annotation wins', () => {
    expect([idsOf('nginx-internal', BAD), idsOf('internal', BAD)]).toEqual([[], ['alb-refused-ingress']]);
    expect(idsOf('alb', { ...BAD, 'kubernetes.io/ingress.class': 'traefik' })).toEqual([]);
  });

  test('Auto Mode has the same values, but targets pods by default and has no frontend NLB', () => {
    const autoMode = ingressClass('alb', 'eks.amazonaws.com/alb');
    expect(idsOf('alb', BAD, autoMode)).toEqual(['alb-refused-ingress']);
    expect(idsOf('alb', { 'target-type': undefined, 'enable-frontend-nlb': 'true', 'frontend-nlb-scheme': 'public' }, autoMode)).toEqual(
      [],
    );
  });
});

test("a ClusterIP Service under the default target type warns, unless the controller's default is ip", () => {
  const statusesWith = (...others: object[]) => found({ 'target-type': undefined }, ...others).statuses;
  expect([statusesWith(), statusesWith(controller('--default-target-type=ip'))]).toEqual([['warning'], []]);
});

const GRPC = { 'backend-protocol-version': 'GRPC' };
const BOTH_PORTS = { ...TLS, 'listen-ports': '[{"HTTP":80},{"HTTPS":443}]' };

test.each<[Annotations, Annotations]>([
  [{ 'healthcheck-interval-seconds': '5' }, { 'healthcheck-interval-seconds': '5', 'healthcheck-timeout-seconds': '4' }],
  [{ 'healthcheck-timeout-seconds': '15' }, { 'healthcheck-timeout-seconds': '14' }],
  [{ 'healthcheck-interval-seconds': '301' }, { 'healthcheck-interval-seconds': '300' }],
  [{ 'unhealthy-threshold-count': '1' }, { 'unhealthy-threshold-count': '2' }],
  [{ 'healthcheck-path': 'healthz' }, { 'healthcheck-path': '/healthz' }],
  [{ 'success-codes': '2xx' }, { 'success-codes': '200-299,404' }],
  [
    { ...TLS, ...GRPC, 'success-codes': '200' },
    { ...TLS, ...GRPC, 'success-codes': '0-99' },
  ],
  [
    { ...BOTH_PORTS, ...GRPC },
    { ...BOTH_PORTS, ...GRPC, 'ssl-redirect': '443' },
  ],
  [{ 'load-balancer-name': 'internal-shop' }, { 'load-balancer-name': 'shop-internal' }],
  [{ 'load-balancer-name': 'shop_web' }, { 'load-balancer-name': 'shop-web' }],
  [{ 'certificate-arn': '0f6a3c1e' }, TLS],
  [{ ...TLS, 'ssl-policy': 'TLS13' }, { 'ssl-policy': 'TLS13' }],
  [{ 'wafv2-acl-arn': 'arn:aws:wafv2:us-east-1:111122223333:global/webacl/a/1' }, { 'wafv2-acl-arn': 'none' }],
  [{ 'load-balancer-attributes': 'idle_timeout.timeout_seconds=60s' }, { 'load-balancer-attributes': 'idle_timeout.timeout_seconds=60' }],
  [{ 'load-balancer-attributes': 'idle_timeout.timeout_second=60' }, { 'load-balancer-attributes': 'something.new=60' }],
  [{ 'target-group-attributes': 'slow_start.duration_seconds=10' }, { 'target-group-attributes': 'slow_start.duration_seconds=0' }],
])('AWS refuses %j and takes %j', (bad, good) => {
  expect([found(bad).ids, found(good).ids]).toEqual([['alb-refused-by-aws'], []]);
});

describe('the account', () => {
  const role = (account: string) => ({ 'eks.amazonaws.com/role-arn': `arn:aws:iam::${account}:role/alb` });
  const rendered = (account: string) => [
    controller(),
    object('v1', 'ServiceAccount', 'controller', { metadata: { annotations: role(account) } }),
  ];
  const released = (account: string) => [
    object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'aws-load-balancer-controller', {
      spec: { values: { serviceAccount: { annotations: role(account) } } },
    }),
  ];

  test.each([rendered, released])("of a certificate is that of the controller's role (%#)", (controllerIn) => {
    expect(found(TLS, ...controllerIn('444455556666'))).toMatchObject({
      ids: ['alb-account'],
      text: expect.stringContaining('444455556666'),
    });
    expect(found(TLS, ...controllerIn('111122223333')).ids).toEqual([]);
  });

  test('does not follow from that role in Auto Mode', () => {
    expect(found(TLS, ...rendered('444455556666'), ingressClass('alb', 'eks.amazonaws.com/alb')).ids).toEqual([]);
  });

  test('is the same throughout a group, where no role is in sight', () => {
    const other = (group: string) => ingress({ 'group.name': group, 'certificate-arn': certificate('444455556666') }, { name: 'other' });
    expect(['a', 'b'].map((group) => found({ ...TLS, 'group.name': 'a' }, other(group)).ids)).toEqual([['alb-account'], []]);
  });
});

describe('a probe of a gateway', () => {
  const labels = { istio: 'edge' };
  const template = {
    metadata: { labels: { ...labels, 'sidecar.istio.io/inject': 'true' }, annotations: { 'inject.istio.io/templates': 'gateway' } },
    spec: { containers: [{ name: 'istio-proxy', image: 'auto' }] },
  };
  const ports = [
    { name: 'http', port: 80 },
    { name: 'status-port', port: 15021 },
  ];
  const pods = [object('apps/v1', 'Deployment', 'web', { spec: { template } }), service({ selector: labels, ports })];
  const serving = (host: string) => [
    object('networking.istio.io/v1', 'Gateway', 'web', {
      spec: { selector: labels, servers: [{ port: { number: 80, name: 'http', protocol: 'HTTP' }, hosts: [host] }] },
    }),
    object('networking.istio.io/v1', 'VirtualService', 'web', {
      spec: { hosts: [host], gateways: ['web'], http: [{ directResponse: { status: 200 } }] },
    }),
  ];
  const idsOf = (annotations: Annotations, routes = serving('web.example.com')) =>
    judge(rules, [ingress(annotations), ...pods, ...routes]).ids;

  test.each([{}, { 'healthcheck-path': '/healthz/ready' }, { 'healthcheck-port': 'http' }, { 'healthcheck-port': 'status-port' }])(
    'with %j gets 404',
    (annotations) => expect(idsOf(annotations)).toEqual(['ingress-health-check']),
  );

  test.each([
    { 'healthcheck-port': 'status-port', 'healthcheck-path': '/healthz/ready' },
    { 'success-codes': '200-404' },
    { ...TLS, ...GRPC },
  ])('with %j passes', (annotations) => expect(idsOf(annotations)).toEqual([]));

  test('passes where every host is routed, and is unknown where no Gateway is in sight', () => {
    expect([idsOf({}, serving('*')), idsOf({}, [])]).toEqual([[], ['ingress-health-check?']]);
  });
});
