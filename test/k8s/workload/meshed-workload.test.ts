import * as fs from 'fs';
import * as path from 'path';
import { App, Chart, Include, JsonPatch, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { HTTP, shop, toolsOf } from './fixture';
import * as k8s from '../../../src/k8s';
import { streamOf } from '../../cli/run';
import { addObject, errorOf, findingIds, scratch } from '../../helpers';
import { workloadSpec } from '../../specs';

const ORDERS = k8s.Peer.service('shop', 'orders');
const principalsIn = (policy: any) => policy.spec.rules[0].from[0].source.principals;
const cronJob = (labels?: object) => ({
  schedule: '@daily',
  jobTemplate: { spec: { template: { metadata: { labels }, spec: { ...workloadSpec('web').template.spec, restartPolicy: 'Never' } } } },
});

test('it reads the final manifest of a workload that is included and patched after it', () => {
  const { chart, deploy, named, output } = shop();
  named('shop/web').allowTo(ORDERS);
  const file = path.join(scratch(), 'web.yaml');
  const spec = workloadSpec('web');
  spec.template.metadata.labels = { app: 'web', version: 'v7' } as any;
  fs.writeFileSync(file, streamOf([{ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web', namespace: 'shop' }, spec }]));
  new Include(chart, 'yaml', { url: file }).apiObjects[0].addJsonPatch(JsonPatch.add('/spec/template/spec/serviceAccountName', 'orders'));
  deploy('shop/orders', [HTTP]);

  const { get } = output();
  expect(principalsIn(get('AuthorizationPolicy'))).toEqual(['cluster.local/ns/shop/sa/orders']);
  // The version changes with each rollout, and the old pods must keep their calls.
  expect(get('NetworkPolicy', 'web.egress').spec.podSelector).toEqual({ matchLabels: { app: 'web' } });
});

test.each([
  ['shop/ordres', {}, 'the app has no workload shop/ordres; set name to orders'],
  ['billing/orders', {}, 'but has Deployment shop/orders; set namespace'],
  ['shop/orders', { kind: 'StatefulSet' }, 'set kind to Deployment'],
  ['shop/search', {}, 'set name to one of bare, orders, web'],
  ['shop/web', {}, 'Deployment shop/web and CronJob shop/web have the same name; set kind'],
  ['shop/bare', {}, 'have no label'],
])('%s %j is one error', (id, props, message) => {
  const { app, chart, mesh, deploy, named } = shop();
  deploy('shop/orders', [HTTP]);
  deploy('shop/web');
  addObject(chart, 'batch/v1', 'CronJob', 'web', { namespace: 'shop', spec: cronJob({ job: 'web' }) });
  addObject(chart, 'batch/v1', 'CronJob', 'bare', { namespace: 'shop', spec: cronJob() });
  const workload = named(id, props);
  new k8s.InMeshEntrypoint(chart, 'entry', { mesh, serviceRef: { namespace: 'shop', name: 'orders', port: 80 } }).allowFrom(workload);
  const errors = k8s.Findings.of(app)
    .list()
    .filter(({ severity }) => severity === 'error');
  expect(errors.map((error) => error.message)).toEqual([expect.stringContaining(message)]);
});

test('kind tells two workloads of one name apart, in the names of their policies too', () => {
  const { chart, deploy, named, output } = shop();
  deploy('shop/orders', [HTTP]);
  deploy('shop/web');
  addObject(chart, 'batch/v1', 'CronJob', 'web', { namespace: 'shop', spec: cronJob({ job: 'web' }) });
  for (const kind of ['CronJob', 'Deployment']) named('shop/web', { kind }).allowTo(ORDERS);
  const { get } = output();
  expect(get('NetworkPolicy', 'cronjob.web.egress').spec.podSelector).toEqual({ matchLabels: { job: 'web' } });
  expect(get('NetworkPolicy', 'deployment.web.egress').spec.podSelector).toEqual({ matchLabels: { app: 'web' } });
});

test("an entrypoint's allowFrom takes it, and warns if it has no account", () => {
  const { app, chart, mesh, deploy, named, output } = shop();
  const entry = new k8s.InMeshEntrypoint(chart, 'entry', { mesh, serviceRef: { namespace: 'billing', name: 'orders', port: 80 } });
  entry.allowFrom(named('shop/web'));
  deploy('shop/web');
  deploy('billing/orders', [HTTP]);
  expect(findingIds(app)).toEqual([]);
  expect(output().call('shop/web', 'http://orders.billing/')).toBe('reached');

  deploy('shop/anonymous', [], { pod: { serviceAccountName: undefined } });
  entry.allowFrom(named('shop/anonymous'));
  expect(findingIds(app)).toEqual(['default-service-account']);
});

test('allowTo warns once of a caller without an account, if a policy names that account', () => {
  const { app, deploy, named } = shop();
  deploy('shop/web', [], { pod: { serviceAccountName: undefined } });
  deploy('shop/legacy', [HTTP], { labels: { 'sidecar.istio.io/inject': 'false' } });
  const web = named('shop/web');
  const warnings = () =>
    k8s.Findings.of(app)
      .list()
      .filter(({ id }) => id === 'default-service-account');
  web.allowTo(k8s.Peer.host('api.example.com'));
  web.allowTo(k8s.Peer.service('shop', 'legacy'));
  expect(warnings()).toEqual([]);

  for (const name of ['users', 'orders']) {
    deploy(`shop/${name}`, [HTTP]);
    web.allowTo(k8s.Peer.service('shop', name));
  }
  expect(warnings()).toMatchObject([
    { path: web.node.path, message: expect.stringContaining('admit them all to shop/orders, shop/users;') },
  ]);
});

test('SecretSyncRole rolls it by its kind, and refuses one that cannot be rolled', () => {
  const { app, chart, deploy, named, output } = shop();
  new k8s.SecretSyncRole(chart, 'sync', { workloads: [named('shop/web')] });
  deploy('shop/web');
  expect(output().get('Role')).toMatchObject({
    metadata: { namespace: 'shop' },
    rules: [{ resources: ['deployments'], resourceNames: ['web'] }],
  });

  addObject(chart, 'batch/v1', 'CronJob', 'report', { namespace: 'shop', spec: cronJob({ job: 'report' }) });
  new k8s.SecretSyncRole(chart, 'other', { workloads: [named('shop/report')] });
  expect(errorOf(() => app.synth())).toContain('[platform/report-access] is not a Deployment, StatefulSet or DaemonSet');
});

test('cdk8s-plus binds a role to its account', () => {
  const { chart, deploy, named, output } = shop();
  new kplus.Role(chart, 'reader', { metadata: { namespace: 'shop' } }).bind(named('shop/web'));
  deploy('shop/web');
  expect(output().get('RoleBinding').subjects).toMatchObject([{ kind: 'ServiceAccount', name: 'web', namespace: 'shop' }]);
});

test('a policy can be patched', () => {
  const { deploy, named, output } = shop();
  const web = named('shop/web');
  web.allowTo(ORDERS);
  web.apiObjects.find(({ kind }) => kind === 'AuthorizationPolicy')!.addJsonPatch(JsonPatch.add('/spec/rules/0/when', []));
  deploy('shop/web');
  deploy('shop/orders', [HTTP]);
  expect(output().get('AuthorizationPolicy').spec.rules[0].when).toEqual([]);
});

test("in a plain App it takes the chart's namespace, and what is not needed is an empty list", () => {
  const chart = new Chart(new App({ outdir: scratch() }), 'shop', { namespace: 'shop' });
  const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3' });
  const { deploy } = toolsOf(chart, mesh);
  const web = new k8s.MeshedWorkload(chart, 'web', { mesh });
  web.allowTo(ORDERS);
  web.allowTo(k8s.Peer.service('search', 'index'));
  deploy('shop/web');
  deploy('shop/orders', [HTTP]);
  const written = Testing.synth(chart).filter(({ metadata }) => metadata.name.includes('.to.'));
  expect(written).toMatchObject([{ kind: 'AuthorizationPolicy' }, { kind: 'List', items: [] }]);
});
