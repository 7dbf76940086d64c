import { APPLICATION } from '../../../manifest/kinds';
import { cite, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { KUSTOMIZATION } from '../../../model/applied';
import { derived } from '../../../model/derived';
import { Autoscaler, autoscalerOf, POD_AUTOSCALER } from '../../../model/scaling';
import { mayBePatched } from '../../../model/sight';
import { declaredWorkloads } from '../../../model/workloads';
import { Rule } from '../../rule';

/** The objects that an exemption is for. Flux reads each field as a regular expression. */
interface Exempted {
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
}

const COVERS_REPLICAS = /^[./]spec([./]replicas\b|$)/;

/** The objects whose `replicas` Flux or Argo CD is told to leave alone. */
const exemptions = derived((snapshot): readonly Exempted[] => {
  const differences = snapshot.ofKind(APPLICATION).flatMap(({ spec }) => spec.ignoreDifferences ?? []);
  const ofArgoCd = differences.filter(({ jsonPointers = [], jqPathExpressions = [], managedFieldsManagers = [] }) => {
    return managedFieldsManagers.length > 0 || [...jsonPointers, ...jqPathExpressions].some((field) => COVERS_REPLICAS.test(field));
  });
  const ignored = snapshot.ofKind(KUSTOMIZATION).flatMap(({ spec }) => spec.ignore ?? []);
  const ofFlux = ignored.filter(({ paths = [] }) => paths.some((field) => COVERS_REPLICAS.test(field)));
  return [...ofArgoCd, ...ofFlux.map(({ target }) => target ?? {})];
});

/** Anything but a plain name is a pattern, which is taken to match. */
function mayName(pattern: string | undefined, value: string | undefined): boolean {
  return !pattern || pattern === value || /[^\w-]/.test(pattern);
}

function isAppliedAgain(snapshot: Snapshot, { manifest, annotations, name, namespace }: Resource): boolean {
  // An object that was read from a cluster has the count that the autoscaler gave it.
  if (manifest.metadata.uid) return false;
  if (/^(IfNotPresent|Ignore)$/i.test(annotations['kustomize.toolkit.fluxcd.io/ssa'] ?? '')) return false;
  if (annotations['kustomize.toolkit.fluxcd.io/reconcile'] === 'disabled') return false;
  return !exemptions(snapshot).some(
    (one) => mayName(one.kind, manifest.kind) && mayName(one.name, name) && mayName(one.namespace, namespace),
  );
}

function leavesAlone({ resource, fewest, most }: Autoscaler, replicas: number): boolean {
  // Kubernetes takes zero replicas for a pause, whereas KEDA starts the first pod itself.
  if (replicas === 0 && resource.kind === POD_AUTOSCALER) return fewest !== 0;
  return fewest === replicas && most === replicas;
}

export const replicasBesideAutoscaler: Rule = {
  id: 'replicas-beside-autoscaler',
  severity: 'warning',
  summary: "A workload that a HorizontalPodAutoscaler or KEDA's ScaledObject scales does not set `replicas`.",
  consequence: 'each sync would undo what the autoscaler did',
  *check(snapshot) {
    for (const workload of declaredWorkloads(snapshot)) {
      const { resource, replicas } = workload;
      if (replicas === undefined) continue;
      const autoscaler = autoscalerOf(snapshot, workload);
      if (!autoscaler || leavesAlone(autoscaler, replicas) || !isAppliedAgain(snapshot, resource)) continue;
      yield {
        resource,
        problem: `sets replicas to ${replicas} although ${cite(autoscaler.resource)} scales it`,
        remedy: "remove replicas, and give the fewest pods as the autoscaler's minimum",
        doubt: mayBePatched(snapshot),
      };
    }
  },
};
