import { IConstruct } from 'constructs';
import { AppFinding, contextOf } from './context';
import { enableChecks } from './plain-app';
import { findingAt } from './warnings';
import { Slip, slipsInOptions, slipsInProps } from '../../common/slips';

/** Looks for what would be dropped from a construct's props, and reports it at synth. Call it before any other check. */
export function checkSpelling(construct: IConstruct, struct: string, props: unknown): void {
  reportSlips(construct, slipsInProps(construct.node.path, struct, props));
}

/** Like `checkSpelling`, for the options of a method. `where` is what the method gives its `Problems`. */
export function checkOptionSpelling(construct: IConstruct, struct: string, options: unknown, where: string = construct.node.path): void {
  reportSlips(construct, slipsInOptions(where, struct, options));
}

/** Like `checkSpelling`, for a subclass that reads its props before it calls `super`, when its construct does not exist yet. */
export function checkSpellingFirst(scope: IConstruct, id: string, struct: string, props: unknown): void {
  const slips = slipsInProps([scope.node.path, id].filter(Boolean).join('/'), struct, props);
  if (slips.length === 0) return;
  enableChecks(scope);
  contextOf(scope).finalChecks.add(() => {
    const construct = scope.node.tryFindChild(id);
    if (!construct) return [];
    // The base class has reported those in the props that it shares.
    const reported = contextOf(scope).findings.filter((finding) => finding.scope === construct);
    return slips.filter((slip) => !reported.some(({ message }) => message === slip.message)).map((slip) => findingOf(construct, slip));
  });
}

export function reportSlips(scope: IConstruct, slips: readonly Slip[]): void {
  if (slips.length === 0) return;
  contextOf(scope).findings.push(...slips.map((slip) => findingOf(scope, slip)));
  // The construct may add no object.
  enableChecks(scope);
}

function findingOf(scope: IConstruct, { id, message, isError }: Slip): AppFinding {
  return { ...findingAt(scope, id, message), status: isError ? 'error' : 'warning' };
}
