import { spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { buildSync } from 'esbuild';
import { fileOf, folderOf, SERVICE, streamOf } from './run';
import { addObject, scratch, synth, testApp } from '../helpers';
import { ROOT } from '../samples';

const main = path.join(scratch(), 'main.js');
const manifests = fileOf(streamOf([SERVICE]));
beforeAll(() => buildSync({ entryPoints: [path.join(ROOT, 'src/cli/main.ts')], bundle: true, platform: 'node', outfile: main }));

const shell = (script: string, ...args: string[]) => spawnSync('sh', ['-c', script, process.execPath, main, ...args], { encoding: 'utf8' });
const LOST = { status: 2, stderr: expect.stringContaining('standard output could not be written') };

function output() {
  const { app, chart } = testApp();
  addObject(chart, 'v1', 'ConfigMap', 'a');
  synth(app);
  return app.outdir;
}

(fs.existsSync('/dev/full') ? test : test.skip).each([
  ['check', () => [manifests]],
  ['explain', () => ['https://shop.example.com/', manifests]],
  ['graph', () => [manifests]],
  ['publish', () => [output(), folderOf({ '.git/HEAD': '' })]],
  ['--help', () => []],
])('%s exits with 2 if its output cannot be written (needs /dev/full)', (command, args) => {
  expect(shell('"$0" "$@" > /dev/full', command, ...args())).toMatchObject(LOST);
});

test('a report reaches a file whole, or the exit code is 2', () => {
  const report = path.join(scratch(), 'report.sarif');
  expect(shell(`"$0" "$@" > "${report}"`, 'check', manifests, '--format=sarif').status).toBe(0);
  expect(JSON.parse(fs.readFileSync(report, 'utf8')).version).toBe('2.1.0');
  expect(shell(`ulimit -f 1; "$0" "$@" > "${report}"`, 'check', manifests, '--format=sarif')).toMatchObject(LOST);
});

test('an unknown option is named, with the way to the list', () => {
  const stderr = "Unknown option '--dry-run'; `keelson publish --help` lists the options\n";
  expect(shell('"$0" "$@"', 'publish', 'a', 'b', '--dry-run')).toMatchObject({ status: 2, stderr });
});
