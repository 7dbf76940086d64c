// The environment of a workload, as far as the manifests tell its values.
import { derived } from './derived';
import { declaredWorkloads, Workload } from './workloads';
import { qualifiedName, Resource } from '../manifest/resource';
import { Container } from '../manifest/shapes/pod';
import { Snapshot } from '../manifest/snapshot';

/** A ConfigMap that more containers read whole is a directory, which says nothing of what any one of them uses. */
const MAX_READERS = 10;

export interface Variable {
  readonly name: string;
  readonly value: string;
  /** The ConfigMap that holds the value. */
  readonly configMap?: Resource;
  /** For one that came with all the others of its ConfigMap, by `envFrom`: its key there. */
  readonly bulkKey?: string;
}

/** The variables of a workload's containers that have a literal value, or one from a declared ConfigMap. */
export function variablesOf(snapshot: Snapshot, { pod, namespace }: Workload): Variable[] {
  return (pod.containers ?? []).flatMap((container) => containerVariables(snapshot, namespace, container));
}

/** Of two with one name the later counts, and `env` comes after `envFrom`. */
function containerVariables(snapshot: Snapshot, namespace: string, { env = [], envFrom = [] }: Container): Variable[] {
  if (env.length === 0 && envFrom.length === 0) return [];
  const variables = new Map<string, Variable>();

  for (const { configMapRef, prefix = '' } of envFrom) {
    const configMap = snapshot.get('ConfigMap', namespace, configMapRef?.name);
    if (!configMap || isDirectory(snapshot, configMap)) continue;
    for (const [bulkKey, value] of Object.entries(configMap.spec.data ?? {})) {
      variables.set(prefix + bulkKey, { name: prefix + bulkKey, value, configMap, bulkKey });
    }
  }

  for (const { name = '', value, valueFrom } of env) {
    const { name: source, key = '' } = valueFrom?.configMapKeyRef ?? {};
    const configMap = snapshot.get('ConfigMap', namespace, source);
    const known = configMap ? configMap.spec.data?.[key] : value;
    if (typeof known === 'string') variables.set(name, { name, value: known, configMap });
    else variables.delete(name);
  }
  return [...variables.values()];
}

const bulkReaders = derived((snapshot): ReadonlyMap<string, number> => {
  const counts = new Map<string, number>();
  for (const { pod, namespace } of declaredWorkloads(snapshot)) {
    for (const { configMapRef } of (pod.containers ?? []).flatMap(({ envFrom = [] }) => envFrom)) {
      const key = `${namespace}/${configMapRef?.name}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  return counts;
});

function isDirectory(snapshot: Snapshot, configMap: Resource): boolean {
  return (bulkReaders(snapshot).get(qualifiedName(configMap)) ?? 0) > MAX_READERS;
}
