import { mostPods } from './releases';
import { MAX_TARGET_GROUPS, targetGroupOwners } from './target-groups';
import { Snapshot } from '../../../manifest/snapshot';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { backendsOfIngress } from '../../../model/fronts/ingress';
import { LoadBalancer, loadBalancers } from '../../../model/fronts/load-balancer';
import { Rule } from '../../rule';

interface Quota {
  readonly id: string;
  /** What is counted, in the plural. */
  readonly what: string;
  readonly limit: number;
  /** How to need fewer. */
  readonly saving: string;
  /** How many each member adds, in the order of the members. */
  counts(balancer: LoadBalancer, snapshot: Snapshot): number[];
}

/** A quota that AWS raises on request, which Keelson cannot see. */
function quotaRule({ id, what, limit, saving, counts }: Quota): Rule {
  return {
    id,
    severity: 'warning',
    summary: `An ALB group has at most ${limit} ${what}, unless AWS has raised that quota.`,
    consequence: 'AWS would refuse the rest',
    *check(snapshot) {
      for (const balancer of loadBalancers(snapshot)) {
        // Such a group has an error already, and its counts change when that is mended.
        if (targetGroupOwners(snapshot, balancer).length > MAX_TARGET_GROUPS) continue;

        let total = 0;
        let firstBeyond: AlbIngress | undefined;
        for (const [index, count] of counts(balancer, snapshot).entries()) {
          total += count;
          if (total > limit) firstBeyond ??= balancer.members[index];
        }
        if (!firstBeyond) continue;
        yield {
          resource: firstBeyond.resource,
          problem: `takes the group ${balancer.group} past the default quota of ${limit} ${what}, to ${total} in all`,
          remedy: `have the quota raised and acknowledge this, ${saving}, or move some entrypoints to another group (alb.groupName)`,
        };
      }
    },
  };
}

export const albRuleQuota = quotaRule({
  id: 'alb-rule-quota',
  what: 'rules',
  limit: 100,
  saving: 'serve several hosts by a wildcard',
  counts: (balancer) => balancer.members.map((member) => member.rules.length * balancer.listenersServing(member).length),
});

export const albCertificateQuota = quotaRule({
  id: 'alb-certificate-quota',
  what: 'certificates beside the default one',
  limit: 25,
  saving: 'put several names in one certificate',
  counts({ members }) {
    const seen = new Set<string>();
    const besideTheDefault = () => Math.max(seen.size - 1, 0);
    return members.map((member) => {
      const before = besideTheDefault();
      for (const arn of member.list('certificate-arn') ?? []) seen.add(arn);
      return besideTheDefault() - before;
    });
  },
});

export const albTargetQuota = quotaRule({
  id: 'alb-target-quota',
  what: 'targets when its gateways are fully scaled out',
  limit: 1000,
  saving: 'let entrypoints share a target group (sharedIngress)',
  counts({ members }, snapshot) {
    const targetsOf = ({ resource }: AlbIngress) =>
      backendsOfIngress(snapshot, resource).map(({ serviceKey }) => mostPods(snapshot).get(serviceKey) ?? 0);
    return members.map((member) => targetsOf(member).reduce((sum, count) => sum + count, 0));
  },
});
