// Follows the ResourceQuota admission plugin. A quota with scopes is not judged.
import { claimsOf, doubtOfPatches, doubtOfPods, startedContainers } from './bounded';
import { mayBeIncomplete } from './inspection';
import { groupBy } from '../../../common/objects';
import { cite, ResourceOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { amountOf, podTotal, quantityText, Side, thousandths } from '../../../model/compute';
import { derived } from '../../../model/derived';
import { KubeGateway } from '../../../model/gateway-class';
import { objectsOfKindIn } from '../../../model/namespaced';
import { fewestPods, isJob } from '../../../model/scaling';
import { blindSpot } from '../../../model/sight';
import { Doubt, stronger } from '../../../model/verdict';
import { impliedWaypoints } from '../../../model/waypoint-pods';
import { sizeOfWaypoint } from '../../../model/waypoint-size';
import { Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';
import { authoredByNamespace } from '../workloads/authored';

type Quota = ResourceOf<'ResourceQuota'>;

/** What an entry of a quota, such as `limits.cpu`, adds up over pods. */
interface Compute {
  readonly side: Side;
  readonly name: string;
}

const ONE = 1000;

const COUNTED_KINDS = new Map(
  Object.entries({
    services: 'Service',
    configmaps: 'ConfigMap',
    secrets: 'Secret',
    serviceaccounts: 'ServiceAccount',
    'deployments.apps': 'Deployment.apps',
    'statefulsets.apps': 'StatefulSet.apps',
    'daemonsets.apps': 'DaemonSet.apps',
    'cronjobs.batch': 'CronJob.batch',
    'ingresses.networking.k8s.io': 'Ingress.networking.k8s.io',
  }),
);

const PARTLY_ADMITTED: Doubt = { because: 'what came first is admitted', isSlight: true };

const claimsByNamespace = derived((snapshot) => groupBy(claimsOf(snapshot), ({ resource }) => resource.namespace));

function computeOf(entry: string): Compute | undefined {
  if (['cpu', 'memory', 'ephemeral-storage'].includes(entry)) return { side: 'requests', name: entry };
  const [, side, name] = /^(requests|limits)\.(.+)$/.exec(entry) ?? [];
  return name && name !== 'storage' ? { side: side as Side, name } : undefined;
}

function sum<T>(items: readonly T[] | undefined, measure: (item: T) => number): number {
  return (items ?? []).reduce((total, item) => total + measure(item), 0);
}

/** What the pods that istiod runs for a namespace's waypoints use of an entry, in thousandths. */
function usageByWaypoints(snapshot: Snapshot, namespace: string, entry: string): number {
  const compute = computeOf(entry);
  const gateways = impliedWaypoints(snapshot).map(({ deployment }) => deployment.impliedBy as KubeGateway);
  const sizes = gateways.filter((gateway) => gateway.namespace === namespace).map((gateway) => sizeOfWaypoint(snapshot, gateway));
  if (compute) return sum(sizes, (size) => size.fewestPods * (thousandths(size.resources[compute.side]?.[compute.name]) ?? 0));
  return ['pods', 'count/pods'].includes(entry) ? sum(sizes, (size) => size.fewestPods * ONE) : 0;
}

/** The least that the manifests use of an entry at all times, in thousandths. */
function usage(snapshot: Snapshot, namespace: string, entry: string): number {
  const workloads = authoredByNamespace(snapshot).get(namespace);
  const pods = (workload: Workload) => (isJob(workload) ? 0 : (fewestPods(snapshot, workload) ?? 0));
  const compute = computeOf(entry);
  if (compute) return sum(workloads, (workload) => pods(workload) * podTotal(snapshot, workload, compute.side, compute.name));

  const counted = entry.replace(/^count\//, '');
  const kind = COUNTED_KINDS.get(counted);
  if (kind) return sum(objectsOfKindIn(snapshot, kind, namespace), () => ONE);

  const claims = claimsByNamespace(snapshot).get(namespace);
  const services = objectsOfKindIn(snapshot, 'Service', namespace);
  const ofType = (type: string) => services.filter(({ spec }) => spec.type === type);
  switch (counted) {
    case 'pods':
      return ONE * sum(workloads, pods);
    case 'persistentvolumeclaims':
      return ONE * sum(claims, ({ count }) => count);
    case 'requests.storage':
      return sum(claims, ({ count, size }) => count * (thousandths(size) ?? 0));
    case 'services.loadbalancers':
      return ONE * ofType('LoadBalancer').length;
    case 'services.nodeports': {
      const balanced = ofType('LoadBalancer').filter(({ spec }) => spec.allocateLoadBalancerNodePorts !== false);
      return ONE * sum([...ofType('NodePort'), ...balanced], ({ spec }) => spec.ports?.length ?? 0);
    }
    default:
      return 0;
  }
}

/** A quota on CPU or memory refuses a pod that does not say what each container needs. */
function* unstatedAmounts(snapshot: Snapshot, quota: Quota, workload: Workload, computes: readonly Compute[]): Iterable<Violation> {
  const { resource, namespace, pod } = workload;
  if (pod.resources || mayBeIncomplete(resource)) return;

  const demanded = computes.filter(({ name }) => name === 'cpu' || name === 'memory');
  for (const container of startedContainers(workload)) {
    const unstated = demanded.filter(({ side, name }) => !amountOf(snapshot, namespace, container, side, name));
    if (unstated.length === 0) continue;
    const fields = unstated.map(({ side, name }) => `${side}.${name}`).join(', ');
    yield {
      resource,
      problem: `gives the container ${container.name} no ${fields}, which ${cite(quota)} demands`,
      remedy: 'set that in its resources, or give the namespace a LimitRange with defaults',
      doubt: stronger(doubtOfDefaults(snapshot, namespace), doubtOfPods(snapshot, workload, quota)),
    };
  }
}

/** Why a LimitRange might supply what a container leaves out. */
function doubtOfDefaults(snapshot: Snapshot, namespace: string): Doubt | undefined {
  const ranges = objectsOfKindIn(snapshot, 'LimitRange', namespace);
  return blindSpot(snapshot, 'LimitRange', namespace) ?? doubtOfPatches(...ranges);
}

function* overruns(snapshot: Snapshot, quota: Quota, workloads: readonly Workload[], entry: string): Iterable<Violation> {
  const written = quota.spec.hard?.[entry];
  const hard = thousandths(written) ?? Infinity;
  const compute = computeOf(entry);
  const ofPod = (workload: Workload) => (compute ? podTotal(snapshot, workload, compute.side, compute.name) : 0);

  const tooLarge = workloads.filter((workload) => ofPod(workload) > hard);
  for (const workload of tooLarge) {
    const problem = `needs ${quantityText(ofPod(workload))} of ${entry} for one pod, and ${cite(quota)} allows ${written} in all`;
    yield {
      resource: workload.resource,
      problem,
      remedy: 'ask for less, or raise the quota',
      doubt: doubtOfPods(snapshot, workload, quota),
    };
  }
  if (tooLarge.length > 0) return;

  const byWaypoints = usageByWaypoints(snapshot, quota.namespace ?? '', entry);
  const used = usage(snapshot, quota.namespace ?? '', entry) + byWaypoints;
  if (used <= hard) return;
  const share = byWaypoints > 0 ? `, of which its waypoint takes ${quantityText(byWaypoints)}` : '';
  const problem = `allows ${written} of ${entry}, and the objects of its namespace need at least ${quantityText(used)}${share}`;
  const doubt = hard === 0 ? doubtOfPatches(quota) : PARTLY_ADMITTED;
  yield { resource: quota, problem, remedy: 'raise the quota, or ask for less', doubt };
}

export const overQuota: Rule = {
  id: 'resource-quota',
  severity: 'error',
  summary:
    "Each container states the CPU and memory that its namespace's ResourceQuota counts, and one pod fits in the quota. " +
    "It is a warning if a total does not fit: that of the namespace's pods at their minimum replicas, of its claims or of its objects.",
  consequence: 'the API server would refuse what does not fit the quota',
  *check(snapshot) {
    for (const quota of snapshot.ofKind('ResourceQuota')) {
      const { hard = {}, scopes, scopeSelector } = quota.spec;
      if (scopes?.length || scopeSelector) continue;

      const workloads = authoredByNamespace(snapshot).get(quota.namespace ?? '') ?? [];
      const computes = Object.keys(hard).flatMap((entry) => computeOf(entry) ?? []);
      for (const workload of workloads) yield* unstatedAmounts(snapshot, quota, workload, computes);
      for (const entry of Object.keys(hard)) yield* overruns(snapshot, quota, workloads, entry);
    }
  },
};
