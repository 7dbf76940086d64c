import { Limits, Schema } from '../../src/manifest/schema/schema';

/**
 * A schema that accepts whatever any of these does, as far as one schema can. Where they give a field different types, the first
 * wins.
 */
export function merge(schemas: readonly Schema[]): Schema {
  const [first] = schemas;
  const alike = schemas.filter(({ type }) => type === first.type);
  if (alike.length === 1) return first;

  const names = new Set(alike.flatMap(({ fields = {} }) => Object.keys(fields)));
  return {
    ...first,
    fields: Object.fromEntries([...names].map((name) => [name, mergeDefined(alike.map(({ fields }) => fields?.[name]))!])),
    others: mergeDefined(alike.map(({ others }) => others)),
    items: mergeDefined(alike.map(({ items }) => items)),
    required: first.required?.filter((field) => alike.every(({ required }) => required?.includes(field))),
    limits: commonLimits(alike.map(({ limits }) => limits ?? {})),
  };
}

function mergeDefined(schemas: readonly (Schema | undefined)[]): Schema | undefined {
  const defined = schemas.filter((schema) => schema !== undefined);
  return defined.length > 0 ? merge(defined) : undefined;
}

function commonLimits(all: readonly Limits[]): Limits {
  const isCommon = (name: string, limit: unknown): boolean =>
    all.every((limits) => JSON.stringify(limits[name as keyof Limits]) === JSON.stringify(limit));
  const common = Object.fromEntries(Object.entries(all[0]).filter(([name, limit]) => isCommon(name, limit)));
  const allowed = all.every((limits) => limits.allowed) ? [...new Set(all.flatMap((limits) => limits.allowed))] : undefined;
  return { ...common, allowed };
}
