import { Declarations, NamedSchema, nestedName, propertyKey, Table } from './table';
import * as leaves from '../../src/manifest/schema/schema';

/** Prints one module of schemas, in which a map that occurs twice is declared once. */
class SchemaModule {
  private readonly declarations = new Declarations();
  private readonly leafNames = new Map<string, string>();

  constructor() {
    for (const [name, leaf] of Object.entries(leaves)) this.leafNames.set(this.literal(leaf, name), name);
  }

  /** An expression whose value is the schema. */
  public reference(schema: NamedSchema, name: string): string {
    const body = this.literal(schema, schema.name ?? name);
    const leaf = this.leafNames.get(body);
    if (leaf) return leaf;
    return Object.keys(schema.fields ?? {}).length > 0 ? this.declarations.nameOf(body, schema.name ?? name) : body;
  }

  public text(types: readonly string[], exported: string): string {
    const code = [...this.declarations.all.map(([body, name]) => `const ${name}: Schema = ${body};`), exported].join('\n');
    const usedLeaves = [...this.leafNames.values()].filter((leaf) => new RegExp(`:${leaf}\\b`).test(code));
    return `import { ${[...usedLeaves, 'Schema', ...types].sort().join(', ')} } from '../schema';\n${code}`;
  }

  private literal({ type, fields = {}, others, items, required, spans, limits = {} }: NamedSchema, name: string): string {
    const { pattern, ...plainLimits } = limits;
    const references = Object.entries(fields).map(([field, schema]) => [field, this.reference(schema, nestedName(name, field))]);
    return object({
      type: json(type),
      fields: object(Object.fromEntries(references)),
      others: others && this.reference(others, name),
      items: items && this.reference(items, name),
      required: required?.length ? json(required) : undefined,
      spans: json(spans),
      limits: object({
        ...Object.fromEntries(Object.entries(plainLimits).map(([limit, value]) => [limit, json(value)])),
        // JavaScript reads each pinned pattern as RE2 does, and spares synth the loading of RE2.
        pattern: pattern && String(new RegExp(pattern.source)),
      }),
    });
  }
}

function json(value: unknown): string | undefined {
  return JSON.stringify(value);
}

/** An object literal of expressions, without those that say nothing. */
function object(expressions: Readonly<Record<string, string | undefined>>): string {
  const entries = Object.entries(expressions).filter(([, expression]) => expression !== undefined && expression !== '{}');
  return `{${entries.map(([key, expression]) => `${propertyKey(key)}:${expression}`).join(',')}}`;
}

export function moduleOf({ group }: Table): string {
  return `${group || 'core'}.generated`;
}

export function printTable({ kinds }: Table): string {
  const module = new SchemaModule();
  const lines = Object.entries(kinds).map(([kind, { versions, merged }]) => {
    const served = Object.entries(versions).map(([version, { addedIn, removedIn, schema }]) => [
      version,
      object({ addedIn: json(addedIn), removedIn: json(removedIn), schema: module.reference(schema, kind) }),
    ]);
    return `  ${kind}: ${object({ versions: object(Object.fromEntries(served)), merged: module.reference(merged, kind) })},`;
  });
  return module.text(['KindSchemas'], ['export const KINDS: Record<string, KindSchemas> = {', ...lines, '};'].join('\n'));
}

export function printMetadata(schema: NamedSchema): string {
  const module = new SchemaModule();
  return module.text([], `export const METADATA: Schema = ${module.reference(schema, 'Metadata')};`);
}

export function printIndex(tables: readonly Table[], minors: readonly number[]): string {
  const lines = tables.map((table) => {
    const load = `() => require('./${moduleOf(table)}').KINDS`;
    return `  [${json(table.group)}, ${object({ release: json(table.release), kinds: json(Object.keys(table.kinds).sort()), load })}],`;
  });
  return [
    "import { Group } from '../schema';",
    `export const OLDEST_MINOR = ${Math.min(...minors)};`,
    `export const NEWEST_MINOR = ${Math.max(...minors)};`,
    'export const GROUPS = new Map<string, Group>([',
    ...lines,
    ']);',
  ].join('\n');
}
