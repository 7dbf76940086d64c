import { cite, isKind } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Claim } from '../../../model/late-binding';
import { needsOf } from '../../../model/references';
import { fewestPods, isJob } from '../../../model/scaling';
import { mayBePatched } from '../../../model/sight';
import { storageClassOf, USUAL_DISK_CLASSES } from '../../../model/storage';
import { CLAIM } from '../../../model/supplies';
import { Doubt, stronger } from '../../../model/verdict';
import { Workload } from '../../../model/workloads';
import { Rule } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

/** Their volumes attach to one node. A network file system ignores the access mode, and a local volume draws its pods to its node. */
const DISK_DRIVERS = [
  'ebs.csi.aws.com',
  'ebs.csi.eks.amazonaws.com',
  'kubernetes.io/aws-ebs',
  'pd.csi.storage.gke.io',
  'kubernetes.io/gce-pd',
];

interface Overlap {
  readonly when: string;
  readonly remedy: string;
}

interface Limit {
  readonly to: 'one pod' | 'one node';
  readonly doubt?: Doubt;
}

/** When two of a workload's pods must run at once. */
function overlapOf(snapshot: Snapshot, workload: Workload): Overlap | undefined {
  const pods = fewestPods(snapshot, workload) ?? 0;
  if (pods > 1) {
    return { when: `runs ${pods} pods`, remedy: "run one, or give each its own claim with a StatefulSet's volumeClaimTemplates" };
  }
  if (pods === 0 || !keepsOnlyPodDuringUpdate(workload)) return undefined;
  // Server-side apply cannot change a running Deployment to `Recreate`, as its default `rollingUpdate` stays.
  return {
    when: 'keeps its old pod during an update until the new one is ready',
    remedy: 'set maxSurge to 0 and maxUnavailable to 1 in strategy.rollingUpdate',
  };
}

/** Kubernetes rounds a percentage of unavailable pods down, but takes one pod down if it may add none. */
function keepsOnlyPodDuringUpdate({ resource }: Workload): boolean {
  if (!isKind(resource, 'Deployment.apps') || resource.spec.strategy?.type === 'Recreate') return false;
  const { maxSurge = '25%', maxUnavailable = '25%' } = resource.spec.strategy?.rollingUpdate ?? {};
  const maySurge = maxSurge !== 0 && maxSurge !== '0%';
  return maySurge && (maxUnavailable === 0 || /^\d\d?%$/.test(String(maxUnavailable)));
}

function mayStayOnOneNode({ pod }: Workload): boolean {
  const nodeChoice = JSON.stringify([pod.nodeSelector, pod.affinity?.nodeAffinity]);
  return Boolean(pod.nodeName || pod.affinity?.podAffinity) || nodeChoice.includes('kubernetes.io/hostname');
}

function limitOf(snapshot: Snapshot, workload: Workload, claim: Claim): Limit | undefined {
  const { accessModes = [], storageClassName, volumeName } = claim.spec;
  if (accessModes.includes('ReadWriteOncePod')) return { to: 'one pod' };
  if (accessModes.join() !== 'ReadWriteOnce' || mayStayOnOneNode(workload)) return undefined;

  if (volumeName || storageClassName === '') {
    const driver = snapshot.get('PersistentVolume', undefined, volumeName)?.spec.csi?.driver;
    return limitOfDriver(driver);
  }
  const declared = storageClassOf(snapshot, claim);
  if (declared) return limitOfDriver(declared.spec.provisioner);
  const isSlight = storageClassName === undefined || USUAL_DISK_CLASSES.includes(storageClassName);
  return { to: 'one node', doubt: { because: "the claim's class may not be one of disks; include that StorageClass", isSlight } };
}

function limitOfDriver(driver: string = ''): Limit | undefined {
  return DISK_DRIVERS.includes(driver) ? { to: 'one node' } : undefined;
}

function claimsOf(snapshot: Snapshot, workload: Workload): Claim[] {
  const needs = needsOf(workload).filter(({ kind }) => kind === CLAIM);
  return [...new Set(needs.flatMap(({ namespace, name }) => snapshot.get(CLAIM, namespace, name) ?? []))];
}

export const podsShareDisk: Rule = {
  id: 'pods-share-disk',
  severity: 'warning',
  summary: "If only one node or pod can mount a workload's claim, the workload runs one pod at a time, even during an update.",
  consequence: 'a second pod may wait for ever for the volume, and the rollout with it',
  *check(snapshot) {
    if (snapshot.ofKind(CLAIM).length === 0) return;
    for (const workload of authoredWorkloads(snapshot)) {
      if (isJob(workload)) continue;
      for (const claim of claimsOf(snapshot, workload)) {
        const overlap = overlapOf(snapshot, workload);
        const limit = limitOf(snapshot, workload, claim);
        if (!overlap || !limit) continue;
        yield {
          resource: workload.resource,
          problem: `${overlap.when}, but only ${limit.to} can mount ${cite(claim)}`,
          remedy: overlap.remedy,
          doubt: stronger(limit.doubt, mayBePatched(snapshot)),
        };
      }
    }
  },
};
