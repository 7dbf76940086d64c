// The classes and volumes behind claims.
import { derived } from './derived';
import { CLAIM } from './supplies';
import { STORAGE_CLASS } from '../manifest/kinds';
import { ResourceOf } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

type Claim = ResourceOf<typeof CLAIM>;
type StorageClass = ResourceOf<typeof STORAGE_CLASS>;

/** The classes of disks in EKS and GKE, and the name that AWS's guides give another. They bind when a pod uses them. */
export const USUAL_DISK_CLASSES = ['gp2', 'gp3', 'standard-rwo', 'premium-rwo'];

export const defaultStorageClass = derived((snapshot): StorageClass | undefined =>
  snapshot.ofKind(STORAGE_CLASS).find(({ annotations }) => annotations['storageclass.kubernetes.io/is-default-class'] === 'true'),
);

/** Nothing if the class is not in sight. */
export function storageClassOf(snapshot: Snapshot, { spec: { storageClassName } }: Claim): StorageClass | undefined {
  return storageClassName === undefined ? defaultStorageClass(snapshot) : snapshot.get(STORAGE_CLASS, undefined, storageClassName);
}

/** What becomes of a claim's volume when the claim is deleted, if its volume or its class is in sight. */
export function reclaimPolicyOf(snapshot: Snapshot, claim: Claim): string | undefined {
  const volume = snapshot.get('PersistentVolume', undefined, claim.spec.volumeName);
  if (volume) return volume.spec.persistentVolumeReclaimPolicy ?? 'Retain';
  const storageClass = storageClassOf(snapshot, claim);
  return storageClass && (storageClass.spec.reclaimPolicy ?? 'Delete');
}
