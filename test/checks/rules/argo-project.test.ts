import { judge, object } from './judge';
import { judgeFiles } from './judge-files';
import { argoProjectForbids } from '../../../src/checks/rules/gitops/argo-project';
import * as k8s from '../../../src/k8s';
import { addObject, testApp } from '../../helpers';

const ARGO = 'argoproj.io/v1alpha1';
const HERE = 'https://kubernetes.default.svc';
const FLEET = 'https://git.example.com/acme/fleet.git';
const ANYWHERE = { server: '*', namespace: '*' };
const metadata = { namespace: 'argocd' };

const project = (spec: object) =>
  object(ARGO, 'AppProject', 'store', { metadata, spec: { sourceRepos: ['*'], destinations: [ANYWHERE], ...spec } });
const application = (spec: object = {}) =>
  object(ARGO, 'Application', 'web', {
    metadata,
    spec: { project: 'store', source: { repoURL: FLEET, path: 'web' }, destination: { server: HERE, namespace: 'shop' }, ...spec },
  });
const check = (...manifests: object[]) => judge([argoProjectForbids], manifests);
const verdictOn = (...manifests: object[]) => (check(...manifests).ids.length > 0 ? 'refused' : 'let through');

test.each<[object[], object, string]>([
  [[{ server: HERE, namespace: 'shop' }], {}, 'let through'],
  [[{ server: HERE, namespace: 'shop-*' }], {}, 'refused'],
  [[{ server: HERE, namespace: 'sh?p*' }], {}, 'let through'],
  [[{ server: 'https://other', namespace: '*' }], {}, 'refused'],
  [[], {}, 'refused'],
  [[ANYWHERE, { server: '*', namespace: '!shop' }], {}, 'refused'],
  [[{ server: '*', namespace: '!kube-system' }], {}, 'let through'],
  [[ANYWHERE, { server: `!${HERE}`, namespace: 'other' }], {}, 'let through'],
  [[{ server: HERE, namespace: '{shop,till}' }], {}, 'let through'],
  [[{ name: 'production', namespace: 'shop' }], {}, 'let through'],
  [[{ name: 'production', namespace: 'till' }], {}, 'refused'],
  [[{ server: HERE, namespace: 'shop' }], { server: undefined, name: 'in-cluster' }, 'let through'],
  [[{ name: 'test', namespace: 'shop' }], { server: undefined, name: 'production' }, 'refused'],
  [[{ server: HERE, namespace: 'shop' }], { namespace: '${NAMESPACE}' }, 'let through'],
  [[{ server: HERE, namespace: 'shop' }], { namespace: undefined }, 'refused'],
  [[ANYWHERE], { namespace: undefined }, 'let through'],
])('with the destinations %j, shop on this cluster changed by %j is %s', (destinations, change, verdict) => {
  expect(verdictOn(project({ destinations }), application({ destination: { server: HERE, namespace: 'shop', ...change } }))).toBe(verdict);
});

test.each<[string[], string, string]>([
  [['https://git.example.com/ACME/fleet'], FLEET, 'let through'],
  [['https://git.example.com/acme/*'], FLEET, 'let through'],
  [['https://git.example.com/*'], FLEET, 'refused'],
  [['https://git.example.com/**'], FLEET, 'let through'],
  [['*', '!https://git.example.com/acme/*'], FLEET, 'refused'],
  [['ssh://git@git.example.com/acme/fleet'], 'git@git.example.com:acme/fleet.git', 'let through'],
  [[FLEET], 'git@git.example.com:acme/fleet.git', 'refused'],
  [[], FLEET, 'refused'],
])('with the repositories %j, %s is %s', (sourceRepos, repoURL, verdict) => {
  expect(verdictOn(project({ sourceRepos }), application({ source: { repoURL } }))).toBe(verdict);
  expect(verdictOn(project({ sourceRepos }), application({ source: undefined, sources: [{ repoURL }] }))).toBe(verdict);
});

test('a slip is offered its near match, and a login is not quoted', () => {
  expect(check(project({ destinations: [{ server: HERE, namespace: 'shops' }] }), application()).text).toContain('if you mean shops');
  expect(check(project({ destinations: [{ server: `${HERE}c`, namespace: 'shop' }] }), application()).text).toContain(
    `if you mean ${HERE}c`,
  );
  const { text } = check(project({ sourceRepos: [] }), application({ source: { repoURL: 'https://me:hunter2@example.com/a' } }));
  expect(text).toContain('reads from https://example.com/a,');
});

test('a project that is not in sight is not judged', () => {
  expect(check(project({ destinations: [] }), application({ project: 'default' })).ids).toEqual([]);
});

test.each([
  object('v1', 'ConfigMap', 'argocd-cm', { metadata, data: { globalProjects: '- projectName: base' } }),
  object('v1', 'Secret', 'cluster', {
    metadata: { ...metadata, labels: { 'argocd.argoproj.io/secret-type': 'cluster' } },
    stringData: { project: 'store' },
  }),
])('a $kind that adds to the project makes it unknown', (addition) => {
  expect(check(project({ destinations: [] }), application(), addition).ids).toEqual(['argo-project-forbids?']);
});

describe("the objects in an Application's folder", () => {
  const ONLY_SHOP = { destinations: [{ server: HERE, namespace: 'shop' }] };
  const namespace = object('v1', 'Namespace', 'shop');
  const settings = (where: string | undefined) => object('v1', 'ConfigMap', 'settings', { metadata: { namespace: where } });
  const applying = (spec: object, applied: object, source: object = {}) =>
    judgeFiles([argoProjectForbids], {
      'argocd/web.yaml': [project(spec), application({ source: { repoURL: FLEET, path: 'web', ...source } })],
      'web/all.yaml': [applied],
    }).text;

  test('must be in permitted namespaces', () => {
    expect(applying(ONLY_SHOP, settings('till'))).toContain('deploys to the namespace till');
    expect(applying(ONLY_SHOP, settings(undefined))).toBe('');
    expect(applying(ONLY_SHOP, settings('till'), { kustomize: { namespace: 'shop' } })).toBe('');
  });

  test('must be of permitted kinds', () => {
    expect(applying({}, namespace)).toContain("add its group and kind to the project's clusterResourceWhitelist");
    expect(applying({ clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }] }, namespace)).toBe('');
    expect(applying({ namespaceResourceBlacklist: [{ group: '', kind: 'Config*' }] }, settings('shop'))).toContain('take it off');
    expect(applying({ namespaceResourceWhitelist: [{ group: 'apps', kind: '*' }] }, settings('shop'))).toContain(
      'namespaceResourceWhitelist',
    );
    expect(applying({ namespaceResourceWhitelist: [{ group: '*', kind: '*' }] }, settings('shop'))).toBe('');
  });
});

test.each<[object, string[]]>([
  [{ clusterResourceWhitelist: [{ group: '*', kind: '*' }] }, []],
  [{}, [expect.stringContaining('applies Namespace shop')]],
])("Keelson's own Application is held to a project with %j", (spec, messages) => {
  const { app, chart } = testApp({ delivery: k8s.Delivery.argoCd({ repoUrl: FLEET, path: 'clusters/test', project: 'store' }) });
  new k8s.HardenedNamespace(chart, 'shop');
  addObject(chart, ARGO, 'AppProject', 'store', { namespace: 'argocd', spec: project(spec).spec });
  const findings = k8s.Findings.of(app).list();
  expect(findings.filter(({ id }) => id === argoProjectForbids.id).map(({ message }) => message)).toEqual(messages);
});
