// Picks the rule that takes a request, as Envoy does: the most specific host, then the first match.
import { delegateOf, isInScope, meshRoutesTo, Router, routesOn, rulesFor } from './attachment';
import { Listener } from './gateways';
import { invalidRegexes, isCatchAll, requestMatches } from './matching';
import { Route, RouteMatch, RouteRule } from './route';
import { uniqueBy } from '../../common/objects';
import { Resource } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { covers, highest, specificity } from '../hosts';
import { isExported } from '../mesh/exports';
import { hostOf, HttpRequest } from '../request';
import { Service } from '../services';
import { all, Verdict } from '../verdict';
import { Workload } from '../workloads';

export interface Chosen {
  readonly found: 'rule';
  readonly rule: RouteRule;
  /** The match that took the request. */
  readonly match: RouteMatch;
  readonly router: Router;
}

export interface NoChoice {
  /** `no route` means that nothing has the host, and `no match` that something has but does not take this request. */
  readonly found: 'no route' | 'no match' | 'refused' | 'unclear';
  readonly why: string;
  readonly by: readonly Resource[];
}

export type Choice = Chosen | NoChoice;

export function labelOf({ name, place }: RouteRule): string {
  return name ? `route ${name}` : place;
}

/** A gateway merges all routes that have the host. */
export function chooseAtGateway(
  snapshot: Snapshot,
  listeners: readonly Listener[],
  workload: Workload | undefined,
  request: HttpRequest,
): Choice {
  const host = hostOf(request);
  const attached = listeners.flatMap((listener) =>
    routesOn(snapshot, listener).flatMap((route) =>
      route.hosts
        .filter((own) => covers(own, host))
        .map((own) => ({ route, listener, rank: Math.max(specificity(own), specificity(listener.host)) })),
    ),
  );
  if (attached.length === 0) return { found: 'no route', why: `no VirtualService gives the Gateway routes for ${host}`, by: [] };
  const visible = attached.filter(({ route }) => !workload || isExported(snapshot, route.by, workload.namespace));
  if (visible.length === 0) {
    return { found: 'no match', why: `exportTo hides the routes from ${workload?.namespace}`, by: attached.map(({ route }) => route.by) };
  }

  const merged = uniqueBy(
    highest(visible, ({ rank }) => rank),
    ({ route }) => route,
  );
  const choices = merged.flatMap(
    ({ route, listener }) => firstRule(snapshot, route, { gateway: listener.by, workload, port: listener.port }, request) ?? [],
  );
  if (choices.length === 0) return noMatch(request, ...merged.map(({ route }) => route.by));
  const failure = choices.find(({ found }) => found !== 'rule');
  if (failure) return failure;

  // Catch-all rules move to the end. The rest keep the order in which their routes were created.
  const chosen = choices.filter((choice) => choice.found === 'rule');
  const narrow = chosen.filter(({ match }) => !isCatchAll(match));
  return oldest(narrow.length > 0 ? narrow : chosen, ({ rule }) => rule.by);
}

/**
 * A sidecar uses only one route for a Service. Nothing is chosen if that has no rule for this caller and port, and the request
 * then goes straight to the Service.
 * @param request absent for a connection that is not read as HTTP
 */
export function chooseAtSidecar(
  snapshot: Snapshot,
  service: Service,
  from: Workload,
  port: number,
  request?: HttpRequest,
): Choice | undefined {
  const router = { workload: from, port };
  const isUsable = (rule: RouteRule) => (rule.protocol === 'http') === (request !== undefined);
  const usable = meshRoutesTo(snapshot, service, from).filter((route) => rulesFor(snapshot, route, router).some(isUsable));
  if (usable.length === 0) return undefined;

  const route = oldest(usable, ({ by }) => by);
  if ('found' in route) return route;
  return firstRule(snapshot, route, router, request) ?? (request && noMatch(request, route.by));
}

function noMatch({ method, path }: HttpRequest, ...by: Resource[]): NoChoice {
  return { found: 'no match', why: `no route matches ${method} ${path}`, by };
}

function oldest<T>(rivals: readonly T[], resourceOf: (rival: T) => Resource): T | NoChoice {
  const created = (rival: T) => Date.parse(resourceOf(rival).metadata.creationTimestamp ?? '');
  const winner = rivals.find((one) => rivals.every((other) => other === one || created(one) < created(other)));
  return (
    winner ?? {
      found: 'unclear',
      why: 'several VirtualServices match, and the one that was created first wins',
      by: rivals.map(resourceOf),
    }
  );
}

/** @param outer the match of the rule that delegates to this route */
function firstRule(
  snapshot: Snapshot,
  route: Route,
  router: Router,
  request: HttpRequest | undefined,
  outer?: RouteMatch,
): Choice | undefined {
  const [invalid] = invalidRegexes(route);
  if (invalid) {
    const why = `${invalid.place} has an invalid regular expression (${invalid.problem}), so Istio refuses the VirtualService`;
    return { found: 'refused', why, by: [route.by] };
  }

  for (const rule of route.rules.filter(({ protocol }) => (protocol === 'http') === (request !== undefined))) {
    const unclear = (why: string): NoChoice => ({ found: 'unclear', why: `${labelOf(rule)} ${why}`, by: [route.by] });
    const match = rule.matches.find((one) => takes(one, router, request) !== false);
    if (!match) continue;
    if (takes(match, router, request) === undefined) return unclear('has a condition that cannot be tested here');
    if (rule.action.type !== 'delegate') return { found: 'rule', rule, match: outer ? narrowed(outer, match) : match, router };

    const delegate = delegateOf(snapshot, rule.action);
    if (!delegate || outer || !isExported(snapshot, delegate.by, route.by.namespace)) {
      return unclear(`delegates to ${rule.action.name}, which is unseen, not exported or itself delegated to`);
    }
    const delegated = firstRule(snapshot, delegate, router, request, match);
    if (delegated) return delegated;
  }
  return undefined;
}

function takes(match: RouteMatch, router: Router, request: HttpRequest | undefined): Verdict {
  const isTestable = match.hasOtherConditions ? undefined : true;
  return all(isInScope(match.scope, router), isTestable, request ? requestMatches(match, request) : true);
}

function narrowed(outer: RouteMatch, inner: RouteMatch): RouteMatch {
  return {
    ...inner,
    path: inner.path ?? outer.path,
    headers: [...outer.headers, ...inner.headers],
    withoutHeaders: [...outer.withoutHeaders, ...inner.withoutHeaders],
    query: [...outer.query, ...inner.query],
  };
}
