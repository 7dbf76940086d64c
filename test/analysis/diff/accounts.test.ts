import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import { addService, Edit, edited, linesOf, Manifests, reviewed } from './review';
import * as k8s from '../../../src/k8s';
import { synth, testApp } from '../../helpers';

/** `web` runs under the given account, and calls the given Services. */
function shop(dataPlane: k8s.DataPlane, account: string, callees: string[], options: k8s.AllowToOptions = {}) {
  const { app, chart: platform } = testApp();
  const mesh = new k8s.IstioFoundation(platform, 'mesh', { version: '1.30.3', dataPlane });
  new k8s.HardenedNamespace(platform, 'shop', { mesh, defaultDeny: true });
  const chart = new Chart(app, 'shop', { namespace: 'shop' });
  for (const name of ['web', 'orders', 'users']) addService(chart, name);
  const pods = chart.node.findChild('web-pods') as ApiObject;
  pods.addJsonPatch(JsonPatch.replace('/spec/template/spec/serviceAccountName', account));
  const web = new k8s.MeshedWorkload(chart, 'web', { mesh });
  for (const callee of callees) web.allowTo(k8s.Peer.service('shop', callee), options);
  return synth(app).objects.map(({ manifest }) => manifest);
}

const gaps = (before: any[], after: any[]) => reviewed(before, after).filter(({ id }) => id === 'account-gap');

describe.each([
  ['sidecars', k8s.DataPlane.SIDECAR, {}],
  ['ztunnel', k8s.DataPlane.AMBIENT, {}],
  ['a waypoint', k8s.DataPlane.AMBIENT, { pathPrefixes: ['/api'] }],
])('a caller that gets another account, with %s', (_, dataPlane, options) => {
  const before = shop(dataPlane, 'default', ['orders'], options);
  const after = shop(dataPlane, 'web', ['orders', 'users'], options);

  test('loses the calls that its old pods made', () => {
    const found = gaps(before, after);
    expect(linesOf(found)).toEqual([
      'account-gap: Deployment shop/web moves to the ServiceAccount web, and until its old pods are replaced, their calls to Service shop/orders are refused',
    ]);
    expect(found[0]).toMatchObject({ group: 'broken', remedy: expect.stringContaining('keep admitting cluster.local/ns/shop/sa/default') });
  });

  test('is a new caller only where it did not call before', () => {
    const opened = reviewed(before, after).filter(({ id }) => id === 'new-callers');
    expect(opened.map(({ outcome }) => outcome)).toEqual(['lets new callers reach Deployment shop/users']);
  });

  test('loses none in the two commits of the remedy', () => {
    const both = edited(after, (m) => {
      const sources = m.all
        .filter(({ kind }) => kind === 'AuthorizationPolicy')
        .flatMap(({ spec }) => spec.rules ?? [])
        .flatMap(({ from = [] }) => from);
      for (const { source } of sources) {
        if (source.principals?.includes('cluster.local/ns/shop/sa/web')) source.principals.push('cluster.local/ns/shop/sa/default');
      }
    });
    expect(gaps(before, both)).toEqual([]);
    expect(gaps(both, after)).toEqual([]);
  });

  test('loses none if it had no pods', () => {
    const stopped = edited(before, (m) => (m.get('Deployment', 'web').spec.replicas = 0));
    expect(gaps(stopped, after)).toEqual([]);
  });
});

describe('a policy that names accounts', () => {
  const principal = (name: string) => `cluster.local/ns/shop/sa/${name}`;
  const before = shop(k8s.DataPlane.SIDECAR, 'web', ['orders']);
  const opened = (first: Edit, second: Edit) => {
    const earlier = edited(before, first);
    return reviewed(earlier, edited(earlier, second)).flatMap(({ id, details }) => (id === 'new-callers' ? details : []));
  };
  const runAs = (m: Manifests, workload: string, account: string) =>
    (m.get('Deployment', workload).spec.template.spec.serviceAccountName = account);
  const move = (m: Manifests, account: string) => {
    runAs(m, 'web', account);
    m.get('AuthorizationPolicy', 'shop.web.to.orders').spec.rules[0].from[0].source.principals = [principal(account)];
  };
  const deny = (source: object) => (m: Manifests) => {
    const rules = [{ from: [{ source }], to: [{ operation: { ports: ['8080'], paths: ['/admin'] } }] }];
    const spec = { selector: { matchLabels: { app: 'orders' } }, action: 'DENY', rules };
    m.all = m.all.filter(({ metadata }) => metadata.name !== 'deny');
    m.all.push({ apiVersion: 'security.istio.io/v1', kind: 'AuthorizationPolicy', metadata: { name: 'deny', namespace: 'shop' }, spec });
  };
  const addRelease = (m: Manifests) =>
    m.all.push({
      ...m.get('HelmRelease', 'istiod'),
      metadata: { name: 'tools', namespace: 'shop' },
      spec: { ...m.get('HelmRelease', 'istiod').spec, targetNamespace: 'shop', releaseName: 'tools' },
    });
  const addAccount = (m: Manifests) =>
    m.all.push({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'next', namespace: 'shop' } });
  const none = () => {};
  const toNext = (m: Manifests) => move(m, 'next');
  const NEXT = 'the service account shop/next; port 8080';

  test.each<[string, Edit, Edit]>([
    ['an ALLOW', none, toNext],
    ['an ALLOW, to a new account beside a release', addRelease, (m) => [addAccount(m), toNext(m)]],
    ['a DENY', deny({ principals: [principal('web')] }), (m) => [toNext(m), deny({ principals: [principal('next')] })(m)]],
    ['an exemption', deny({ notPrincipals: [principal('web')] }), (m) => [toNext(m), deny({ notPrincipals: [principal('next')] })(m)]],
  ])('opens nothing if it follows its workload: %s', (_, first, second) => {
    expect(opened(first, second)).toEqual([]);
  });

  test.each<[string, Edit, Edit, string]>([
    ['default', none, (m) => move(m, 'default'), 'the service account shop/default; port 8080'],
    ["another workload's", none, (m) => move(m, 'users'), 'the service account shop/users; port 8080'],
    ['one that another moves to as well', none, (m) => [toNext(m), runAs(m, 'users', 'next')], NEXT],
    ['one that a release may use', (m) => [addRelease(m), addAccount(m)], toNext, NEXT],
  ])('opens if the new account is %s', (_, first, second, detail) => {
    expect(opened(first, second)).toEqual([detail]);
  });

  test.each([{ principals: [principal('web')] }, { principals: [principal('w*')] }, { serviceAccounts: ['web'] }])(
    'opens if the workload leaves a DENY of %j behind',
    (source) => {
      expect(opened(deny(source), toNext)).toEqual([expect.stringMatching(/^no longer always denied: the service account shop\/next;/)]);
    },
  );
});
