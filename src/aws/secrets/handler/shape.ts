import { SourceVersion } from './source';
import { SyncSpec } from './spec';
import { dataKey } from '../../../common/names';
import { Data, isPlainObject } from '../../../common/objects';
import { Failure } from '../../core/handler/failure';
import { fill } from '../template';

/** The keys of a JSON secret, each as text. */
export type Fields = ReadonlyMap<string, string>;

/** The `data` of a Kubernetes Secret: base64 by key. */
export type SecretData = Record<string, string>;

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

export function parseFields({ arn, value }: SourceVersion): Fields {
  const text = value.toString().replace(/^\uFEFF/, '');
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    // The parser's message would quote the secret.
  }
  if (!isPlainObject(parsed)) throw new Failure(`the secret ${arn} is not a JSON object; mend it, or set valueKey to copy it whole`);

  // A double would round a long id and drop the zero of 1.10, so each number passes the parser as an index into this list.
  const numbers: string[] = [];
  const indexed: Data = JSON.parse(replaceNumbers(text, (written) => String(numbers.push(written) - 1)));
  const asText = (field: unknown): string =>
    typeof field === 'string' ? field : replaceNumbers(JSON.stringify(field), (index) => numbers[Number(index)]);
  return new Map(
    Object.entries(indexed)
      .filter(([, field]) => field !== null)
      .map(([key, field]) => [key, asText(field)]),
  );
}

function replaceNumbers(json: string, replace: (number: string) => string): string {
  return json.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : replace(token)));
}

/** Looks keys up, and fails for one that is absent. It does not list the others: in a mangled secret, a key may be a value. */
export function lookUpIn(fields: Fields, arn: string): (key: string) => string {
  return (key) => {
    if (!fields.has(key)) throw new Failure(`the secret ${arn} has no key "${key}"; add it, or change keyMapping or templates`);
    return fields.get(key)!;
  };
}

const encode = (value: string | Buffer): string => Buffer.from(value).toString('base64');

export function wholeValue(key: string, { value }: SourceVersion): SecretData {
  return { [key]: encode(value) };
}

export function shape(spec: SyncSpec, fields: Fields, valueOf: (key: string) => string): SecretData {
  const copiesAll = !spec.KeyMapping && !spec.Templates;
  if (copiesAll && fields.size === 0) throw new Failure(`the secret ${spec.SecretId} has no keys; give it a value`);
  if (copiesAll && [...fields.keys()].some((key) => dataKey(key))) {
    throw new Failure(
      `the secret ${spec.SecretId} has a key that Kubernetes refuses, which takes letters, digits, "-", "_" and "."; rename it in keyMapping`,
    );
  }

  const mapping = copiesAll ? Array.from(fields.keys(), (key) => [key, key]) : Object.entries(spec.KeyMapping ?? {});
  return Object.fromEntries([
    ...mapping.filter(([from]) => fields.has(from) || !spec.OptionalKeys?.includes(from)).map(([from, to]) => [to, encode(valueOf(from))]),
    ...Object.entries(spec.Templates ?? {}).map(([key, template]) => [key, encode(fill(template, valueOf))]),
  ]);
}
