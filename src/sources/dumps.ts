// What `kubectl get -o yaml` has that nobody wrote.
import { Data } from '../common/objects';
import { identityOf, isKind, Resource } from '../manifest/resource';
import { Labels } from '../manifest/types';

const STAMPED_OUT = new Set(['Pod', 'ReplicaSet.apps', 'Job.batch']);
const TEMPLATE_OWNERS = new Set([
  'Deployment',
  'ReplicaSet',
  'StatefulSet',
  'DaemonSet',
  'Job',
  'CronJob',
  'ReplicationController',
  'Rollout',
]);
/** Controllers add these to pods, so a Service that selects by one matches no template. */
const POD_ONLY_LABELS = [
  'statefulset.kubernetes.io/pod-name',
  'apps.kubernetes.io/pod-index',
  'pod-template-hash',
  'rollouts-pod-template-hash',
];

/** Removes what a cluster adds. The last applied configuration is a second copy of the object, a Secret's values included. */
export function dropServerFields(manifest: Data): void {
  delete manifest.status;
  delete manifest.metadata.managedFields;
  delete manifest.metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
}

function podOnlyLabels(namespace: string | undefined, labels: Labels = {}): string[] {
  return POD_ONLY_LABELS.filter((key) => key in labels).map((key) => `${namespace}/${key}=${labels[key]}`);
}

/** Leaves out the Pods, ReplicaSets and Jobs of a dump that only repeat their owner, or a sibling where the owner is absent. */
export function withoutCopies(resources: readonly Resource[]): Resource[] {
  if (!resources.some(({ kind }) => STAMPED_OUT.has(kind))) return [...resources];
  const wanted = new Set(resources.flatMap((one) => (isKind(one, 'Service') ? podOnlyLabels(one.namespace, one.spec.selector) : [])));
  const shown = new Set(resources.map(({ manifest, namespace, name }) => identityOf({ kind: manifest.kind, namespace, name })));

  return resources.filter(({ kind, namespace, labels, metadata }) => {
    const owner = metadata.ownerReferences?.find((reference) => reference.controller && TEMPLATE_OWNERS.has(reference.kind ?? ''));
    if (!owner || !STAMPED_OUT.has(kind)) return true;

    // The first pod with a label that a Service selects by is kept.
    const selectedBy = kind === 'Pod' ? podOnlyLabels(namespace, labels).filter((label) => wanted.has(label)) : [];
    for (const label of selectedBy) wanted.delete(label);
    if (selectedBy.length > 0) return true;

    // `kubectl get deploy,pods` leaves out the ReplicaSet between them, which is named after its Deployment.
    const deployment = identityOf({ kind: 'Deployment', namespace, name: owner.name?.replace(/-[^-]+$/, '') });
    if (owner.kind === 'ReplicaSet' && shown.has(deployment)) return false;
    const identity = identityOf({ kind: owner.kind, namespace, name: owner.name });
    if (shown.has(identity)) return false;
    // Each revision of an absent Deployment has a template of its own.
    if (kind !== 'ReplicaSet.apps') shown.add(identity);
    return true;
  });
}
