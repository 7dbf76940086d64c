import { exclusiveSettings, firstSetters, SPLIT_THE_GROUP } from './settings';
import { show } from '../../../common/problems';
import { cite } from '../../../manifest/resource';
import { REDIRECT_HTTP } from '../../../model/fronts/alb-annotations';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { loadBalancers } from '../../../model/fronts/load-balancer';
import { Rule } from '../../rule';

/** The settings that change who reaches a member, each with the values that leave it as it would be alone. */
function accessSettings(member: AlbIngress): [key: string, harmless?: string][] {
  const settings: [key: string, harmless?: string][] = [
    ['scheme', 'internal'],
    ['ip-address-type', 'ipv4'],
    ['wafv2-acl-arn', 'none'],
  ];
  const isOpenToAll = member.list('inbound-cidrs')?.includes('0.0.0.0/0');
  const hasPrefixLists = member.setting('security-group-prefix-lists') !== undefined;
  for (const port of member.listeners.keys()) {
    // Ranges and prefix lists add up, so another member's can narrow a port that was open or widen one that was not.
    settings.push([`inbound-cidrs on port ${port}`, hasPrefixLists ? undefined : '0.0.0.0/0']);
    if (!isOpenToAll) settings.push([`security-group-prefix-lists on port ${port}`]);
  }

  // A redirect takes over every HTTP listener, so a member that has no other is no longer served.
  const declinesRedirect = member.resource.annotations[REDIRECT_HTTP] === 'false';
  if (!member.hasHttps || declinesRedirect) settings.push(['ssl-redirect']);
  return settings;
}

export const albGroupInherits: Rule = {
  id: 'alb-group-inherits',
  severity: 'error',
  summary: "No member of an ALB group silently takes another's scheme, address type, inbound ranges, prefix lists, WAF or HTTPS redirect.",
  consequence: 'it would be reached differently than it declares',
  *check(snapshot) {
    for (const { group, members } of loadBalancers(snapshot)) {
      const setters = firstSetters(snapshot, members);
      for (const member of members) {
        const own = exclusiveSettings(snapshot, member);
        for (const [key, harmless] of accessSettings(member)) {
          const first = setters.get(key);
          if (!first || own.has(key) || first.value === harmless) continue;
          yield {
            resource: member.resource,
            problem: `does not set ${key}, and gets ${show(first.value)} from ${cite(first.ingress.resource)} in the group ${group}`,
            remedy: SPLIT_THE_GROUP,
          };
        }
      }
    }
  },
};
