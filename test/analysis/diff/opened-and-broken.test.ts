// Changes that look alike, of which one opens or breaks something and the other does not.
import { addService, Edit, edited, linesOf, Manifests, platformExample, reviewed, shopExample } from './review';
import * as k8s from '../../../src/k8s';
import { object } from '../site';

const same: Edit = () => {};
const both =
  (...edits: Edit[]): Edit =>
  (m) =>
    edits.forEach((edit) => edit(m));

function risks(before: any[], after: any[], options = {}) {
  return reviewed(before, after, options).filter(({ group }) => group !== 'routine');
}
const ids = (before: any[], after: any[], options = {}) => risks(before, after, options).map(({ id }) => id);
const text = (before: any[], after: any[], options = {}) => linesOf(risks(before, after, options)).join('\n');

const JWT = { issuer: 'https://login.example.com', audiences: ['reviews'], openPaths: ['/docs'] };
const shop = shopExample();
const withReviews = (props: Partial<k8s.AlbMeshedHttpEntrypointProps> = {}) =>
  shopExample((chart, mesh) => {
    addService(chart, 'reviews');
    const serviceRef = { namespace: 'shop', name: 'reviews', port: 80 };
    new k8s.AlbMeshedHttpEntrypoint(chart, 'reviews-entry', { mesh, host: 'reviews.example.internal', serviceRef, jwt: JWT, ...props });
    (chart.node.findChild('storefront') as k8s.MeshedWorkload).allowTo(k8s.Peer.service('shop', 'reviews'));
  });
const reviews = withReviews();
const TOKEN_POLICY = 'shop.reviews-entry.reviews.jwt';
const calling =
  (url: string, name = 'REVIEWS_URL'): Edit =>
  (m) =>
    (m.get('ConfigMap', 'storefront').data[name] = url);
const callPolicy = (m: Manifests) => m.get('AuthorizationPolicy', 'shop.storefront.to.reviews');

describe('pods that move', () => {
  const onNewPort = (part: object) => {
    const json = JSON.stringify(part);
    return json.includes('reviews') ? JSON.parse(json.replaceAll('8080', '9090')) : part;
  };
  const moved = (isLeft: (manifest: any) => boolean = () => false) =>
    reviews.map((one) => {
      // A caller's policy also has the rules for its other callees.
      if (one.kind === 'NetworkPolicy' && one.spec.egress) return { ...one, spec: { ...one.spec, egress: one.spec.egress.map(onNewPort) } };
      return isLeft(one) ? one : onNewPort(one);
    });

  test('a new port opens nothing', () => expect(ids(reviews, moved())).toEqual([]));

  test('a demand for a token that stays on the old port is lost', () => {
    const after = moved(({ metadata }) => metadata.name === TOKEN_POLICY);
    expect(ids(reviews, after)).toEqual(['token-weakened']);
  });

  test('a caller that comes with the new port is still new', () => {
    const after = edited(moved(), (m) => callPolicy(m).spec.rules[0].from[0].source.principals.push('cluster.local/ns/shop/sa/other'));
    expect(text(reviews, after)).toMatch(/^new-callers: .*\n {2}the service account shop\/other; port 9090$/m);
  });

  test('a second port is no move', () => {
    const after = edited(reviews, (m) => {
      m.container('reviews').ports.unshift({ containerPort: 9090 });
      callPolicy(m).spec.rules[0].to[0].operation.ports.push('9090');
    });
    expect(ids(reviews, after)).toContain('new-callers');
  });

  test.each<[string, object, string[]]>([
    ['keeps its token', {}, ['host-withdrawn']],
    ['loses its token', { jwt: undefined }, ['token-weakened', 'host-withdrawn']],
    ['opens a path', { jwt: { ...JWT, openPaths: ['/docs', '/admin'] } }, ['token-weakened', 'host-withdrawn']],
  ])('a renamed host %s', (_, props, expected) =>
    expect(ids(reviews, withReviews({ host: 'stars.example.internal', ...props }))).toEqual(expected),
  );
});

describe('a layer that widens', () => {
  const calls = (...peers: k8s.Peer[]) =>
    shopExample((chart) => peers.forEach((peer) => (chart.node.findChild('storefront') as k8s.MeshedWorkload).allowTo(peer)));
  const [database, host] = [k8s.Peer.cidr('10.1.0.0/24', 5432), k8s.Peer.host('api.example.org')];

  test('the last host goes with its Sidecar, and a range stays', () => expect(ids(calls(database, host), calls(database))).toEqual([]));

  test('the Sidecar goes, and the network still lets the pods out', () => {
    const before = calls(database, host);
    const after = edited(before, (m) => m.remove('Sidecar', 'storefront.egress'));
    expect(ids(before, after)).toEqual(['new-egress']);
  });

  test.each([
    [443, true],
    [8443, false],
  ])('a ServiceEntry gains a host on port %d', (number, isOpened) => {
    const after = edited(shop, (m) => {
      const entry = m.get('ServiceEntry', 'checkout.tls-443');
      const spec = { ...entry.spec, hosts: ['api.example.org'], ports: [{ name: 'tls', number, protocol: 'TLS' }] };
      m.all.push({ ...entry, metadata: { ...entry.metadata, name: 'more' }, spec });
      m.get('Sidecar', 'checkout.egress').spec.egress[0].hosts.push('./api.example.org');
    });
    expect(ids(shop, after).includes('new-egress')).toBe(isOpened);
  });

  test.each([
    ['/admin/keys', ['new-callers']],
    ['/shop*', []],
  ])('a DENY of /admin* goes, and an ALLOW of %s stays', (path, expected) => {
    const policy = (action: string, at: string) =>
      object('AuthorizationPolicy', `app/${action.toLowerCase()}`, { action, rules: [{ to: [{ operation: { paths: [at] } }] }] });
    expect(ids([policy('ALLOW', path), policy('DENY', '/admin*')], [policy('ALLOW', path)], { staged: false })).toEqual(expected);
  });
});

describe('a WAF', () => {
  const ENTRY = 'production.shop-entry';
  const ARN = 'arn:aws:wafv2:eu-west-1:111122223333:regional/webacl/shop/11111111-2222-3333-4444-555555555555';
  const platform = platformExample();
  const before = edited(platform, (m) => m.alb(ENTRY, 'wafv2-acl-arn', ARN));

  test.each<[string, Edit, string[]]>([
    ['stays when its annotation goes', same, []],
    ['goes for none', (m) => m.alb(ENTRY, 'wafv2-acl-arn', 'none'), ['host-unguarded']],
    ['does not follow a host to another ALB', (m) => m.alb(ENTRY, 'group.name', 'other'), ['host-unguarded']],
  ])('%s', (_, edit, expected) => expect(ids(before, edited(platform, edit))).toEqual(expected));
});

describe("an issuer's keys", () => {
  const signers = (fields: object) =>
    edited(reviews, (m) => Object.assign(m.get('RequestAuthentication', 'reviews-entry').spec.jwtRules[0], fields));
  const keys = (...secrets: string[]) => ({ jwks: JSON.stringify({ keys: secrets.map((k) => ({ kty: 'oct', k })) }) });
  const SIGNED = '  tokens of https://login.example.com may now be signed with';

  test.each<[string, object, object, string[]]>([
    ['come from elsewhere', {}, { jwksUri: 'https://a:b@keys.test/c?d' }, [`${SIGNED} the keys of a new jwksUri, at keys.test`]],
    ['are discovered', { jwksUri: 'https://keys.test' }, {}, [`${SIGNED} the keys that its discovery document names`]],
    ['gain one', keys('a'), keys('a', 'b'), [`${SIGNED} a new key in jwks`]],
    ['lose one', keys('a', 'b'), keys('b'), []],
    ['are written another way', keys('a'), { jwks: '{ "keys": [{ "k": "a", "kty": "oct" }] }' }, []],
  ])('%s', (_, before, after, expected) => {
    const opened = risks(signers(before), signers(after)).filter(({ group }) => group === 'opened');
    expect(linesOf(opened).slice(1)).toEqual(expected);
  });
});

describe('a call with a path', () => {
  const only =
    (...paths: string[]): Edit =>
    (m) =>
      (callPolicy(m).spec.rules[0].to[0].operation.paths = paths);

  test.each<[string, string[], boolean]>([
    ['http://reviews/items', ['/other', '/other/*'], true],
    ['http://reviews/items/', ['/itemsets*'], true],
    ['http://reviews/items/{id}', ['/other/*'], true],
    ['http://reviews/items', ['/items'], false],
    ['http://reviews/items', ['/items/new'], false],
    ['http://reviews/items', ['/it*'], false],
    ['http://reviews/items', ['*.json'], false],
    ['http://reviews/items', ['/{*}/new'], false],
    ['http://reviews/items/:id', ['/items/1'], false],
    ['http://reviews/v{version}', ['/v2/*'], false],
    ['http://reviews', ['/other'], false],
  ])('%s, where only %j is allowed', (url, paths, isBroken) => {
    const before = edited(reviews, calling(url));
    expect(ids(before, edited(before, only(...paths)))).toEqual(isBroken ? ['call-broken'] : []);
  });

  test('the second URL of a host counts, and only its setting is named', () => {
    const before = edited(reviews, both(calling('http://reviews/other'), calling('http://me:hush@reviews/hush?hush', 'STARS_URL')));
    expect(text(before, edited(before, only('/other')))).toBe(
      'call-broken: AuthorizationPolicy shop/shop.storefront.to.reviews breaks the call from Deployment shop/storefront to reviews:80: ' +
        'every request at or below the path in STARS_URL is refused',
    );
  });

  test('a URL that leaves the allowed path breaks, and one that never worked does not', () => {
    const at = (url: string) => edited(reviews, both(calling(url), only('/items*')));
    expect(ids(at('http://reviews/items'), at('http://reviews/other'))).toEqual(['call-broken']);
    expect(ids(at('http://reviews/third'), at('http://reviews/other'))).toEqual([]);
  });
});

describe('a fixed refusal', () => {
  const blocking = (prefix: string, status = 404) =>
    edited(reviews, (m) =>
      m.get('VirtualService', 'reviews-entry').spec.http.unshift({ match: [{ uri: { prefix } }], directResponse: { status } }),
    );

  test('is removed', () =>
    expect(text(blocking('/admin'), reviews)).toBe(
      'path-unblocked: VirtualService shop/reviews-entry lets requests with a token reach pods at ' +
        'http://reviews.example.internal/admin, where they were answered with a fixed 404',
    ));
  test('narrows', () => expect(ids(blocking('/admin'), blocking('/admin/keys'))).toEqual(['path-unblocked']));
  test('changes its status', () => expect(ids(blocking('/admin'), blocking('/admin', 403))).toEqual([]));

  test('is removed from an ALB', () => {
    const platform = platformExample();
    const before = edited(platform, (m) => {
      const answer = { type: 'fixed-response', fixedResponseConfig: { contentType: 'text/plain', statusCode: '403' } };
      m.alb('production.shop-entry', 'actions.refuse', JSON.stringify(answer));
      const backend = { service: { name: 'refuse', port: { name: 'use-annotation' } } };
      m.get('Ingress', 'production.shop-entry').spec.rules[0].http.paths.unshift({ path: '/private', pathType: 'Prefix', backend });
    });
    expect(text(before, platform)).toMatch(
      /^path-unblocked: Ingress .* lets requests reach pods at https:\/\/shop.example.com\/private, .* 403$/,
    );
  });
});

describe('no replicas', () => {
  const stop =
    (name: string): Edit =>
    (m) =>
      (m.get('Deployment', name).spec.replicas = 0);
  const scaler =
    (apiVersion: string, kind: string): Edit =>
    (m) => {
      const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'reviews' };
      m.all.push({ apiVersion, kind, metadata: { name: 'reviews', namespace: 'shop' }, spec: { scaleTargetRef } });
    };
  const keda = scaler('keda.sh/v1alpha1', 'ScaledObject');
  const hpa = scaler('autoscaling/v2', 'HorizontalPodAutoscaler');

  test.each<[string, Edit, Edit, string[]]>([
    ['behind a route', same, stop('reviews'), ['route-broken']],
    ['behind a call', same, stop('checkout'), ['call-broken']],
    ['as before', stop('reviews'), stop('reviews'), []],
    ['under KEDA', keda, both(keda, stop('reviews')), []],
    ['without KEDA any more', both(keda, stop('reviews')), stop('reviews'), ['route-broken']],
    ['under an autoscaler that leaves zero alone', hpa, both(hpa, stop('reviews')), ['route-broken']],
    ['for a caller too', stop('storefront'), both(stop('storefront'), stop('checkout')), []],
  ])('%s', (_, before, after, expected) =>
    expect(ids(edited(reviews, before), edited(reviews, after)).filter((id) => id !== 'new-finding')).toEqual(expected),
  );
});

describe("anyone's manifests", () => {
  const labels = { app: 'web' };
  const web = (pod: object = {}, container: object = {}, replicas = 1) =>
    object('Deployment', 'app/web', {
      replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web:1.0.0', ...container }], ...pod } },
    });
  const service = (type?: string, name = 'web') => object('Service', `app/${name}`, { type, selector: labels, ports: [{ port: 80 }] });
  const backend = { service: { name: 'web', port: { number: 80 } } };
  const nginx = object('Ingress', 'app/web', {
    ingressClassName: 'nginx',
    rules: [{ host: 'a.test', http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
  });
  const PRIVILEGED = { securityContext: { privileged: true } };
  const enforcing = object('Namespace', 'app', undefined, { labels: { 'pod-security.kubernetes.io/enforce': 'baseline' } });
  const carts = object('Service', 'app/carts', { ports: [{ port: 80 }] });
  const dialling = (value: string, name = 'CARTS_URL') => web({}, { env: [{ name, value }] });

  test.each<[string, object[], object[], string[]]>([
    ['a Service becomes a NodePort', [service()], [service('NodePort')], ['node-port-opened']],
    ['a NodePort stays', [service('NodePort')], [service('NodePort')], []],
    ['a pod becomes privileged', [web()], [web({}, PRIVILEGED)], ['pod-privileged']],
    ['a pod joins the host', [web({}, PRIVILEGED)], [web({ hostPID: true }, PRIVILEGED)], ['pod-privileged']],
    ['a pod mounts the host', [web()], [web({ volumes: [{ name: 'root', hostPath: { path: '/' } }] })], ['pod-privileged']],
    ['a privileged container is renamed', [web({}, PRIVILEGED)], [web({}, { ...PRIVILEGED, name: 'main' })], []],
    ['the namespace refuses the pod', [enforcing, web()], [enforcing, web({}, PRIVILEGED)], []],
    ["pods stop behind another controller's Ingress", [nginx, service(), web()], [nginx, service(), web({}, {}, 0)], ['route-broken']],
    ['pods stop that nothing needs', [service(), web()], [service(), web({}, {}, 0)], []],
    ['a host is mistyped', [carts, dialling('http://carts')], [carts, dialling('http://cart')], ['call-broken']],
    ['a host is another', [carts, dialling('http://carts')], [carts, dialling('http://baskets')], []],
    ['a setting is another', [carts, dialling('http://carts')], [carts, dialling('http://cart', 'OTHER_URL')], []],
    ['a near host is declared', [carts, dialling('http://carts')], [carts, service(undefined, 'cart'), dialling('http://cart')], []],
  ])('%s', (_, before, after, expected) =>
    expect(ids(before, after, { staged: false }).filter((id) => id !== 'new-finding')).toEqual(expected),
  );
});

test('hosts of several Ingresses are not put down to the first', () => {
  const withHosts = (scheme: k8s.AlbScheme, ...names: string[]) =>
    shopExample((chart, mesh) => {
      for (const name of names) {
        addService(chart, name);
        const serviceRef = { namespace: 'shop', name, port: 80 };
        const alb = { groupName: 'extra', discoverCertificate: true };
        new k8s.AlbMeshedHttpEntrypoint(chart, name, { mesh, host: `${name}.example.com`, serviceRef, scheme, alb });
      }
    });
  const [internal, open] = [k8s.AlbScheme.INTERNAL, k8s.AlbScheme.INTERNET_FACING].map((scheme) => withHosts(scheme, 'a', 'b'));
  expect(text(internal, open)).toContain('shop.a and 1 other object serve a.example.com, b.example.com to the internet');
  expect(text(open, internal)).toContain('shop.a and 1 other object no longer serve a.example.com, b.example.com to the internet');
});
