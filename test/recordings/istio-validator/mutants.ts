import * as fc from 'fast-check';
import { append, Data, isPlainObject } from '../../../src/common/objects';

type Path = readonly (string | number)[];

export interface Mutant {
  /** What was changed, for the message of a test. */
  readonly change: string;
  readonly manifest: Data;
}

const NUMBERS = [-1, 0, 1, 101, 404, 70000];

/** Values that are right somewhere, and the slips that people make in them. */
const TEXTS = [
  ...['', '*', '.', '~', 'mesh', 'Web', 'v1.2', 'my_app', 'get', 'HTTPS', 'TCP', 'a, b', '50%', '30', '0s', '1d', '1500us', '2m30s'],
  ...['*.example.com', 'api.*.com', 'example.com:8080', 'https://example.com', 'shop/api', 'a/b/c', '/a/{id}', 'unix:///run/a.sock'],
  ...['10.0.0.1', '10.0.0.1/8', '10.0.0.0/33', 'ISTIO_MUTUAL', 'PASSTHROUGH', 'NONE', 'STATIC', 'DNS_ROUND_ROBIN', 'ALLOW', 'CUSTOM'],
];

function* nodesOf(value: unknown, path: Path): Iterable<{ path: Path; value: unknown }> {
  yield { path, value };
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* nodesOf(item, [...path, index]);
  if (isPlainObject(value)) for (const [key, item] of Object.entries(value)) yield* nodesOf(item, [...path, key]);
}

function placeOf({ kind }: Data, path: Path): string {
  return [kind, ...path.filter((step) => typeof step === 'string')].join('.');
}

/** What a value may become. Nothing stands for its removal. */
function replacementsOf(value: unknown, namesakes: readonly unknown[]): unknown[] {
  if (typeof value === 'string') return [undefined, ...TEXTS, ...namesakes.filter((other) => typeof other === 'string')];
  if (typeof value === 'number') return [undefined, ...NUMBERS];
  if (Array.isArray(value)) return [undefined, [], [...value, value[0]], [...value].reverse()];
  if (!isPlainObject(value)) return [undefined, !value];
  const borrowed = namesakes.filter(isPlainObject).flatMap((other) => Object.entries(other).filter(([key]) => !(key in value)));
  return [undefined, {}, ...borrowed.map(([key, field]) => ({ ...value, [key]: field }))];
}

function replaced(manifest: Data, path: Path, value: unknown): Data {
  const copy = JSON.parse(JSON.stringify(manifest));
  const parent = path.slice(0, -1).reduce((data, step) => data[step], copy);
  const last = path[path.length - 1];
  if (value !== undefined) parent[last] = value;
  else if (Array.isArray(parent)) parent.splice(last as number, 1);
  else delete parent[last];
  return copy;
}

/** Distinct single changes to the specs of some objects, the same for the same seed. Each has a name of its own. */
export function mutantsOf(seeds: readonly Data[], tries: number, seed: number): Mutant[] {
  const nodes = seeds.flatMap((manifest, index) => Array.from(nodesOf(manifest.spec, ['spec']), (node) => ({ manifest, index, ...node })));
  const valuesByPlace = new Map<string, unknown[]>();
  for (const { manifest, path, value } of nodes) append(valuesByPlace, placeOf(manifest, path), value);

  const mutants = new Map<string, Mutant>();
  for (const [which, how] of fc.sample(fc.noBias(fc.tuple(fc.nat(), fc.nat())), { seed, numRuns: tries })) {
    const { manifest, index, path, value } = nodes[which % nodes.length];
    const replacements = replacementsOf(value, valuesByPlace.get(placeOf(manifest, path))!);
    const replacement = replacements[how % replacements.length];
    const change = `${manifest.kind} ${index}: ${path.join('.')} = ${JSON.stringify(replacement)}`;
    // The API server takes an object with no spec, and istioctl does not.
    if (mutants.has(change) || (path.length === 1 && replacement === undefined)) continue;
    const metadata = { name: `mutant-${mutants.size}`, namespace: 'default' };
    mutants.set(change, { change, manifest: { ...replaced(manifest, path, replacement), metadata } });
  }
  return [...mutants.values()];
}
