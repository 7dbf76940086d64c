// The kinds that keep a number of pods running.
import { all, choice, each, fields, forbid, needs, notNegative } from './checks';
import { Check, Inspection } from './inspection';
import { labels, selector } from './metadata';
import { podTemplate } from './pod';
import { claim } from './storage';
import { countOrPercentage, countOrShare, label } from './values';
import { mapKey } from '../../../common/objects';
import { show } from '../../../common/problems';
import * as k8s from '../../../manifest/types';
import { isEmpty, meetsSelector } from '../../../model/labels';

const DEFAULT_PROGRESS_DEADLINE_SECONDS = 600;

interface Controller {
  readonly selector?: k8s.LabelSelector;
  readonly template?: k8s.PodTemplateSpec;
}

export function selectsItsTemplate({ selector: given, template }: Controller, at: Inspection): void {
  const podLabels = template?.metadata?.labels ?? {};
  if (!given || !template || meetsSelector(podLabels, given)) return;

  const unmet = Object.entries(given.matchLabels ?? {}).filter(([key, value]) => podLabels[key] !== value);
  const wanted = unmet.length > 0 ? show(mapKey(Object.fromEntries(unmet))) : 'its matchExpressions';
  const found = isEmpty(podLabels) ? 'no labels' : `the labels ${show(mapKey(podLabels))}`;
  const remedy = `make ${at.fieldBelow('selector')} and ${at.fieldBelow('template.metadata.labels')} agree`;
  at.miss(
    `selects pods by ${wanted}, but its template has ${found}`,
    remedy,
    given,
    Object.keys(podLabels),
    ...unmet.map(([key]) => podLabels[key]),
  );
}

function selectsSomething({ selector: given }: Controller, at: Inspection): void {
  if (!given || !isEmpty(given.matchLabels) || given.matchExpressions?.length) return;
  at.miss(`has an empty ${at.fieldBelow('selector')}`, 'put the labels of the template in its matchLabels', at.written('selector'));
}

const ownsPods: Check<Controller> = all(needs('selector', 'template'), selectsSomething, selectsItsTemplate);

const template = podTemplate(
  fields({ restartPolicy: choice('Always') }, (pod, at) => forbid(at, pod, ['activeDeadlineSeconds'], 'for pods that keep running')),
);

const COMMON = { selector, template, minReadySeconds: notNegative };

function isZero(amount: string | number | undefined): boolean {
  return amount === 0 || /^0+%$/.test(String(amount));
}

function rollsOnlyIfRolling(other: string): Check<{ readonly type?: string; readonly rollingUpdate?: object }> {
  return (strategy, at) => {
    if (strategy.type === other) forbid(at, strategy, ['rollingUpdate'], `with the type ${other}`);
  };
}

function canRoll({ maxUnavailable, maxSurge }: k8s.RollingUpdateDeployment, at: Inspection): void {
  if (isZero(maxUnavailable) && isZero(maxSurge)) at.refuse(`has 0 for both maxUnavailable and maxSurge at ${at.field}`, 'raise one');
}

function deadlineFollowsReadiness({ minReadySeconds = 0, progressDeadlineSeconds }: k8s.DeploymentSpec, at: Inspection): void {
  const deadline = progressDeadlineSeconds ?? DEFAULT_PROGRESS_DEADLINE_SECONDS;
  if (deadline > minReadySeconds) return;
  const problem = `has a progress deadline of ${deadline} seconds, which is not above its minReadySeconds of ${minReadySeconds}`;
  at.miss(problem, `raise ${at.fieldBelow('progressDeadlineSeconds')}`, at.written('progressDeadlineSeconds'));
}

export const deployment: Check<k8s.DeploymentSpec> = fields(
  {
    ...COMMON,
    replicas: notNegative,
    revisionHistoryLimit: notNegative,
    strategy: fields(
      {
        type: choice('RollingUpdate', 'Recreate'),
        rollingUpdate: fields({ maxUnavailable: countOrShare, maxSurge: countOrPercentage }, canRoll),
      },
      rollsOnlyIfRolling('Recreate'),
    ),
  },
  ownsPods,
  deadlineFollowsReadiness,
);

export const replicaSet: Check<k8s.ReplicaSetSpec> = fields({ ...COMMON, replicas: notNegative }, ownsPods);

export const replicationController: Check<k8s.ReplicationControllerSpec> = fields(
  { ...COMMON, selector: labels, replicas: notNegative },
  needs('template'),
  (spec, at) => selectsItsTemplate({ selector: { matchLabels: spec.selector }, template: spec.template }, at),
);

const retention = choice('Retain', 'Delete');

export const statefulSet: Check<k8s.StatefulSetSpec> = fields(
  {
    ...COMMON,
    replicas: notNegative,
    serviceName: label,
    podManagementPolicy: choice('OrderedReady', 'Parallel'),
    ordinals: fields({ start: notNegative }),
    persistentVolumeClaimRetentionPolicy: fields({ whenDeleted: retention, whenScaled: retention }),
    updateStrategy: fields(
      { type: choice('RollingUpdate', 'OnDelete'), rollingUpdate: fields({ partition: notNegative }) },
      rollsOnlyIfRolling('OnDelete'),
    ),
    volumeClaimTemplates: each(fields({ metadata: fields({ name: label }), spec: claim }, needs('spec'))),
  },
  ownsPods,
);

function surgesOrStops({ maxUnavailable = 1, maxSurge = 0 }: k8s.RollingUpdateDaemonSet, at: Inspection): void {
  if (isZero(maxUnavailable) !== isZero(maxSurge)) return;
  const problem = `has a maxUnavailable of ${maxUnavailable} and a maxSurge of ${maxSurge} at ${at.field}`;
  at.miss(problem, 'set exactly one of them to 0', at.written());
}

const daemonRollout: Check<k8s.RollingUpdateDaemonSet> = fields({ maxUnavailable: countOrShare, maxSurge: countOrShare }, surgesOrStops);

export const daemonSet: Check<k8s.DaemonSetSpec> = fields(
  {
    ...COMMON,
    revisionHistoryLimit: notNegative,
    updateStrategy: fields({ type: choice('RollingUpdate', 'OnDelete') }, ({ type, rollingUpdate }, at) => {
      if (type !== 'OnDelete') at.visit('rollingUpdate', rollingUpdate, daemonRollout);
    }),
  },
  ownsPods,
);
