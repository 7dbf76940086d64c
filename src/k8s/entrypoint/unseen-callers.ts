import { IConstruct } from 'constructs';
import { groupBy } from '../../common/objects';
import { NETWORK_POLICY } from '../../manifest/kinds';
import { Snapshot } from '../../manifest/snapshot';
import { NetworkRule } from '../../manifest/types';
import { NAME_LABEL } from '../../manifest/well-known';
import { derived } from '../../model/derived';
import { accountKey, accountNamedBy } from '../../model/mesh/principal';
import { declaredReleases } from '../../model/releases';
import { workloadsByAccount } from '../../model/workloads';
import { AppFinding } from '../core/context';
import { findingAt } from '../core/warnings';
import { deniesByDefault } from '../namespace/default-deny';

const policiesByNamespace = derived((snapshot) => groupBy(snapshot.ofKind(NETWORK_POLICY), ({ namespace }) => namespace));
const unseenReleases = derived((snapshot) => {
  const unseen = declaredReleases(snapshot).filter(({ resource }) => !resource.isPreviewed);
  return groupBy(unseen, ({ namespace }) => namespace);
});

/**
 * Warns of a principal whose pods a release will put in a namespace that denies egress, if no policy there lets any pod out to the
 * callee's namespace. No rule can: the manifests do not tell whether synth has seen a policy in the chart.
 */
export function unseenCallerFindings(scope: IConstruct, snapshot: Snapshot, principal: string, callee: string): AppFinding[] {
  const account = accountNamedBy(principal);
  if (!account || !deniesByDefault(scope, account.namespace)) return [];
  const { namespace } = account;
  const releases = unseenReleases(snapshot).get(namespace) ?? [];
  if (releases.length === 0 || workloadsByAccount(snapshot).has(accountKey(account))) return [];
  if (releases.some(({ values }) => mentionsNetworkPolicy(values))) return [];

  const rules = (policiesByNamespace(snapshot).get(namespace) ?? []).flatMap(({ spec }) => spec.egress ?? []);
  if (rules.some((rule) => mayLeadTo(rule, namespace, callee))) return [];

  const release = releases.find(({ name }) => name === account.serviceAccount) ?? releases[0];
  const message =
    `extraPrincipals admits ${accountKey(account)}, but ${namespace} denies egress by default and no NetworkPolicy of the app lets its pods out to ${callee}; ` +
    `set renderForChecks on the release that makes them, such as ${release.name}, and pass a MeshedWorkload to allowFrom, or acknowledge this if the chart has such a policy`;
  return [findingAt(scope, 'caller-egress-denied', message)];
}

function mentionsNetworkPolicy(values: unknown): boolean {
  if (typeof values !== 'object' || values === null) return false;
  return Object.entries(values).some(
    ([key, inner]) => /networkpolic/i.test(key) || inner === 'NetworkPolicy' || mentionsNetworkPolicy(inner),
  );
}

function mayLeadTo({ to = [], ports = [] }: NetworkRule, from: string, callee: string): boolean {
  const isForDns = ports.length > 0 && ports.every(({ port }) => port === 53);
  if (isForDns) return false;
  if (to.length === 0) return true;
  return to.some(({ ipBlock, namespaceSelector }) => {
    if (ipBlock) return true;
    if (!namespaceSelector) return from === callee;
    return (namespaceSelector.matchLabels?.[NAME_LABEL] ?? callee) === callee;
  });
}
