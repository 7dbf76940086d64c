import { FlawDetail } from './flaw';
import { fieldsIn } from './open-api';
import { Limits, Presence } from './schema';
import { Data, isPlainObject } from '../../common/objects';

/** As Go reads it: padded, with line breaks passed over. */
function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(joined);
}

/** The first limit that a value of the right type breaks. */
export function brokenLimit(value: unknown, limits: Limits): FlawDetail | undefined {
  if (Array.isArray(value)) return sizeFlaw(value.length, 'items', limits) ?? repetitionFlaw(value, limits);
  if (isPlainObject(value)) return sizeFlaw(Object.keys(value).length, 'keys', limits) ?? presenceFlaw(value, limits);

  const { allowed } = limits;
  if (allowed && !allowed.includes(value)) return { type: 'unlisted-value', value, allowed };
  if (typeof value === 'number') return rangeFlaw(value, limits);
  return typeof value === 'string' ? textFlaw(value, limits) : undefined;
}

function invalid(problem: string, remedy: string, value?: unknown): FlawDetail {
  return { type: 'invalid-value', value, problem, remedy };
}

function rangeFlaw(value: number, { minimum = -Infinity, maximum = Infinity }: Limits): FlawDetail | undefined {
  if (value < minimum) return invalid('is too small', `write at least ${minimum}`, value);
  return value > maximum ? invalid('is too large', `write at most ${maximum}`, value) : undefined;
}

function textFlaw(text: string, limits: Limits): FlawDetail | undefined {
  if (limits.isBase64 && !isBase64(text)) return invalid('is not base64', 'encode it');
  const size = limits.minSize === undefined && limits.maxSize === undefined ? undefined : sizeFlaw([...text].length, 'characters', limits);
  if (size || !limits.pattern || limits.pattern.test(text)) return size;
  return invalid('has the wrong form', `make it match ${limits.pattern.source}`, text);
}

function sizeFlaw(size: number, unit: string, { minSize = 0, maxSize = Infinity }: Limits): FlawDetail | undefined {
  if (size === 0 && minSize > 0) return invalid('is empty', 'fill it in');
  if (size < minSize) return invalid(`has too few ${unit}`, `give it at least ${minSize}`);
  return size > maxSize ? invalid(`has ${size} ${unit}`, `give it at most ${maxSize}`) : undefined;
}

function repetitionFlaw(items: readonly Data[], { uniqueBy }: Limits): FlawDetail | undefined {
  if (!uniqueBy) return undefined;
  const identities = items.map((item) => JSON.stringify(uniqueBy.length > 0 ? uniqueBy.map((field) => item?.[field]) : item));
  if (new Set(identities).size === items.length) return undefined;
  const repeated = uniqueBy.length > 0 ? `two items with the same ${uniqueBy.join(' and ')}` : 'an item twice';
  return invalid(`has ${repeated}`, 'remove one');
}

function presenceFlaw(map: Data, { presence }: Limits): FlawDetail | undefined {
  if (!presence || holds(presence, map)) return undefined;
  const broken = presence.allOf?.find((part) => !holds(part, map)) ?? presence;
  const mentioned = fieldsIn(broken);
  const present = mentioned.filter((field) => map[field] != null);
  if (present.length > 1) return invalid(`has ${present.join(' and ')} together`, 'keep one');
  return invalid('is incomplete', `set one of ${mentioned.filter((field) => !present.includes(field)).join(', ')}`);
}

function holds({ required, not, allOf, anyOf, oneOf }: Presence, map: Data): boolean {
  if (required?.some((field) => map[field] == null)) return false;
  if (not && holds(not, map)) return false;
  if (allOf?.some((part) => !holds(part, map))) return false;
  if (anyOf && !anyOf.some((part) => holds(part, map))) return false;
  return !oneOf || oneOf.filter((part) => holds(part, map)).length === 1;
}
