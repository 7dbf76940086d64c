// Hosts that become public, or lose something that guarded them.
import { cidrsCover } from '../../../common/cidr';
import { groupBy, uniqueBy } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { derived } from '../../../model/derived';
import { lingeringWafOf } from '../../../model/fronts/alb-lasting';
import { Entrance, entrances } from '../../../model/fronts/entrances';
import { loadBalancers } from '../../../model/fronts/load-balancer';
import { Protection } from '../../../model/fronts/protection';
import { highest, specificity } from '../../../model/hosts';
import { Change } from '../change';
import { Detector } from '../effect';
import { togetherWithOthers } from '../wording';

const EVERYONE = '0.0.0.0/0';

interface Exposure {
  readonly entrance: Entrance;
  /** The host, with the path unless that is all of them. */
  readonly place: string;
  readonly id: string;
  /** It follows "serves HOST". */
  readonly how: string;
}

/** A setting of a whole load balancer opens all its hosts alike, which is one effect. */
export const hostsOpened: Detector = (change) => {
  const { before, after } = change;
  const lingering = lingeringWafs(change);
  const asItWillBe = (entrance: Entrance): Entrance => {
    const waf = lingering.get(entrance.front);
    return waf === undefined ? entrance : { ...entrance, protection: { ...entrance.protection, waf } };
  };

  const hosts = new Set([before, after].flatMap((snapshot) => entrances(snapshot).items.map(({ host }) => host)));
  const exposures = [...hosts].flatMap((host) => exposuresOf(host, entrancesTo(before, host), entrancesTo(after, host).map(asItWillBe)));

  return Array.from(groupBy(exposures, ({ entrance, how }) => `${entrance.front} ${how}`).values(), (alike) => {
    const [{ entrance, id, how }] = alike;
    const places = [...new Set(alike.map(({ place }) => place))];
    const related = [...new Set(alike.map((exposure) => exposure.entrance.by))];
    const outcome = `${togetherWithOthers(related, 'serve')} ${listed(places, 3)} ${how}`;
    return { id, resource: entrance.by, outcome, details: places.length > 3 ? places : undefined, related };
  });
};

/** By group, the web ACLs that stay on an ALB although nothing asks for them any more. */
function lingeringWafs({ before, after }: Change): Map<string, string | undefined> {
  const earlier = new Map(loadBalancers(before).map((balancer) => [balancer.group, balancer]));
  const wafs = new Map<string, string | undefined>();
  for (const balancer of loadBalancers(after)) {
    const predecessor = earlier.get(balancer.group);
    // A new scheme means a new load balancer.
    if (predecessor?.scheme === balancer.scheme) wafs.set(balancer.group, lingeringWafOf(predecessor, balancer));
  }
  return wafs;
}

/** Those that name a host most exactly on each load balancer. */
export const entrancesTo = derived((snapshot, host: string): readonly Entrance[] => {
  const isName = !host.includes(' ');
  const covering = entrances(snapshot).covering(host);
  const fitting = covering.filter(({ isNamed }) => isNamed === isName);
  return highest(fitting, (entrance) => specificity(entrance.host));
});

function exposuresOf(host: string, earlier: readonly Entrance[], later: readonly Entrance[]): Exposure[] {
  const paths = [...new Set([...earlier, ...later].map(({ path }) => path))].sort();
  const exposures = paths.flatMap((path) => {
    const taking = takingPath(earlier, path);
    const rivals = uniqueBy(taking.length > 0 ? taking : earlier, ({ protection }) => JSON.stringify(protection));
    const place = (host === '*' ? 'every host' : host) + (path === '/' ? '' : ` at ${path}`);
    return takingPath(later, path).flatMap((entrance) => exposureOf(entrance, rivals, place) ?? []);
  });
  // What holds for `/` goes without saying for the paths below it.
  const ofWholeHost = new Set(exposures.filter(({ place }) => !place.includes(' at /')).map(({ how }) => how));
  const telling = exposures.filter(({ place, how }) => !place.includes(' at /') || !ofWholeHost.has(how));
  return uniqueBy(telling, ({ place, how }) => `${place} ${how}`);
}

function takingPath(ofHost: readonly Entrance[], path: string): Entrance[] {
  const above = ofHost.filter((entrance) => entrance.path === '/' || `${path}/`.startsWith(`${entrance.path}/`));
  const byListener = groupBy(above, ({ front, protection }) => `${front} ${protection.port}`);
  return [...byListener.values()].flatMap((rivals) => highest(rivals, (entrance) => entrance.path.length));
}

/** An entrance opens nothing if an earlier one was at least as open. */
function exposureOf(entrance: Entrance, earlier: readonly Entrance[], place: string): Exposure | undefined {
  const { protection, isAssumed } = entrance;
  const losses = earlier.map((rival) => lossesBetween(rival.protection, protection));
  const wasPublic = earlier.some((rival) => rival.protection.isPublic);
  if (protection.isPublic && !wasPublic) {
    const audience = isAssumed ? 'through a load balancer that may be public' : 'to the internet';
    const limit = admitsEveryone(protection) ? '' : `, from ${sourcesText(protection)}`;
    return {
      entrance,
      place,
      id: 'host-public',
      how: `${audience}${limit}, ${earlier.length > 0 ? 'and it was internal' : 'which is new'}`,
    };
  }

  const [fewest = []] = highest(losses, ({ length }) => -length);
  return fewest.length > 0 ? { entrance, place, id: 'host-unguarded', how: fewest.join(', and ') } : undefined;
}

function lossesBetween(earlier: Protection, later: Protection): string[] {
  const losses: string[] = [];
  if (later.isPublic && !earlier.isPublic) losses.push('to the internet');
  const becomesInternal = earlier.isPublic && !later.isPublic;
  if (!becomesInternal && !admitsNoMore(earlier, later)) losses.push(`to ${sourcesText(later)}, not only ${sourcesText(earlier)}`);
  if (earlier.tls && !later.tls) losses.push('without TLS');
  if (earlier.login !== undefined && later.login === undefined) losses.push('without its login');
  if (earlier.trustStore !== undefined && later.trustStore === undefined) losses.push('without a client certificate');
  if (earlier.waf !== undefined && later.waf === undefined) losses.push('without its WAF');
  return losses;
}

function admitsEveryone({ cidrs, securityGroups }: Protection): boolean {
  return securityGroups.length === 0 && cidrsCover(cidrs, [EVERYONE]);
}

function admitsNoMore(earlier: Protection, later: Protection): boolean {
  if (admitsEveryone(earlier)) return true;
  const holdsAll = (list: readonly string[], items: readonly string[]): boolean => items.every((item) => list.includes(item));
  if (later.securityGroups.length > 0) return holdsAll(earlier.securityGroups, later.securityGroups);
  if (earlier.securityGroups.length > 0) return false;
  return cidrsCover(earlier.cidrs, later.cidrs) && holdsAll(earlier.prefixLists, later.prefixLists);
}

function sourcesText(protection: Protection): string {
  const { cidrs, prefixLists, securityGroups } = protection;
  if (admitsEveryone(protection)) return 'every address';
  return securityGroups.length > 0 ? `the security groups ${listed(securityGroups)}` : listed([...cidrs, ...prefixLists]);
}
