// Routes that get in each other's way on one host.
import { groupBy } from '../../../common/objects';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Claim, claimsOn } from '../../../model/routing/attachment';
import { tableOf } from '../../../model/routing/choice';
import { backendsOfGateway, gateways, listenersOn } from '../../../model/routing/gateways';
import { isKubeRoute } from '../../../model/routing/kube-route';
import { isCatchAll } from '../../../model/routing/matching';
import { routesReservedHost } from '../../../model/routing/reserved-hosts';
import { httpRulesOf } from '../../../model/routing/route';
import { Rule, Violation } from '../../rule';

/** The claims that share a table of hosts in some proxy. Each listener that uses TLS has its own. */
function claimsByPort(snapshot: Snapshot): Claim[][] {
  const ofGatewayApi = gateways(snapshot).filter(({ services }) => services);
  const backends = ofGatewayApi.flatMap((gateway) => backendsOfGateway(snapshot, gateway));
  const ports = new Set(backends.map(({ workload, port }) => listenersOn(snapshot, workload, port)));
  return Array.from(ports, ({ items }) =>
    items.filter(({ usesTls }) => !usesTls).flatMap((listener) => claimsOn(snapshot, listener).items),
  );
}

function takesEverything({ route }: Claim): boolean {
  return httpRulesOf(route).some(({ matches }) => matches.some(isCatchAll));
}

function* rivalsAmong(snapshot: Snapshot, claims: readonly Claim[]): Iterable<Violation> {
  const virtualService = claims.find(({ route }) => !isKubeRoute(route.by));
  for (const claim of claims.filter(({ route }) => isKubeRoute(route.by))) {
    const isApart = (other: Claim) => other.route.by !== claim.route.by && tableOf(snapshot, other) !== tableOf(snapshot, claim);
    const hiding = takesEverything(claim) ? claims.find((other) => isApart(other) && takesEverything(other)) : undefined;
    const rival = hiding ?? virtualService;
    if (!rival) continue;
    // An entrypoint's host is never also one of an AlbMeshedGateway's routes, whichever paths those take.
    const isCertain = hiding || (takesEverything(rival) && routesReservedHost(snapshot, claim.route.by));
    yield {
      resource: claim.route.by,
      doubt: isCertain ? undefined : { because: 'their paths may not overlap', isSlight: true },
      problem: `routes ${claim.host}, as does ${cite(rival.route.by)} on the same pods`,
      remedy: virtualService ? 'route each host with one API' : 'give both the same parent and hostname, so that they are merged',
    };
  }
}

export const hostRoutedTwice: Rule = {
  id: 'host-routed-twice',
  severity: 'error',
  summary:
    'No host of an Istio gateway has both a VirtualService and an HTTPRoute. It is an error if both take every path, or if they are an entrypoint and a route on an `AlbMeshedGateway`. Otherwise it is a warning.',
  consequence: 'Istio would try them one after the other, and the first would silently hide the other',
  *check(snapshot) {
    for (const claims of claimsByPort(snapshot)) {
      for (const ofHost of groupBy(claims, ({ host }) => host).values()) yield* rivalsAmong(snapshot, ofHost);
    }
  },
};

export const routeTakesEveryHost: Rule = {
  id: 'route-takes-every-host',
  severity: 'warning',
  summary: 'A route lists its `hostnames` if its listener accepts every host, and other namespaces use that listener too.',
  consequence: 'it would get the requests for any host that no other route names, and none for those that one does',
  *check(snapshot) {
    const listeners = gateways(snapshot).flatMap((gateway) => gateway.listeners.items);
    for (const listener of listeners.filter(({ admission }) => admission)) {
      const { items } = claimsOn(snapshot, listener);
      // The Gateway's own namespace may well have a default route.
      for (const { route } of items.filter((claim) => claim.host === '*' && claim.route.by.namespace !== listener.by.namespace)) {
        if (!items.some((other) => other.host !== '*' && other.route.by.namespace !== route.by.namespace)) continue;
        yield {
          resource: route.by,
          problem: `has no hostnames, on a listener of ${cite(listener.by)} that has none`,
          remedy: 'list its hosts',
        };
      }
    }
  },
};
