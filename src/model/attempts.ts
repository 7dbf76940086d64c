// What becomes of the calls that workloads are configured to make.
import { Address, configuredAddresses, isApiServer, isUnmistakable } from './addresses';
import { backendsOfCall, Call, callsMeantBy, isOwnAddress } from './calls';
import { connect, gateOut, isClosed } from './connect';
import { derived } from './derived';
import { Gate } from './gate';
import { egressGateToUnseen } from './network';
import { workloadsBehind } from './services';
import { blindSpot } from './sight';
import { Doubt, isSerious } from './verdict';
import { Workload } from './workloads';
import { Snapshot } from '../manifest/snapshot';

/** One configured address of a Service, dialled. */
export interface Attempt {
  readonly address: Address;
  /** `namespace/name`. The Service need not be declared. */
  readonly serviceKey: string;
  /** The Service's port, where the Service is declared and the address tells which. */
  readonly port?: number;
  /** The gates that refuse it. None unless it is refused at every pod and port that it may lead to. */
  readonly closed: readonly Gate[];
}

export const attempts = derived((snapshot): readonly Attempt[] =>
  configuredAddresses(snapshot).flatMap((address) => attemptAt(snapshot, address) ?? []),
);

function attemptAt(snapshot: Snapshot, address: Address): Attempt | undefined {
  const { serviceKey, service } = address;
  if (serviceKey === undefined || isApiServer(address) || isOwnAddress(address)) return undefined;
  if (!service) {
    if (!isUnmistakable(snapshot, address)) return undefined;
    return { address, serviceKey, closed: closedOnWayToUnseen(snapshot, address, 'Service') };
  }

  const calls = callsMeantBy(snapshot, address);
  if (calls.length === 0) return undefined;
  const port = calls.length === 1 ? calls[0].to.port.number : undefined;
  if (service.selector && workloadsBehind(snapshot, service).length === 0) {
    return { address, serviceKey, port, closed: closedOnWayToUnseen(snapshot, address, 'Pod') };
  }
  return { address, serviceKey, port, closed: closedToAll(calls.map((call) => closedOnWay(snapshot, call))) };
}

/** The closed gates of the first way, unless another way is open. */
export function closedToAll(ways: readonly (readonly Gate[])[]): readonly Gate[] {
  return ways.every((gates) => gates.length > 0) ? (ways[0] ?? []) : [];
}

/** None unless the call is refused at every pod that it may lead to. */
export function closedOnWay(snapshot: Snapshot, call: Omit<Call, 'address'>): readonly Gate[] {
  const { from, traffic } = call;
  const backends = backendsOfCall(snapshot, call) ?? [];
  const closed = closedToAll(backends.map((backend) => connect(snapshot, from, backend, traffic).filter(isClosed)));
  if (closed.length === 0) return closed;

  // Of the gates on a way, the caller's own comes first.
  const leg = closed[0].leg ?? { from, to: backends[0] };
  const isKeptIn = leg.from === from && isClosed(gateOut(snapshot, from, leg.to));
  return isKeptIn ? [atCaller(snapshot, from, closed[0]), ...closed.slice(1)] : closed;
}

/** Nothing where no such object can be out of sight: the callee is then missing, and no policy is to blame. */
function closedOnWayToUnseen(snapshot: Snapshot, { from, serviceKey = '', port }: Address, kind: string): Gate[] {
  const [namespace] = serviceKey.split('/');
  if (!isSerious(blindSpot(snapshot, kind, namespace))) return [];
  const gate = egressGateToUnseen(snapshot, from, namespace, port);
  return isClosed(gate) ? [atCaller(snapshot, from, gate)] : [];
}

/** A release beside a workload may bring policies for its own pods, but hardly one that lets this workload out. */
export function atCaller(snapshot: Snapshot, from: Workload, gate: Gate): Gate {
  if (!gate.doubt || snapshot.facts.isPartial || !snapshot.namespace(from.namespace)) return gate;
  const doubt: Doubt = { ...gate.doubt, isSlight: true };
  return { ...gate, doubt };
}

/** Why something out of sight may open all of these closed gates. */
export function doubtAbout(closed: readonly Gate[]): Doubt | undefined {
  return closed.every(({ doubt }) => isSerious(doubt)) ? closed[0]?.doubt : undefined;
}
