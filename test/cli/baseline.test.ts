import * as fs from 'fs';
import * as path from 'path';
import { check, folderOf, ingressTo, reportOn, SERVICE, streamOf } from './run';
import { errorOf } from '../helpers';

const secret = (name: string, stringData: object = { password: 'hunter2', user: 'admin' }) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  stringData,
});
const mtls = (name: string) => ({ apiVersion: 'security.istio.io/v1', kind: 'PeerAuthentication', metadata: { name }, spec: {} });
const OBJECTS = [SERVICE, ingressTo('web', 81), secret('db'), mtls('a'), mtls('b'), SERVICE];
const appOf = (objects: object[]) => folderOf({ 'app.yaml': streamOf(objects) });
const newFile = () => path.join(folderOf({}), 'baseline.json');
const openIn = ({ findings }: any) => findings.filter(({ status }: any) => /error|warning/.test(status)).map(({ id }: any) => id);

function recorded(folder: string = appOf(OBJECTS)): string {
  const file = newFile();
  expect(check(folder, '--no-render', '--write-baseline', file).code).toBe(0);
  return file;
}

test('it holds each finding in words, with no place and no secret', () => {
  const text = fs.readFileSync(recorded(), 'utf8');
  const { keelsonBaseline, findings } = JSON.parse(text);
  expect(keelsonBaseline).toBe(1);
  expect(findings.map(({ id }: any) => id)).toEqual([
    'ingress-port',
    'duplicate-peer-authentication',
    'plaintext-secret',
    'duplicate-object',
  ]);
  expect(findings[2]).toEqual({
    id: 'plaintext-secret',
    object: 'Secret default/db',
    status: 'error',
    problem: 'holds password, user in the clear',
  });
  expect(text).not.toMatch(/hunter2|admin|app\.yaml/);
});

test('files and lines may move', () => {
  const file = recorded();
  const moved = folderOf(Object.fromEntries(OBJECTS.map((object, index) => [`[new]/${9 - index}.yaml`, `# a\n\n${streamOf([object])}`])));
  expect(fs.readFileSync(recorded(moved))).toEqual(fs.readFileSync(file));

  fs.writeFileSync(path.join(moved, '[new]/7.yaml'), streamOf([secret('db', { user: 'admin', password: 'hunter2' })]));
  fs.copyFileSync(file, path.join(moved, 'keelson-baseline.json'));
  expect(reportOn(moved, '--baseline', file)).toMatchObject({ failed: false, baseline: { accepted: 4, stale: [] } });
});

test.each([
  ['another object', [...OBJECTS, secret('other')], 'plaintext-secret'],
  ['another problem of the same object', [SERVICE, ingressTo('web', 82)], 'ingress-port'],
  ['one more of the same', [...OBJECTS, SERVICE], 'duplicate-object'],
])('%s is new', (_, objects, id) => {
  const report = reportOn(appOf(objects), '--baseline', recorded());
  expect([report.failed, openIn(report)]).toEqual([true, [id]]);
});

describe('with several units', () => {
  const cluster = (name: string) => ({
    [`clusters/${name}/apps.yaml`]: streamOf([
      {
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: { name: 'apps', namespace: 'argocd' },
        spec: {
          project: 'default',
          source: { repoURL: 'https://git.example.com/platform.git', path: 'base' },
          destination: { server: 'https://kubernetes.default.svc', namespace: name },
        },
      },
    ]),
  });
  const BASE = { 'base/app.yaml': streamOf([SERVICE, ingressTo('web', 81)]) };

  test('a shared mistake stays old when a cluster is added or removed', () => {
    const file = recorded(folderOf({ ...BASE, ...cluster('live'), ...cluster('test') }));
    const more = reportOn(
      folderOf({ ...BASE, ...cluster('dev'), ...cluster('live'), ...cluster('test') }),
      '--no-render',
      '--baseline',
      file,
    );
    expect(more).toMatchObject({ failed: false, units: { length: 3 }, baseline: { accepted: 1, stale: [] } });
    const fewer = reportOn(folderOf({ ...BASE, ...cluster('test') }), '--no-render', '--baseline', file);
    expect(fewer).toMatchObject({ failed: false, baseline: { stale: [{ object: 'Ingress.networking.k8s.io live/web' }] } });
  });

  test('a mistake that is copied to another unit is new', () => {
    const broken = streamOf([SERVICE, ingressTo('web', 81)]);
    const file = recorded(folderOf({ 'live/app.yaml': broken, 'test/app.yaml': streamOf([SERVICE]) }));
    expect(openIn(reportOn(folderOf({ 'live/app.yaml': broken, 'test/app.yaml': broken }), '--baseline', file))).toEqual(['ingress-port']);
  });
});

test('an error may become a warning, but not the reverse', () => {
  const file = recorded();
  const text = fs.readFileSync(file, 'utf8');
  fs.writeFileSync(file, text.replaceAll('"warning"', '"error"'));
  expect(openIn(reportOn(appOf(OBJECTS), '--baseline', file))).toEqual([]);
  fs.writeFileSync(file, text.replaceAll('"error"', '"warning"'));
  expect(openIn(reportOn(appOf(OBJECTS), '--baseline', file))).toHaveLength(3);
});

test('every format tells what is old, new and gone', () => {
  const args = [appOf([SERVICE, ingressTo('web', 81), secret('other')]), '--baseline', recorded()];
  const gone = 'no longer found: Secret default/db holds password, user in the clear (plaintext-secret)';

  const { code, output } = check(...args);
  expect([code, output]).toEqual([1, expect.stringContaining(gone)]);
  expect(output).toContain('1 error, 0 warnings, 0 unknown, 1 acknowledged');
  expect(output).not.toContain('port 81');

  expect(reportOn(...args)).toMatchObject({
    version: 1,
    findings: [
      { status: 'acknowledged', baselineState: 'unchanged' },
      { status: 'error', baselineState: 'new' },
    ],
    baseline: { accepted: 1, written: false, stale: { length: 3 } },
  });

  const [run] = JSON.parse(check(...args, '--format=sarif').output).runs;
  expect(run.results).toMatchObject([
    { baselineState: 'unchanged', suppressions: [{ kind: 'external' }] },
    { baselineState: 'new', suppressions: [] },
  ]);
  expect(run.invocations[0].toolExecutionNotifications).toContainEqual({ level: 'note', message: { text: gone } });
});

test('entries that no longer apply fail nothing', () => {
  expect(check(appOf([SERVICE]), '--baseline', recorded()).code).toBe(0);
});

test('it may be saved by PowerShell', () => {
  const file = recorded();
  fs.writeFileSync(file, `\uFEFF${fs.readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(check(appOf(OBJECTS), '--baseline', file).code).toBe(0);
});

test.each([
  [undefined, /does not exist; .*--write-baseline/],
  ['', /is no baseline/],
  ['{"name": "hunter2"}', /is no baseline/],
  ['{\n"keelsonBaseline": 1,\n"findings": ["hunter2', /is broken at line 3; restore/],
  ['{\n<<<<<<< HEAD\n', /merge conflict/],
  ['{"keelsonBaseline": 2}', /has the version 2.*upgrade Keelson/],
  ['{"keelsonBaseline": 1}', /no list of findings/],
  ['{"keelsonBaseline": 1, "findings": [{"id": "a"}]}', /findings\[0\]\.object/],
])('the baseline %j is refused', (content, message) => {
  const file = newFile();
  if (content !== undefined) fs.writeFileSync(file, content);
  const error = errorOf(() => check(appOf(OBJECTS), '--baseline', file));
  expect(error).toMatch(message);
  expect(error).not.toContain('hunter2');
});

test('writing loses nothing', () => {
  const folder = appOf(OBJECTS);
  expect(() => check(folder, '--write-baseline', path.join(folder, 'app.yaml'))).toThrow('is not overwritten');
  expect(() => check(folder, '--write-baseline', path.join(folder, 'absent/a.json'))).toThrow('could not be written (ENOENT)');

  const file = recorded();
  const before = fs.readFileSync(file);
  expect(() => check(folderOf({ 'a.yaml': 'kind: [\n' }), '--write-baseline', file)).toThrow('a.yaml');
  expect(fs.readFileSync(file)).toEqual(before);
});
