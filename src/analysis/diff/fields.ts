// Where two versions of an object differ. Only the names of fields are told, since any value may be a secret.
import { Pair } from './change';
import { firstDifference, isPlainObject } from '../../common/objects';

/** A key with anything else in it may be a slip of the colon, and hold a value. */
const PLAIN_KEY = /^[\w./-]+$/;

/** Such as `spec.replicas`, and `stage` if that differs. */
export function changedFields({ before, after }: Pair): string[] {
  const stage = before.stage === after.stage ? [] : ['stage'];
  return [...stage, ...differingPaths(before.manifest, after.manifest)];
}

/** The items of a list are told apart by their names, as in `containers[web].image`. A list without names differs as a whole. */
export function differingPaths(one: unknown, other: unknown, path: string = ''): string[] {
  if (firstDifference(one, other) === undefined) return [];
  const [earlier, later] = [membersOf(one), membersOf(other)];
  if (!earlier || !later || Array.isArray(one) !== Array.isArray(other)) return [path];

  const below = (key: string): string => {
    // In `{ password: a,b }`, the end of the value is read as a key that has none.
    const hasNoValue = [earlier, later].every((members) => (members.get(key) ?? '') === '');
    const shown = PLAIN_KEY.test(key) && !hasNoValue ? key : '*';
    if (Array.isArray(one)) return `${path}[${shown}]`;
    return path ? `${path}.${shown}` : shown;
  };
  const keys = [...new Set([...earlier.keys(), ...later.keys()])].sort();
  const paths = keys.flatMap((key) => {
    const isInBoth = earlier.has(key) && later.has(key);
    return isInBoth ? differingPaths(earlier.get(key), later.get(key), below(key)) : [below(key)];
  });
  return paths.length > 0 ? [...new Set(paths)] : [path];
}

function membersOf(value: unknown): Map<string, unknown> | undefined {
  if (isPlainObject(value)) return new Map(Object.entries(value));
  if (!Array.isArray(value) || !value.every((item) => typeof item?.name === 'string')) return undefined;
  const byName = new Map<string, unknown>(value.map((item) => [item.name, item]));
  return byName.size === value.length ? byName : undefined;
}
