// Updates of Kubernetes' own kinds, and which of them are refused. test/live/updates.test.ts asks the API server.
import { object } from './lost-and-stuck';
import { deepMerge } from '../../../src/common/objects';
import { CLAIM_SPEC, crdSpec, workloadSpec } from '../../specs';

type Data = Record<string, any>;

export interface Update {
  readonly what: string;
  readonly before: any;
  readonly after: any;
  /** A part of what diff objects. Absent if the update is accepted. */
  readonly refusal?: string;
}

/** Each row has what is merged into the object before and after. */
function updatesOf(apiVersion: string, kind: string, base: Data, rows: [before: Data, after: Data, refusal?: string][]): Update[] {
  return rows.map(([before, after, refusal]) => ({
    what: `${kind}: ${JSON.stringify(before)} to ${JSON.stringify(after)} is ${refusal ? 'refused' : 'accepted'}`,
    before: object(apiVersion, kind, deepMerge(base, before)),
    after: object(apiVersion, kind, deepMerge(base, after)),
    refusal,
  }));
}

const spec = (fields: Data) => ({ spec: fields });
const pod = (fields: Data) => spec({ template: spec(fields) });
const containers = (fields: Data = {}) => ({ containers: [{ name: 'a', image: 'example/a:1', ...fields }] });
const narrower = spec({ selector: { matchLabels: { tier: 'web' } }, template: { metadata: { labels: { tier: 'web' } } } });
const claims = (fields: Data) => spec({ volumeClaimTemplates: [deepMerge({ metadata: { name: 'data' }, spec: CLAIM_SPEC }, fields)] });
const RBAC = 'rbac.authorization.k8s.io';
const VERSION = crdSpec('Widget', 'example.com').versions[0];

export const UPDATES: Update[] = [
  ...['Deployment', 'DaemonSet', 'ReplicaSet', 'StatefulSet'].flatMap((kind) =>
    updatesOf('apps/v1', kind, spec(workloadSpec('a')), [
      [{}, narrower, 'spec.selector cannot change, and differs at matchLabels.tier'],
      [{}, spec({ selector: { matchExpressions: [] }, template: { metadata: { labels: { tier: 'web' } } } })],
    ]),
  ),
  ...updatesOf('apps/v1', 'StatefulSet', spec(workloadSpec('a')), [
    [{}, spec({ serviceName: 'b' }), 'spec.serviceName cannot change from nothing to "b"'],
    [{}, spec({ podManagementPolicy: 'Parallel' }), 'from "OrderedReady" to "Parallel"'],
    [{}, claims({}), 'spec.volumeClaimTemplates'],
    [claims({}), claims({ metadata: { labels: { version: '2' } } }), 'differs at 0.metadata.labels'],
    [claims({}), claims({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', spec: { volumeMode: 'Filesystem' } })],
    [{}, spec({ replicas: 3, minReadySeconds: 5, revisionHistoryLimit: 2 })],
    [{}, spec({ updateStrategy: { type: 'OnDelete' } }), 'spec.updateStrategy.rollingUpdate'],
    [spec({ updateStrategy: { type: 'RollingUpdate' } }), spec({ updateStrategy: { type: 'OnDelete' } })],
    [spec({ updateStrategy: { rollingUpdate: { partition: 1 } } }), spec({ updateStrategy: { type: 'OnDelete' } })],
  ]),
  ...updatesOf('apps/v1', 'DaemonSet', spec(workloadSpec('a')), [[{}, spec({ updateStrategy: { type: 'OnDelete' } })]]),
  ...updatesOf('apps/v1', 'Deployment', spec(workloadSpec('a')), [
    [{}, spec({ strategy: { type: 'Recreate' } }), 'spec.strategy.rollingUpdate'],
    [spec({ strategy: { rollingUpdate: { maxSurge: 1 } } }), spec({ strategy: { type: 'Recreate' } })],
    [spec({ strategy: { type: 'RollingUpdate' } }), spec({ strategy: { type: 'Recreate' } }), 'spec.strategy.rollingUpdate'],
    [spec({ strategy: { type: 'Recreate' } }), {}],
  ]),
  ...updatesOf('batch/v1', 'Job', pod({ restartPolicy: 'Never', ...containers() }), [
    [{}, pod(containers({ args: ['--all'] })), 'spec.template cannot change, and differs at spec.containers.0.args'],
    [{}, spec({ template: { metadata: { labels: { version: '2' } } } }), 'spec.template'],
    [{}, pod(containers({ imagePullPolicy: 'Always' })), 'spec.template'],
    [{}, pod({ dnsPolicy: 'ClusterFirst', securityContext: {}, hostNetwork: false, ...containers({ resources: {} }) })],
    [{}, spec({ completions: 2 }), 'spec.completions cannot change from 1 to 2'],
    [{}, spec({ completions: 1, backoffLimit: 1, activeDeadlineSeconds: 60 })],
    [{}, spec({ parallelism: 2 })],
    [spec({ completions: 2 }), {}, 'spec.completions'],
    [{}, spec({ completions: 1, completionMode: 'Indexed' }), 'spec.completionMode'],
    [
      spec({ completionMode: 'Indexed', completions: 2, parallelism: 2 }),
      spec({ completionMode: 'Indexed', completions: 3, parallelism: 3 }),
    ],
    [spec({ suspend: true }), deepMerge(spec({ suspend: true }), pod({ nodeSelector: { pool: 'batch' } }))],
  ]),
  ...updatesOf('batch/v1', 'CronJob', spec({ schedule: '@daily', jobTemplate: pod({ restartPolicy: 'Never', ...containers() }) }), [
    [{}, spec({ jobTemplate: pod(containers({ args: ['--all'] })) })],
  ]),
  ...updatesOf('v1', 'Pod', spec(containers()), [
    [{}, spec(containers({ image: 'example/a:2' }))],
    [{}, spec(containers({ args: ['--all'] })), 'spec cannot change'],
  ]),
  ...updatesOf('v1', 'Service', spec({ ports: [{ port: 80 }] }), [
    [{}, spec({ clusterIP: 'None' }), 'spec.clusterIP cannot change from nothing to "None"'],
    [spec({ clusterIP: 'None' }), {}],
    [spec({ clusterIP: 'None' }), spec({ type: 'LoadBalancer' }), 'headless'],
    [spec({ type: 'ExternalName', externalName: 'example.com' }), spec({ clusterIP: 'None' })],
    [spec({ type: 'LoadBalancer' }), spec({ type: 'LoadBalancer', loadBalancerClass: 'example.com/lb' }), 'spec.loadBalancerClass'],
    [{}, spec({ type: 'LoadBalancer', loadBalancerClass: 'example.com/lb' })],
  ]),
  ...updatesOf('v1', 'PersistentVolumeClaim', spec({ ...CLAIM_SPEC, storageClassName: 'a' }), [
    [{}, spec({ storageClassName: 'b' }), 'spec.storageClassName cannot change from "a" to "b"'],
    [{}, spec({ accessModes: ['ReadWriteMany'] }), 'spec.accessModes'],
    [{}, spec({ volumeMode: 'Block' }), 'spec.volumeMode'],
    [{}, spec({ resources: { requests: { storage: '500Mi' } } }), 'cannot shrink from 1Gi to 500Mi'],
    [{}, spec({ resources: { requests: { storage: '1024Mi' } }, volumeMode: 'Filesystem' })],
    [spec({ volumeName: 'a' }), spec({ volumeName: 'b' }), 'spec.volumeName'],
    [{}, spec({ volumeName: 'a' })],
    [{}, spec({ dataSource: { kind: 'PersistentVolumeClaim', name: 'b' } }), 'spec.dataSource'],
  ]),
  ...updatesOf(
    'v1',
    'PersistentVolume',
    spec({ accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, csi: { driver: 'a', volumeHandle: 'a' } }),
    [
      [{}, spec({ csi: { volumeHandle: 'b' } }), 'spec.csi.volumeHandle'],
      [{}, spec({ capacity: { storage: '2Gi' }, persistentVolumeReclaimPolicy: 'Delete' })],
    ],
  ),
  ...updatesOf('v1', 'Secret', { immutable: true }, [
    [{ stringData: { a: 'b' } }, { stringData: { a: 'c' } }, 'its data cannot change'],
    [{ stringData: { a: 'b' } }, { data: { a: 'Yg==' } }],
    [{}, { immutable: false }, 'immutable cannot be turned off'],
    [{}, { type: 'example.com/a' }, 'type cannot change from "Opaque"'],
  ]),
  ...updatesOf('v1', 'ConfigMap', { immutable: true, data: { a: 'b' } }, [
    [{}, { data: { c: '' } }, 'its data cannot change'],
    [{}, { metadata: { labels: { a: 'b' } } }],
  ]),
  ...updatesOf('v1', 'ResourceQuota', spec({ hard: { pods: 1 } }), [[{}, spec({ scopes: ['BestEffort'] }), 'spec.scopes']]),
  ...updatesOf(`${RBAC}/v1`, 'RoleBinding', { roleRef: { kind: 'ClusterRole', name: 'view' } }, [
    [{}, { roleRef: { kind: 'Role' } }, 'roleRef.kind'],
    [{}, { roleRef: { apiGroup: RBAC } }],
  ]),
  ...updatesOf(`${RBAC}/v1`, 'ClusterRoleBinding', { roleRef: { kind: 'ClusterRole', name: 'view' } }, [
    [{}, { roleRef: { name: 'edit' } }, 'roleRef.name'],
  ]),
  ...updatesOf('storage.k8s.io/v1', 'StorageClass', { provisioner: 'a' }, [
    [{}, { provisioner: 'b' }, 'provisioner'],
    [{}, { reclaimPolicy: 'Retain' }, 'reclaimPolicy'],
    [{}, { volumeBindingMode: 'WaitForFirstConsumer' }, 'volumeBindingMode'],
    [{}, { mountOptions: ['noatime'], volumeBindingMode: 'Immediate' }],
  ]),
  ...updatesOf('storage.k8s.io/v1', 'VolumeAttributesClass', { driverName: 'a', parameters: { iops: '1' } }, [
    [{}, { parameters: { iops: '2' } }, 'parameters'],
  ]),
  ...updatesOf('storage.k8s.io/v1', 'CSIDriver', spec({}), [
    [{}, spec({ attachRequired: false }), 'spec.attachRequired'],
    [{}, spec({ volumeLifecycleModes: ['Persistent'], podInfoOnMount: true })],
  ]),
  ...updatesOf('scheduling.k8s.io/v1', 'PriorityClass', { value: 1 }, [
    [{}, { value: 2 }, 'value cannot change from 1 to 2'],
    [{}, { preemptionPolicy: 'Never' }, 'preemptionPolicy'],
  ]),
  ...updatesOf('node.k8s.io/v1', 'RuntimeClass', { handler: 'a' }, [[{}, { handler: 'b' }, 'handler']]),
  ...updatesOf('networking.k8s.io/v1', 'IngressClass', spec({ controller: 'example.com/a' }), [
    [{}, spec({ controller: 'example.com/b' }), 'spec.controller'],
  ]),
  ...updatesOf('discovery.k8s.io/v1', 'EndpointSlice', { addressType: 'IPv4', endpoints: [] }, [
    [{}, { addressType: 'IPv6' }, 'addressType'],
  ]),
  ...updatesOf('policy/v1', 'PodDisruptionBudget', spec({ maxUnavailable: 1, selector: {} }), [
    [{}, spec({ selector: { matchLabels: { a: 'b' } } })],
  ]),
  ...updatesOf('apiextensions.k8s.io/v1', 'CustomResourceDefinition', spec(crdSpec('Widget', 'example.com')), [
    [{}, spec({ scope: 'Cluster' }), 'spec.scope'],
    [{}, spec({ names: { kind: 'Gadget' } }), 'spec.names.kind'],
    [{}, spec({ versions: [{ ...VERSION, name: 'v2' }] }), 'the version v1 cannot be dropped'],
    [
      {},
      spec({
        versions: [
          { ...VERSION, storage: false },
          { ...VERSION, name: 'v2' },
        ],
      }),
    ],
  ]),
];
