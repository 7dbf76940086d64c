import * as fs from 'fs';
import * as path from 'path';
import { Chart } from 'cdk8s';
import { readWholeOutput } from '../../../src/cli/whole-output';
import * as k8s from '../../../src/k8s';
import { warn } from '../../../src/k8s/core/warnings';
import { addObject, errorOf, readTree, scratch, stderrOf } from '../../helpers';

function appFor(environment: string, outdir: string, namespace = 'shop') {
  const app = new k8s.GitOpsApp({ delivery: k8s.Delivery.flux({ path: `clusters/${environment}/platform` }), outdir });
  new k8s.HardenedNamespace(new Chart(app, 'platform'), namespace);
  return app;
}

function broken(app: k8s.GitOpsApp) {
  addObject(new Chart(app, 'broken'), 'v1', 'ConfigMap', 'settings', { namespace: 'shop', data: { port: 80 } });
  return app;
}

const both = (outdir: string, namespace?: string) => ({
  staging: appFor('staging', outdir, namespace),
  production: appFor('production', outdir, namespace),
});
const synthesize = (environments: Record<string, k8s.GitOpsApp>) => stderrOf(() => k8s.GitOpsApp.synthEnvironments(environments));
const refusal = (environments: unknown) => errorOf(() => synthesize(environments as Record<string, k8s.GitOpsApp>));

afterEach(() => jest.restoreAllMocks());

test('each environment gets a folder, with the bytes that its app would write alone', () => {
  const outdir = scratch();
  expect(synthesize(both(outdir))).toContain(`${path.join(outdir, 'production')}: 12 written`);
  expect(fs.readdirSync(outdir)).toEqual(['production', 'staging']);

  const alone = appFor('staging', scratch());
  stderrOf(() => alone.synth());
  expect(readTree(path.join(outdir, 'staging'))).toEqual(readTree(alone.outdir));
});

test('an error in the second app leaves the first unwritten', () => {
  const outdir = scratch();
  const { staging, production } = both(outdir);
  expect(refusal({ staging, production: broken(production) })).toMatch(/^production: \[broken\/.*port/);
  expect(fs.readdirSync(outdir)).toEqual([]);
});

test('the errors of all environments come at once, and one that they share only once', () => {
  const { staging, production } = both(scratch());
  production.node.addValidation({ validate: () => ['this is wrong'] });
  const lines = refusal({ staging: broken(staging), production: broken(production) }).split('\n');
  expect(lines).toEqual([
    '2 problems:',
    expect.stringMatching(/^ {2}staging, production: \[broken\//),
    '  production: [app] this is wrong',
  ]);
});

test('a warning is printed once, after the environments that have it', () => {
  const outdir = scratch();
  const environments = { dev: appFor('dev', outdir), ...both(outdir) };
  const { dev, staging, production } = environments;
  for (const app of [dev, production]) warn(app.node.findChild('platform'), 'restart-not-covered', 'something is left out');
  warn(staging.node.findChild('platform'), 'restart-not-covered', 'more is left out');
  expect(synthesize(environments).match(/^warning.*/gm)).toEqual([
    'warning: dev, production: [platform] something is left out (restart-not-covered)',
    'warning: staging: [platform] more is left out (restart-not-covered)',
  ]);
  expect(synthesize(environments)).not.toContain('warning');
});

test("a refusal of the second folder leaves the first's old output", () => {
  const outdir = scratch();
  synthesize(both(outdir));
  fs.writeFileSync(path.join(outdir, 'production/base/_cluster/namespace_cart.yaml'), 'mine');
  const before = readTree(outdir);
  expect(refusal(both(outdir, 'cart'))).toContain('is in the way');
  expect(readTree(outdir)).toEqual(before);
});

describe('while the second folder is written', () => {
  function interrupt(outdir: string, action: () => void) {
    const realFs = jest.requireActual<typeof fs>('fs');
    const { renameSync } = realFs;
    const rename = jest.spyOn(realFs, 'renameSync').mockImplementation((from, to) => {
      if (String(to).startsWith(path.join(outdir, 'production'))) {
        rename.mockRestore();
        action();
      }
      renameSync(from, to);
    });
  }

  test('a failure undoes the first', () => {
    const outdir = scratch();
    synthesize(both(outdir));
    const before = readTree(outdir);
    interrupt(outdir, () => {
      throw new Error('disk full');
    });
    expect(refusal(both(outdir, 'cart'))).toContain('could not be written (disk full), and the output is as it was');
    expect(readTree(outdir)).toEqual(before);
  });

  test('a kill leaves a first that cannot be published', () => {
    const [outdir, killed] = [scratch(), scratch()];
    interrupt(outdir, () => fs.cpSync(outdir, killed, { recursive: true }));
    synthesize(both(outdir));
    expect(() => readWholeOutput(path.join(killed, 'staging'))).toThrow('its synth was killed');
  });
});

describe('what an earlier program left', () => {
  test('a dropped environment is refused until it is deleted', () => {
    const outdir = scratch();
    synthesize(both(outdir));
    const production = appFor('production', outdir);
    expect(refusal({ production })).toBe(
      `${path.join(outdir, 'staging')} holds an app that is none of the environments production; delete that folder, or use another outdir`,
    );
    fs.rmSync(path.join(outdir, 'staging'), { recursive: true });
    expect(synthesize({ production })).toContain('0 written');
  });

  test('a single app is refused', () => {
    const outdir = scratch();
    stderrOf(() => appFor('production', outdir).synth());
    expect(refusal(both(outdir))).toContain('holds the output of a single app');
  });

  test('a single app names the environments that it finds', () => {
    const [earlier, outdir] = [scratch(), scratch()];
    synthesize(both(earlier));
    fs.cpSync(earlier, outdir, { recursive: true });
    expect(stderrOf(() => appFor('production', outdir).synth())).toContain(`${path.join(outdir, 'staging')} holds an app that this run`);
  });
});

test('a second synth() into one folder points to synthEnvironments', () => {
  const { staging, production } = both(scratch());
  stderrOf(() => staging.synth());
  expect(errorOf(() => production.synth())).toContain('call GitOpsApp.synthEnvironments');
});

test.each<[string, (app: k8s.GitOpsApp) => unknown]>([
  ['is not a map from names to apps', () => undefined],
  ['is not a map from names to apps', () => ({})],
  ['is not a map from names to apps', (app) => [app]],
  ['is not a map from names to apps', (app) => app],
  ['key "../up" is not a legal name', (app) => ({ '../up': app })],
  ['environments["staging"] is required', () => ({ staging: undefined })],
  ['is not a GitOpsApp or a TeamApp', (app) => ({ staging: app.node.children[0] })],
  ['staging and production are the same app', (app) => ({ staging: app, production: app })],
  ['give all the same', (app) => ({ staging: app, production: appFor('production', scratch()) })],
])('bad environments: %s', (message, environments) => {
  expect(refusal(environments(appFor('staging', scratch())))).toContain(message);
});
