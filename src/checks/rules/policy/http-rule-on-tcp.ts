// On a port that it does not read as HTTP, Istio drops an ALLOW rule that needs HTTP, and only those conditions of a DENY rule.
import { AUTHORIZATION_POLICY } from '../../../manifest/kinds';
import { cite, identityOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isClosed } from '../../../model/connect';
import { derived } from '../../../model/derived';
import { hops } from '../../../model/hops';
import { actionOf, AuthorizationPolicy, isEnforced, rulesOf } from '../../../model/mesh/clauses';
import { allConditions, Condition, holds, needsHttp, PORT, RuleConditions } from '../../../model/mesh/conditions';
import { dataPlaneOf } from '../../../model/mesh/data-plane';
import { inboundBypass } from '../../../model/mesh/interception';
import { knownProtocolAt } from '../../../model/mesh/known-ports';
import { workloadsUnder } from '../../../model/mesh/policies';
import { inboundProtocol } from '../../../model/mesh/protocols';
import { listenersOn } from '../../../model/routing/gateways';
import { backendsAt } from '../../../model/services';
import { Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

/** The ports to which a Service leads, and on which the proxy passes bytes on unread. */
const tcpPortsOf = derived((snapshot, workload: Workload): readonly number[] => {
  const { mode } = dataPlaneOf(snapshot, workload);
  const isTcp = (port: number) => {
    if (mode === 'gateway') return listenersOn(snapshot, workload, port).items.some(({ readsHttp }) => !readsHttp);
    const traffic = knownProtocolAt({ workload, port }) ? 'tcp' : 'any';
    return (
      mode === 'sidecar' && inboundProtocol(snapshot, { workload, port }, traffic) === 'tcp' && !inboundBypass(snapshot, workload, port)
    );
  };
  return [...new Set(backendsAt(snapshot, workload).map(({ port }) => port))].filter(isTcp);
});

/** `route-denied` reports these. */
const deniedPorts = derived((snapshot) => {
  const denied = hops(snapshot).filter(({ gates }) => gates.some((gate) => gate.layer === 'authorization' && isClosed(gate)));
  return new Set(denied.map(({ to }) => portKey(to.workload, to.port)));
});

function portKey({ resource }: Workload, port: number): string {
  return `${identityOf(resource)}:${port}`;
}

/** Whether a rule takes every connection to a port only because it has lost its HTTP conditions. */
function takesAllByLoss({ sources, operations, when }: RuleConditions, port: number): boolean {
  const holdsForAll = (condition: Condition) =>
    needsHttp(condition) || holds(condition, { port, caller: 'unknown', bearer: 'none', trustDomains: undefined }) === true;
  const parts = [sources, operations, [when]].map((choices) => choices.filter((conditions) => conditions.every(holdsForAll)));
  if (parts.some((choices) => choices.length === 0)) return false;
  return parts.some((choices) => choices.every((conditions) => conditions.some(needsHttp)));
}

function namesPort(rule: RuleConditions, port: number): boolean {
  return allConditions(rule).some(({ attribute, values }) => attribute === PORT && values.includes(String(port)));
}

function effectOn(policy: AuthorizationPolicy, rule: RuleConditions, port: number): Pick<Violation, 'problem' | 'remedy'> | undefined {
  if (actionOf(policy) === 'DENY' && takesAllByLoss(rule, port)) {
    return { problem: 'refuses every connection to', remedy: 'list the HTTP ports in the ports of that rule' };
  }
  if (actionOf(policy) === 'ALLOW' && namesPort(rule, port)) {
    return { problem: 'admits nothing to', remedy: 'give that port a rule with no HTTP conditions' };
  }
  return undefined;
}

function* violationsOf(snapshot: Snapshot, resource: AuthorizationPolicy): Iterable<Violation> {
  const httpRules = rulesOf(snapshot, resource).filter((rule) => allConditions(rule).some(needsHttp));
  if (httpRules.length === 0) return;
  for (const workload of workloadsUnder(snapshot, resource)) {
    for (const port of tcpPortsOf(snapshot, workload)) {
      const effect = httpRules.map((rule) => effectOn(resource, rule, port)).find(Boolean);
      if (!effect || deniedPorts(snapshot).has(portKey(workload, port))) continue;
      const problem = `has a rule with HTTP conditions, which ${effect.problem} the TCP port ${port} of ${cite(workload.resource)}`;
      yield { resource, problem, remedy: effect.remedy };
    }
  }
}

export const httpRuleOnTcp: Rule = {
  id: 'http-rule-on-tcp',
  severity: 'warning',
  summary: "A policy's rule on hosts, paths, methods, headers or tokens does not cover a port that is plain TCP to Istio.",
  consequence: "that port's clients would be cut off",
  *check(snapshot) {
    for (const policy of snapshot.ofKind(AUTHORIZATION_POLICY)) {
      if (isEnforced(policy) && !policy.spec.targetRef && !policy.spec.targetRefs) yield* violationsOf(snapshot, policy);
    }
  },
};
