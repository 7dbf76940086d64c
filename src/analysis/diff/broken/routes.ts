// Requests from outside that got through, and will not.
import { Failure, STOPPED } from './failure';
import { groupBy } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { INGRESS } from '../../../manifest/kinds';
import { describe, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { albIngresses } from '../../../model/fronts/alb-ingress';
import { Entrance, entrances } from '../../../model/fronts/entrances';
import { pathsOf } from '../../../model/fronts/ingress';
import { hostOf, urlOf } from '../../../model/request';
import { isStopped } from '../../../model/scaling';
import { allServices, serviceAt, workloadsBehind } from '../../../model/services';
import { Workload } from '../../../model/workloads';
import { Explanation } from '../../explain';
import { Change } from '../change';
import { Detector } from '../effect';
import { entrancesTo } from '../opened/hosts';
import { probesOf } from '../probes';
import { togetherWithOthers } from '../wording';

export const hostsWithdrawn: Detector = (change) => {
  const withdrawn = entrances(change.before).items.filter((entrance) => withdrawalOf(change, entrance));
  const alike = groupBy(withdrawn, (entrance) => `${entrance.front} ${withdrawalOf(change, entrance)}`);
  return Array.from(alike.values(), (gone) => {
    const hosts = [...new Set(gone.map(({ host }) => host))];
    const related = [...new Set(gone.map(({ by }) => change.later(by) ?? by))];
    const audience = withdrawalOf(change, gone[0]) === 'internal' ? ' to the internet' : '';
    const outcome = `${togetherWithOthers(related, 'no longer serve')} ${listed(hosts, 3)}${audience}`;
    return { id: 'host-withdrawn', resource: related[0], outcome, details: hosts.length > 3 ? hosts : undefined, related };
  });
};

function withdrawalOf({ after }: Change, { host, protection, isAssumed }: Entrance): 'gone' | 'internal' | undefined {
  const later = entrancesTo(after, host);
  if (later.length === 0) return 'gone';
  const wasPublic = protection.isPublic && !isAssumed;
  return wasPublic && !later.some((entrance) => entrance.protection.isPublic) ? 'internal' : undefined;
}

/** A host that is withdrawn is told of once, and not again for each of its routes. */
export function routeFailures(change: Change): Failure[] {
  return probesOf(change).flatMap(({ before, after, neededToken }): Failure[] => {
    const { request, outcome, decidedBy } = after;
    if (neededToken || outcome !== 'denied' || entrancesTo(change.after, hostOf(request)).length === 0) return [];
    const onWay = [...objectsOnWay(after), ...objectsOnWay(before)];
    // A route may match on a key in the query.
    const url = urlOf({ ...request, query: '' });
    const what = `${request.method} ${url}${request.token ? ' with a token' : ''}`;
    return [{ id: 'route-broken', what, why: decidedBy.text, by: decidedBy.by[0] ?? onWay[0], layer: decidedBy.layer, onWay }];
  });
}

/** The ways in that no request is followed through still break if all their pods stop: other controllers' Ingresses, and Services. */
export function stoppedBehindFronts(change: Change): Failure[] {
  const { before, after } = change;
  const ofAlbs = new Set<Resource>(albIngresses(after).map(({ resource }) => resource));
  const ingresses = after.ofKind(INGRESS).filter((ingress) => !ofAlbs.has(ingress));
  const exposed = allServices(after).filter(({ type }) => type === 'LoadBalancer' || type === 'NodePort');
  const ways = [
    ...ingresses.flatMap((front) => pathsOf(front).map(({ serviceKey }) => ({ front, serviceKey }))),
    ...exposed.map(({ resource, key }) => ({ front: resource, serviceKey: key })),
  ];

  return ways.flatMap(({ front, serviceKey }): Failure[] => {
    const workloads = workloadsAt(after, serviceKey);
    if (workloads.length === 0 || !workloads.every((workload) => isStopped(after, workload))) return [];
    if (!change.earlier(front) || workloadsAt(before, serviceKey).every((workload) => isStopped(before, workload))) return [];
    const [{ resource: by }] = workloads;
    return [{ id: 'route-broken', what: `requests through ${describe(front)}`, why: STOPPED, by, layer: 'pods', onWay: [front, by] }];
  });
}

function workloadsAt(snapshot: Snapshot, serviceKey: string): readonly Workload[] {
  const service = serviceAt(snapshot, serviceKey);
  return service ? workloadsBehind(snapshot, service) : [];
}

function objectsOnWay({ branches }: Explanation): Resource[] {
  return branches.flatMap(({ steps }) => steps.flatMap(({ by }) => by));
}
