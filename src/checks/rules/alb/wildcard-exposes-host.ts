import { cidrsCover } from '../../../common/cidr';
import { groupBy } from '../../../common/objects';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { albIngresses, AlbRoute } from '../../../model/fronts/alb-ingress';
import { Protection, protectionsOf } from '../../../model/fronts/protection';
import { wildcardsOver } from '../../../model/hosts';
import { Rule } from '../../rule';

const includesAll = (list: readonly string[], items: readonly string[]): boolean => items.every((item) => list.includes(item));

/** Who may connect to `host`, if others may connect to `wildcard`. */
function narrowerSources(wildcard: Protection, host: Protection): string | undefined {
  if (host.securityGroups.length > 0) {
    const isAlike = wildcard.securityGroups.length > 0 && includesAll(host.securityGroups, wildcard.securityGroups);
    // A wildcard with ranges or groups of its own may be as strict. Only one that admits everyone is surely not.
    const admitsEveryone = wildcard.securityGroups.length === 0 && wildcard.cidrs.includes('0.0.0.0/0');
    return !isAlike && admitsEveryone ? `the security groups ${host.securityGroups.join(', ')}` : undefined;
  }
  const isUnrestricted = host.cidrs.includes('0.0.0.0/0');
  const isCovered = cidrsCover(host.cidrs, wildcard.cidrs) && (isUnrestricted || includesAll(host.prefixLists, wildcard.prefixLists));
  return isCovered ? undefined : [...host.cidrs, ...host.prefixLists].join(', ');
}

/** The protection of `host` that a request avoids by arriving on the wildcard's listener. */
function bypassed(wildcard: Protection, host: Protection): string | undefined {
  if (wildcard.isPublic && !host.isPublic) return 'is internal';
  const sources = narrowerSources(wildcard, host);
  if (sources) return `admits only ${sources}`;
  if (host.waf && host.waf !== wildcard.waf) return 'is behind a WAF';
  if (host.login && host.login !== wildcard.login) return 'is behind a login';
  if (host.trustStore !== undefined && host.trustStore !== wildcard.trustStore) return 'demands a client certificate';
  // A public host has TLS for the way across the internet, which a request to an internal load balancer does not take.
  if (host.tls && !wildcard.tls && wildcard.isPublic === host.isPublic) return 'is served only over TLS';
  return undefined;
}

/** @param own all routes that name the host */
function exposure(snapshot: Snapshot, wildcard: AlbRoute, route: AlbRoute, own: readonly AlbRoute[]): string | undefined {
  const ways = protectionsOf(snapshot, route);
  for (const listener of protectionsOf(snapshot, wildcard)) {
    // On a listener that has a rule for the host, the order of the rules decides, and alb-shadowed-host judges that.
    if (own.some(({ ingress }) => ingress.group === wildcard.ingress.group && ingress.listeners.has(listener.port))) continue;
    const protections = ways.map((way) => bypassed(listener, way));
    if (protections.length > 0 && !protections.includes(undefined)) return `on port ${listener.port}; that host ${protections[0]}`;
  }
  return undefined;
}

export const wildcardExposesHost: Rule = {
  id: 'wildcard-exposes-host',
  severity: 'error',
  summary:
    'A wildcard does not cover a better protected host of the same gateway: one with a stricter scheme, inbound ranges, WAF, login or TLS.',
  consequence: "a request sent to the wildcard's listener with that Host header would get through",
  *check(snapshot) {
    const keyOf = ({ serviceKey, port }: AlbRoute, host: string) => `${serviceKey}:${port} ${host}`;
    const routes = albIngresses(snapshot).flatMap((ingress) => ingress.routes);
    if (!routes.some(({ host }) => host.startsWith('*'))) return;
    const byBackend = groupBy(routes, (route) => keyOf(route, route.host));
    const byHost = groupBy(routes, ({ host }) => host);

    for (const route of routes.filter(({ isAction }) => !isAction)) {
      for (const wildcard of wildcardsOver(route.host).flatMap((host) => byBackend.get(keyOf(route, host)) ?? [])) {
        const exposed = exposure(snapshot, wildcard, route, byHost.get(route.host)!);
        if (!exposed) continue;
        yield {
          resource: wildcard.ingress.resource,
          problem: `serves ${wildcard.host}, which covers ${route.host} of ${cite(route.ingress.resource)} ${exposed}, but both lead to ${route.serviceKey}`,
          remedy: 'narrow the wildcard, move the host to another domain, or protect both alike',
        };
      }
    }
  },
};
