// The fields that can never change, by kind. Those of Kubernetes' kinds follow its validation of updates.
import { valueAt } from '../../../common/objects';
import { CRD, groupOf, versionOf } from '../../../manifest/kinds';
import { Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { definitionOf } from '../../../model/definitions';
import { derived } from '../../../model/derived';

export interface ImmutableField {
  readonly path: readonly string[];
  /** What the API server puts in if it is left out. */
  readonly byDefault?: unknown;
  /** Set if only a change from one value to another is refused, and not adding or removing the field. */
  readonly mayComeAndGo?: boolean;
}

function field(path: string, byDefault?: unknown): ImmutableField {
  return { path: path.split('.'), byDefault };
}

function fields(paths: string): ImmutableField[] {
  return paths.split(' ').map((path) => field(path));
}

function onceSet(paths: string): ImmutableField[] {
  return fields(paths).map((one) => ({ ...one, mayComeAndGo: true }));
}

const SELECTOR = fields('spec.selector');
const ROLE_REF = fields('roleRef.kind roleRef.name');

const BY_KIND = new Map<string, readonly ImmutableField[]>(
  Object.entries({
    'Deployment.apps': SELECTOR,
    'DaemonSet.apps': SELECTOR,
    'ReplicaSet.apps': SELECTOR,
    'StatefulSet.apps': [
      ...fields('spec.selector spec.serviceName spec.volumeClaimTemplates'),
      field('spec.podManagementPolicy', 'OrderedReady'),
    ],
    'Job.batch': [
      ...fields('spec.podFailurePolicy spec.backoffLimitPerIndex spec.successPolicy spec.managedBy'),
      ...onceSet('spec.selector'),
      field('spec.completionMode', 'NonIndexed'),
    ],
    Service: onceSet('spec.healthCheckNodePort'),
    PersistentVolumeClaim: [
      ...fields('spec.accessModes spec.selector spec.resources.limits spec.dataSource.name spec.dataSourceRef.name'),
      field('spec.volumeMode', 'Filesystem'),
    ],
    PersistentVolume: [
      ...fields('spec.csi.driver spec.csi.volumeHandle spec.csi.volumeAttributes spec.csi.fsType spec.hostPath.path spec.local spec.nfs'),
      ...fields('spec.awsElasticBlockStore spec.gcePersistentDisk spec.azureDisk spec.azureFile spec.iscsi spec.fc'),
      ...onceSet('spec.nodeAffinity'),
      field('spec.volumeMode', 'Filesystem'),
    ],
    Secret: [field('type', 'Opaque')],
    ResourceQuota: fields('spec.scopes'),
    'RoleBinding.rbac.authorization.k8s.io': ROLE_REF,
    'ClusterRoleBinding.rbac.authorization.k8s.io': ROLE_REF,
    'StorageClass.storage.k8s.io': [
      ...fields('provisioner parameters'),
      field('reclaimPolicy', 'Delete'),
      field('volumeBindingMode', 'Immediate'),
    ],
    'VolumeAttributesClass.storage.k8s.io': fields('driverName parameters'),
    'CSIDriver.storage.k8s.io': [field('spec.attachRequired', true), field('spec.volumeLifecycleModes', ['Persistent'])],
    'PriorityClass.scheduling.k8s.io': [field('value', 0), field('preemptionPolicy', 'PreemptLowerPriority')],
    'RuntimeClass.node.k8s.io': fields('handler'),
    'IngressClass.networking.k8s.io': fields('spec.controller'),
    'EndpointSlice.discovery.k8s.io': fields('addressType'),
    [CRD]: fields('spec.scope spec.names.kind'),

    'GatewayClass.gateway.networking.k8s.io': onceSet('spec.controllerName'),
    'TargetGroupBinding.elbv2.k8s.aws': onceSet('spec.targetGroupARN spec.targetType spec.ipAddressType spec.vpcID'),
    'Bucket.s3.services.k8s.aws': onceSet('spec.name'),
    'Queue.sqs.services.k8s.aws': onceSet('spec.queueName'),
    'IAMPolicyMember.iam.cnrm.cloud.google.com': fields('spec'),
  }),
);

/** What names a cloud resource, in every kind of Config Connector. */
const OF_CONFIG_CONNECTOR: readonly ImmutableField[] = [
  ...onceSet('spec.resourceID spec.location spec.region spec.zone spec.projectRef'),
  { path: ['metadata', 'annotations', 'cnrm.cloud.google.com/project-id'], mayComeAndGo: true },
];

export function immutableFieldsOf(snapshot: Snapshot, { kind, manifest }: Resource): readonly ImmutableField[] {
  const listed = BY_KIND.get(kind) ?? (groupOf(kind).endsWith('.cnrm.cloud.google.com') ? OF_CONFIG_CONNECTOR : []);
  return [...listed, ...declaredByCrd(snapshot, kind, versionOf(manifest.apiVersion))];
}

const declaredByCrd = derived((snapshot, kind: string, version: string): readonly ImmutableField[] => {
  const served = definitionOf(snapshot, kind)?.spec.versions?.find(({ name }) => name === version);
  return [...frozenBelow(served?.schema?.openAPIV3Schema, [])];
});

/** The API server runs a rule that names `oldSelf` only where both versions have the field. */
function* frozenBelow(schema: unknown, path: readonly string[]): Iterable<ImmutableField> {
  const validations = [valueAt(schema, ['x-kubernetes-validations'])].flat();
  if (validations.some((validation) => /^\s*(self\s*==\s*oldSelf|oldSelf\s*==\s*self)\s*$/.test(validation?.rule))) {
    const byDefault = valueAt(schema, ['default']);
    yield { path, byDefault, mayComeAndGo: true };
    return;
  }
  for (const [name, property] of Object.entries(valueAt(schema, ['properties']) ?? {})) yield* frozenBelow(property, [...path, name]);
}
