import { append, firstDifference } from '../../../common/objects';
import { show } from '../../../common/problems';
import { cite, qualifiedName, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { hasLabels, isEmpty } from '../../../model/labels';
import { decodeUnreserved, normalizePath } from '../../../model/mesh/paths';
import { bindings, routes } from '../../../model/routing/attachment';
import { isCatchAll, takesEveryPath } from '../../../model/routing/matching';
import { MatchScope, NamedMatch, Route, RouteMatch, RouteRule, TextMatch } from '../../../model/routing/route';
import { Rule, Violation } from '../../rule';

// Each `covers` function says whether all that meets `narrow` also meets `wide`. In doubt it says no.

function coversText(wide: TextMatch, narrow: TextMatch | undefined): boolean {
  if (!narrow) return false;
  if (wide.type === 'present' || !firstDifference(wide, narrow)) return true;
  return wide.type === 'prefix' && (narrow.type === 'exact' || narrow.type === 'prefix') && narrow.value.startsWith(wide.value);
}

function coversNamed(wide: readonly NamedMatch[], narrow: readonly NamedMatch[]): boolean {
  return wide.every(({ name, match }) => coversText(match, narrow.find((other) => other.name === name)?.match));
}

function coversPath(wide: RouteMatch, narrow: RouteMatch): boolean {
  if (!wide.path || takesEveryPath(wide)) return true;
  return coversText(wide.path, narrow.path) && (wide.ignoresPathCase || !narrow.ignoresPathCase);
}

function coversScope(wide: MatchScope, narrow: MatchScope): boolean {
  if ((wide.port ?? narrow.port) !== narrow.port) return false;
  if (wide.parents.length > 0) return narrow.parents.length > 0 && narrow.parents.every((parent) => wide.parents.includes(parent));
  if (isEmpty(wide.labels) && wide.namespace === undefined) return true;
  return narrow.parents.length === 0 && hasLabels(narrow.labels, wide.labels) && (wide.namespace ?? narrow.namespace) === narrow.namespace;
}

function coversMatch(wide: RouteMatch, narrow: RouteMatch): boolean {
  return (
    coversPath(wide, narrow) &&
    coversNamed(wide.headers, narrow.headers) &&
    coversNamed(wide.query, narrow.query) &&
    wide.withoutHeaders.every((unwanted) => narrow.withoutHeaders.some((other) => !firstDifference(unwanted, other))) &&
    coversScope(wide.scope, narrow.scope)
  );
}

/** The rules so far, filed by their paths, so that a long list of rules is not compared pair by pair. */
class EarlierRules {
  private readonly byPath = new Map<string, { match: RouteMatch; rule: RouteRule }[]>();

  public add(rule: RouteRule): void {
    for (const match of rule.matches) append(this.byPath, takesEveryPath(match) ? '' : pathTextOf(match), { match, rule });
  }

  public takerOf(narrow: RouteMatch): RouteRule | undefined {
    const text = pathTextOf(narrow);
    for (let length = 0; length <= text.length; length++) {
      const taker = this.byPath.get(text.slice(0, length))?.find(({ match }) => coversMatch(match, narrow));
      if (taker) return taker.rule;
    }
    return undefined;
  }
}

function pathTextOf({ path }: RouteMatch): string {
  return path && path.type !== 'present' ? path.value : '';
}

function httpRulesOf({ rules }: Route): RouteRule[] {
  return rules.filter(({ protocol }) => protocol === 'http');
}

function* shadowedRules(route: Route): Iterable<Violation> {
  const earlier = new EarlierRules();
  for (const rule of httpRulesOf(route)) {
    const takers = rule.matches.map((match) => earlier.takerOf(match));
    earlier.add(rule);
    if (takers.includes(undefined)) continue;
    const problem = `has the route ${rule.place} after ${takers[0]?.place}, which takes all its requests`;
    yield { resource: route.by, problem, remedy: 'put the narrower route first' };
  }
}

/** A proxy decodes a path before it matches, so no request has `%7E` by then. */
function* undecodedRules(snapshot: Snapshot, route: Route): Iterable<Violation> {
  const isUndecoded = (match: RouteMatch) => {
    const path = pathTextOf(match);
    return match.path?.type !== 'regex' && decodeUnreserved(path) !== path && normalizePath(snapshot, path) !== path;
  };
  for (const { place, matches } of httpRulesOf(route).filter((rule) => rule.matches.every(isUndecoded))) {
    const path = pathTextOf(matches[0]);
    const problem = `has the path ${show(path)} in ${place}, which the proxy decodes before it matches`;
    yield { resource: route.by, problem, remedy: `write ${decodeUnreserved(path)}` };
  }
}

function takesEverything(route: Route): boolean {
  const everywhere: MatchScope = { parents: [], labels: {} };
  return httpRulesOf(route).some(({ matches }) => matches.some((match) => isCatchAll(match) && coversScope(match.scope, everywhere)));
}

/** A gateway joins the routes of a host, and only one of them can have the rule that takes everything. */
function* secondCatchAlls(snapshot: Snapshot): Iterable<Violation> {
  const owners = new Map<string, Resource>();
  for (const { route, parent } of bindings(snapshot).filter((binding) => takesEverything(binding.route))) {
    for (const host of route.hosts) {
      const claim = `${qualifiedName(parent)} ${host}`;
      const owner = owners.get(claim) ?? route.by;
      owners.set(claim, owner);
      if (owner === route.by) continue;
      const problem = `takes all requests for ${host}, as does ${cite(owner)}`;
      yield { resource: route.by, problem, remedy: 'give one of them a match, or merge them' };
    }
  }
}

export const deadRoute: Rule = {
  id: 'dead-route',
  severity: 'error',
  summary: 'Every route can be reached by some request.',
  consequence: 'one of them would never be used',
  *check(snapshot) {
    for (const route of routes(snapshot)) {
      yield* shadowedRules(route);
      yield* undecodedRules(snapshot, route);
    }
    yield* secondCatchAlls(snapshot);
  },
};
