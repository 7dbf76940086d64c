// Calls that leave the cluster, to the stand-ins of sandbox/outside.ts.
import * as k8s from 'cdk8s-keelson/k8s';
import { serviceEntry, sidecar } from './objects';
import { API, AT, CRON, REPORT, WEB } from './platform';
import { call, CUT_OFF, fromEach, reaches, Scenario, stopped } from './scenario';
import { OUTSIDE_HOSTS } from '../sandbox/outside';

/** The very stand-in that was dialled answers. */
function passes(from: string, url: string) {
  const { protocol, hostname, port } = new URL(url);
  const reached = `outside/${OUTSIDE_HOSTS[hostname] ?? hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  return call(url, { from }, { reached, failure: undefined });
}

const isCut = (from: string, url: string) => call(url, { from }, CUT_OFF);

const EVERYWHERE = [
  ...['https://api.pay.test/', 'https://files.pay.test/', 'https://api.mail.test/', 'https://api.pay.test:8443/'],
  ...['http://api.pay.test/a', 'http://api.mail.test/a', 'tcp://api.pay.test:443', 'tcp://api.mail.test:443'],
  ...['tcp://10.0.1.5:5432', 'tcp://10.0.2.5:5432', 'http://10.0.3.5/a'],
];
const entry = (id: string, host: string, protocol: string, number: number, more: object = {}) =>
  serviceEntry(id, { hosts: [host], ports: [{ name: 'port', number, protocol }], resolution: 'NONE', ...more });
const ENTRIES = [
  entry('production/pay', 'api.pay.test', 'TLS', 443, { exportTo: ['.'] }),
  entry('legacy/mail', '*.mail.test', 'HTTP', 80),
  entry('jobs/orders', 'orders.invalid', 'TCP', 5432, { addresses: ['10.0.1.0/24'] }),
];
const REGISTRY_ONLY = { outboundTrafficPolicy: { mode: 'REGISTRY_ONLY' } };

export const EGRESS: Scenario[] = [
  {
    name: 'egress-hosts',
    about: "Peer.host, exact and with a wildcard. Two workloads share one host, and neither gets the other's",
    defaultDeny: true,
    build({ access }) {
      const api = access(API);
      api.allowTo(k8s.Peer.host('api.pay.test'));
      api.allowTo(k8s.Peer.host('api.mail.test'));
      api.allowTo(k8s.Peer.host('files.pay.test', 8443));
      api.allowTo(k8s.Peer.service('jobs', 'report'));
      const web = access(WEB);
      web.allowTo(k8s.Peer.host('*.pay.test'));
      web.allowTo(k8s.Peer.service('production', 'api'));
      access(REPORT).allowTo(k8s.Peer.host('api.pay.test'));
    },
    calls: [
      ...['https://api.pay.test/', 'https://api.mail.test/', 'https://files.pay.test:8443/'].map((url) => passes(API, url)),
      ...['https://files.pay.test/', 'https://eu.files.pay.test/', 'https://api.pay.test:8443/'].map((url) => isCut(API, url)),
      ...['https://api.pay.test/', 'https://files.pay.test/', 'https://eu.files.pay.test/'].map((url) => passes(WEB, url)),
      ...['https://api.mail.test/', 'tcp://api.pay.test:443', 'tcp://10.0.1.5:5432'].map((url) => isCut(WEB, url)),
      call('http://api.pay.test/', { from: WEB }, stopped(502)),
      // The neighbour's entry comes in under the wildcard, so only the NetworkPolicy closes this port.
      passes(WEB, 'https://files.pay.test:8443/'),
      passes(REPORT, 'https://api.pay.test/'),
      isCut(REPORT, 'https://api.mail.test/'),
      call('http://api/', { from: WEB }, reaches(AT.api, '/')),
      call('tcp://api:5432', { from: WEB }, { reached: AT.tcp }),
      call('http://report.jobs/', { from: API }, reaches(AT.report, '/')),
      call('http://web.production/', { from: CRON }, CUT_OFF),
    ],
  },
  {
    name: 'egress-ranges',
    about: 'Peer.cidr: two databases on one port, a range that two workloads share, and ranges on the ports of Services and hosts',
    defaultDeny: true,
    build({ access }) {
      const api = access(API);
      api.allowTo(k8s.Peer.cidr('10.0.1.0/24', 5432));
      api.allowTo(k8s.Peer.cidr('10.0.2.5/32', 5432));
      const web = access(WEB);
      web.allowTo(k8s.Peer.cidr('10.0.1.0/24', 5432));
      web.allowTo(k8s.Peer.cidr('10.0.3.0/24', 443));
      web.allowTo(k8s.Peer.cidr('10.0.3.0/24', 80));
      web.allowTo(k8s.Peer.host('api.pay.test'));
      web.allowTo(k8s.Peer.service('production', 'api'));
      const report = access(REPORT);
      report.allowTo(k8s.Peer.cidr('10.0.1.0/24', 5432));
      report.allowTo(k8s.Peer.cidr('10.0.2.0/24', 5432));
      report.allowTo(k8s.Peer.host('api.pay.test'));
    },
    calls: [
      ...[API, REPORT].flatMap((from) => [passes(from, 'tcp://10.0.1.5:5432'), passes(from, 'tcp://10.0.2.5:5432')]),
      isCut(REPORT, 'tcp://10.0.3.5:5432'),
      ...['tcp://orders.db.internal:5432', 'https://search.vpc.internal/', 'http://10.0.3.5/a'].map((url) => passes(WEB, url)),
      passes(WEB, 'https://api.pay.test/'),
      ...['tcp://10.0.2.5:5432', 'https://api.mail.test/'].map((url) => isCut(WEB, url)),
      call('http://10.0.1.5/', { from: WEB }, stopped(502)),
      call('http://api/', { from: WEB }, reaches(AT.api, '/', { principal: 'cluster.local/ns/production/sa/web' })),
      call('tcp://api:5432', { from: WEB }, { reached: AT.tcp }),
      // With no host there is no Sidecar, so only the NetworkPolicy refuses this.
      passes(API, 'tcp://10.0.3.5:5432'),
    ],
  },
  {
    name: 'egress-wide-range',
    about: 'Two limits of Peer.cidr on a port of HTTP Services: a range that holds their addresses takes their calls, and /0 is ignored',
    defaultDeny: true,
    build({ access }) {
      const web = access(WEB);
      web.allowTo(k8s.Peer.cidr('10.0.0.0/8', 80));
      web.allowTo(k8s.Peer.cidr('10.0.0.0/8', 5432));
      web.allowTo(k8s.Peer.service('production', 'api'));
      const api = access(API);
      api.allowTo(k8s.Peer.service('jobs', 'report'));
      api.allowTo(k8s.Peer.service('production', 'web'));
      const report = access(REPORT);
      report.allowTo(k8s.Peer.cidr('0.0.0.0/0', 80));
      report.allowTo(k8s.Peer.host('api.pay.test'));
      report.allowTo(k8s.Peer.service('production', 'api'));
    },
    calls: [
      passes(WEB, 'http://10.0.3.5/a'),
      passes(WEB, 'tcp://10.0.1.5:5432'),
      isCut(WEB, 'http://api/'),
      call('tcp://api:5432', { from: WEB }, { reached: AT.tcp }),
      isCut(API, 'http://report.jobs/'),
      call('http://web/', { from: API }, reaches(AT.web, '/')),
      call('http://api.mail.test/a', { from: REPORT }, stopped(502)),
      call('http://api.production/', { from: REPORT }, reaches(AT.api, '/')),
    ],
  },
  {
    name: 'egress-aws',
    about: "Peer.aws() for two workloads of one namespace, with stand-ins for AWS's APIs and the Pod Identity agent",
    defaultDeny: true,
    build({ access }) {
      const web = access(WEB);
      web.allowTo(k8s.Peer.aws());
      web.allowTo(k8s.Peer.service('production', 'api'));
      access(API).allowTo(k8s.Peer.aws());
      access(REPORT).allowTo(k8s.Peer.host('api.pay.test'));
    },
    calls: [
      ...[API, WEB].flatMap((from) => [
        passes(from, 'https://sqs.eu-west-1.amazonaws.com/'),
        passes(from, 'https://sqs.eu-west-1.api.aws/'),
        passes(from, 'http://169.254.170.23/v1/credentials'),
        isCut(from, 'https://api.pay.test/'),
      ]),
      call('http://api/', { from: WEB }, reaches(AT.api, '/')),
      isCut(REPORT, 'https://sqs.eu-west-1.amazonaws.com/'),
      call('http://169.254.170.23/v1/credentials', { from: REPORT }, stopped(502)),
    ],
  },
  {
    name: 'outside-registry-only',
    about: 'Plain ServiceEntries and Sidecars: exportTo, egress.hosts, and a Sidecar that sets no mode beside one that does',
    plain: [
      ...ENTRIES,
      sidecar('production/default', REGISTRY_ONLY),
      sidecar('production/api', { workloadSelector: { labels: { app: 'api' } }, egress: [{ hosts: ['./*'] }] }),
      sidecar('jobs/default', { ...REGISTRY_ONLY, egress: [{ hosts: ['./*', 'production/*'] }] }),
    ],
    calls: [...fromEach([API, WEB, REPORT], EVERYWHERE), ...fromEach([CRON], ['https://api.mail.test/', 'tcp://10.0.2.5:5432'])],
  },
  {
    name: 'outside-open-port',
    about: 'A TCP ServiceEntry without addresses opens its port to every address, and one for a wildcard host does not',
    plain: [
      sidecar('istio-system/default', REGISTRY_ONLY),
      entry('production/any', 'db.invalid', 'TCP', 5432, { exportTo: ['.'] }),
      entry('jobs/pay', '*.pay.test', 'HTTPS', 443, { exportTo: ['production'] }),
    ],
    calls: fromEach([WEB, REPORT], EVERYWHERE),
  },
];
