import { IConstruct } from 'constructs';
import { appState } from './app-state';
import { Rule } from '../../checks/rule';
import { Cdk8sWarningId } from '../../common/warnings';
import { Snapshot } from '../../manifest/snapshot';

/** Something that a construct noticed about its own props. */
export interface Warning {
  readonly scope: IConstruct;
  readonly id: Cdk8sWarningId;
  readonly message: string;
  /** Whether it stops synth until it is acknowledged. */
  readonly isError?: boolean;
  /** The id of a rule that would say the same of this scope, so that one acknowledgement is enough. */
  readonly replaces?: string;
}

export function warningsOf(scope: IConstruct): Warning[] {
  return appState<Warning[]>(scope, 'warnings', () => []);
}

/** Records a warning. It is printed at synth, so that the user can still acknowledge it. */
export function warn(scope: IConstruct, id: Cdk8sWarningId, message: string): void {
  warningsOf(scope).push({ scope, id, message });
}

/** Like `warn`, for something that stops synth unless it is acknowledged. */
export function stop(scope: IConstruct, id: Cdk8sWarningId, message: string): void {
  warningsOf(scope).push({ scope, id, message, isError: true });
}

/** Checks of the final manifests that, unlike rules, need to know the constructs behind them. */
export function finalChecksOf(scope: IConstruct): Set<(snapshot: Snapshot) => Iterable<Warning>> {
  return appState(scope, 'finalChecks', () => new Set());
}

/** Rules that an app adds to the built-in ones. */
export function appRulesOf(scope: IConstruct): Rule[] {
  return appState<Rule[]>(scope, 'rules', () => []);
}

function acknowledgementsOf(scope: IConstruct): Map<IConstruct, Map<string, string>> {
  return appState(scope, 'acknowledgements', () => new Map());
}

export function acknowledge(scope: IConstruct, id: string, reason: string): void {
  const all = acknowledgementsOf(scope);
  all.set(scope, (all.get(scope) ?? new Map()).set(id, reason));
}

/** The reason with which this construct, or one above it, accepted findings with this id. */
export function acknowledgedReason(scope: IConstruct, id: string): string | undefined {
  const all = acknowledgementsOf(scope);
  return scope.node.scopes
    .reverse()
    .map((at) => all.get(at)?.get(id))
    .find((reason) => reason !== undefined);
}
