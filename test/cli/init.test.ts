import { execFileSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { folderOf } from './run';
import { initCommand } from '../../src/cli/init';
import { writeNewFiles } from '../../src/cli/init/new-files';
import { ownTarball, ownWheel } from '../../src/cli/init/own-package';
import { DELIVERIES, LANGUAGES, sourcesOf } from '../../src/cli/init/project';
import { readTree, scratch } from '../helpers';
import { applyPatch, ROOT, samplesIn } from '../samples';

const WHEEL = 'cdk8s_keelson-0.0.0-py3-none-any.whl';
const WHEEL_TEXT = 'cdk8s_keelson-0.0.0.dist-info/RECORD';
const wheel = path.join(folderOf({ 'renamed (1).whl': WHEEL_TEXT }), 'renamed (1).whl');

function init(...args: string[]) {
  const log = jest.spyOn(console, 'log').mockReturnValue();
  try {
    expect(initCommand(args)).toBe(0);
    return log.mock.calls.join('\n');
  } finally {
    log.mockRestore();
  }
}

/** A Python project needs no compiled library. */
const initPython = (folder: string) => init(folder, '--language=python', '--wheel', wheel);

describe.each(LANGUAGES)('a project in %s', (language) => {
  test.each(DELIVERIES)('for %s has every file that its README names, and speaks of no other tool', (delivery) => {
    const sources = sourcesOf({ language, delivery }, 'vendor/keelson');
    const named = sources.get('README.md')!.match(/(?<=`)[\w./]+\.(ts|py|yaml)(?=`)/g)!;
    expect([...sources.keys()]).toEqual(expect.arrayContaining([...named, '.gitignore', 'cdk.json']));
    expect([...sources.values()].join('')).not.toMatch(delivery === 'flux' ? /argo.?cd/i : /flux/i);
  });

  test('for Argo CD names a repository that no stranger can own', () => {
    const text = [...sourcesOf({ language, delivery: 'argo-cd' }, 'vendor/keelson').values()].join('');
    expect(new URL(text.match(/repo_?url\W+(https:[^'"]+)/i)![1]).hostname).toMatch(/\.example\.com$/);
  });

  test("takes the manual's edits, in which `web` is the caller, as it is in synth's remedy", () => {
    const page = language === 'python' ? 'docs/guides/python.md' : 'docs/tutorial.md';
    const patches = samplesIn(page).filter((sample) => sample.language === 'diff');
    let program = sourcesOf({ language, delivery: 'flux' }, 'vendor/keelson').get(patches[0].file!)!;
    for (const { code } of patches) program = applyPatch(program, code);
    expect(program.match(/\bweb = .*/g)).toEqual([expect.stringContaining('k8s.MeshedWorkload(')]);
  });

  test("has the CDK's recommended feature flags", () => {
    const { context } = JSON.parse(sourcesOf({ language, delivery: 'flux' }, 'vendor/keelson').get('cdk.json')!);
    expect(context).toMatchObject(JSON.parse(fs.readFileSync(require.resolve('aws-cdk-lib/recommended-feature-flags.json'), 'utf8')));
  });
});

test('the TypeScript templates and the workflow are formatted', () => {
  execFileSync(path.join(ROOT, 'node_modules', '.bin', 'prettier'), ['--check', 'templates/typescript/*.ts', 'templates/*.yaml'], {
    cwd: ROOT,
  });
});

describe('the folder', () => {
  test.each(['new/and/deep', "Zoë's platform", '$HOME & co', '100%#1'])('may be %s, and the printed cd leads there', (name) => {
    const folder = path.join(scratch(), name);
    const [cd] = initPython(folder).match(/cd .*/)!;
    expect(execFileSync('sh', ['-c', `${cd} && cat requirements.txt`], { encoding: 'utf8' })).toContain(`./vendor/${WHEEL}\n`);
    expect(readTree(folder)[`vendor/${WHEEL}`]).toBe(WHEEL_TEXT);
  });

  test('may hold other files, which are left alone', () => {
    const others = { '.git/HEAD': 'main', '.github/workflows/other.yaml': 'mine', LICENSE: 'mine' };
    const folder = folderOf(others);
    initPython(folder);
    expect(readTree(folder)).toMatchObject({ ...others, 'cluster.py': expect.any(String) });
  });

  test('gets nothing if some files exist, and all of those are named', () => {
    const mine = { '.github': 'a file', 'stacks.py': 'mine' };
    const folder = folderOf(mine);
    fs.symlinkSync('nowhere', path.join(folder, 'README.md'));
    const list = ['.github', 'README.md', 'stacks.py'].map((file) => `\n  ${path.join(folder, file)}`).join('');
    expect(() => initPython(folder)).toThrow(
      new Error(`init overwrites nothing, so it wrote nothing; choose another folder, or move these away:${list}`),
    );
    expect(readTree(folder)).toEqual(mine);
  });

  test.each(['file', 'file/below'])('cannot be %s', (name) => {
    expect(() => initPython(path.join(folderOf({ file: '' }), name))).toThrow(/move these away:\n {2}\S+\/file$/);
  });

  test('is put back if a write fails, as when a file has appeared meanwhile', () => {
    const folder = folderOf({ late: 'mine' });
    const files = new Map(['first', 'deep/down/second', 'late'].map((file) => [file, 'new']));
    expect(() => writeNewFiles(folder, files)).toThrow(/could not be written \(EEXIST.*, and is as it was/);
    expect([fs.readdirSync(folder), readTree(folder)]).toEqual([['late'], { late: 'mine' }]);
  });
});

test.each([
  [[], 'init needs one folder'],
  [[''], 'init needs one folder'],
  [['my', 'platform'], 'in quotes if its name has a space'],
  [['a', '--language=go'], '--language "go" is not known; use typescript or python'],
  [['a', '--delivery=argo'], '--delivery "argo" is not known; use flux or argo-cd'],
  [['a', '--wheel=a.whl'], 'add --language python'],
  [['a', '--language=Python', '--wheel=absent.whl'], 'there is no file absent.whl'],
  [['a', '--language=python', `--wheel=${__filename.replace('init.test', 'run')}`], 'is not the wheel of this Keelson'],
])('%j is refused', (args, message) => {
  expect(() => init(...args)).toThrow(message);
});

describe('the package that is running', () => {
  const manifest = {
    name: 'cdk8s-keelson',
    version: '0.0.0',
    files: ['lib', '!lib/private.js'],
    scripts: { prepare: 'exit 1' },
    dependencies: { direct: '1.0.0' },
    bundledDependencies: ['direct'],
  };
  const own = { 'package.json': JSON.stringify(manifest), 'README.md': '', LICENSE: '', '.jsii': '' };

  test('is packed with its dependencies, though they are behind a link, and without running its scripts', () => {
    const root = folderOf({ ...own, 'lib/index.js': '', 'lib/private.js': '', 'src/index.ts': '' });
    const modules = folderOf({
      'direct/package.json': JSON.stringify({ name: 'direct', version: '1.0.0', dependencies: { indirect: '1.0.0' } }),
      'direct/node_modules/indirect/package.json': JSON.stringify({ name: 'indirect', version: '1.0.0' }),
      'unrelated/package.json': '{}',
    });
    fs.symlinkSync(modules, path.join(root, 'node_modules'));
    const listing = execFileSync('tar', ['-tzf', '-'], { input: ownTarball(root).read(), encoding: 'utf8' });
    expect(listing.replaceAll('package/', '').trim().split('\n').sort()).toEqual([
      'LICENSE',
      'README.md',
      'lib/index.js',
      'node_modules/direct/node_modules/indirect/package.json',
      'node_modules/direct/package.json',
      'package.json',
    ]);
  });

  test('must be compiled', () => {
    expect(() => ownTarball(folderOf(own)).read()).toThrow('is not compiled; run `npm run prepare` there');
  });

  test("gives its checkout's wheel, unless that is missing or older than the last compile", () => {
    expect(() => ownWheel(undefined, folderOf(own))).toThrow('give it with --wheel FILE, or run `npm run package:python`');
    const root = folderOf({ ...own, [`dist/python/${WHEEL}`]: WHEEL_TEXT });
    expect(String(ownWheel(undefined, root).read())).toBe(WHEEL_TEXT);
    fs.utimesSync(path.join(root, 'dist', 'python', WHEEL), 0, 0);
    expect(() => ownWheel(undefined, root)).toThrow('is older than the last compile');
  });
});
