// Routes for one host whose order is that in which they were created, which no manifest settles.
import { groupBy, mapKey, uniqueBy } from '../../../common/objects';
import { cite, qualifiedName } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { completeHost } from '../../../model/mesh/destination-rules';
import { areExportedTogether } from '../../../model/mesh/exports';
import { virtualServiceBindings, virtualServices } from '../../../model/routing/attachment';
import { pathTextOf, RuleIndex } from '../../../model/routing/covering';
import { isCatchAll } from '../../../model/routing/matching';
import { httpRulesOf, Route, RouteRule } from '../../../model/routing/route';
import { Rule, Violation } from '../../rule';
import { tiedRoutes } from '../kube-routes/order';

/** A gateway moves the rules that take everything to the end, so only the others can get in each other's way. */
function narrowMatchesOf({ matches }: RouteRule) {
  return matches.filter((match) => !isCatchAll(match));
}

function* overlapsAmong(merged: readonly Route[], host: string): Iterable<Violation> {
  const rules = merged.flatMap(httpRulesOf);
  const index = new RuleIndex();
  for (const rule of rules) index.add(rule, narrowMatchesOf(rule));

  const reported = new Set<RouteRule>();
  for (const rule of rules) {
    for (const match of narrowMatchesOf(rule)) {
      const taker = index.takerOf(match, (other) => other.by !== rule.by && !reported.has(other));
      if (!taker || JSON.stringify(taker.action) === JSON.stringify(rule.action)) continue;
      reported.add(rule);
      yield {
        resource: rule.by,
        problem: `routes ${host}${pathTextOf(match)} in ${rule.place}, all of which ${taker.place} of ${cite(taker.by)} takes too`,
        remedy: 'put both routes in one VirtualService, the narrower first',
      };
    }
  }
}

function* atGateways(snapshot: Snapshot): Iterable<Violation> {
  const claims = virtualServiceBindings(snapshot).flatMap(({ route, parent }) => route.hosts.map((host) => ({ route, parent, host })));
  for (const group of groupBy(claims, ({ parent, host }) => `${qualifiedName(parent)} ${host}`).values()) {
    if (group.length > 1) yield* overlapsAmong([...new Set(group.map(({ route }) => route))], group[0].host);
  }
}

/** The proxies and ports that a route has rules for. Routes that differ in this can each be used somewhere. */
function reachOf({ rules }: Route): string {
  const scopes = rules.flatMap(({ protocol, matches }) => {
    return matches.map(({ scope }) => `${protocol} ${scope.port} ${scope.namespace} ${mapKey(scope.labels)}`);
  });
  return [...new Set(scopes)].sort().join();
}

/** A sidecar merges nothing. */
function* atSidecars(snapshot: Snapshot): Iterable<Violation> {
  const inMesh = virtualServices(snapshot).filter(({ appliesInMesh }) => appliesInMesh);
  const claims = inMesh.flatMap((route) => route.hosts.map((host) => ({ route, host: completeHost(host, route.by.namespace) })));
  for (const onHost of groupBy(claims, ({ host }) => host).values()) {
    if (onHost.length < 2) continue;
    const distinct = uniqueBy(onHost, ({ route }) => route);
    for (const [first, ...others] of groupBy(distinct, ({ route }) => reachOf(route)).values()) {
      for (const { route, host } of others) {
        if (!areExportedTogether(snapshot, route.by, first.route.by)) continue;
        const problem = `routes ${host} for sidecars, as does ${cite(first.route.by)}`;
        yield { resource: route.by, problem, remedy: 'merge them, or keep them apart with exportTo' };
      }
    }
  }
}

export const overlappingRoutes: Rule = {
  id: 'overlapping-routes',
  severity: 'warning',
  summary:
    "Routes do not compete. At a gateway, no VirtualService takes all the requests of another's route. For sidecars, each host has one VirtualService. No two HTTPRoutes have the same match for a host.",
  consequence: 'whichever was created first would get the requests',
  *check(snapshot) {
    yield* atGateways(snapshot);
    yield* atSidecars(snapshot);
    yield* tiedRoutes(snapshot);
  },
};
