import { runRules } from '../../../src/checks/rule';
import { RULES } from '../../../src/checks/rules';
import {
  admits,
  AMBIENT,
  ambientSite,
  atService,
  BOTH,
  from,
  GUARDED,
  JWT_RULES,
  namespace,
  networkPolicy,
  NO_TOKEN,
  onPods,
  principal,
  release,
  service,
  SIDECARS,
  strict,
  USE,
  waypoint,
  WEB,
  workload,
} from '../../analysis/ambient-site';
import { object, routes, to } from '../../analysis/site';

const keyOf = ({ id, message }: { id: string; message: string }) => `${id} ${message}`;
/** The site is only a sketch, which these rules would have filled in. */
const OF_SKETCH = new Set([
  'missing-field',
  'invalid-spec',
  'crd-missing',
  'pod-reference',
  'ingress-health-check',
  'service-target-port',
  'public-load-balancer',
]);

/** The other rules' findings. A warning's id ends in `!`, and that of one that cannot be judged in `?`. */
function check(changes: any[]) {
  const findings = runRules(RULES, ambientSite(...changes)).filter(({ id }) => !OF_SKETCH.has(id));
  const marks: Record<string, string> = { error: '', warning: '!', unknown: '?' };
  return { ids: [...new Set(findings.map(({ id, status }) => id + marks[status]))].sort(), text: findings.map(keyOf).join('\n') };
}

const PROFILE = { profile: 'ambient' };
const MESH = [namespace('istio-system', {}), release('istiod', PROFILE), release('cni', PROFILE), release('ztunnel', {})];
const meshWith = (meshConfig: object) => [...MESH, release('istiod', { ...PROFILE, meshConfig })];
const deny = (rule: object) => onPods('deny', { action: 'DENY', rules: [rule] });
const ADMIN = [{ operation: { paths: ['/admin'] } }];
const ON_SIDECARS = { selector: { matchLabels: { app: 'web', 'security.istio.io/tlsMode': 'istio' } } };
const OPT_OUT = { 'istio.io/dataplane-mode': 'none' };
const FARGATE = { nodeSelector: { 'eks.amazonaws.com/compute-type': 'fargate' } };
const AT_WAYPOINT = { targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'waypoint' }] };
const pods = (app: string) => ({ podSelector: { matchLabels: { app } } });
const EDGE = { from: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'edge' } } }], ports: [{ port: 15008 }] };
const letIn = (...ingress: object[]) => networkPolicy('app/web', { ingress: [EDGE, ...ingress] });
const probed = workload('app/web', { container: { readinessProbe: { httpGet: { port: 9090 } } } });
const calling = (id: string) => workload(id, { container: { env: [{ name: 'WEB_URL', value: 'http://web.app' }] } });
const meshRoute = routes([{ route: to('web') }], { hosts: ['web'], gateways: undefined }, 'app/mesh');
const sidecar = (spec: object = {}) => object('Sidecar', 'app/limit', { egress: [{ hosts: ['./*'] }], ...spec });
const getOnly = (id: string) => ({ from: from(id), to: [{ operation: { methods: ['GET'] } }] });
const portMode = (mode: string, ofPods = 'UNSET') =>
  object('PeerAuthentication', 'app/web', { selector: WEB, mtls: { mode: ofPods }, portLevelMtls: { 9090: { mode } } });
const listeningOn = (port: number, protocol: string) => waypoint({}, { listeners: [{ name: 'mesh', port, protocol }] });
const SECOND = service({}, {}, 'app/second');
const TO_SECOND = routes([{ route: to('second') }]);
const OPEN_TO_GATEWAY = { from: from('edge/default') };

test.each<[string, any[], string[], string]>([
  ['a DENY on paths alone', [deny({ to: ADMIN })], ['http-policy-on-ztunnel'], 'a rule on paths, which refuses nobody'],
  [
    'a DENY of requests without a token',
    [onPods('deny', NO_TOKEN)],
    ['http-policy-on-ztunnel'],
    'notRequestPrincipals, which refuses nobody',
  ],
  [
    'a DENY on a path of one port',
    [deny({ to: [{ operation: { paths: ['/admin'], ports: ['9090'] } }] })],
    ['http-policy-on-ztunnel', 'route-denied'],
    'refuses whole connections',
  ],
  [
    'an ALLOW on methods',
    [onPods('get', { rules: [OPEN_TO_GATEWAY, getOnly('app/shop')] })],
    ['http-policy-on-ztunnel'],
    'methods, which admits nobody',
  ],
  [
    'a key of when that ztunnel lacks',
    [deny({ when: [{ key: 'connection.sni', values: ['a'] }] })],
    ['http-policy-on-ztunnel'],
    'connection.sni',
  ],
  [
    'an external authorizer',
    [onPods('login', { action: 'CUSTOM', provider: { name: 'login' }, rules: [{}] })],
    ['extension-provider-missing?', 'http-policy-on-ztunnel'],
    'asks no authorizer',
  ],
  [
    'a RequestAuthentication',
    [object('RequestAuthentication', 'app/jwt', { selector: WEB, ...JWT_RULES })],
    ['http-policy-on-ztunnel'],
    'checks no token',
  ],
  [
    'a DENY on paths for the whole mesh',
    [object('AuthorizationPolicy', 'istio-system/deny', { action: 'DENY', rules: [{ to: ADMIN }] })],
    ['http-policy-on-ztunnel'],
    'ambient pods',
  ],
  ['an AUDIT policy', [onPods('audit', { action: 'AUDIT', rules: [{}] })], ['ambient-ignores!'], 'audit requests'],

  [
    'cluster.local under another domain',
    [...meshWith({ trustDomain: 'corp.test' }), deny({ from: from('app/shop') })],
    ['trust-domain-on-ztunnel'],
    'write corp.test/ns/app/sa/shop',
  ],
  [
    'an alias alone',
    [...meshWith({ trustDomainAliases: ['old.test'] }), deny({ from: [{ source: { principals: [principal('app/shop', 'old.test')] } }] })],
    ['trust-domain-on-ztunnel'],
    'write cluster.local/ns/app/sa/shop',
  ],

  [
    'no waypoint of that name',
    [...GUARDED, waypoint({}, {}, 'app/other'), 'Gateway app/waypoint'],
    ['principal-without-account!', 'route-denied', 'waypoint-missing'],
    'which is not declared',
  ],
  ['a missing waypoint on which no policy depends', [service(USE)], ['waypoint-missing!'], 'app/waypoint'],
  [
    "a Service with the waypoint's name",
    [waypoint(), service(USE), service({}, {}, 'app/waypoint')],
    ['waypoint-missing!'],
    'gets no address',
  ],
  [
    'a waypoint without its ConfigMap',
    [waypoint({}, { infrastructure: { parametersRef: { group: '', kind: 'ConfigMap', name: 'size' } } }), service(USE)],
    ['waypoint-missing!'],
    'ConfigMap size',
  ],
  [
    'a waypoint of another namespace',
    [waypoint({}, {}, 'plain/waypoint'), service({ ...USE, 'istio.io/use-waypoint-namespace': 'plain' })],
    ['waypoint-missing!'],
    'does not serve the namespace app',
  ],
  [
    'a waypoint for workloads',
    [waypoint({ labels: { 'istio.io/waypoint-for': 'workload' } }), service(USE)],
    ['waypoint-missing!'],
    'takes no calls to Services',
  ],
  [
    'targetRefs to a Gateway that is not declared',
    [atService('token', { ...NO_TOKEN, ...AT_WAYPOINT })],
    ['policy-without-waypoint'],
    'the Gateway waypoint',
  ],
  ['targetRefs and no label', [waypoint(), atService('token', NO_TOKEN)], ['policy-without-waypoint'], 'which has no waypoint'],
  [
    'targetRefs for pods with sidecars',
    [namespace('app', SIDECARS), atService('token', NO_TOKEN)],
    ['policy-without-waypoint'],
    'use a selector',
  ],
  [
    'targetRefs to a headless Service',
    [waypoint(), service(USE, { clusterIP: 'None' }), atService('token', NO_TOKEN)],
    ['policy-without-waypoint'],
    'headless',
  ],
  [
    'targetRefs to an unused waypoint',
    [waypoint(), atService('token', { ...NO_TOKEN, ...AT_WAYPOINT })],
    ['policy-without-waypoint'],
    'nothing uses',
  ],
  [
    'a selector for the waypoint',
    [waypoint(), onPods('none', { selector: { matchLabels: { 'gateway.networking.k8s.io/gateway-name': 'waypoint' } } })],
    ['policy-selects-nothing!'],
    'heeds no selector',
  ],

  [
    'a gateway that skips the token',
    [...GUARDED, service(USE), admits('app/waypoint', 'edge/default')],
    ['waypoint-bypassed'],
    'label the Service istio.io/ingress-use-waypoint=true',
  ],
  [
    'a gateway that skips the waypoint and is refused',
    [...GUARDED, service(USE)],
    ['route-denied'],
    'label the Service istio.io/ingress-use-waypoint=true',
  ],
  ['a waypoint on another port', [...GUARDED, listeningOn(80, 'HBONE')], ['gateway-listener'], 'no listener on port 15008'],
  ['a waypoint with another protocol', [...GUARDED, listeningOn(15008, 'HTTP')], ['gateway-listener!'], 'the protocol HBONE'],
  [
    'a route through a second Service',
    [...GUARDED, SECOND, TO_SECOND],
    ['route-denied'],
    'use the Service app/web, as the pods are behind',
  ],
  [
    'a route through a headless Service',
    [...GUARDED, service({}, { clusterIP: 'None' }, 'app/second'), TO_SECOND],
    ['route-denied'],
    'use the Service app/web, as',
  ],
  [
    'a route through a second Service, where the first is not for gateways',
    [...GUARDED, service(USE), SECOND, TO_SECOND],
    ['route-denied'],
    'use the Service app/web, and label the Service istio.io/ingress-use-waypoint=true',
  ],
  [
    'a route through a second Service to another port',
    [...GUARDED, service({}, { ports: [{ name: 'http', port: 80, targetPort: 9091 }] }, 'app/second'), TO_SECOND],
    ['route-denied'],
    'list that principal',
  ],
  [
    'a call to a second Service',
    [...GUARDED, SECOND, workload('app/shop', { container: { env: [{ name: 'WEB_URL', value: 'http://second.app' }] } })],
    ['caller-not-admitted!'],
    'use the Service app/web, as',
  ],
  [
    'a Service that has lost its labels',
    [...GUARDED, service()],
    ['policy-without-waypoint', 'route-denied'],
    'label the Service app/web istio.io/use-waypoint=waypoint and istio.io/ingress-use-waypoint=true',
  ],
  [
    'a waypoint for workloads, whose pods have a Service',
    [
      waypoint({ labels: { 'istio.io/waypoint-for': 'workload' } }),
      namespace('app', { ...AMBIENT, ...USE }),
      atService('token', { ...NO_TOKEN, ...AT_WAYPOINT }),
    ],
    ['waypoint-bypassed!'],
    'skips on its way to app/web',
  ],
  ['no policy on the pods', [...GUARDED, 'AuthorizationPolicy app/callers'], ['waypoint-bypassed!'], 'any pod of app may call port 9090'],
  [
    'pods that admit their namespace',
    [...GUARDED, onPods('all', { rules: [{ from: [{ source: { namespaces: ['app'] } }] }] })],
    ['waypoint-bypassed!'],
    'any pod of app',
  ],
  ['pods that admit a checked caller', [...GUARDED, admits('app/waypoint', 'old/cart')], ['waypoint-bypassed!'], 'Deployment old/cart'],
  [
    'a route to a second Service',
    [...GUARDED, service({}, {}, 'app/side'), routes([{ route: to('side') }]), admits('app/waypoint', 'edge/default')],
    ['waypoint-bypassed!'],
    'on its way to app/side',
  ],
  [
    'pods that do not admit their waypoint',
    [...GUARDED, admits('app/nobody'), workload('app/nobody')],
    ['caller-blocked!', 'route-denied', 'waypoint-bypassed!'],
    'shuts cluster.local/ns/app/sa/waypoint out of port 9090',
  ],
  [
    'a waypoint that does not admit the gateway',
    [...GUARDED, atService('shop', { rules: [{ from: from('app/shop') }] })],
    ['route-denied'],
    'port 80 of Service app/web [app/web], at its waypoint',
  ],
  [
    'pods that admit a caller, and not the waypoint that it comes through',
    [waypoint(), service(USE), admits('app/shop')],
    ['caller-blocked!', 'route-denied'],
    'admit cluster.local/ns/app/sa/waypoint here',
  ],
  [
    'a sidecar that only the waypoint admits',
    [...GUARDED, atService('cart', { rules: [OPEN_TO_GATEWAY, getOnly('old/cart')] })],
    ['caller-blocked!'],
    "move the caller's namespace to ambient mode",
  ],
  [
    'a sidecar that is told to call',
    [...GUARDED, calling('old/cart')],
    ['caller-not-admitted!'],
    "move the caller's namespace to ambient mode",
  ],
  [
    "the container's port at a waypoint",
    [...GUARDED, atService('token', { action: 'DENY', rules: [{ ...NO_TOKEN.rules[0], to: [{ operation: { ports: ['9090'] } }] }] })],
    ['policy-port'],
    "use 80, the Service's",
  ],
  [
    'a token on a TCP port',
    [...GUARDED, service(BOTH, { ports: [{ name: 'tcp', port: 80, targetPort: 9090 }] })],
    ['route-denied', 'token-not-checked'],
    'plain TCP to its waypoint',
  ],
  [
    'a token that cuts off another port',
    [
      ...GUARDED,
      service(BOTH, {
        ports: [
          { name: 'http', port: 80, targetPort: 9090 },
          { name: 'tcp-db', port: 5432 },
        ],
      }),
    ],
    ['http-rule-on-tcp!'],
    'TCP port 5432 of Service app/web',
  ],

  [
    "a route's port without 15008",
    [networkPolicy('app/web', { ingress: [{ ...EDGE, ports: [{ port: 9090 }] }] })],
    ['network-policy-blocks'],
    'on port 15008',
  ],
  [
    "a caller's port without 15008",
    [letIn({ from: [pods('shop')], ports: [{ port: 9090 }] })],
    ['tunnel-blocked!'],
    'add TCP port 15008 to that ingress rule',
  ],
  [
    'a known call without 15008',
    [calling('app/shop'), letIn({ from: [pods('shop')], ports: [{ port: 9090 }] })],
    ['caller-not-admitted!'],
    'Service app/web',
  ],
  [
    'a way out without 15008',
    [
      networkPolicy('app/shop', {
        ...pods('shop'),
        policyTypes: ['Egress'],
        egress: [{ to: [pods('web')], ports: [{ port: 9090 }] }, { ports: [{ port: 53, protocol: 'UDP' }] }],
      }),
    ],
    ['tunnel-blocked!'],
    'that egress rule',
  ],
  [
    'a waypoint that cannot start',
    [
      ...GUARDED,
      networkPolicy('app/out', {
        podSelector: {},
        policyTypes: ['Egress'],
        egress: [{ ports: [{ port: 15008 }, { port: 53, protocol: 'UDP' }] }],
      }),
    ],
    ['network-policy-blocks'],
    'Deployment app/waypoint [app/waypoint] reach istiod',
  ],
  [
    'probes from the node alone',
    [probed, letIn({ from: [{ ipBlock: { cidr: '10.0.0.0/16' } }] })],
    ['probes-blocked!'],
    '169.254.7.127/32',
  ],

  ['a pod that opts out', [strict, workload('app/web', { labels: OPT_OUT })], ['pod-opts-out!'], 'istio.io/dataplane-mode=none'],
  [
    'a selected pod that opts out',
    [strict, admits('edge/default'), workload('app/web', { labels: OPT_OUT })],
    ['workload-without-sidecar'],
    'left out of ambient mode',
  ],
  ['a misspelt opt-out', [workload('app/web', { labels: { 'istio.io/dataplane-mode': 'disabled' } })], ['ambient-ignores!'], 'write none'],
  [
    'a misspelt label',
    [namespace('app', { 'istio.io/dataplane-mode': 'enabled' })],
    ['ambient-ignores!'],
    'label it istio.io/dataplane-mode=ambient',
  ],
  ['both labels', [namespace('app', { ...AMBIENT, ...SIDECARS })], ['both-data-planes!'], 'istio-injection=enabled'],
  [
    'a revision beside the label',
    [namespace('app', { ...AMBIENT, 'istio.io/rev': 'stable' })],
    ['both-data-planes!'],
    'istio.io/rev=stable',
  ],
  ['Fargate', [workload('app/shop', { pod: FARGATE })], ['ambient-on-fargate'], 'scheduled nowhere else'],
  ['an istiod for sidecars', [...MESH, release('istiod', {})], ['ztunnel-missing'], 'istiod has no ambient profile'],
  ['a node agent for sidecars', [...MESH, release('cni', {})], ['ztunnel-missing'], 'HelmRelease istio-system/cni'],
  ['no ztunnel in a part of a cluster', [...MESH, 'HelmRelease istio-system/ztunnel'], ['ztunnel-missing?'], 'no ztunnel is installed'],

  [
    'a STRICT port of PERMISSIVE pods in a STRICT mesh',
    [object('PeerAuthentication', 'istio-system/all', { mtls: { mode: 'STRICT' } }), portMode('STRICT', 'PERMISSIVE')],
    ['ambient-ignores!'],
    'set mtls.mode to STRICT',
  ],
  ['a port that is DISABLE under STRICT', [strict, portMode('DISABLE')], ['ambient-ignores!'], 'write PERMISSIVE'],
  ['a Sidecar', [sidecar()], ['ambient-ignores!'], 'which have no sidecar'],
  ['a route of the mesh', [meshRoute, calling('app/shop')], ['ambient-ignores!'], 'which has no waypoint'],
  [
    'a subset before a waypoint',
    [
      waypoint(),
      service(BOTH),
      routes([{ route: to('web', { subset: 'v1' }) }]),
      object('DestinationRule', 'app/web', { host: 'web', subsets: [{ name: 'v1', labels: { app: 'web' } }] }),
    ],
    ['ambient-ignores!'],
    'the subset v1',
  ],
  [
    'an excluded port',
    [strict, workload('app/web', { annotations: { 'traffic.sidecar.istio.io/excludeInboundPorts': '9102' } })],
    ['ambient-ignores!'],
    'port 9102',
  ],
])('%s is reported', (_, changes, ids, words) => {
  const found = check(changes);
  expect(found.ids).toEqual(ids);
  expect(found.text).toContain(words);
});

test.each<[string, any[]]>([
  ['a whole ambient mesh', [...MESH, strict, ...GUARDED, calling('app/shop'), probed]],
  [
    'a policy on callers and ports',
    [onPods('callers', { rules: [{ from: from('edge/default', 'app/shop'), to: [{ operation: { ports: ['9090'] } }] }] })],
  ],
  [
    'an HTTP policy that is kept on sidecars until the pods restart',
    [onPods('deny', { ...NO_TOKEN, ...ON_SIDECARS }), sidecar({ workloadSelector: { labels: ON_SIDECARS.selector.matchLabels } })],
  ],
  [
    'an HTTP policy in dry run',
    [{ ...deny({ to: ADMIN }), metadata: { name: 'deny', namespace: 'app', annotations: { 'istio.io/dry-run': 'true' } } }],
  ],
  [
    'an alias beside the true domain',
    [
      ...meshWith({ trustDomain: 'corp.test', trustDomainAliases: ['cluster.local'] }),
      deny({ from: [{ source: { principals: [principal('app/shop'), principal('app/shop', 'corp.test')] } }] }),
    ],
  ],
  [
    'cluster.local at a waypoint',
    [
      ...meshWith({ trustDomain: 'corp.test' }),
      waypoint(),
      service(BOTH),
      atService('callers', { rules: [OPEN_TO_GATEWAY] }),
      onPods('callers', { rules: [{ from: [{ source: { principals: [principal('app/waypoint', 'corp.test')] } }] }] }),
    ],
  ],
  [
    'principals where mutual TLS is disabled',
    [admits('edge/default'), object('PeerAuthentication', 'app/off', { mtls: { mode: 'DISABLE' } })],
  ],
  [
    'a waypoint that sidecars are about to use',
    [...GUARDED, namespace('app', SIDECARS), service(), admits('app/waypoint', 'edge/default')],
  ],
  [
    "a namespace's waypoint, with its policy",
    [...GUARDED, namespace('app', { ...AMBIENT, ...BOTH }), service(), atService('token', { ...NO_TOKEN, ...AT_WAYPOINT })],
  ],
  ['a waypoint that only routes', [waypoint(), service(USE), meshRoute, calling('app/shop')]],
  [
    'a scraper that only the pods admit',
    [waypoint(), service(BOTH), atService('get', { rules: [OPEN_TO_GATEWAY, getOnly('app/shop')] }), admits('app/waypoint', 'old/cart')],
  ],
  [
    'a sidecar caller that no rule of the waypoint is for',
    [
      ...GUARDED,
      atService('token', { action: 'DENY', rules: [{ ...NO_TOKEN.rules[0], to: [{ operation: { hosts: ['a.test'] } }] }] }),
      admits('app/waypoint', 'old/cart'),
    ],
  ],
  [
    'pods that the network lets only the waypoint reach',
    [
      ...GUARDED,
      'AuthorizationPolicy app/callers',
      networkPolicy('app/web', {
        ingress: [{ from: [{ podSelector: { matchLabels: { 'gateway.networking.k8s.io/gateway-name': 'waypoint' } } }] }],
      }),
    ],
  ],
  ['pods that admit a caller and its waypoint', [waypoint(), service(BOTH), admits('app/shop', 'app/waypoint')]],
  ['both ports in a rule', [letIn({ from: [pods('shop')], ports: [{ port: 9090 }, { port: 15008 }] })]],
  [
    "the container's port for a caller outside the mesh",
    [letIn({ from: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'plain' } } }], ports: [{ port: 9090 }] })],
  ],
  ['probes from their address', [probed, letIn({ from: [{ ipBlock: { cidr: '169.254.7.127/32' } }] })]],
  ['probes from their IPv6 range', [probed, letIn({ from: [{ ipBlock: { cidr: 'fd16:9254:7127:1337:ffff::/80' } }] })]],
  ["a pod on the node's network", [strict, workload('app/web', { pod: { hostNetwork: true } })]],
  ['a STRICT port of PERMISSIVE pods in a STRICT namespace', [strict, portMode('STRICT', 'PERMISSIVE')]],
  ['a pod that opts out and takes no calls', [strict, workload('app/shop', { labels: OPT_OUT })]],
  ['a pod on Fargate that opts out', [workload('app/shop', { labels: OPT_OUT, pod: FARGATE })]],
  ['injection that is turned off beside the label', [namespace('app', { ...AMBIENT, 'istio-injection': 'disabled' })]],
  ['a route of the mesh that sidecars may use', [meshRoute]],
  [
    "the sidecar's user, and a port that ztunnel does not read",
    [
      workload('app/web', { pod: { securityContext: { runAsUser: 1337 } } }),
      service({}, { ports: [{ name: 'http', port: 80, targetPort: 5432 }] }),
    ],
  ],
])('%s draws no finding', (_, changes) => {
  expect(check(changes).text).toBe('');
});
