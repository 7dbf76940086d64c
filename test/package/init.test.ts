// A TypeScript project from `keelson init`, used as its README and the tutorial say.
import * as fs from 'fs';
import * as path from 'path';
import { attempt, differingFiles, MANIFEST, run, tarball, unpack, VENDORED, write } from './project';
import { readTree, scratch } from '../helpers';
import { applyPatch, ROOT, samplesIn } from '../samples';

const project = path.join(scratch(), "Zoë's platform (v2)");

function init(installed: string, folder: string): void {
  run(ROOT, ['node', path.join(installed, MANIFEST.bin.keelson), 'init', folder]);
}

const installed = unpack(tarball());
beforeAll(() => init(installed, project));

test('it gets the package that ran it, from an install or from a checkout', () => {
  const fromCheckout = scratch();
  init(ROOT, fromCheckout);
  const manifestIn = (folder: string) => JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  for (const folder of [project, fromCheckout]) {
    const vendored = unpack(path.join(folder, VENDORED));
    expect(differingFiles(vendored, installed)).toEqual(['package.json']);
    expect(manifestIn(vendored)).toEqual({ ...manifestIn(installed), scripts: undefined });
  }
});

test('it installs, synthesizes without a warning and passes its tests, and Git would take only its sources', () => {
  const written = Object.keys(readTree(project));
  run(project, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund']);
  // `npm test` runs `npm run synth` first.
  const { status, stdout, stderr } = attempt(project, ['npm', 'test']);
  expect({ status, stdout, stderr }).toMatchObject({ status: 0, stdout: expect.stringMatching(/> synth\n[^]* pass 4\n/) });
  expect(stderr).not.toMatch(/^warning/im);

  run(project, ['git', 'init']);
  const untracked = run(project, ['git', 'ls-files', '--others', '--exclude-standard']).trim().split('\n');
  expect(untracked.sort()).toEqual([...written, 'package-lock.json'].sort());
}, 900_000);

test('a refusal in the AWS half is a list of problems', () => {
  const stacks = fs.readFileSync(path.join(project, 'stacks.ts'), 'utf8');
  write(project, { 'slip.ts': stacks.replace("namespace: 'kube-system',", "$& roleNme: 'controller',") });
  expect(attempt(project, ['npx', 'tsx', 'slip.ts'], { CDK_OUTDIR: scratch() })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^(error: \[\w+-foundation\/AlbController\] roleNme .*\n){2}\n2 problems stopped slip\.ts:\d+\. .*\n$/),
  });
});

/** The page wraps long lines, and a line of three dots stands for any text. */
function patternOf(shown: string): RegExp {
  const escaped = shown.split(/^\.\.\.$/m).map((part) => part.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = escaped.join('[^]*').replace(/\s+/g, '\\s+');
  return new RegExp(`^\\s*${pattern}\\s*$`);
}

test('the tutorial shows what its steps print', () => {
  let last = '';
  for (const { language, file, code } of samplesIn('docs/tutorial.md')) {
    if (language === 'diff') write(project, { [file!]: applyPatch(fs.readFileSync(path.join(project, file!), 'utf8'), code) });
    if (language !== 'console') continue;
    for (const [, command, shown] of code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      last = attempt(project, ['sh', '-c', `${command} 2>&1`]).stdout;
      expect(last).toMatch(patternOf(shown));
    }
  }
  expect(last).toContain('reached: ');
}, 600_000);
