import { groupBy, mapKey } from '../../../common/objects';
import { AUTHORIZATION_POLICY, PEER_AUTHENTICATION, VIRTUAL_SERVICE } from '../../../manifest/kinds';
import { cite, isKind } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { actionOf } from '../../../model/mesh/clauses';
import { dataPlaneOf, injectsSidecars, isWaypoint } from '../../../model/mesh/data-plane';
import { asksForAmbient, enrolmentOf } from '../../../model/mesh/enrolment';
import { awaitsRestart, meshPolicies, MeshPolicy, selectorOf, workloadsUnder } from '../../../model/mesh/policies';
import { meshSettings } from '../../../model/mesh/settings';
import { blindSpot } from '../../../model/sight';
import { Workload, workloadsIn } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

function isInRoot(snapshot: Snapshot, { namespace }: MeshPolicy): boolean {
  return namespace === meshSettings(snapshot).rootNamespace;
}

function selectionMissed(snapshot: Snapshot, resource: MeshPolicy): Violation {
  const { namespace } = resource;
  if (workloadsIn(snapshot, namespace, selectorOf(resource)).some(isWaypoint)) {
    return { resource, problem: 'selects a waypoint, which heeds no selector', remedy: 'name its Gateway or a Service in targetRefs' };
  }
  return {
    resource,
    doubt: blindSpot(snapshot, 'Pod', isInRoot(snapshot, resource) ? undefined : namespace),
    problem: `selects ${mapKey(selectorOf(resource))}, which no declared pod in ${namespace} has`,
    remedy: 'use the labels of the pod template, and put both in one namespace',
  };
}

export const policySelectsNothing: Rule = {
  id: 'policy-selects-nothing',
  severity: 'warning',
  summary: 'An Istio policy with a selector selects some pods.',
  consequence: 'it would protect nothing',
  *check(snapshot) {
    for (const resource of meshPolicies(snapshot).filter(selectorOf)) {
      const inRoot = isInRoot(snapshot, resource);
      if (inRoot && resource.kind === PEER_AUTHENTICATION) {
        const remedy = 'move it beside the workload, or drop the selector';
        yield { resource, problem: 'has a selector in the root namespace, which Istio ignores', remedy };
      } else if (workloadsUnder(snapshot, resource).length === 0 && !awaitsRestart(snapshot, resource.namespace, selectorOf(resource))) {
        yield selectionMissed(snapshot, resource);
      }
    }
  },
};

/** The sign that a policy without a selector was meant to have one. */
function accidentIn(snapshot: Snapshot, resource: MeshPolicy): Violation | undefined {
  const { namespace, name } = resource;
  const remedy = 'put the labels of its pods in selector.matchLabels';
  if (resource.spec.selector) return { resource, problem: 'has a selector with no matchLabels in it', remedy };

  const namesake = ['Service', 'Deployment.apps', VIRTUAL_SERVICE].map((kind) => snapshot.get(kind, namespace, name)).find(Boolean);
  if (namesake && name !== namespace) return { resource, problem: `is named after ${cite(namesake)} but has no selector`, remedy };

  const allowsSome = isKind(resource, AUTHORIZATION_POLICY) && actionOf(resource) === 'ALLOW' && resource.spec.rules?.length;
  if (!allowsSome || !isInRoot(snapshot, resource)) return undefined;
  const problem = 'allows some callers, and so refuses all others, from the root namespace';
  return { resource, problem, remedy: `move it beside its workload, and ${remedy}` };
}

export const policySelectsEverything: Rule = {
  id: 'policy-selects-everything',
  severity: 'warning',
  summary: 'No Istio policy covers a whole namespace, or the whole mesh, by accident.',
  consequence: 'it would apply to every workload there',
  check(snapshot) {
    const unselective = meshPolicies(snapshot).filter((policy) => !selectorOf(policy));
    return unselective.flatMap((policy) => accidentIn(snapshot, policy) ?? []);
  },
};

function outsideMesh(snapshot: Snapshot, workload: Workload): string {
  const enrolment = enrolmentOf(snapshot, workload);
  return enrolment.is === 'left out' ? `which is left out of ambient mode, as ${enrolment.because}` : 'whose pods get no sidecar';
}

export const workloadWithoutSidecar: Rule = {
  id: 'workload-without-sidecar',
  severity: 'error',
  summary: 'The pods that an Istio policy selects have a sidecar, or are in ambient mode.',
  consequence: 'the policy would enforce nothing, and any pod could call them',
  *check(snapshot) {
    const remedy = 'join the namespace to the mesh, and remove any opt-out or hostNetwork from the pods';
    for (const resource of meshPolicies(snapshot).filter(selectorOf)) {
      for (const workload of workloadsUnder(snapshot, resource)) {
        const plane = dataPlaneOf(snapshot, workload);
        if (plane.mode === 'none') {
          yield { resource, problem: `selects ${cite(workload.resource)}, ${outsideMesh(snapshot, workload)}`, remedy };
        }
        if (plane.mode !== 'unknown') continue;
        yield { resource, doubt: plane, problem: `selects ${cite(workload.resource)}, whose pods may get no sidecar`, remedy };
      }
    }
  },
};

export const policyOutsideMesh: Rule = {
  id: 'policy-outside-mesh',
  severity: 'warning',
  summary: "If an Istio policy's pods are not among the manifests, its namespace is in the mesh.",
  consequence: 'it would enforce nothing unless the pods ask for a sidecar themselves',
  *check(snapshot) {
    if (snapshot.facts.isPartial) return;
    for (const resource of meshPolicies(snapshot)) {
      const labels = snapshot.namespace(resource.namespace)?.labels;
      if (!labels || injectsSidecars(labels) || asksForAmbient(labels) || isInRoot(snapshot, resource)) continue;
      if (workloadsUnder(snapshot, resource).length > 0) continue;
      yield {
        resource,
        problem: `is in ${resource.namespace}, which is not in the mesh`,
        remedy: 'pass mesh to its HardenedNamespace, or label it for injection',
      };
    }
  },
};

export const duplicatePeerAuthentication: Rule = {
  id: 'duplicate-peer-authentication',
  severity: 'warning',
  summary: 'Each namespace, and the mesh as a whole, has at most one PeerAuthentication without a selector.',
  consequence: 'only the oldest would count, and a change to another would do nothing',
  *check(snapshot) {
    const namespaceWide = snapshot.ofKind(PEER_AUTHENTICATION).filter((policy) => !selectorOf(policy));
    for (const [first, ...others] of groupBy(namespaceWide, ({ namespace }) => namespace).values()) {
      for (const resource of others) yield { resource, problem: `covers the same namespace as ${cite(first)}`, remedy: 'keep one of them' };
    }
  },
};
