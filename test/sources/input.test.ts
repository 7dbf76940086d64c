import * as fs from 'fs';
import * as path from 'path';
import { runRules } from '../../src/checks/rule';
import { RULES } from '../../src/checks/rules';
import { originText } from '../../src/manifest/origin';
import { ingressBackends } from '../../src/model/fronts/ingress';
import { readFiles, readInput } from '../../src/sources/input';
import { linkedPlatform } from '../cli/linked-platform';
import { fileOf, folderOf, ingressTo, reportOn, SERVICE, streamOf } from '../cli/run';
import { errorOf } from '../helpers';

const read = (content: string | Buffer, namespace?: string) => readInput([fileOf(content)], { namespace }).snapshot.resources;
const OBJECTS = [SERVICE, ingressTo('web', 81)];
const TEXT = streamOf(OBJECTS);
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each(
  Object.entries({
    'comments and empty documents': `---\n# nothing\n---\n${TEXT}---\n...\n`,
    'CRLF and a BOM': `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`,
    'files with BOMs, joined': OBJECTS.map((object) => `\uFEFF---\n${streamOf([object])}`).join(''),
    'UTF-16 from PowerShell': utf16(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`),
    'big-endian UTF-16 without a BOM': utf16(TEXT).swap16(),
    anchors: TEXT.replace('name: web', 'name: web\n  labels:')
      .replace('  name: web\nspec:\n  defaultBackend', '  name: &n web\nspec:\n  defaultBackend')
      .replace('      name: web', '      name: *n'),
    'a List': streamOf([{ apiVersion: 'v1', kind: 'List', items: OBJECTS }]),
    'a typed list': streamOf([
      { apiVersion: 'v1', kind: 'ServiceList', items: [{ metadata: SERVICE.metadata, spec: SERVICE.spec }] },
      OBJECTS[1],
    ]),
    'a JSON array with tabs': JSON.stringify(OBJECTS, undefined, '\t'),
    'JSON lines': OBJECTS.map((object) => JSON.stringify(object)).join('\n'),
    'an extensions Ingress': streamOf([
      SERVICE,
      { ...OBJECTS[1], apiVersion: 'extensions/v1beta1', spec: { backend: { serviceName: 'web', servicePort: 81 } } },
    ]),
  }),
)('reads %s', (_, content) => {
  const { snapshot } = readInput([fileOf(content)], { namespace: 'shop' });
  const [service, ingress] = snapshot.resources;
  expect([service.metadata, service.spec, ingress.metadata]).toEqual([{ name: 'web', namespace: 'shop' }, SERVICE.spec, service.metadata]);
  expect(ingressBackends(snapshot)).toMatchObject([{ serviceKey: 'shop/web', portName: 81 }]);
});

test('another group may spell a well-known kind in its own way', () => {
  expect(read('apiVersion: example.com/v1\nkind: SERVICE\nmetadata: {name: a}\n')).toMatchObject([{ kind: 'SERVICE.example.com' }]);
});

test('older Istio versions are judged like the newest', () => {
  const broken = streamOf(linkedPlatform(10)).replace('subset: stable', 'subset: canary');
  const problems = (text: string) => reportOn(fileOf(text)).findings.map(({ id, line }: any) => `${id} ${line}`);
  expect(problems(broken)).not.toEqual(problems(streamOf(linkedPlatform(10))));
  expect(problems(broken.replaceAll('networking.istio.io/v1', 'networking.istio.io/v1alpha3'))).toEqual(problems(broken));
});

test('each item of a List has its own line, and only namespaced kinds get a namespace', () => {
  const resources = read(
    '# dump\napiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Namespace\n  metadata: {name: a}\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}\n',
  );
  expect(resources.map(({ origin, namespace }) => [path.basename(originText(origin)), namespace])).toEqual([
    ['in.yaml:5', undefined],
    ['in.yaml:8', 'default'],
  ]);
});

test("a folder's other files are passed over and counted, and are errors when named", () => {
  const others = {
    'README.md': '# hello',
    'tsconfig.json': '{ // comment\n "a": [ }',
    'chart/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    'chart/values.yaml': 'kind: Deployment\nreplicas: 1\n',
    'chart/templates/plain.yaml': streamOf([SERVICE]),
    'loose.yaml': 'apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\n',
    'kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches:\n- path: patch.yaml\n',
    'patch.yaml': streamOf([SERVICE]),
    'empty.yaml': '',
  };
  const folder = folderOf({ ...others, 'web.yml': TEXT });
  fs.symlinkSync(folder, path.join(folder, 'loop'));
  const input = readInput([folder, path.join(folder, 'web.yml')], {});
  expect(input.passedOver.map(({ file }) => path.relative(folder, file)).sort()).toEqual(Object.keys(others).sort());
  expect(input).toMatchObject({ files: 1, snapshot: { facts: { isPartial: true }, resources: { length: 2 } }, notes: { length: 2 } });
  for (const name of ['README.md', 'chart/Chart.yaml', 'chart/values.yaml', 'loose.yaml', 'kustomization.yaml', 'empty.yaml']) {
    expect(errorOf(() => readInput([path.join(folder, name)], {}).snapshot)).toMatch(`${name} is `);
  }
});

test.each([
  ['apiVersion: v1\nkind: Service\nmetadata:\n\tname: a\n', /in\.yaml:4: /],
  ['kind: Service\nmetadata: {name: a}\n', /in\.yaml:1: this object's apiVersion is missing/],
  ['apiVersion: v1\nkind: Service\nspec: {}\n', /in\.yaml:1: this Service has no metadata\.name/],
  ['apiVersion: v1\nkind: Service\nmetadata: {name: a}\n---\nspec: {}\n', /in\.yaml:5: this is not a Kubernetes object/],
  [
    'apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec:\n  ports:\n  - port: 80\n  - port: "81"\n',
    /in\.yaml:7: Service: spec\.ports\[1\]\.port is text, not a whole number/,
  ],
  ['apiVersion: v1\nkind: SERVICE\nmetadata: {name: a}\n', /in\.yaml:2: there is no kind "SERVICE"; write Service/],
  ['apiVersion: v1\nkind: Ｓｅｒｖｉｃｅ\nmetadata: {name: a}\n', /in\.yaml:2: there is no kind .*; write Service/],
  ['apiVersion: apps/v1\nkind: Deployment.\nmetadata: {name: a}\n', /in\.yaml:2: there is no kind "Deployment\."; write Deployment/],
  [`// web\n${JSON.stringify(SERVICE)}`, /in\.yaml:1: JSON has no comments/],
  [`\`\`\`yaml\n${TEXT}\`\`\`\n`, /in\.yaml:1: a Markdown fence/],
  [TEXT.replace(': ', ':\u00a0'), /in\.yaml:2: a no-break space/],
  [Buffer.from('apiVersion: v1\nkind: caf\xe9\n', 'latin1'), /in\.yaml:2: is neither UTF-8 nor UTF-16/],
  [`apiVersion: v1\nkind: ${'['.repeat(5000)}`, /in\.yaml:2: .*(deep|depth)/i],
])('a broken manifest in a folder is an error with its line: %#', (content, message) => {
  expect(errorOf(() => readInput([folderOf({ 'in.yaml': content, 'good.yaml': TEXT })], {}).snapshot)).toMatch(message);
});

test.each([
  '*hunter2',
  '!hunter2',
  '!hunter2!x y',
  '"hunter2',
  'hunter2: x',
  '[hunter2]',
  '{hunter2}',
  '!<hunter2',
  '%hunter2',
  '"\\hunter2"',
  '|hunter2',
])('the unquoted password %s stays out of the error', (value) => {
  const message = errorOf(() => read(`apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  password: ${value}\n`));
  expect(message).toMatch(/in\.yaml:\d/);
  expect(message).not.toContain('unter2');
});

test("a dump's ReplicaSets and Pods do not repeat their owner", () => {
  const owned = (kind: string, name: string, ownerKind: string, owner: string, labels = {}) => ({
    apiVersion: kind === 'Pod' ? 'v1' : 'apps/v1',
    kind,
    metadata: { name, labels, ownerReferences: [{ kind: ownerKind, name: owner, controller: true }] },
  });
  const podName = { 'statefulset.kubernetes.io/pod-name': 'db-1' };
  const items = [
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'api' } },
    owned('ReplicaSet', 'api-1', 'Deployment', 'api'),
    owned('Pod', 'api-1-a', 'ReplicaSet', 'api-1'),
    owned('Pod', 'api-2-a', 'ReplicaSet', 'api-2'),
    owned('Pod', 'lone-a', 'DaemonSet', 'lone'),
    owned('Pod', 'lone-b', 'DaemonSet', 'lone'),
    { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'db' } },
    owned('Pod', 'db-0', 'StatefulSet', 'db'),
    owned('Pod', 'db-1', 'StatefulSet', 'db', podName),
    { ...SERVICE, spec: { selector: podName } },
  ];
  expect(read(streamOf([{ apiVersion: 'v1', kind: 'List', items }])).map(({ name }) => name)).toEqual([
    'api',
    'lone-a',
    'db',
    'db-1',
    'web',
  ]);
});

test('no field of a platform, emptied or of another type, crashes a rule', () => {
  const objects = linkedPlatform(10);
  const file = fileOf('');
  const crashes: string[] = [];
  const mutate = (parent: any, at: string) => {
    for (const [key, original] of Object.entries(parent)) {
      for (const wrong of [null, 7, 'x', [], {}]) {
        parent[key] = wrong;
        fs.writeFileSync(file, objects.map((object) => JSON.stringify(object)).join('\n'));
        try {
          runRules(RULES, readFiles([{ file, named: true }], {}).snapshot);
        } catch (error) {
          if (!/in\.yaml:\d+: /.test((error as Error).message)) {
            crashes.push(`${at}.${key}=${JSON.stringify(wrong)}: ${(error as Error).message}`);
          }
        }
      }
      parent[key] = original;
      if (typeof original === 'object') mutate(original, `${at}.${key}`);
    }
  };
  for (const object of objects) mutate(object, object.kind);
  expect(crashes).toEqual([]);
});
