// Who passes a waypoint that is written in plain YAML, and what it enforces. The callers are those of ztunnel.ts.
import { atPod, mixed } from './modes';
import { backend, httpRoute, prefix } from '../../../../analysis/kube-objects';
import { Manifest } from '../../../api';
import { INVALID, ISSUER, VALID } from '../jwt';
import {
  authorizationPolicy,
  EDGE,
  edgeRoutes,
  hostOf,
  labelled,
  namespaceNamed,
  requestAuthentication,
  selecting,
  service,
  to,
  virtualService,
} from '../objects';
import { API, CRON, HOST, REPORT, WEB } from '../platform';
import { call, fromEach, Scenario } from '../scenario';

const WAYPOINT = 'production/waypoint';
const WAYPOINT_PRINCIPAL = 'cluster.local/ns/production/sa/waypoint';
const WEB_PRINCIPAL = 'cluster.local/ns/production/sa/web';

function waypoint(id = WAYPOINT, listener: object = {}): Manifest {
  const [namespace, name] = id.split('/');
  return {
    apiVersion: 'gateway.networking.k8s.io/v1',
    kind: 'Gateway',
    metadata: { name, namespace },
    spec: { gatewayClassName: 'istio-waypoint', listeners: [{ name: 'mesh', port: 15008, protocol: 'HBONE', ...listener }] },
  };
}

const USES = { 'istio.io/use-waypoint': 'waypoint' };
const INGRESS_TOO = { ...USES, 'istio.io/ingress-use-waypoint': 'true' };

const PORTS = [
  { name: 'http', port: 80, targetPort: 9090 },
  { name: 'http-docs', port: 81, targetPort: 9092 },
  { name: 'tcp', port: 5432, targetPort: 9094 },
];
const serviceOfApi = (id: string) => service(id, { selector: { app: 'api' }, ports: PORTS });
const apiWith = (labels: Record<string, string>) => labelled(serviceOfApi(API), labels);
const productionWith = (labels: Record<string, string>) =>
  labelled(namespaceNamed('production'), { 'istio.io/dataplane-mode': 'ambient', ...labels });

const ON_API = { targetRefs: [{ group: '', kind: 'Service', name: 'api' }] };
const ON_WAYPOINT = { targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'waypoint' }] };
const from = (...principals: string[]) => ({ from: [{ source: { principals } }] });
const operation = (fields: object) => ({ to: [{ operation: fields }] });

/** Tells by 403 whether a request to `/admin` passed the waypoint. */
const noAdmin = (target: object = ON_API, id = 'production/no-admin') =>
  authorizationPolicy(id, { ...target, action: 'DENY', rules: [operation({ paths: ['/admin'], ports: ['80'] })] });
const ONLY_THE_WAYPOINT = authorizationPolicy('production/only-waypoint', { ...selecting('api'), rules: [from(WAYPOINT_PRINCIPAL)] });

const both = (origin: string) => [`${origin}/`, `${origin}/admin`];
const [HTTP, DOCS, TCP] = ['http://api.production/', 'http://api.production:81/', 'tcp://api.production:5432'];

const EVERY_WAY = [
  ...fromEach([WEB, REPORT, CRON], [...both('http://api.production'), TCP]),
  ...fromEach([undefined], both(`http://${HOST}`)),
  ...fromEach([WEB], both('http://api-too.production')),
  ...[WEB, REPORT].map((caller) => atPod(API, 9090, { from: caller })),
];

function withObjects(name: string, about: string, objects: Manifest[], more: Partial<Scenario> = {}): Scenario {
  const plain = [...EDGE, edgeRoutes([to(API)]), serviceOfApi('production/api-too'), ...objects];
  return mixed({ name: `waypoint-${name}`, about, plain, calls: EVERY_WAY, ...more });
}

const CLOSED = [waypoint(), apiWith(INGRESS_TOO), noAdmin(), ONLY_THE_WAYPOINT];
const closed = withObjects('closed', "An ALLOW of only the waypoint's principal turns each way around it into a refusal", CLOSED);

const WHO_PASSES: Scenario[] = [
  withObjects('missing', 'A waypoint that does not exist is passed over', [apiWith(INGRESS_TOO), noAdmin()]),
  withObjects('never-ready', 'So is one that has never had a pod', [waypoint(), apiWith(INGRESS_TOO), noAdmin()], { pending: [WAYPOINT] }),
  withObjects('service', 'The gateway, sidecars, a second Service and the address of a pod go around it', [
    waypoint(),
    apiWith(USES),
    noAdmin(),
  ]),
  withObjects('ingress', 'With ingress-use-waypoint on the Service, the gateway passes it', [waypoint(), apiWith(INGRESS_TOO), noAdmin()]),
  closed,
  withObjects('gone', 'A waypoint that has lost its pods stays in use, so calls fail', CLOSED, { after: closed, pending: [WAYPOINT] }),
  withObjects('namespace', "A namespace's labels hold for each of its Services, and a policy on the Gateway for all that it serves", [
    waypoint(),
    productionWith(INGRESS_TOO),
    noAdmin(ON_WAYPOINT),
  ]),
  withObjects('service-opts-out', "A Service's label wins over its namespace's", [
    waypoint(),
    productionWith(INGRESS_TOO),
    apiWith({ 'istio.io/use-waypoint': 'none' }),
    noAdmin(ON_WAYPOINT),
  ]),
  withObjects('second-hop-denied', 'The pod sees the waypoint, so an ALLOW of the caller alone shuts it out', [
    waypoint(),
    apiWith(USES),
    authorizationPolicy(API, { ...selecting('api'), rules: [from(WEB_PRINCIPAL)] }),
  ]),
];

const toSidecars = [labelled(service(REPORT, { selector: { app: 'report' }, ports: [PORTS[0]] }), USES), waypoint('jobs/waypoint')];
const elsewhere = { ...INGRESS_TOO, 'istio.io/use-waypoint-namespace': 'jobs' };

const OTHER_WAYPOINTS: Scenario[] = [
  withObjects('for-workloads', "A waypoint for workloads takes calls to a pod's address, and none to a Service", [
    labelled(waypoint(), { 'istio.io/waypoint-for': 'workload' }),
    productionWith(INGRESS_TOO),
    noAdmin(ON_WAYPOINT),
  ]),
  withObjects('for-all', 'A waypoint for all takes both', [
    labelled(waypoint(), { 'istio.io/waypoint-for': 'all' }),
    productionWith(INGRESS_TOO),
    noAdmin(ON_WAYPOINT),
  ]),
  withObjects('other-namespace-closed', "A waypoint in another namespace is passed over unless its listener admits the Service's", [
    waypoint('jobs/waypoint'),
    apiWith(elsewhere),
    noAdmin(),
  ]),
  withObjects('other-namespace', "Where it does, the policies of the Service's namespace hold there", [
    waypoint('jobs/waypoint', { allowedRoutes: { namespaces: { from: 'All' } } }),
    apiWith(elsewhere),
    noAdmin(),
  ]),
  withObjects('listener-port', 'A waypoint without a listener on port 15008 is used all the same, and cannot be reached', [
    waypoint(WAYPOINT, { port: 80, protocol: 'HTTP' }),
    apiWith(INGRESS_TOO),
    noAdmin(),
  ]),
  withObjects(
    'before-sidecars',
    'A waypoint can stand before pods with sidecars, and both enforce their own policies',
    [
      ...toSidecars,
      noAdmin({ targetRefs: [{ group: '', kind: 'Service', name: 'report' }] }, 'jobs/no-admin'),
      authorizationPolicy(REPORT, { ...selecting('report'), rules: [operation({ methods: ['GET'] })] }),
    ],
    { calls: fromEach([WEB, REPORT], [...both('http://report.jobs'), 'POST http://report.jobs/']) },
  ),
];

const SERVED = [waypoint(), apiWith(INGRESS_TOO)];
const EACH_PORT = [...fromEach([WEB, API], [HTTP, `POST ${HTTP}`, DOCS, TCP]), call(`http://${HOST}/`)];

const POLICIES: Scenario[] = [
  withObjects(
    'allow',
    "A waypoint sees the first caller and the Service's port, and skips an HTTP rule on a TCP port",
    [
      ...SERVED,
      authorizationPolicy(API, {
        ...ON_API,
        rules: [
          { ...from(WEB_PRINCIPAL), ...operation({ methods: ['GET'], ports: ['80', '5432'] }) },
          { ...from(WEB_PRINCIPAL), ...operation({ ports: ['9092'] }) },
          { from: [{ source: { serviceAccounts: [API] } }], ...operation({ ports: ['81', '5432'] }) },
          { from: [{ source: { namespaces: ['istio-ingress'] } }] },
        ],
      }),
    ],
    { calls: EACH_PORT },
  ),
  withObjects(
    'deny-without-port',
    'A DENY of HTTP fields alone closes the TCP ports too',
    [...SERVED, authorizationPolicy(API, { ...ON_API, action: 'DENY', rules: [operation({ methods: ['POST'] })] })],
    { calls: EACH_PORT },
  ),
  withObjects(
    'ignores-selectors',
    "A waypoint ignores its namespace's policies and those that select its pods",
    [
      ...SERVED,
      authorizationPolicy('production/all', { action: 'DENY', rules: [from(WEB_PRINCIPAL)] }),
      authorizationPolicy('production/pods', { selector: { matchLabels: { 'gateway.networking.k8s.io/gateway-name': 'waypoint' } } }),
    ],
    { calls: [...EACH_PORT, atPod(API, 9090, { from: WEB })] },
  ),
  withObjects(
    'two-targets',
    'An ALLOW on the Gateway and one on the Service',
    [
      ...SERVED,
      authorizationPolicy(WAYPOINT, { ...ON_WAYPOINT, rules: [from(WEB_PRINCIPAL)] }),
      authorizationPolicy(API, { ...ON_API, rules: [operation({ methods: ['GET'] })] }),
    ],
    { calls: EACH_PORT },
  ),
  withObjects(
    'tokens',
    'A waypoint checks the tokens of the policies that target its Service, and of no others',
    [
      waypoint(),
      productionWith(INGRESS_TOO),
      requestAuthentication(API, { ...ON_API, jwtRules: [{ issuer: ISSUER, audiences: ['api'] }] }),
      requestAuthentication(WEB, { ...selecting('web'), jwtRules: [{ issuer: ISSUER }] }),
      authorizationPolicy(API, {
        ...ON_API,
        action: 'DENY',
        rules: [{ from: [{ source: { notRequestPrincipals: ['*'] } }], ...operation({ ports: ['80'] }) }],
      }),
    ],
    {
      calls: [{}, VALID, INVALID].flatMap((sent) => [
        call(`http://${HOST}/`, sent),
        ...[HTTP, DOCS, 'http://api-too.production/'].map((url) => call(url, { from: WEB, ...sent })),
        call(HTTP, { from: REPORT, ...sent }),
        call('http://web.production/', { from: API, ...sent }),
      ]),
    },
  ),
  withObjects(
    'routes',
    "A mesh VirtualService acts at the waypoint, and in a caller's sidecar. The first Service's policies hold",
    [
      ...SERVED,
      noAdmin(),
      virtualService(API, {
        hosts: [hostOf(API)],
        http: [
          { match: [{ uri: { prefix: '/web' } }], rewrite: { uri: '/moved' }, ...to(WEB) },
          { match: [{ uri: { prefix: '/docs' } }, { uri: { prefix: '/admin' } }], ...to(API, 81) },
          { match: [{ uri: { prefix: '/fixed' } }], directResponse: { status: 204 } },
        ],
      }),
    ],
    {
      calls: ['/web', '/docs', '/admin', '/fixed', '/unmatched'].flatMap((path) => [
        ...fromEach([WEB, REPORT], [`http://api.production${path}`]),
        call(`http://${HOST}${path}`),
      ]),
    },
  ),
  withObjects(
    'httproute',
    'So does an HTTPRoute whose parent is the Service',
    [
      ...SERVED,
      noAdmin(),
      httpRoute(API, {
        parentRefs: [{ group: '', kind: 'Service', name: 'api', port: 80 }],
        rules: [
          { ...prefix('/web'), ...backend('web') },
          { ...prefix('/docs'), ...backend('api', 81) },
          { ...prefix('/admin'), ...backend('api', 81) },
        ],
      }),
    ],
    {
      calls: [
        ...['/web', '/docs', '/admin', '/unmatched'].flatMap((path) => [
          ...fromEach([WEB, REPORT], [`http://api.production${path}`]),
          call(`http://${HOST}${path}`),
        ]),
        ...fromEach([WEB], [DOCS, TCP]),
      ],
    },
  ),
];

export const WAYPOINTS: Scenario[] = [...WHO_PASSES, ...POLICIES, ...OTHER_WAYPOINTS];

const inDomain = (domain: string, path: string) => ({ ...from(`${domain}/ns/production/sa/web`), ...operation({ paths: [path] }) });
const DOMAINS = ['cluster.local', 'corp.example', 'old.example', 'other.example'];

export const WAYPOINT_TRUST_DOMAIN = withObjects(
  'trust-domain',
  'At a waypoint, cluster.local and an alias stand for the trust domain',
  [...SERVED, authorizationPolicy(API, { ...ON_API, rules: DOMAINS.map((domain) => inDomain(domain, `/${domain}`)) })],
  {
    mesh: { trustDomain: 'corp.example', istiodValues: { meshConfig: { trustDomainAliases: ['old.example'] } } },
    calls: DOMAINS.map((domain) => call(`${HTTP}${domain}`, { from: WEB })),
  },
);
