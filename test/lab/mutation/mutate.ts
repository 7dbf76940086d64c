// Single slips in a manifest. The operators know nothing of Kubernetes or of Keelson's rules: only maps, lists, text and numbers.
import { groupBy } from '../../../src/common/objects';
import { Manifest } from '../api';
import { Dice } from '../mesh/scenarios/dice';

type Path = readonly (string | number)[];

/** A value in a manifest, and where it hangs. */
interface Spot {
  readonly path: Path;
  readonly parent: any;
  readonly key: string | number;
  readonly value: any;
}

interface Context {
  readonly dice: Dice;
  /** Every spot of the same manifest. */
  readonly spots: readonly Spot[];
  /** Every field of every manifest. */
  readonly borrowable: readonly Spot[];
}

interface Operator {
  readonly name: string;
  suits(spot: Spot): boolean;
  apply(spot: Spot, context: Context): void;
}

export interface Mutant {
  readonly manifest: Manifest;
  /** Says what was done where. */
  readonly title: string;
}

/** These choose the URL, so a slip in them never reaches validation. */
const ADDRESS = new Set(['apiVersion', 'kind', 'metadata', 'metadata.namespace']);

const anything = () => true;
const isText = ({ value }: Spot) => typeof value === 'string' && value !== '';
const isNumber = ({ value }: Spot) => typeof value === 'number';
const isList = ({ value }: Spot) => Array.isArray(value);
const isMap = ({ value }: Spot) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isScalar = ({ value }: Spot) => typeof value !== 'object';
const isField = ({ key }: Spot) => typeof key === 'string';

function spotsOf(parent: any, path: Path = []): Spot[] {
  if (typeof parent !== 'object' || parent === null) return [];
  const entries: [string | number, unknown][] = Array.isArray(parent) ? [...parent.entries()] : Object.entries(parent);
  return entries.flatMap(([key, value]) => [{ path: [...path, key], parent, key, value }, ...spotsOf(value, [...path, key])]);
}

const copyOf = <T>(value: T): T => JSON.parse(JSON.stringify(value));

function misspelt(word: string, dice: Dice): string {
  const at = dice.below(word.length);
  const [head, letter, tail] = [word.slice(0, at), word[at], word.slice(at + 1)];
  return dice.pick([head + tail, head + letter + letter + tail, head + tail.slice(0, 1) + letter + tail.slice(1)]);
}

function recased(word: string, dice: Dice): string {
  const others = [word.toUpperCase(), word.toLowerCase(), word[0].toUpperCase() + word.slice(1)].filter((other) => other !== word);
  return others.length > 0 ? dice.pick(others) : word;
}

function punctuated(word: string, dice: Dice): string {
  const at = dice.pick([0, word.length, dice.below(word.length)]);
  return word.slice(0, at) + dice.pick([...' _-./:*,=@%']) + word.slice(at);
}

function retyped(value: unknown, dice: Dice): unknown {
  if (Array.isArray(value)) return value[0] ?? {};
  if (typeof value === 'object') return [value];
  if (typeof value === 'string') return dice.pick([Number(value) || 1, true, [value]]);
  return String(value);
}

function remove({ parent, key }: Spot): void {
  if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
}

function replacing(name: string, suits: Operator['suits'], change: (value: any, dice: Dice) => unknown): Operator {
  return { name, suits, apply: ({ parent, key, value }, { dice }) => (parent[key] = change(value, dice)) };
}

function renaming(name: string, change: (key: string, dice: Dice) => string): Operator {
  return {
    name,
    suits: isField,
    apply(spot, { dice }) {
      remove(spot);
      spot.parent[change(String(spot.key), dice)] = spot.value;
    },
  };
}

/** The name of the field that holds a value, or that holds its list. */
const holderOf = (path: Path) => path.filter((step) => typeof step === 'string').pop();

const OPERATORS: readonly Operator[] = [
  { name: 'drop', suits: anything, apply: remove },
  renaming('misspell the key', misspelt),
  renaming('recase the key', recased),
  renaming('punctuate the key', punctuated),
  replacing('retype', anything, retyped),
  replacing('null', anything, () => null),
  replacing('empty text', isText, () => ''),
  replacing('empty list', isList, () => []),
  replacing('empty map', isMap, () => ({})),
  replacing('misspell', isText, misspelt),
  replacing('recase', isText, recased),
  replacing('punctuate', isText, punctuated),
  replacing('lengthen', isText, (text, dice) => text.padEnd(dice.pick([16, 64, 254]) + text.length, text)),
  replacing(
    'negate',
    (spot) => isNumber(spot) || /^\d/.test(spot.value),
    (value) => (typeof value === 'number' ? -value : `-${value}`),
  ),
  replacing('rescale', isNumber, (value, dice) => dice.pick([0, value + 0.5, value * 1000, value + 2 ** 31])),
  replacing(
    'flip',
    ({ value }) => typeof value === 'boolean',
    (value) => !value,
  ),
  {
    name: 'repeat',
    suits: (spot) => !isField(spot),
    apply: ({ parent, value }) => parent.push(copyOf(value)),
  },
  {
    name: 'swap',
    suits: isScalar,
    apply(spot, { dice, spots }) {
      const other = dice.pick(spots.filter(({ value }) => typeof value === typeof spot.value));
      spot.parent[spot.key] = other.value;
      other.parent[other.key] = spot.value;
    },
  },
  {
    name: 'outdent',
    suits: (spot) => isField(spot) && spot.path.length > 2 && typeof spot.path.at(-2) === 'string',
    apply(spot, { spots }) {
      remove(spot);
      spots.find(({ value }) => value === spot.parent)!.parent[spot.key] = spot.value;
    },
  },
  {
    name: 'add a field from elsewhere',
    suits: isMap,
    apply({ value, path }, { dice, borrowable }) {
      const akin = borrowable.filter((field) => holderOf(field.path.slice(0, -1)) === holderOf(path) && !(field.key in value));
      const field = dice.pick(akin.length > 0 ? akin : borrowable);
      value[field.key] = copyOf(field.value);
    },
  },
  {
    name: 'take the value from elsewhere',
    suits: isField,
    apply({ parent, key }, { dice, borrowable }) {
      parent[key] = copyOf(dice.pick(borrowable.filter((field) => field.key === key)).value);
    },
  },
];

/** Different mutants, each one slip away from one of the originals. Each field of a kind is as likely as any other, however often it occurs. */
export function mutants(originals: readonly Manifest[], seed: string, count: number): Mutant[] {
  const dice = new Dice(seed);
  const mutableSpots = (manifest: Manifest) => spotsOf(manifest).filter(({ path }) => !ADDRESS.has(path.join('.')));
  const everySpot = originals.flatMap((original) => mutableSpots(original).map((spot, index) => ({ original, spot, index })));
  const borrowable = everySpot.map(({ spot }) => spot).filter(isField);

  const fields = [
    ...groupBy(everySpot, ({ original, spot }) => [original.kind, ...spot.path.filter((step) => typeof step === 'string')].join()).values(),
  ];

  const seen = new Set(originals.map((original) => JSON.stringify(original)));
  const made: Mutant[] = [];
  while (made.length < count) {
    const { original, index } = dice.pick(dice.pick(fields));
    const manifest = copyOf(original);
    const spots = mutableSpots(manifest);
    const spot = spots[index];
    const operator = dice.pick(OPERATORS.filter(({ suits }) => suits(spot)));
    operator.apply(spot, { dice, spots, borrowable });

    const text = JSON.stringify(manifest);
    if (seen.has(text)) continue;
    seen.add(text);
    made.push({ manifest, title: `${original.kind} ${original.metadata.name}: ${operator.name} at ${spot.path.join('.')}` });
  }
  return made;
}
