// Builds the Python distributions in dist/python: what jsii-pacmak generates, and the modules in python/.
import { execFileSync } from 'child_process';
import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { structs } from './assembly';
import { SUBMODULES } from './layers';

const ROOT = path.join(__dirname, '..');
/** The build tools that jsii-pacmak itself would use. */
const TOOLS = path.join(ROOT, 'node_modules', 'jsii-pacmak', 'lib', 'targets', 'python', 'requirements-dev.txt');

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { cwd: ROOT, stdio: 'inherit' });
}

function copyModules(folder: string): void {
  for (const file of ['_struct_dicts.py', 'refusals.py']) fs.copyFileSync(path.join(__dirname, 'python', file), path.join(folder, file));
}

function replaceCommands(folder: string): void {
  const commands = path.join(folder, '_jsii', 'bin');
  for (const name of fs.readdirSync(commands)) fs.copyFileSync(path.join(__dirname, 'python', 'command.py'), path.join(commands, name));
}

function addStructDicts(folder: string): void {
  const table = Object.fromEntries([...structs()].map(([name, members]) => [name, Object.fromEntries(members)]));
  const literal = JSON.stringify(table, (_key, value) => value ?? null).replace(/:null/g, ':None');
  fs.writeFileSync(path.join(folder, '_structs.py'), `STRUCTS = ${literal}\n`);
  for (const name of SUBMODULES) {
    const call = `\nfrom .._struct_dicts import accept_dicts as _accept_dicts\n\n_accept_dicts("${name}", globals())\n`;
    fs.appendFileSync(path.join(folder, name, '__init__.py'), call);
  }
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-pacmak-'));
try {
  const source = path.join(scratch, 'python');
  run('jsii-pacmak', '--target', 'python', '--code-only', '--outdir', scratch);
  const folder = path.join(source, 'src', 'cdk8s_keelson');
  copyModules(folder);
  addStructDicts(folder);
  replaceCommands(folder);

  const python = path.join(scratch, 'venv', 'bin', 'python');
  run('python3', '-m', 'venv', path.join(scratch, 'venv'));
  run(python, '-m', 'pip', 'install', '--quiet', '--no-input', '--no-compile', '-r', TOOLS);
  const output = path.join(ROOT, 'dist', 'python');
  run(python, '-m', 'build', '--outdir', output, source);
  run(python, '-m', 'twine', 'check', ...fs.readdirSync(output).map((file) => path.join(output, file)));
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
