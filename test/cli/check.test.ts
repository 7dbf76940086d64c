import { spawnSync } from 'child_process';
import * as path from 'path';
import { check, fileOf, ingressTo, reportOn, SERVICE, streamOf } from './run';
import * as k8s from '../../src/k8s';
import { readInput } from '../../src/sources/input';
import { addObject, errorOf, findingIds, synth, testApp } from '../helpers';
import { ROOT } from '../samples';

const BROKEN = streamOf([SERVICE, ingressTo('web', 81)]);
const KEY = 'acknowledge.keelson/ingress-port';
const statuses = (...args: string[]) => reportOn(...args).findings.map(({ id, status }: any) => `${id} ${status}`);

test.each([
  [streamOf([SERVICE, ingressTo('web', 80)]), 0, '2 objects in 1 file: 0 errors, 0 warnings'],
  [BROKEN, 1, '<stdin>:10: error: Ingress default/web leads to port 81'],
  ['', 2, '<stdin> is not a manifest'],
])('the process reads standard input and exits with its verdict: %#', (input, status, text) => {
  const result = spawnSync(path.join(ROOT, 'node_modules/.bin/tsx'), [path.join(ROOT, 'src/cli/main.ts'), 'check', '-'], {
    input,
    encoding: 'utf8',
  });
  expect(result).toMatchObject({ status, [status === 2 ? 'stderr' : 'stdout']: expect.stringContaining(text) });
});

test('a warning fails unless only errors should', () => {
  const file = fileOf(streamOf([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } }, ingressTo('absent', 80)]));
  expect(statuses(file)).toContain('ingress-service warning');
  expect([check(file).code, check(file, '--fail-on', 'error').code, check(fileOf(BROKEN), '--fail-on', 'error').code]).toEqual([1, 0, 1]);
});

test('an unknown shows in every format, even if acknowledged, and does not fail', () => {
  const args = [fileOf(streamOf([ingressTo('absent', 80)])), '--acknowledge', 'ingress-service=elsewhere'];
  expect(check(...args)).toEqual({ code: 0, output: expect.stringContaining('in.yaml:1: unknown: Ingress default/web') });
  expect(statuses(...args)).toEqual(['ingress-service unknown']);
  expect(reportOn(...args, '--format=sarif').runs[0].results).toMatchObject([{ kind: 'open', level: 'none', suppressions: [] }]);
});

test('SARIF has the rule, the place and the acknowledgement', () => {
  const file = fileOf(BROKEN);
  const [
    {
      results: [result],
      tool,
    },
  ] = reportOn(file, '--format=sarif', '--acknowledge', 'ingress-port=a=b').runs;
  expect(tool.driver.rules[result.ruleIndex].id).toBe('ingress-port');
  expect(result).toMatchObject({
    level: 'error',
    locations: [{ physicalLocation: { artifactLocation: { uri: `file://${file}` }, region: { startLine: 10 } } }],
    suppressions: [{ kind: 'external', justification: 'a=b' }],
  });
});

test.each([
  ['planned', 0],
  [' ', 1],
])('the annotated reason "%s" gives exit code %d', (reason, code) => {
  expect(check(fileOf(streamOf([SERVICE, ingressTo('web', 81, { [KEY]: reason })]))).code).toBe(code);
});

test.each([
  ['--format=xml', 'use one of text, json, sarif'],
  ['--fail-on=never', 'use error or warning'],
  ['--acknowledge=ingress-port', 'without a reason'],
  ['--acknowledge=ingres-port=x', 'no check has the id'],
  ['--acknowledge=duplicate-object=x', 'cannot be acknowledged'],
  ['--namespace=A_B', 'the namespace "A_B"'],
  ['--kubernetes-version=new', 'the Kubernetes version "new"'],
  ['absent.yaml', 'absent.yaml does not exist'],
])('%s is refused', (argument, message) => {
  expect(errorOf(() => check(fileOf(BROKEN), argument))).toContain(message);
});

test.each(['text', 'json', 'sarif'])('%s holds no value of a Secret', (format) => {
  const metadata = { name: 'A', annotations: { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2 ${Token[TOKEN.1]}' } };
  const { code, output } = check(
    fileOf(streamOf([{ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { a: 'hunter2 ${Token[TOKEN.1]}' } }])),
    '--format',
    format,
  );
  expect([code, output.includes('hunter2')]).toEqual([1, false]);
});

describe('on the output of synth', () => {
  function appWith({ metadata, spec }: ReturnType<typeof ingressTo>) {
    const { app, chart } = testApp();
    addObject(chart, 'v1', 'Service', 'web', { spec: SERVICE.spec });
    addObject(chart, 'networking.k8s.io/v1', 'Ingress', 'web', { metadata, spec });
    return { app };
  }

  test("a construct's acknowledgement is stamped only where it silenced a finding", () => {
    const { app } = appWith(ingressTo('web', 81));
    k8s.Findings.of(app).acknowledge('ingress-port', 'planned');
    const stamped = Object.entries(synth(app).files).filter(([, text]) => text.includes(`${KEY}: planned`));
    expect(stamped.map(([file]) => file)).toEqual(['apps/default/ingress.networking.k8s.io_web.yaml']);
    expect(reportOn(app.outdir)).toMatchObject({
      failed: false,
      findings: [{ id: 'ingress-port', status: 'acknowledged', reason: 'planned' }],
    });
  });

  test('synth honours the annotation', () => {
    expect([undefined, { [KEY]: 'planned' }].map((annotations) => findingIds(appWith(ingressTo('web', 81, annotations)).app))).toEqual([
      ['ingress-port'],
      [],
    ]);
  });

  test('the links that synth could not judge are listed', () => {
    const { app } = appWith(ingressTo('absent', 80));
    expect(synth(app).stderr).toContain(`1 link could not be judged; \`keelson check ${app.outdir}\` lists them`);
    expect(statuses(app.outdir)).toEqual(['ingress-service unknown']);
  });

  test('stages come from paths, and a part is not taken for the whole', () => {
    const [one, other] = [1, 2].map(() => appWith(ingressTo('web', 80)).app);
    [one, other].forEach(synth);
    const whole = readInput([one.outdir], {}).snapshot;
    expect(new Set(whole.resources.map(({ manifest, stage }) => `${manifest.kind} ${stage}`))).toEqual(
      new Set(['Ingress apps', 'Service apps', 'Kustomization undefined']),
    );
    expect([whole.facts.isPartial, readInput([path.join(one.outdir, 'apps')], {}).snapshot.facts.isPartial]).toEqual([false, true]);
    expect(errorOf(() => readInput([one.outdir, other.outdir], {}).snapshot)).toContain('check them one at a time');
  });
});
