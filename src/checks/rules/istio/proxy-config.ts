// The annotation `proxy.istio.io/config`. The injector refuses a value that it cannot read, and drops a field that it does not know.
import * as yaml from 'js-yaml';
import { ACCEPTED, Constraint, eachValue, fields, format, oneOf, refuse } from './validator/constraint';
import { isDomain, isAddress, millisecondsOf, wholeSeconds } from './validator/values';
import { nearMatch } from '../../../common/near-match';
import { Data, isPlainObject } from '../../../common/objects';

const map = format(isPlainObject, 'a map');
const text = format((value) => typeof value === 'string', 'it as text, in quotes');
const list = format(Array.isArray, 'a list');

/** Istio's YAML reader also takes `yes` and `on` for true. */
const flag = format((value) => typeof value === 'boolean' || /^(y|n|yes|no|on|off)$/i.test(String(value)), 'true or false, without quotes');
const whole = format((value) => /^-?\d+$/.test(String(value)), 'a whole number');
const count = format((value) => /^\d+$/.test(String(value)), 'a whole number');
const port = format((value) => Number.isInteger(Number(value)) && Number(value) >= 1 && Number(value) <= 65535, 'a port');
const duration = format((value) => typeof value === 'string' && millisecondsOf(value) !== undefined, 'a duration such as 30s');

const hostAndPort = format((value) => {
  const [, host = ''] = /^\[?(.*?)\]?:\d+$/.exec(String(value)) ?? [];
  return isDomain(host) || isAddress(host);
}, 'host:port');

/** An enum may also be given by number. */
function choice(...names: string[]): Constraint<unknown> {
  return (value) => (typeof value === 'number' ? ACCEPTED : oneOf(names)(String(value)));
}

function mapOf(constraint: Constraint<Data>): Constraint<unknown> {
  return (value) => (isPlainObject(value) ? constraint(withoutNulls(value)) : map(value));
}

function withoutNulls(data: Data): Data {
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
}

const TOPOLOGY = {
  numTrustedProxies: count,
  proxyProtocol: map,
  forwardClientCertDetails: choice('UNDEFINED', 'SANITIZE', 'FORWARD_ONLY', 'APPEND_FORWARD', 'SANITIZE_SET', 'ALWAYS_FORWARD_ONLY'),
};

const SETTINGS = {
  concurrency: whole,
  discoveryAddress: hostAndPort,
  drainDuration: (value: unknown) => wholeSeconds(String(value)),
  extraStatTags: list,
  gatewayTopology: mapOf(fields<Data>(TOPOLOGY)),
  holdApplicationUntilProxyStarts: flag,
  image: map,
  interceptionMode: choice('REDIRECT', 'TPROXY', 'NONE'),
  proxyAdminPort: port,
  proxyHeaders: map,
  proxyMetadata: mapOf(eachValue(text)),
  proxyStatsMatcher: mapOf(fields<Data>({ inclusionPrefixes: list, inclusionSuffixes: list, inclusionRegexps: list })),
  runtimeValues: mapOf(eachValue(text)),
  statusPort: port,
  terminationDrainDuration: duration,
  tracing: map,
};

const settings = mapOf(fields<Data>(SETTINGS));

/** Istio reads the first document, and the last value of a key that is given twice. */
function parse(annotation: string): { readonly value: unknown } | undefined {
  try {
    return { value: yaml.loadAll(annotation, { json: true })[0] ?? {} };
  } catch {
    return undefined;
  }
}

export const proxyConfigText: Constraint<string> = (annotation) => {
  const parsed = parse(annotation);
  return parsed ? settings(parsed.value) : refuse('text that is not YAML', 'mend its brackets, quotes and indentation');
};

export interface DroppedField {
  readonly name: string;
  readonly meant: string;
}

/** Only a near miss, or a field at the wrong level, counts: any other may be newer than Keelson. */
export function droppedFields(annotation: string): DroppedField[] {
  const config = parse(annotation)?.value;
  if (!isPlainObject(config)) return [];
  const misplaced = Object.keys(config).filter((name) => Object.hasOwn(TOPOLOGY, name));
  return [
    ...misplaced.map((name) => ({ name, meant: `gatewayTopology.${name}` })),
    ...misspelt(config, SETTINGS),
    ...misspelt(config.gatewayTopology, TOPOLOGY),
  ];
}

function misspelt(given: unknown, known: object): DroppedField[] {
  if (!isPlainObject(given)) return [];
  // Istio also reads the names in snake case.
  const names = Object.keys(given).filter((name) => !Object.hasOwn(known, name) && !name.includes('_'));
  return names.flatMap((name) => {
    const meant = nearMatch(name, Object.keys(known));
    return meant ? [{ name, meant }] : [];
  });
}
