import { spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { readTree, scratch } from '../helpers';
import { ROOT } from '../samples';

export const MANIFEST = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));

/** Where `keelson init` puts the package in a new project. */
export const VENDORED = path.join('vendor', `${MANIFEST.name}-${MANIFEST.version}.tgz`);

/** The user's environment, without what `npm run` and jest add to it: nothing of the checkout may be found by accident. */
export const ENVIRONMENT = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache|userconfig)$)|NODE_(PATH|ENV)$|GIT_|INIT_CWD)/.test(name),
    ),
  ),
  PATH: process.env
    .PATH!.split(path.delimiter)
    .filter((folder) => !folder.endsWith(path.join('node_modules', '.bin')))
    .join(path.delimiter),
};

export function attempt(cwd: string, [program, ...args]: string[], env: NodeJS.ProcessEnv = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...ENVIRONMENT, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
    timeout: 1_200_000,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** Runs a command that must succeed, and returns its standard output. */
export function run(cwd: string, command: string[], env?: NodeJS.ProcessEnv): string {
  const { status, stdout, stderr } = attempt(cwd, command, env);
  if (status !== 0) throw new Error(`${command.join(' ')} exited with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

export function write(folder: string, files: Record<string, string | object>): void {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

export function commitAll(folder: string): void {
  const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false'];
  for (const args of ['init', 'add --all', 'commit --no-verify --message=Test']) run(folder, [...git, ...args.split(' ')]);
}

/** Makes a repository of the working tree, so that neither the checkout's HEAD nor uncommitted work matters. */
export function copyCheckout(to: string): void {
  const files = run(ROOT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const file of files.filter((name) => name && fs.existsSync(path.join(ROOT, name)))) {
    fs.cpSync(path.join(ROOT, file), path.join(to, file));
  }
  commitAll(to);
}

export function tarball(): string {
  const file = path.join(ROOT, 'dist', 'js', `${MANIFEST.name}@${MANIFEST.version}.jsii.tgz`);
  if (!fs.existsSync(file)) throw new Error(`${file} is missing; run "npm run package:js"`);
  return file;
}

export function unpack(file: string): string {
  const folder = scratch();
  run(folder, ['tar', '--extract', '--strip-components=1', '--file', file]);
  return folder;
}

export function differingFiles(one: string, other: string): string[] {
  const [ours, theirs] = [readTree(one), readTree(other)];
  return Object.keys({ ...ours, ...theirs }).filter((file) => ours[file] !== theirs[file]);
}
