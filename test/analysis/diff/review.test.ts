// What a reviewer is told of each change. The expected lines are in the snapshot; the table says which effects there are.
import { Chart } from 'cdk8s';
import { addService, Edit, edited, linesOf, platformExample, reviewed, shopExample } from './review';
import { RULES_OF_WAYS } from '../../../src/analysis/diff/broken/breakage';
import { RULES } from '../../../src/checks/rules';
import * as k8s from '../../../src/k8s';
import { object } from '../site';

const platform = platformExample();
const shop = shopExample();

function expectEffects(before: any[], after: any[], ids: string[], options = {}) {
  const effects = reviewed(before, after, options);
  expect(effects.map(({ id }) => id)).toEqual(ids);
  if (ids.length > 0) expect(linesOf(effects).join('\n')).toMatchSnapshot();
}

const SHOP = 'production.shop-entry';
const API = 'production.api-entry';
const WAF = 'arn:aws:wafv2:eu-west-1:111122223333:regional/webacl/shop/11111111-2222-3333-4444-555555555555';
const LOGIN: Edit = (m) => {
  m.alb(SHOP, 'auth-type', 'cognito');
  m.alb(
    SHOP,
    'auth-idp-cognito',
    '{"userPoolARN":"arn:aws:cognito-idp:eu-west-1:111122223333:userpool/a","userPoolClientID":"b","userPoolDomain":"c"}',
  );
};
const ranges =
  (list: string | undefined): Edit =>
  (m) =>
    m.alb(SHOP, 'inbound-cidrs', list);
const same: Edit = () => {};
const enforce =
  (level: string | undefined): Edit =>
  (m) =>
    (m.get('Namespace', 'production').metadata.labels['pod-security.kubernetes.io/enforce'] = level);
const egress = (m: Parameters<Edit>[0]) => m.get('NetworkPolicy', 'api-egress').spec.egress[0];
const peerAuthentication =
  (spec: object): Edit =>
  (m) =>
    m.all.push(object('PeerAuthentication', 'production/own', spec));

describe('the platform example', () => {
  test.each<[string, Edit, Edit, string[]]>([
    ['nothing changes', same, same, []],
    ['a host becomes public', same, (m) => m.alb(API, 'scheme', 'internet-facing'), ['host-public']],
    ['a host becomes internal', (m) => m.alb(API, 'scheme', 'internet-facing'), same, ['host-withdrawn']],
    ['ranges are removed', ranges('192.0.2.0/24'), same, ['host-unguarded']],
    ['ranges widen', ranges('192.0.2.0/25'), ranges('192.0.2.0/24'), ['host-unguarded']],
    ['ranges narrow', ranges('192.0.2.0/24'), ranges('192.0.2.0/25'), []],
    ['ranges are merged', ranges('192.0.2.0/25,192.0.2.128/25'), ranges('192.0.2.0/24'), []],
    ['the WAF is turned off', (m) => m.alb(SHOP, 'wafv2-acl-arn', WAF), (m) => m.alb(SHOP, 'wafv2-acl-arn', 'none'), ['host-unguarded']],
    ['the login is removed', LOGIN, same, ['host-unguarded']],
    ['a login is added, whose outcome is unknown', same, LOGIN, []],
    ['plain HTTP is served', same, (m) => m.alb(SHOP, 'ssl-redirect', undefined), ['host-unguarded']],
    [
      "the mesh's mutual TLS is optional",
      same,
      (m) => (m.get('PeerAuthentication', 'default').spec.mtls.mode = 'PERMISSIVE'),
      ['mtls-weakened'],
    ],
    ["the mesh's mutual TLS is removed", same, (m) => m.remove('PeerAuthentication', 'default'), ['mtls-weakened']],
    [
      'one port takes plain text',
      same,
      peerAuthentication({ selector: { matchLabels: { app: 'api' } }, portLevelMtls: { 9090: { mode: 'PERMISSIVE' } } }),
      ['mtls-weakened'],
    ],
    ['mutual TLS is said again', same, peerAuthentication({ mtls: { mode: 'STRICT' } }), []],
    ['Pod Security is lowered', enforce('restricted'), same, ['pod-security-weakened']],
    ['Pod Security is removed', same, enforce(undefined), ['pod-security-weakened']],
    ['Pod Security is raised', enforce('privileged'), same, []],
    ['the default deny is removed', same, (m) => m.remove('NetworkPolicy', 'default-deny'), ['isolation-lost', 'new-finding']],
    ['the default deny is renamed', same, (m) => (m.get('NetworkPolicy', 'default-deny').metadata.name = 'closed'), []],
    ['the last ALLOW policy is removed', same, (m) => m.remove('AuthorizationPolicy', 'api-entry'), ['new-callers']],
    [
      'a policy becomes a dry run',
      same,
      (m) => (m.get('AuthorizationPolicy', 'api-entry').metadata.annotations = { 'istio.io/dry-run': 'true' }),
      ['new-callers'],
    ],
    ['an ingress rule loses its peers', same, (m) => delete m.get('NetworkPolicy', 'api-entry').spec.ingress[0].from, ['new-callers']],
    ['egress gains a port', same, (m) => egress(m).ports.push({ port: 22 }), ['new-egress']],
    ['egress loses an exception', same, (m) => delete egress(m).to[0].ipBlock.except, ['new-egress']],
    ['egress narrows', same, (m) => (egress(m).to = [{ ipBlock: { cidr: '192.0.2.0/24' } }]), []],
    ['a Service changes its port', same, (m) => (m.get('Service', 'api').spec.ports[0].port = 81), ['route-broken']],
    ['the gateway is shut out', same, (m) => m.remove('NetworkPolicy', 'shop-entry'), ['route-broken']],
    [
      'a route narrows',
      same,
      (m) => (m.get('VirtualService', 'api-entry').spec.http[0].match = [{ uri: { prefix: '/v2' } }]),
      ['route-broken'],
    ],
    [
      'a route leads out of sight',
      same,
      (m) => (m.get('VirtualService', 'api-entry').spec.http[0].route[0].destination.host = 'api.other.svc.cluster.local'),
      [],
    ],
    ['an image is bumped', same, (m) => (m.container('api').image = 'example/api:1.5.0'), ['image-changed']],
    [
      'two images lose their tags',
      same,
      (m) => ['api', 'shop'].map((name) => (m.container(name).image = `example/${name}`)),
      ['new-finding', 'image-changed', 'image-changed'],
    ],
    [
      'a finding stays',
      (m) => (m.container('api').image = 'example/api'),
      (m) => Object.assign(m.container('api'), { image: 'example/api', args: ['-v'] }),
      ['pods-restart'],
    ],
    ['replicas change', same, (m) => (m.get('Deployment', 'api').spec.replicas = 5), []],
    ['a chart is upgraded', same, (m) => (m.get('HelmRelease', 'node-agent').spec.chart.spec.version = '2.5.0'), ['chart-changed']],
    ['values change', same, (m) => (m.get('HelmRelease', 'istiod').spec.values.replicaCount = 7), ['values-changed']],
  ])('%s', (_, before, after, ids) => expectEffects(edited(platform, before), edited(platform, after), ids));

  test('a first publish opens only the public host', () => expectEffects([], platform, ['host-public']));
});

type Extension = (chart: Chart, mesh: k8s.IstioFoundation) => unknown;
const access = (chart: Chart, name: string) => chart.node.findChild(name) as k8s.MeshedWorkload;

const reviews =
  (props: Partial<k8s.AlbMeshedHttpEntrypointProps> = {}): Extension =>
  (chart, mesh) => {
    addService(chart, 'reviews');
    const serviceRef = { namespace: 'shop', name: 'reviews', port: 80 };
    new k8s.AlbMeshedHttpEntrypoint(chart, 'reviews-entry', { mesh, host: 'reviews.example.internal', serviceRef, ...props });
  };
const JWT = { issuer: 'https://login.example.com', audiences: ['reviews'], openPaths: ['/docs'] };
const jwt = (changes = {}) => reviews({ jwt: { ...JWT, ...changes } });
const calls =
  (from: string, peer: k8s.Peer): Extension =>
  (chart) =>
    access(chart, from).allowTo(peer);
const none: Extension = () => {};

describe('the shop example', () => {
  test.each<[string, Extension, Extension, string[]]>([
    ['a new internal service', none, reviews(), []],
    [
      'a new service that an old one calls',
      none,
      (chart, mesh) => [reviews()(chart, mesh), calls('storefront', k8s.Peer.service('shop', 'reviews'))(chart, mesh)],
      [],
    ],
    [
      'a new public service',
      none,
      reviews({ host: 'reviews.example.com', scheme: k8s.AlbScheme.INTERNET_FACING, alb: { discoverCertificate: true } }),
      ['host-public'],
    ],
    ['a new caller', none, calls('checkout', k8s.Peer.service('shop', 'storefront')), ['new-callers']],
    ['a new host for a limited sidecar', none, calls('checkout', k8s.Peer.host('api.example.org')), ['new-egress']],
    ['a first host', none, calls('storefront', k8s.Peer.host('api.example.org')), ['new-egress']],
    ['the last host is removed', calls('storefront', k8s.Peer.host('api.example.org')), none, []],
    ["a range for a release's pods", none, calls('orders', k8s.Peer.cidr('10.1.0.0/16', 6379)), ['new-egress']],
    ['the token is dropped', jwt(), reviews(), ['token-weakened']],
    ['a path is opened', jwt(), jwt({ openPaths: ['/docs', '/admin'] }), ['token-weakened']],
    ['an open path narrows', jwt(), jwt({ openPaths: ['/docs/public'] }), []],
    ['preflights are opened', jwt(), jwt({ openPreflight: true }), ['token-weakened']],
    ['an audience is added', jwt(), jwt({ audiences: ['reviews', 'other'] }), ['token-weakened']],
    ['the issuer changes', jwt(), jwt({ issuer: 'https://other.example.com' }), ['token-weakened', 'route-broken']],
    ['a token is demanded', reviews(), jwt(), ['route-broken']],
    ['an entrypoint is removed', reviews(), (chart) => addService(chart, 'reviews'), ['host-withdrawn']],
  ])('%s', (_, before, after, ids) => expectEffects(before === none ? shop : shopExample(before), shopExample(after), ids));

  test('a host that needed a token is routed to pods that need none', () => {
    const before = shopExample(jwt());
    const after = edited(before, (m) => {
      for (const { route } of m.get('VirtualService', 'reviews-entry').spec.http) {
        route[0].destination.host = 'storefront.shop.svc.cluster.local';
      }
    });
    expectEffects(before, after, ['token-weakened']);
  });

  const operation = (m: Parameters<Edit>[0]) => m.get('AuthorizationPolicy', 'shop.checkout.to.orders').spec.rules[0].to[0].operation;
  const pods = (m: Parameters<Edit>[0], name: string) => m.get('Deployment', name).spec.template;
  const addRelease: Edit = (m) => {
    const release = m.get('HelmRelease', 'orders');
    const annotations = { 'acknowledge.keelson/release-races-injector': 'the test gives each kind its default stage' };
    m.all.push({
      ...release,
      metadata: { ...release.metadata, name: 'other', annotations },
      spec: { ...release.spec, releaseName: 'other' },
    });
  };
  const setting: Edit = (m) => (m.get('ConfigMap', 'storefront').data.THEME = 'dark');

  test.each<[string, Edit, string[]]>([
    ["a method is added on a release's pods", (m) => operation(m).methods.push('DELETE'), ['new-callers']],
    ['a path narrows', (m) => (operation(m).paths = ['/orders/new']), []],
    [
      'a workload loses its sidecar',
      (m) => (pods(m, 'sessions').metadata.labels['sidecar.istio.io/inject'] = 'false'),
      ['sidecar-lost', 'new-finding', 'pods-restart'],
    ],
    ['a sidecar stops limiting egress', (m) => m.remove('Sidecar', 'checkout.egress'), ['new-egress']],
    ['a call loses its way in', (m) => m.remove('NetworkPolicy', 'shop.storefront.to.checkout'), ['call-broken']],
    ['a new release may take that over', (m) => [m.remove('NetworkPolicy', 'shop.storefront.to.checkout'), addRelease(m)], []],
    ['a call loses its way out of the cluster', (m) => m.remove('ServiceEntry', 'checkout.tls-443'), ['call-broken']],
    ['a called Service is renamed', (m) => (m.get('Service', 'checkout').metadata.name = 'till'), ['call-broken']],
    ['a called Service changes its port', (m) => (m.get('Service', 'sessions').spec.ports[0].port = 6380), ['call-broken']],
    ['a ConfigMap changes', setting, ['config-under-pods']],
  ])('%s', (_, edit, ids) => expectEffects(shop, edited(shop, edit), ids));

  test('a ConfigMap under running pods names Restarting, which then restarts them', () => {
    expect(reviewed(shop, edited(shop, setting))[0].remedy).toContain('Restarting.onConfigMapChange');
    const stamped =
      (checksum: string): Edit =>
      (m) =>
        (pods(m, 'storefront').metadata.annotations = { 'keelson/config-checksum': checksum });
    expectEffects(edited(shop, stamped('a')), edited(edited(shop, setting), stamped('b')), ['config-changed']);
  });

  test('a Secret changes under running pods, unless it is only spelt another way', () => {
    const secret = (fields: object) =>
      edited(shop, (m) => {
        m.all.push({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'keys', namespace: 'shop' }, ...fields });
        m.container('checkout').envFrom = [{ secretRef: { name: 'keys' } }];
      });
    const before = secret({ stringData: { KEY: 'first-value' } });
    expectEffects(before, secret({ stringData: { KEY: 'second-value' } }), ['config-under-pods']);
    expect(reviewed(before, secret({ data: { KEY: btoa('first-value') } }))).toEqual([]);
  });
});

describe("anyone's manifests", () => {
  const service = (spec = {}, annotations = {}) =>
    object('Service', 'app/web', { type: 'LoadBalancer', ports: [{ port: 443 }], ...spec }, { annotations });
  const INTERNAL = { 'service.beta.kubernetes.io/aws-load-balancer-scheme': 'internal' };
  const ACCEPTED = { 'acknowledge.keelson/public-load-balancer': 'it is the shop' };
  const nginx = (annotations = {}, paths = ['/'], name = 'web') => {
    const backend = { service: { name: 'web', port: { number: 80 } } };
    const rules = [{ host: 'a.test', http: { paths: paths.map((at) => ({ path: at, pathType: 'Prefix', backend })) } }];
    return object('Ingress', `app/${name}`, { ingressClassName: 'nginx', rules }, { annotations });
  };
  const BASIC = { 'nginx.ingress.kubernetes.io/auth-type': 'basic' };
  const allowing = (...rules: object[]) => object('AuthorizationPolicy', 'app/web', { rules });
  const verbs = (...methods: string[]) => ({ to: [{ operation: { methods } }] });
  const TOKEN = { from: [{ source: { requestPrincipals: ['*'] } }] };
  const denying = (...paths: string[]) =>
    object('AuthorizationPolicy', 'app/web', { action: 'DENY', rules: [{ to: [{ operation: { paths } }] }] });

  test.each<[string, object[], object[], string[]]>([
    ['a Service becomes public', [service({}, INTERNAL)], [service({}, ACCEPTED)], ['host-public']],
    ['a Service loses its ranges', [service({ loadBalancerSourceRanges: ['192.0.2.0/24'] })], [service({}, ACCEPTED)], ['host-unguarded']],
    ['a new internal Service', [], [service({}, INTERNAL)], []],
    ['a new host of another controller', [], [nginx()], ['host-public']],
    ['one path loses its login', [nginx(), nginx(BASIC, ['/admin'], 'admin')], [nginx()], ['host-unguarded']],
    ['an Ingress is split', [nginx({}, ['/', '/a'])], [nginx(), nginx({}, ['/a'], 'other')], []],
    ['rules are merged', [allowing(verbs('GET'), verbs('PUT'))], [allowing(verbs('PUT', 'GET'))], []],
    ['an ALLOW rule stops asking for a token', [allowing({ ...TOKEN, ...verbs('GET') })], [allowing(verbs('GET'))], ['token-weakened']],
    ['a DENY rule narrows', [denying('/admin*')], [denying('/admin/keys')], ['new-callers']],
    ['a DENY rule widens', [denying('/admin/keys')], [denying('/admin*')], []],
  ])('%s', (_, before, after, ids) => expectEffects(before, after, ids, { staged: false }));
});

test('each rule that is folded into a broken route or call exists', () => {
  expect(RULES_OF_WAYS.filter((id) => !RULES.some((rule) => rule.id === id))).toEqual([]);
});
