import { Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { backendsOfIngress } from '../../../model/fronts/ingress';
import { LoadBalancer, loadBalancers } from '../../../model/fronts/load-balancer';
import { Rule } from '../../rule';

/** AWS does not raise this quota. */
export const MAX_TARGET_GROUPS = 100;

/** The Ingress of each target group. */
export function targetGroupOwners(snapshot: Snapshot, { members }: LoadBalancer): Resource[] {
  return members.flatMap(({ resource }) => backendsOfIngress(snapshot, resource).map(() => resource));
}

export const albTargetGroups: Rule = {
  id: 'alb-target-groups',
  severity: 'error',
  summary: `An ALB group has at most ${MAX_TARGET_GROUPS} target groups: one for each Ingress, Service and port.`,
  consequence: 'AWS would refuse it and the controller would stop updating the whole group',
  *check(snapshot) {
    for (const balancer of loadBalancers(snapshot)) {
      const owners = targetGroupOwners(snapshot, balancer);
      if (owners.length <= MAX_TARGET_GROUPS) continue;
      yield {
        resource: owners[MAX_TARGET_GROUPS],
        problem: `adds target group number ${MAX_TARGET_GROUPS + 1} of ${owners.length} to the group ${balancer.group}, which can have ${MAX_TARGET_GROUPS}`,
        remedy: 'let entrypoints share one (sharedIngress), or move some to another group (alb.groupName)',
      };
    }
  },
};
