import { Application, appliedByApplication, appliedByKustomization, Kustomization, KUSTOMIZATION } from './applied';
import { derived } from './derived';
import { APPLICATION } from '../manifest/kinds';
import { Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

/** What puts an object into the cluster. `script` is the `apply.sh` of a rendered output. */
export type Applier =
  | { readonly tool: 'flux'; readonly by: Kustomization }
  | { readonly tool: 'argo-cd'; readonly by: Application }
  | { readonly tool: 'script' }
  | { readonly tool: 'unknown' };

const appliers = derived((snapshot): ReadonlyMap<Resource, Applier> => {
  const found = new Map<Resource, Applier>();
  for (const by of snapshot.ofKind(KUSTOMIZATION)) {
    for (const resource of appliedByKustomization(snapshot, by)) found.set(resource, { tool: 'flux', by });
  }
  for (const by of snapshot.ofKind(APPLICATION)) {
    for (const resource of appliedByApplication(snapshot, by)) found.set(resource, { tool: 'argo-cd', by });
  }
  return found;
});

export function applierOf(snapshot: Snapshot, resource: Resource): Applier {
  const applier = appliers(snapshot).get(resource);
  if (applier) return applier;
  // A part of a repository may lack the root, which tells the tool.
  return { tool: resource.stage && !snapshot.facts.isPartial ? 'script' : 'unknown' };
}
