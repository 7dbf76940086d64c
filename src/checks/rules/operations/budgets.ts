import { append, uniqueBy } from '../../../common/objects';
import { cite, identityOf, ResourceOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { meetsSelector, SelectorIndex } from '../../../model/labels';
import { autoscalerOf, fewestPods, isDaemonSet, isJob, isWritten, POD_AUTOSCALER } from '../../../model/scaling';
import { blindSpot, mayBePatched } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { Workload } from '../../../model/workloads';
import { Rule } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

const BUDGET = 'PodDisruptionBudget.policy';
type Budget = ResourceOf<typeof BUDGET>;

/** The budgets over each workload that has some. A Job is left out, as a drain only has to wait for its end. */
const budgetsByWorkload = derived((snapshot): ReadonlyMap<Workload, readonly Budget[]> => {
  // An empty selector selects every pod, and a missing one none.
  const budgets = uniqueBy(snapshot.ofKind(BUDGET), identityOf).filter(({ spec }) => spec.selector);
  const covered = new Map<Workload, readonly Budget[]>();
  if (budgets.length === 0) return covered;

  const index = new SelectorIndex(
    budgets,
    ({ namespace = '' }) => namespace,
    ({ spec }) => spec.selector,
  );
  for (const workload of authoredWorkloads(snapshot)) {
    const over = index.selecting(workload.namespace, workload.labels);
    if (over.length > 0 && !isJob(workload) && fewestPods(snapshot, workload) !== 0) covered.set(workload, over);
  }
  return covered;
});

/** Kubernetes rounds both percentages up. NaN for anything else, such as a variable. */
function podsMeantBy(amount: number | string, pods: number): number {
  if (typeof amount === 'number') return amount;
  return /^\d+%$/.test(amount) ? Math.ceil((parseInt(amount, 10) * pods) / 100) : NaN;
}

/** The setting by which a budget allows no eviction although all its pods are ready. */
function blockingSetting(budget: Budget, pods: number): string | undefined {
  const { minAvailable, maxUnavailable } = budget.spec;
  if (maxUnavailable !== undefined) return podsMeantBy(maxUnavailable, pods) === 0 ? `maxUnavailable ${maxUnavailable}` : undefined;
  if (minAvailable !== undefined) return podsMeantBy(minAvailable, pods) >= pods ? `minAvailable ${minAvailable}` : undefined;
  return isWritten(budget, 'minAvailable') || isWritten(budget, 'maxUnavailable') ? undefined : 'neither minAvailable nor maxUnavailable';
}

/** Why a budget may cover more pods than the manifests say. */
function morePodsDoubt(snapshot: Snapshot, { namespace, spec }: Budget, workloads: readonly Workload[]): Doubt | undefined {
  const takesStrangers = meetsSelector({}, spec.selector);
  if (takesStrangers) return blindSpot(snapshot, 'Pod', namespace);

  const isLeftToAutoscaler = workloads.some((workload) => workload.replicas === undefined && !autoscalerOf(snapshot, workload));
  return isLeftToAutoscaler ? blindSpot(snapshot, POD_AUTOSCALER, namespace) : mayBePatched(snapshot);
}

export const budgetBlocksDrain: Rule = {
  id: 'budget-blocks-drain',
  severity: 'warning',
  summary: 'A PodDisruptionBudget allows an eviction even when the workload is at its minimum replicas.',
  consequence: 'no node that runs such a pod could be drained, and upgrades of nodes would fail',
  *check(snapshot) {
    const workloadsByBudget = new Map<Budget, Workload[]>();
    for (const [workload, budgets] of budgetsByWorkload(snapshot)) {
      for (const budget of budgets) append(workloadsByBudget, budget, workload);
    }

    for (const [resource, workloads] of workloadsByBudget) {
      // A drain stops at a pod without a controller, whatever its budget says.
      if (workloads.some((workload) => workload.resource.kind === 'Pod')) continue;
      const counts = workloads.map((workload) => fewestPods(snapshot, workload));
      if (!counts.every((count) => count !== undefined)) continue;
      const pods = counts.reduce((sum, count) => sum + count);
      const setting = blockingSetting(resource, pods);
      if (!setting) continue;

      const dependsOnCount = !blockingSetting(resource, Number.MAX_SAFE_INTEGER);
      const others = workloads.length > 1 ? ` and ${workloads.length - 1} more` : '';
      yield {
        resource,
        problem: `has ${setting} for as few as ${pods} ${pods === 1 ? 'pod' : 'pods'} of ${cite(workloads[0].resource)}${others}`,
        remedy: `use maxUnavailable 1 instead${dependsOnCount ? ', or run more replicas' : ''}`,
        doubt: dependsOnCount ? morePodsDoubt(snapshot, resource, workloads) : mayBePatched(snapshot),
      };
    }
  },
};

export const overlappingBudgets: Rule = {
  id: 'overlapping-budgets',
  severity: 'warning',
  summary: 'No pod is under two PodDisruptionBudgets.',
  consequence: 'Kubernetes would refuse to evict those pods, and their nodes could not be drained',
  *check(snapshot) {
    for (const [workload, [first, ...others]] of budgetsByWorkload(snapshot)) {
      // A drain leaves a DaemonSet's pods where they are.
      if (isDaemonSet(workload)) continue;
      for (const resource of others) {
        yield {
          resource,
          problem: `selects the pods of ${cite(workload.resource)}, as does ${cite(first)}`,
          remedy: 'remove one of the two, or narrow its selector',
          doubt: mayBePatched(snapshot),
        };
      }
    }
  },
};
