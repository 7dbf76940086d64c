import { isPlainObject } from '../../../common/objects';
import { cite, describe, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isLater, StageName } from '../../../manifest/stages';
import { applierOf } from '../../../model/applier';
import { derived } from '../../../model/derived';
import { karpenterParts, NodePool, nodePools, POOL_LABEL } from '../../../model/node-pools';
import { declaredReleases } from '../../../model/releases';
import { comesAfter, earliestOf, isAwaited } from '../../../model/stage-order';
import { Doubt } from '../../../model/verdict';
import { declaredWorkloads } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

/** A workload or a release whose stage waits for its pods. */
interface Waiter {
  readonly resource: Resource;
  /** The pools that its node selectors name. */
  readonly pools: readonly unknown[];
  /** Set if the stage may not wait after all. */
  readonly doubt?: Doubt;
}

const OTHER_NODES: Doubt = { because: 'the cluster may have other nodes with room', isSlight: true };
const AUTO_MODE: Doubt = { because: "EKS Auto Mode's built-in pools may be on, which no manifest shows" };
const NO_HEALTH_CHECK: Doubt = { because: 'Argo CD waits for a release only if Applications have a health check in argocd-cm' };

function poolsSelectedIn(values: unknown): unknown[] {
  if (!isPlainObject(values)) return [];
  return [values.nodeSelector?.[POOL_LABEL] ?? [], ...Object.values(values).map(poolsSelectedIn)].flat();
}

const waiters = derived((snapshot): readonly Waiter[] => {
  // A DaemonSet is content with the nodes that there are.
  const workloads = declaredWorkloads(snapshot)
    .filter(({ resource }) => resource.kind !== 'DaemonSet.apps' && !resource.previewedFrom && isAwaited(snapshot, resource))
    .map(({ resource, pod }): Waiter => ({ resource, pools: poolsSelectedIn({ nodeSelector: pod.nodeSelector }) }));
  const releases = declaredReleases(snapshot)
    .filter(({ resource, chart = '' }) => resource.stage && !/(^base|-crds?)$/.test(chart))
    .map(({ resource, values }): Waiter => {
      const doubt = applierOf(snapshot, resource).tool === 'argo-cd' ? NO_HEALTH_CHECK : undefined;
      return { resource, pools: poolsSelectedIn(values), doubt };
    });
  return [...workloads, ...releases].filter(({ resource }) => !karpenterParts(snapshot).includes(resource));
});

function partsAfter(snapshot: Snapshot, { parts }: NodePool, waiter: Resource): Resource[] {
  return parts.filter((part) => comesAfter(snapshot, part, waiter));
}

/** The earliest, of those that are sure to be waited for if there are any. */
function firstOf(snapshot: Snapshot, candidates: readonly Waiter[]): Waiter | undefined {
  const sure = candidates.filter(({ doubt }) => !doubt);
  const among = sure.length > 0 ? sure : candidates;
  const earliest = earliestOf(
    snapshot,
    among.map(({ resource }) => resource),
  );
  return among.find(({ resource }) => resource === earliest);
}

/** Karpenter brings the kinds, so it goes a stage before its pools. */
function remedyFor(snapshot: Snapshot, { parts }: NodePool, stage: StageName): string {
  const moveThem = `move ${parts.map(describe).join(' and ')} to ${stage} with Staging.assign`;
  const isKarpenterLate = karpenterParts(snapshot).some((part) => !isLater(stage, part.stage));
  return isKarpenterLate ? `give Karpenter's release the stage base, and ${moveThem}` : moveThem;
}

function violationOf(snapshot: Snapshot, pool: NodePool, { resource: waiter }: Waiter, doubt: Doubt | undefined): Violation {
  const [late] = partsAfter(snapshot, pool, waiter);
  const remedy =
    waiter.stage === 'base'
      ? `move ${describe(waiter)} to a later stage, and ${remedyFor(snapshot, pool, 'controllers')}`
      : remedyFor(snapshot, pool, waiter.stage!);
  const problem = `is in the stage ${late.stage}, which waits for ${waiter.stage}, where the pods of ${cite(waiter)} need nodes`;
  return { resource: late, problem, remedy, doubt };
}

/** Pods that name a pool can run nowhere else. */
function* selectedTooEarly(snapshot: Snapshot): Iterable<Violation> {
  for (const pool of nodePools(snapshot)) {
    const selecting = waiters(snapshot).filter(({ pools }) => pools.includes(pool.resource.name));
    const early = selecting.filter(({ resource }) => partsAfter(snapshot, pool, resource).length > 0);
    const first = firstOf(snapshot, early);
    if (first) yield violationOf(snapshot, pool, first, first.doubt);
  }
}

/** Any other pod makes do with any pool that has no taint. What is in `base` has to run where Karpenter does. */
function* allTooLate(snapshot: Snapshot): Iterable<Violation> {
  const general = nodePools(snapshot).filter(({ resource, isDedicated }) => resource.stage && !isDedicated);
  const [pool] = general;
  if (!pool) return;

  const isWithoutPool = (waiter: Resource): boolean => general.every((one) => partsAfter(snapshot, one, waiter).length > 0);
  const early = waiters(snapshot).filter(
    ({ resource, pools }) => resource.stage !== 'base' && pools.length === 0 && isWithoutPool(resource),
  );
  const first = firstOf(snapshot, early);
  if (first) {
    yield violationOf(snapshot, pool, first, pool.isOfAutoMode ? AUTO_MODE : (first.doubt ?? OTHER_NODES));
    return;
  }

  // The stage of its kind is wrong for it as soon as the app gets an ordinary release.
  const awaitsReleases = ['flux', 'script'].includes(applierOf(snapshot, pool.resource).tool);
  if (pool.isOfAutoMode || !awaitsReleases || general.some(({ resource }) => resource.stage !== 'apps')) return;
  yield {
    resource: pool.resource,
    problem: 'is in the stage apps, which waits for controllers, where any release that is added will need nodes',
    remedy: remedyFor(snapshot, pool, 'controllers'),
    doubt: OTHER_NODES,
  };
}

export const nodesAfterPods: Rule = {
  id: 'nodes-after-pods',
  severity: 'error',
  summary:
    "Karpenter's NodePool and node class are not in a later stage than the pods that need their nodes. It is a warning unless those pods name the pool.",
  consequence: 'without other nodes, each stage would wait for the other for ever',
  *check(snapshot) {
    const selected = [...selectedTooEarly(snapshot)];
    yield* selected;
    for (const violation of allTooLate(snapshot)) {
      if (!selected.some(({ resource }) => resource === violation.resource)) yield violation;
    }
  },
};
