// What the cluster deletes along with a Namespace, a CRD or a release.
import { departures } from './departures';
import { isKeptByHelm } from './tools';
import { updates } from './updates';
import { groupBy } from '../../../common/objects';
import { CRD } from '../../../manifest/kinds';
import { isKind, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { kindDefinedBy } from '../../../model/definitions';
import { derived } from '../../../model/derived';
import { impliedGateways } from '../../../model/gateway-chart';
import { DeclaredRelease } from '../../../model/releases';
import { oncePerChange } from '../change';

const byNamespace = derived((snapshot) => groupBy(snapshot.resources, ({ namespace }) => namespace));

/** The objects in a Namespace, or of a CRD's kind. No mark keeps them once that is deleted. */
export function contentsOf(snapshot: Snapshot, resource: Resource): readonly Resource[] {
  if (resource.kind === 'Namespace') return byNamespace(snapshot).get(resource.name) ?? [];
  return isKind(resource, CRD) ? snapshot.ofKind(kindDefinedBy(resource)) : [];
}

/** All of the old objects that are deleted, whether by their tool or with their Namespace or CRD. */
export const doomed = oncePerChange((change): ReadonlySet<Resource> => {
  const deleted = [...departures(change).deletions.keys(), ...updates(change).forced.map(({ before }) => before)];
  return new Set([...deleted, ...deleted.flatMap((resource) => contentsOf(change.before, resource))]);
});

/** For each Namespace and CRD that is deleted for good, the objects that still need it. */
export const homeless = oncePerChange((change): ReadonlyMap<Resource, readonly Resource[]> => {
  const gone = [...departures(change).deletions.keys()].filter((resource) => !change.later(resource));
  const needed = gone.filter((resource) => contentsOf(change.after, resource).length > 0);
  return new Map(needed.map((resource) => [resource, contentsOf(change.after, resource)]));
});

/** Helm annotates what it has installed. In what it has only rendered, the usual labels tell. */
function releaseNameOn({ annotations, labels }: Resource): string | undefined {
  const isRendered = labels['app.kubernetes.io/managed-by'] === 'Helm';
  return annotations['meta.helm.sh/release-name'] ?? (isRendered ? labels['app.kubernetes.io/instance'] : undefined);
}

const byRelease = derived((snapshot) =>
  groupBy(snapshot.resources, (resource) => `${resource.namespace ?? ''}/${releaseNameOn(resource) ?? ''}`),
);

const gatewaysByRelease = derived((snapshot) => new Map(impliedGateways(snapshot).map((gateway) => [gateway.release, gateway])));

/** The objects of a release that are in sight, without those that Helm keeps. */
export function objectsOfRelease(snapshot: Snapshot, release: DeclaredRelease): Resource[] {
  const gateway = gatewaysByRelease(snapshot).get(release);
  const implied = gateway ? [gateway.service, gateway.deployment] : [];
  const rendered = [release.namespace, ''].flatMap((namespace) => byRelease(snapshot).get(`${namespace}/${release.name}`) ?? []);
  return [...implied, ...rendered.filter((resource) => resource !== release.resource && !isKeptByHelm(resource))];
}
