import { execFileSync, spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { buildSync } from 'esbuild';
import { folderOf } from './run';
import { publish, publishCommand } from '../../src/cli/publish';
import * as k8s from '../../src/k8s';
import { addObject, errorOf, readTree, scratch, synth, testApp } from '../helpers';
import { ROOT } from '../samples';

const PATH = 'clusters/test/platform';
const flux = (name?: string, at = PATH) => k8s.Delivery.flux({ path: at, name });
const argoCd = (name?: string, at = PATH, revision?: string) =>
  k8s.Delivery.argoCd({ path: at, name, revision, repoUrl: 'https://git.example.com/fleet.git' });
const rendered = (_name?: string, at = PATH) => k8s.Delivery.rendered({ path: at, cacheDir: scratch() });
const NAMED = Object.entries({ flux, argoCd });
const ALL = Object.entries({ flux, argoCd, rendered });

/** Synthesizes a ConfigMap for each name, and returns the folder. */
function output(names: string[], props: Partial<k8s.GitOpsAppProps> = {}) {
  const { app, chart } = testApp(props);
  for (const name of names) addObject(chart, 'v1', 'ConfigMap', name);
  synth(app);
  return app.outdir;
}

function checkoutOf(from?: string) {
  const checkout = folderOf({ '.git/HEAD': '' });
  if (from) publish(from, checkout);
  return { checkout, target: path.join(checkout, PATH) };
}

/** A scratch folder as an earlier run left it. */
function copyOf(folder: string) {
  return folderOf(readTree(folder));
}

const stateOf = (folder: string) => [fs.readdirSync(folder, { recursive: true }).sort(), readTree(folder)];

/** The error of an action that must leave a folder as it was. */
function refusal(folder: string, action: () => unknown) {
  const before = stateOf(folder);
  const message = errorOf(action);
  expect(stateOf(folder)).toEqual(before);
  return message;
}

function edit(folder: string, file: string, change: (text: string) => string) {
  fs.writeFileSync(path.join(folder, file), change(fs.readFileSync(path.join(folder, file), 'utf8')));
}

// publish says there what is lost.
beforeEach(() => jest.spyOn(console, 'error').mockImplementation());
afterEach(() => jest.restoreAllMocks());

describe.each(ALL)('under %s', (_, delivery) => {
  test('an app without objects replaces one with some only when asked to', () => {
    const outdir = output(['a'], { delivery: delivery() });
    const { checkout, target } = checkoutOf(outdir);
    expect(refusal(outdir, () => output([], { outdir, delivery: delivery() }))).toMatch(/no objects .* holds 1.*set allowEmpty$/);
    output([], { outdir, delivery: delivery(), allowEmpty: true });
    expect(refusal(checkout, () => publish(outdir, checkout))).toMatch(/pass --allow-empty$/);

    const log = jest.spyOn(console, 'log').mockReturnValue();
    publishCommand([outdir, checkout, '--allow-empty']);
    expect(log.mock.calls[0][0]).toContain('removed ConfigMap default/a');
    expect(readTree(target)).toEqual(readTree(outdir));
    expect(publish(outdir, checkout)).toContain('0 written');
  });

  test('another path is refused in a deployed folder and in one that this process wrote, but not in an old scratch folder', () => {
    const first = output(['a'], { delivery: delivery() });
    const staging = (outdir: string) => output(['a'], { outdir, delivery: delivery(undefined, 'staging') });
    for (const folder of [checkoutOf(first).target, first]) {
      expect(refusal(folder, () => staging(folder))).toContain(`at ${PATH}, which the app "keelson" at staging would replace`);
    }
    expect(readTree(staging(copyOf(first)))).toEqual(readTree(staging(scratch())));
  });

  test('after a lost ledger, old files go and copies stay', () => {
    const { checkout, target } = checkoutOf(output(['a', 'b'], { delivery: delivery() }));
    const copy = 'base/default/configmap_b.mine.yaml';
    const text = readTree(target)['base/default/configmap_b.yaml'];
    fs.writeFileSync(path.join(target, copy), text);
    fs.rmSync(path.join(target, '.keelson-files'));
    const next = output(['a']);
    expect(publish(next, checkout)).toContain('removed ConfigMap default/b');
    expect(readTree(target)).toEqual({ ...readTree(next), [copy]: text });
  });

  test('a source whose ledger has lost any one line is refused', () => {
    const from = output(['a', 'b'], { delivery: delivery() });
    const { checkout } = checkoutOf(from);
    const lines = readTree(from)['.keelson-files'].trim().split('\n');
    for (const lost of lines.slice(1)) {
      edit(from, '.keelson-files', () => lines.filter((line) => line !== lost).join('\n'));
      expect(refusal(checkout, () => publish(from, checkout))).toMatch(lost.startsWith('#') ? 'lost its header' : `does not list ${lost}`);
    }
  });
});

describe.each(NAMED)('names under %s', (tool, delivery) => {
  const released = () => {
    const recording = JSON.parse(fs.readFileSync(path.join(__dirname, 'written-by-b4aef39.json'), 'utf8'));
    return folderOf(recording[tool]);
  };
  const deployed = () => {
    const made = checkoutOf();
    fs.cpSync(released(), made.target, { recursive: true });
    return made;
  };

  test("the first release's output can be published, and its own app updates it", () => {
    const { checkout, target } = deployed();
    expect(publish(released(), checkout)).toContain('0 written');
    const next = output(['a'], { delivery: delivery('team-a') });
    expect(publish(next, checkout).split('\n').slice(1)).toEqual(['  removed ConfigMap default/b (base/default/configmap_b.yaml)']);
    expect(readTree(target)).toEqual(readTree(next));
  });

  test.each(['a ledger', 'no ledger'])('another name drops objects from a folder with %s only when asked to', (state) => {
    const { checkout, target } = deployed();
    if (state === 'no ledger') fs.rmSync(path.join(target, '.keelson-files'));
    const other = output(['a'], { delivery: delivery() });
    expect(refusal(checkout, () => publish(other, checkout))).toMatch(/"team-a".*"keelson".*dropping 1 .*--previous-name team-a/);
    expect(refusal(checkout, () => publish(other, checkout, { previousName: 'team-b' }))).toContain('--previous-name team-a');
    expect(refusal(checkout, () => output(['a'], { outdir: target, delivery: delivery() }))).toContain('set previousName to "team-a"');
    expect(readTree(output(['a'], { outdir: target, delivery: delivery(), previousName: 'team-a' }))).toEqual(readTree(other));
  });

  test("a refusal gives the steps that Argo CD's root needs, and only there", () => {
    const { checkout, target: outdir } = deployed();
    const renamed = refusal(checkout, () => output(['a'], { outdir, delivery: delivery('new') }));
    const moved = refusal(checkout, () => output(['a'], { outdir, delivery: delivery('team-a', 'elsewhere') }));
    expect(renamed.includes('argocd app delete team-a --cascade=false')).toBe(tool === 'argoCd');
    expect(moved.includes('delete the old folder only in a later commit')).toBe(tool === 'argoCd');
  });

  test('a new name that drops nothing needs nothing, and the old root objects are named', () => {
    expect(publish(output(['a', 'b'], { delivery: delivery('new') }), deployed().checkout)).toMatch(/removed \w+ [\w-]+\/team-a/);
  });

  test('another name may reuse an old scratch folder, but not one that this process wrote', () => {
    const outdir = output(['c'], { outdir: released(), delivery: delivery('team-b') });
    expect(refusal(outdir, () => output(['d'], { outdir, delivery: delivery('team-c') }))).toMatch(/"team-b".*"team-c"/);
  });
});

test('one program cannot write two revisions to one folder', () => {
  const outdir = output(['a'], { delivery: argoCd('a', PATH, 'staging') });
  expect(refusal(outdir, () => output(['a'], { outdir, delivery: argoCd('a', PATH, 'main') }))).toMatch(/at staging, not .* at main/);
});

test.each(['platform', 'old/place', `old/${PATH}`])('a folder that was moved from %s needs nothing', (old) => {
  const { checkout, target } = checkoutOf();
  fs.cpSync(output(['a', 'b'], { delivery: flux('a', old) }), target, { recursive: true });
  expect(refusal(checkout, () => publish(output(['c']), checkout))).toContain('--previous-name a');
  expect(publish(output(['a'], { delivery: flux('a') }), checkout)).toContain('1 removed');
});

test('a shorter path does not take a deployed folder that ends in it too', () => {
  const { target: outdir } = checkoutOf(output(['a']));
  expect(refusal(outdir, () => output(['a'], { outdir, delivery: flux(undefined, 'platform') }))).toContain('at platform would replace');
});

describe('nested paths', () => {
  const at = (where: string) => output(['b'], { delivery: flux('inner', `${PATH}/${where}`) });

  test.each(['apps', 'base/default', 'apps/team/deep'])('an app in %s of another is refused, whichever comes first', (where) => {
    const [outer, inner] = [output(['a']), at(where)];
    for (const [first, second] of [
      [outer, inner],
      [inner, outer],
    ]) {
      const { checkout } = checkoutOf(first);
      const message = refusal(checkout, () => publish(second, checkout));
      expect(message).toContain(`"keelson" at ${PATH}`);
      expect(message).toContain(`"inner" at ${PATH}/${where}`);
    }
  });

  test('an app beside the stages of another is left alone', () => {
    const { checkout, target } = checkoutOf(output(['a']));
    publish(at('team'), checkout);
    publish(output(['c']), checkout);
    expect(readTree(path.join(target, 'team'))).toEqual(readTree(at('team')));
  });
});

const FILE = 'base/default/configmap_a.yaml';

test.each<[string, (from: string) => void, string]>([
  [
    'a file and its line',
    (from) => {
      fs.rmSync(path.join(from, FILE));
      edit(from, '.keelson-files', (text) => text.replace(FILE, ''));
    },
    `does not list ${FILE}`,
  ],
  ["a file's content", (from) => edit(from, FILE, (text) => text.split('\n')[0]), 'is empty or damaged'],
  [
    "a kustomization's entry",
    (from) => edit(from, 'base/kustomization.yaml', (text) => text.replace(/.*_a.yaml/, '')),
    'is not in its stage',
  ],
  ['its path', (from) => edit(from, '.keelson-files', (text) => text.replace(PATH, 'clusters/test')), `stages are read from ${PATH}`],
  ['its writer', (from) => fs.mkdirSync(path.join(from, '.keelson-new-abcdef')), 'its synth was killed'],
])('a source that has lost %s is refused', (_, damage, message) => {
  const from = output(['a', 'b']);
  const { checkout } = checkoutOf(from);
  damage(from);
  expect(refusal(checkout, () => publish(from, checkout))).toContain(message);
});

describe('links', () => {
  test.each(['clusters', 'clusters/test', PATH])('one at %s that leaves the checkout is refused', (link) => {
    const from = output(['a']);
    const outside = scratch();
    for (const destination of [outside, path.join(outside, 'absent'), '.git']) {
      const { checkout } = checkoutOf();
      fs.mkdirSync(path.dirname(path.join(checkout, link)), { recursive: true });
      fs.symlinkSync(path.resolve(checkout, destination), path.join(checkout, link));
      expect(refusal(checkout, () => publish(from, checkout))).toContain(`${link} is a link to`);
    }
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test('one to the checkout, or within it, is followed', () => {
    const { checkout } = checkoutOf();
    const [from, link] = [output(['a']), path.join(scratch(), 'link')];
    fs.symlinkSync(checkout, link);
    fs.mkdirSync(path.join(checkout, 'real'));
    fs.symlinkSync('real', path.join(checkout, 'clusters'));
    publish(from, link);
    expect(readTree(path.join(checkout, 'real/test/platform'))).toEqual(readTree(from));
  });
});

describe('a write that is interrupted', () => {
  const [before, after] = [output(['a', 'b']), output(['b', 'c'])];
  // The ledger twice, a removal, a new file and a kustomization.
  const RENAMES = [1, 2, 3, 4, 5];
  const bundle = path.join(scratch(), 'publish.js');
  beforeAll(() => buildSync({ entryPoints: [path.join(ROOT, 'src/cli/publish.ts')], bundle: true, platform: 'node', outfile: bundle }));

  const publishElsewhere = (from: string, checkout: string, prelude = '') =>
    spawnSync(process.execPath, ['-e', `${prelude}; require(process.argv[1]).publish(...process.argv.slice(2))`, bundle, from, checkout], {
      encoding: 'utf8',
    });

  function beforeCall(name: 'renameSync' | 'mkdtempSync', nth: number, action: () => void) {
    const real: any = jest.requireActual('fs')[name];
    let calls = 0;
    jest.spyOn(jest.requireActual('fs'), name).mockImplementation((...args: unknown[]) => {
      if (++calls === nth) action();
      return real(...args);
    });
  }

  test.each(RENAMES)('by an error at rename %i is undone', (nth) => {
    const { checkout } = checkoutOf(before);
    beforeCall('renameSync', nth, () => {
      throw new Error('EACCES');
    });
    expect(refusal(checkout, () => publish(after, checkout))).toContain('(EACCES), and it is as it was');
  });

  test.each(RENAMES)('by a kill at rename %i leaves nothing for Git to add, and the next run mends it', (nth) => {
    const { checkout, target } = checkoutOf(before);
    const kill = `let n = 0; const { renameSync } = fs; fs.renameSync = (...args) => ++n < ${nth} ? renameSync(...args) : process.kill(process.pid, 9)`;
    expect(publishElsewhere(after, checkout, kill).signal).toBe('SIGKILL');
    fs.rmSync(path.join(checkout, '.git'), { recursive: true });
    execFileSync('git', ['init', '--quiet', checkout]);
    expect(execFileSync('git', ['-C', checkout, 'add', '--all', '--dry-run'], { encoding: 'utf8' })).not.toContain('.keelson-new');
    publish(before, checkout);
    expect(stateOf(target)).toEqual(stateOf(before));
  });

  test('by a second writer goes on, and the second is refused', () => {
    const { checkout, target } = checkoutOf(before);
    const other = output(['z']);
    let second = '';
    beforeCall('renameSync', 2, () => (second = publishElsewhere(other, checkout).stderr));
    publish(after, checkout);
    expect(second).toContain('another process is writing');
    expect(stateOf(target)).toEqual(stateOf(after));
  });

  test('by a writer that ends first is planned again', () => {
    const { checkout, target } = checkoutOf(before);
    const other = output(['z']);
    beforeCall('mkdtempSync', 1, () => publishElsewhere(other, checkout));
    expect(publish(after, checkout)).toContain('removed ConfigMap default/z');
    expect(stateOf(target)).toEqual(stateOf(after));
  });

  test("on another machine blocks the folder for a while, unlike the first release's litter", () => {
    const { checkout, target } = checkoutOf(before);
    const work = path.join(target, '.keelson-new-00000000-1-abcdef');
    fs.mkdirSync(work);
    expect(refusal(checkout, () => publish(before, checkout))).toContain(`delete ${work}`);
    fs.utimesSync(work, 0, 0);
    fs.mkdirSync(path.join(target, '.keelson-new-abcdef'));
    publish(before, checkout);
    expect(stateOf(target)).toEqual(stateOf(before));
  });
});
