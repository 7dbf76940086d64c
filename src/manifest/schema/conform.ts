// Holds a manifest to the schema of its kind and version.
import { fitSchema } from './fit';
import { Flaw, Misfit } from './flaw';
import { isBuiltIn, schemasOf } from './known';
import { asManifest, fromOpenApi } from './open-api';
import { Schema } from './schema';
import { memoize } from '../../common/memoize';
import { Data, groupBy } from '../../common/objects';
import { CRD, kindOf, versionOf } from '../kinds';
import { ADD_ON_SPECS, ROLLOUT } from '../shapes/add-ons';
import { schemaOfShape, Shape } from '../shapes/shape';

/** Kubernetes' own definitions, a CRD that Keelson pins, or one among the manifests. Only a pinned one may differ from the cluster's. */
export type SchemaSource = 'kubernetes' | 'pinned' | 'declared';

export interface Conformed {
  readonly spec: unknown;
  readonly misfits: readonly Misfit[];
  readonly flaws: readonly Flaw[];
  readonly schemaSource?: SchemaSource;
}

interface Judge {
  readonly schema: Schema;
  readonly source: SchemaSource;
}

/** Returns the function that conforms each of these manifests, by the CRDs among them or else by the tables. */
export function conformerFor(manifests: readonly Data[]): (manifest: Data, kind: string) => Conformed {
  const crds = manifests.filter((manifest) => kindOf(manifest) === CRD);
  const definitions = groupBy(crds, ({ spec }) => `${spec?.names?.kind}.${spec?.group}`);
  const judgeOf = memoize((kind: string, apiVersion: string): Judge | undefined => {
    const version = versionOf(apiVersion);
    return declaredSchema(definitions.get(kind) ?? [], version) ?? carriedSchema(kind, version);
  });
  return (manifest, kind) => conform(manifest, judgeOf(kind, manifest.apiVersion), typedSchemaOf(kind));
}

function conform(manifest: Data, judge: Judge | undefined, typed: Schema | undefined): Conformed {
  const judged = judge
    ? fitSchema(manifest, judge.schema, [], { isBuiltIn: judge.source === 'kubernetes' })
    : { value: manifest, misfits: [], flaws: [] };
  const { flaws } = judged;
  const schemaSource = judge?.source;
  if (!typed) return { spec: {}, misfits: judged.misfits, flaws, schemaSource };

  // Rules rely on the types of the kind's newest versions, which need not be those that this one was judged by.
  const retyped = typed === judge?.schema ? undefined : fitSchema(judged.value, typed);
  const value = (retyped ?? judged).value as Data;
  const spec = typed.fields?.spec ? (value.spec ?? {}) : value;
  return { spec, misfits: retyped ? [...judged.misfits, ...retyped.misfits] : judged.misfits, flaws, schemaSource };
}

/** Of two CRDs for one kind, it cannot be told which the cluster has. */
function declaredSchema(crds: readonly Data[], version: string): Judge | undefined {
  if (crds.length !== 1) return undefined;
  const declared = [crds[0].spec?.versions].flat().find((candidate) => candidate?.name === version);
  return declared && { schema: asManifest(fromOpenApi(declared.schema?.openAPIV3Schema)), source: 'declared' };
}

function carriedSchema(kind: string, version: string): Judge | undefined {
  const versions = schemasOf(kind)?.versions ?? {};
  if (!Object.hasOwn(versions, version)) return undefined;
  return { schema: versions[version].schema, source: isBuiltIn(kind) ? 'kubernetes' : 'pinned' };
}

/** The schema that `SpecOf` stands for. */
const typedSchemaOf = memoize((kind: string): Schema | undefined => {
  if (Object.hasOwn(ADD_ON_SPECS, kind)) return schemaOfShape({ spec: (ADD_ON_SPECS as Record<string, Shape>)[kind] });
  return schemasOf(kind === ROLLOUT ? 'ReplicaSet.apps' : kind)?.merged;
});
