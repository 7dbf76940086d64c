import { Input } from './input';
import { annotatedReason } from '../checks/acknowledgements';
import { Platform } from '../checks/platform';
import { RuleFinding, runRules } from '../checks/rule';
import { RULES } from '../checks/rules';
import { plaintextSecret } from '../checks/rules/hygiene/plaintext-secret';
import { show } from '../common/problems';

export type Status = 'error' | 'warning' | 'unknown' | 'acknowledged';

export interface Result extends RuleFinding {
  readonly status: Status;
  readonly file: string;
  readonly line: number;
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
  const counts = { error: 0, warning: 0, unknown: 0, acknowledged: 0 };
  const findings = [...runRules(RULES, input.platform), ...runRules([plaintextSecret], new Platform(input.partialSecrets))];
  const results = findings.map((finding): Result => {
    const {
      rule,
      resource: { origin },
      unknown,
    } = finding;
    const annotated = annotatedReason(input.platform, finding);
    const reason = unknown || rule.fatal ? undefined : (annotated ?? acknowledged.get(rule.id));
    const status = unknown ? 'unknown' : reason ? 'acknowledged' : rule.severity;
    counts[status]++;
    const colon = origin.lastIndexOf(':');
    const acknowledgement = reason ? { reason, annotated: annotated !== undefined } : undefined;
    return { ...finding, status, acknowledgement, file: origin.slice(0, colon), line: Number(origin.slice(colon + 1)) };
  });
  results.sort((one, other) => (one.file === other.file ? one.line - other.line : one.file < other.file ? -1 : 1));
  return { input, results, counts, failed: counts.error > 0 || (failOn === 'warning' && counts.warning > 0) };
}
