import { undeclaredGateways } from './deployed-gateways';
import { derived } from './derived';
import { isEmpty, LabelIndex } from './labels';
import { accountKey } from './mesh/principal';
import { groupBy } from '../common/objects';
import { isKind, Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';
import { Container, Labels, LabelSelector, PodSpec, PodTemplateSpec } from '../manifest/types';

const CONTROLLER_KINDS = [
  'ReplicationController',
  'Deployment.apps',
  'ReplicaSet.apps',
  'StatefulSet.apps',
  'DaemonSet.apps',
  'Job.batch',
  'Rollout.argoproj.io',
] as const;

export const WORKLOAD_KINDS: readonly string[] = ['Pod', ...CONTROLLER_KINDS, 'CronJob.batch'];

/** An object that makes pods, with what those pods will look like. */
export interface Workload {
  readonly resource: Resource;
  readonly namespace: string;
  /** Of the pods, as are the annotations. */
  readonly labels: Labels;
  readonly annotations: Labels;
  readonly pod: PodSpec;
  readonly serviceAccount: string;
  /** Absent where the manifest leaves it to the default or to an autoscaler. */
  readonly replicas?: number;
  /** The ports that the containers declare, which need not be all that they listen on. */
  readonly ports: readonly ContainerPort[];
}

export interface ContainerPort {
  readonly name?: string;
  readonly number: number;
}

/** Nothing for an object that makes no pods. */
export function workloadOf(resource: Resource): Workload | undefined {
  const { template, replicas } = podsOf(resource);
  const pod = template?.spec;
  if (!pod) return undefined;

  const declared = [...(pod.containers ?? []), ...(pod.initContainers ?? [])].flatMap((container) => container.ports ?? []);
  return {
    resource,
    namespace: resource.namespace ?? '',
    labels: template.metadata?.labels ?? {},
    annotations: template.metadata?.annotations ?? {},
    pod,
    serviceAccount: pod.serviceAccountName || pod.serviceAccount || 'default',
    replicas,
    ports: declared.flatMap(({ name, containerPort: number }) => (number === undefined ? [] : [{ name, number }])),
  };
}

function podsOf(resource: Resource): { readonly template?: PodTemplateSpec; readonly replicas?: number } {
  if (isKind(resource, 'Pod')) return { template: resource };
  if (isKind(resource, 'CronJob.batch')) return resource.spec.jobTemplate?.spec ?? {};
  for (const kind of CONTROLLER_KINDS) {
    if (isKind(resource, kind)) return resource.spec;
  }
  return {};
}

/** The labels that all of a workload's pods keep through a rollout: its selector's where that is plain, since a template's may change. */
export function lastingLabelsOf({ resource, labels }: Workload): Labels {
  const { selector } = resource.spec as { selector?: LabelSelector };
  const isPlain = selector?.matchLabels !== undefined && !isEmpty(selector.matchLabels) && !selector.matchExpressions?.length;
  return isPlain ? selector.matchLabels : labels;
}

/** The workloads that are among the manifests. */
export const declaredWorkloads = derived((snapshot): readonly Workload[] =>
  WORKLOAD_KINDS.flatMap((kind) => snapshot.ofKind(kind)).flatMap((resource) => workloadOf(resource) ?? []),
);

/** Those, and the gateways that releases and istiod will make. */
export const allWorkloads = derived((snapshot): readonly Workload[] => [
  ...declaredWorkloads(snapshot),
  ...undeclaredGateways(snapshot).flatMap(({ deployment }) => workloadOf(deployment) ?? []),
]);

/** By `namespace/account`. */
export const workloadsByAccount = derived((snapshot) => groupBy(allWorkloads(snapshot), accountKey));

const byNamespace = derived((snapshot) => new LabelIndex(allWorkloads(snapshot), ({ namespace }) => namespace));
const clusterWide = derived((snapshot) => new LabelIndex(allWorkloads(snapshot), () => ''));

/** The workloads of a namespace whose pods have these labels; all of them for no labels. */
export function workloadsIn(snapshot: Snapshot, namespace: string | undefined, labels?: Labels): Workload[] {
  return byNamespace(snapshot).selectedBy(namespace ?? '', labels);
}

export function workloadsAnywhere(snapshot: Snapshot, labels: Labels | undefined): Workload[] {
  return clusterWide(snapshot).selectedBy('', labels);
}

export function containersOf(pod: PodSpec): Container[] {
  return [...(pod.initContainers ?? []), ...(pod.containers ?? []), ...(pod.ephemeralContainers ?? [])];
}

/** The number of a port that is given by number or by name. */
export function containerPort(workload: Workload, port: number | string): number | undefined {
  return typeof port === 'number' ? port : workload.ports.find(({ name }) => name === port)?.number;
}

export function declaresPort(workload: Workload, port: number | undefined): boolean {
  return workload.ports.some(({ number }) => number === port);
}
