// The types of a resource's fields. They are generated from upstream's schemas, and users may leave out any field.
import * as generated from './schema/types.generated';
import { ADD_ON_SPECS, ROLLOUT } from './shapes/add-ons';
import { Typed } from './shapes/shape';

export type * from './schema/types.generated';

type AddOnShapes = typeof ADD_ON_SPECS;
type Specs = generated.Specs & { [ROLLOUT]: generated.ReplicaSetSpec } & { [Kind in keyof AddOnShapes]: Typed<AddOnShapes[Kind]> };

/** The typed fields of a kind. Nothing is known of a kind that has neither a schema nor a shape. */
export type SpecOf<Kind extends string> = Kind extends keyof Specs ? Specs[Kind] : unknown;

export type Labels = Readonly<Record<string, string>>;
