import { injectionOf, revisionOfNamespace } from './injection';
import { Snapshot } from '../../manifest/snapshot';
import { Labels } from '../../manifest/types';
import { derived } from '../derived';
import { containersOf, Workload } from '../workloads';

export const PROXY_CONTAINER = 'istio-proxy';
export const INJECTED_CONTAINERS: readonly string[] = [PROXY_CONTAINER, 'istio-init', 'istio-validation'];
/** The proxy's user and group, whose connections are not redirected. */
export const PROXY_ID = 1337;
export const TEMPLATES = 'inject.istio.io/templates';
export const DATAPLANE_MODE = 'istio.io/dataplane-mode';

/** What carries a workload's traffic: nothing, a proxy beside the application, or a proxy that is the whole pod. */
export type DataPlane = { readonly mode: 'none' | 'sidecar' | 'gateway' } | { readonly mode: 'unknown'; readonly because: string };

/** Whether a Namespace with these labels asks for sidecars. */
export function injectsSidecars(labels: Labels): boolean {
  return revisionOfNamespace(labels) !== undefined;
}

export function isGateway({ pod, annotations }: Workload): boolean {
  const isOnlyProxy = pod.containers?.length === 1 && pod.containers[0].name === PROXY_CONTAINER;
  return isOnlyProxy || /\bgateway\b/.test(annotations[TEMPLATES] ?? '');
}

export const dataPlaneOf = derived((snapshot, workload: Workload): DataPlane => {
  const { labels, pod } = workload;
  if (isGateway(workload)) return { mode: 'gateway' };
  if (containersOf(pod).some(({ name }) => name === PROXY_CONTAINER)) return { mode: 'sidecar' };

  const namespace = snapshot.namespace(workload.namespace);
  if ((labels[DATAPLANE_MODE] ?? namespace?.labels[DATAPLANE_MODE]) === 'ambient') {
    return { mode: 'unknown', because: 'they use ambient mode, which Keelson does not follow' };
  }
  const injection = injectionOf(snapshot, workload);
  if (injection.is === 'unknown') return { mode: 'unknown', because: injection.because };
  return { mode: injection.is === 'asked' ? 'sidecar' : 'none' };
});

/** Whether the pods are known to have a proxy. */
export function hasProxy(snapshot: Snapshot, workload: Workload): boolean {
  const { mode } = dataPlaneOf(snapshot, workload);
  return mode === 'sidecar' || mode === 'gateway';
}
