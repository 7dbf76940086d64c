// The network load balancer that a group can have before its ALB.
import { show } from '../../../common/problems';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { itemsOf } from '../../../model/fronts/alb-annotations';
import { albController } from '../../../model/fronts/alb-controller';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { LoadBalancer, unseenMembers } from '../../../model/fronts/load-balancer';
import { Violation } from '../../rule';

const ATTRIBUTES = 'frontend-nlb-attributes';
const SUCCESS_CODES = 'frontend-nlb-healthcheck-success-codes';
const ADDRESSES = 'frontend-nlb-eip-allocations';

/** For each port of the NLB that a member asks for, the port of the ALB that it leads to. */
export function nlbListenersOf(member: AlbIngress): Map<number, number> {
  const mapping = Array.from(member.map('frontend-nlb-listener-port-mapping'), ([from, to]): [number, number] => [
    Number(from),
    Number(to),
  ]);
  if (mapping.length === 0) return new Map(Array.from(member.listeners.keys(), (port) => [port, port]));
  return new Map(mapping.filter(([, port]) => member.listeners.has(port)));
}

/** Once a member has attributes, the controller compares each later one with it, even one that has none. */
function* missingAttributes(balancer: LoadBalancer): Iterable<Violation> {
  let setter: AlbIngress | undefined;
  for (const member of balancer.membersInOrder) {
    if (member.annotation(ATTRIBUTES) !== undefined) {
      setter ??= member;
    } else if (setter) {
      const problem = `lacks ${ATTRIBUTES}, which ${cite(setter.resource)} sets before it in the group ${balancer.group}`;
      yield { resource: member.resource, problem, remedy: 'give every member the same' };
    }
  }
}

/** The controller takes two lists of codes on one port for a conflict even if they are equal. */
function* repeatedSuccessCodes({ members }: LoadBalancer): Iterable<Violation> {
  const setters = new Map<number, AlbIngress>();
  for (const member of members.filter((one) => one.annotation(SUCCESS_CODES) !== undefined)) {
    for (const port of nlbListenersOf(member).keys()) {
      const setter = setters.get(port);
      if (setter) {
        const problem = `sets ${SUCCESS_CODES} for port ${port}, as does ${cite(setter.resource)}`;
        yield { resource: member.resource, problem, remedy: 'set it on one member only' };
      } else {
        setters.set(port, member);
      }
    }
  }
}

function* unusableAddresses(snapshot: Snapshot, balancer: LoadBalancer): Iterable<Violation> {
  const setter = balancer.setterOf(ADDRESSES, undefined);
  if (!setter) return;
  const { resource } = setter;

  // The NLB does not take the scheme of its ALB.
  const given = balancer.setting('frontend-nlb-scheme');
  if ((given ?? albController(snapshot)?.defaultScheme ?? 'internal') === 'internal') {
    const doubt = given ? undefined : unseenMembers(snapshot, setter);
    yield { resource, doubt, problem: `has ${ADDRESSES} for an internal NLB`, remedy: 'set frontend-nlb-scheme to internet-facing' };
  }

  const [addresses = '', subnets = ''] = [ADDRESSES, 'frontend-nlb-subnets'].map((name) => balancer.setting(name));
  const counts = [addresses, subnets].map((list) => itemsOf(list).length);
  if (counts.includes(0) || counts[0] === counts[1] || hasPlaceholder(addresses + subnets)) return;
  yield { resource, problem: `has ${ADDRESSES} ${show(addresses)} for the subnets ${show(subnets)}`, remedy: 'give one for each subnet' };
}

export function* nlbRefusals(snapshot: Snapshot, balancer: LoadBalancer): Iterable<Violation> {
  if (!balancer.hasFrontendNlb) return;
  yield* missingAttributes(balancer);
  yield* repeatedSuccessCodes(balancer);
  yield* unusableAddresses(snapshot, balancer);
}
