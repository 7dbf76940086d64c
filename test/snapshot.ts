import { admit } from '../src/manifest/admit';
import { ClusterFacts, Snapshot } from '../src/manifest/snapshot';
import { StageName } from '../src/manifest/stages';

/** Plain manifests as a snapshot. Each is said to come from a construct with its own name. */
export function snapshotOf(
  manifests: any[],
  facts: ClusterFacts = {},
  stageOf: (manifest: any) => StageName | undefined = () => undefined,
) {
  const entries = manifests.map((manifest) => ({
    manifest: JSON.parse(JSON.stringify(manifest)),
    origin: { construct: [manifest.metadata.namespace, manifest.metadata.name].filter(Boolean).join('/') },
    stage: stageOf(manifest),
    defaultNamespace: 'default',
    assumedScope: 'Cluster' as const,
  }));
  return new Snapshot(admit(entries), facts);
}
