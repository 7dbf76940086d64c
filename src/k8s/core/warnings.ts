import { IConstruct } from 'constructs';
import { AppFinding, contextOf } from './context';
import { CheckDescription, CONSTRUCT_CHECKS, ConstructCheckId } from '../../checks/construct-checks';
import { placedMessage } from '../../checks/finding';

/** A finding about a construct, with the severity that the catalogue gives its id. */
export function findingAt(scope: IConstruct, id: ConstructCheckId, message: string): AppFinding {
  const { severity, fatal }: CheckDescription = CONSTRUCT_CHECKS[id];
  return { scope, id, message, status: severity, fatal, origin: { construct: scope.node.path } };
}

/** Records a finding. Only at synth is it printed, or thrown if its id is an error, so that the user can still acknowledge it. */
export function warn(scope: IConstruct, id: ConstructCheckId, message: string): void {
  contextOf(scope).findings.push(findingAt(scope, id, message));
}

export function acknowledge(scope: IConstruct, id: string, reason: string): void {
  const { acknowledgements } = contextOf(scope);
  const reasons = acknowledgements.get(scope) ?? new Map<string, string>();
  acknowledgements.set(scope, reasons.set(id, reason));
}

/** The reason with which this construct, or one above it, accepted findings with this id. */
export function acknowledgedReason(scope: IConstruct, id: string): string | undefined {
  const { acknowledgements } = contextOf(scope);
  return scope.node.scopes
    .reverse()
    .map((at) => acknowledgements.get(at)?.get(id))
    .find((reason) => reason !== undefined);
}

/** A finding as synth prints it. That of a construct which cannot be acknowledged needs no id. */
export function lineOf(finding: AppFinding): string {
  const needsId = !finding.fatal || finding.resource !== undefined;
  return needsId ? `${placedMessage(finding)} (${finding.id})` : placedMessage(finding);
}

export function printWarnings(root: IConstruct, findings: readonly AppFinding[]): void {
  for (const warning of takeUnprinted(root, findings)) process.stderr.write(`${warning.status}: ${lineOf(warning)}\n`);
}

/** Gives out each warning once in the life of an app, however often it is synthesized, and each unknown that only synth can list. */
export function takeUnprinted(root: IConstruct, findings: readonly AppFinding[]): AppFinding[] {
  const { printedWarnings } = contextOf(root);
  const unprinted: AppFinding[] = [];
  for (const finding of findings.filter(isPrinted)) {
    const line = `${finding.status}: ${lineOf(finding)}`;
    if (!printedWarnings.has(line)) unprinted.push(finding);
    printedWarnings.add(line);
  }
  return unprinted;
}

function isPrinted({ status, isOfPreview, scope, id }: AppFinding): boolean {
  if (status === 'unknown' && isOfPreview) return acknowledgedReason(scope, id) === undefined;
  return status === 'warning';
}
