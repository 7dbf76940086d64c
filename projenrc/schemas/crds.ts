// The tables of the kinds whose CRDs are pinned.
import * as fs from 'fs';
import * as yaml from 'js-yaml';
import { merge } from './merge';
import { byPreference, Table } from './table';
import { Data, groupBy } from '../../src/common/objects';
import { asManifest, fromOpenApi } from '../../src/manifest/schema/open-api';
import { KindSchemas } from '../../src/manifest/schema/schema';
import { crdFile, CRDS } from '../upstream';

interface PinnedCrd {
  /** Such as `istio-1.30.3`. */
  readonly release: string;
  readonly spec: Data;
}

/** Istio's kinds are pinned twice. What either release accepts is accepted, and the newer one names the table. */
async function pinnedCrds(): Promise<PinnedCrd[]> {
  const crds: PinnedCrd[] = [];
  for (const upstream of new Set([CRDS.newestIstio, ...Object.values(CRDS)])) {
    const documents = yaml.loadAll(fs.readFileSync(await crdFile(upstream), 'utf8')) as Data[];
    crds.push(...documents.filter(Boolean).map(({ spec }) => ({ release: upstream.file.split('/')[0], spec })));
  }
  crds.forEach(demandMapOfValues);
  return crds;
}

/** The CRD lets a release's values be anything, but helm-controller reads only a map. */
function demandMapOfValues({ spec }: PinnedCrd): void {
  if (spec.names.kind !== 'HelmRelease') return;
  for (const { schema } of spec.versions) schema.openAPIV3Schema.properties.spec.properties.values.type = 'object';
}

function kindSchemas(crds: readonly PinnedCrd[]): KindSchemas {
  const served = crds.flatMap(({ spec }): Data[] => spec.versions).filter((version) => version.served);
  const versions = [...groupBy(served, ({ name }): string => name)]
    .sort(([one], [other]) => byPreference(one, other))
    .map(([name, all]) => [name, { schema: merge(all.map(({ schema }) => asManifest(fromOpenApi(schema.openAPIV3Schema)))) }] as const);
  return { versions: Object.fromEntries(versions), merged: merge(versions.map(([, { schema }]) => schema)) };
}

export async function crdTables(): Promise<Table[]> {
  return [...groupBy(await pinnedCrds(), ({ spec }): string => spec.group)].map(([group, crds]) => {
    const kinds = [...groupBy(crds, ({ spec }): string => spec.names.kind)].map(([kind, ofKind]) => [kind, kindSchemas(ofKind)]);
    return { group, release: crds[0].release.replace(/-v?(?=\d)/, ' '), kinds: Object.fromEntries(kinds) };
  });
}
