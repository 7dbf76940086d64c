// Which DestinationRule a caller's proxy uses. The mesh is strict, so one that turns TLS off breaks the call.
import * as k8s from 'cdk8s-keelson/k8s';
import { destinationRule, EDGE, edgeRoutes, hostOf, selecting, service, to } from './objects';
import { API, CRON, HOST, REPORT, WEB } from './platform';
import { fromEach, Scenario } from './scenario';
import { Manifest } from '../../api';

const tls = (mode: string) => ({ tls: { mode } });
const DISABLED = { trafficPolicy: tls('DISABLE') };
const MUTUAL = { trafficPolicy: tls('ISTIO_MUTUAL') };
const host = hostOf(API);

const ROUTES = edgeRoutes([
  { match: [{ uri: { exact: '/docs' } }], ...to(API, 81) },
  { match: [{ uri: { exact: '/report' } }], ...to(REPORT) },
  { match: [{ uri: { exact: '/cron' } }], ...to(CRON) },
  to(API),
]);

const CALLS = [
  ...fromEach([undefined], [`http://${HOST}/`, `http://${HOST}/docs`, `http://${HOST}/report`, `http://${HOST}/cron`]),
  ...fromEach([WEB, REPORT], ['http://api.production/', 'tcp://api.production:5432']),
];

function withRules(name: string, about: string, ...rules: Manifest[]): Scenario {
  return { name: `destination-rule-${name}`, about, plain: [...EDGE, ROUTES, ...rules], calls: CALLS };
}

const SHOP = 'production/shop';
const SUBSETS = ['plain', 'mutual', 'inherits', 'empty', 'undefined'];

export const DESTINATION_RULES: Scenario[] = [
  withRules('exact', 'TLS is off for one host', destinationRule('production/api', { host, ...DISABLED })),
  withRules(
    'short-name',
    "A short name is read in the rule's own namespace",
    destinationRule('production/api', { host: 'api', ...DISABLED }),
    destinationRule('production/report', { host: 'report', ...DISABLED }),
  ),
  withRules(
    'wildcard',
    'TLS is off for a wildcard host',
    destinationRule('production/all', { host: '*.production.svc.cluster.local', ...DISABLED }),
  ),
  withRules('root', 'TLS is off from the root namespace', destinationRule('istio-system/all', { host: '*.local', ...DISABLED })),
  withRules(
    'root-overridden',
    "A rule in the Service's namespace outranks the root namespace's, even one that says nothing of TLS",
    destinationRule('istio-system/api', { host, ...DISABLED }),
    destinationRule('production/all', { host: '*.local', trafficPolicy: { loadBalancer: { simple: 'ROUND_ROBIN' } } }),
  ),
  withRules(
    'most-specific',
    'An exact host outranks a wildcard in the same namespace',
    destinationRule('istio-system/all', { host: '*.local', ...DISABLED }),
    destinationRule('istio-system/api', { host, ...MUTUAL }),
  ),
  withRules(
    'not-exported',
    'A rule that is exported only to its own namespace',
    destinationRule('production/api', { host, exportTo: ['.'], ...DISABLED }),
  ),
  withRules(
    'root-not-exported',
    'A rule of the root namespace that is not exported',
    destinationRule('istio-system/all', { host: '*.local', exportTo: ['.'], ...DISABLED }),
  ),
  withRules(
    'exported-to-gateway',
    "A rule that is exported only to the gateway's namespace",
    destinationRule('production/api', { host, exportTo: ['istio-ingress'], ...DISABLED }),
  ),
  withRules(
    'third-namespace',
    "A rule in a caller's namespace holds for that caller alone",
    destinationRule('jobs/api', { host, ...DISABLED }),
  ),
  withRules(
    'caller-first',
    "A wildcard in the gateway's namespace outranks an exact host in the Service's",
    destinationRule('istio-ingress/all', { host: '*.local', ...MUTUAL }),
    destinationRule('production/api', { host, ...DISABLED }),
  ),
  withRules(
    'workload-selector',
    'A rule with a workloadSelector holds for the callers that it selects',
    destinationRule('production/api', { host, workloadSelector: selecting('web').selector, ...DISABLED }),
  ),
  withRules(
    'port',
    "TLS is off for one port, which is the Service's",
    destinationRule('production/api', {
      host,
      trafficPolicy: { portLevelSettings: [81, 9090].map((number) => ({ port: { number }, ...tls('DISABLE') })) },
    }),
  ),
  withRules(
    'port-overrides',
    'TLS is off for a host; one port turns it on again, and another has settings that say nothing of it',
    destinationRule('production/api', {
      host,
      trafficPolicy: {
        ...tls('DISABLE'),
        portLevelSettings: [
          { port: { number: 81 }, ...tls('ISTIO_MUTUAL') },
          { port: { number: 5432 }, loadBalancer: { simple: 'ROUND_ROBIN' } },
        ],
      },
    }),
  ),
  withRules('simple', "TLS without the mesh's certificates", destinationRule('production/api', { host, trafficPolicy: tls('SIMPLE') })),
  {
    ...withRules('permissive', 'TLS is off in a permissive mesh', destinationRule('production/api', { host, ...DISABLED })),
    mesh: { defaultMtls: k8s.MtlsMode.PERMISSIVE },
  },
  {
    name: 'destination-rule-subsets',
    about: 'Subsets that turn TLS off or on, that select no pod, and that no rule defines',
    plain: [
      ...EDGE,
      service(SHOP, { selector: { app: 'web' }, ports: [{ name: 'http', port: 80, targetPort: 9092 }] }),
      destinationRule(SHOP, {
        host: hostOf(SHOP),
        ...DISABLED,
        subsets: [
          { name: 'plain', labels: { app: 'web' }, ...DISABLED },
          { name: 'mutual', labels: { app: 'web' }, ...MUTUAL },
          { name: 'inherits', labels: { app: 'web' } },
          { name: 'empty', labels: { version: 'v2' }, ...MUTUAL },
        ],
      }),
      destinationRule(API, {
        host,
        subsets: [
          { name: 'plain', labels: { app: 'api' }, ...DISABLED },
          { name: 'inherits', labels: { app: 'api' } },
        ],
      }),
      edgeRoutes([
        ...SUBSETS.map((subset) => ({ match: [{ uri: { exact: `/shop/${subset}` } }], ...to(SHOP, 80, subset) })),
        ...['plain', 'inherits'].map((subset) => ({ match: [{ uri: { exact: `/api/${subset}` } }], ...to(API, 80, subset) })),
        to(API),
      ]),
    ],
    calls: fromEach(
      [undefined],
      [...SUBSETS.map((subset) => `/shop/${subset}`), '/api/plain', '/api/inherits', '/'].map((path) => `http://${HOST}${path}`),
    ),
  },
];
