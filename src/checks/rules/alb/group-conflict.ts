import { exclusiveSettings, firstSetters, SPLIT_THE_GROUP } from './settings';
import { show } from '../../../common/problems';
import { cite } from '../../../manifest/resource';
import { loadBalancers } from '../../../model/fronts/load-balancer';
import { Rule } from '../../rule';

export const albGroupConflict: Rule = {
  id: 'alb-group-conflict',
  severity: 'error',
  summary: 'The members of an ALB group agree on every setting of which a load balancer has only one.',
  consequence: 'the controller would stop updating the whole group',
  *check(snapshot) {
    for (const { group, members } of loadBalancers(snapshot)) {
      const setters = firstSetters(snapshot, members);
      for (const member of members) {
        for (const [key, value] of exclusiveSettings(snapshot, member)) {
          const first = setters.get(key)!;
          if (first.value === value) continue;
          yield {
            resource: member.resource,
            problem: `sets ${key} to ${show(value)} in the group ${group}, where ${cite(first.ingress.resource)} sets ${show(first.value)}`,
            remedy: SPLIT_THE_GROUP,
          };
        }
      }
    }
  },
};
