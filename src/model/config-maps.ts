import { mountedVolumes } from './supplies';
import { containersOf, Workload } from './workloads';

/** A stored format, as is the way that its value is worked out: a change to either restarts every such workload. */
export const CHECKSUM = 'keelson/config-checksum';

/** A Job's template cannot be changed, and the other kinds do not replace their pods. */
export const ROLLING_KINDS = new Set(['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps', 'Rollout.argoproj.io']);

/** The names of the ConfigMaps that a workload's pods read, in order. Unlike its needs, they include the optional ones. */
export function configMapsReadBy({ pod }: Workload): string[] {
  const sources = mountedVolumes(pod).flatMap((volume) => [volume, ...(volume.projected?.sources ?? [])]);
  const names = sources.map(({ configMap }) => configMap?.name);
  for (const { env = [], envFrom = [] } of containersOf(pod)) {
    names.push(...envFrom.map(({ configMapRef }) => configMapRef?.name));
    names.push(...env.map(({ valueFrom }) => valueFrom?.configMapKeyRef?.name));
  }
  return [...new Set(names.flatMap((name) => name || []))].sort();
}

/** The same for Secrets. */
export function secretsReadBy({ pod }: Workload): string[] {
  const names = mountedVolumes(pod).flatMap(({ secret, projected }) => [
    secret?.secretName,
    ...(projected?.sources ?? []).map((source) => source.secret?.name),
  ]);
  for (const { env = [], envFrom = [] } of containersOf(pod)) {
    names.push(...envFrom.map(({ secretRef }) => secretRef?.name));
    names.push(...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name));
  }
  return [...new Set(names.flatMap((name) => name || []))].sort();
}
