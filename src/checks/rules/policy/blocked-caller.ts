import { AUTHORIZATION_POLICY } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { connect, connectDirectly, isClosed } from '../../../model/connect';
import { derived } from '../../../model/derived';
import { Gate } from '../../../model/gate';
import { LabelIndex } from '../../../model/labels';
import { accountsIn } from '../../../model/mesh/admitted-accounts';
import { dataPlaneOf, isGateway, isWaypoint } from '../../../model/mesh/data-plane';
import { isNamedForMetrics } from '../../../model/mesh/metrics';
import { selectorOf, workloadsUnder } from '../../../model/mesh/policies';
import { accountKey } from '../../../model/mesh/principal';
import { principalOf } from '../../../model/mesh/settings';
import { servicesUnder } from '../../../model/mesh/targeted';
import { portsOnWire } from '../../../model/mesh/tunnel';
import { allWaypoints, passageTo } from '../../../model/mesh/waypoints';
import { admittedLabels } from '../../../model/network';
import { Backend, backendsAt, backendsOf } from '../../../model/services';
import { allWorkloads, Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';
import { allowToRemedy } from '../calls/allow-to';

type Obstacle = Omit<Violation, 'resource'>;

/** Scoped by `namespace/account`. The way from a gateway has rules of its own. */
const callerIndex = derived((snapshot) => {
  const callers = allWorkloads(snapshot).filter((workload) => !isGateway(workload));
  return new LabelIndex(callers, accountKey);
});

const callersWith = derived((snapshot, account: string) => callerIndex(snapshot).selectedBy(account, undefined));

const listeningPorts = derived((snapshot, workload: Workload): number[] => {
  const served = backendsAt(snapshot, workload).map(({ port }) => port);
  return [...new Set([...served, ...workload.ports.map(({ number }) => number)])];
});

function declareCall(snapshot: Snapshot, from: Workload, to: Workload): string {
  const allowFrom = "pass the workload to the entrypoint's allowFrom";
  const [backend] = backendsAt(snapshot, to);
  return backend ? `${allowToRemedy(from, backend.via.service.key)}, or ${allowFrom}` : allowFrom;
}

function obstacleOf(snapshot: Snapshot, closed: Gate, from: Workload, backend: Backend): Obstacle {
  const leg = closed.leg ?? { from, to: backend };
  const [onWire] = portsOnWire(snapshot, leg.from, leg.to);
  const port = closed.layer === 'network' ? onWire : leg.to.port;
  const isDeclarable = closed.layer === 'network' && !isWaypoint(from);
  return {
    doubt: closed.doubt,
    problem: `${cite(closed.by[0])} keeps ${leg.from === from ? 'it' : 'the waypoint'} from port ${port} of ${cite(leg.to.workload.resource)}`,
    remedy: isDeclarable ? `${declareCall(snapshot, from, backend.workload)}, or ${closed.remedy}` : (closed.remedy ?? ''),
  };
}

/** What keeps some pods from calling others on every port, if anything is known to. */
const obstacleBetween = derived((snapshot, from: Workload, to: Workload): Obstacle | undefined => {
  if (dataPlaneOf(snapshot, from).mode === 'none') {
    return { problem: 'its pods are outside the mesh, and so have no principal', remedy: 'join their namespace to the mesh' };
  }

  const byWaypoint = backendsAt(snapshot, to).filter((backend) => passageTo(snapshot, from, backend).is === 'through');
  const direct = listeningPorts(snapshot, to).map((port) => ({ workload: to, port }));
  let first: Obstacle | undefined;
  for (const backend of [...byWaypoint, ...direct]) {
    const closed = connect(snapshot, from, backend).find((gate) => gate.layer === 'network' && isClosed(gate));
    if (!closed) return undefined;
    first ??= obstacleOf(snapshot, closed, from, backend);
  }
  return first;
});

/** Workloads may share an account without all being callers, so one open way is enough. */
function hasOpenWay(snapshot: Snapshot, account: string, to: Workload): boolean {
  const isOpen = (from: Workload) => obstacleBetween(snapshot, from, to) === undefined;
  const callers = callersWith(snapshot, account);
  if (isOpen(callers[0])) return true;
  if (callers.length === 1) return false;
  // Thousands may share the account `default`, so those that the NetworkPolicies name are tried before the rest.
  const named = admittedLabels(snapshot, to).flatMap((labels) => callerIndex(snapshot).selectedBy(account, labels));
  return named.some(isOpen) || callers.some(isOpen);
}

/** What stops a caller that a waypoint's policy admits, on every way to the pods. That waypoint's own verdict is not in question. */
function obstacleBehind(snapshot: Snapshot, callers: readonly Workload[], backends: readonly Backend[]): Obstacle | undefined {
  const isOfWaypoint = ({ layer, leg }: Gate) => layer !== 'network' && leg !== undefined && isWaypoint(leg.to.workload);
  let first: Obstacle | undefined;
  for (const from of callers) {
    for (const backend of backends) {
      const closed = connect(snapshot, from, backend).find((gate) => isClosed(gate) && !isOfWaypoint(gate));
      if (!closed) return undefined;
      first ??= obstacleOf(snapshot, closed, from, backend);
    }
  }
  return first;
}

function* blockedAtWaypoints(snapshot: Snapshot): Iterable<Violation> {
  for (const resource of snapshot.ofKind(AUTHORIZATION_POLICY)) {
    const targets = servicesUnder(snapshot, resource).flatMap((service) => service.ports.map((port) => ({ service, port })));
    const backends = targets.flatMap((target) => backendsOf(snapshot, target));
    for (const account of backends.length > 0 ? accountsIn(snapshot, resource) : []) {
      const callers = callersWith(snapshot, account);
      const obstacle = obstacleBehind(snapshot, callers, backends);
      if (obstacle) yield { ...obstacle, resource, problem: `admits ${cite(callers[0].resource)}, but ${obstacle.problem}` };
    }
  }
}

/** Pods that admit a caller by name see the waypoint in its place, once their Service has one. */
function refusalOfWaypoint(snapshot: Snapshot, from: Workload, to: Workload): Obstacle | undefined {
  // A scraper dials the pods' own addresses.
  const served = backendsAt(snapshot, to).filter(({ via }) => !isNamedForMetrics(via.port));
  if (served.some((backend) => passageTo(snapshot, from, backend).is !== 'through')) return undefined;

  const isAdmitted = ({ workload, port }: Backend) => !connectDirectly(snapshot, from, { workload, port }).some(isClosed);
  let first: Obstacle | undefined;
  for (const backend of served.filter(isAdmitted)) {
    const closed = connect(snapshot, from, backend).find(isClosed);
    if (closed?.layer !== 'authorization' || closed.leg?.to.workload !== to) return undefined;
    const waypoint = closed.leg.from as Workload;
    first ??= {
      doubt: closed.doubt,
      problem: `not the waypoint of the Service ${backend.via.service.key}, which the pods see as the caller`,
      remedy: `admit ${principalOf(snapshot, waypoint)} here, and name the callers in a policy with targetRefs to the Service`,
    };
  }
  return first;
}

function* hiddenByWaypoints(snapshot: Snapshot): Iterable<Violation> {
  if (allWaypoints(snapshot).length === 0) return;
  for (const resource of snapshot.ofKind(AUTHORIZATION_POLICY).filter(selectorOf)) {
    const [to] = workloadsUnder(snapshot, resource);
    for (const account of to ? accountsIn(snapshot, resource) : []) {
      const [from] = callersWith(snapshot, account);
      const obstacle = from && refusalOfWaypoint(snapshot, from, to);
      if (obstacle) yield { ...obstacle, resource, problem: `admits ${cite(from.resource)}, but ${obstacle.problem}` };
    }
  }
}

export const callerBlocked: Rule = {
  id: 'caller-blocked',
  severity: 'warning',
  summary:
    'A caller that a policy admits can really get through: its pods are in the mesh, and neither a NetworkPolicy nor the pods behind a waypoint refuse it.',
  consequence: 'its calls would fail',
  *check(snapshot) {
    yield* blockedAtWaypoints(snapshot);
    yield* hiddenByWaypoints(snapshot);
    for (const resource of snapshot.ofKind(AUTHORIZATION_POLICY).filter(selectorOf)) {
      const callees = workloadsUnder(snapshot, resource);
      if (callees.length === 0) continue;
      for (const account of accountsIn(snapshot, resource)) {
        const callers = callersWith(snapshot, account);
        if (callers.length === 0 || callees.some((to) => hasOpenWay(snapshot, account, to))) continue;

        const obstacles = callers.flatMap((from) => callees.map((to) => obstacleBetween(snapshot, from, to)!));
        const [{ problem, remedy }] = obstacles;
        const doubt = obstacles.find((obstacle) => obstacle.doubt)?.doubt;
        yield { resource, doubt, problem: `admits ${cite(callers[0].resource)}, but ${problem}`, remedy };
      }
    }
  },
};
