// A preview is what a release's chart renders at synth, for the checks alone. A controller in the cluster renders it again.
import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { contextOf, Preview } from './context';
import { RenderedObject, Rendering } from './render';
import { admit, Entry } from '../../manifest/admit';
import { Resource } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';

/** What the chart of a release renders, if the release asks for that. Call it only at synth. */
export function previewOf(release: ApiObject): Preview | undefined {
  const previewer = contextOf(release).previewers.get(release);
  if (!previewer) return undefined;
  const rendering = Rendering.of(release);
  const { previews } = rendering.look;
  if (!previews.has(release)) previews.set(release, previewer(rendering.resourceOf(release)));
  return previews.get(release);
}

/** These resources, and those that the previews of the releases among them add. Each of the latter has its release's `object`. */
export function withPreviews(scope: IConstruct, resources: readonly RenderedObject[]): readonly RenderedObject[] {
  const { previewers } = contextOf(scope);
  if (previewers.size === 0) return resources;

  const declared: RenderedObject[] = [];
  const added: { release: RenderedObject; entry: Entry }[] = [];
  for (const resource of resources) {
    const preview = previewers.has(resource.object) ? previewOf(resource.object) : undefined;
    if (!preview?.manifests) {
      declared.push(resource);
      continue;
    }
    const release = { ...resource, isPreviewed: true };
    declared.push(release);
    for (const manifest of preview.manifests) added.push({ release, entry: entryIn(release, preview, manifest) });
  }

  // Together, so that the CRDs of one chart give the scope and the schema of another's objects.
  const admitted = admit(added.map(({ entry }) => entry));
  const previewed = admitted.map((resource, index) => {
    const { release } = added[index];
    return { ...resource, object: release.object, previewedFrom: release };
  });
  return [...declared, ...previewed];
}

function entryIn({ origin, stage }: Resource, { namespace }: Preview, manifest: Entry['manifest']): Entry {
  return { manifest, origin, stage, defaultNamespace: namespace, assumedScope: 'Namespaced' };
}

/** The objects that the previews of an app's releases add. Call it only at synth. */
export function previewedObjects(scope: IConstruct): Snapshot {
  const rendering = Rendering.of(scope);
  if (!rendering.look.previewed) {
    const { previewers } = contextOf(scope);
    const objects = previewers.size === 0 ? [] : rendering.objects.filter((object) => previewers.has(object));
    const releases = objects.map((object) => ({ ...rendering.resourceOf(object), object }));
    rendering.look.previewed = new Snapshot(withPreviews(scope, releases).filter(({ previewedFrom }) => previewedFrom));
  }
  return rendering.look.previewed;
}
