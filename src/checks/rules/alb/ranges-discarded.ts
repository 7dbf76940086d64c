import { cite } from '../../../manifest/resource';
import { albIngresses } from '../../../model/fronts/alb-ingress';
import { loadBalancerOf } from '../../../model/fronts/load-balancer';
import { Rule } from '../../rule';

export const albRangesDiscarded: Rule = {
  id: 'alb-ranges-discarded',
  severity: 'error',
  summary: 'No Ingress has inbound ranges or prefix lists in a group that names its own security groups.',
  consequence: 'those groups alone would decide who may connect',
  *check(snapshot) {
    for (const ingress of albIngresses(snapshot)) {
      const setter = loadBalancerOf(snapshot, ingress).setterOf('security-groups', undefined);
      const sources = ['inbound-cidrs', 'security-group-prefix-lists'].flatMap((name) => ingress.list(name) ?? []);
      if (!setter || sources.length === 0 || sources.includes('0.0.0.0/0')) continue;
      yield {
        resource: ingress.resource,
        problem: `admits only ${sources.join(', ')}, which the controller discards because ${cite(setter.resource)} sets security-groups`,
        remedy: 'put the ranges in those security groups and remove them here, or use another group (alb.groupName)',
      };
    }
  },
};
