import { spawnSync } from 'child_process';
import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { buildSync } from 'esbuild';
import { platformOf, SHAPE_NAMES } from './shapes';
import { graph } from '../../src/analysis/graph';
import { runRules } from '../../src/checks/rule';
import { RULES } from '../../src/checks/rules';
import { toYaml } from '../../src/common/yaml';
import { Snapshot } from '../../src/manifest/snapshot';
import { readInput } from '../../src/sources/input';
import { linkedPlatform } from '../cli/linked-platform';
import { snapshotOf } from '../snapshot';

const SIZES = [5_000, 50_000];
const APPS = 1_000;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-bench-'));
const program = path.join(folder, 'keelson.js');

const LAYOUTS: Record<string, (objects: object[]) => string[]> = {
  'one stream': (objects) => [objects.map((object) => toYaml(object)).join('---\n')],
  'one List': (items) => [toYaml({ apiVersion: 'v1', kind: 'List', items })],
  'a file each': (objects) => objects.map((object) => toYaml(object)),
};

function measure(layout: string, size: number) {
  const input = path.join(folder, `${layout} ${size}`);
  fs.mkdirSync(input);
  LAYOUTS[layout](linkedPlatform(size)).forEach((text, index) => fs.writeFileSync(path.join(input, `${index}.yaml`), text));
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, 'check', input], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`the platform should be clean: ${stderr}${stdout.slice(0, 2000)}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  console.log(
    `${layout}, ${size} objects: ${seconds.toFixed(2)} s, ${((userCPUTime + systemCPUTime) / 1e6).toFixed(2)} s of CPU, ${Math.round(maxRSS / 1024)} MiB`,
  );
}

/** An index is charged to the first rule that asks for it. */
function timesOfRules(snapshot: Snapshot) {
  return RULES.map((rule) => {
    const start = performance.now();
    runRules([rule], snapshot);
    return performance.now() - start;
  });
}

/** The least CPU time of three, in milliseconds, for all rules and the graph. Each try has a new snapshot, so nothing is remembered. */
function timeOfShape(shape: string, apps: number) {
  const manifests = platformOf(shape, apps);
  const times = [1, 2, 3].map(() => {
    const snapshot = snapshotOf(manifests);
    const start = process.cpuUsage();
    runRules(RULES, snapshot);
    graph(snapshot);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

/** Four times the applications take four times as long if the checks are linear, and sixteen if they are quadratic. */
function measureGrowth() {
  for (const shape of SHAPE_NAMES) {
    const [small, large] = [APPS, 4 * APPS].map((apps) => timeOfShape(shape, apps));
    console.log(
      `${shape}: ${small.toFixed(0)} ms for ${APPS}, ${large.toFixed(0)} ms for ${4 * APPS}, ${(large / small).toFixed(1)} times`,
    );
  }
}

try {
  measureGrowth();
  const banner = { js: 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));' };
  buildSync({ entryPoints: [path.join(__dirname, '../../src/cli/main.ts')], bundle: true, platform: 'node', outfile: program, banner });
  for (const layout of Object.keys(LAYOUTS)) for (const size of SIZES) measure(layout, size);

  const [small, large] = SIZES.map((size) => timesOfRules(readInput([path.join(folder, `one stream ${size}`)], {}).snapshot));
  const slowest = RULES.map(({ id }, index) => ({ id, index }))
    .sort((one, other) => large[other.index] - large[one.index])
    .slice(0, 8);
  for (const { id, index } of slowest) console.log(`${id}: ${small[index].toFixed(0)} ms, then ${large[index].toFixed(0)} ms`);
} finally {
  fs.rmSync(folder, { recursive: true });
}
