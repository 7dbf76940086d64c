// `cdk8s-keelson/refusals`. jsii has no free functions, so projenrc/python/refusals.py does the same in Python.
import * as path from 'path';
import { fileURLToPath } from 'url';
import { isMainThread } from 'worker_threads';
import { isRefusal } from '../common/refusal';

/** What cdk8s and the AWS CDK throw for the validations of all constructs, Keelson's among them, or after printing a report. */
const FAILED_VALIDATION = /^Validation failed( with the following errors:\n|\. )/;
const LIST = /^(\d+ problems|Validation failed with the following errors):\n/;

/**
 * Has a refusal that ends the program print as a list of problems, without a stack trace. Call it before the first construct.
 *
 * A failed validation of cdk8s or the AWS CDK counts too. Other errors, the exit code and a program's own handlers stay as they are.
 */
export function listRefusals(): void {
  if (isMainThread) process.on('uncaughtExceptionMonitor', monitor);
}

/** A monitor changes nothing by itself. If there are two, the second finds the handler of the first. */
function monitor(error: unknown): void {
  const isHandled = process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback();
  const isFailedValidation = error instanceof Error && FAILED_VALIDATION.test(error.message);
  if (isHandled || process.env.KEELSON_TRACE || !(isFailedValidation || isRefusal(error))) return;
  process.once('uncaughtException', () => process.stderr.write(reportOf(error), () => process.exit(1)));
}

function reportOf({ message, stack = '' }: Error): string {
  const problems = LIST.test(message) ? message.split(/\n {2}(?! )/).slice(1) : [message];
  const count = problems.length === 1 ? '1 problem' : `${problems.length} problems`;
  const place = placeInProgram(stack.replace(message, '')) ?? 'the program';
  return `${problems.map((problem) => `error: ${problem}\n`).join('')}\n${count} stopped ${place}. Set KEELSON_TRACE=1 for a stack trace.\n`;
}

/** The innermost file and line that is the user's own. */
function placeInProgram(stack: string): string | undefined {
  const library = path.join(__dirname, '..', path.sep);
  const frames = stack.matchAll(/^\s+at (?:[^/\\]*? \()?(.+):(\d+):\d+\)?$/gm);
  for (const [, source, line] of frames) {
    const file = source.startsWith('file:') ? fileURLToPath(source) : source;
    const isOwn = path.isAbsolute(file) && !file.startsWith(library) && !file.includes('node_modules');
    if (isOwn) return `${path.relative('.', file)}:${line}`;
  }
  return undefined;
}
