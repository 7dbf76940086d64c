// The connections that a request from outside needs: from a load balancer to pods, and from a gateway to pods.
import { endsOfCall } from './calls';
import { connect } from './connect';
import { derived } from './derived';
import { albTargets, speaksTlsTo } from './fronts/alb-ingress';
import { Gate } from './gate';
import { isGateway } from './mesh/data-plane';
import { passageToService } from './mesh/waypoints';
import { Traffic } from './request';
import { arrive } from './routing/arrival';
import { forwardings } from './routing/forwards';
import { listenersOn } from './routing/gateways';
import { Backend, backendsOf, Target } from './services';
import { Workload } from './workloads';
import { groupBy } from '../common/objects';
import { Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

/** One such connection, with both ends in sight. */
export interface Hop {
  /** The Ingress or route that needs it. */
  readonly by: Resource;
  readonly from: Workload | 'outside';
  readonly to: Backend;
  readonly traffic: Traffic;
  /** What all of its traffic together meets. */
  readonly gates: readonly Gate[];
}

export const hops = derived((snapshot): readonly Hop[] => {
  const hopsTo = (by: Resource, from: Hop['from'], target: Target, trafficTo: (to: Backend) => Traffic): Hop[] =>
    backendsPastWaypoint(snapshot, from, target).map((to) => {
      const traffic = trafficTo(to);
      return { by, from, to, traffic, gates: sharedGates(snapshot, from, to, traffic) };
    });

  const fromLoadBalancers = albTargets(snapshot).flatMap((target) => {
    const tls = speaksTlsTo(target.ingress, target.service);
    return hopsTo(target.ingress.resource, 'outside', target, (to) => trafficFromAlb(snapshot, to, target.hosts[0], tls));
  });
  const fromGateways = forwardings(snapshot).flatMap(({ rule, router, resolution }) => {
    if (!router?.workload || resolution.is !== 'found') return [];
    return hopsTo(rule.by, router.workload, resolution.target, () => (rule.protocol === 'http' ? 'http' : 'any'));
  });
  return [...fromLoadBalancers, ...fromGateways];
});

/** By the workload that they lead to. */
export const hopsByWorkload = derived((snapshot) => groupBy(hops(snapshot), ({ to }) => to.workload));

/** A waypoint is told only the Service's address, so it knows of no subset, and has routes of its own. */
function backendsPastWaypoint(snapshot: Snapshot, from: Hop['from'], target: Target): Backend[] {
  const { service, port } = target;
  if (from === 'outside' || passageToService(snapshot, from, service).is !== 'through') return backendsOf(snapshot, target);
  return endsOfCall(snapshot, { from, to: { service, port } }).backends;
}

const gatesByWay = derived((_snapshot, _from: Hop['from'], _to: Workload) => new Map<string, readonly Gate[]>());

/** Many hosts may lead to one port, so each way there is judged once. */
function sharedGates(snapshot: Snapshot, from: Hop['from'], to: Backend, traffic: Traffic): readonly Gate[] {
  const known = gatesByWay(snapshot, from, to.workload);
  const way = `${to.via?.service.key}:${to.via?.port.number} ${to.via?.subset?.name} ${to.dialled?.service.key} ${traffic}`;
  if (!known.has(way)) known.set(way, connect(snapshot, from, to, traffic));
  return known.get(way)!;
}

/** A proxy reads an ALB's requests as HTTP unless it passes on their TLS. */
function trafficFromAlb(snapshot: Snapshot, { workload, port }: Backend, host: string, tls: boolean): Traffic {
  if (!isGateway(workload)) return tls ? 'any' : 'http';
  const arrival = arrive(listenersOn(snapshot, workload, port), host, { tls, sendsServerName: false });
  return arrival.is === 'taken' && !arrival.listeners[0].readsHttp ? 'any' : 'http';
}
