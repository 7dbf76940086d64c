// An entrypoint's `jwt` guards its own hosts, but its ALLOW policy admits the gateway for any. So another route gets in with no token.
import { AUTHORIZATION_POLICY, KUBE_GATEWAY } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isClosed } from '../../../model/connect';
import { derived } from '../../../model/derived';
import { entrances } from '../../../model/fronts/entrances';
import { authorizationGate } from '../../../model/mesh/authorization';
import { AuthorizationPolicy } from '../../../model/mesh/clauses';
import { policiesOn } from '../../../model/mesh/policies';
import { Account, accountNamedBy } from '../../../model/mesh/principal';
import { inboundProtocol } from '../../../model/mesh/protocols';
import { passageTo, waypointBackend } from '../../../model/mesh/waypoints';
import { HttpRequest } from '../../../model/request';
import { Claim, claimsOn, Router, rulesFor } from '../../../model/routing/attachment';
import { pathTextOf } from '../../../model/routing/covering';
import { boundPort, Gateway, gateways, gatewayWorkloads, Listener } from '../../../model/routing/gateways';
import { routesReservedHost } from '../../../model/routing/reserved-hosts';
import { changeHeaders, rewritePath } from '../../../model/routing/rewriting';
import { RouteMatch, RouteRule } from '../../../model/routing/route';
import { resolveDestination } from '../../../model/routing/targets';
import { Backend, backendsOf } from '../../../model/services';
import { Doubt } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';

/** An entrypoint names it `<namespace>.<id>.<service>.jwt`, and the waypoint's copy after that. */
const TOKEN_POLICY = /^[^.]+\.[^.]+\.[^.]+\.jwt(\.keelson-waypoint)?$/;
const MAY_BE_MEANT: Doubt = { because: 'that host may be meant to be open', isSlight: true };

/** The requests of which an entrypoint demands a token. */
interface Guard {
  readonly policy: AuthorizationPolicy;
  readonly gateway: Account;
  /** One of its hosts. Absent if it guards them all. */
  readonly host?: string;
}

/** One request without a token, before and after a gateway's route. */
interface Probe {
  readonly sent: HttpRequest;
  readonly forwarded: HttpRequest;
  readonly to: Backend;
}

/** With `requireInMesh` a policy names no gateway, and no route can skip it. */
const guards = derived((snapshot): ReadonlyMap<AuthorizationPolicy, Guard> => {
  const found = new Map<AuthorizationPolicy, Guard>();
  for (const policy of snapshot.ofKind(AUTHORIZATION_POLICY).filter(({ name }) => TOKEN_POLICY.test(name))) {
    const { from, to } = policy.spec.rules?.[0] ?? {};
    const gateway = accountNamedBy(from?.[0]?.source?.principals?.[0] ?? '');
    if (gateway) found.set(policy, { policy, gateway, host: to?.[0]?.operation?.hosts?.[0] });
  }
  return found;
});

/** An entrypoint says for itself whether it needs a token. Its Gateway has the name of its route, and admits only that namespace. */
function isOfEntrypoint({ route, listener }: Claim): boolean {
  return listener.by.name === route.by.name && listener.routesFrom === route.by.namespace;
}

/** Examples of what meets a match. A pattern stands for the text with which it starts. */
function requestsFor(host: string, match: RouteMatch): HttpRequest[] {
  const written = pathTextOf(match);
  const path = match.path?.type === 'regex' ? /^\^?([\w/-]*)/.exec(written)![1] : written;
  const method = match.headers.find(({ name }) => name === ':method')?.match;
  const methods = method?.type === 'exact' ? [method.value] : ['GET', 'POST'];
  const base = { scheme: 'http', authority: host.replace('*', 'any'), path: path || '/', query: '', headers: {} };
  return methods.map((one) => ({ ...base, method: one }));
}

function* probesOf(snapshot: Snapshot, host: string, rule: RouteRule, router: Router): Iterable<Probe> {
  const { action } = rule;
  if (rule.protocol !== 'http' || action.type !== 'forward') return;
  for (const destination of action.destinations) {
    const resolution = resolveDestination(snapshot, rule, destination, router);
    if (resolution.is !== 'found') continue;
    for (const match of rule.matches) {
      for (const sent of requestsFor(host, match)) {
        const path = rewritePath(action.rewrite, { match, port: router.port, isByIstio: true }, sent.path);
        const forwarded = changeHeaders(changeHeaders({ ...sent, path }, action.headers), destination.headers);
        yield* backendsOf(snapshot, resolution.target).map((to) => ({ sent, forwarded, to }));
      }
    }
  }
}

/** The proxy that reads a gateway's requests: the waypoint, or else the pods' sidecar. */
function readerOf(snapshot: Snapshot, { workload }: Router, to: Backend): Backend {
  const passage = passageTo(snapshot, workload ?? 'unseen gateway', to);
  return passage.is === 'through' && to.via ? waypointBackend(passage.waypoint, to.via) : to;
}

/** A Gateway of the Gateway API sits beside its pods. If those are not in sight, they are taken for the entrypoint's gateway there. */
function callerOf({ workload, gateway }: Router, guard: Guard): Account | undefined {
  if (workload) return workload;
  return gateway?.kind === KUBE_GATEWAY && gateway.namespace === guard.gateway.namespace ? guard.gateway : undefined;
}

/** The policy that would refuse a request which gets in, had that come through the policy's entrypoint. */
function skippedPolicy(snapshot: Snapshot, router: Router, { forwarded, to }: Probe): AuthorizationPolicy | undefined {
  const reader = readerOf(snapshot, router, to);
  if (inboundProtocol(snapshot, reader, 'http') !== 'http') return undefined;
  const gateFor = (caller: Account, authority = forwarded.authority) =>
    authorizationGate(snapshot, reader, { caller, protocol: 'http', bearer: 'none', request: { ...forwarded, authority } });

  return policiesOn(snapshot, AUTHORIZATION_POLICY, reader.workload, to.via?.service.resource).find((policy) => {
    const guard = guards(snapshot).get(policy);
    const caller = guard && callerOf(router, guard);
    if (!caller || !gateFor(caller).allowed) return false;
    const byEntrypoint = gateFor(guard.gateway, guard.host);
    return isClosed(byEntrypoint) && byEntrypoint.by.includes(policy);
  });
}

/** Whether the load balancer or the gateway has a check of its own, such as a login. */
function isCheckedEarlier(snapshot: Snapshot, { listener }: Claim, { workload, port }: Router, request: HttpRequest): boolean {
  if (listener.demandsClientCertificate) return true;
  const ways = entrances(snapshot).covering(request.authority);
  if (ways.length > 0 && ways.every(({ protection }) => protection.login || protection.trustStore !== undefined)) return true;
  if (!workload) return false;
  const atGateway = { workload, port: boundPort(snapshot, workload, port) };
  return !authorizationGate(snapshot, atGateway, { caller: 'anonymous', protocol: 'http', bearer: 'none', request }).allowed;
}

function* violationsOf(snapshot: Snapshot, claim: Claim, router: Router): Iterable<Violation> {
  const resource = claim.route.by;
  for (const rule of rulesFor(snapshot, claim.route, router)) {
    for (const probe of probesOf(snapshot, claim.host, rule, router)) {
      const policy = skippedPolicy(snapshot, router, probe);
      if (!policy || isCheckedEarlier(snapshot, claim, router, probe.sent)) continue;
      yield {
        resource,
        doubt: routesReservedHost(snapshot, resource) ? undefined : MAY_BE_MEANT,
        problem: `routes ${claim.host} to ${cite(probe.to.workload.resource)}, where ${cite(policy)} guards only its own entrypoint`,
        remedy: "set jwt.requireInMesh there, route only its jwt.openPaths, or acknowledge this if the route's host needs no token",
      };
    }
  }
}

function routersOf(snapshot: Snapshot, gateway: Gateway, { port }: Listener): Router[] {
  const unseen = { gateway: gateway.resource, port };
  const workloads = gatewayWorkloads(snapshot, gateway);
  return workloads.length > 0 ? workloads.map((workload) => ({ ...unseen, workload })) : [unseen];
}

export const routeSkipsToken: Rule = {
  id: 'route-skips-token',
  severity: 'error',
  summary:
    "No route reaches a path that an entrypoint's `jwt` protects without a token, unless it is another entrypoint's. It is an error if the route is on an `AlbMeshedGateway`, and otherwise a warning.",
  consequence: 'requests without a token would get in',
  *check(snapshot) {
    if (guards(snapshot).size === 0) return;
    for (const gateway of gateways(snapshot)) {
      for (const listener of gateway.listeners.items) {
        if (listener.redirectsToHttps && !listener.usesTls) continue;
        for (const claim of claimsOn(snapshot, listener).items.filter((one) => !isOfEntrypoint(one))) {
          for (const router of routersOf(snapshot, gateway, listener)) yield* violationsOf(snapshot, claim, router);
        }
      }
    }
  },
};
