import { IConstruct } from 'constructs';
import { inspect } from './inspect';
import { enableChecks } from './plain-app';
import { acknowledge } from './warnings';
import { isOpen } from '../../checks/finding';
import { matching, nonBlank } from '../../common/formats';
import { Problems } from '../../common/problems';

/** Whether a finding stops synth. */
export enum Severity {
  /** Stops synth. */
  ERROR = 'error',
  /** Is printed once to stderr. */
  WARNING = 'warning',
}

/** Something that a construct or a check found. */
export interface Finding {
  /** A readable id, such as `untested-version`. */
  readonly id: string;

  /** Whether it stops synth. */
  readonly severity: Severity;

  /** The path of the construct that it is about. */
  readonly path: string;

  /** What is wrong, what that leads to and how to fix it. */
  readonly message: string;
}

/** Reads and acknowledges the warnings and errors of a construct and everything below it. */
export class Findings {
  /** The findings of a construct, a chart or a whole app. */
  public static of(scope: IConstruct): Findings {
    return new Findings(scope);
  }

  private constructor(private readonly scope: IConstruct) {}

  /**
   * Accepts the findings with this id, so that they neither print nor stop synth.
   *
   * Synth warns if the id does not exist, or is fatal.
   *
   * @param id the id at the end of the message
   * @param reason why the finding is acceptable here, for whoever reads the code next
   */
  public acknowledge(id: string, reason: string): void {
    const problems = new Problems(this.scope.node.path);
    problems.require('id', id, matching(/^[a-z0-9]+(-[a-z0-9]+)*$/, 'the id of a finding, such as untested-version'));
    problems.require('reason', reason, nonBlank);
    problems.throwIfAny();
    acknowledge(this.scope, id, reason);
    enableChecks(this.scope);
  }

  /** Runs the checks, writing and printing nothing, and returns the warnings and all that would stop synth, unless acknowledged. */
  public list(): Finding[] {
    const { findings } = inspect(this.scope.node.root);
    return findings
      .filter((finding) => isOpen(finding) && finding.scope.node.scopes.includes(this.scope))
      .map(({ scope, id, status, message }) => ({
        id,
        severity: status === 'error' ? Severity.ERROR : Severity.WARNING,
        path: scope.node.path,
        message,
      }));
  }
}
