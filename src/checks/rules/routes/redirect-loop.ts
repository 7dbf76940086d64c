// An HTTPRoute's redirect to HTTPS has no condition, so it also answers the request that it asked for.
import { arrivals } from './protocols';
import { groupBy } from '../../../common/objects';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { claimsOn, routesOn } from '../../../model/routing/attachment';
import { chooseAtGateway } from '../../../model/routing/choice';
import { gateways, Listener } from '../../../model/routing/gateways';
import { isKubeRoute } from '../../../model/routing/kube-route';
import { RouteRule } from '../../../model/routing/route';
import { mayBePatched } from '../../../model/sight';
import { Rule, Violation } from '../../rule';

const HTTPS_PORT = 443;

/** The rule that answers a request for `https://HOST/` with that same URL, if there is one. */
function loopingRule(snapshot: Snapshot, listeners: readonly Listener[], host: string): RouteRule | undefined {
  // Beside other routes, a redirect for a wildcard may get only the hosts that nobody uses.
  const isShared = listeners.some((listener) => routesOn(snapshot, listener).length > 1);
  if (host.startsWith('*') && isShared) return undefined;

  const authority = host.replace('*', 'any');
  const request = { scheme: 'https', authority, path: '/', query: '', method: 'GET', headers: { 'x-forwarded-proto': 'https' } };
  const choice = chooseAtGateway(snapshot, listeners, undefined, request);
  if (choice.found !== 'rule' || choice.caveat || !isKubeRoute(choice.rule.by)) return undefined;
  const { action } = choice.rule;
  if (action.type !== 'redirect' || action.scheme !== 'https') return undefined;
  const keepsOrigin = (action.authority ?? authority) === authority && (action.port ?? HTTPS_PORT) === HTTPS_PORT;
  const keepsPath = (action.path ?? action.prefix ?? '/') === '/';
  return keepsOrigin && keepsPath ? choice.rule : undefined;
}

function* onHttpsListeners(snapshot: Snapshot): Iterable<Violation> {
  for (const listener of gateways(snapshot).flatMap(({ listeners }) => listeners.items)) {
    if (!listener.admission || !listener.usesTls || listener.port !== HTTPS_PORT) continue;
    for (const host of new Set(claimsOn(snapshot, listener).items.map((claim) => claim.host))) {
      const rule = loopingRule(snapshot, [listener], host);
      if (!rule) continue;
      yield {
        resource: rule.by,
        problem: `redirects ${host} to HTTPS in ${rule.place}, also on the HTTPS listener ${listener.admission.name} of ${cite(listener.by)}`,
        remedy: "set sectionName in its parentRefs to the HTTP listener's name",
      };
    }
  }
}

function* behindLoadBalancers(snapshot: Snapshot): Iterable<Violation> {
  for (const [host, ofHost] of groupBy(arrivals(snapshot), (arrival) => arrival.host)) {
    // A load balancer may send its HTTPS requests to another listener, which does not redirect.
    const rules = ofHost.map(({ tls, arrival }) =>
      !tls && arrival.is === 'taken' ? loopingRule(snapshot, arrival.listeners, host) : undefined,
    );
    const [rule] = rules;
    if (!rule || rules.includes(undefined)) continue;
    yield {
      resource: rule.by,
      problem: `redirects ${host} to HTTPS in ${rule.place}, behind ${cite(ofHost[0].ingress)}, which passes every request on as plain HTTP`,
      remedy: 'remove the redirect, and redirect at the load balancer, with ssl-redirect',
    };
  }
}

export const redirectLoop: Rule = {
  id: 'redirect-loop',
  severity: 'warning',
  summary: 'An HTTPRoute that redirects to HTTPS does not also receive the HTTPS requests, from its listener or from an ALB.',
  consequence: 'clients would be redirected for ever',
  *check(snapshot) {
    for (const violation of [...onHttpsListeners(snapshot), ...behindLoadBalancers(snapshot)]) {
      yield { ...violation, doubt: mayBePatched(snapshot) };
    }
  },
};
