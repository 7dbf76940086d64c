import { actionOf, AuthorizationPolicy, rulesOf } from './clauses';
import { PRINCIPAL } from './conditions';
import { workloadsUnder } from './policies';
import { accountKey, accountNamedBy } from './principal';
import { servicesUnder } from './targeted';
import { append } from '../../common/objects';
import { AUTHORIZATION_POLICY } from '../../manifest/kinds';
import { Snapshot } from '../../manifest/snapshot';
import { derived } from '../derived';
import { Backend, backendsAt, backendsOfService } from '../services';

/** The service accounts that a policy admits by name, as `namespace/account`. */
export function accountsIn(snapshot: Snapshot, policy: AuthorizationPolicy): Set<string> {
  const conditions = actionOf(policy) === 'ALLOW' ? rulesOf(snapshot, policy).flatMap(({ sources }) => sources.flat()) : [];
  const principals = conditions.filter(({ attribute }) => attribute === PRINCIPAL).flatMap(({ values }) => values);
  return new Set(principals.flatMap((principal) => accountNamedBy(principal) ?? []).map(accountKey));
}

/** By `namespace/account`. */
export const policiesByAccount = derived((snapshot): ReadonlyMap<string, AuthorizationPolicy[]> => {
  const policies = new Map<string, AuthorizationPolicy[]>();
  for (const policy of snapshot.ofKind(AUTHORIZATION_POLICY)) {
    for (const account of accountsIn(snapshot, policy)) append(policies, account, policy);
  }
  return policies;
});

/** Whether the policy is enforced at the pods or at their waypoint. */
export function backendsUnder(snapshot: Snapshot, policy: AuthorizationPolicy): Backend[] {
  const atPods = workloadsUnder(snapshot, policy).flatMap((workload) => backendsAt(snapshot, workload));
  const atWaypoint = servicesUnder(snapshot, policy).flatMap((service) => backendsOfService(snapshot, service));
  return [...atPods, ...atWaypoint];
}
