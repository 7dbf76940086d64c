import { memoize } from './memoize';
import { FRAMEWORK_STRUCTS, STRUCTS } from './structs.generated';

/** What a member holds, where that is structs. */
export interface Nesting {
  readonly struct: string;
  readonly collection?: 'list' | 'map';
}

export interface Struct {
  /** Every member by name, the required ones first. */
  readonly members: ReadonlyMap<string, Nesting | undefined>;
  /** Whether it belongs to cdk8s-plus or the AWS CDK, of which the user may have a version with more members. */
  readonly isOfFramework: boolean;
}

const COLLECTIONS: Record<string, Nesting['collection']> = { '[]': 'list', '{}': 'map' };

/** A struct of the API, by a name such as `k8s.RouteOptions`. The name is not typed, since the table is made from a compile. */
export const structNamed: (name: string) => Struct = memoize((name: string) => {
  const row = STRUCTS[name] ?? FRAMEWORK_STRUCTS[name];
  if (row === undefined) throw new Error(`${name} is not in the table of structs; run "npm run structs"`);
  const members = new Map<string, Nesting | undefined>();
  for (const [, member, struct, brackets] of row.matchAll(/(\w+)(?::([\w.-]+)(\[\]|\{\})?)?/g)) {
    members.set(member, struct ? { struct, collection: COLLECTIONS[brackets] } : undefined);
  }
  return { members, isOfFramework: name in FRAMEWORK_STRUCTS };
});
