import { Origin, originText } from '../manifest/origin';

/** An error or a warning is open. `unknown` is neither a pass nor a failure. */
export type Status = 'error' | 'warning' | 'unknown' | 'acknowledged';

/** Anything that Keelson reports of an app or of manifests, whether a rule, a construct or synth itself found it. */
export interface Finding {
  /** An id in the catalogue, or the name of a guardrail. */
  readonly id: string;
  readonly status: Status;
  readonly origin: Origin;
  /** What is wrong, what that leads to and how to mend it. */
  readonly message: string;
  /** Set where no correct output exists, so that no acknowledgement counts. */
  readonly fatal?: boolean;
  /** Set with the status `acknowledged`. */
  readonly acknowledgement?: Acknowledgement;
}

export interface Acknowledgement {
  readonly reason: string;
  /** Whether the object itself says so. */
  readonly annotated: boolean;
}

export function isOpen({ status }: Finding): boolean {
  return status === 'error' || status === 'warning';
}

/** The finding as it stands after an acknowledgement, if there is one. */
export function acknowledged<F extends Finding>(finding: F, acknowledgement: Acknowledgement | undefined): F {
  if (!acknowledgement || finding.fatal || !isOpen(finding)) return finding;
  return { ...finding, status: 'acknowledged', acknowledgement };
}

/** The message after the place that it is about. */
export function placedMessage({ origin, message }: Finding): string {
  return `[${originText(origin) || 'app'}] ${message}`;
}
