import { meshSettings } from './settings';
import { Labels } from '../../manifest/shapes/common';
import { Snapshot } from '../../manifest/snapshot';
import { derived } from '../derived';
import { containersOf, Workload } from '../workloads';

export const PROXY_CONTAINER = 'istio-proxy';
export const DATAPLANE_MODE = 'istio.io/dataplane-mode';
const INJECT = 'sidecar.istio.io/inject';

/** What carries a workload's traffic: nothing, a proxy beside the application, or a proxy that is the whole pod. */
export type DataPlane = { readonly mode: 'none' | 'sidecar' | 'gateway' } | { readonly mode: 'unknown'; readonly because: string };

/** Whether a Namespace with these labels asks for sidecars. `istio-injection` wins over a revision label. */
export function injectsSidecars(labels: Labels): boolean {
  return 'istio-injection' in labels ? labels['istio-injection'] === 'enabled' : 'istio.io/rev' in labels;
}

export function isGateway({ pod, annotations }: Workload): boolean {
  const isOnlyProxy = pod.containers?.length === 1 && pod.containers[0].name === PROXY_CONTAINER;
  return isOnlyProxy || /\bgateway\b/.test(annotations['inject.istio.io/templates'] ?? '');
}

export const dataPlaneOf = derived((snapshot, workload: Workload): DataPlane => {
  const { labels, annotations, pod } = workload;
  if (isGateway(workload)) return { mode: 'gateway' };
  if (containersOf(pod).some(({ name }) => name === PROXY_CONTAINER)) return { mode: 'sidecar' };

  const namespace = snapshot.namespace(workload.namespace);
  if ((labels[DATAPLANE_MODE] ?? namespace?.labels[DATAPLANE_MODE]) === 'ambient') {
    return { mode: 'unknown', because: 'they use ambient mode, which Keelson does not follow' };
  }
  const optsOut = (labels[INJECT] ?? annotations[INJECT]) === 'false' || namespace?.labels['istio-injection'] === 'disabled';
  if (optsOut || pod.hostNetwork || workload.namespace === 'kube-system') return { mode: 'none' };

  if (hasCustomInjection(snapshot)) return { mode: 'unknown', because: "the injector's own settings choose the pods that get one" };
  if (labels[INJECT] === 'true' || labels['istio.io/rev'] !== undefined) return { mode: 'sidecar' };
  if (!namespace) return { mode: 'unknown', because: `the Namespace ${workload.namespace} is not among them; include it` };
  return { mode: injectsSidecars(namespace.labels) ? 'sidecar' : 'none' };
});

/** Whether the pods are known to have a proxy. */
export function hasProxy(snapshot: Snapshot, workload: Workload): boolean {
  const { mode } = dataPlaneOf(snapshot, workload);
  return mode === 'sidecar' || mode === 'gateway';
}

function hasCustomInjection(snapshot: Snapshot): boolean {
  const webhooks = meshSettings(snapshot).controlPlanes.map((values) => values.sidecarInjectorWebhook);
  return webhooks.some((webhook) => webhook?.neverInjectSelector?.length || webhook?.enableNamespacesByDefault);
}
