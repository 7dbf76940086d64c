// A CRD's OpenAPI schema as a `Schema`. The generator of the tables reads pinned CRDs with this, and `admit` the user's own.
// Those may be malformed, so whatever has an unexpected type demands nothing.
import { ANY, ANY_MAP, FieldType, INTEGER_OR_TEXT, Limits, Pattern, Presence, Schema } from './schema';
import { Data, isPlainObject } from '../../common/objects';
import { occursIn, regexProblem } from '../../common/re2';

const TYPES = new Map<unknown, FieldType>([
  ['string', 'text'],
  ['integer', 'integer'],
  ['number', 'number'],
  ['boolean', 'flag'],
  ['array', 'list'],
  ['object', 'map'],
]);

/** Every object has these, whatever its schema says. */
const OBJECT_FIELDS = { apiVersion: ANY, kind: ANY, metadata: ANY };

/** The schema of a whole manifest. Only controllers write `status`, and SOPS takes its own field away as it decrypts. */
export function asManifest(schema: Schema): Schema {
  const fields = { ...OBJECT_FIELDS, status: ANY, sops: ANY };
  const required = schema.required?.filter((field) => !(field in fields));
  if (schema.type !== 'map') return { ...ANY_MAP, fields };
  return { ...schema, fields: { ...schema.fields, ...fields }, required };
}

export function fromOpenApi(given: unknown): Schema {
  if (!isPlainObject(given)) return ANY;
  if (given['x-kubernetes-int-or-string']) return { ...INTEGER_OR_TEXT, limits: limitsOf(given) };

  const type = TYPES.get(given.type);
  if (type === undefined) return ANY;
  const limits = limitsOf(given);
  if (type === 'list') return { type, items: fromOpenApi(given.items), limits };
  if (type === 'map') return { type, ...contentsOf(given), limits };
  return { type, limits };
}

function contentsOf(given: Data): Pick<Schema, 'fields' | 'others' | 'required'> {
  const properties: Data = isPlainObject(given.properties) ? given.properties : {};
  const fields = Object.fromEntries(Object.entries(properties).map(([field, schema]) => [field, fromOpenApi(schema)]));
  if (given['x-kubernetes-embedded-resource']) Object.assign(fields, OBJECT_FIELDS);

  // The API server fills in a default before it validates.
  const required = textsOf(given.required)?.filter((field) => properties[field]?.default === undefined);
  const hasOthers = given.additionalProperties || given['x-kubernetes-preserve-unknown-fields'];
  return { fields, others: hasOthers ? fromOpenApi(given.additionalProperties) : undefined, required };
}

function limitsOf(given: Data): Limits | undefined {
  const limits: Limits = {
    allowed: Array.isArray(given.enum) && given.enum.every((value: unknown) => !isPlainObject(value)) ? given.enum : undefined,
    pattern: patternOf(given.pattern),
    isBase64: given.format === 'byte' || undefined,
    minimum: numberOf(given.minimum),
    maximum: numberOf(given.maximum),
    minSize: numberOf(given.minLength ?? given.minItems ?? given.minProperties),
    maxSize: numberOf(given.maxLength ?? given.maxItems ?? given.maxProperties),
    uniqueBy: uniqueKeysOf(given),
    presence: combinationsOf(given),
  };
  return Object.values(limits).some((limit) => limit !== undefined) ? limits : undefined;
}

function patternOf(source: unknown): Pattern | undefined {
  if (typeof source !== 'string') return undefined;
  return { source, test: (text) => regexProblem(source) !== undefined || occursIn(source, text) };
}

function uniqueKeysOf(given: Data): string[] | undefined {
  const listType = given['x-kubernetes-list-type'];
  if (listType === 'set') return [];
  return listType === 'map' ? textsOf(given['x-kubernetes-list-map-keys']) : undefined;
}

/** Only a formula about which fields are present. One that looks at their values, or that a default takes part in, is left out. */
function combinationsOf({ type, properties, not, allOf, anyOf, oneOf }: Data): Presence | undefined {
  const formula = JSON.parse(JSON.stringify({ not, allOf, anyOf, oneOf }));
  if (type !== 'object' || Object.keys(formula).length === 0 || !isPresence(formula)) return undefined;
  return fieldsIn(formula).some((field) => properties?.[field]?.default !== undefined) ? undefined : formula;
}

function isPresence(formula: unknown): formula is Presence {
  if (!isPlainObject(formula)) return false;
  return Object.entries(formula).every(([keyword, part]) => {
    if (keyword === 'required') return textsOf(part) !== undefined;
    if (keyword === 'not') return isPresence(part);
    return ['allOf', 'anyOf', 'oneOf'].includes(keyword) && Array.isArray(part) && part.every(isPresence);
  });
}

/** The fields that a formula mentions. */
export function fieldsIn({ required = [], not, allOf = [], anyOf = [], oneOf = [] }: Presence): string[] {
  const parts = [...allOf, ...anyOf, ...oneOf, ...(not ? [not] : [])];
  return [...new Set([...required, ...parts.flatMap(fieldsIn)])];
}

function textsOf(value: unknown): string[] | undefined {
  return Array.isArray(value) && value.every((item) => typeof item === 'string') ? value : undefined;
}

function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}
