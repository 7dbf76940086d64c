import { all, choice, chooseFrom, demand, each, exactlyOne, fields, filled, forbid, needs, notNegative } from './checks';
import { Check, Inspection } from './inspection';
import { selector } from './metadata';
import { podTemplate } from './pod';
import { schedule, timeZone } from './schedule';
import { selectsItsTemplate } from './workloads';
import { show } from '../../../common/problems';
import * as k8s from '../../../manifest/types';
import { containersOf } from '../../../model/workloads';

const template = podTemplate(
  fields({ restartPolicy: choice('OnFailure', 'Never') }, ({ restartPolicy }, at) =>
    demand(at, 'restartPolicy', restartPolicy, 'set it to OnFailure or Never'),
  ),
);

const failureRule: Check<k8s.PodFailurePolicyRule> = fields(
  {
    action: choice('FailJob', 'FailIndex', 'Ignore', 'Count'),
    onExitCodes: fields({ operator: choice('In', 'NotIn') }, needs('operator', 'values')),
  },
  needs('action'),
  exactlyOne('onExitCodes', 'onPodConditions'),
);

function failureRulesNameContainers({ podFailurePolicy, template: pods }: k8s.JobSpec, at: Inspection): void {
  for (const { onExitCodes } of podFailurePolicy?.rules ?? []) {
    const wanted = onExitCodes?.containerName;
    const names = containersOf(pods?.spec ?? {}).map(({ name = '' }) => name);
    if (wanted === undefined || names.includes(wanted)) continue;
    const problem = `names the container ${show(wanted)} in ${at.fieldBelow('podFailurePolicy')}, which the pod does not have`;
    at.miss(problem, chooseFrom(wanted, names, 'name one that it has'), wanted, names);
  }
}

function modeAgrees(job: k8s.JobSpec, at: Inspection): void {
  const { completionMode = 'NonIndexed', completions, parallelism } = job;
  if (completionMode === 'NonIndexed' && job.backoffLimitPerIndex !== undefined) {
    at.miss(`sets ${at.fieldBelow('backoffLimitPerIndex')} but has no indexes`, 'remove it, or set completionMode to Indexed');
  }
  // With neither, a Job gets one completion.
  if (completionMode === 'Indexed' && parallelism !== undefined) {
    demand(at, 'completions', completions, 'set it, since the mode is Indexed');
  }
  if (job.podFailurePolicy && job.template?.spec?.restartPolicy === 'OnFailure') {
    forbid(at, job, ['podFailurePolicy'], 'with the restartPolicy OnFailure');
  }
}

const anyJob: Check<k8s.JobSpec> = fields(
  {
    template,
    parallelism: notNegative,
    completions: notNegative,
    activeDeadlineSeconds: notNegative,
    backoffLimit: notNegative,
    backoffLimitPerIndex: notNegative,
    maxFailedIndexes: notNegative,
    ttlSecondsAfterFinished: notNegative,
    completionMode: filled(choice('NonIndexed', 'Indexed')),
    podReplacementPolicy: choice('TerminatingOrFailed', 'Failed'),
    podFailurePolicy: fields({ rules: each(failureRule) }),
  },
  needs('template'),
  modeAgrees,
  failureRulesNameContainers,
);

function selectorIsManual(spec: k8s.JobSpec, at: Inspection): void {
  if (spec.manualSelector) {
    demand(at, 'selector', spec.selector, 'set it, or remove manualSelector');
    selectsItsTemplate(spec, at);
    return;
  }
  // A Job that was read from a cluster has the selector that Kubernetes gave it.
  const ownLabels = Object.keys(spec.selector?.matchLabels ?? {}).filter((key) => !/(^|\/)(controller-uid|job-name)$/.test(key));
  if (ownLabels.length === 0) return;
  at.miss(`sets ${at.fieldBelow('selector')}, which Kubernetes makes for a Job`, 'remove it', at.written('manualSelector'));
}

export const job: Check<k8s.JobSpec> = all(anyJob, fields({ selector }), selectorIsManual);

export const cronJob: Check<k8s.CronJobSpec> = fields(
  {
    schedule,
    timeZone,
    concurrencyPolicy: choice('Allow', 'Forbid', 'Replace'),
    startingDeadlineSeconds: notNegative,
    successfulJobsHistoryLimit: notNegative,
    failedJobsHistoryLimit: notNegative,
    jobTemplate: fields({ spec: all(anyJob, (spec, at) => forbid(at, spec, ['selector'], 'in a CronJob')) }, needs('spec')),
  },
  needs('schedule', 'jobTemplate'),
);
