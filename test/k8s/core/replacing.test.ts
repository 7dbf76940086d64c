import * as fs from 'fs';
import * as path from 'path';
import { App, Chart, Duration, Include, JsonPatch, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { toYaml } from '../../../src/common/yaml';
import * as k8s from '../../../src/k8s';
import { isReplacedOnChange } from '../../../src/model/replacement';
import { readInput } from '../../../src/sources/input';
import { fileOf, reportOn } from '../../cli/run';
import { addObject, errorOf, findingIds, synth, testApp } from '../../helpers';
import { fixture, object } from '../gitops/rendered/fixture';

const CHECKSUM = 'keelson/job-checksum';
const FORCE = 'kustomize.toolkit.fluxcd.io/force';
const OPTIONS = 'argocd.argoproj.io/sync-options';

const DELIVERIES = {
  flux: k8s.Delivery.flux({ path: 'platform' }),
  argoCd: k8s.Delivery.argoCd({ repoUrl: 'https://git.example.com/fleet.git', path: 'platform' }),
  rendered: k8s.Delivery.rendered(),
};
type Tool = keyof typeof DELIVERIES;
const TOOLS = Object.keys(DELIVERIES) as Tool[];

const specOf = (more: object = {}) => ({
  template: { spec: { restartPolicy: 'Never', containers: [{ name: 'migrate', image: 'migrate:1.0.0' }] } },
  ...more,
});

function addJob(scope: Construct, name: string, { spec = {}, annotations = {} }: { spec?: object; annotations?: object } = {}) {
  return addObject(scope, 'batch/v1', 'Job', name, { namespace: 'default', metadata: { annotations }, spec: specOf(spec) });
}

function appWithJob(tool: Tool, options: Parameters<typeof addJob>[2] & { replace?: boolean } = {}) {
  const { app, chart } = testApp({ delivery: DELIVERIES[tool] });
  const job = addJob(chart, 'migrate', options);
  if (options.replace ?? true) k8s.Replacing.onJobChange(job);
  return { app, chart, job };
}

const idsIn = (folder: string) =>
  reportOn(folder)
    .findings.filter(({ status }: any) => status !== 'unknown')
    .map(({ id }: any) => id);

describe('the stored format', () => {
  const checksum = { [CHECKSUM]: expect.stringMatching(/^[0-9a-f]{64}$/) };

  test.each<[Tool, object]>([
    ['flux', { [FORCE]: 'enabled' }],
    ['argoCd', { [OPTIONS]: 'Force=true,ServerSideApply=false', 'argocd.argoproj.io/sync-wave': '5000' }],
    ['rendered', { [FORCE]: 'enabled', [OPTIONS]: 'Force=true,ServerSideApply=false' }],
  ])('under %s it is annotations on the Job, whose name and spec stay as they are', (tool, annotations) => {
    expect(synth(appWithJob(tool).app).get('Job')).toEqual({
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'migrate', namespace: 'default', annotations: { ...checksum, ...annotations } },
      spec: specOf(),
    });
  });

  test('apply.sh tries only the Jobs that asked, before their stage', () => {
    const { app, chart } = appWithJob('rendered');
    addJob(chart, 'other', { annotations: { [FORCE]: 'enabled' } });
    expect(synth(app).files['apply.sh']).toMatch(/\n\nreplace apps\/default\/job.batch_migrate.yaml "\$@"\napply apps "\$@"\n$/);
    expect(synth(appWithJob('rendered', { replace: false }).app).files['apply.sh']).not.toContain('replace');
  });
});

test('the checksum follows the final spec, and not the metadata', () => {
  const { app, job } = appWithJob('argoCd', { spec: { backoffLimit: 1 } });
  const checksum = () => synth(app).get('Job').metadata.annotations[CHECKSUM];
  const first = checksum();
  job.metadata.addLabel('team', 'shop');
  expect(checksum()).toBe(first);
  job.addJsonPatch(JsonPatch.remove('/spec/backoffLimit'));
  expect(checksum()).not.toBe(first);
});

test("the user's own sync options stay", () => {
  const { app } = appWithJob('argoCd', { annotations: { [OPTIONS]: 'Prune=false' } });
  expect(synth(app).get('Job').metadata.annotations[OPTIONS]).toBe('Prune=false,Force=true,ServerSideApply=false');
});

test('it covers a Job however it entered the construct, and none outside it', () => {
  const { app, chart, release } = fixture({ charted: [object('batch/v1', 'Job', 'charted', { spec: specOf() })] }).start();
  const inside = new Chart(app, 'inside', { namespace: 'default' });
  k8s.Replacing.onJobChange(inside);
  addJob(inside, 'plain');
  new kplus.Job(inside, 'plus', { metadata: { name: 'plus' }, containers: [{ image: 'migrate:1.0.0' }] });
  new Include(inside, 'file', { url: fileOf(toYaml(object('batch/v1', 'Job', 'included', { spec: specOf() }))) });
  release('charted', {}, inside);
  addJob(chart, 'outside');
  const covered = synth(app)
    .all('Job')
    .filter(({ metadata }) => metadata.annotations?.[FORCE]);
  expect(covered.map(({ metadata }) => metadata.name).sort()).toEqual(['charted', 'included', 'plain', 'plus']);
});

test('an ordinary App writes what a Flux app does, however often it is synthesized', () => {
  const chart = new Chart(new App(), 'plain');
  k8s.Replacing.onJobChange(addJob(chart, 'migrate'));
  const { annotations } = synth(appWithJob('flux').app).get('Job').metadata;
  expect([Testing.synth(chart), Testing.synth(chart)].map(([job]) => job.metadata.annotations)).toEqual([annotations, annotations]);
});

test('a construct without a Job draws a warning', () => {
  const { app, chart } = testApp();
  k8s.Replacing.onJobChange(chart);
  expect(findingIds(app)).toEqual(['replacement-not-covered']);
});

test('so does a Job in a release that Flux installs, unless it is a hook', () => {
  const hook = { metadata: { annotations: { 'helm.sh/hook': 'pre-upgrade' } }, spec: specOf() };
  const { charts, cacheDir } = fixture({
    db: [object('batch/v1', 'Job', 'seed', { spec: specOf() }), object('batch/v1', 'Job', 'hook', hook)],
  });
  const { app, chart } = testApp({ delivery: k8s.Delivery.flux({ path: 'platform', cacheDir, helm: path.join(cacheDir, '../helm') }) });
  const source = { chart: 'db', version: '1.0.0', repository: 'https://127.0.0.1:1', localCopy: charts[0].path };
  new k8s.HardenedHelmRelease(chart, 'db', { ...source, namespace: 'default' });
  k8s.Replacing.onJobChange(app);
  const messages = k8s.Findings.of(app)
    .list()
    .map(({ message }) => message);
  expect(messages).toEqual([expect.stringContaining('Job default/seed is in a release')]);
});

describe('a Job that expires', () => {
  const spec = { ttlSecondsAfterFinished: 0 };

  test.each<[Tool, string[]]>([
    ['flux', ['job-reruns']],
    ['argoCd', ['job-reruns']],
    ['rendered', []],
  ])('under %s draws %j, at synth and from the output', (tool, ids) => {
    const { app } = appWithJob(tool, { spec, replace: false });
    expect(findingIds(app)).toEqual(ids);
    synth(app);
    expect(idsIn(app.outdir)).toEqual(ids);
  });

  test("is fine as Argo CD's hook, and among loose manifests", () => {
    expect(findingIds(appWithJob('argoCd', { spec, replace: false, annotations: { 'argocd.argoproj.io/hook': 'Sync' } }).app)).toEqual([]);
    expect(idsIn(fileOf(toYaml(object('batch/v1', 'Job', 'once', { spec: specOf(spec) }))))).toEqual([]);
  });

  test.each(TOOLS)('is refused with Replacing under %s', (tool) => {
    const { app, chart } = testApp({ delivery: DELIVERIES[tool] });
    new kplus.Job(chart, 'migrate', { containers: [{ image: 'migrate:1.0.0' }], ttlAfterFinished: Duration.minutes(5) });
    k8s.Replacing.onJobChange(chart);
    expect(errorOf(() => app.synth())).toMatch(/deleted 300 s after it ends.*remove that field.*\(replacement-defeated\)/);
    expect(fs.readdirSync(app.outdir)).toEqual([]);
  });
});

test.each<[Tool, Tool, Record<string, string>]>([
  ['argoCd', 'flux', { [OPTIONS]: 'Replace=true,Force=true' }],
  ['argoCd', 'flux', { 'argocd.argoproj.io/hook': 'PreSync' }],
  ['argoCd', 'flux', { 'helm.sh/hook': 'pre-upgrade' }],
  ['flux', 'argoCd', { [FORCE]: 'disabled' }],
  ['flux', 'argoCd', { 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' }],
])('under %s, but not %s, Replacing is defeated by %j', (tool, other, annotations) => {
  expect(findingIds(appWithJob(tool, { annotations }).app)).toEqual(['replacement-defeated']);
  expect(findingIds(appWithJob(other, { annotations }).app)).toEqual([]);
});

describe('isReplacedOnChange', () => {
  function verdictOn(app: k8s.GitOpsApp) {
    synth(app);
    const { snapshot } = readInput([app.outdir], {});
    return isReplacedOnChange(snapshot, snapshot.ofKind('Job.batch')[0]);
  }

  test.each(TOOLS)('follows Replacing under %s', (tool) => {
    expect([true, false].map((replace) => verdictOn(appWithJob(tool, { replace }).app))).toEqual([true, false]);
  });

  test.each<[Tool, Record<string, string>, boolean]>([
    ['flux', { [FORCE]: 'Enabled' }, true],
    ['argoCd', { [FORCE]: 'enabled' }, false],
    ['rendered', { [FORCE]: 'enabled' }, false],
    ['argoCd', { [OPTIONS]: 'Force=true, Replace=true' }, true],
    ['argoCd', { [OPTIONS]: 'Force=true' }, false],
    ['argoCd', { [OPTIONS]: 'Replace=true' }, false],
    ['argoCd', { 'argocd.argoproj.io/hook': 'Sync' }, true],
    ['flux', { [OPTIONS]: 'Force=true,Replace=true' }, false],
  ])("under %s, the user's %j gives %s", (tool, annotations, expected) => {
    expect(verdictOn(appWithJob(tool, { annotations, replace: false }).app)).toBe(expected);
  });

  test("follows the force of the Job's own stage", () => {
    const verdicts = [k8s.Stage.APPS, k8s.Stage.BASE].map((stage) => {
      const { app } = appWithJob('flux', { replace: false });
      app.stageObject(stage).addJsonPatch(JsonPatch.add('/spec/force', true));
      return verdictOn(app);
    });
    expect(verdicts).toEqual([true, false]);
  });
});
