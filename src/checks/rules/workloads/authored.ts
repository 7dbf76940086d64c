import { groupBy } from '../../../common/objects';
import { kindOf } from '../../../manifest/kinds';
import { derived } from '../../../model/derived';
import { allWorkloads, declaredWorkloads, Workload } from '../../../model/workloads';

/** The workloads that somebody wrote. A cluster's dump also has the ReplicaSets, Jobs and Pods made from them, which would repeat each finding. */
export const authoredWorkloads = derived((snapshot): readonly Workload[] => {
  const all = declaredWorkloads(snapshot);
  const resources = new Set(all.map(({ resource }) => resource));
  return all.filter(({ resource }) => {
    const owners = (resource.metadata.ownerReferences ?? []).map((owner) => snapshot.get(kindOf(owner), resource.namespace, owner.name));
    return !owners.some((owner) => owner !== undefined && owner !== resource && resources.has(owner));
  });
});

/** Those, and the gateways that releases will make. */
export const authoredAndImplied = derived((snapshot): readonly Workload[] => [
  ...authoredWorkloads(snapshot),
  ...allWorkloads(snapshot).filter(({ resource }) => resource.impliedBy),
]);

export const authoredByNamespace = derived((snapshot) => groupBy(authoredWorkloads(snapshot), ({ namespace }) => namespace));
