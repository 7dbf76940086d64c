// Whether some rules of AuthorizationPolicies match every call that another rule does, going by what they say alone.
import { ADDRESSES, Condition, HOST, PATH, pathMatches, PRINCIPAL, RuleConditions } from './conditions';
import { accountNamedBy, wildcardMatches } from './principal';
import { cidrsCover, cidrsOverlap, parsesAsCidr } from '../../common/cidr';
import { blockOf } from '../outside/host';

/** One way to match a rule. All its conditions must hold. */
type Alternative = readonly Condition[];

/** In doubt it says no, as for one block of addresses whose halves are in two rules. */
export function coversRule(wide: readonly RuleConditions[], narrow: RuleConditions): boolean {
  const candidates = wide.flatMap(alternativesOf);
  return alternativesOf(narrow).every((alternative) => isCovered(alternative, candidates));
}

function alternativesOf({ sources, operations, when }: RuleConditions): Alternative[] {
  return sources.flatMap((source) => operations.map((operation) => [...source, ...operation, ...when]));
}

function isCovered(alternative: Alternative, candidates: readonly Alternative[]): boolean {
  const known = [...alternative, ...alternative.flatMap(namespacesOf)];
  const follows = (wide: Condition) => known.some((narrow) => implies(narrow, wide));
  if (candidates.some((candidate) => candidate.every(follows))) return true;

  // The values of one list may be spread over several rules.
  const list = alternative.find(({ values }) => values.length > 1);
  if (!list) return false;
  const others = alternative.filter((condition) => condition !== list);
  return list.values.every((value) => isCovered([...others, { ...list, values: [value] }], candidates));
}

/** A list of principals also says in which namespaces the callers are. */
function namespacesOf({ attribute, values }: Condition): Condition[] {
  if (attribute !== PRINCIPAL || values.length === 0) return [];
  const namespaces = values.flatMap((principal) => accountNamedBy(principal)?.namespace ?? []);
  return namespaces.length === values.length ? [{ attribute: 'source.namespace', values: namespaces, notValues: [] }] : [];
}

function implies(narrow: Condition, wide: Condition): boolean {
  if (narrow.attribute !== wide.attribute) return false;
  if (!wide.notValues.every((pattern) => rulesOut(narrow, pattern))) return false;
  if (wide.values.length === 0) return true;
  return narrow.values.length > 0 && narrow.values.every((value) => isWithin(narrow.attribute, value, wide.values));
}

/** Whether nothing that meets a condition matches a pattern. */
function rulesOut({ attribute, values, notValues }: Condition, pattern: string): boolean {
  if (isWithin(attribute, pattern, notValues)) return true;
  if (!ADDRESSES.includes(attribute) || values.length === 0) return false;
  const [unwanted, ...blocks] = [pattern, ...values].map(blockOf);
  return [unwanted, ...blocks].every(parsesAsCidr) && !blocks.some((block) => cidrsOverlap(block, unwanted));
}

/** @param value may itself be a pattern */
function isWithin(attribute: string, value: string, patterns: readonly string[]): boolean {
  if (patterns.includes(value)) return true;
  if (ADDRESSES.includes(attribute)) {
    const block = blockOf(value);
    return parsesAsCidr(block) && cidrsCover(patterns.map(blockOf).filter(parsesAsCidr), [block]);
  }
  if (attribute === HOST) return patterns.some((pattern) => wildcardMatches(pattern.toLowerCase(), value.toLowerCase()));
  const matches = attribute === PATH && !value.includes('*') ? pathMatches : wildcardMatches;
  return patterns.some((pattern) => matches(pattern, value));
}
