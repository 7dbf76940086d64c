import { Schema, Span } from './schema';

export type FieldPath = readonly (string | number)[];

/** A field of the wrong type. It never holds the value, which may be a secret. */
export interface Misfit {
  readonly path: FieldPath;
  readonly problem: string;
  readonly remedy: string;
}

/** Any other way in which a field departs from its schema. Whether that matters can depend on the cluster, so rules decide. */
export type Flaw = { readonly path: FieldPath } & FlawDetail;

export type FlawDetail =
  | { readonly type: 'unknown-field'; readonly parent: Schema; readonly grandparent?: Schema }
  | { readonly type: 'versioned-field'; readonly span: Span }
  | { readonly type: 'missing-field' }
  | { readonly type: 'unlisted-value'; readonly value: unknown; readonly allowed: readonly unknown[] }
  | { readonly type: 'invalid-value'; readonly value?: unknown; readonly problem: string; readonly remedy: string };
