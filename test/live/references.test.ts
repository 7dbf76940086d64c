import { autoscalerReference, autoscalerRequests } from '../../src/checks/rules/references/autoscalers';
import { podReference } from '../../src/checks/rules/references/pods';
import { kindOf } from '../../src/manifest/kinds';
import { isUndeclared } from '../../src/model/references';
import { judge, object } from '../checks/rules/judge';
import { inNamespace } from '../checks/rules/references/objects';
import { CLUSTER, describeLive, useCluster } from '../lab';
import { admitPodOf } from '../lab/workloads';
import { snapshotOf } from '../snapshot';

const RBAC = 'rbac.authorization.k8s.io/v1';
const CONTROLLERS = ['serviceaccount', 'root-ca-cert-publisher', 'statefulset', 'horizontalpodautoscaling'];

function workload(kind: string, name: string, container: object = {}, pod: object = {}, more: object = {}) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: 'example/web:1', ...container }], ...pod } };
  return object('apps/v1', kind, name, { spec: { selector: { matchLabels: labels }, template, ...more } });
}

function autoscaler(name: string, scaleTargetRef: object) {
  return object('autoscaling/v2', 'HorizontalPodAutoscaler', name, { spec: { scaleTargetRef, maxReplicas: 2 } });
}

describeLive('the rules on references, against a control plane', [...CLUSTER, 'kube-controller-manager'], () => {
  const cluster = useCluster({ controllers: CONTROLLERS });
  const shop = object('v1', 'Namespace', 'shop');
  const web = workload('Deployment', 'web');

  beforeAll(async () => {
    for (const manifest of [shop, web, workload('DaemonSet', 'agent')]) await cluster.api.apply(manifest);
  });

  test.each([
    ['v1', 'ServiceAccount', 'shop'],
    ['v1', 'ConfigMap', 'shop'],
    [RBAC, 'Role', 'kube-system'],
    [RBAC, 'ClusterRole', undefined],
    ['scheduling.k8s.io/v1', 'PriorityClass', undefined],
  ])('know each %s %s that the cluster makes by itself', async (apiVersion, kind, namespace) => {
    const made = await cluster.waitUntil(`there is a ${kind}`, async () => {
      const all = await cluster.api.list(apiVersion, kind, { namespace });
      return all.length > 0 ? all : undefined;
    });
    const references = made.map(({ metadata: { name } }) => ({ kind: kindOf({ apiVersion, kind }), namespace, name }));
    expect(references.filter((reference) => isUndeclared(snapshotOf([]), reference))).toEqual([]);
  });

  test("know a StatefulSet's claims, and that they replace a volume of the same name", async () => {
    const claiming = (claimName: string) => ({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });
    const claim = { metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } };
    const set = workload('StatefulSet', 'db', {}, claiming('absent'), { volumeClaimTemplates: [claim] });
    await cluster.api.apply(set);

    const pod = await cluster.waitUntil('it has a pod', async () => (await cluster.api.list('v1', 'Pod', { namespace: 'shop' }))[0]);
    const claims = pod.spec.volumes.map((volume: any) => volume.persistentVolumeClaim.claimName);
    expect(claims).toEqual(['data-db-0']);
    expect(judge([podReference], [shop, set, workload('Deployment', 'backup', {}, claiming(claims[0]))]).ids).toEqual([]);
  });

  test.each([
    ['exact', 'apps/v1', 'Deployment', 'web'],
    ['lower-case', 'apps/v1', 'deployment', 'web'],
    ['other-name', 'apps/v1', 'Deployment', 'absent'],
    ['other-kind', 'apps/v1', 'StatefulSet', 'web'],
    ['other-group', 'extensions/v1beta1', 'Deployment', 'web'],
    ['no-replicas', 'apps/v1', 'DaemonSet', 'agent'],
  ])("agree with the autoscaler's controller on the target %s", async (id, apiVersion, kind, name) => {
    const manifest = autoscaler(id, { apiVersion, kind, name });
    await cluster.api.apply(manifest);
    const { status } = await cluster.waitUntil('it has been looked at', async () =>
      (await cluster.api.get(manifest)).status.conditions?.find(({ type }: any) => type === 'AbleToScale'),
    );
    const { ids } = judge([autoscalerReference], [shop, web, workload('DaemonSet', 'agent'), manifest]);
    expect(ids).toEqual(status === 'True' ? [] : ['autoscaler-reference']);
  });

  const CPU = { cpu: '1' };
  test.each<[string, object, object]>([
    ['nothing', {}, { max: { memory: '1Gi' } }],
    ['limit', { limits: CPU }, { max: { memory: '1Gi' } }],
    ['default-request', {}, { defaultRequest: CPU }],
    ['default-limit', {}, { default: CPU }],
    ['maximum', {}, { max: CPU }],
    ['minimum', {}, { min: CPU }],
  ])('agree with admission on whether a pod gets a CPU request from: %s', async (namespace, resources, limit) => {
    const range = object('v1', 'LimitRange', 'range', { spec: { limits: [{ type: 'Container', ...limit }] } });
    const scaler = autoscaler('web', { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' });
    const inside = [range, workload('Deployment', 'web', { resources }), scaler].map((manifest) => inNamespace(namespace, manifest));
    const manifests = [object('v1', 'Namespace', namespace), ...inside];
    for (const manifest of manifests.slice(0, 2)) await cluster.api.apply(manifest);

    const { spec } = await admitPodOf(cluster, inside[1]);
    expect(judge([autoscalerRequests], manifests).ids).toEqual(spec.containers[0].resources.requests?.cpu ? [] : ['autoscaler-requests']);
  });
});
