// A claim of a class with `WaitForFirstConsumer` is Pending until a pod uses it.
import { derived } from './derived';
import { needsOf } from './references';
import { declaredReleases, namedInValues } from './releases';
import { storageClassOf, USUAL_DISK_CLASSES } from './storage';
import { CLAIM, claimTemplatesOf } from './supplies';
import { Doubt } from './verdict';
import { declaredWorkloads } from './workloads';
import { append } from '../common/objects';
import { qualifiedName, Resource, ResourceOf } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

export type Claim = ResourceOf<typeof CLAIM>;

export interface LateBinding {
  /** Such as `the class gp3`. */
  readonly className: string;
  /** Set if the class is not in sight. */
  readonly doubt?: Doubt;
}

/** Nothing for a claim that is bound whether or not a pod uses it. */
export function lateBindingOf(snapshot: Snapshot, claim: Claim): LateBinding | undefined {
  const { volumeName, storageClassName } = claim.spec;
  if (volumeName || storageClassName === '' || reservedClaims(snapshot).has(qualifiedName(claim))) return undefined;

  const declared = storageClassOf(snapshot, claim);
  if (declared) return declared.spec.volumeBindingMode === 'WaitForFirstConsumer' ? { className: `the class ${declared.name}` } : undefined;

  const className = storageClassName === undefined ? "the cluster's default class" : `the class ${storageClassName}`;
  const isSlight = storageClassName === undefined || USUAL_DISK_CLASSES.includes(storageClassName);
  return { className, doubt: { because: `${className} may bind at once; include that StorageClass`, isSlight } };
}

/** The claims that a volume is set aside for. */
const reservedClaims = derived((snapshot): ReadonlySet<string> => {
  const references = snapshot.ofKind('PersistentVolume').flatMap(({ spec }) => spec.claimRef ?? []);
  return new Set(references.map(({ namespace, name = '' }) => qualifiedName({ namespace, name })));
});

const consumers = derived((snapshot): ReadonlyMap<string, readonly Resource[]> => {
  const byClaim = new Map<string, Resource[]>();
  for (const workload of declaredWorkloads(snapshot)) {
    const { resource, namespace, replicas = 1 } = workload;
    for (const need of needsOf(workload).filter(({ kind }) => kind === CLAIM)) append(byClaim, qualifiedName(need), resource);
    for (const template of replicas > 0 ? claimTemplatesOf(resource) : []) {
      append(byClaim, `${namespace}/${template}-${resource.name}-*`, resource);
    }
  }
  for (const release of declaredReleases(snapshot)) {
    for (const named of namedInValues(release).filter(({ kind }) => kind === CLAIM)) {
      append(byClaim, qualifiedName(named), release.resource);
    }
  }
  return byClaim;
});

/** The workloads that use a claim, and the releases whose values name it. */
export function consumersOf(snapshot: Snapshot, claim: Claim): Resource[] {
  const name = qualifiedName(claim);
  const names = new Set([name, name.replace(/-\d+$/, '-*')]);
  return [...names].flatMap((key) => consumers(snapshot).get(key) ?? []);
}
