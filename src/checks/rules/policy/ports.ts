import { AUTHORIZATION_POLICY, PEER_AUTHENTICATION } from '../../../manifest/kinds';
import { isKind, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { rulesOf } from '../../../model/mesh/clauses';
import { allConditions, PORT } from '../../../model/mesh/conditions';
import { meshPolicies, MeshPolicy, selectorOf, targetedPolicies, workloadsUnder } from '../../../model/mesh/policies';
import { frontsUnder, podsUnder } from '../../../model/mesh/targeted';
import { backendsAt, backendsOf, Target } from '../../../model/services';
import { declaresPort, Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

function portsIn(snapshot: Snapshot, policy: Resource): number[] {
  if (isKind(policy, PEER_AUTHENTICATION)) return Object.keys(policy.spec.portLevelMtls ?? {}).map(Number);
  if (!isKind(policy, AUTHORIZATION_POLICY)) return [];
  const conditions = rulesOf(snapshot, policy).flatMap(allConditions);
  return conditions.filter(({ attribute }) => attribute === PORT).flatMap(({ values, notValues }) => [...values, ...notValues].map(Number));
}

function* servicePortsAt(snapshot: Snapshot, resource: Resource, workloads: readonly Workload[]): Iterable<Violation> {
  if (workloads.length === 0) return;
  for (const number of new Set(portsIn(snapshot, resource))) {
    const backends = workloads.flatMap((workload) => backendsAt(snapshot, workload));
    const isListenedOn = backends.some(({ port }) => port === number) || workloads.some((workload) => declaresPort(workload, number));
    const meant = backends.find(({ via }) => via.port.number === number);
    if (!meant || isListenedOn) continue;
    yield { resource, problem: `names ${number}, which is the Service's port`, remedy: `use ${meant.port}, the container's` };
  }
}

function* containerPortsAt(snapshot: Snapshot, resource: Resource, targets: readonly Target[]): Iterable<Violation> {
  for (const number of new Set(portsIn(snapshot, resource))) {
    if (targets.some(({ port }) => port.number === number)) continue;
    const meant = targets.find(
      (target) => target.port.target === number || backendsOf(snapshot, target).some(({ port }) => port === number),
    );
    if (meant) {
      yield { resource, problem: `names ${number}, which is the container's port`, remedy: `use ${meant.port.number}, the Service's` };
    }
  }
}

/** A waypoint sees the port that is dialled. One that takes calls both to Services and to pods may be given either. */
function portsAtWaypoint(snapshot: Snapshot, policy: MeshPolicy): Iterable<Violation> {
  const targets = frontsUnder(snapshot, policy).map(({ via }) => via);
  const workloads = podsUnder(snapshot, policy);
  if (workloads.length === 0) return containerPortsAt(snapshot, policy, targets);
  return targets.length === 0 ? servicePortsAt(snapshot, policy, workloads) : [];
}

export const policyPort: Rule = {
  id: 'policy-port',
  severity: 'error',
  summary:
    "An Istio policy on pods names the container's port, not the Service's. A policy on a Service's waypoint names the Service's port.",
  consequence: 'that part of the policy would never apply',
  *check(snapshot) {
    for (const policy of meshPolicies(snapshot).filter(selectorOf)) {
      yield* servicePortsAt(snapshot, policy, workloadsUnder(snapshot, policy));
    }
    for (const policy of targetedPolicies(snapshot)) yield* portsAtWaypoint(snapshot, policy);
  },
};
