import { execFileSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { joinModules } from '../../projenrc/join-modules';
import { readTree, scratch } from '../helpers';

/** Shaped as the compiler writes them. */
const FILES = {
  'package.json': JSON.stringify({
    name: 'sample',
    exports: { './a': { default: './lib/a/index.js' }, './b': { default: './lib/b/index.js' }, './package.json': './package.json' },
    bin: { sample: 'lib/cli/main.js', other: 'scripts/other.sh' },
  }),
  'lib/a/index.js': `const shared_1 = require("../common/shared");
exports.Shared = shared_1.Shared;
exports.folder = shared_1.folder;
exports.late = () => require('./late').answer;
exports.broken = () => require('./broken');`,
  'lib/a/late.js': 'exports.answer = 42;',
  'lib/a/broken.js': 'exports.half = true;\nthrow new Error("cannot load");',
  'lib/b/index.js': 'const shared_1 = require("../common/shared");\nexports.Shared = shared_1.Shared;',
  'lib/common/shared.js': 'const folder_1 = require("./deep");\nexports.folder = folder_1.folder;\nexports.Shared = class Shared {};',
  'lib/common/deep/index.js': 'exports.folder = __dirname; // a comment on the last line',
  'lib/common/unused.js': 'exports.unused = true;',
  'lib/cli/main.js': '#!/usr/bin/env node\nconst a_1 = require("../a");\nconsole.log(a_1.late());',
  'lib/bundles/handler/index.js': 'exports.handler = 1;',
};

const root = fs.realpathSync(scratch());
for (const [file, text] of Object.entries(FILES)) {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), text);
}
joinModules(root);

const node = (...args: string[]) => execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' }).trim();

test('modules that are always loaded together share a file, and those that nothing loads are gone', () => {
  expect(Object.keys(readTree(path.join(root, 'lib'))).sort()).toEqual([
    'a/index.js',
    'b/index.js',
    'bundles/handler/index.js',
    'chunks/a+broken.js',
    'chunks/a+index.js',
    'chunks/a+late.js',
    'chunks/b+index.js',
    'chunks/cli+main.js',
    'chunks/common+shared.js',
    'cli/main.js',
  ]);
});

test('entry points share one copy of a class, under its own name', () => {
  expect(node('-p', "require('sample/a').Shared === require('sample/b').Shared && require('sample/a').Shared.name")).toBe('Shared');
});

test('a module that is required in a function is not read before', () => {
  expect(node('-p', "require('sample/a'); Object.keys(require.cache).some((file) => file.endsWith('late.js'))")).toBe('false');
});

test('a module that throws does so each time', () => {
  const twice = "[1, 2].map(() => { try { require('sample/a').broken() } catch (error) { return error.message } }).join()";
  expect(node('-p', twice)).toBe('cannot load,cannot load');
});

test('a module keeps its folder', () => {
  expect(node('-p', "require('sample/a').folder")).toBe(path.join(root, 'lib/common/deep'));
});

test('an ES module can import by name', () => {
  expect(node('--input-type=module', '-e', "import { late } from 'sample/a'; console.log(late())")).toBe('42');
});

test('a command keeps its first line, and runs', () => {
  expect(fs.readFileSync(path.join(root, 'lib/cli/main.js'), 'utf8')).toMatch(/^#!\/usr\/bin\/env node\n/);
  expect(node('lib/cli/main.js')).toBe('42');
});

test('modules are not joined twice', () => {
  expect(() => joinModules(root)).toThrow('lib/a/index.js is not as the compiler wrote it');
});
