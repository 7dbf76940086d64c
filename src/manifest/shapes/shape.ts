import { isPlainObject } from '../../common/objects';

/**
 * The types of the fields that Keelson reads. `[x]` is a list of x, and the key `*` stands for every key of a map.
 * A shape is both checked at run time, by `fit`, and known to the compiler, by `Typed`.
 */
export type Shape = keyof Leaves | readonly [Shape] | { readonly [field: string]: Shape };

interface Leaves {
  text: string;
  integer: number;
  number: number;
  flag: boolean;
  port: number | string;
  map: Readonly<Record<string, unknown>>;
}

/** The data that a shape describes. Users may leave out any field. */
export type Typed<S> = S extends keyof Leaves
  ? Leaves[S]
  : S extends readonly [infer Item]
    ? readonly Typed<Item>[]
    : S extends { readonly '*': infer Value }
      ? Readonly<Record<string, Typed<Value>>>
      : { readonly [Field in keyof S]?: Typed<S[Field]> };

export type FieldPath = readonly (string | number)[];

/** A field of the wrong type. It never holds the value, which may be a secret. */
export interface Misfit {
  readonly path: FieldPath;
  readonly problem: string;
  readonly remedy: string;
}

const isInteger = (value: unknown): boolean => Number.isInteger(value) || typeof value === 'bigint';

const LEAVES: Record<keyof Leaves, { readonly words: string; fits(value: unknown): boolean }> = {
  text: { words: 'text', fits: (value) => typeof value === 'string' },
  integer: { words: 'a whole number', fits: isInteger },
  number: { words: 'a number', fits: (value) => typeof value === 'number' },
  flag: { words: 'true or false', fits: (value) => typeof value === 'boolean' },
  port: { words: "a port's number or name", fits: (value) => isInteger(value) || typeof value === 'string' },
  map: { words: 'a map', fits: isPlainObject },
};

/** What Flux, SOPS or Argo CD's Vault plugin replaces on the way to the cluster, with a value of any type. */
const REPLACED_LATER = /^(\$\{.*\}|ENC\[.*\]|<path:.*>)$/;

/**
 * Gives data the types of a shape, and lists the fields that had others. Those are left out of the result, except that a
 * number or a boolean stands in for text. Empty fields are read as the API server reads them. The data is not changed.
 */
export function fit<S extends Shape>(data: unknown, shape: S): { value: Typed<S> | undefined; misfits: Misfit[] } {
  const walk = new Walk();
  const value = data == null ? undefined : walk.fit(data, shape);
  return { value: value as Typed<S> | undefined, misfits: walk.misfits };
}

/** Like `fit`, for data that no API server checks, such as Helm values. */
export function fitted<S extends { readonly [field: string]: Shape }>(data: unknown, shape: S): Typed<S> {
  return fit(data, shape).value ?? ({} as Typed<S>);
}

class Walk {
  public readonly misfits: Misfit[] = [];
  private readonly path: (string | number)[] = [];

  /** Returns the very value that it was given if nothing in it had to change. */
  public fit(value: unknown, shape: Shape): unknown {
    if (typeof shape === 'string') return this.fitLeaf(value, shape);
    if (isListShape(shape)) return Array.isArray(value) ? this.fitList(value, shape[0]) : this.refuse(value, 'a list');
    return isPlainObject(value) ? this.fitMap(value, shape) : this.refuse(value, 'a map');
  }

  private fitLeaf(value: unknown, leaf: keyof Leaves): unknown {
    if (LEAVES[leaf].fits(value)) return typeof value === 'bigint' ? Number(value) : value;
    if (leaf === 'text' && value === null) return '';
    this.refuse(value, LEAVES[leaf].words);
    return leaf === 'text' && typeof value !== 'object' ? String(value) : undefined;
  }

  private fitList(list: readonly unknown[], shape: Shape): readonly unknown[] {
    const items = list.map((item, index) => this.fitAt(index, item ?? null, shape));
    const isUnchanged = items.every((item, index) => item === list[index] && item !== undefined);
    return isUnchanged ? list : items.filter((item) => item !== undefined);
  }

  private fitMap(map: Record<string, unknown>, fields: { readonly [field: string]: Shape }): Record<string, unknown> {
    let result = map;
    for (const key of Object.keys(map)) {
      const value = this.fitField(key, map[key], fields);
      if (value === map[key] && value !== undefined) continue;
      if (result === map) result = { ...map };
      if (value === undefined) delete result[key];
      else result[key] = value;
    }
    return result;
  }

  private fitField(key: string, value: unknown, fields: { readonly [field: string]: Shape }): unknown {
    // An empty label is the empty text. Any other empty field is absent.
    if (value === undefined || (value === null && fields['*'] !== 'text')) return undefined;
    const shape = Object.hasOwn(fields, key) ? fields[key] : fields['*'];
    return shape ? this.fitAt(key, value, shape) : value;
  }

  private fitAt(step: string | number, value: unknown, shape: Shape): unknown {
    this.path.push(step);
    const result = this.fit(value, shape);
    this.path.pop();
    return result;
  }

  private refuse(value: unknown, expected: string): undefined {
    if (typeof value === 'string' && REPLACED_LATER.test(value)) return undefined;
    const remedy = expected === 'text' && typeof value !== 'object' ? 'quote it' : `write ${expected}`;
    this.misfits.push({ path: [...this.path], problem: `is ${typeOf(value)}, not ${expected}`, remedy });
    return undefined;
  }
}

function isListShape(shape: Shape): shape is readonly [Shape] {
  return Array.isArray(shape);
}

function typeOf(value: unknown): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'a map';
  if (typeof value === 'string') return 'text';
  return typeof value === 'boolean' ? 'a boolean' : 'a number';
}
