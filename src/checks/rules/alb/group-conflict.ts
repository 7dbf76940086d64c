import { exclusiveSettings, firstSetters, SPLIT_THE_GROUP } from './settings';
import { show } from '../../../common/problems';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite } from '../../../manifest/resource';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { LoadBalancer, loadBalancers } from '../../../model/fronts/load-balancer';
import { Rule, Violation } from '../../rule';

function* secondDefaultBackends(balancer: LoadBalancer): Iterable<Violation> {
  const owners = new Map<number, AlbIngress>();
  for (const member of balancer.members.filter(({ resource }) => resource.spec.defaultBackend)) {
    for (const [port] of balancer.listenersServing(member)) {
      const owner = owners.get(port);
      if (owner) {
        const problem = `has a default backend in the group ${balancer.group}, as has ${cite(owner.resource)}`;
        yield { resource: member.resource, problem, remedy: 'keep one, and write the other as a rule' };
      } else {
        owners.set(port, member);
      }
    }
  }
}

export const albGroupConflict: Rule = {
  id: 'alb-group-conflict',
  severity: 'error',
  summary: "The members of an ALB group agree on the load balancer's own settings, such as its scheme. At most one has a default backend.",
  consequence: 'the controller would stop updating the whole group',
  *check(snapshot) {
    for (const balancer of loadBalancers(snapshot)) {
      const { group, members } = balancer;
      yield* secondDefaultBackends(balancer);
      const setters = firstSetters(snapshot, members);
      for (const member of members) {
        for (const [key, value] of exclusiveSettings(snapshot, member)) {
          const first = setters.get(key)!;
          if (first.value === value || hasPlaceholder(first.value) || hasPlaceholder(value)) continue;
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
