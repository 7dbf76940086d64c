// Objects that others need by name.
import { derived } from './derived';
import { containersOf, Workload } from './workloads';
import { identityOf, Reference, Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

/** The objects from which a controller makes a Secret, by the identity of that Secret. */
const secretMakers = derived((snapshot): ReadonlyMap<string, Resource> => {
  const made: [maker: Resource, secret: string | undefined][] = [];
  for (const maker of snapshot.ofKind('ExternalSecret.external-secrets.io')) made.push([maker, maker.spec.target?.name ?? maker.name]);
  for (const maker of snapshot.ofKind('SealedSecret.bitnami.com')) made.push([maker, maker.name]);
  for (const maker of snapshot.ofKind('Certificate.cert-manager.io')) made.push([maker, maker.spec.secretName]);
  return new Map(made.map(([maker, name]) => [identityOf({ kind: 'Secret', namespace: maker.namespace, name }), maker]));
});

/** The object itself, or the one from which a controller makes it. */
export function providerOf(snapshot: Snapshot, reference: Reference): Resource | undefined {
  return snapshot.get(reference.kind, reference.namespace, reference.name) ?? secretMakers(snapshot).get(identityOf(reference));
}

/** The Secrets, ConfigMaps and claims without which a workload's pods cannot start. */
export function needsOf({ pod, namespace }: Workload): Reference[] {
  const needs: Reference[] = [];
  const need = (kind: string, source: { readonly name?: string; readonly optional?: boolean } | undefined) => {
    if (source?.name && !source.optional) needs.push({ kind, namespace, name: source.name });
  };

  for (const { secret, configMap, persistentVolumeClaim, projected } of pod.volumes ?? []) {
    need('Secret', { name: secret?.secretName, optional: secret?.optional });
    need('ConfigMap', configMap);
    need('PersistentVolumeClaim', { name: persistentVolumeClaim?.claimName });
    for (const source of projected?.sources ?? []) {
      need('Secret', source.secret);
      need('ConfigMap', source.configMap);
    }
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
