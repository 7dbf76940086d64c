import { applyBaseline, Baseline, BaselineOutcome, snapshotFor } from './baseline';
import { FileFinding, findingsIn } from './unit-findings';
import { suggestionFor } from '../checks/catalogue';
import { acknowledged, Status } from '../checks/finding';
import { acknowledgementOf, RuleFinding } from '../checks/rule';
import { RULES } from '../checks/rules';
import { show } from '../common/problems';
import { Survey } from '../sources/units/unit';

export interface Report {
  readonly input: Survey;
  readonly results: readonly FileFinding[];
  readonly counts: Readonly<Record<Status, number>>;
  readonly failed: boolean;
  readonly baseline?: BaselineOutcome;
}

/** What fails a check. */
export interface Policy {
  readonly failOn: 'error' | 'warning';
  /** Why findings are acceptable, by rule id. */
  readonly reasons: ReadonlyMap<string, string>;
  /** It is applied once, to the findings of the whole run. */
  readonly baseline?: Baseline;
}

export function policyOf(failOn: unknown = 'warning', acknowledgements: readonly (readonly [string, unknown])[] = []): Policy {
  if (failOn !== 'error' && failOn !== 'warning') throw new Error(`cannot fail on ${show(failOn)}; use error or warning`);
  for (const [id, reason] of acknowledgements) {
    const rule = RULES.find((candidate) => candidate.id === id);
    if (!rule) throw new Error(`no check has the id ${show(id)}; ${suggestionFor(id, RULES)}`);
    if (rule.fatal) throw new Error(`${id} cannot be acknowledged, because ${rule.consequence}; mend the objects`);
    if (typeof reason !== 'string' || reason.trim() === '') {
      throw new Error(`${id} is acknowledged without a reason; say why it is acceptable`);
    }
  }
  return { failOn, reasons: new Map(acknowledgements as [string, string][]) };
}

/** Runs every rule, and orders the results by file and line. */
export function reportOf(input: Survey, { failOn, reasons, baseline }: Policy): Report {
  const units = input.units.map((unit) => ({ ...unit, snapshot: snapshotFor(baseline, unit.snapshot) }));
  const settle = (finding: RuleFinding) => acknowledged(finding, acknowledgementOf(finding, reasons.get(finding.id)));
  const { results, outcome } = applyBaseline(baseline, findingsIn({ ...input, units }, settle).sort(byPlace));
  const counts = countsOf(results);
  return { input, results, counts, baseline: outcome, failed: counts.error > 0 || (failOn === 'warning' && counts.warning > 0) };
}

export function countsOf(findings: readonly FileFinding[]): Report['counts'] {
  const counts = { error: 0, warning: 0, unknown: 0, acknowledged: 0 };
  for (const { status } of findings) counts[status]++;
  return counts;
}

function byPlace({ origin: one }: FileFinding, { origin: other }: FileFinding): number {
  if (one.file === other.file) return one.line - other.line;
  return one.file < other.file ? -1 : 1;
}
