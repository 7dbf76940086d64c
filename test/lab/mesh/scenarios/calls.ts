// Calls inside the mesh.
import * as k8s from 'cdk8s-keelson/k8s';
import { authorizationPolicy, EDGE, hostOf, selecting, service, to, virtualService } from './objects';
import { API, CRON, HOST, REPORT, WEB } from './platform';
import { call, fromEach, Scenario } from './scenario';

const PERMISSIVE = { defaultMtls: k8s.MtlsMode.PERMISSIVE };
const CALLERS = [WEB, REPORT, CRON];
const prefix = (path: string) => ({ match: [{ uri: { prefix: path } }] });

const NAMES = fromEach(CALLERS, [
  ...['http://api/', 'http://api.production/', 'http://api.production.svc/', 'http://api.production.svc.cluster.local:81/'],
  ...['http://API.Production/', 'http://api.production.svc.cluster.local./', 'http://absent.production/'],
  ...['tcp://api.production:5432', 'tcp://api.production:80', 'tcp://web.production:80'],
  ...['http://cron.legacy/', 'tcp://cron.legacy:5432'],
]);

export const CALLS: Scenario[] = [
  { name: 'calls-strict', about: 'Short and full names, over HTTP and TCP, in a strict mesh', calls: NAMES },
  { name: 'calls-permissive', about: 'Short and full names, over HTTP and TCP, in a permissive mesh', mesh: PERMISSIVE, calls: NAMES },
  {
    name: 'calls-no-backend',
    about: 'A Service that selects no pod, and a port on which nothing listens',
    mesh: PERMISSIVE,
    plain: [
      service('production/empty', { selector: { app: 'none' }, ports: [{ name: 'http', port: 80 }] }),
      service('production/deaf', { selector: { app: 'api' }, ports: [{ name: 'http', port: 80, targetPort: 9099 }] }),
    ],
    calls: fromEach([WEB, CRON], ['http://empty.production/', 'http://deaf.production/']),
  },
  {
    name: 'calls-routes',
    about: "A mesh VirtualService acts in the caller's sidecar, so not for a caller without one",
    mesh: PERMISSIVE,
    plain: [
      virtualService(API, {
        hosts: ['api'],
        http: [
          { ...prefix('/report'), rewrite: { uri: '/moved' }, ...to(REPORT) },
          { match: [{ uri: { prefix: '/labels' }, sourceLabels: { app: 'web' } }], ...to(API, 81) },
          { match: [{ uri: { prefix: '/namespace' }, sourceNamespace: 'jobs' }], ...to(API, 81) },
          { match: [{ uri: { prefix: '/port' }, port: 81 }], ...to(WEB) },
          { ...prefix('/same-port'), route: [{ destination: { host: 'web' } }] },
          { ...prefix('/fixed'), directResponse: { status: 204 } },
        ],
      }),
    ],
    calls: fromEach(CALLERS, [
      ...['/report/x', '/labels', '/namespace', '/port', '/same-port', '/fixed', '/unmatched'].map(
        (path) => `http://api.production${path}`,
      ),
      ...['http://api.production:81/port', 'http://api.production:81/same-port', 'tcp://api.production:5432'],
    ]),
  },
  {
    name: 'calls-route-scope',
    about: 'Which callers a VirtualService holds for, by its gateways, its exportTo and its namespace',
    plain: [
      ...EDGE,
      virtualService('production/private', { hosts: [hostOf(API)], exportTo: ['.'], http: [to(API, 81)] }),
      virtualService('production/gateway-only', { hosts: [hostOf(WEB)], gateways: ['istio-ingress/edge'], http: [to(API, 81)] }),
      virtualService('legacy/foreign', {
        hosts: [hostOf(REPORT), HOST],
        gateways: ['istio-ingress/edge', 'mesh'],
        http: [{ match: [{ gateways: ['mesh'] }], ...to(CRON) }, to(API)],
      }),
    ],
    calls: [
      ...fromEach([WEB, REPORT], ['http://api.production/', 'http://report.jobs/']),
      call('http://web/', { from: API }),
      call(`http://${HOST}/`),
    ],
  },
  {
    name: 'calls-weights-and-tcp-routes',
    about: 'A weighted mesh route, and a TCP route to another Service',
    plain: [
      virtualService(API, {
        hosts: [hostOf(API)],
        http: [{ route: [API, REPORT].map((id) => ({ ...to(id).route[0], weight: 50 })) }],
        tcp: [{ match: [{ port: 5432, sourceLabels: { app: 'web' } }], ...to(CRON, 5432) }],
      }),
    ],
    calls: [call('http://api/', { from: WEB, times: 30 }), ...fromEach([WEB, REPORT], ['tcp://api.production:5432'])],
  },
  {
    name: 'calls-policy-scope',
    about: 'Policies for the mesh, a namespace and a workload, an empty one, a dry run, and one on a pod with no sidecar',
    mesh: PERMISSIVE,
    plain: [
      authorizationPolicy('istio-system/admin', {
        action: 'DENY',
        rules: [{ to: [{ operation: { paths: ['/admin'], ports: ['9090'] } }] }],
      }),
      authorizationPolicy('production/nothing', {}),
      authorizationPolicy('istio-system/api', { ...selecting('api'), rules: [{ from: [{ source: { serviceAccounts: [REPORT] } }] }] }),
      authorizationPolicy('legacy/nothing', {}),
      {
        ...authorizationPolicy('jobs/dry-run', {}),
        metadata: { name: 'dry-run', namespace: 'jobs', annotations: { 'istio.io/dry-run': 'true' } },
      },
    ],
    calls: [
      ...fromEach(CALLERS, ['http://api.production/', 'http://api.production/admin', 'tcp://api.production:5432']),
      ...fromEach([API, CRON], ['http://web.production/', 'http://report.jobs/', 'http://report.jobs/admin']),
      call('http://cron.legacy/admin', { from: WEB }),
    ],
  },
];
