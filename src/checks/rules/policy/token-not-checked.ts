import { groupBy } from '../../../common/objects';
import { AUTHORIZATION_POLICY, REQUEST_AUTHENTICATION } from '../../../manifest/kinds';
import { cite, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { hops } from '../../../model/hops';
import { rulesOf } from '../../../model/mesh/clauses';
import { allConditions, Condition, holds, needsToken, RuleConditions } from '../../../model/mesh/conditions';
import { dataPlaneOf } from '../../../model/mesh/data-plane';
import { inboundBypass } from '../../../model/mesh/interception';
import { policiesOn, selectorOf, workloadsUnder } from '../../../model/mesh/policies';
import { inboundProtocol, protocolOf, targetsOf } from '../../../model/mesh/protocols';
import { dialledFor, passageTo } from '../../../model/mesh/waypoints';
import { backendsAt } from '../../../model/services';
import { Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

const DECLARE_HTTP = 'set the appProtocol of that port to http, or name it http if it has no appProtocol';

const httpHops = derived((snapshot) => {
  const carryingHttp = hops(snapshot).filter(({ traffic }) => traffic === 'http');
  return groupBy(carryingHttp, ({ to }) => to.workload);
});

/** Where the Service is defined elsewhere, requests can only be meant for the one port that the pods declare. */
function portsInUse(snapshot: Snapshot, workload: Workload): Set<number> {
  if (backendsAt(snapshot, workload).length === 0 && workload.ports.length === 1) return new Set([workload.ports[0].number]);
  const routed = httpHops(snapshot).get(workload) ?? [];
  return new Set(routed.map(({ to }) => to.port));
}

function asksForTokenOn(port: number, rule: RuleConditions): boolean {
  const mayHold = (condition: Condition) =>
    holds(condition, { port, caller: 'unknown', bearer: 'unknown', trustDomains: undefined }) !== false;
  return allConditions(rule).some(needsToken) && rule.when.every(mayHold) && rule.operations.some((operation) => operation.every(mayHold));
}

function tokenPolicyOn(snapshot: Snapshot, workload: Workload, port: number, called?: Resource): Resource | undefined {
  const policies = policiesOn(snapshot, AUTHORIZATION_POLICY, workload, called);
  return policies.find((policy) => rulesOf(snapshot, policy).some((rule) => asksForTokenOn(port, rule)));
}

function whyUnread(snapshot: Snapshot, workload: Workload, port: number): Omit<Violation, 'resource'> | undefined {
  const bypass = inboundBypass(snapshot, workload, port);
  if (bypass) return { problem: `which ${bypass} takes past the sidecar`, remedy: `change ${bypass} on the pods` };
  if (inboundProtocol(snapshot, { workload, port }, 'http') !== 'tcp') return undefined;
  const [target] = targetsOf(snapshot, workload, port);
  return {
    problem: `which is plain TCP to Istio by port ${target.port.number} of ${cite(target.service.resource)}`,
    remedy: DECLARE_HTTP,
  };
}

function* unreadAtWaypoints(snapshot: Snapshot): Iterable<Violation> {
  for (const hop of hops(snapshot).filter(({ traffic }) => traffic === 'http')) {
    const dialled = dialledFor(hop.to);
    const passage = passageTo(snapshot, hop.from, hop.to);
    if (!dialled || passage.is !== 'through' || protocolOf(dialled.port) !== 'tcp') continue;
    const { service, port } = dialled;
    const resource = tokenPolicyOn(snapshot, passage.waypoint.workload, port.number, service.resource);
    if (!resource) continue;
    const problem = `demands a token on port ${port.number} of ${cite(service.resource)}, which is plain TCP to its waypoint`;
    yield { resource, problem, remedy: DECLARE_HTTP };
  }
}

export const tokenNotChecked: Rule = {
  id: 'token-not-checked',
  severity: 'error',
  summary:
    "If a policy requires a token on a port, that port's traffic passes through the sidecar or waypoint, and Istio treats it as HTTP.",
  consequence: 'no token would be read: valid requests would fail, or any request would pass',
  *check(snapshot) {
    yield* unreadAtWaypoints(snapshot);
    const authenticating = snapshot.ofKind(REQUEST_AUTHENTICATION).filter(selectorOf);
    for (const workload of new Set(authenticating.flatMap((policy) => workloadsUnder(snapshot, policy)))) {
      if (dataPlaneOf(snapshot, workload).mode !== 'sidecar') continue;
      for (const port of portsInUse(snapshot, workload)) {
        const unread = whyUnread(snapshot, workload, port);
        const resource = unread && tokenPolicyOn(snapshot, workload, port);
        if (!resource) continue;
        yield {
          resource,
          problem: `demands a token on port ${port} of ${cite(workload.resource)}, ${unread.problem}`,
          remedy: unread.remedy,
        };
      }
    }
  },
};
