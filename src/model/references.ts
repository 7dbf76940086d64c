// Objects that others need by name.
import { derived } from './derived';
import {
  CLAIM,
  claimTemplatesOf,
  isMadeByCluster,
  mountedVolumes,
  operatorSecrets,
  PRIORITY_CLASS,
  providerClassOf,
  SECRET_PROVIDER_CLASS,
  suppliesOf,
} from './supplies';
import { containersOf, Workload } from './workloads';
import { hasPlaceholder } from '../manifest/placeholders';
import { identityOf, Reference, Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';
import { Volume } from '../manifest/types';

/** Something that a pod names. */
export interface Need extends Reference {
  /** Of a ConfigMap or a Secret: the keys that it must have. */
  readonly keys: readonly string[];
}

/** How a pod names an object. */
interface Source {
  readonly name?: string;
  readonly optional?: boolean;
  readonly key?: string;
  readonly items?: readonly { readonly key?: string }[];
}

const secretMakers = derived((snapshot) => new Map(operatorSecrets(snapshot).map((supply) => [identityOf(supply), supply.by])));

/** The object itself, or the one from which a controller makes it. */
export function providerOf(snapshot: Snapshot, reference: Reference): Resource | undefined {
  return snapshot.get(reference.kind, reference.namespace, reference.name) ?? secretMakers(snapshot).get(identityOf(reference));
}

/** Whether nothing in sight is, or makes, an object. That says nothing of what is out of sight: ask `blindSpot`. */
export function isUndeclared(snapshot: Snapshot, reference: Reference): boolean {
  const { kind, namespace, name } = reference;
  if (name === '' || snapshot.get(kind, namespace, name) || isMadeByCluster(snapshot, reference)) return false;
  return !hasPlaceholder(name) && suppliesOf(snapshot, reference).length === 0;
}

/** With one of these, a controller adds to an object. */
const FILLED_BY = /(\/reflects|\/replicate-from|\/inject-[\w-]+|\/autogenerate|\/service-account\.name|\/ssa|\/managed)$/;

/** All the keys that a ConfigMap or a Secret will have, if those are known. */
export function keysOf(snapshot: Snapshot, reference: Reference): readonly string[] | undefined {
  const declared = snapshot.get(reference.kind, reference.namespace, reference.name);
  const lists = suppliesOf(snapshot, reference).map(({ keys }) => keys);
  if (declared) lists.push(declaredKeys(snapshot, declared));
  if (lists.length === 1) return lists[0];
  if (lists.length === 0 || lists.includes(undefined)) return undefined;
  return lists.flatMap((keys) => keys ?? []);
}

const declaredKeys = derived((_, { manifest, annotations }: Resource): readonly string[] | undefined => {
  const keys = Object.keys({ ...manifest.data, ...manifest.stringData, ...manifest.binaryData });
  // An empty one is there for something else to fill.
  if (keys.length === 0 || Object.keys(annotations).some((key) => FILLED_BY.test(key))) return undefined;
  return keys;
});

/** The objects without which a workload's pods cannot start. */
export function needsOf({ resource, pod, namespace, serviceAccount }: Workload): Need[] {
  const needs: Need[] = [];
  const need = (kind: string, source: Source | undefined) => {
    if (!source?.name || source.optional) return;
    const keys = [source, ...(source.items ?? [])].flatMap(({ key }) => key ?? []);
    needs.push({ kind, namespace, name: source.name, keys });
  };

  need('ServiceAccount', { name: serviceAccount });
  if (pod.priorityClassName) needs.push({ kind: PRIORITY_CLASS, namespace: undefined, name: pod.priorityClassName, keys: [] });

  // A StatefulSet replaces a volume that has the name of one of its claim templates.
  const replaced = claimTemplatesOf(resource);
  const mounted = new Set(mountedVolumes(pod));
  for (const volume of pod.volumes ?? []) {
    if (replaced.includes(volume.name ?? '')) continue;
    // The scheduler waits for a claim even if nothing mounts it.
    need(CLAIM, { name: volume.persistentVolumeClaim?.claimName });
    if (mounted.has(volume)) for (const [kind, source] of sourcesOf(volume)) need(kind, source);
  }

  for (const { env = [], envFrom = [] } of containersOf(pod)) {
    for (const { secretRef, configMapRef } of envFrom) {
      need('Secret', secretRef);
      need('ConfigMap', configMapRef);
    }
    for (const { valueFrom } of env) {
      need('Secret', valueFrom?.secretKeyRef);
      need('ConfigMap', valueFrom?.configMapKeyRef);
    }
  }
  return needs;
}

function* sourcesOf(volume: Volume): Iterable<[kind: string, source: Source | undefined]> {
  yield ['Secret', { ...volume.secret, name: volume.secret?.secretName }];
  yield ['ConfigMap', volume.configMap];
  yield ['Secret', volume.csi?.nodePublishSecretRef];
  yield [SECRET_PROVIDER_CLASS, { name: providerClassOf(volume) }];
  for (const { secret, configMap } of volume.projected?.sources ?? []) {
    yield ['Secret', secret];
    yield ['ConfigMap', configMap];
  }
}
