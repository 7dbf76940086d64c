import { LabelSelectorRequirement, NodeSelectorTerm, PodSpec, Toleration } from '../../../manifest/types';
import { COMPUTE_TYPE } from '../../../manifest/well-known';
import { declaredWorkloads } from '../../../model/workloads';
import { Rule } from '../../rule';

/** A Fargate node has no labels of the user's, so that selecting a node group keeps a pod off it. */
const NODE_LABELS = new Map([
  [COMPUTE_TYPE, 'fargate'],
  ['kubernetes.io/hostname', ''],
  ...['kubernetes.io', 'beta.kubernetes.io'].flatMap((prefix): [string, string][] => [
    [`${prefix}/os`, 'linux'],
    [`${prefix}/arch`, 'amd64'],
  ]),
]);
const LOCATION = /^(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region)$/;

function mayHold({ key = '', operator, values = [] }: LabelSelectorRequirement): boolean {
  if (LOCATION.test(key)) return operator !== 'DoesNotExist';
  if (operator === 'Exists' || operator === 'DoesNotExist') return NODE_LABELS.has(key) === (operator === 'Exists');
  const isListed = values.some((value) => value === NODE_LABELS.get(key));
  return operator === (isListed ? 'In' : 'NotIn');
}

function mayMatch({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm): boolean {
  const requirements = [...matchExpressions, ...matchFields];
  return requirements.length > 0 && requirements.every(mayHold);
}

function toleratesTaint({ key, operator, value, effect }: Toleration): boolean {
  if (effect && effect !== 'NoSchedule') return false;
  return operator === 'Exists' ? !key || key === COMPUTE_TYPE : key === COMPUTE_TYPE && value === 'fargate';
}

function landsOnFargate({ tolerations = [], nodeName, nodeSelector = {}, affinity }: PodSpec): boolean {
  if (nodeName || !tolerations.some(toleratesTaint)) return false;
  if (!Object.entries(nodeSelector).every(([key, value]) => mayHold({ key, operator: 'In', values: [value] }))) return false;
  const required = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  return !required || (required.nodeSelectorTerms ?? []).some(mayMatch);
}

export const daemonSetOnFargate: Rule = {
  id: 'daemonset-on-fargate',
  severity: 'error',
  summary: "If `fargate` is set, a DaemonSet that tolerates Fargate's taint does not select Fargate nodes.",
  consequence: 'a pod would stay pending for each of them and its rollout would never finish',
  *check(snapshot) {
    if (!snapshot.facts.fargate) return;
    for (const { resource, pod } of declaredWorkloads(snapshot)) {
      if (resource.kind !== 'DaemonSet.apps' || !landsOnFargate(pod)) continue;
      yield {
        resource,
        problem: 'tolerates and selects Fargate nodes',
        remedy: `add "${COMPUTE_TYPE} NotIn fargate" to every term of its required node affinity`,
      };
    }
  },
};
