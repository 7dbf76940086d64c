// The one door: synth, rendered charts and the command line all turn their manifests into resources here.
import { kindOf, Scope, scopesIn } from './kinds';
import { Origin } from './origin';
import { Resource } from './resource';
import { fitSpec } from './shapes';
import { METADATA } from './shapes/common';
import { fit } from './shapes/shape';
import { StageName } from './stages';
import { Data, isPlainObject } from '../common/objects';

/** A manifest with an `apiVersion` and a `kind`, and what its source knows about it. */
export interface Entry {
  readonly manifest: Data;
  readonly origin: Origin;
  readonly stage?: StageName;
  /** Where it goes if it is namespaced and names no namespace. */
  readonly defaultNamespace: string;
  /** What to take it for if it names no namespace, and neither Keelson nor a CRD among the entries knows its kind. */
  readonly assumedScope: Scope;
}

/** One resource for each entry, in order. The namespace is written into the manifest, since Flux refuses an object without one. */
export function admit(entries: readonly Entry[]): Resource[] {
  const scopeOf = scopesIn(entries.map(({ manifest }) => manifest));
  let generatedNames = 0;

  return entries.map((entry): Resource => {
    const { manifest, origin, stage } = entry;
    const kind = kindOf(manifest);
    placeInNamespace(entry, scopeOf(kind));

    const head = fit({ metadata: manifest.metadata }, { metadata: METADATA });
    const body = fitSpec(manifest, kind);
    const metadata = head.value?.metadata ?? {};
    const { namespace, labels = {}, annotations = {}, generateName } = metadata;
    if (!metadata.name && generateName) generatedNames++;
    const name = metadata.name || (generateName ? `${generateName}${generatedNames}` : '');

    const misfits = [...head.misfits, ...body.misfits];
    return { kind, name, namespace, labels, annotations, metadata, spec: body.spec, misfits, manifest, origin, stage };
  });
}

function placeInNamespace({ manifest, defaultNamespace, assumedScope }: Entry, knownScope: Scope | undefined): void {
  manifest.metadata ??= {};
  const { metadata } = manifest;
  if (!isPlainObject(metadata)) return;

  const scope = knownScope ?? (metadata.namespace ? 'Namespaced' : assumedScope);
  if (scope === 'Cluster') delete metadata.namespace;
  else metadata.namespace ||= defaultNamespace;
}
