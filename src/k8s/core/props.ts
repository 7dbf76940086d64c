import { IConstruct } from 'constructs';
import { ownObjectsOf } from './own-objects';
import { finalChecksOf, warningsOf } from './warnings';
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
  finalChecksOf(scope).add(() => {
    const construct = scope.node.tryFindChild(id);
    if (!construct) return [];
    // The base class has reported those in the props that it shares.
    const reported = warningsOf(scope).filter((warning) => warning.scope === construct);
    return slips.filter((slip) => !reported.some(({ message }) => message === slip.message)).map((slip) => ({ ...slip, scope: construct }));
  });
}

export function reportSlips(scope: IConstruct, slips: readonly Slip[]): void {
  if (slips.length === 0) return;
  warningsOf(scope).push(...slips.map((slip) => ({ ...slip, scope })));
  // This starts the checks in an ordinary App, even if the construct adds no object.
  ownObjectsOf(scope).changed();
}
