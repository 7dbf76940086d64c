import { FLUX_FORCE, SYNC_OPTIONS } from '../../../manifest/replacement';
import { ResourceOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { applierOf } from '../../../model/applier';
import { argoCdHookOf, asksToBeReplaced, hasSyncOption } from '../../../model/replacement';
import { Rule, Violation } from '../../rule';

type Job = ResourceOf<'Job.batch'>;

const FLUX_APPLY = 'kustomize.toolkit.fluxcd.io/ssa';

/** Whether the tool creates an object again as soon as it finds it missing, with no commit. */
function isRestored(snapshot: Snapshot, job: Job): boolean {
  const applier = applierOf(snapshot, job);
  if (applier.tool === 'argo-cd') return Boolean(applier.by.spec.syncPolicy?.automated?.selfHeal) && !argoCdHookOf(job);
  return applier.tool === 'flux';
}

function expiry(job: Job): Violation | undefined {
  const seconds = job.spec.ttlSecondsAfterFinished;
  if (seconds === undefined) return undefined;
  return {
    resource: job,
    problem: `is deleted ${seconds} s after it ends, by ttlSecondsAfterFinished, and is then created again`,
    remedy: "remove that field (cdk8s-plus's ttlAfterFinished), or use a CronJob for what is to be repeated",
  };
}

export const jobReruns: Rule = {
  id: 'job-reruns',
  severity: 'warning',
  summary: 'A Job that Flux or Argo CD keeps in the cluster has no `ttlSecondsAfterFinished`.',
  consequence: 'it would run again and again',
  *check(snapshot) {
    // A chart's Job is Helm's to create.
    const jobs = snapshot.ofKind('Job.batch').filter((job) => !job.previewedFrom && !asksToBeReplaced(job));
    for (const job of jobs) {
      const violation = expiry(job);
      if (violation && isRestored(snapshot, job)) yield violation;
    }
  },
};

/** What has Argo CD run a Job at every sync. */
function* againstArgoCd(snapshot: Snapshot, job: Job): Iterable<Violation> {
  const applier = applierOf(snapshot, job);
  if (applier.tool !== 'argo-cd') return;
  const hook = argoCdHookOf(job);
  if (hook) yield { resource: job, problem: `is a hook, by ${hook}, which Argo CD runs at every sync`, remedy: 'remove that annotation' };
  if (hasSyncOption(job, applier.by, 'Replace=true')) {
    const remedy = `remove that option from ${SYNC_OPTIONS}, or from the Application`;
    yield { resource: job, problem: 'has the sync option Replace=true, by which Argo CD runs it at every sync', remedy };
  }
}

/** What has Flux leave a changed Job as it is. */
function* againstFlux(snapshot: Snapshot, job: Job): Iterable<Violation> {
  if (applierOf(snapshot, job).tool !== 'flux') return;
  const isAgainst = { [FLUX_FORCE]: /^(?!enabled$)/i, [FLUX_APPLY]: /^(IfNotPresent|Ignore)$/i };
  for (const [key, pattern] of Object.entries(isAgainst)) {
    const value = job.annotations[key];
    if (value === undefined || !pattern.test(value)) continue;
    yield { resource: job, problem: `has ${key}: ${value}, by which Flux never replaces it`, remedy: 'remove that annotation' };
  }
}

export const replacementDefeated: Rule = {
  id: 'replacement-defeated',
  severity: 'error',
  summary: 'A Job under `Replacing` has no `ttlSecondsAfterFinished`, and no annotation that makes it run at every sync or never again.',
  consequence: 'it would not run once for each change, as Replacing.onJobChange asks',
  *check(snapshot) {
    for (const job of snapshot.ofKind('Job.batch').filter(asksToBeReplaced)) {
      const violation = expiry(job);
      if (violation) yield violation;
      yield* againstArgoCd(snapshot, job);
      yield* againstFlux(snapshot, job);
    }
  },
};
