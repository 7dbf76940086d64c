import * as fs from 'fs';
import * as path from 'path';
import { gzipSync } from 'zlib';
import { attempt, commitAll, run, write } from './project';
import { scratch } from '../helpers';
import { ROOT } from '../samples';

// The real script, jsii and jsii-diff, on a library that compiles in seconds.
const API = `
export class Kept { public size(): number { return 1; } }
/** @experimental */
export class Trial { public stop(): void {} }
export interface IPlugin { start(): void; }
`;

const library = scratch();
const tools = { PATH: `${path.join(ROOT, 'node_modules', '.bin')}${path.delimiter}${process.env.PATH}` };
const compat = (...args: string[]) => attempt(library, ['tsx', path.join(ROOT, 'projenrc', 'compat.ts'), ...args], tools);

beforeAll(() => {
  write(library, { '.gitignore': '/lib\n/node_modules\n.jsii\ntsconfig.json\n' });
  commitAll(library);
  run(library, ['git', 'tag', 'empty']);
  write(library, {
    'package.json': {
      name: 'library',
      version: '1.0.0',
      license: 'Apache-2.0',
      author: { name: 'Test' },
      repository: { url: 'https://example.com/library.git' },
      main: 'lib/index.js',
      types: 'lib/index.d.ts',
      scripts: { 'pre-compile': 'exit 0', compile: 'jsii', prepare: 'jsii' },
      jsii: { outdir: 'dist', targets: {}, tsc: { rootDir: 'src', outDir: 'lib', types: [] } },
    },
    'package-lock.json': { lockfileVersion: 3 },
    'src/index.ts': "export * as sub from './sub';",
    'src/sub/index.ts': API,
  });
  fs.mkdirSync(path.join(library, 'node_modules'));
  commitAll(library);
  run(library, ['git', 'tag', '--no-sign', 'v1']);
});

test('an addition is compatible', () => {
  write(library, { 'src/sub/index.ts': `${API}export class Added {}` });
  expect(compat('v1')).toMatchObject({ status: 0, stdout: 'The API is compatible with v1.\n' });
});

test.each([
  ['a changed type in a submodule', 'number { return 1; }', "string { return ''; }", /err .*sub\.Kept\.size/],
  ['a removal from an experimental class', 'public stop(): void {}', '', /err .*sub\.Trial\.stop.*removed/],
  ['a new method that users would have to implement', 'start(): void;', 'start(): void; end(): void;', /err .*sub\.IPlugin.*end/],
])('%s is a break', (_, from, to, message) => {
  write(library, { 'src/sub/index.ts': API.replace(from, to) });
  expect(compat('v1')).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});

test("a release's kept assembly is used in place of a build", () => {
  const commit = run(library, ['git', 'rev-parse', 'v1']).trim();
  const cached = path.join(library, 'node_modules', '.cache', 'keelson', 'api', `${commit}.jsii`);
  const kept = path.join(library, 'test', 'golden', 'releases', `${commit}.jsii.gz`);
  fs.mkdirSync(path.dirname(kept), { recursive: true });
  fs.writeFileSync(kept, gzipSync(fs.readFileSync(cached)));
  fs.rmSync(cached);

  write(library, { 'src/sub/index.ts': API.replace('class Kept', 'class Renamed') });
  expect(compat('v1')).toMatchObject({ status: 1, stderr: expect.stringMatching(/err .*sub\.Kept.*removed/) });
  expect(fs.existsSync(cached)).toBe(false);
});

test('a tree that does not compile is not compared with its last assembly', () => {
  write(library, { 'src/sub/index.ts': 'export class {' });
  expect(compat('v1')).toMatchObject({ status: 2, stderr: expect.stringContaining('nothing was compared') });
});

test.each([
  [[], 'usage: npm run compat -- REF'],
  [['v9'], '"v9" is no commit of this repository'],
  [['--all'], '"--all" is no commit of this repository'],
  [['empty'], 'empty has no jsii package'],
])('the arguments %j are refused', (args, message) => {
  expect(compat(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
