import { FieldPath, Flaw, FlawDetail, Misfit } from './flaw';
import { brokenLimit } from './limits';
import { ANY, FieldType, Schema } from './schema';
import { isPlainObject } from '../../common/objects';
import { hasPlaceholder, isPlaceholder } from '../placeholders';
import { parseQuantity } from '../quantity';

export interface Fitted {
  readonly value: unknown;
  readonly misfits: readonly Misfit[];
  readonly flaws: readonly Flaw[];
}

const isInteger = (value: unknown): boolean => Number.isInteger(value) || typeof value === 'bigint';
const isNumber = (value: unknown): boolean => typeof value === 'number' || typeof value === 'bigint';

const TYPES: Record<FieldType, { readonly words: string; fits(value: unknown): boolean }> = {
  any: { words: 'anything', fits: () => true },
  text: { words: 'text', fits: (value) => typeof value === 'string' },
  integer: { words: 'a whole number', fits: isInteger },
  number: { words: 'a number', fits: isNumber },
  flag: { words: 'true or false', fits: (value) => typeof value === 'boolean' },
  integerOrText: { words: 'a whole number or text', fits: (value) => isInteger(value) || typeof value === 'string' },
  quantity: { words: 'a quantity such as 500m or 2Gi', fits: (value) => isNumber(value) || typeof value === 'string' },
  list: { words: 'a list', fits: Array.isArray },
  map: { words: 'a map', fits: isPlainObject },
};

/**
 * Gives data the types of a schema, and lists where it departs from it. A field of another type is left out of the result, except
 * that a number or a boolean stands in for text. Empty fields are read as the API server reads them. The data is not changed.
 *
 * @param path where the data lies in its manifest
 */
export function fitSchema(data: unknown, schema: Schema, path: FieldPath = [], { isBuiltIn = false } = {}): Fitted {
  const walk = new Walk([...path], isBuiltIn);
  const value = data == null ? undefined : walk.fit(data, schema);
  return { value, misfits: walk.misfits, flaws: walk.flaws };
}

class Walk {
  public readonly misfits: Misfit[] = [];
  public readonly flaws: Flaw[] = [];

  constructor(
    private readonly path: (string | number)[],
    private readonly isBuiltIn: boolean,
  ) {}

  /**
   * Returns the very value that it was given if nothing in it had to change.
   * @param around the schema of the nearest map that holds the value
   */
  public fit(given: unknown, schema: Schema, around?: Schema): unknown {
    const { type, limits } = schema;
    if (type === 'any') return given;
    if (type === 'text' && given === null) return '';
    // Go reads an empty item of a list as a zero value, but a CRD's schema refuses it.
    if (given === null && this.isBuiltIn && type === 'map') return this.fit({}, schema, around);
    if (given === null && this.isBuiltIn && type === 'integer') return 0;
    if (!TYPES[type].fits(given)) return this.refuse(given, type);

    const value = typeof given === 'bigint' ? Number(given) : given;
    const broken = limits && brokenLimit(value, limits);
    if (broken && !hasPlaceholder(value)) this.note(broken);

    if (type === 'map') return this.fitMap(value as Record<string, unknown>, schema, around);
    if (type === 'list') return this.fitList(value as unknown[], schema.items ?? ANY, around);
    if (type === 'quantity') this.checkQuantity(value);
    return value;
  }

  private fitList(list: readonly unknown[], schema: Schema, around: Schema | undefined): readonly unknown[] {
    const items = list.map((item, index) => this.fitAt(index, item ?? null, schema, around));
    const isUnchanged = items.every((item, index) => item === list[index] && item !== undefined);
    return isUnchanged ? list : items.filter((item) => item !== undefined);
  }

  private fitMap(map: Record<string, unknown>, schema: Schema, around: Schema | undefined): Record<string, unknown> {
    let result = map;
    for (const key of Object.keys(map)) {
      const value = this.fitField(key, map[key], schema, around);
      if (value === map[key] && value !== undefined) continue;
      if (result === map) result = { ...map };
      if (value === undefined) delete result[key];
      else result[key] = value;
    }
    if (schema.required) this.checkRequired(map, schema.required);
    return result;
  }

  private fitField(key: string, value: unknown, parent: Schema, grandparent: Schema | undefined): unknown {
    const { fields, others, spans } = parent;
    // An empty label is the empty text. Any other empty field is absent.
    if (value === undefined || (value === null && others?.type !== 'text')) return undefined;

    const schema = fields && Object.hasOwn(fields, key) ? fields[key] : others;
    if (!schema) {
      this.note({ type: 'unknown-field', parent, grandparent }, key);
      return value;
    }
    if (spans?.[key]) this.note({ type: 'versioned-field', span: spans[key] }, key);
    return this.fitAt(key, value, schema, parent);
  }

  private fitAt(step: string | number, value: unknown, schema: Schema, around: Schema | undefined): unknown {
    this.path.push(step);
    const result = this.fit(value, schema, around);
    this.path.pop();
    return result;
  }

  private checkRequired(map: Record<string, unknown>, required: readonly string[]): void {
    for (const field of required) {
      if (map[field] == null) this.note({ type: 'missing-field' }, field);
    }
  }

  private checkQuantity(value: unknown): void {
    if (parseQuantity(value) !== undefined || hasPlaceholder(value)) return;
    const remedy = 'write a number with one of the suffixes m, k, M, G, T, Ki, Mi, Gi and Ti, or with none';
    this.note({ type: 'invalid-value', value, problem: 'is not a quantity', remedy });
  }

  private note(detail: FlawDetail, ...steps: string[]): void {
    this.flaws.push({ path: [...this.path, ...steps], ...detail });
  }

  private refuse(value: unknown, expected: FieldType): string | undefined {
    if (isPlaceholder(value)) return undefined;
    const { words } = TYPES[expected];
    const lacksQuotes = expected === 'text' && typeof value !== 'object';
    this.misfits.push({
      path: [...this.path],
      problem: `is ${typeOf(value)}, not ${words}`,
      remedy: lacksQuotes ? 'quote it' : `write ${words}`,
    });
    return lacksQuotes ? String(value) : undefined;
  }
}

function typeOf(value: unknown): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'a map';
  if (typeof value === 'string') return 'text';
  return typeof value === 'boolean' ? 'a boolean' : 'a number';
}
