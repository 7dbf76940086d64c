import { cite, describe } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Claim, consumersOf, LateBinding, lateBindingOf } from '../../../model/late-binding';
import { declaredReleases } from '../../../model/releases';
import { blindSpot } from '../../../model/sight';
import { appliedObjectOf, areOfOneApp, comesAfter, earliestOf, isAwaited, stepOf } from '../../../model/stage-order';
import { CLAIM } from '../../../model/supplies';
import { Doubt } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';

/** A chart may name a claim in its own defaults. */
function doubtFromReleases(snapshot: Snapshot, claim: Claim): Doubt | undefined {
  const unseen = declaredReleases(snapshot).find(({ namespace, resource }) => {
    return namespace === claim.namespace && !resource.isPreviewed && !comesAfter(snapshot, resource, claim);
  });
  return unseen && { because: `a pod of the Helm release ${unseen.name} may use it sooner; render that with renderForChecks` };
}

function violationOf(snapshot: Snapshot, claim: Claim, { className, doubt }: LateBinding): Violation | undefined {
  const waits = `is in the stage ${stepOf(snapshot, claim)} and is bound by ${className} only when a pod uses it`;
  const first = earliestOf(snapshot, consumersOf(snapshot, claim));
  if (first) {
    if (!comesAfter(snapshot, first, claim)) return undefined;
    const step = stepOf(snapshot, first);
    const wanted = areOfOneApp(first, claim) ? `${step} with Staging.assign` : "the team's app";
    return {
      resource: claim,
      problem: `${waits}, but ${cite(first)} comes only in ${step}`,
      remedy: `move ${claim.previewedFrom ? describe(appliedObjectOf(claim)) : 'it'} to ${wanted}`,
      doubt: doubtFromReleases(snapshot, claim) ?? doubt,
    };
  }

  // No stage waits for the last one, so only what is certain is worth saying there.
  if (claim.stage === 'apps' && (doubt ?? blindSpot(snapshot, 'Pod', claim.namespace))) return undefined;
  return {
    resource: claim,
    problem: `${waits}, and no pod here does`,
    remedy: 'put it in the stage of the pods that use it, and commit it with them',
    doubt: doubtFromReleases(snapshot, claim) ?? doubt ?? { because: 'a pod from elsewhere may use it', isSlight: true },
  };
}

export const claimBeforePods: Rule = {
  id: 'claim-before-pods',
  severity: 'error',
  summary:
    'Under Flux and Argo CD, a volume claim whose class has `WaitForFirstConsumer` is not in an earlier stage than the first pod that uses it.',
  consequence: 'its stage would wait for ever for it to be bound',
  *check(snapshot) {
    for (const claim of snapshot.ofKind(CLAIM).filter((one) => isAwaited(snapshot, one))) {
      const binding = lateBindingOf(snapshot, claim);
      const violation = binding && violationOf(snapshot, claim, binding);
      if (violation) yield violation;
    }
  },
};
