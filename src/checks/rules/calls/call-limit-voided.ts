import { LIMITED_CALL } from '../../../manifest/intents';
import { AUTHORIZATION_POLICY } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { AuthorizationPolicySpecRules, AuthorizationPolicySpecRulesToOperation } from '../../../manifest/types';
import { authorizationGate } from '../../../model/mesh/authorization';
import { AuthorizationPolicy, clausesOf, enforcerOf } from '../../../model/mesh/clauses';
import { METHOD, PATH, pathMatches } from '../../../model/mesh/conditions';
import { policyGroupsOn, targetRefsOf, workloadsUnder } from '../../../model/mesh/policies';
import { Account, accountKey, accountNamedBy } from '../../../model/mesh/principal';
import { frontsUnder } from '../../../model/mesh/targeted';
import { HttpRequest } from '../../../model/request';
import { backendsAt, ServedBackend } from '../../../model/services';
import { workloadsIn } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

type Limit = AuthorizationPolicySpecRulesToOperation;

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

function limitsOf(rules: readonly AuthorizationPolicySpecRules[]): Limit[] {
  const operations = rules.flatMap(({ to = [] }) => to.flatMap(({ operation }) => operation ?? []));
  return operations.filter(({ methods, paths }) => methods || paths);
}

function isWithin({ methods, paths }: Limit, { method, path }: HttpRequest): boolean {
  return (methods?.includes(method) ?? true) && (paths?.some((pattern) => pathMatches(pattern, path)) ?? true);
}

/** A request for each method and path that some policy lets this caller use, and for one path that none names. */
function probes(snapshot: Snapshot, caller: Account, { workload, via }: ServedBackend): HttpRequest[] {
  const groups = policyGroupsOn(snapshot, AUTHORIZATION_POLICY, workload, via.service.resource);
  const clauses = groups.flatMap((group) => clausesOf(snapshot, group, 'Envoy').get('ALLOW')?.for(caller) ?? []);
  const conditions = clauses.flatMap(({ operations }) => operations.flat());
  const named = (attribute: string) => conditions.filter((one) => one.attribute === attribute).flatMap(({ values }) => values);

  const methods = new Set([...METHODS, ...named(METHOD)]);
  const paths = new Set(['/anything', ...named(PATH).map((pattern) => pattern.replace(/^\*/, '/').replace(/\*$/, 'anything'))]);
  const base = { scheme: 'http', authority: via.service.resource.name, query: '', headers: {} };
  return [...paths].flatMap((path) => [...methods].map((method) => ({ ...base, method, path })));
}

function voiding(snapshot: Snapshot, policy: AuthorizationPolicy, caller: Account, backend: ServedBackend): Violation | undefined {
  const limits = limitsOf(policy.spec.rules ?? []).filter(({ ports }) => ports?.includes(String(backend.port)) ?? true);
  if (limits.length === 0) return undefined;

  for (const request of probes(snapshot, caller, backend).filter((probe) => !limits.some((limit) => isWithin(limit, probe)))) {
    const { allowed, by } = authorizationGate(snapshot, backend, { caller, protocol: 'http', bearer: 'none', request });
    if (!allowed || by.length === 0) continue;
    const wider = by[0] === policy ? 'another of its rules' : cite(by[0]);
    const problem = `limits the requests of the account ${accountKey(caller)}, but ${wider} also lets it ${request.method} ${request.path}`;
    return { resource: policy, problem, remedy: remedyFor(snapshot, caller) };
  }
  return undefined;
}

function remedyFor(snapshot: Snapshot, { namespace, serviceAccount }: Account): string {
  const sharing = workloadsIn(snapshot, namespace).filter((workload) => workload.serviceAccount === serviceAccount);
  if (sharing.length < 2) return 'narrow or remove that';
  const names = sharing.slice(0, 3).map(({ resource }) => resource.name);
  return `narrow that, or give each workload a service account of its own, since Istio cannot tell ${names.join(' from ')}`;
}

/** `http-policy-on-ztunnel` reports a limit on ambient pods. */
function enforcedAt(snapshot: Snapshot, policy: AuthorizationPolicy): readonly ServedBackend[] {
  if (targetRefsOf(policy).length > 0) return frontsUnder(snapshot, policy);
  const reading = workloadsUnder(snapshot, policy).filter((workload) => enforcerOf(snapshot, workload) === 'Envoy');
  return reading.flatMap((workload) => backendsAt(snapshot, workload));
}

export const callLimitVoided: Rule = {
  id: 'call-limit-voided',
  severity: 'warning',
  summary:
    'The `methods` or `pathPrefixes` of an `allowTo` are not defeated by a wider ALLOW policy, or by a policy for another workload with the same service account.',
  consequence: 'the limit does not hold',
  *check(snapshot) {
    for (const policy of snapshot.ofKind(AUTHORIZATION_POLICY).filter(({ annotations }) => annotations[LIMITED_CALL])) {
      const limiting = policy.spec.rules?.find((rule) => limitsOf([rule]).length > 0);
      const caller = accountNamedBy(limiting?.from?.[0]?.source?.principals?.[0] ?? '');
      if (!caller) continue;
      for (const backend of enforcedAt(snapshot, policy)) {
        const violation = voiding(snapshot, policy, caller, backend);
        if (violation) yield violation;
      }
    }
  },
};
