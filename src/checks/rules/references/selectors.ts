// Selectors that may well select nothing for a while, so that only a slip is reported.
import { nearMatch } from '../../../common/near-match';
import { NETWORK_POLICY } from '../../../manifest/kinds';
import { Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Labels } from '../../../manifest/types';
import { derived } from '../../../model/derived';
import { blindSpot } from '../../../model/sight';
import { workloadsIn } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

function pairsOf(labels: Labels): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}: ${value}`);
}

const podLabelsIn = derived(
  (snapshot, namespace: string | undefined) => new Set(workloadsIn(snapshot, namespace).flatMap(({ labels }) => pairsOf(labels))),
);

/** `version: v2` is one slip from `version: v1`, and is just what a canary's pods will have. */
function hasSameDigits(one: string, other: string): boolean {
  return one.replace(/\D/g, '') === other.replace(/\D/g, '');
}

function* slipsIn(snapshot: Snapshot, resource: Resource, wanted: Labels | undefined): Iterable<Violation> {
  if (!wanted || workloadsIn(snapshot, resource.namespace, wanted).length > 0) return;
  const known = podLabelsIn(snapshot, resource.namespace);
  for (const pair of pairsOf(wanted).filter((one) => !known.has(one))) {
    const near = nearMatch(pair, known);
    if (!near || !hasSameDigits(pair, near)) continue;
    const doubt = blindSpot(snapshot, 'Pod', resource.namespace);
    yield { resource, doubt, problem: `selects ${pair}, which no pod in ${resource.namespace} has`, remedy: `write ${near}` };
  }
}

export const misspeltSelector: Rule = {
  id: 'misspelt-selector',
  severity: 'warning',
  summary: 'No NetworkPolicy or PodDisruptionBudget selects nothing because of a typo in a label.',
  consequence: 'it would apply to no pod',
  *check(snapshot) {
    for (const policy of snapshot.ofKind(NETWORK_POLICY)) yield* slipsIn(snapshot, policy, policy.spec.podSelector?.matchLabels);
    for (const budget of snapshot.ofKind('PodDisruptionBudget.policy')) yield* slipsIn(snapshot, budget, budget.spec.selector?.matchLabels);
  },
};
