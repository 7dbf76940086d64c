// Autoscalers and disruption budgets.
import {
  all,
  atLeast,
  atLeastOne,
  atMostOne,
  between,
  choice,
  demand,
  each,
  exactlyOne,
  fields,
  filled,
  forbid,
  is,
  needs,
  notNegative,
} from './checks';
import { Check, Inspection } from './inspection';
import { selector } from './metadata';
import { countOrShare, pathSegment, positiveQuantity } from './values';
import { show } from '../../../common/problems';
import * as k8s from '../../../manifest/types';

export const disruptionBudget: Check<k8s.PodDisruptionBudgetSpec> = fields(
  {
    minAvailable: countOrShare,
    maxUnavailable: countOrShare,
    selector,
    unhealthyPodEvictionPolicy: filled(choice('IfHealthyBudget', 'AlwaysAllow')),
  },
  atMostOne('minAvailable', 'maxUnavailable'),
);

const reference: Check<k8s.CrossVersionObjectReference> = fields({ kind: is(pathSegment), name: is(pathSegment) }, needs('kind', 'name'));

/** Kubernetes before 1.34 stores such an autoscaler, which then never finds its target. */
function targetHasGroup({ apiVersion = '', kind }: k8s.CrossVersionObjectReference, at: Inspection): void {
  if (kind === 'ReplicationController' || apiVersion.split('/').length === 2) return;
  at.miss(`has ${show(apiVersion)} at ${at.fieldBelow('apiVersion')}, which names no group`, 'write one such as apps/v1', apiVersion, kind);
}

const target: Check<k8s.MetricTarget> = fields(
  {
    type: choice('Utilization', 'Value', 'AverageValue'),
    value: positiveQuantity,
    averageValue: positiveQuantity,
    averageUtilization: atLeast(1),
  },
  needs('type'),
);
const resourceTarget: Check<k8s.MetricTarget> = all(target, exactlyOne('averageUtilization', 'averageValue'));
const metric: Check<k8s.MetricIdentifier> = fields({ name: is(pathSegment) }, needs('name'));

const SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
} as const;

function sourceSuitsType(spec: k8s.MetricSpec, at: Inspection): void {
  const [, source] = Object.entries(SOURCES).find(([type]) => type === spec.type) ?? [];
  if (!source) return;
  demand(at, source, spec[source], `set it, since the type is ${spec.type}`);
  const others = Object.values(SOURCES).filter((other) => other !== source);
  forbid(at, spec, others, `with the type ${spec.type}`);
}

const metricSpec: Check<k8s.MetricSpec> = fields(
  {
    type: choice(...Object.keys(SOURCES)),
    resource: fields({ target: resourceTarget }, needs('name', 'target')),
    containerResource: fields({ target: resourceTarget }, needs('name', 'container', 'target')),
    pods: fields({ metric, target: all(target, needs('averageValue')) }, needs('metric', 'target')),
    object: fields(
      { metric, describedObject: reference, target: all(target, atLeastOne('value', 'averageValue')) },
      needs('metric', 'target', 'describedObject'),
    ),
    external: fields({ metric, target: all(target, exactlyOne('value', 'averageValue')) }, needs('metric', 'target')),
  },
  needs('type'),
  sourceSuitsType,
);

const scalingRules: Check<k8s.HPAScalingRules> = fields({
  stabilizationWindowSeconds: between(0, 3600),
  selectPolicy: filled(choice('Max', 'Min', 'Disabled')),
  policies: each(
    fields(
      { type: choice('Pods', 'Percent'), value: atLeast(1), periodSeconds: between(1, 1800) },
      needs('type', 'value', 'periodSeconds'),
    ),
  ),
});

function boundsAgree({ minReplicas = 1, maxReplicas, metrics = [] }: k8s.HorizontalPodAutoscalerSpec, at: Inspection): void {
  if (maxReplicas && maxReplicas > 0 && minReplicas > maxReplicas) {
    at.refuse(`has a minReplicas of ${minReplicas}, above its maxReplicas of ${maxReplicas}`, 'lower the one or raise the other');
  }
  if (minReplicas !== 0) return;
  const problem = `has 0 at ${at.fieldBelow('minReplicas')}`;
  const remedy = 'use at least 1, or scale to zero with KEDA';
  const canWake = metrics.some(({ type }) => type === 'Object' || type === 'External');
  if (!canWake) {
    at.refuse(problem, remedy);
    return;
  }
  const remedyWithGate = `${remedy}; acknowledge this if the cluster has the feature gate HPAScaleToZero`;
  at.doubting('the cluster may have the feature gate HPAScaleToZero', () => at.refuse(problem, remedyWithGate));
}

export const autoscaler: Check<k8s.HorizontalPodAutoscalerSpec> = fields(
  {
    scaleTargetRef: all(reference, targetHasGroup),
    minReplicas: notNegative,
    maxReplicas: atLeast(1),
    metrics: each(metricSpec),
    behavior: fields({ scaleUp: scalingRules, scaleDown: scalingRules }),
  },
  needs('scaleTargetRef', 'maxReplicas'),
  boundsAgree,
);
