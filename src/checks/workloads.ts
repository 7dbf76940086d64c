import { kindOf } from './kinds';
import { Platform, Resource } from './platform';
import { Data, isPlainObject, valueAt } from '../common/objects';

const TEMPLATE = ['spec', 'template'];

/** Where each kind keeps its pod template. */
const POD_TEMPLATES: Record<string, string[]> = {
  Pod: [],
  ReplicationController: TEMPLATE,
  'Deployment.apps': TEMPLATE,
  'ReplicaSet.apps': TEMPLATE,
  'StatefulSet.apps': TEMPLATE,
  'DaemonSet.apps': TEMPLATE,
  'Job.batch': TEMPLATE,
  'CronJob.batch': ['spec', 'jobTemplate', ...TEMPLATE],
  'Rollout.argoproj.io': TEMPLATE,
};

/** An object that makes pods, with what those pods will look like. */
export interface Workload {
  readonly resource: Resource;
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
  /** The pod's spec. */
  readonly spec: Data;
}

export function makesPods(kind: string): boolean {
  return Object.hasOwn(POD_TEMPLATES, kind);
}

export function podTemplateOf(manifest: Data): Data | undefined {
  return valueAt(manifest, POD_TEMPLATES[kindOf(manifest)]);
}

export function workloads(platform: Platform): Workload[] {
  return Object.entries(POD_TEMPLATES).flatMap(([kind, path]) =>
    platform.ofKind(kind).flatMap((resource) => {
      const pod = valueAt(resource.manifest, path);
      if (!isPlainObject(pod?.spec)) return [];
      return [{ resource, labels: pod.metadata?.labels ?? {}, annotations: pod.metadata?.annotations ?? {}, spec: pod.spec }];
    }),
  );
}
