// What `allowTo` writes for a Service, and `allowScrapeFrom`, under default deny and strict mutual TLS.
import { ApiObject, JsonPatch } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import * as kplus from 'cdk8s-plus-28';
import { ISSUER, VALID } from './jwt';
import { service } from './objects';
import { API, AT, CRON, HOST, REPORT, WEB } from './platform';
import { call, CUT_OFF, reaches, Scenario, stopped } from './scenario';
import { GRPC } from '../../../recordings/mesh';
import { METRICS_PATH } from '../sandbox/server';

const { GET, POST } = k8s.HttpMethod;
const grpcFrom = (from: string) => ({ from, headers: { 'content-type': GRPC } });
const PERMISSION_DENIED = stopped(200, { headers: { 'grpc-status': '7' } });

export const ALLOWED_CALLS: Scenario[] = [
  {
    name: 'allow-to-services',
    about: 'Whole Services and single ports, over HTTP and TCP, in one namespace and across',
    defaultDeny: true,
    build({ access }) {
      const web = access(WEB);
      web.allowTo(k8s.Peer.service('production', 'api'));
      web.allowTo(k8s.Peer.service('legacy', 'cron'));
      const report = access(REPORT);
      report.allowTo(k8s.Peer.service('production', 'api', 5432));
      report.allowTo(k8s.Peer.service('production', 'web'));
    },
    calls: [
      call('http://api/', { from: WEB }, reaches(AT.api, '/', { principal: 'cluster.local/ns/production/sa/web' })),
      call('DELETE http://api:81/a', { from: WEB }, reaches(AT.docs, '/a')),
      call('tcp://api:5432', { from: WEB }, { reached: AT.tcp }),
      call('http://cron.legacy/', { from: WEB }, reaches(`${CRON}:9090`, '/')),
      call('tcp://api.production:5432', { from: REPORT }, { reached: AT.tcp }),
      call('http://api.production/', { from: REPORT }, stopped(403)),
      call('http://web.production/', { from: REPORT }, reaches(AT.web, '/')),
      call('tcp://web.production:80', { from: REPORT }, { reached: AT.web }),
      call('http://web/', { from: API }, stopped(403)),
      call('tcp://web:80', { from: API }, CUT_OFF),
      call('http://api.production/', { from: CRON }, CUT_OFF),
      // No call to it is declared, so only NetworkPolicies guard it.
      call('http://report.jobs/', { from: WEB }, reaches(AT.report, '/')),
    ],
  },
  {
    name: 'allow-to-limits',
    about: 'Methods and path prefixes add up, leave TCP ports closed, and hold on a port that names no protocol',
    defaultDeny: true,
    build({ access }) {
      const web = access(WEB);
      web.allowTo(k8s.Peer.service('production', 'api', 80), { methods: [POST], pathPrefixes: ['/orders'] });
      web.allowTo(k8s.Peer.service('production', 'api'), { methods: [GET], pathPrefixes: ['/stock/'] });
      const report = access(REPORT);
      report.allowTo(k8s.Peer.service('production', 'web'), { methods: [GET] });
      report.allowTo(k8s.Peer.service('production', 'api'), { pathPrefixes: ['/reports'] });
      report.allowTo(k8s.Peer.service('production', 'api', 5432));
    },
    calls: [
      ...['/orders', '/orders/1', '/orders?id=1'].map((path) => call(`POST http://api${path}`, { from: WEB }, reaches(AT.api, path))),
      call('http://api/stock', { from: WEB }, reaches(AT.api, '/stock')),
      call('http://api:81/stock/1', { from: WEB }, reaches(AT.docs, '/stock/1')),
      ...['http://api/orders', 'POST http://api/stock', 'POST http://api:81/orders', 'POST http://api/orders-old'].map((line) =>
        call(line, { from: WEB }, stopped(403)),
      ),
      call('POST http://api/orders/../admin', { from: WEB }, stopped(403)),
      call('POST http://api/orders/%2e%2e/admin', { from: WEB }, stopped(403)),
      call('tcp://api:5432', { from: WEB }, CUT_OFF),
      call('http://web.production/a', { from: REPORT }, reaches(AT.web, '/a')),
      call('POST http://web.production/a', { from: REPORT }, stopped(403)),
      call('tcp://web.production:80', { from: REPORT }, CUT_OFF),
      call('PUT http://api.production/reports/1', { from: REPORT }, reaches(AT.api, '/reports/1')),
      call('POST http://api.production/orders', { from: REPORT }, stopped(403)),
      call('tcp://api.production:5432', { from: REPORT }, { reached: AT.tcp }),
    ],
  },
  {
    name: 'allow-to-grpc',
    about: "A gRPC port, whole and limited to one gRPC service's path",
    defaultDeny: true,
    build({ chart, report, access }) {
      const ports = [{ name: 'grpc', port: 50051, targetPort: 9092 }];
      new kplus.Service(chart, 'ledger', { metadata: { name: 'ledger', namespace: 'jobs' }, selector: report.deployment, ports });
      access(API).allowTo(k8s.Peer.service('jobs', 'ledger'));
      access(WEB).allowTo(k8s.Peer.service('jobs', 'ledger'), { pathPrefixes: ['/ledger.Reader'] });
    },
    calls: [
      call('POST http://ledger.jobs:50051/ledger.Writer/Add', grpcFrom(API), reaches(`${REPORT}:9092`, '/ledger.Writer/Add')),
      call('POST http://ledger.jobs:50051/ledger.Reader/Get', grpcFrom(WEB), reaches(`${REPORT}:9092`, '/ledger.Reader/Get')),
      call('POST http://ledger.jobs:50051/ledger.Writer/Add', grpcFrom(WEB), PERMISSION_DENIED),
      call('POST http://ledger:50051/ledger.Reader/Get', grpcFrom(REPORT), PERMISSION_DENIED),
    ],
  },
  {
    name: 'allow-to-beside-jwt',
    about: 'Declared calls to pods that also have an entrypoint with jwt, with and without requireInMesh',
    defaultDeny: true,
    build({ access, entrypoint, web }) {
      const jwt = { issuer: ISSUER, audiences: ['api'] };
      entrypoint({ jwt });
      entrypoint({ host: 'shop.example.internal', service: web.service, jwt: { ...jwt, requireInMesh: true } }, 'shop');
      const report = access(REPORT);
      report.allowTo(k8s.Peer.service('production', 'api', 80), { methods: [GET] });
      report.allowTo(k8s.Peer.service('production', 'api', 5432));
      report.allowTo(k8s.Peer.service('production', 'web'));
    },
    calls: [
      call(`POST http://${HOST}/`, VALID, reaches(AT.api, '/')),
      call(`http://${HOST}/`, {}, stopped(403)),
      call('http://api.production/', { from: REPORT }, reaches(AT.api, '/')),
      call('tcp://api.production:5432', { from: REPORT }, { reached: AT.tcp }),
      call('POST http://api.production/', { from: REPORT, ...VALID }, stopped(403)),
      call('http://api/', { from: WEB, ...VALID }, stopped(403)),
      call('http://web.production/', { from: REPORT }, stopped(403)),
      call('http://web.production/', { from: REPORT, ...VALID }, reaches(AT.web, '/')),
      call('http://web/', { from: API, ...VALID }, stopped(403)),
    ],
  },
];

const SIDECAR_PORTS = [15020, 15090].map((port) => ({ name: `http-${port}`, port }));

export const SCRAPING: Scenario = {
  name: 'allow-scrape',
  about: 'A scraper with no sidecar gets merged metrics from strict pods that admit only one caller. A Service stands in for discovery',
  defaultDeny: true,
  build({ access, api }) {
    const annotations = { 'prometheus.io/scrape': 'true', 'prometheus.io/port': '9092', 'prometheus.io/path': METRICS_PATH };
    ApiObject.of(api.deployment).addJsonPatch(JsonPatch.add('/spec/template/metadata/annotations', annotations));
    access(API).allowScrapeFrom('legacy');
    access(WEB).allowTo(k8s.Peer.service('production', 'api'));
  },
  plain: ['api', 'web'].map((app) => service(`production/${app}-metrics`, { selector: { app }, ports: SIDECAR_PORTS })),
  calls: [
    call(
      'http://api-metrics.production:15020/stats/prometheus',
      { from: CRON },
      reaches(AT.docs, METRICS_PATH, { body: 'metrics of envoy and lab' }),
    ),
    call('http://api-metrics.production:15090/stats/prometheus', { from: CRON }, stopped(200, { body: 'metrics of envoy' })),
    call(`http://api.production:81${METRICS_PATH}`, { from: CRON }, CUT_OFF),
    // Only NetworkPolicies guard these ports.
    call('http://web-metrics.production:15020/stats/prometheus', { from: CRON }, stopped(200, { body: 'metrics of envoy' })),
  ],
};
