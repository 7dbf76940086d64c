// The findings of `keelson check` that a change brings.
import { acknowledged, isOpen } from '../../../checks/finding';
import { acknowledgementOf, Rule, RuleFinding, runRules } from '../../../checks/rule';
import { RULES } from '../../../checks/rules';
import { groupBy } from '../../../common/objects';
import { identityOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Change } from '../change';

/** The places of cited objects, and positions in lists. Both move while a problem stays what it is. */
const PLACE = / \[(?:(?! \[).)*?:\d+\]|\[\d+\]/g;

export function newFindings({ before, after, reasons }: Change): RuleFinding[] {
  const openIn = (snapshot: Snapshot, rules: readonly Rule[]): RuleFinding[] =>
    runRules(rules, snapshot)
      .map((finding) => acknowledged(finding, acknowledgementOf(finding, reasons.get(finding.id))))
      .filter(isOpen);

  const later = openIn(after, RULES);
  // A rule that finds nothing now has found nothing new, so most need not run twice.
  const earlier = groupBy(openIn(before, [...new Set(later.map(({ rule }) => rule))]), keyOf);
  return [...groupBy(later, keyOf)].flatMap(([key, alike]) => alike.slice(earlier.get(key)?.length ?? 0));
}

function keyOf({ id, resource, problem }: RuleFinding): string {
  return `${id} ${identityOf(resource)} ${problem.replace(PLACE, '')}`;
}
