import { show } from '../../../common/problems';
import { AUTHORIZATION_POLICY } from '../../../manifest/kinds';
import { cite, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { AuthorizationPolicy, rulesOf } from '../../../model/mesh/clauses';
import { allConditions, PRINCIPAL } from '../../../model/mesh/conditions';
import { dataPlaneOf } from '../../../model/mesh/data-plane';
import { mtlsOf } from '../../../model/mesh/mtls';
import { selectorOf, workloadsUnder } from '../../../model/mesh/policies';
import { accountKey, accountNamedBy, principalRemedy } from '../../../model/mesh/principal';
import { meshSettings } from '../../../model/mesh/settings';
import { blindSpot } from '../../../model/sight';
import { workloadsByAccount } from '../../../model/workloads';
import { Rule } from '../../rule';

const principalsOf = derived((snapshot, policy: AuthorizationPolicy): string[] => {
  const conditions = rulesOf(snapshot, policy).flatMap(allConditions);
  return conditions.filter(({ attribute }) => attribute === PRINCIPAL).flatMap(({ values, notValues }) => [...values, ...notValues]);
});

/** The PeerAuthentication that turns mutual TLS off on pods that a policy selects. */
function disablingPolicy(snapshot: Snapshot, policy: AuthorizationPolicy): Resource | undefined {
  const workloads = selectorOf(policy) ? workloadsUnder(snapshot, policy) : [];
  // ztunnel takes mutual TLS whatever the mode.
  const heeding = workloads.filter((workload) => dataPlaneOf(snapshot, workload).mode !== 'ambient');
  return heeding.map((workload) => mtlsOf(snapshot, workload, undefined)).find(({ mode }) => mode === 'DISABLE')?.policy;
}

export const principalNeverMatches: Rule = {
  id: 'principal-never-matches',
  severity: 'error',
  summary: 'Every principal is one that a caller of the selected pods could have.',
  consequence: 'the rule would never apply to that caller',
  *check(snapshot) {
    const { trustDomains } = meshSettings(snapshot);
    for (const resource of snapshot.ofKind(AUTHORIZATION_POLICY)) {
      const principals = principalsOf(snapshot, resource);
      for (const principal of principals) {
        const remedy = principalRemedy(principal, trustDomains);
        if (remedy) yield { resource, problem: `lists ${show(principal)}, which no caller can be`, remedy };
      }
      const disabling = principals.length > 0 ? disablingPolicy(snapshot, resource) : undefined;
      if (disabling) {
        yield { resource, problem: `lists principals, but ${cite(disabling)} turns mutual TLS off`, remedy: 'set that mode to STRICT' };
      }
    }
  },
};

export const principalWithoutAccount: Rule = {
  id: 'principal-without-account',
  severity: 'warning',
  summary: 'Every principal names a service account that exists.',
  consequence: 'the rule would apply to nobody',
  *check(snapshot) {
    for (const resource of snapshot.ofKind(AUTHORIZATION_POLICY)) {
      for (const account of principalsOf(snapshot, resource).flatMap((principal) => accountNamedBy(principal) ?? [])) {
        const { namespace, serviceAccount } = account;
        if (serviceAccount === 'default' || workloadsByAccount(snapshot).has(accountKey(account))) continue;
        if (snapshot.get('ServiceAccount', namespace, serviceAccount)) continue;
        yield {
          resource,
          doubt: blindSpot(snapshot, 'ServiceAccount', namespace),
          problem: `lists the service account ${accountKey(account)}, which is not declared`,
          remedy: "use the namespace and the serviceAccountName of the caller's pods",
        };
      }
    }
  },
};
