import { badValues } from './bad-values';
import { nlbRefusals } from './frontend-nlb';
import { refusedRoutes } from './refused-routes';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { Snapshot } from '../../../manifest/snapshot';
import { integerOf } from '../../../model/fronts/alb-annotations';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { LoadBalancer, loadBalancers, unseenMembers } from '../../../model/fronts/load-balancer';
import { Rule, Violation } from '../../rule';

function* redirectsToNowhere(snapshot: Snapshot, { members }: LoadBalancer): Iterable<Violation> {
  const takesRedirect = (member: AlbIngress, port: number) =>
    member.listeners.get(port) === 'HTTPS' || hasPlaceholder(member.setting('listen-ports') ?? '');

  for (const ingress of members) {
    const port = integerOf(ingress.setting('ssl-redirect'));
    if (port === undefined || takesRedirect(ingress, port) || members.some((member) => takesRedirect(member, port))) continue;
    yield {
      resource: ingress.resource,
      doubt: unseenMembers(snapshot, ingress),
      problem: `redirects to port ${port}, which has no HTTPS listener`,
      remedy: 'add it to listen-ports',
    };
  }
}

function* singleSubnet(balancer: LoadBalancer): Iterable<Violation> {
  const setter = balancer.setterOf('subnets', undefined);
  const subnets = setter?.list('subnets') ?? [];
  if (!setter || subnets.length !== 1 || hasPlaceholder(subnets[0]) || setter.albClass?.selectsSubnetsByTag) return;
  yield {
    resource: setter.resource,
    doubt: { because: 'one is enough on an Outpost or in a Local Zone', isSlight: true },
    problem: `has only the subnet ${subnets[0]}`,
    remedy: 'name one in each of at least two zones',
  };
}

export const albRefusedIngress: Rule = {
  id: 'alb-refused-ingress',
  severity: 'error',
  summary:
    'The controller can read the annotations of an ALB Ingress and of its Services, and build its listeners, rules and target groups.',
  consequence: 'the controller would stop updating the whole group',
  *check(snapshot) {
    for (const balancer of loadBalancers(snapshot)) {
      for (const ingress of balancer.members) {
        yield* badValues(snapshot, ingress);
        yield* refusedRoutes(snapshot, ingress);
      }
      yield* redirectsToNowhere(snapshot, balancer);
      yield* singleSubnet(balancer);
      yield* nlbRefusals(snapshot, balancer);
    }
  },
};
