// Breaks a working Gateway and HTTPRoute in one way at a time. Each row lists every rule that fires; a warning's id ends in `!`.
import { judge } from './rules/judge';
import { REFUSED, TAKEN } from './rules/kube-refusals';
import { runRules } from '../../src/checks/rule';
import { RULES } from '../../src/checks/rules';
import { gatewayApiRefuses } from '../../src/checks/rules/kube-routes/refused';
import { Snapshot } from '../../src/manifest/snapshot';
import { backend, filter, gatewayClass, grpcRoute, kubeGateway, prefix, referenceGrant } from '../analysis/kube-objects';
import {
  Change,
  gateway,
  HTTP,
  kubeManifests,
  kubeSite,
  listening,
  ofAnotherController,
  PARENT,
  pods,
  regex,
  replacing,
  route,
  toDocs,
  toWeb,
  withParent,
} from '../analysis/kube-site';
import { gateway as istioGateway, object, routes, to } from '../analysis/site';
import { snapshotOf } from '../snapshot';

const MARKS = { error: '', warning: '!', unknown: '?' };
/** The site is only the way of a request: nothing in it installs Istio or the CRDs. */
const OF_INSTALLATION = ['undeclared-namespace', 'crd-missing', 'injector-missing'];

function findingsIn(snapshot: Snapshot) {
  return runRules(RULES, snapshot).filter(({ id }) => !OF_INSTALLATION.includes(id));
}
const fired = (snapshot: Snapshot) => [...new Set(findingsIn(snapshot).map(({ id, status }) => id + MARKS[status]))].sort().join(' ');

const address = (value: string) => gateway({ addresses: [{ type: 'Hostname', value }] });
const selecting = (matchLabels: object) => listening({ allowedRoutes: { namespaces: { from: 'Selector', selector: { matchLabels } } } });
const other = [
  object('Namespace', 'other', undefined),
  object('Service', 'other/db', { selector: { app: 'db' }, ports: [{ port: 80 }] }),
  pods('other/db', { app: 'db' }),
];
const toOther = backend('db', 80, { namespace: 'other' });
const grant = (kind = 'HTTPRoute', from = 'app', name?: string) => referenceGrant('other/grant', kind, from, { kind: 'Service', name });
const EXTENSION = route([{ ...toWeb, filters: [filter('ExtensionRef', { group: 'example.com', kind: 'Login', name: 'a' })] }]);
const BETA = { headers: [{ name: 'x-beta', value: 'true' }] };
const targeting = object('AuthorizationPolicy', 'edge/office', {
  targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'gw' }],
  rules: [{ to: [{ operation: { methods: ['GET'] } }] }],
});
const labelledPods = pods('edge/gw', { app: 'gw', 'gateway.networking.k8s.io/gateway-name': 'gw' }, 'istio-proxy');
const admitting = (account: string) => [
  object('AuthorizationPolicy', 'app/web', {
    selector: { matchLabels: { app: 'web' } },
    rules: [{ from: [{ source: { principals: [`cluster.local/ns/edge/sa/${account}`] } }] }],
  }),
];
const inMesh = (parent: object, rules: object[] = [toWeb]) =>
  route(rules, { parentRefs: [{ group: '', kind: 'Service', name: 'web', ...parent }], hostnames: undefined });

const ISTIO_GATEWAY = istioGateway({ port: { name: 'http', number: 80, protocol: 'HTTP' } });

const CLUSTER_IP = { 'networking.istio.io/service-type': 'ClusterIP' };
const configMap = (id: string, data: object, labels = {}) => ({ ...object('ConfigMap', id, undefined, { labels }), data });
const parameters = (data: object = {}) => configMap('edge/gw', { deployment: 'spec: { replicas: 2 }', ...data });
const PARAMETERS = { parametersRef: { group: '', kind: 'ConfigMap', name: 'gw' } };
const deployed = (annotations: object = CLUSTER_IP, infrastructure: object = PARAMETERS) =>
  gateway({ addresses: undefined, infrastructure }, { annotations });
const istiod = (values: object) => configMap('istio-system/istio-sidecar-injector', { values: JSON.stringify(values) });
const restricted = object('Namespace', 'edge', undefined, { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } });
const https = (certificate: object) =>
  listening({}, { name: 'https', port: 443, protocol: 'HTTPS', tls: { certificateRefs: [certificate] } });
const SECURE = { name: 'https', port: 443, protocol: 'HTTPS', tls: { options: { 'gateway.istio.io/tls-terminate-mode': 'ISTIO_MUTUAL' } } };
const PASSING = { name: 'tls', port: 443, protocol: 'TLS', tls: { mode: 'Passthrough' } };
const envoy = (...listeners: object[]) => gateway({ ...ofAnotherController.spec, listeners: listening(...listeners).spec.listeners });
const withHttps = object('Service', 'edge/gw', {
  selector: { app: 'gw' },
  ports: [
    { name: 'http', port: 80 },
    { name: 'https', port: 443 },
  ],
});
const grpcBeside = grpcRoute('app/web', {
  parentRefs: [PARENT],
  hostnames: ['a.test'],
  rules: [{ matches: [{ method: { service: 'a.B' } }], ...toDocs }],
});
const toHttps = (redirect: object = {}) => [{ filters: [filter('RequestRedirect', { scheme: 'https', ...redirect })] }];
const cors = route([{ ...toWeb, filters: [filter('CORS', { allowOrigins: ['https://*.a.test'] })] }]);

test.each<[string, string, Change[], string]>([
  ['route-gateway!', 'the parent has no namespace', [withParent({ namespace: undefined })], 'write namespace: edge'],
  [
    'route-gateway!',
    'the parent is misspelt',
    [gateway(), kubeGateway('edge/public', ofAnotherController.spec), withParent({ name: 'pubilc' })],
    'write public',
  ],
  ['route-gateway!', 'there is no parent', [route(undefined, { parentRefs: undefined })], 'has no parent'],
  ['route-gateway!', 'a Service is the parent without its group', [inMesh({ group: undefined })], 'add group: ""'],
  ['route-gateway!', 'the parent Service is missing', [inMesh({ name: 'gone' })], 'the Service app/gone'],
  [
    'route-gateway!',
    "a VirtualService names the Gateway API's Gateway",
    [routes([{ route: to('web', { port: { number: 80 } }) }])],
    'route with an HTTPRoute',
  ],
  ['route-host', 'the listener admits only its own namespace', [listening({ allowedRoutes: undefined })], 'a ReferenceGrant does not help'],
  ['route-host', 'the selector misses the namespace', [selecting({ team: 'a' })], 'admits no routes'],
  [
    'route-host',
    'the listener takes only GRPCRoutes',
    [listening({ allowedRoutes: { ...HTTP.allowedRoutes, kinds: [{ kind: 'GRPCRoute' }] } })],
    'is of a kind',
  ],
  ['route-host', 'the host is the apex of a wildcard', [listening({ hostname: '*.a.test' })], 'does not take the domain itself'],
  ['route-host', 'the section does not exist', [withParent({ sectionName: 'https' })], 'one of http'],
  ['route-host', 'the port does not exist', [withParent({ port: 8080 })], 'asks for port 8080'],
  [
    'route-host!',
    'one of two hosts has no listener',
    [listening({ hostname: 'a.test' }), route(undefined, { hostnames: ['a.test', 'b.test'] })],
    'also serves b.test',
  ],
  [
    'host-without-route!',
    'a listener for one host has no route',
    [listening({}, { name: 'b', hostname: 'b.test', allowedRoutes: undefined })],
    'opens b.test',
  ],
  ['gateway-port', "the listener has the container's port", [listening({ port: 8080 })], 'use one of 80'],
  ['gateway-listener', 'an HTTPS listener has no tls', [listening({ protocol: 'HTTPS' })], 'set tls.certificateRefs'],
  ['gateway-listener', 'a protocol is in lower case', [listening({ protocol: 'http' })], 'write HTTP'],
  ['gateway-listener', "a protocol is one of Istio's own Gateway", [listening({ protocol: 'GRPC' })], 'which also carry gRPC'],
  ['gateway-listener!', 'a listener is for UDP', [withHttps, listening({}, { name: 'quic', port: 443, protocol: 'UDP' })], 'remove it'],
  ['conflicting-servers!', 'HTTP and HTTPS share a port', [listening({}, { ...SECURE, port: 80 })], 'which it also opens for plain HTTP'],
  ['conflicting-servers!', 'they do so under another controller', [envoy({}, { ...SECURE, port: 80 })], 'port 80 for TLS'],
  ['conflicting-servers!', 'TCP and HTTPS share a port', [envoy(SECURE, { name: 'tcp', port: 443, protocol: 'TCP' })], 'for plain TCP'],
  ['conflicting-servers!', 'HTTPS and TLS share a host', [envoy(SECURE, PASSING)], 'opens * on port 443 for TLS'],
  [
    'conflicting-servers!',
    'two Gateways on the same pods have one host for HTTPS',
    [withHttps, listening({}, SECURE), kubeGateway('edge/second', listening(SECURE).spec)],
    'Gateway edge/gw',
  ],
  [
    'conflicting-servers! host-without-route?',
    "a Gateway of Istio's own kind has the container's port for TCP",
    [istioGateway({ port: { name: 'tcp', number: 8080, protocol: 'TCP' } })],
    'opens for plain TCP',
  ],
  ['gateway-address', 'the Service is in another namespace', [address('web.app.svc.cluster.local')], 'move the Gateway to app'],
  ['gateway-address', 'the address is cut short', [address('gw.edge')], 'write gw.edge.svc.cluster.local'],
  ['gateway-address!', 'the Service is missing', [address('gone')], 'the Service edge/gone'],
  [
    'gateway-address',
    'there are two IP addresses',
    [gateway({ addresses: [{ value: '10.0.0.1' }, { value: '10.0.0.2' }] })],
    'neither deploys',
  ],
  ['gateway-policy-unbound', 'a policy targets a Gateway whose pods lack its label', [targeting], 'gateway-name=gw'],
  [
    'reference-not-granted',
    'a backend elsewhere has no grant',
    [...other, route([toOther])],
    'add one in other, from the kind HTTPRoute in app',
  ],
  ['reference-not-granted', 'the grant is for another kind', [...other, route([toOther]), grant('GRPCRoute')], 'Service other/db'],
  [
    'reference-not-granted',
    'the grant is for another namespace',
    [...other, route([toOther]), grant('HTTPRoute', 'edge')],
    'Service other/db',
  ],
  [
    'reference-not-granted',
    'the grant is for another name',
    [...other, route([toOther]), grant('HTTPRoute', 'app', 'cache')],
    'Service other/db',
  ],
  [
    'reference-not-granted',
    'a mirror has no grant',
    [...other, route([{ ...toWeb, filters: [filter('RequestMirror', { backendRef: toOther.backendRefs[0] })] }])],
    'other/db',
  ],
  ['reference-not-granted?', "the backend's namespace is out of sight", [route([toOther])], 'the Namespace other is not among them'],
  [
    'gateway-certificate? reference-not-granted',
    'a certificate elsewhere has no grant',
    [withHttps, https({ namespace: 'app', name: 'cert' })],
    'to the kind Secret',
  ],
  ['destination-service!', 'the Service is missing', [route([backend('gone')])], 'which is not declared'],
  ['destination-service!', 'the Service is in another namespace', [...other, route([backend('db')])], 'write namespace: other'],
  ['destination-port', "the backend has the container's port", [route([backend('web', 9090)])], 'use one of its TCP ports: 80, 81'],
  [
    'route-denied',
    'a policy admits another account',
    [...admitting('other'), object('ServiceAccount', 'edge/other', undefined)],
    'HTTPRoute app/web',
  ],
  ['network-policy-blocks', 'the namespace denies by default', [object('NetworkPolicy', 'app/deny', { podSelector: {} })], 'the gateway'],
  ['route-unsupported', 'Istio is given an ExtensionRef', [EXTENSION], 'the filter ExtensionRef in rules[0]'],
  [
    'route-unsupported',
    'a class of its own is served by Istio',
    [EXTENSION, gateway({ gatewayClassName: 'own' }), gatewayClass('own', { controllerName: 'istio.io/gateway-controller' })],
    'ExtensionRef',
  ],
  [
    'route-unsupported',
    'a backend has a rewrite',
    [route([backend('web', 80, { filters: [filter('URLRewrite', { hostname: 'b.test' })] })])],
    'on a backend',
  ],
  [
    'destination-service! route-unsupported',
    "a backend has its Service's host",
    [route([backend('web.app.svc.cluster.local')])],
    'write the name alone',
  ],
  [
    'route-unsupported',
    'a backend is of a foreign kind',
    [route([backend('web', 80, { group: 'example.com', kind: 'Bucket' })])],
    'Bucket.example.com',
  ],
  ['route-unsupported', 'a pattern looks ahead', [route([{ ...regex('/(?!a).*'), ...toWeb }])], 'RE2'],
  ['route-unsupported', 'Istio is too old for CORS', [cors, istiod({ global: { tag: '1.25.5' } })], 'from 1.26'],
  [
    'route-unsupported',
    'a GRPCRoute has the host of an HTTPRoute',
    [grpcBeside, istiod({ global: { tag: '1.29.6' } })],
    'upgrade Istio to 1.30',
  ],
  ['route-without-backend!', 'matches and backends are two items', [route([prefix('/a'), toWeb])], 'in rules[0]'],
  ['route-without-backend!', 'every weight is 0', [route([backend('web', 80, { weight: 0 })])], 'weight above 0'],
  ['route-rewrite!', 'the prefix / is rewritten', [route([replacing('URLRewrite', '/', '/v2')])], '/x into /v2x'],
  ['route-rewrite!', 'the prefix / is redirected', [route([replacing('RequestRedirect', '/', '/v2')])], 'write /v2/'],
  ['route-rewrite!', 'a redirect strips a prefix', [route([replacing('RequestRedirect', '/old', '/')])], 'a second slash'],
  [
    'route-timeout!',
    'a try has a shorter timeout',
    [route([{ ...toWeb, timeouts: { request: '30s', backendRequest: '10s' } }])],
    "replaces the request's 30s",
  ],
  ['route-never-matches!', 'a prefix has a star', [route([{ ...prefix('/a/*'), ...toWeb }])], 'write the prefix /a/'],
  ['gateway-api-refuses', 'a path lacks its slash', [route([{ ...prefix('a'), ...toWeb }])], 'start it with a slash'],
  ['gateway-api-refuses', 'a path is a star', [route([{ ...prefix('*'), ...toWeb }])], 'start it with a slash'],
  [
    'gateway-api-refuses',
    'an exact path has a query',
    [route([{ matches: [{ path: { type: 'Exact', value: '/a?b' } }], ...toWeb }])],
    'use queryParams',
  ],
  [
    'gateway-api-refuses',
    'a gRPC method is a star',
    [
      grpcRoute('app/web', {
        parentRefs: [PARENT],
        hostnames: ['b.test'],
        rules: [{ matches: [{ method: { service: 'a.B', method: '*' } }], ...toWeb }],
      }),
    ],
    'leave it out to match all',
  ],
  [
    'gateway-api-refuses',
    'an address lacks its type',
    [gateway({ addresses: [{ value: 'gw.edge.svc.cluster.local' }] })],
    'add type: Hostname',
  ],
  ['invalid-value', 'a method is in lower case', [route([{ matches: [{ method: 'get' }], ...toWeb }])], 'GET'],
  [
    'invalid-value',
    'an origin ends in a slash',
    [route([{ ...toWeb, filters: [filter('CORS', { allowOrigins: ['https://a.test/'] })] }])],
    'https://a.test/',
  ],
  [
    'dead-route',
    'two rules have the same match',
    [
      route([
        { ...prefix('/a'), ...toWeb },
        { ...prefix('/a/'), ...toDocs },
      ]),
    ],
    'rules[1], all of whose requests rules[0]',
  ],
  ['dead-route', 'a pattern stands before a catch-all', [route([{ ...regex('/a/[0-9]+'), ...toDocs }, toWeb])], 'after every prefix'],
  [
    'dead-route',
    'a pattern lies below a prefix',
    [
      route([
        { ...regex('/a/[0-9]+'), ...toDocs },
        { ...prefix('/a'), ...toWeb },
      ]),
    ],
    'after every prefix',
  ],
  [
    'route-order!',
    "a pattern lies below another route's catch-all",
    [route([{ ...regex('/a/[0-9]+'), ...toDocs }], {}, 'app/docs')],
    'HTTPRoute app/web',
  ],
  [
    'route-order!',
    'a rule for a header is listed before a longer path',
    [
      route([
        { matches: [BETA], ...toDocs },
        { ...prefix('/api'), ...toWeb },
      ]),
    ],
    'requests for /api',
  ],
  ['overlapping-routes!', 'two routes have the same match', [route([toDocs], {}, 'app/docs')], 'the same match for /'],
  [
    'overlapping-routes!',
    'two routes of a Service have the same match',
    [inMesh({}), { ...inMesh({}, [toDocs]), metadata: { name: 'docs', namespace: 'app' } }],
    'the same match',
  ],
  [
    'host-routed-twice',
    'a VirtualService takes the whole host too',
    [ISTIO_GATEWAY, routes([{ route: to('web', { port: { number: 80 } }) }])],
    'route each host with one API',
  ],
  [
    'host-routed-twice!',
    'a VirtualService has a path of the host',
    [ISTIO_GATEWAY, routes([{ match: [{ uri: { prefix: '/a' } }], route: to('web', { port: { number: 80 } }) }])],
    'VirtualService app/web',
  ],
  [
    'host-routed-twice',
    'a route with and one without hostnames take one listener',
    [listening({ hostname: 'a.test' }), route([toDocs], { hostnames: undefined }, 'app/docs')],
    'so that they are merged',
  ],
  [
    'route-takes-every-host!',
    'a route without hostnames shares a listener',
    [...other, route([backend('db')], { hostnames: undefined }, 'other/db')],
    'list its hosts',
  ],
  ['public-load-balancer!', 'istiod makes a Service of the default type', [deployed({}), parameters()], 'service-type: ClusterIP'],
  ['gateway-single-replica!', 'istiod makes a single pod', [deployed(CLUSTER_IP, {})], 'horizontalPodAutoscaler'],
  [
    'gateway-not-deployed',
    'the Service would have a dot',
    [deployed({ ...CLUSTER_IP, 'gateway.istio.io/name-override': 'a.test' }), parameters()],
    'the Service a.test',
  ],
  ['gateway-not-deployed?', 'the parameters are missing', [deployed()], 'ConfigMap edge/gw'],
  [
    'gateway-not-deployed',
    'the pods would break restricted',
    [deployed(), parameters(), restricted, 'Deployment edge/gw', 'Service edge/gw', istiod({})],
    'gateways.seccompProfile',
  ],
  [
    'gateway-copies-tracking!',
    'Argo CD applies a Gateway without infrastructure metadata',
    [deployed({ ...CLUSTER_IP, 'argocd.argoproj.io/sync-wave': '1' }), parameters()],
    'infrastructure.labels and',
  ],
  [
    'route-denied',
    'a policy admits the Helm gateway, not the deployed one',
    [deployed(), parameters(), ...admitting('default')],
    'sa/gw-istio',
  ],
  ['unknown-field?', 'a rule has the experimental retry', [route([{ ...toWeb, retry: { attempts: 3 } }])], 'experimental channel'],
  ['unknown-field', 'a field is misspelt', [route([{ ...toWeb, mathces: [] }])], 'write matches'],
])('%s when %s', (ids, _, changes, words) => {
  const snapshot = kubeSite(...changes);
  expect(fired(snapshot)).toBe(ids);
  expect(
    findingsIn(snapshot)
      .map(({ message }) => message)
      .join('\n'),
  ).toContain(words);
});

test.each<[string, Change[]]>([
  ['nothing is changed', []],
  ['another controller has HTTPS without tls, as AWS and GKE do', [envoy({ protocol: 'HTTPS' })]],
  ['another controller has UDP on the port of HTTPS', [envoy(SECURE, { name: 'quic', port: 443, protocol: 'UDP' })]],
  ['HTTPS and TLS share a port by host', [envoy(SECURE, { ...PASSING, hostname: 'db.test' })]],
  [
    'two Services lead one port number to two ports of the pods',
    [
      object('Service', 'edge/second', { selector: { app: 'gw' }, ports: [{ port: 80, targetPort: 9090 }] }),
      kubeGateway('edge/second', {
        addresses: [{ type: 'Hostname', value: 'second' }],
        listeners: [{ ...SECURE, port: 80, allowedRoutes: HTTP.allowedRoutes }],
      }),
    ],
  ],
  ['the address is short', [address('gw')]],
  ['the selector takes the namespace by its name', [selecting({ 'kubernetes.io/metadata.name': 'app' })]],
  ['the route has a wildcard over the listener', [listening({ hostname: 'a.test' }), route(undefined, { hostnames: ['*.test'] })]],
  ['a shared listener has no route yet', ['HTTPRoute app/web']],
  ['a backend elsewhere is granted', [...other, route([toOther]), grant()]],
  ['a route in the mesh names a backend elsewhere', [...other, inMesh({}, [toOther])]],
  ['a policy targets a Gateway whose pods have its label', [targeting, labelledPods]],
  ['the catch-all is listed first', [route([toWeb, { ...prefix('/docs'), ...toDocs }])]],
  [
    'a pattern only begins like a prefix',
    [
      route([
        { ...regex('/a.*'), ...toDocs },
        { ...prefix('/a'), ...toWeb },
      ]),
    ],
  ],
  [
    'a pattern has alternatives',
    [
      route([
        { ...regex('/a/b|/c'), ...toDocs },
        { ...prefix('/a'), ...toWeb },
      ]),
    ],
  ],
  [
    'a rule for a header is repeated for the longer path',
    [
      route([
        { matches: [BETA], ...toDocs },
        { ...prefix('/api'), ...toWeb },
        { matches: [{ ...BETA, path: { value: '/api' } }], ...toDocs },
      ]),
    ],
  ],
  ['two routes share a host by path', [route([{ ...prefix('/docs'), ...toDocs }], {}, 'app/docs')]],
  ['two routes do the same', [route(undefined, {}, 'app/again')]],
  [
    'a prefix is stripped, and one is redirected',
    [route([replacing('URLRewrite', '/a', '/'), replacing('URLRewrite', '/', '/'), replacing('RequestRedirect', '/b', '/c')])],
  ],
  [
    'a VirtualService has another host on the same pods',
    [ISTIO_GATEWAY, routes([{ route: to('web', { port: { number: 80 } }) }], { hosts: ['b.test'] })],
  ],
  ['a GRPCRoute has the same host in Istio 1.30', [grpcBeside, istiod({ global: { tag: '1.30.0' } })]],
  ['a GRPCRoute has another host', [grpcRoute('app/web', { parentRefs: [PARENT], hostnames: ['b.test'], rules: [toWeb] })]],
  ['another controller has an ExtensionRef', [ofAnotherController, EXTENSION]],
  [
    'another controller has a pattern, a new prefix and a backend of its own',
    [
      ofAnotherController,
      route([{ ...regex('/(?!a).*'), ...backend('a', 80, { group: 'example.com', kind: 'Bucket' }) }, replacing('URLRewrite', '/', '/v2')]),
    ],
  ],
  ['istiod deploys two pods behind a ClusterIP, which the policy admits', [deployed(), parameters(), ...admitting('gw-istio')]],
  ["the parameters set the Service's type", [deployed({}), parameters({ service: 'spec: { type: ClusterIP }' })]],
  [
    'the class has defaults',
    [
      deployed({}, {}),
      configMap(
        'istio-system/defaults',
        { service: 'spec: { type: ClusterIP }', horizontalPodAutoscaler: 'spec: { minReplicas: 2 }' },
        { 'gateway.istio.io/defaults-for-class': 'istio' },
      ),
    ],
  ],
  [
    'istiod gives the pods a seccomp profile',
    [
      deployed(),
      parameters(),
      restricted,
      'Deployment edge/gw',
      'Service edge/gw',
      istiod({ gateways: { seccompProfile: { type: 'RuntimeDefault' } } }),
    ],
  ],
  [
    'Argo CD applies a Gateway with infrastructure metadata',
    [deployed({ ...CLUSTER_IP, 'argocd.argoproj.io/sync-wave': '1' }, { ...PARAMETERS, labels: {}, annotations: {} }), parameters()],
  ],
])('nothing is reported when %s', (_, changes) => {
  expect(findingsIn(kubeSite(...changes)).map(({ message }) => message)).toEqual([]);
});

test("a route whose Gateway is elsewhere, or whose Namespace's labels are, is not called broken", () => {
  expect(fired(snapshotOf(kubeManifests('Gateway edge/gw', 'Namespace edge')))).toBe('pod-security? route-gateway?');
  expect(fired(snapshotOf(kubeManifests(selecting({ team: 'a' }), 'Namespace app')))).not.toContain('route-host');
});

describe('redirect-loop', () => {
  const loops = (...changes: Change[]) =>
    findingsIn(kubeSite(...changes)).flatMap(({ id, message }) => (id === 'redirect-loop' ? message : []));
  const secure = [https({ name: 'certificate' }), withHttps];
  const behindAlb = (...ports: number[]) =>
    ports.map((number) =>
      object(
        'Ingress',
        `edge/to-${number}`,
        {
          ingressClassName: 'alb',
          rules: [
            {
              host: 'a.test',
              http: { paths: [{ path: '/', pathType: 'Prefix', backend: { service: { name: 'gw', port: { number } } } }] },
            },
          ],
        },
        { annotations: { 'alb.ingress.kubernetes.io/target-type': 'ip' } },
      ),
    );

  test('reports a redirect to HTTPS that the HTTPS listener has too', () => {
    expect(loops(...secure, route(toHttps()))).toEqual([expect.stringContaining('also on the HTTPS listener https')]);
  });

  test('reports one behind an ALB that ends TLS', () => {
    expect(loops(...behindAlb(80), route(toHttps()))).toEqual([expect.stringContaining('redirect at the load balancer')]);
  });

  test.each<[string, Change[]]>([
    ['is only on the HTTP listener', [...secure, route(toHttps(), { parentRefs: [{ ...PARENT, sectionName: 'http' }] })]],
    ['leads to another host', [...secure, route(toHttps({ hostname: 'b.test' }))]],
    ['leads to another port', [...secure, route(toHttps({ port: 8443 }))]],
    ['leads to another path', [...secure, route(toHttps({ path: { type: 'ReplaceFullPath', replaceFullPath: '/home' } }))]],
    ['has only the hosts that no other route has', [...secure, route(toHttps(), { hostnames: undefined }, 'app/redirect')]],
    [
      "is skipped by the ALB's other way in",
      [...secure, ...behindAlb(80, 443), route(toHttps(), { parentRefs: [{ ...PARENT, sectionName: 'http' }] })],
    ],
    [
      'asks how the client came to the ALB',
      [...behindAlb(80), route([{ ...toHttps()[0], matches: [{ headers: [{ name: 'x-forwarded-proto', value: 'http' }] }] }, toWeb])],
    ],
  ])('takes one that %s', (_, changes) => expect(loops(...changes)).toEqual([]));
});

describe('gateway-api-refuses', () => {
  test.each(REFUSED)('reports %s', (_, manifest) => expect(judge([gatewayApiRefuses], [manifest]).statuses).toContain('error'));
  test.each(TAKEN)('takes %s', (_, manifest) => expect(judge([gatewayApiRefuses], [manifest]).text).toBe(''));
});
