import { graph } from '../../src/analysis/graph';
import * as k8s from '../../src/k8s';
import { readInput } from '../../src/sources/input';
import { addObject, synth, testApp } from '../helpers';
import { HTTP, SQL, toolsOf } from '../k8s/workload/fixture';

function shop(dataPlane: k8s.DataPlane, defaultDeny: boolean) {
  const { app, chart } = testApp();
  const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3', dataPlane });
  new k8s.HardenedNamespace(chart, 'shop', { mesh, defaultDeny });
  const tools = toolsOf(chart, mesh);
  for (const name of ['web', 'orders', 'users']) tools.deploy(`shop/${name}`, [HTTP]);
  return { ...tools, calls: () => callsOf(app) };
}

/** The labelled arrows that leave workloads, with the names that their nodes show. */
function callsOf(app: k8s.GitOpsApp) {
  synth(app);
  const chart = graph(readInput([app.outdir], {}).snapshot, { calls: true });
  const nameOf = (id: string) => new RegExp(`^  ${id}\\W.*?<br>(?:for )?shop/([\\w-]+)`, 'm').exec(chart)?.[1];
  const arrows = chart.matchAll(/(workload\d+) \S+\|"(.*)"\| (\w+)/g);
  return Array.from(arrows, ([, from, label, to]) => `${nameOf(from)} ${label}: ${nameOf(to)}`).sort();
}

const service = (name: string, port?: number) => k8s.Peer.service('shop', name, port);

describe.each([
  [k8s.DataPlane.SIDECAR, true],
  [k8s.DataPlane.SIDECAR, false],
  [k8s.DataPlane.AMBIENT, true],
  [k8s.DataPlane.AMBIENT, false],
])('with %s and defaultDeny %s', (dataPlane, defaultDeny) => {
  test('the graph has the calls of allowTo and allowFrom, and no others', () => {
    const { chart, mesh, deploy, named, calls } = shop(dataPlane, defaultDeny);
    deploy('shop/db', [SQL, HTTP]);
    const [web, orders] = [named('shop/web'), named('shop/orders')];
    web.allowTo(service('orders'), { pathPrefixes: ['/orders'] });
    orders.allowTo(service('db', 5432));
    const ref = (name: string) => ({ namespace: 'shop', name, port: 80 });
    new k8s.InMeshEntrypoint(chart, 'users-entry', { mesh, serviceRef: ref('users') }).allowFrom(orders);
    new k8s.AlbMeshedHttpEntrypoint(chart, 'web-entry', { mesh, host: 'shop.example.com', serviceRef: ref('web') });
    expect(calls()).toEqual(['orders may call port 5432: db', 'orders may call port 80: users', 'web may call port 80: orders']);
  });

  test('those who share an account share its calls, unless the network tells them apart', () => {
    const { deploy, named, calls } = shop(dataPlane, defaultDeny);
    deploy('shop/twin', [], { pod: { serviceAccountName: 'web' } });
    named('shop/web').allowTo(service('orders'));
    expect(calls()).toEqual([...(defaultDeny ? [] : ['twin may call port 80: orders']), 'web may call port 80: orders']);
  });

  test('a Service whose pods are out of sight is called too', () => {
    const { chart, named, calls } = shop(dataPlane, defaultDeny);
    addObject(chart, 'v1', 'Service', 'search', { namespace: 'shop', spec: { selector: { app: 'search' }, ports: [HTTP] } });
    named('shop/web').allowTo(service('search'));
    expect(calls()).toEqual(['web may call: search']);
  });
});

test('a call that is also configured is drawn once', () => {
  const { deploy, named, calls } = shop(k8s.DataPlane.SIDECAR, true);
  const containers = [{ name: 'report', image: 'example/report:1.0.0', env: [{ name: 'ORDERS_URL', value: 'http://orders' }] }];
  deploy('shop/report', [], { pod: { containers } });
  named('shop/report').allowTo(service('orders'));
  expect(calls()).toEqual(['report calls port 80: orders']);
});

test('a declared call that another policy refuses is blocked', () => {
  const { chart, named, calls } = shop(k8s.DataPlane.SIDECAR, true);
  const spec = { selector: { matchLabels: { app: 'orders' } }, action: 'DENY', rules: [{}] };
  addObject(chart, 'security.istio.io/v1', 'AuthorizationPolicy', 'closed', { namespace: 'shop', spec });
  named('shop/web').allowTo(service('orders'));
  expect(calls()).toEqual(['web is meant to call: blocked: orders']);
});

test('a NetworkPolicy that is written by hand permits those that it picks by label', () => {
  const { chart, calls } = shop(k8s.DataPlane.SIDECAR, false);
  const admitting = (app: string, podSelector: object) => {
    const spec = { podSelector: { matchLabels: { app } }, ingress: [{ from: [{ podSelector }] }] };
    addObject(chart, 'networking.k8s.io/v1', 'NetworkPolicy', app, { namespace: 'shop', spec });
  };
  admitting('orders', { matchLabels: { app: 'web' } });
  admitting('users', {});
  expect(calls()).toEqual(['web may call port 80: orders']);
});
