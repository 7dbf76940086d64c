/** What an API says of one field. It is the part of OpenAPI that the API server enforces, less CEL. */
export interface Schema {
  readonly type: FieldType;
  /** A map's named fields. */
  readonly fields?: Readonly<Record<string, Schema>>;
  /** A map's other keys. Without this, they are unknown fields. */
  readonly others?: Schema;
  /** A list's items. */
  readonly items?: Schema;
  readonly required?: readonly string[];
  /** The named fields that only some versions of Kubernetes have. */
  readonly spans?: Readonly<Record<string, Span>>;
  readonly limits?: Limits;
}

export type FieldType = 'any' | 'text' | 'integer' | 'number' | 'flag' | 'integerOrText' | 'quantity' | 'list' | 'map';

/** Minor versions of Kubernetes. An end is left out where it lies beyond the tables. */
export interface Span {
  readonly addedIn?: number;
  readonly removedIn?: number;
}

/** What a value must satisfy, apart from its type. */
export interface Limits {
  readonly allowed?: readonly unknown[];
  readonly pattern?: Pattern;
  readonly isBase64?: boolean;
  readonly minimum?: number;
  readonly maximum?: number;
  /** Of characters, items or keys. */
  readonly minSize?: number;
  readonly maxSize?: number;
  /** The fields that tell a list's items apart. If there are none, the whole item does. */
  readonly uniqueBy?: readonly string[];
  readonly presence?: Presence;
}

export interface Pattern {
  readonly source: string;
  test(text: string): boolean;
}

/** Which of a map's fields may stand together. Every part must hold. */
export interface Presence {
  readonly required?: readonly string[];
  readonly not?: Presence;
  readonly allOf?: readonly Presence[];
  readonly anyOf?: readonly Presence[];
  readonly oneOf?: readonly Presence[];
}

/** The schemas of one kind. Each describes a whole manifest, and leaves its `metadata` and `status` alone. */
export interface KindSchemas {
  /** Newest first. */
  readonly versions: Readonly<Record<string, Span & { readonly schema: Schema }>>;
  /** The versions together. The type of a resource's `spec` was generated from this. */
  readonly merged: Schema;
}

/** An API group whose schemas were generated. */
export interface Group {
  /** `Kubernetes`, or the release that the CRDs were taken from, such as `Istio 1.30.3`. */
  readonly release: string;
  readonly kinds: readonly string[];
  load(): Readonly<Record<string, KindSchemas>>;
}

export const ANY: Schema = { type: 'any' };
export const TEXT: Schema = { type: 'text' };
export const INTEGER: Schema = { type: 'integer' };
export const INT32: Schema = { type: 'integer', limits: { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 } };
export const NUMBER: Schema = { type: 'number' };
export const FLAG: Schema = { type: 'flag' };
export const INTEGER_OR_TEXT: Schema = { type: 'integerOrText' };
export const QUANTITY: Schema = { type: 'quantity' };
export const ANY_MAP: Schema = { type: 'map', others: ANY };
