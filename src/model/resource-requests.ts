// Which containers of a pod will have a request for CPU or memory, once the API server and the injector have had their say.
import { amountOf } from './compute';
import { derived } from './derived';
import { dataPlaneOf, PROXY_CONTAINER } from './mesh/data-plane';
import { blindSpot } from './sight';
import { Doubt } from './verdict';
import { Workload } from './workloads';
import { describe } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';
import { Container } from '../manifest/types';

/** The annotations that set the request of Istio's sidecar. Each has a twin for the limit. */
export const PROXY_REQUESTS: Readonly<Record<string, string>> = {
  cpu: 'sidecar.istio.io/proxyCPU',
  memory: 'sidecar.istio.io/proxyMemory',
};

/** The kinds whose objects can give a pod requests as it is admitted. */
const MUTATORS = [
  'Assign.mutations.gatekeeper.sh',
  'MutatingAdmissionPolicy.admissionregistration.k8s.io',
  'MutatingPolicy.policies.kyverno.io',
  'VerticalPodAutoscaler.autoscaling.k8s.io',
];

/** The containers that run for as long as the pod does. */
export function lastingContainers({ pod }: Workload): Container[] {
  return [...(pod.containers ?? []), ...(pod.initContainers ?? []).filter(({ restartPolicy }) => restartPolicy === 'Always')];
}

/** Any one of the four annotations replaces all of the sidecar's default requests and limits. */
function sidecarAsksFor({ annotations }: Workload, resource: string): boolean {
  const isSet = (request: string) => request in annotations || `${request}Limit` in annotations;
  return isSet(PROXY_REQUESTS[resource]) || !Object.values(PROXY_REQUESTS).some(isSet);
}

/** The names of the lasting containers, Istio's sidecar among them, that will have no request for `cpu` or `memory`. */
export function containersWithoutRequest(snapshot: Snapshot, workload: Workload, resource: string): string[] {
  const willHave = (container: Container) => amountOf(snapshot, workload.namespace, container, 'requests', resource) !== undefined;
  // What has no request of its own gets that of a LimitRange, an injected sidecar included.
  if (willHave({})) return [];
  const lacking = lastingContainers(workload).filter((container) => !willHave(container));
  // The injector fills in a container of that name.
  const names = lacking.map(({ name = '' }) => name).filter((name) => name !== PROXY_CONTAINER);

  const hasOwnProxyRequest = lastingContainers(workload).some((one) => one.name === PROXY_CONTAINER && willHave(one));
  const isInjected = dataPlaneOf(snapshot, workload).mode === 'sidecar' && !hasOwnProxyRequest;
  if (isInjected && !sidecarAsksFor(workload, resource)) names.push(PROXY_CONTAINER);
  return names;
}

export function hasPodLevelRequest({ pod }: Workload, resource: string): boolean {
  return (pod.resources?.requests?.[resource] ?? pod.resources?.limits?.[resource]) !== undefined;
}

/** Why the pods of a namespace may get requests that the manifests do not show. */
export const requestsBlindSpot = derived((snapshot, namespace: string): Doubt | undefined => {
  const policies = snapshot
    .ofKind('ClusterPolicy.kyverno.io')
    .filter(({ spec }) => spec.rules?.some((rule) => rule.mutate ?? rule.generate));
  const own = snapshot.ofKind('Policy.kyverno.io').filter((policy) => policy.namespace === namespace);
  const [mutator] = [...policies, ...own, ...MUTATORS.flatMap((kind) => snapshot.ofKind(kind).slice(0, 1))];
  if (mutator) return { because: `${describe(mutator)} may set requests as pods are admitted` };
  return blindSpot(snapshot, 'LimitRange', namespace);
});
