// The conditions of an AuthorizationPolicy's rules, and whether a call meets them.
import { accountKey, Caller, principalMatches, principalText, wildcardMatches } from './principal';
import { Bearer } from './tokens';
import { escapeRegex, matchesWhole } from '../../common/re2';
import { AuthorizationRuleSpec } from '../../manifest/types';
import { headerValue, HttpRequest, isHeaderKnown, Token } from '../request';
import { all, not, some, Verdict } from '../verdict';

/** An attribute must match one of `values`, if there are any, and none of `notValues`. */
export interface Condition {
  /** As in a rule's `when`, such as `source.principal`. */
  readonly attribute: string;
  readonly values: readonly string[];
  readonly notValues: readonly string[];
}

/** A call as the receiving proxy sees it. What is left out may be anything. */
export interface CallFacts {
  readonly caller: Caller;
  readonly trustDomains: readonly string[] | undefined;
  /** Set for ztunnel, which translates no trust domain. */
  readonly isLiteral?: boolean;
  /** The container's, or at a waypoint the Service's. */
  readonly port: number;
  readonly bearer: Bearer;
  readonly request?: HttpRequest;
  readonly host?: string;
  readonly path?: string;
  readonly method?: string;
}

export const PRINCIPAL = 'source.principal';
export const PORT = 'destination.port';
export const HOST = 'request.host';
export const PATH = 'request.path';
export const METHOD = 'request.method';
/** The attributes whose values are IP addresses or CIDR blocks. */
export const ADDRESSES: readonly string[] = ['source.ip', 'remote.ip', 'destination.ip'];

/** The fields of a `source` or an `operation`. Each has a twin such as `notPaths`. */
const FIELDS = new Map([
  ['principals', PRINCIPAL],
  ['namespaces', 'source.namespace'],
  ['serviceAccounts', 'source.serviceAccount'],
  ['ipBlocks', 'source.ip'],
  ['remoteIpBlocks', 'remote.ip'],
  ['requestPrincipals', 'request.auth.principal'],
  ['hosts', HOST],
  ['ports', PORT],
  ['methods', METHOD],
  ['paths', PATH],
]);

/** The field of a `source` or an `operation` that a condition was written in. */
export function fieldOf({ attribute, values }: Condition): string {
  const [name = attribute] = [...FIELDS].find(([, known]) => known === attribute) ?? [];
  return values.length > 0 ? name : `not${name[0].toUpperCase()}${name.slice(1)}`;
}

/** A rule matches if some source, some operation and everything in `when` does. An empty list of conditions always matches. */
export interface RuleConditions {
  readonly sources: readonly (readonly Condition[])[];
  readonly operations: readonly (readonly Condition[])[];
  readonly when: readonly Condition[];
}

/** @param namespace the policy's, in which a bare service account is looked for */
export function conditionsOf({ from = [], to = [], when = [] }: AuthorizationRuleSpec, namespace: string | undefined): RuleConditions {
  const qualified = (condition: Condition): Condition => {
    if (condition.attribute !== 'source.serviceAccount') return condition;
    const qualify = (account: string) => (account.includes('/') ? account : `${namespace}/${account}`);
    return { ...condition, values: condition.values.map(qualify), notValues: condition.notValues.map(qualify) };
  };
  return {
    sources: from.length === 0 ? [[]] : from.map(({ source }) => fieldConditions(source).map(qualified)),
    operations: to.length === 0 ? [[]] : to.map(({ operation }) => fieldConditions(operation)),
    when: when.map(({ key = '', values = [], notValues = [] }) => qualified({ attribute: key, values, notValues })),
  };
}

function fieldConditions(fields: object = {}): Condition[] {
  // A field that the schema lacks can hold anything.
  const lists = Object.entries(fields).map(([field, value]): [string, string[]] => [field, [value].flat().map(String)]);
  const given = lists.filter(([, patterns]) => patterns.length > 0);
  return given.map(([field, patterns]) => {
    const twin = /^not([A-Z])(.*)$/.exec(field);
    const name = twin ? twin[1].toLowerCase() + twin[2] : field;
    return { attribute: FIELDS.get(name) ?? name, values: twin ? [] : patterns, notValues: twin ? patterns : [] };
  });
}

export function allConditions({ sources, operations, when }: RuleConditions): Condition[] {
  return [...sources.flat(), ...operations.flat(), ...when];
}

export function needsHttp({ attribute }: Condition): boolean {
  return attribute.startsWith('request.');
}

export function needsToken({ attribute }: Condition): boolean {
  return attribute.startsWith('request.auth.');
}

export function holds({ attribute, values, notValues }: Condition, facts: CallFacts): Verdict {
  const matchesAny = (patterns: readonly string[]) => some(patterns, (pattern) => matches(attribute, pattern, facts));
  return all(values.length === 0 || matchesAny(values), not(matchesAny(notValues)));
}

function matches(attribute: string, pattern: string, facts: CallFacts): Verdict {
  const { request, host = request?.authority, path, method } = facts;
  // Addresses are known only once things run.
  if (ADDRESSES.includes(attribute)) return pattern === '0.0.0.0/0' ? true : undefined;
  switch (attribute) {
    case PRINCIPAL:
    case 'source.namespace':
    case 'source.serviceAccount':
      return callerMatches(attribute, pattern, facts);
    case PORT:
      return pattern === String(facts.port);
    case PATH:
      return path === undefined ? undefined : pathMatches(pattern, path);
    case METHOD:
      return method === undefined ? undefined : wildcardMatches(pattern, method);
    case HOST:
      return host === undefined ? undefined : wildcardMatches(pattern.toLowerCase(), host.toLowerCase());
  }
  if (attribute.startsWith('request.auth.')) return tokenMatches(attribute, pattern, facts.bearer);
  const header = /^request\.headers\[(.+)\]$/.exec(attribute)?.[1];
  return header && request ? headerMatches(header, pattern, request) : undefined;
}

function callerMatches(attribute: string, pattern: string, { caller, trustDomains, isLiteral }: CallFacts): Verdict {
  if (caller === 'unknown') return undefined;
  if (caller === 'anonymous') return false;
  if (attribute === PRINCIPAL && isLiteral && trustDomains) return wildcardMatches(pattern, principalText(trustDomains[0], caller));
  if (attribute === PRINCIPAL) return principalMatches(pattern, caller, trustDomains);
  if (attribute === 'source.serviceAccount') return pattern === accountKey(caller);
  if (isLiteral) return wildcardMatches(pattern, caller.namespace);
  return pattern.includes('*')
    ? matchesWhole(pattern.split('*').map(escapeRegex).join('.*'), caller.namespace)
    : pattern === caller.namespace;
}

/** In a template, `{*}` is one segment and `{**}` any number of them. */
export function pathMatches(pattern: string, path: string): boolean {
  if (!pattern.includes('{*')) return wildcardMatches(pattern, path);
  const regex = escapeRegex(pattern).replaceAll(escapeRegex('{**}'), '.*').replaceAll(escapeRegex('{*}'), '[^/]+');
  return matchesWhole(regex, path);
}

function headerMatches(name: string, pattern: string, request: HttpRequest): Verdict {
  if (!isHeaderKnown(name)) return undefined;
  const value = headerValue(request, name);
  return value !== undefined && wildcardMatches(pattern, value);
}

function tokenMatches(attribute: string, pattern: string, bearer: Bearer): Verdict {
  if (bearer === 'unknown') return undefined;
  if (bearer === 'none') return false;
  if (attribute === 'request.auth.principal') return requestPrincipalMatches(pattern, bearer);
  return claimsOf(bearer, attribute)?.some((value) => wildcardMatches(pattern, value));
}

/** Istio cuts the pattern at its last slash, so `https://a.example/*` is not met by the issuer `https://a.example/b`. */
function requestPrincipalMatches(pattern: string, { issuer, subject }: Token): boolean {
  const slash = pattern.lastIndexOf('/');
  if (slash >= 0) return wildcardMatches(pattern.slice(0, slash), issuer) && wildcardMatches(pattern.slice(slash + 1), subject);
  if (pattern.startsWith('*')) return wildcardMatches(pattern, subject);
  return pattern.endsWith('*') && wildcardMatches(pattern, issuer);
}

/** Nothing for a claim that the token's description leaves out. */
function claimsOf({ issuer, subject, audiences }: Token, attribute: string): readonly string[] | undefined {
  switch (attribute) {
    case 'request.auth.claims[iss]':
      return [issuer];
    case 'request.auth.claims[sub]':
      return [subject];
    case 'request.auth.audiences':
    case 'request.auth.claims[aud]':
      return audiences;
    default:
      return undefined;
  }
}
