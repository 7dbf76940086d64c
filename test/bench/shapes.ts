// Sound platforms in which one thing is shared by all applications, or grows with their number. A scan of it would be quadratic.
import { GATEWAY_LABELS, object, workload } from '../cli/linked-platform';

const GATEWAY_PRINCIPAL = 'cluster.local/ns/ingress/sa/gateway';
const GATEWAY_PODS = {
  namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'ingress' } },
  podSelector: { matchLabels: GATEWAY_LABELS },
};

const hostOf = (name: string) => `${name}.example.com`;
const labelled = (name: string) => ({ matchLabels: { app: name } });
const principalOf = (name: string) => `cluster.local/ns/shop/sa/${name}`;
const names = (count: number) => Array.from({ length: count }, (_, index) => `app-${index}`);

const namespace = (name: string) => object('v1', 'Namespace', name, undefined, {}, { labels: { 'istio-injection': 'enabled' } });
const backend = (name: string, where = 'shop') => workload(name, where, { app: name, tier: 'web' }, 'main', 9090);

function ingress(name: string, host: string) {
  const settings = {
    'healthcheck-port': '15021',
    'healthcheck-path': '/healthz/ready',
    'group.name': `group-${Math.floor(Number(name.split('-')[1]) / 50)}`,
    scheme: 'internal',
    'target-type': 'ip',
  };
  const annotations = Object.fromEntries(Object.entries(settings).map(([key, value]) => [`alb.ingress.kubernetes.io/${key}`, value]));
  const paths = [{ path: '/', pathType: 'Prefix', backend: { service: { name: 'gateway', port: { number: 80 } } } }];
  return object('networking.k8s.io/v1', 'Ingress', name, 'ingress', { spec: { rules: [{ host, http: { paths } }] } }, { annotations });
}

const gateway = (name: string, hosts: string[], where = 'shop') =>
  object('networking.istio.io/v1', 'Gateway', name, where, {
    spec: { selector: GATEWAY_LABELS, servers: [{ hosts, port: { name: 'http', number: 80, protocol: 'HTTP' } }] },
  });
const rule = (service: string, prefix?: string) => ({
  match: prefix && [{ uri: { prefix } }],
  route: [{ destination: { host: service } }],
});
const routes = (name: string, host: string, parent: string, http: object[], where = 'shop') =>
  object('networking.istio.io/v1', 'VirtualService', name, where, { spec: { hosts: [host], gateways: [parent], http } });
const allow = (name: string, selector: object | undefined, principals: string[], where = 'shop') =>
  object('security.istio.io/v1', 'AuthorizationPolicy', name, where, {
    spec: { selector, rules: [{ from: [{ source: { principals } }] }] },
  });
const admit = (name: string, podSelector: object, from: object[], where = 'shop') =>
  object('networking.k8s.io/v1', 'NetworkPolicy', name, where, { spec: { podSelector, ingress: [{ from, ports: [{ port: 9090 }] }] } });

const exposed = (name: string, where = 'shop', host = hostOf(name)) => [
  ...backend(name, where),
  ingress(name, host),
  gateway(name, [host], where),
  routes(name, host, name, [rule(name)], where),
];
const guarded = (name: string, where = 'shop') => [
  ...exposed(name, where),
  allow(name, labelled(name), [GATEWAY_PRINCIPAL], where),
  admit(name, labelled(name), [GATEWAY_PODS], where),
];

const HUB = 'hub-0';

function callerOfHub(name: string) {
  const objects = backend(name);
  objects[1].spec.template.spec.containers[0].env = [{ name: 'HUB_URL', value: `http://${HUB}` }];
  return objects;
}

const SHAPES: Record<string, (apps: string[]) => object[]> = {
  'one namespace': (apps) => apps.flatMap((name) => guarded(name)),
  'a namespace each': (apps) => apps.flatMap((name) => [namespace(name), ...guarded(name, name)]),
  'wildcard hosts': (apps) => apps.flatMap((name, index) => exposed(name, 'shop', index % 2 ? `*.${hostOf(name)}` : hostOf(name))),
  'one Gateway with every host': (apps) => [
    gateway('all', apps.map(hostOf)),
    ...apps.flatMap((name) => [...backend(name), ingress(name, hostOf(name)), routes(name, hostOf(name), 'all', [rule(name)])]),
  ],
  'one Gateway with a wildcard': (apps) => [
    gateway('all', [hostOf('*')]),
    ingress(HUB, hostOf('*')),
    ...apps.flatMap((name) => [...backend(name), routes(name, hostOf(name), 'all', [rule(name)])]),
  ],
  'one host with a VirtualService each': (apps) => [
    gateway('all', [hostOf(HUB)]),
    ingress(HUB, hostOf(HUB)),
    ...apps.flatMap((name) => [...backend(name), routes(name, hostOf(HUB), 'all', [rule(name, `/${name}/`)])]),
  ],
  'one VirtualService with a rule each': (apps) => [
    ...backend(HUB),
    gateway('all', [hostOf(HUB)]),
    ingress(HUB, hostOf(HUB)),
    routes(
      HUB,
      hostOf(HUB),
      'all',
      apps.map((name) => rule(HUB, `/${name}/`)),
    ),
  ],
  'one policy with every caller': (apps) => [
    ...exposed(HUB),
    allow(HUB, labelled(HUB), [GATEWAY_PRINCIPAL, ...apps.map(principalOf)]),
    admit(HUB, labelled(HUB), [GATEWAY_PODS, ...apps.map((name) => ({ podSelector: labelled(name) }))]),
    ...apps.flatMap(callerOfHub),
  ],
  'a policy for each caller': (apps) => [
    ...guarded(HUB),
    ...apps.flatMap((name) => [
      ...callerOfHub(name),
      allow(name, labelled(HUB), [principalOf(name)]),
      admit(name, labelled(HUB), [{ podSelector: labelled(name) }]),
    ]),
  ],
  'selectors by expression': (apps) =>
    apps.flatMap((name) => [
      ...exposed(name),
      admit(name, { matchExpressions: [{ key: 'app', operator: 'In', values: [name] }] }, [GATEWAY_PODS]),
    ]),
  'policies on the whole namespace': (apps) => [
    allow('gateway', undefined, [GATEWAY_PRINCIPAL]),
    admit('gateway', {}, [GATEWAY_PODS]),
    ...apps.flatMap((name) => [
      ...exposed(name),
      allow(`from-${name}`, undefined, [principalOf(name)]),
      admit(`from-${name}`, {}, [{ podSelector: labelled(name) }]),
    ]),
  ],
  'one service account': (apps) =>
    apps.flatMap((name, index) => {
      const objects = exposed(name);
      delete objects[1].spec.template.spec.serviceAccountName;
      const next = apps[(index + 1) % apps.length];
      return [
        ...objects,
        allow(name, labelled(name), [GATEWAY_PRINCIPAL, principalOf('default')]),
        admit(name, labelled(name), [GATEWAY_PODS, { podSelector: labelled(next) }]),
      ];
    }),
};

export const SHAPE_NAMES = Object.keys(SHAPES);

export function platformOf(shape: string, apps: number): any[] {
  const shared = [namespace('ingress'), namespace('shop'), ...workload('gateway', 'ingress', GATEWAY_LABELS, 'istio-proxy', 8080)];
  return [...shared, ...SHAPES[shape](names(apps))];
}
