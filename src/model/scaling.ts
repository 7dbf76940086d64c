// How many pods a workload runs, and what decides that.
import { derived } from './derived';
import { Workload } from './workloads';
import { groupBy, valueAt } from '../common/objects';
import { kindOf } from '../manifest/kinds';
import { identityOf, Reference, Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

export const POD_AUTOSCALER = 'HorizontalPodAutoscaler.autoscaling';

/** A HorizontalPodAutoscaler, or a ScaledObject from which KEDA makes one. */
export interface Autoscaler {
  readonly resource: Resource;
  /** What it scales, which need not be among the manifests. */
  readonly target: Reference;
  /** Unknown if it is a variable, as is `most`. */
  readonly fewest: number | undefined;
  readonly most: number | undefined;
}

interface ScaleTarget {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly name?: string;
}

/** Whether a field of the spec is written at all. One that holds a variable is written, but is missing from the typed spec. */
export function isWritten({ manifest }: Resource, field: string): boolean {
  return valueAt(manifest, ['spec', field]) != null;
}

function unlessWritten(resource: Resource, field: string, fallback: number): number | undefined {
  return isWritten(resource, field) ? undefined : fallback;
}

function targetOf({ namespace }: Resource, { apiVersion = 'apps/v1', kind = 'Deployment', name = '' }: ScaleTarget = {}): Reference {
  return { kind: kindOf({ apiVersion, kind }), namespace, name };
}

export const declaredAutoscalers = derived((snapshot): readonly Autoscaler[] => {
  const builtIn = snapshot.ofKind(POD_AUTOSCALER).map((resource) => ({
    resource,
    target: targetOf(resource, resource.spec.scaleTargetRef),
    fewest: resource.spec.minReplicas ?? unlessWritten(resource, 'minReplicas', 1),
    most: resource.spec.maxReplicas,
  }));
  const keda = snapshot.ofKind('ScaledObject.keda.sh').map((resource) => ({
    resource,
    target: targetOf(resource, resource.spec.scaleTargetRef),
    fewest: resource.spec.minReplicaCount ?? unlessWritten(resource, 'minReplicaCount', 0),
    most: resource.spec.maxReplicaCount ?? unlessWritten(resource, 'maxReplicaCount', 100),
  }));
  return [...keda, ...builtIn];
});

const autoscalersByTarget = derived((snapshot) => groupBy(declaredAutoscalers(snapshot), ({ target }) => identityOf(target)));

export function autoscalerOf(snapshot: Snapshot, { resource }: Workload): Autoscaler | undefined {
  const autoscalers = autoscalersByTarget(snapshot);
  return autoscalers.size === 0 ? undefined : autoscalers.get(identityOf(resource))?.[0];
}

/** Whether its pods end by themselves. */
export function isJob({ resource }: Workload): boolean {
  return resource.kind === 'Job.batch' || resource.kind === 'CronJob.batch';
}

export function isDaemonSet({ resource }: Workload): boolean {
  return resource.kind === 'DaemonSet.apps';
}

/** The pods that run when there is little to do. Unknown if that depends on the nodes or on a variable. */
export function fewestPods(snapshot: Snapshot, workload: Workload): number | undefined {
  if (isDaemonSet(workload)) return undefined;
  const autoscaler = autoscalerOf(snapshot, workload);
  if (!autoscaler) return workload.replicas ?? unlessWritten(workload.resource, 'replicas', 1);
  // One that scales to zero runs a pod as soon as there is any work.
  return autoscaler.fewest === 0 ? 1 : autoscaler.fewest;
}

/** Whether it has no pods, and nothing will start any. A HorizontalPodAutoscaler that wants at least one leaves a workload at zero alone. */
export function isStopped(snapshot: Snapshot, workload: Workload): boolean {
  if (workload.replicas !== 0) return false;
  const autoscaler = autoscalerOf(snapshot, workload);
  return !autoscaler || (autoscaler.resource.kind === POD_AUTOSCALER && Boolean(autoscaler.fewest));
}
