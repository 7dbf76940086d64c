// When a controller takes a Helm release out of the cluster.
import { doomed } from './contents';
import { departures } from './departures';
import { cascades, prunes } from './tools';
import { show } from '../../../common/problems';
import { APPLICATION, HELM_RELEASE } from '../../../manifest/kinds';
import { isKind, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { DeclaredRelease, declaredReleases } from '../../../model/releases';
import { Change, oncePerChange } from '../change';

export interface Uninstall {
  /** As it was. */
  readonly release: DeclaredRelease;
  /** Why a release that stays in the manifests is uninstalled. It is then installed again. */
  readonly cause?: string;
  readonly isRace?: boolean;
}

const KEEPS = /helm\.sh(\/|~1)resource-policy\W+(value\W+)?keep\b/;

/** Whether a release marks all that it installs to be kept, as the first commit of a hand-over has it do. */
export function keepsItsObjects(resource: Resource): boolean {
  if (!isKind(resource, HELM_RELEASE)) return false;
  const { commonMetadata, postRenderers = [] } = resource.spec;
  if (commonMetadata?.annotations?.['helm.sh/resource-policy'] === 'keep') return true;
  const patches = postRenderers.flatMap(({ kustomize }) => kustomize?.patches ?? []);
  return patches.some(
    ({ target, patch = '' }) => target && Object.values(target).every((pattern) => pattern === '.*') && KEEPS.test(patch),
  );
}

const byResource = derived((snapshot) => new Map(declaredReleases(snapshot).map((release) => [release.resource, release])));

export function releaseOf(snapshot: Snapshot, resource: Resource | undefined): DeclaredRelease | undefined {
  return resource && byResource(snapshot).get(resource);
}

export const uninstalls = oncePerChange((change): ReadonlyMap<Resource, Uninstall> => {
  const paired = declaredReleases(change.before).filter(({ resource }) => change.earlier(resource) === resource);
  const found = paired.flatMap((release) => uninstallOf(change, release) ?? []);
  return new Map(found.map((uninstall) => [uninstall.release.resource, uninstall]));
});

function uninstallOf(change: Change, release: DeclaredRelease): Uninstall | undefined {
  const { resource } = release;
  const updated = releaseOf(change.after, change.later(resource));
  if (!doomed(change).has(resource)) {
    const cause = updated && newTarget(release, updated);
    return cause ? { release, cause } : undefined;
  }
  if (!takesObjectsAlong(resource)) return undefined;

  const deletion = departures(change).deletions.get(resource);
  return { release, cause: deletion?.cause, isRace: deletion?.isRace };
}

function takesObjectsAlong(resource: Resource): boolean {
  if (isKind(resource, HELM_RELEASE)) return !resource.spec.suspend;
  return isKind(resource, APPLICATION) && cascades(resource);
}

/** helm-controller uninstalls a release before it installs it under another name or chart. Argo CD prunes what is no longer rendered. */
function newTarget(was: DeclaredRelease, is: DeclaredRelease): string | undefined {
  const { resource } = is;
  if (isKind(resource, HELM_RELEASE) && resource.spec.suspend) return undefined;
  if (isKind(resource, APPLICATION) && !prunes(resource)) return undefined;

  const changesChartInPlace = isKind(resource, HELM_RELEASE) && resource.spec.upgrade?.chartNameChangeStrategy === 'InPlaceUpdate';
  const settings: [name: string, read: (release: DeclaredRelease) => string | undefined][] = [
    ['release name', ({ name }) => name],
    ['target namespace', ({ namespace }) => namespace],
    ['storage namespace', storageNamespaceOf],
    ['chart', ({ chart }) => (changesChartInPlace ? undefined : chart?.replace(/\/+$/, '').split('/').pop())],
  ];
  for (const [name, read] of settings) {
    const [from, to] = [read(was), read(is)];
    if (from && to && from !== to) return `its ${name} changes from ${show(from)} to ${show(to)}`;
  }
  return undefined;
}

function storageNamespaceOf({ resource }: DeclaredRelease): string | undefined {
  return isKind(resource, HELM_RELEASE) ? resource.spec.storageNamespace || resource.namespace : undefined;
}
