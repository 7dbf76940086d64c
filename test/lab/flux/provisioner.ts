import { needsOf } from './kubelet';
import { nameOf } from './objects';
import { Api, Manifest, ref } from '../api';

/** Makes a volume for each pending claim that would get one. Kubernetes' own controller then binds the two. */
export async function provisionClaims(api: Api): Promise<void> {
  for (const claim of await api.list('v1', 'PersistentVolumeClaim')) {
    if (claim.status.phase !== 'Pending' || claim.spec.volumeName || (await whyClaimWaits(api, claim))) continue;
    const { name, namespace, uid } = claim.metadata;
    const { accessModes, resources, storageClassName, volumeMode } = claim.spec;
    await api.apply({
      ...ref('v1', 'PersistentVolume', `pvc-${uid}`),
      spec: {
        accessModes,
        capacity: resources.requests,
        storageClassName,
        volumeMode,
        claimRef: { name, namespace, uid },
        csi: { driver: 'lab.example.com', volumeHandle: uid },
      },
    });
  }
}

/** What keeps a claim from getting a volume, if anything does. */
export async function whyClaimWaits(api: Api, claim: Manifest): Promise<string | undefined> {
  const { storageClassName } = claim.spec;
  if (!storageClassName) return undefined;
  const storageClass = await api.find(ref('storage.k8s.io/v1', 'StorageClass', storageClassName));
  if (!storageClass) return `StorageClass ${storageClassName} does not exist`;
  if (storageClass.volumeBindingMode !== 'WaitForFirstConsumer') return undefined;

  const { namespace } = claim.metadata;
  const pods = await api.list('v1', 'Pod', { namespace });
  const isUsed = pods.some(({ spec }) => needsOf(namespace!, spec).some((need) => nameOf(need) === nameOf(claim)));
  return isUsed ? undefined : 'it waits for its first consumer';
}
