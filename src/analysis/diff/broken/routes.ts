// Requests from outside that got through, and will not.
import { Failure } from './failure';
import { groupBy } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { Resource } from '../../../manifest/resource';
import { Entrance, entrances } from '../../../model/fronts/entrances';
import { hostOf, urlOf } from '../../../model/request';
import { Explanation } from '../../explain';
import { Change } from '../change';
import { Detector } from '../effect';
import { entrancesTo } from '../opened/hosts';
import { probesOf } from '../probes';

export const hostsWithdrawn: Detector = (change) => {
  const withdrawn = entrances(change.before).items.filter((entrance) => withdrawalOf(change, entrance));
  const alike = groupBy(withdrawn, (entrance) => `${entrance.front} ${withdrawalOf(change, entrance)}`);
  return Array.from(alike.values(), (gone) => {
    const hosts = [...new Set(gone.map(({ host }) => host))];
    const related = [...new Set(gone.map(({ by }) => change.later(by) ?? by))];
    const outcome = `no longer serves ${listed(hosts, 3)}${withdrawalOf(change, gone[0]) === 'internal' ? ' to the internet' : ''}`;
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

export function objectsOnWay({ branches }: Explanation): Resource[] {
  return branches.flatMap(({ steps }) => steps.flatMap(({ by }) => by));
}
