import { exclusiveSettings, firstSetters, SPLIT_THE_GROUP } from './settings';
import { show } from '../../../common/problems';
import { cite } from '../../../manifest/resource';
import { REDIRECT_HTTP } from '../../../model/fronts/alb-annotations';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { NO_WEB_ACL } from '../../../model/fronts/alb-lasting';
import { LoadBalancer, loadBalancers } from '../../../model/fronts/load-balancer';
import { Rule, Violation } from '../../rule';

/** The settings that change who reaches a member, each with the values that leave it as it would be alone. */
function accessSettings(member: AlbIngress): [key: string, harmless?: string][] {
  const settings: [key: string, harmless?: string][] = [
    ['scheme', 'internal'],
    ['ip-address-type', 'ipv4'],
    ['wafv2-acl-arn', NO_WEB_ACL],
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

/** The controller reads no ARN once any member gives a name, even the name that stands for no web ACL. */
function* detachedWebAcls({ group, members }: LoadBalancer): Iterable<Violation> {
  const detacher = members.find((member) => member.setting('wafv2-acl-name') === NO_WEB_ACL);
  if (!detacher) return;
  for (const member of members) {
    const arn = member.setting('wafv2-acl-arn');
    if (!arn || arn === NO_WEB_ACL) continue;
    const problem = `asks for the web ACL ${arn}, and gets none, since ${cite(detacher.resource)} in the group ${group} sets wafv2-acl-name to "none"`;
    yield { resource: member.resource, problem, remedy: SPLIT_THE_GROUP };
  }
}

export const albGroupInherits: Rule = {
  id: 'alb-group-inherits',
  severity: 'error',
  summary:
    "No member of an ALB group silently inherits another's scheme, address type, inbound ranges, prefix lists, WAF or HTTPS redirect.",
  consequence: 'it would be reached differently than it declares',
  *check(snapshot) {
    for (const balancer of loadBalancers(snapshot)) {
      const { group, members } = balancer;
      yield* detachedWebAcls(balancer);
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
