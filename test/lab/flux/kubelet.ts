import { nameOf } from './objects';
import { Api, Manifest, ObjectRef, ref } from '../api';

type PodSpec = Manifest['spec'];

const RUNNING = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };

/** Reports each pending pod that could start as a kubelet would. */
export async function startPods(api: Api): Promise<void> {
  const { items } = await api.request('GET', '/api/v1/pods?fieldSelector=status.phase%3DPending');
  for (const item of items) {
    const pod = { apiVersion: 'v1', kind: 'Pod', ...item };
    if (await whyPodWaits(api, pod.metadata.namespace, pod.spec)) continue;
    await api.patch(pod, { status: statusOf(pod.spec) }, '/status');
  }
}

function statusOf(spec: PodSpec): object {
  if (spec.restartPolicy === 'Always') return RUNNING;
  return { phase: imageLike(spec, 'failing') ? 'Failed' : 'Succeeded' };
}

function imageLike(spec: PodSpec, word: string): string | undefined {
  return spec.containers.map(({ image }: { image: string }) => image).find((image: string) => image.includes(word));
}

/** What keeps a pod from starting, if anything does. */
export async function whyPodWaits(api: Api, namespace: string, spec: PodSpec): Promise<string | undefined> {
  const unready = imageLike(spec, 'unready');
  if (unready) return `the image ${unready} does not start`;
  for (const need of needsOf(namespace, spec)) {
    const found = await api.find(need);
    if (!found || found.metadata.deletionTimestamp) return `${nameOf(need)} does not exist`;
  }
  return undefined;
}

/** The ConfigMaps, Secrets and claims that a pod cannot start without. */
export function needsOf(namespace: string, spec: PodSpec): ObjectRef[] {
  const needs: ObjectRef[] = [];
  const add = (kind: string, source?: Record<string, any>) => {
    if (source && !source.optional) needs.push(ref('v1', kind, source.name ?? source.secretName ?? source.claimName, namespace));
  };
  for (const volume of spec.volumes ?? []) {
    add('ConfigMap', volume.configMap);
    add('Secret', volume.secret);
    add('PersistentVolumeClaim', volume.persistentVolumeClaim);
  }
  for (const { env = [], envFrom = [] } of [...(spec.initContainers ?? []), ...spec.containers]) {
    for (const source of [...envFrom, ...env.map(({ valueFrom }: { valueFrom?: object }) => valueFrom ?? {})]) {
      add('ConfigMap', source.configMapRef ?? source.configMapKeyRef);
      add('Secret', source.secretRef ?? source.secretKeyRef);
    }
  }
  return needs;
}
