// Follows the LimitRanger admission plugin.
import { claimsOf, doubtOfPatches, doubtOfPods, startedContainers } from './bounded';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import * as k8s from '../../../manifest/types';
import { Amount, amountOf, Bounds, boundsIn, exceeds, podTotal, quantityText, thousandths } from '../../../model/compute';
import { sidecarResources } from '../../../model/mesh/proxy-resources';
import { Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

/** How a container's request and limit of one resource break the bounds, if they do. */
function breach(bounds: Bounds, name: string, request: Amount = {}, limit: Amount = {}): string | undefined {
  const [min, max, ratio] = [bounds.min?.[name], bounds.max?.[name], bounds.maxLimitRequestRatio?.[name]];
  const requested = `a ${name} request of ${request.quantity}`;
  const limited = `a ${name} limit of ${limit.quantity}`;

  if (exceeds(min, request.quantity)) return `${requested}, below the minimum of ${min}`;
  if (exceeds(limit.quantity, max)) return `${limited}, above the maximum of ${max}`;
  if (exceeds(request.quantity, max)) return `${requested}, above the maximum of ${max}`;
  if (limit.defaultedBy === bounds.by && exceeds(request.quantity, limit.quantity)) {
    return `${requested} and no limit, above the default limit of ${limit.quantity}`;
  }
  const times = (thousandths(limit.quantity) ?? NaN) / (thousandths(request.quantity) ?? NaN);
  if (times * 1000 > (thousandths(ratio) ?? Infinity)) return `${limited} and ${requested}, further apart than the ratio of ${ratio}`;
  return undefined;
}

function* containerBreaches(snapshot: Snapshot, { namespace }: Workload, container: k8s.Container, bounds: Bounds): Iterable<string> {
  for (const name of Object.keys({ ...bounds.min, ...bounds.max, ...bounds.default, ...bounds.maxLimitRequestRatio })) {
    const request = amountOf(snapshot, namespace, container, 'requests', name);
    const limit = amountOf(snapshot, namespace, container, 'limits', name);
    const found = breach(bounds, name, request, limit);
    if (found) yield found;
  }
}

function* ofWorkload(snapshot: Snapshot, workload: Workload): Iterable<Violation> {
  const { resource, namespace } = workload;
  for (const bounds of boundsIn(snapshot, namespace, 'Container')) {
    for (const container of startedContainers(workload)) {
      for (const found of containerBreaches(snapshot, workload, container, bounds)) {
        const problem = `gives the container ${container.name} ${found} in ${cite(bounds.by)}`;
        const remedy = 'set its requests and limits within the range, or widen the range';
        yield { resource, problem, remedy, doubt: doubtOfPods(snapshot, workload, bounds.by) };
      }
    }
  }
  // A sidecar may lift a pod to the minimum, so only the maximum is certain.
  for (const { by, max = {} } of boundsIn(snapshot, namespace, 'Pod')) {
    for (const name of Object.keys(max)) {
      const total = Math.max(podTotal(snapshot, workload, 'limits', name), podTotal(snapshot, workload, 'requests', name));
      if (total <= (thousandths(max[name]) ?? Infinity)) continue;
      const problem = `has pods that may use ${quantityText(total)} of ${name}, above the maximum of ${max[name]} in ${cite(by)}`;
      yield { resource, problem, remedy: 'lower their limits, or widen the range', doubt: doubtOfPods(snapshot, workload, by) };
    }
  }
}

/** The finding is on the LimitRange, as it holds for every pod of the namespace. */
function* ofSidecar(snapshot: Snapshot, workload: Workload): Iterable<Violation> {
  for (const bounds of boundsIn(snapshot, workload.namespace, 'Container')) {
    const resources = sidecarResources(snapshot, workload);
    if (!resources) return;
    for (const found of containerBreaches(snapshot, workload, { resources }, bounds)) {
      yield {
        resource: bounds.by,
        problem: `does not admit Istio's sidecar, which has ${found}`,
        remedy: "widen the range, or set global.proxy.resources in istiod's values",
        doubt: { because: 'an injection template may set other resources', isSlight: true },
      };
    }
  }
}

function* ofClaims(snapshot: Snapshot): Iterable<Violation> {
  for (const { resource, size } of claimsOf(snapshot)) {
    for (const { by, min, max } of boundsIn(snapshot, resource.namespace, 'PersistentVolumeClaim')) {
      const report = (bound: string): Violation => ({
        resource,
        problem: `claims ${size} of storage, ${bound} in ${cite(by)}`,
        remedy: 'change the size, or widen the range',
        doubt: doubtOfPatches(resource, by),
      });
      if (exceeds(min?.storage, size)) yield report(`below the minimum of ${min?.storage}`);
      if (exceeds(size, max?.storage)) yield report(`above the maximum of ${max?.storage}`);
    }
  }
}

export const outsideLimitRange: Rule = {
  id: 'limit-range',
  severity: 'error',
  summary:
    "Containers, pods and claims stay within their namespace's LimitRanges, after its defaults are applied. If only Istio's sidecar does not, it is a warning.",
  consequence: 'the API server would refuse the pod or the claim',
  *check(snapshot) {
    if (snapshot.ofKind('LimitRange').length === 0) return;
    for (const workload of authoredWorkloads(snapshot)) {
      yield* ofWorkload(snapshot, workload);
      yield* ofSidecar(snapshot, workload);
    }
    yield* ofClaims(snapshot);
  },
};
