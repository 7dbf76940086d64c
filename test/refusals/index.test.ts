import { spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { buildSync } from 'esbuild';
import { SUBMODULES } from '../../projenrc/layers';
import { scratch } from '../helpers';
import { ROOT } from '../samples';

const cwd = fs.realpathSync(scratch());
const source = (name: string) => JSON.stringify(path.join(ROOT, 'src', name));
beforeAll(() => {
  const contents = `export * from ${source('refusals')}; export * from ${source('common/problems')};`;
  const outfile = path.join(cwd, 'library', 'refusals', 'index.js');
  buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', outfile });
  fs.cpSync(path.join(cwd, 'library'), path.join(cwd, 'copy'), { recursive: true });
});

function endOf(code: string, { file = 'main.js', env = {}, call = 'listRefusals();' } = {}) {
  const load = file.endsWith('.mjs')
    ? "import { listRefusals, problemsError } from './library/refusals/index.js';"
    : "const { listRefusals, problemsError } = require('./library/refusals');";
  fs.writeFileSync(path.join(cwd, file), `${load} ${call}\n${code}`);
  const { status, stderr } = spawnSync(process.execPath, [file], { cwd, env, encoding: 'utf8' });
  return { status, stderr };
}

const REFUSE = "throw problemsError(['[a] one', '[b] two\\n    with a detail']);";
const listAt = (place: string) =>
  `error: [a] one\nerror: [b] two\n    with a detail\n\n2 problems stopped ${place}. Set KEELSON_TRACE=1 for a stack trace.\n`;

test.each([
  ['at the top', REFUSE, 'main.js'],
  ['in a function of a file with an odd name', `(function build() { ${REFUSE} })();`, 'my (v2) main.js'],
  ['in a promise', `Promise.resolve().then(() => { ${REFUSE} });`, 'main.js'],
  ['in an ES module', REFUSE, 'my main.mjs'],
  [
    'as a failed validation',
    "throw new Error('Validation failed with the following errors:\\n  [a] one\\n  [b] two\\n    with a detail');",
    'main.js',
  ],
])('a refusal %s is a list, with the line of the program', (_, code, file) => {
  expect(endOf(code, { file })).toEqual({ status: 1, stderr: listAt(`${file}:2`) });
});

test('the program goes no further, though it has work waiting', () => {
  const waiting = "setImmediate(() => console.error('later')); process.on('beforeExit', () => console.error('synth'));";
  expect(endOf(`${waiting} ${REFUSE}`)).toEqual({ status: 1, stderr: listAt('main.js:2') });
});

test('a long list is printed whole', () => {
  const { stderr } = endOf("throw problemsError(Array(2000).fill('x'.repeat(200)));");
  expect(stderr).toMatch(/\n2000 problems stopped/);
});

test('a program can catch it, as an ordinary error', () => {
  const code = "try { throw problemsError(['[a] one']); } catch (error) { console.error(String(error), error.stack.includes('main.js')); }";
  expect(endOf(code)).toEqual({ status: 0, stderr: 'Error: [a] one true\n' });
});

test("a program's own handler decides how it ends", () => {
  expect(endOf(`process.on('uncaughtException', () => { process.exitCode = 7; }); ${REFUSE}`)).toEqual({ status: 7, stderr: '' });
});

test.each([
  ["the program's own error", "throw new Error('[a] one');", {}],
  ['a refusal under KEELSON_TRACE', REFUSE, { KEELSON_TRACE: '1' }],
])('%s keeps its stack trace', (_, code, env) => {
  expect(endOf(code, { env })).toEqual({ status: 1, stderr: expect.stringMatching(/^ +at .*main\.js:2/m) });
});

test.each([
  ['an error', "throw new TypeError('mine');"],
  ['a rejection', "Promise.reject(new Error('mine'));"],
  ['what is no error', 'throw null;'],
  ['a refusal that a capture callback takes', `process.setUncaughtExceptionCaptureCallback(() => process.exit(5)); ${REFUSE}`],
  ['a refusal in a promise, with a handler', `process.on('unhandledRejection', () => process.exit(6)); (async () => { ${REFUSE} })();`],
])('%s ends the program as it would without the call', (_, code) => {
  expect(endOf(code)).toEqual(endOf(code, { call: '' }));
});

test("the program's exit handlers run, and may change the code", () => {
  const code = `process.on('exit', (code) => { process.exitCode = code + 2; }); ${REFUSE}`;
  expect([endOf(code).status, endOf(code, { call: '' }).status]).toEqual([3, 3]);
});

test('two copies of the package print one list', () => {
  const call = "require('./copy/refusals').listRefusals(); listRefusals();";
  expect(endOf(REFUSE, { call }).stderr.match(/error: \[a\]|stopped/g)).toEqual(['error: [a]', 'stopped']);
});

test('importing the library installs no handler', () => {
  const on = jest.spyOn(process, 'on');
  for (const name of [...SUBMODULES, 'refusals']) jest.requireActual(`../../src/${name}`);
  expect(on.mock.calls.map(([event]) => String(event)).filter((event) => event.startsWith('uncaught'))).toEqual([]);
  on.mockRestore();
});
