import { spawnSync } from 'child_process';
import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { buildSync } from 'esbuild';
import { platformOf, SHAPE_NAMES } from './shapes';
import { median, pairs, spread } from './statistics';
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
const DIFF_PAIRS = 5;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-bench-'));
const program = path.join(folder, 'keelson.js');

const LAYOUTS: Record<string, (objects: object[]) => string[]> = {
  'one stream': (objects) => [objects.map((object) => toYaml(object)).join('---\n')],
  'one List': (items) => [toYaml({ apiVersion: 'v1', kind: 'List', items })],
  'a file each': (objects) => objects.map((object) => toYaml(object)),
};

function write(name: string, layout: string, objects: object[]) {
  const input = path.join(folder, name);
  fs.mkdirSync(input);
  LAYOUTS[layout](objects).forEach((text, index) => fs.writeFileSync(path.join(input, `${index}.yaml`), text));
  return input;
}

function timeOf(args: string[], expectedStatus: number) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - start) / 1000;
  if (status !== expectedStatus) throw new Error(`${args[0]} should exit with ${expectedStatus}: ${stderr}${stdout.slice(0, 2000)}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  return { seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, mebibytes: Math.round(maxRSS / 1024) };
}

function measure(layout: string, size: number) {
  const { seconds, cpu, mebibytes } = timeOf(['check', write(`${layout} ${size}`, layout, linkedPlatform(size))], 0);
  console.log(`${layout}, ${size} objects: ${seconds.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU, ${mebibytes} MiB`);
}

function bumpImage({ kind, spec }: any) {
  if (kind === 'Deployment') spec.template.spec.containers[0].image += '1';
}

/** A tenth of the objects each: a new image, a public host, a new caller, weaker mutual TLS, and a route that breaks. */
function changeEverywhere(manifest: any) {
  const { kind, metadata, spec } = manifest;
  bumpImage(manifest);
  if (kind === 'Ingress') metadata.annotations['alb.ingress.kubernetes.io/scheme'] = 'internet-facing';
  if (kind === 'AuthorizationPolicy') spec.rules.push({ from: [{ source: { namespaces: ['team-0'] } }] });
  if (kind === 'PeerAuthentication') spec.mtls.mode = 'PERMISSIVE';
  if (kind === 'NetworkPolicy') spec.ingress[0].ports[0].port = 9091;
}

const CHANGES: [name: string, change: (objects: any[]) => void, status: number][] = [
  ['one image', (objects) => bumpImage(objects.filter(({ kind }) => kind === 'Deployment').at(-1)), 0],
  ['half of the objects', (objects) => objects.forEach(changeEverywhere), 1],
];

/** The CPU time of a diff over that of one check, which a busy machine changes less than it does either time. */
function measureDiff(layout: string, size: number) {
  const before = write(`before ${layout}`, layout, linkedPlatform(size));
  for (const [name, change, status] of CHANGES) {
    const objects = linkedPlatform(size);
    change(objects);
    const after = write(`${name} ${layout}`, layout, objects);
    const times = pairs(
      DIFF_PAIRS,
      () => timeOf(['diff', before, after], status).cpu,
      () => timeOf(['check', before], 0).cpu,
    );
    const [diffs, checks] = [0, 1].map((side) => median(times.map((pair) => pair[side])).toFixed(2));
    const ratios = times.map(([diff, check]) => diff / check);
    console.log(`diff of ${name}, ${layout}, ${size} objects: ${spread(ratios, 2, 'times')} a check, ${diffs} against ${checks} s of CPU`);
  }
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

function measureCheck() {
  measureGrowth();
  for (const layout of Object.keys(LAYOUTS)) for (const size of SIZES) measure(layout, size);

  const [small, large] = SIZES.map((size) => timesOfRules(readInput([path.join(folder, `one stream ${size}`)], {}).snapshot));
  const slowest = RULES.map(({ id }, index) => ({ id, index }))
    .sort((one, other) => large[other.index] - large[one.index])
    .slice(0, 8);
  for (const { id, index } of slowest) console.log(`${id}: ${small[index].toFixed(0)} ms, then ${large[index].toFixed(0)} ms`);
}

try {
  const banner = { js: 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));' };
  buildSync({ entryPoints: [path.join(__dirname, '../../src/cli/main.ts')], bundle: true, platform: 'node', outfile: program, banner });
  if (!process.argv.includes('--only-diff')) measureCheck();
  for (const layout of ['one stream', 'a file each']) measureDiff(layout, SIZES[0]);
} finally {
  fs.rmSync(folder, { recursive: true });
}
