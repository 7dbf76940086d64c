import { RuleFinding, runRules } from '../checks/rule';
import { RULES } from '../checks/rules';
import { plaintextSecret } from '../checks/rules/hygiene/plaintext-secret';
import { show } from '../common/problems';
import { annotatedReason } from '../manifest/acknowledgements';
import { FileOrigin } from '../manifest/origin';
import { Snapshot } from '../manifest/snapshot';
import { Input } from '../sources/input';

export type Status = 'error' | 'warning' | 'unknown' | 'acknowledged';

export interface Result extends Omit<RuleFinding, 'status'>, FileOrigin {
  readonly status: Status;
  /** Why it is acknowledged, and whether the object itself says so. */
  readonly acknowledgement?: { readonly reason: string; readonly annotated: boolean };
}

export interface Report {
  readonly input: Input;
  readonly results: readonly Result[];
  readonly counts: Readonly<Record<Status, number>>;
  readonly failed: boolean;
}

/** What fails a check. */
export interface Policy {
  readonly failOn: 'error' | 'warning';
  /** Reasons by rule id. */
  readonly acknowledged: ReadonlyMap<string, string>;
}

export function policyOf(failOn: unknown = 'warning', acknowledgements: readonly (readonly [string, unknown])[] = []): Policy {
  if (failOn !== 'error' && failOn !== 'warning') throw new Error(`cannot fail on ${show(failOn)}; use error or warning`);
  for (const [id, reason] of acknowledgements) {
    const rule = RULES.find((candidate) => candidate.id === id);
    if (!rule) throw new Error(`no check has the id ${show(id)}; use the id at the end of a finding`);
    if (rule.fatal) throw new Error(`${id} cannot be acknowledged, because ${rule.consequence}; mend the objects`);
    if (typeof reason !== 'string' || reason.trim() === '') {
      throw new Error(`${id} is acknowledged without a reason; say why it is acceptable`);
    }
  }
  return { failOn, acknowledged: new Map(acknowledgements as [string, string][]) };
}

/** Runs every rule, and orders the results by file and line. */
export function judge(input: Input, { failOn, acknowledged }: Policy): Report {
  const findings = [...runRules(RULES, input.snapshot), ...runRules([plaintextSecret], new Snapshot(input.partialSecrets))];
  const results = findings.map((finding) => resultOf(finding, acknowledged)).sort(byPlace);
  const counts = { error: 0, warning: 0, unknown: 0, acknowledged: 0 };
  for (const { status } of results) counts[status]++;
  return { input, results, counts, failed: counts.error > 0 || (failOn === 'warning' && counts.warning > 0) };
}

function resultOf(finding: RuleFinding, acknowledged: Policy['acknowledged']): Result {
  const { rule, resource } = finding;
  // All that the command line reads comes from files.
  const result = { ...finding, ...(resource.origin as FileOrigin) };
  const annotated = annotatedReason(resource, rule.id);
  const reason = annotated ?? acknowledged.get(rule.id);
  if (reason === undefined || rule.fatal || finding.status === 'unknown') return result;
  return { ...result, status: 'acknowledged', acknowledgement: { reason, annotated: annotated !== undefined } };
}

function byPlace(one: Result, other: Result): number {
  if (one.file === other.file) return one.line - other.line;
  return one.file < other.file ? -1 : 1;
}
