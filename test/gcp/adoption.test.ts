import * as fs from 'fs';
import * as path from 'path';
import { parse } from '../../src/common/yaml-reader';
import { AdoptedResources } from '../../src/gcp';
import { errorOf, scratch, synth, testApp } from '../helpers';

const EXPORT = path.join(__dirname, '../../examples/gcp/export');
const TEXT = fs.readFileSync(path.join(EXPORT, 'projects/example-data/SQLInstance/europe-west1/orders.yaml'), 'utf8');
const CNRM = 'cnrm.cloud.google.com';
const document = (kind: string, spec: string, metadata = '') =>
  `apiVersion: sql.${CNRM}/v1beta1\nkind: ${kind}\nmetadata: {name: one, ${metadata}}\nspec: ${spec}\n`;
const instance = (spec: string, metadata = '') => document('SQLInstance', spec, metadata);

function folderOf(files: Record<string, string | Buffer>) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  return folder;
}

function adopt(content: string | Buffer, props: object = { project: 'example-data' }) {
  return new AdoptedResources(testApp().chart, 'old', { path: path.join(folderOf({ 'a.yaml': content }), 'a.yaml'), ...props }).objects.map(
    (object) => object.toJson(),
  );
}

test('a folder is taken whole, and abandoned and protected', () => {
  const { app, chart } = testApp();
  new AdoptedResources(chart, 'old', { path: EXPORT, namespace: 'default' });
  const output = synth(app);
  const [server, database] = parse(TEXT, 'export').map(({ value }) => value as any);
  expect(output.get('SQLInstance').spec).toEqual({
    ...server.spec,
    settings: { ...server.spec.settings, deletionProtectionEnabled: true },
  });
  expect(output.get('SQLDatabase')).toMatchObject({
    spec: database.spec,
    metadata: { namespace: 'default', annotations: { [`${CNRM}/deletion-policy`]: 'abandon', [`${CNRM}/project-id`]: 'example-data' } },
  });
});

test.each([
  ['a BOM and CRLF', `\uFEFF${TEXT.replace(/\n/g, '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['a List in JSON', JSON.stringify({ kind: 'List', items: parse(TEXT, 'export').map(({ value }) => value) })],
])('%s changes nothing', (_, content) => expect(adopt(content)).toEqual(adopt(TEXT)));

test('what the server set is dropped, and odd values are kept', () => {
  const metadata = `uid: u, resourceVersion: "1", finalizers: [f], labels: {a: b}, annotations: {kubectl.kubernetes.io/last-applied-configuration: x, ${CNRM}/deletion-policy: none}`;
  const { app, chart } = testApp();
  const text = `${document('SQLDatabase', '{a: null, constructor: {}, big: 9007199254740993}', metadata)}status: {ready: true}`;
  const adopted = new AdoptedResources(chart, 'old', {
    path: folderOf({ 'a.yml': text, 'notes.txt': '{' }),
    project: 'example-data',
    namespace: 'default',
  });
  const { spec, ...rest } = adopted.findObject('SQLDatabase', 'one').toJson();
  expect(Object.entries(spec).map(String).sort()).toEqual(['a,', 'big,9007199254740993', 'constructor,[object Object]']);
  expect(rest).toEqual({
    apiVersion: `sql.${CNRM}/v1beta1`,
    kind: 'SQLDatabase',
    metadata: {
      name: 'one',
      namespace: 'default',
      labels: { a: 'b' },
      annotations: { [`${CNRM}/deletion-policy`]: 'abandon', [`${CNRM}/project-id`]: 'example-data' },
    },
  });
  expect(Object.values(synth(app).files).join()).toContain('big: 9007199254740993');
  expect(() => adopted.findObject('SQLDatabase', 'two')).toThrow('SQLDatabase one');
});

test('the project is never left to default', () => {
  expect(() => adopt(document('SQLDatabase', '{}'), {})).toThrow('a.yaml:1: the SQLDatabase "one" names no project');
  expect(() => adopt(TEXT, { project: 'another-one' })).toThrow('is in the project "example-data", not "another-one"');
  expect(
    adopt(document('BigQueryDataset', '{projectRef: {external: projects/by-reference}}'), {})[0].metadata.annotations[`${CNRM}/project-id`],
  ).toBe('by-reference');
  expect(adopt(document('Folder', '{organizationRef: {external: "1"}}'))[0].metadata.annotations).toEqual({
    [`${CNRM}/deletion-policy`]: 'abandon',
  });
});

test('a partial SQLInstance is refused, unless the rest is unmanaged', () => {
  expect(() => adopt(TEXT.replace(/ +(availabilityType|ipv4Enabled).*\n/g, ''))).toThrow(
    'a.yaml:2: the SQLInstance "orders" lacks spec.settings.availabilityType, spec.settings.ipConfiguration.ipv4Enabled, which',
  );
  const old = TEXT.replace(/ +edition.*\n/, '');
  expect(adopt(old)).toHaveLength(2);
  expect(() => adopt(old.replace('db-custom-2-7680', 'db-perf-optimized-N-2'))).toThrow('lacks spec.settings.edition,');
  const minimal = instance(
    '{databaseVersion: MYSQL_8_0, region: us-east1, settings: {tier: small}}',
    `annotations: {${CNRM}/unmanaged: spec.settings}`,
  );
  expect(adopt(minimal)[0].spec.settings).toEqual({ tier: 'small' });
});

test.each([
  ['SQLUser', '{password: {value: hunter2}}', 'spec.password'],
  ['SQLUser', '{password: hunter2}', 'spec.password'],
  ['SQLInstance', '{rootPassword: {value: hunter2}}', 'spec.rootPassword'],
  ['ComputeInstance', '{attachedDisk: [{diskEncryptionKeyRaw: {value: hunter2}}]}', 'spec.attachedDisk[0].diskEncryptionKeyRaw'],
])('a secret in a %s, %s, is refused and not printed', (kind, spec, field) => {
  const error = errorOf(() => adopt(document(kind, spec)));
  expect(error).toContain(`holds a secret in ${field},`);
  expect(error).not.toContain('hunter2');
});

test.each(['SQLINSTANCE', 'SqlInstance', 'SQLInstance.'])('the kind %s is refused', (kind) => {
  expect(() => adopt(document(kind, '{}'))).toThrow(`a.yaml:1: the kind "${kind}" is misspelt`);
});

test('a reference to a Secret is no secret', () => {
  expect(adopt(document('SQLUser', '{password: {valueFrom: {secretKeyRef: {name: a, key: password}}}}'))).toHaveLength(1);
});

test('the problems of all files come at once, with file and line', () => {
  const database = document('SQLDatabase', '{}');
  const folder = folderOf({
    'a.yaml': `${database}---\n${database}`,
    'b.yaml': 'a: 1\na: 2',
    'c.yaml': 'apiVersion: v1\nkind: Secret',
    'd.yaml': 'text',
    'e.yaml': document('SQLUser', '{}', 'labels: {n: 1}'),
  });
  const error = errorOf(() => new AdoptedResources(testApp().chart, 'old', { path: folder, project: 'example-data' }));
  for (const part of [
    /a.yaml:6: .* is also at .*a.yaml:1/,
    /b.yaml:2: the key/,
    /c.yaml:1: a Secret/,
    /d.yaml:1: is not an object/,
    /e.yaml:1: .* quote it/,
  ]) {
    expect(error).toMatch(part);
  }
  expect(() => adopt('# nothing')).toThrow('holds no object');
  expect(() => adopt('', { path: 'nowhere' })).toThrow('does not exist');
});

test('an instance that would be left with no address at all is partial', () => {
  expect(errorOf(() => adopt(TEXT.replace('privateNetworkRef', 'otherRef')))).toContain(
    'lacks spec.settings.ipConfiguration.privateNetworkRef',
  );
});

test.each(['*hunter2', '!hunter2 x', '!hunter2!x y'])('the unquoted password %s stays out of the error', (password) => {
  expect(errorOf(() => adopt(document('SQLUser', `\n  password:\n    value: ${password}`)))).toMatch(
    /^(?!.*hunter2).*a\.yaml:6: .*quote a value/,
  );
});
