import { mountedVolumes } from './supplies';
import { containersOf, Workload } from './workloads';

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
