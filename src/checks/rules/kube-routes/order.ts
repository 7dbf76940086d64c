// The matches of a host are sorted, whatever the order of the lists. Each function here finds one way in which that hides a rule.
import { groupBy, uniqueBy } from '../../../common/objects';
import { show } from '../../../common/problems';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { gatewayApiRoutes } from '../../../model/routing/attachment';
import { coversMatch, pathTextOf, RuleIndex } from '../../../model/routing/covering';
import { takesEveryPath } from '../../../model/routing/matching';
import { actAlike, byPrecedence, Candidate, inOrderOfPrecedence } from '../../../model/routing/precedence';
import { Route, RouteMatch, RouteRule } from '../../../model/routing/route';
import { routeTables, Table } from '../../../model/routing/tables';
import { Rule, Violation } from '../../rule';

const REGEX_LAST = 'use a PathPrefix or an Exact path, since Istio tries a regular expression after every prefix';

/** A match that never gets a request, or gets one only if its route is the older. */
interface Hidden extends Candidate {
  readonly taker: RouteRule;
  readonly isTie: boolean;
}

const hiddenMatches = derived((snapshot): readonly Hidden[] => routeTables(snapshot).flatMap((table) => [...hiddenIn(table)]));

function* hiddenIn({ routes, isOfIstio }: Table): Iterable<Hidden> {
  const earlier = new RuleIndex();
  for (const candidate of inOrderOfPrecedence(routes.flatMap(({ rules }) => rules))) {
    const { rule, match } = candidate;
    const taker = earlier.takerOf(match, (other) => other !== rule) ?? prefixOver(earlier, candidate);
    earlier.add(rule, [match]);
    if (!taker || actAlike(taker, rule)) continue;
    const isTie = taker.matches.some((wide) => coversMatch(wide, match) && byPrecedence({ rule: taker, match: wide }, candidate) === 0);
    if (isTie || isOfIstio) yield { ...candidate, taker, isTie };
  }
}

/** A rule that takes every path which starts as a regular expression does. */
function prefixOver(earlier: RuleIndex, { rule, match }: Candidate): RouteRule | undefined {
  const pattern = pathTextOf(match);
  if (match.path?.type !== 'regex' || pattern.includes('|')) return undefined;
  const [, start] = /^\^?([\w/-]*)(?![?*{])/.exec(pattern) ?? [];
  return start ? earlier.takerOf({ ...match, path: { type: 'prefix', value: start } }, (other) => other !== rule) : undefined;
}

function placeOf(taker: RouteRule, { by }: RouteRule): string {
  return taker.by === by ? taker.place : `${taker.place} of ${cite(taker.by)}`;
}

/** For `dead-route`: the rules of which no match is ever reached. */
export function* unreachedRules(snapshot: Snapshot): Iterable<Violation> {
  const dead = hiddenMatches(snapshot).filter(({ rule, taker }) => taker.by === rule.by);
  for (const [rule, hidden] of groupBy(dead, (one) => one.rule)) {
    if (uniqueBy(hidden, ({ match }) => match).length < rule.matches.length) continue;
    const [{ taker, isTie }] = hidden;
    const problem = `has the route ${rule.place}, all of whose requests ${taker.place} takes`;
    yield { resource: rule.by, problem, remedy: isTie ? 'give them different matches, or one rule with both backends' : REGEX_LAST };
  }
}

/** For `overlapping-routes`. */
export function* tiedRoutes(snapshot: Snapshot): Iterable<Violation> {
  for (const { rule, match, taker, isTie } of hiddenMatches(snapshot)) {
    if (!isTie || taker.by === rule.by) continue;
    const problem = `has the same match for ${pathTextOf(match) || '/'} in ${rule.place} as ${placeOf(taker, rule)}, on the same host`;
    yield { resource: rule.by, problem, remedy: 'give them different hostnames or matches, or merge them' };
  }
}

function* hiddenPatterns(snapshot: Snapshot): Iterable<Violation> {
  for (const { rule, match, taker, isTie } of hiddenMatches(snapshot)) {
    const isDead = taker.by === rule.by && rule.matches.length === 1;
    if (isTie || isDead || match.path?.type !== 'regex') continue;
    const problem = `has the pattern ${show(match.path.value)} in ${rule.place}, all of whose requests ${placeOf(taker, rule)} takes`;
    yield { resource: rule.by, problem, remedy: REGEX_LAST };
  }
}

function hasConditions({ headers, query }: RouteMatch): boolean {
  return headers.some(({ name }) => name !== ':method') || query.length > 0;
}

/** A rule for a header that is listed first looks as if it took all such requests. */
function* overtakenRules({ by, rules }: Route): Iterable<Violation> {
  const matches = rules.flatMap((rule) => rule.matches);
  for (const [index, rule] of rules.entries()) {
    const [wide, ...others] = rule.matches;
    if (others.length > 0 || !takesEveryPath(wide) || !hasConditions(wide)) continue;
    const isRepeatedFor = (match: RouteMatch) => matches.some((one) => hasConditions(one) && pathTextOf(one) === pathTextOf(match));
    const overtakes = (match: RouteMatch) => match.path?.type !== 'regex' && !takesEveryPath(match) && !isRepeatedFor(match);
    const later = rules.slice(index + 1).find((other) => !actAlike(rule, other) && other.matches.some(overtakes));
    if (!later) continue;
    const path = pathTextOf(later.matches.find(overtakes)!);
    const problem = `lists ${rule.place}, which has no path, before ${later.place}, which still takes its requests for ${path}`;
    yield { resource: by, problem, remedy: `add a match with both ${path} and its conditions, or move it down if this is meant` };
  }
}

export const routeOrder: Rule = {
  id: 'route-order',
  severity: 'warning',
  summary:
    'No rule of an HTTPRoute relies on its place in the list. Longer paths are tried first whatever the order, and Istio tries regular expressions last.',
  consequence: 'requests that it is meant for would go elsewhere',
  *check(snapshot) {
    yield* hiddenPatterns(snapshot);
    for (const route of gatewayApiRoutes(snapshot)) yield* overtakenRules(route);
  },
};
