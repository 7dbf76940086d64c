import { Token } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { stop, warn } from './warn';
import { Format } from '../../common/problems';
import { Slip, slipsInOptions, slipsInProps } from '../../common/slips';

/** What VPC and parameter lookups return on the CLI's first pass. Refusing it would keep the real lookup from running. */
const PENDING_LOOKUP = /^([sp]-(12345|67890)$|dummy-value-for-)/;

/** Lets through a value that only CloudFormation or a lookup will know. The handler, or the next pass, checks it then. */
export function orToken(format: Format): Format {
  return (value) => (Token.isUnresolved(value) || PENDING_LOOKUP.test(value) ? undefined : format(value));
}

/** Looks for what would be dropped from a construct's props, and reports it at synth. Call it before any other check. */
export function checkSpelling(construct: IConstruct, struct: string, props: unknown): void {
  reportSlips(construct, slipsInProps(construct.node.path, struct, props));
}

/** Like `checkSpelling`, for the options of a method. */
export function checkOptionSpelling(construct: IConstruct, struct: string, options: unknown): void {
  reportSlips(construct, slipsInOptions(construct.node.path, struct, options));
}

export function reportSlips(scope: IConstruct, slips: readonly Slip[]): void {
  for (const { id, isError, message } of slips) {
    if (isError) stop(scope, id, message);
    else warn(scope, id, message);
  }
}
