import { show } from '../../../common/problems';
import { HTTP_ROUTE, REQUEST_AUTHENTICATION, VIRTUAL_SERVICE } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { qualifiedName } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { policiesOn } from '../../../model/mesh/policies';
import { bindings, delegateOf, routes } from '../../../model/routing/attachment';
import { coversScope, pathTextOf } from '../../../model/routing/covering';
import { gatewayWorkloads } from '../../../model/routing/gateways';
import { isKubeRoute } from '../../../model/routing/kube-route';
import { isClaimHeader } from '../../../model/routing/matching';
import { Route, RouteMatch, RouteRule, TextMatch } from '../../../model/routing/route';
import { blindSpot } from '../../../model/sight';
import { Rule, Violation } from '../../rule';
import { mendRefusedPath } from '../kube-routes/refused';

type Slip = Pick<Violation, 'problem' | 'remedy'>;

function slipInPath(path: TextMatch | undefined): Slip | undefined {
  if (!path || path.type === 'present') return undefined;
  const { type, value } = path;
  const slip = (why: string, remedy: string) =>
    hasPlaceholder(value) ? undefined : { problem: `the ${type} path ${show(value)}, ${why}`, remedy };

  if (type === 'regex') {
    return /^(\/[\w-]+)+\/\*$/.test(value) ? slip('where "*" repeats the slash', `write ${value.slice(0, -1)}.*`) : undefined;
  }
  if (/^[^*]*\/\*+$/.test(value)) return slip('where "*" is no wildcard', `write the prefix ${value.replace(/\*+$/, '')}`);
  if (value.includes('*')) return slip('where "*" is no wildcard', 'use a prefix without it, or a regex');
  if (value !== '' && !value.startsWith('/')) return slip('which lacks its first slash', `write /${value}`);
  return type === 'exact' && value.includes('?') ? slip('which is compared without the query', 'use queryParams') : undefined;
}

function slipInMethod({ headers }: RouteMatch): Slip | undefined {
  const method = headers.find(({ name }) => name === ':method')?.match;
  if (method?.type !== 'exact' || !/^[a-z]+$/i.test(method.value) || method.value === method.value.toUpperCase()) return undefined;
  return { problem: `the method ${show(method.value)}, which is compared with its case`, remedy: `write ${method.value.toUpperCase()}` };
}

function slipInOrigin(origin: TextMatch): Slip | undefined {
  if (origin.type !== 'exact' || hasPlaceholder(origin.value)) return undefined;
  const problem = `the origin ${show(origin.value)}, which no browser sends`;
  if (origin.value.includes('*')) return { problem, remedy: 'use a regex, as "*" is a wildcard only by itself' };
  return origin.value.endsWith('/') ? { problem, remedy: 'remove the last slash' } : undefined;
}

function slipsInVirtualService({ matches, cors }: RouteRule): (Slip | undefined)[] {
  return [...matches.flatMap((match) => [slipInPath(match.path), slipInMethod(match)]), ...(cors?.origins ?? []).map(slipInOrigin)];
}

/** The Gateway API's CRDs refuse such methods and origins, and most such paths. Other rules report that. */
function slipsInKubeRoute({ by, matches }: RouteRule): (Slip | undefined)[] {
  const isTaken = (match: RouteMatch) => match.path?.type === 'regex' || (by.kind === HTTP_ROUTE && !mendRefusedPath(pathTextOf(match)));
  return matches.filter(isTaken).map(({ path }) => slipInPath(path));
}

function* slips(rule: RouteRule): Iterable<Violation> {
  const { by, place } = rule;
  const found = isKubeRoute(by) ? slipsInKubeRoute(rule) : slipsInVirtualService(rule);
  for (const slip of found) {
    if (slip) yield { resource: by, problem: `has in ${place} ${slip.problem}`, remedy: slip.remedy };
  }
}

function* shadowedConnections({ rules }: Route): Iterable<Violation> {
  const [first, ...later] = rules.filter(({ protocol }) => protocol === 'tcp');
  for (const { by, place, matches } of later) {
    const isTaken = (narrow: RouteMatch) => first.matches.some((wide) => !wide.hasOtherConditions && coversScope(wide.scope, narrow.scope));
    // An address is matched before the order of the routes counts.
    if (matches.some((match) => match.hasOtherConditions || !isTaken(match))) continue;
    const problem = `has the route ${place} after ${first.place}, which takes all its connections`;
    yield { resource: by, problem, remedy: 'match each on its own port' };
  }
}

function* missingDelegate(snapshot: Snapshot, { by, place, action }: RouteRule): Iterable<Violation> {
  if (action.type !== 'delegate') return;
  const delegate = delegateOf(snapshot, action);
  const problem = `delegates ${place} to ${qualifiedName(action)}`;
  if (!delegate) {
    const doubt = blindSpot(snapshot, VIRTUAL_SERVICE, action.namespace);
    yield { resource: by, doubt, problem: `${problem}, which is not declared`, remedy: 'correct the name and the namespace' };
  } else if (delegate.hosts.length > 0) {
    yield { resource: by, problem: `${problem}, which has hosts of its own`, remedy: 'remove them, and its gateways' };
  }
}

function matchesClaim({ matches }: RouteRule): boolean {
  return matches.some(({ headers }) => headers.some(({ name }) => isClaimHeader(name)));
}

function* unreadClaims(snapshot: Snapshot): Iterable<Violation> {
  for (const { route, gateway } of bindings(snapshot)) {
    const rule = route.rules.find(matchesClaim);
    if (!rule || !gateway) continue;
    const blind = gatewayWorkloads(snapshot, gateway).find((one) => policiesOn(snapshot, REQUEST_AUTHENTICATION, one).length === 0);
    if (!blind) continue;
    yield {
      resource: route.by,
      doubt: blindSpot(snapshot, REQUEST_AUTHENTICATION, blind.namespace),
      problem: `matches a token's claim in ${rule.place}, at a gateway that reads no tokens`,
      remedy: `add a RequestAuthentication for the gateway's pods in ${blind.namespace}`,
    };
  }
}

export const routeNeverMatches: Rule = {
  id: 'route-never-matches',
  severity: 'warning',
  summary: 'A request can satisfy each match of a route. For example, a prefix has no `*`, a method is in capitals, and a delegate exists.',
  consequence: 'the requests that it is meant for would miss it',
  *check(snapshot) {
    for (const route of routes(snapshot)) {
      for (const rule of route.rules) {
        yield* slips(rule);
        yield* missingDelegate(snapshot, rule);
      }
      yield* shadowedConnections(route);
    }
    yield* unreadClaims(snapshot);
  },
};
