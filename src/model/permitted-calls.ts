// The calls that policies permit to particular workloads, as those of `allowTo` and `allowFrom` do. Configuration need not tell of them.
import { closedOnWay, closedToAll } from './attempts';
import { Gate } from './gate';
import { hasLabels, isEmpty } from './labels';
import { backendsUnder, policiesByAccount } from './mesh/admitted-accounts';
import { AuthorizationPolicy } from './mesh/clauses';
import { isGateway, isWaypoint } from './mesh/data-plane';
import { selectorOf, withoutSidecarMark } from './mesh/policies';
import { accountKey } from './mesh/principal';
import { Allowance, isolationsOf, peerMatches } from './network';
import { allServices, serviceAt, workloadsBehind } from './services';
import { allWorkloads, Workload } from './workloads';
import { CALLED_SERVICE, CALLED_SERVICES } from '../manifest/intents';
import { Snapshot } from '../manifest/snapshot';

export interface PermittedCall {
  readonly from: Workload;
  /** `namespace/name`. The Service need not be declared. */
  readonly serviceKey: string;
  /** The Service's ports that are open to the caller. None if its pods are not in sight. */
  readonly ports: readonly number[];
  /** The gates that refuse it at every port. */
  readonly closed: readonly Gate[];
}

/**
 * An account or a label may stand for more callers than were meant, so a call that another gate refuses is left out, unless the
 * caller's own policy names the Service. Gateways and waypoints call only for others.
 */
export function permittedCalls(snapshot: Snapshot): PermittedCall[] {
  const callers = allWorkloads(snapshot).filter((workload) => !isGateway(workload) && !isWaypoint(workload));
  return callers.flatMap((from) => {
    const named = servicesNamedBy(snapshot, from);
    const admitting = [...servicesAdmittingAccount(snapshot, from), ...servicesAdmittingLabels(snapshot, from)];
    const keys = new Set([...named, ...admitting.filter((key) => !isBehind(snapshot, from, key))]);
    const calls = Array.from(keys, (key) => callTo(snapshot, from, key));
    return calls.filter(({ serviceKey, closed }) => closed.length === 0 || named.includes(serviceKey));
  });
}

function servicesNamedBy(snapshot: Snapshot, from: Workload): string[] {
  const policies = isolationsOf(snapshot, from, 'Egress').flatMap((isolation) => isolation.policies);
  return policies.flatMap(({ annotations }) => annotations[CALLED_SERVICES]?.split(',') ?? []);
}

function servicesAdmittingAccount(snapshot: Snapshot, from: Workload): string[] {
  const policies = policiesByAccount(snapshot).get(accountKey(from)) ?? [];
  return policies.flatMap((policy) => {
    const inSight = backendsUnder(snapshot, policy).flatMap(({ via }) => via?.service.key ?? []);
    return inSight.length > 0 ? inSight : servicesOfUnseenPods(snapshot, policy);
  });
}

function servicesOfUnseenPods(snapshot: Snapshot, policy: AuthorizationPolicy): string[] {
  const [name] = policy.annotations[CALLED_SERVICE]?.split(':') ?? [];
  if (name) return [`${policy.namespace}/${name}`];
  const labels = withoutSidecarMark(selectorOf(policy));
  if (isEmpty(labels)) return [];
  const beside = allServices(snapshot).filter(({ namespace }) => namespace === policy.namespace);
  return beside.filter(({ selector = {} }) => hasLabels(selector, labels)).map(({ key }) => key);
}

function servicesAdmittingLabels(snapshot: Snapshot, from: Workload): string[] {
  const admits = (callee: Workload): boolean =>
    isolationsOf(snapshot, callee, 'Ingress')
      .flatMap(({ allowances }) => allowances)
      .some((allowance) => picksByLabel(allowance) && peerMatches(snapshot, allowance, from) === true);
  const admitting = allServices(snapshot).filter((service) => workloadsBehind(snapshot, service).some(admits));
  return admitting.map(({ key }) => key);
}

function picksByLabel({ peer }: Allowance): boolean {
  const { matchLabels, matchExpressions = [] } = peer?.podSelector ?? {};
  return !isEmpty(matchLabels) || matchExpressions.some(({ operator }) => operator === 'In');
}

function isBehind(snapshot: Snapshot, workload: Workload, serviceKey: string): boolean {
  const service = serviceAt(snapshot, serviceKey);
  return service !== undefined && workloadsBehind(snapshot, service).includes(workload);
}

function callTo(snapshot: Snapshot, from: Workload, serviceKey: string): PermittedCall {
  const service = serviceAt(snapshot, serviceKey);
  if (!service || workloadsBehind(snapshot, service).length === 0) return { from, serviceKey, ports: [], closed: [] };
  const ways = service.ports.map((port) => ({ port, closed: closedOnWay(snapshot, { from, to: { service, port }, traffic: 'any' }) }));
  const ports = ways.filter(({ closed }) => closed.length === 0).map(({ port }) => port.number);
  return { from, serviceKey, ports, closed: closedToAll(ways.map(({ closed }) => closed)) };
}
