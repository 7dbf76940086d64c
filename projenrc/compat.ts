// Compares the API of the working tree with that of a Git ref. Exits with 1 for a break, and with 2 if it cannot compare.
import { spawnSync, SpawnSyncOptions } from 'child_process';
import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { gunzipSync } from 'zlib';

const CACHE = path.resolve('node_modules', '.cache', 'keelson', 'api');
/** Holds `<commit>.jsii.gz` for each release, as its build wrote it. A release never changes, so CI need not build it again. */
const RELEASES = path.resolve('test', 'golden', 'releases');

function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  if (spawnSync(program, args, { stdio: ['ignore', 2, 2], ...options }).status !== 0) {
    throw new Error(`${program} ${args.join(' ')} failed, so nothing was compared`);
  }
}

function git(...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

function commitOf(ref: string): string {
  const commit = git('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  if (!commit) throw new Error(`${JSON.stringify(ref)} is no commit of this repository; give a tag, branch or commit, and fetch it first`);
  if (!git('show', `${commit}:package.json`)?.includes('"jsii"')) throw new Error(`${ref} has no jsii package; give a later commit`);
  return commit;
}

/** A commit's assembly: the one that is kept of a release, or else one that is built once. */
function assemblyOf(commit: string, scratch: string): Buffer {
  const released = path.join(RELEASES, `${commit}.jsii.gz`);
  if (fs.existsSync(released)) return gunzipSync(fs.readFileSync(released));

  const cached = path.join(CACHE, `${commit}.jsii`);
  if (!fs.existsSync(cached)) {
    fs.mkdirSync(CACHE, { recursive: true });
    fs.copyFileSync(build(commit, scratch), cached);
  }
  return fs.readFileSync(cached);
}

/** Builds a commit in a scratch folder with its own tasks. Returns the assembly's file. */
function build(commit: string, scratch: string): string {
  const cwd = path.join(scratch, 'checkout');
  const env = { ...process.env, GIT_INDEX_FILE: path.join(scratch, 'index') };
  run('git', ['read-tree', commit], { env });
  run('git', ['checkout-index', '--all', `--prefix=${cwd}/`], { env });
  if (fs.readFileSync(path.join(cwd, 'package-lock.json')).equals(fs.readFileSync('package-lock.json'))) {
    fs.symlinkSync(path.resolve('node_modules'), path.join(cwd, 'node_modules'), 'junction');
  } else {
    run('npm', ['ci', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'], { cwd });
  }
  for (const task of ['pre-compile', 'compile']) run('npm', ['run', task], { cwd });
  return path.join(cwd, '.jsii');
}

/** jsii-diff lets an interface gain members unless it is marked as one that users implement. They may implement any of ours. */
function layOutForComparison(to: string, packageJson: string, assemblyFile: Buffer): string {
  const assembly = JSON.parse(assemblyFile.toString());
  for (const type of Object.values<any>(assembly.types ?? {})) {
    if (type.kind === 'interface' && !type.datatype) type.docs = { ...type.docs, subclassable: true };
  }
  fs.mkdirSync(to);
  fs.writeFileSync(path.join(to, '.jsii'), JSON.stringify(assembly));
  fs.writeFileSync(path.join(to, 'package.json'), packageJson);
  fs.symlinkSync(path.resolve('node_modules'), path.join(to, 'node_modules'), 'junction');
  return to;
}

function compare(args: string[], scratch: string): number {
  if (args.length !== 1) throw new Error('usage: npm run compat -- REF, where REF is a tag, branch or commit');
  const [ref] = args;
  const commit = commitOf(ref);
  const before = layOutForComparison(path.join(scratch, 'before'), git('show', `${commit}:package.json`)!, assemblyOf(commit, scratch));
  run('npm', ['run', 'prepare']);
  const after = layOutForComparison(path.join(scratch, 'after'), fs.readFileSync('package.json', 'utf8'), fs.readFileSync('.jsii'));

  // By default, a break in anything that is marked experimental is only a warning.
  const { status, stderr, error } = spawnSync('jsii-diff', ['--error-on=all', before, after], { encoding: 'utf8' });
  process.stderr.write(stderr ?? `${error}\n`);
  if (status !== 0 && !stderr?.includes('incompatible changes')) throw new Error('jsii-diff failed, so nothing was compared');
  console.log(`The API ${status === 0 ? 'is compatible with' : 'breaks programs written for'} ${ref}.`);
  return status === 0 ? 0 : 1;
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-compat-'));
try {
  process.exitCode = compare(process.argv.slice(2), folder);
} catch (error) {
  console.error(`compat: ${(error as Error).message}`);
  process.exitCode = 2;
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
