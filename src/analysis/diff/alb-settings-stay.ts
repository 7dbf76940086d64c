// The load balancer controller leaves some settings as they are when their annotation goes.
import { Change } from './change';
import { Detector, Effect } from './effect';
import { show } from '../../common/problems';
import { ALB_PREFIX } from '../../model/fronts/alb-annotations';
import { hasEffect, LastingSetting, lastingSettingsOf } from '../../model/fronts/alb-lasting';
import { LoadBalancer, loadBalancers } from '../../model/fronts/load-balancer';

/** How an entrypoint spells the off switches that have a prop. */
const PROPS = new Map([
  ['wafv2-acl-arn', "alb.wafAclArn to 'none'"],
  ['access_logs.s3.enabled', 'alb.accessLogs.enabled to false'],
  ['idle_timeout.timeout_seconds', 'alb.idleTimeout to 60 seconds'],
]);

export const albSettingsStay: Detector = (change) => {
  const earlier = new Map(loadBalancers(change.before).map((balancer) => [balancer.group, balancer]));
  return loadBalancers(change.after).flatMap((after) => {
    const before = earlier.get(after.group);
    // A new scheme means a new load balancer.
    return before?.scheme === after.scheme ? [...settingsThatStay(change, before, after)] : [];
  });
};

function* settingsThatStay(change: Change, before: LoadBalancer, after: LoadBalancer): Iterable<Omit<Effect, 'group'>> {
  const holders = lastingSettingsOf(change.after, after);
  for (const [holder, earlier] of lastingSettingsOf(change.before, before)) {
    const later = holders.get(holder);
    if (!later) continue;
    for (const [key, setting] of earlier) {
      if (later.has(key) || !hasEffect(setting, later)) continue;
      const { ingress, attribute, annotation, value } = setting;
      const formerSetter = change.later(ingress.resource);
      const member = after.members.find(({ resource }) => resource === formerSetter) ?? after.membersInOrder[0];
      yield {
        id: 'alb-setting-stays',
        resource: member.resource,
        outcome: `keeps ${attribute ?? annotation} ${show(value)} on ${holder}, although nothing in the group ${after.group} sets it any more`,
        remedy: remedyFor(setting),
      };
    }
  }
}

function remedyFor({ annotation, attribute, off }: LastingSetting): string {
  if (off === undefined) return `to turn it off, set ${attribute} to its default in the annotation ${ALB_PREFIX}${annotation}`;
  const byAnnotation = `${ALB_PREFIX}${annotation}: ${attribute ? `${attribute}=` : ''}${off}`;
  const byProp = PROPS.get(attribute ?? annotation);
  return `to turn it off, set ${byProp ? `${byProp}, or ` : ''}the annotation ${byAnnotation}`;
}
