import { HTTP, shop } from './fixture';
import * as k8s from '../../../src/k8s';
import { errorOf } from '../../helpers';

const NO_SIDECAR = { labels: { 'sidecar.istio.io/inject': 'false' } };

function allowing(peers: k8s.Peer[], { defaultDeny = true, workload = {} } = {}) {
  const { deploy, named, output } = shop({ defaultDeny });
  deploy('shop/web', [], workload);
  const web = named('shop/web');
  for (const peer of peers) web.allowTo(peer);
  return output();
}

test('hosts open their port to public addresses only, and the sidecar to those hosts only', () => {
  const { get, stderr } = allowing([k8s.Peer.host('api.stripe.com'), k8s.Peer.host('*.stripe.com'), k8s.Peer.host('example.org')]);
  const [rule, ...others] = get('NetworkPolicy', 'web.egress').spec.egress;
  expect([rule.ports, others]).toEqual([[{ port: 443, protocol: 'TCP' }], []]);
  expect(rule.to[0].ipBlock).toEqual({ cidr: '0.0.0.0/0', except: expect.arrayContaining(['10.0.0.0/8', '169.254.0.0/16']) });
  expect(get('ServiceEntry', 'web.tls-443').spec).toMatchObject({
    hosts: ['*.stripe.com', 'example.org'],
    exportTo: ['.'],
    resolution: 'NONE',
    ports: [{ number: 443, protocol: 'TLS' }],
  });
  expect(get('Sidecar').spec).toEqual({
    workloadSelector: { labels: { app: 'web' } },
    outboundTrafficPolicy: { mode: 'REGISTRY_ONLY' },
    egress: [{ hosts: ['*/*.svc.cluster.local', './*.stripe.com', './example.org'] }],
  });
  expect(stderr).not.toMatch(/warning|judged/);
});

test('a range opens one TCP port, and needs no Sidecar', () => {
  const { get, all } = allowing([k8s.Peer.cidr('10.1.0.0/24', 5432), k8s.Peer.cidr('10.0.0.0/24', 5432)]);
  const addresses = ['10.0.0.0/24', '10.1.0.0/24'];
  expect(get('NetworkPolicy', 'web.egress').spec.egress).toEqual([
    { to: addresses.map((cidr) => ({ ipBlock: { cidr } })), ports: [{ port: 5432, protocol: 'TCP' }] },
  ]);
  expect(get('ServiceEntry').spec).toMatchObject({ addresses, resolution: 'NONE', ports: [{ number: 5432, protocol: 'TCP' }] });
  expect(all('Sidecar')).toEqual([]);
});

test('AWS is its APIs and the Pod Identity agent, but not the instance metadata', () => {
  const { get } = allowing([k8s.Peer.aws()]);
  const [agent, apis] = get('NetworkPolicy', 'web.egress').spec.egress;
  expect(agent.to.map(({ ipBlock }: any) => ipBlock.cidr)).toEqual(['169.254.170.23/32', 'fd00:ec2::23/128']);
  expect([agent.ports[0].port, apis.ports[0].port]).toEqual([80, 443]);
  const hosts = ['tcp-80', 'tls-443'].flatMap((suffix) => get('ServiceEntry', `web.${suffix}`).spec.hosts);
  expect(get('Sidecar').spec.egress[0].hosts).toEqual(expect.arrayContaining(hosts.map((host) => `./${host}`)));
});

test('without default deny nothing is closed, and without a sidecar nothing of Istio is written', () => {
  const open = allowing([k8s.Peer.aws()], { defaultDeny: false });
  expect([open.names('NetworkPolicy'), open.names('Sidecar')]).toEqual([[], []]);
  const plain = allowing([k8s.Peer.aws()], { workload: NO_SIDECAR });
  expect([plain.names('ServiceEntry'), plain.names('Sidecar')]).toEqual([[], []]);
  expect(plain.names('NetworkPolicy')).toContain('shop/web.egress');
});

test.each([
  [() => k8s.Peer.host('https://api.stripe.com'), 'leave out the scheme'],
  [() => k8s.Peer.host('10.0.0.1'), "write Peer.cidr('10.0.0.1/32', port)"],
  [() => k8s.Peer.host('orders'), 'use Peer.service'],
  [() => k8s.Peer.host('orders.shop.svc.cluster.local'), 'use Peer.service'],
  [() => k8s.Peer.host('db.abc.eu-west-1.rds.amazonaws.com', 5432), 'use Peer.cidr'],
  [() => k8s.Peer.host('example.com', 80), 'is not for TLS'],
  [() => k8s.Peer.cidr('10.0.0.1/16', 5432), 'write 10.0.0.0/16'],
  [() => (k8s.Peer.cidr as any)('10.0.0.0/16'), 'port is required'],
  [() => (k8s.Peer.service as any)('shop/orders'), 'name is required'],
])('%#: a peer that could not work is refused', (make, message) => expect(make).toThrow(message));

describe('allowScrapeFrom', () => {
  const scraped = (workload: object, from = 'monitoring') => {
    const { app, deploy, named, output } = shop();
    deploy('shop/web', [HTTP], workload);
    named('shop/web').allowScrapeFrom(from);
    return { app, output };
  };
  const portsOf = ({ ports }: any) => ports.map(({ port }: any) => port);

  test("opens the sidecar's own ports, which need no mutual TLS, and not the application's", () => {
    const { get, all } = scraped({}).output();
    const [rule] = get('NetworkPolicy', 'web.scraped-from.monitoring').spec.ingress;
    expect(portsOf(rule)).toEqual([15020, 15090]);
    expect(rule.from).toEqual([{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'monitoring' } } }]);
    expect(all('AuthorizationPolicy')).toEqual([]);
  });

  test('lets the scraper out too, if its namespace denies by default', () => {
    const policy = scraped({}, 'billing').output().get('NetworkPolicy', 'shop.web.scrape');
    expect([policy.metadata.namespace, portsOf(policy.spec.egress[0])]).toEqual(['billing', [15020, 15090]]);
  });

  test('without a sidecar it opens the annotated port', () => {
    const { get } = scraped({ ...NO_SIDECAR, annotations: { 'prometheus.io/port': '9102' } }).output();
    expect(portsOf(get('NetworkPolicy', 'web.scraped-from.monitoring').spec.ingress[0])).toEqual([9102]);
  });

  test.each([
    [NO_SIDECAR, 'annotate them with prometheus.io/port'],
    [{ annotations: { 'prometheus.istio.io/merge-metrics': 'false' } }, 'remove that annotation'],
  ])('%j cannot be scraped', (workload, message) => expect(errorOf(() => scraped(workload).app.synth())).toContain(message));
});
