// What the rules on a namespace's limits and on its quota share.
import { MAY_BE_PATCHED, mayBeIncomplete } from './inspection';
import { Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import * as k8s from '../../../manifest/types';
import { Quantity } from '../../../model/compute';
import { podsMayBeMutated } from '../../../model/mutation';
import { fewestPods } from '../../../model/scaling';
import { Doubt } from '../../../model/verdict';
import { Workload } from '../../../model/workloads';

export function startedContainers({ pod }: Workload): k8s.Container[] {
  return [...(pod.initContainers ?? []), ...(pod.containers ?? [])];
}

export function doubtOfPatches(...resources: Resource[]): Doubt | undefined {
  return resources.some(mayBeIncomplete) ? MAY_BE_PATCHED : undefined;
}

/** Why the cluster might never be asked to admit the pod as it is written. */
export function doubtOfPods(snapshot: Snapshot, workload: Workload, bound: Resource): Doubt | undefined {
  const mutated = podsMayBeMutated(snapshot, workload, 'requests', 'limits');
  if (mutated) return mutated;
  if (fewestPods(snapshot, workload) === 0) return { because: 'it runs no pods for now', isSlight: true };
  if (snapshot.ofKind('VerticalPodAutoscaler.autoscaling.k8s.io').length > 0) {
    return { because: 'a VerticalPodAutoscaler may change its resources', isSlight: true };
  }
  return doubtOfPatches(workload.resource, bound);
}

export interface Claim {
  /** The claim itself, or the StatefulSet that makes it. */
  readonly resource: Resource;
  readonly size?: Quantity;
  readonly count: number;
}

export function claimsOf(snapshot: Snapshot): Claim[] {
  const claim = (resource: Resource, spec: k8s.PersistentVolumeClaimSpec | undefined, count: number): Claim => ({
    resource,
    size: spec?.resources?.requests?.storage,
    count,
  });
  const declared = snapshot.ofKind('PersistentVolumeClaim').map((resource) => claim(resource, resource.spec, 1));
  // A StatefulSet takes over the claims that have its names, which then must not count twice.
  const isTakenOver = ({ namespace, name }: Resource, template: k8s.PersistentVolumeClaim) =>
    snapshot.get('PersistentVolumeClaim', namespace, `${template.metadata?.name}-${name}-0`) !== undefined;
  const templated = snapshot.ofKind('StatefulSet.apps').flatMap((set) => {
    const templates = (set.spec.volumeClaimTemplates ?? []).filter((template) => !isTakenOver(set, template));
    return templates.map(({ spec }) => claim(set, spec, set.spec.replicas ?? 1));
  });
  return [...declared, ...templated];
}
