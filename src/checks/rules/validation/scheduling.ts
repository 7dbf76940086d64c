// Where a pod may run.
import { all, atLeast, between, choice, demand, each, fields, filled, forbid, is, needs, since, unique } from './checks';
import { Check, Inspection } from './inspection';
import { selector, valuesSuitOperator } from './metadata';
import { label, qualifiedName } from './values';
import { labelValue } from '../../../common/names';
import * as k8s from '../../../manifest/types';

function oneValueToCompare({ operator, values = [] }: k8s.NodeSelectorRequirement, at: Inspection): void {
  if ((operator === 'Gt' || operator === 'Lt') && values.length !== 1) {
    at.miss(`has ${values.length} values for the operator ${operator} at ${at.field}`, 'give exactly one');
  }
}

const nodeTerm: Check<k8s.NodeSelectorTerm> = fields({
  matchExpressions: each(
    fields(
      { key: qualifiedName, operator: choice('In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt') },
      needs('key', 'operator'),
      valuesSuitOperator,
      oneValueToCompare,
    ),
  ),
  matchFields: each(fields({ key: choice('metadata.name'), operator: choice('In', 'NotIn') }, needs('key', 'operator', 'values'))),
});

const nodeLabelValues: Check<k8s.NodeSelectorTerm> = since(
  33,
  fields({ matchExpressions: each(fields({ values: each(is(labelValue)) })) }),
);

const weight = between(1, 100);

const podTerm: Check<k8s.PodAffinityTerm> = fields(
  { labelSelector: selector, namespaceSelector: selector, namespaces: each(filled(label)), topologyKey: qualifiedName },
  needs('topologyKey'),
);

const podAffinity: Check<k8s.PodAffinity> = fields({
  requiredDuringSchedulingIgnoredDuringExecution: each(podTerm),
  preferredDuringSchedulingIgnoredDuringExecution: each(fields({ weight, podAffinityTerm: podTerm }, needs('weight', 'podAffinityTerm'))),
});

export const affinity: Check<k8s.Affinity> = fields({
  nodeAffinity: fields({
    requiredDuringSchedulingIgnoredDuringExecution: fields(
      { nodeSelectorTerms: each(all(nodeTerm, nodeLabelValues)) },
      needs('nodeSelectorTerms'),
    ),
    preferredDuringSchedulingIgnoredDuringExecution: each(fields({ weight, preference: nodeTerm }, needs('weight'))),
  }),
  podAffinity,
  podAntiAffinity: podAffinity,
});

const taintValue = is(labelValue);

function tolerationAgrees(value: k8s.Toleration, at: Inspection): void {
  const { key, operator, effect, tolerationSeconds } = value;
  if (operator === 'Exists') forbid(at, value, ['value'], 'with the operator Exists');
  if (!operator || operator === 'Equal') at.visit('value', value.value, taintValue);
  if (!key && operator !== 'Exists') {
    at.miss(`has no ${at.fieldBelow('key')}`, 'set it, or tolerate every taint with the operator Exists', operator);
  }
  if (tolerationSeconds !== undefined && effect !== 'NoExecute') {
    at.miss(`sets ${at.fieldBelow('tolerationSeconds')} without the effect NoExecute`, 'remove it, or set that effect', effect);
  }
}

export const tolerations: Check<readonly k8s.Toleration[]> = each(
  fields(
    { key: qualifiedName, operator: choice('Equal', 'Exists', 'Lt', 'Gt'), effect: choice('NoSchedule', 'PreferNoSchedule', 'NoExecute') },
    tolerationAgrees,
  ),
);

const inclusion: Check<string> = filled(choice('Honor', 'Ignore'));

export const spreadConstraints: Check<readonly k8s.TopologySpreadConstraint[]> = each(
  fields(
    {
      maxSkew: atLeast(1),
      minDomains: atLeast(1),
      whenUnsatisfiable: choice('DoNotSchedule', 'ScheduleAnyway'),
      nodeAffinityPolicy: inclusion,
      nodeTaintsPolicy: inclusion,
      labelSelector: selector,
      matchLabelKeys: each(filled(qualifiedName)),
    },
    needs('maxSkew', 'topologyKey', 'whenUnsatisfiable'),
    (constraint, at) => {
      if (constraint.whenUnsatisfiable === 'ScheduleAnyway') forbid(at, constraint, ['minDomains'], 'with ScheduleAnyway');
      if (constraint.matchLabelKeys?.length) demand(at, 'labelSelector', constraint.labelSelector, 'set it, or remove matchLabelKeys');
    },
  ),
  unique('constraint', ({ topologyKey, whenUnsatisfiable }) => `${topologyKey}, ${whenUnsatisfiable}`),
);
