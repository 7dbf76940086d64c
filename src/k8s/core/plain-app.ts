// A plain `App` knows nothing of the checks, and the only hook that cdk8s has in its synth is validation. So a validation on the
// root runs the checks over Keelson's own objects, which catches two entrypoints that claim one host there too.
import { IConstruct } from 'constructs';
import { AppFinding, contextOf } from './context';
import { inspect } from './inspect';
import { lineOf, printWarnings } from './warnings';

/** Makes sure that synth runs the checks. A `GitOpsApp` does so itself. */
export function enableChecks(scope: IConstruct): void {
  const context = contextOf(scope);
  if (context.cluster || context.isChecked) return;
  context.isChecked = true;
  const { root } = scope.node;
  root.node.addValidation({ validate: () => validate(root) });
}

function validate(root: IConstruct): string[] {
  const { isInspecting, rendering } = contextOf(root);
  if (isInspecting) return [];

  const { synth, synthYaml, constructor: appClass } = Object.getPrototypeOf(root);
  const isForApp = isRunning(synth) || isRunning(synthYaml);
  const isForChart = isRunning(appClass._synthChart);
  // Within one synth, cdk8s validates the whole app and then does so again for every chart. Only a chart's own toJson could add to it.
  if (isForApp && isForChart && rendering?.constructs.length === root.node.findAll().length) return [];

  const { findings } = inspect(root, 'validation');
  if (isForApp || isForChart) printWarnings(root, findings);
  return findings.filter((finding) => finding.status === 'error' && !isReportedByCdk8s(finding)).map(lineOf);
}

function isReportedByCdk8s({ id, resource }: AppFinding): boolean {
  return resource === undefined && (id === 'invalid-construct' || id === 'unrenderable-object');
}

/**
 * Whether a function is on the call stack, since cdk8s does not tell a validation why it is called. Wrapping `synth` would
 * not do: a call from Python goes straight to the prototype.
 */
function isRunning(method: unknown): boolean {
  if (typeof method !== 'function') return false;
  const limit = Error.stackTraceLimit;
  const trace: { stack?: string } = {};
  Error.stackTraceLimit = 1;
  // This keeps only the frames below the function, so none if it is not running.
  Error.captureStackTrace(trace, method);
  Error.stackTraceLimit = limit;
  return String(trace.stack).trim().includes('\n');
}
