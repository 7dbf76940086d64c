// The parts from which the demands of Istio's validator are put together. A sound value costs no message and no path.
import { nearMatch } from '../../../../common/near-match';
import { show } from '../../../../common/problems';
import { FieldPath } from '../../../../manifest/schema/flaw';

export interface Refusal {
  readonly path: FieldPath;
  /** What is at that path. It completes "has". */
  readonly found: string;
  readonly remedy: string;
}

export type Constraint<T> = (value: T) => readonly Refusal[];

/** The type of a field, or of an item of a list. */
export type Field<T, Name extends keyof T> = NonNullable<T[Name]>;
export type Item<T, Name extends keyof T> = Field<T, Name> extends readonly (infer One)[] ? One : never;

type FieldConstraints<T> = { readonly [Name in keyof T]?: Constraint<Field<T, Name>> };

export const ACCEPTED: readonly Refusal[] = [];

export function refuse(found: string, remedy: string, ...path: FieldPath): readonly Refusal[] {
  return [{ path, found, remedy }];
}

/** @param step the field or index below which the later refusals lie */
function joined(earlier: readonly Refusal[], later: readonly Refusal[], step?: string | number): readonly Refusal[] {
  if (later.length === 0) return earlier;
  if (step === undefined) return [...earlier, ...later];
  return [...earlier, ...later.map((refusal) => ({ ...refusal, path: [step, ...refusal.path] }))];
}

/** Istio cannot tell an empty text or list from one that is left out. */
export function isSet(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return value !== undefined && value !== '';
}

export function all<T>(...constraints: NoInfer<Constraint<T>>[]): Constraint<T> {
  if (constraints.length === 1) return constraints[0];
  return (value) => {
    let refusals = ACCEPTED;
    for (const constraint of constraints) refusals = joined(refusals, constraint(value));
    return refusals;
  };
}

/** Constraints on the fields that are set, and then on the map as a whole. */
export function fields<T extends object>(byName: NoInfer<FieldConstraints<T>>, ...ofWhole: NoInfer<Constraint<T>>[]): Constraint<T> {
  const constraints = new Map(Object.entries(byName) as [string, Constraint<unknown>][]);
  const ofFields = (map: T) => {
    let refusals = ACCEPTED;
    for (const name in map) {
      const constraint = constraints.get(name);
      if (constraint && isSet(map[name])) refusals = joined(refusals, constraint(map[name]), name);
    }
    return refusals;
  };
  return all(ofFields, ...ofWhole);
}

export function each<T>(constraint: Constraint<T>): Constraint<readonly T[]> {
  return (list) => list.reduce((refusals, item, index) => joined(refusals, constraint(item), index), ACCEPTED);
}

export function eachKey(constraint: Constraint<string>): Constraint<object> {
  return (map) => Object.keys(map).flatMap(constraint);
}

export function eachValue<T>(constraint: Constraint<T>): Constraint<Readonly<Record<string, T>>> {
  return (map) => Object.entries(map).reduce((refusals, [key, value]) => joined(refusals, constraint(value), key), ACCEPTED);
}

export function when<T>(applies: (value: T) => unknown, ...constraints: NoInfer<Constraint<T>>[]): Constraint<T> {
  const constraint = all<T>(...constraints);
  return (value) => (applies(value) ? constraint(value) : ACCEPTED);
}

/** @param expected completes "write" */
export function format<T>(isValid: (value: T) => boolean, expected: string): Constraint<T> {
  return (value) => (isValid(value) ? ACCEPTED : refuse(show(value), `write ${expected}`));
}

/** Like `format`, where the value is too long to show, or may be a secret. */
export function demand<T>(holds: (value: T) => boolean, found: string, remedy: string): Constraint<T> {
  return (value) => (holds(value) ? ACCEPTED : refuse(found, remedy));
}

export function oneOf(choices: readonly string[]): Constraint<string> {
  return (value) => {
    if (choices.includes(value)) return ACCEPTED;
    return refuse(show(value), `write ${nearMatch(value, choices) ?? `one of ${choices.join(', ')}`}`);
  };
}

/** At least one of these fields is set. */
export function needs<T>(...names: NoInfer<keyof T & string>[]): Constraint<T> {
  return (map) => {
    if (names.some((name) => isSet(map[name]))) return ACCEPTED;
    return names.length === 1 ? refuse(`no ${names[0]}`, 'set it') : refuse(`none of ${names.join(', ')}`, 'set one of them');
  };
}

/** For required fields. The schema reports those that are left out. */
export function notBlank<T>(...names: NoInfer<keyof T & string>[]): Constraint<T> {
  return (map) => {
    const blank = names.find((name) => map[name] === '');
    return blank ? refuse(`an empty ${blank}`, 'fill it in') : ACCEPTED;
  };
}

/** At most one of these fields is set. */
export function exclusive<T>(...names: NoInfer<keyof T & string>[]): Constraint<T> {
  return (map) => {
    const given = names.filter((name) => isSet(map[name]));
    return given.length > 1 ? refuse(`both ${given[0]} and ${given[1]}`, 'remove one of them') : ACCEPTED;
  };
}

/** @param circumstance such as `on a plain TCP port` */
export function forbids<T>(circumstance: string, ...names: NoInfer<keyof T & string>[]): Constraint<T> {
  return (map) => names.filter((name) => isSet(map[name])).flatMap((name) => refuse(`${name} ${circumstance}`, `remove ${name}`));
}

export function unique<T>(what: string, keyOf: (item: T) => unknown): Constraint<readonly T[]> {
  return (list) => {
    if (list.length < 2) return ACCEPTED;
    const seen = new Set<unknown>();
    for (const key of list.map(keyOf)) {
      if (key !== undefined && seen.has(key)) return refuse(`the ${what} ${show(key)} twice`, 'change or remove one of them');
      seen.add(key);
    }
    return ACCEPTED;
  };
}

/** A map with something in it. Fields that are newer than Keelson count too. */
export const filled: Constraint<object> = demand((map) => Object.values(map).some(isSet), 'nothing', 'fill it in, or remove it');
