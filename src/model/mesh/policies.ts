// Which of Istio's policies apply to which workloads.
import { meshSettings } from './settings';
import { groupBy, mapKey } from '../../common/objects';
import { AUTHORIZATION_POLICY, PEER_AUTHENTICATION, REQUEST_AUTHENTICATION } from '../../manifest/kinds';
import { Resource, ResourceOf } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { Labels, PolicyTargets } from '../../manifest/types';
import { derived } from '../derived';
import { isEmpty, SelectorIndex } from '../labels';
import { Workload, workloadsAnywhere, workloadsIn } from '../workloads';

const POLICY_KINDS = [AUTHORIZATION_POLICY, PEER_AUTHENTICATION, REQUEST_AUTHENTICATION] as const;

type PolicyKind = (typeof POLICY_KINDS)[number];
export type MeshPolicy = Resource<PolicyTargets>;

/** The labels that a policy selects, or nothing if it covers its whole namespace. */
export function selectorOf({ spec }: MeshPolicy): Labels | undefined {
  return isEmpty(spec.selector?.matchLabels) ? undefined : spec.selector?.matchLabels;
}

/** The policies that apply to pods. One with a `targetRef` applies to a waypoint or a Gateway API gateway instead. */
export const meshPolicies = derived((snapshot): readonly MeshPolicy[] =>
  POLICY_KINDS.flatMap((kind): readonly MeshPolicy[] => snapshot.ofKind(kind)).filter(({ spec }) => !spec.targetRef && !spec.targetRefs),
);

/** A policy in the root namespace reaches into every namespace. */
export const workloadsUnder = derived((snapshot, policy: MeshPolicy): readonly Workload[] => {
  if (policy.namespace === meshSettings(snapshot).rootNamespace) return workloadsAnywhere(snapshot, selectorOf(policy));
  return workloadsIn(snapshot, policy.namespace, selectorOf(policy));
});

const groupIndex = derived((snapshot, kind: PolicyKind): SelectorIndex<readonly MeshPolicy[]> => {
  const policies = meshPolicies(snapshot).filter((policy) => policy.kind === kind);
  const groups = groupBy(policies, (policy) => `${policy.namespace} ${mapKey(selectorOf(policy))}`);
  return new SelectorIndex<readonly MeshPolicy[]>(
    [...groups.values()],
    ([first]) => first.namespace ?? '',
    ([first]) => ({ matchLabels: selectorOf(first) }),
  );
});

/**
 * The policies of one kind that apply to a workload: those of its namespace, then those of the root namespace.
 * Policies with one selector are one group. Every workload gets the same group object, so what is derived from it is shared.
 */
export function policyGroupsOn<Kind extends PolicyKind>(
  snapshot: Snapshot,
  kind: Kind,
  workload: Workload,
): (readonly ResourceOf<Kind>[])[] {
  const namespaces = new Set([workload.namespace, meshSettings(snapshot).rootNamespace]);
  const groups = [...namespaces].flatMap((namespace) => groupIndex(snapshot, kind).selecting(namespace, workload.labels));
  return groups as (readonly ResourceOf<Kind>[])[];
}

export function policiesOn<Kind extends PolicyKind>(snapshot: Snapshot, kind: Kind, workload: Workload): ResourceOf<Kind>[] {
  return policyGroupsOn(snapshot, kind, workload).flat() as ResourceOf<Kind>[];
}
