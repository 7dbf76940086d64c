import { AUTHORIZATION_POLICY } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { connect, isClosed } from '../../../model/connect';
import { derived } from '../../../model/derived';
import { LabelIndex } from '../../../model/labels';
import { actionOf, AuthorizationPolicy, rulesOf } from '../../../model/mesh/clauses';
import { PRINCIPAL } from '../../../model/mesh/conditions';
import { dataPlaneOf, isGateway } from '../../../model/mesh/data-plane';
import { selectorOf, workloadsUnder } from '../../../model/mesh/policies';
import { accountKey, accountNamedBy } from '../../../model/mesh/principal';
import { admittedLabels } from '../../../model/network';
import { backendsAt } from '../../../model/services';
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

/** The service accounts that a policy admits by name. */
function accountsIn(snapshot: Snapshot, policy: AuthorizationPolicy): Set<string> {
  const conditions = actionOf(policy) === 'ALLOW' ? rulesOf(snapshot, policy).flatMap(({ sources }) => sources.flat()) : [];
  const principals = conditions.filter(({ attribute }) => attribute === PRINCIPAL).flatMap(({ values }) => values);
  return new Set(principals.flatMap((principal) => accountNamedBy(principal) ?? []).map(accountKey));
}

const listeningPorts = derived((snapshot, workload: Workload): number[] => {
  const served = backendsAt(snapshot, workload).map(({ port }) => port);
  return [...new Set([...served, ...workload.ports.map(({ number }) => number)])];
});

function declareCall(snapshot: Snapshot, from: Workload, to: Workload): string {
  const allowFrom = "pass the workload to the entrypoint's allowFrom";
  const [backend] = backendsAt(snapshot, to);
  return backend ? `${allowToRemedy(from, backend.via.service.key)}, or ${allowFrom}` : allowFrom;
}

/** What keeps some pods from calling others on every port, if anything is known to. */
const obstacleBetween = derived((snapshot, from: Workload, to: Workload): Obstacle | undefined => {
  if (dataPlaneOf(snapshot, from).mode === 'none') {
    return { problem: 'its pods get no sidecar, and so have no principal', remedy: 'join their namespace to the mesh' };
  }

  let first: Obstacle | undefined;
  for (const port of listeningPorts(snapshot, to)) {
    const closed = connect(snapshot, from, { workload: to, port }).find((gate) => gate.layer === 'network' && isClosed(gate));
    if (!closed) return undefined;
    first ??= {
      doubt: closed.doubt,
      problem: `${cite(closed.by[0])} keeps it from port ${port} of ${cite(to.resource)}`,
      remedy: `${declareCall(snapshot, from, to)}, or ${closed.remedy}`,
    };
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

export const callerBlocked: Rule = {
  id: 'caller-blocked',
  severity: 'warning',
  summary: 'A service account that a policy admits has pods with a sidecar, which NetworkPolicies let through to the workload.',
  consequence: 'its calls would fail',
  *check(snapshot) {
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
