// Helm releases that are uninstalled, or left running with nothing to manage them.
import { lossesAmong, withDelay } from './circumstances';
import { successorOf } from './successors';
import { append } from '../../../common/objects';
import { APPLICATION, groupOf, HELM_RELEASE } from '../../../manifest/kinds';
import { describe, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { releasesInstalling } from '../../../model/definitions';
import { derived } from '../../../model/derived';
import { DeclaredRelease } from '../../../model/releases';
import { Change } from '../change';
import { Detected, Detector } from '../effect';
import { doomed, objectsOfRelease } from '../fate/contents';
import { departures } from '../fate/departures';
import { keepsItsObjects, releaseOf, Uninstall, uninstalls } from '../fate/uninstalls';
import { objectList } from '../wording';

const GUIDE = 'docs/guides/release-rename.md';
const FOR_NEW_STAGE_OR_CHART = `to keep its data, follow "Changing a release's stage or chart" in ${GUIDE}`;
const FOR_NEW_NAME = `keep the old name and namespace, or follow "Renaming" in ${GUIDE}`;

export function isRelease(snapshot: Snapshot, resource: Resource): boolean {
  return releaseOf(snapshot, resource) !== undefined;
}

export const uninstalledReleases: Detector = (change) => {
  const deleting = [...uninstalls(change).values()].filter(({ release }) => !keepsItsObjects(release.resource));
  return deleting.map((uninstall) => uninstalled(change, uninstall));
};

export const abandonedReleases: Detector = (change) => {
  const deleted = [...departures(change).deletions.keys()].filter((resource) => isRelease(change.before, resource));
  const abandoned = deleted.filter((resource) => !uninstalls(change).has(resource));
  const handedOver = [...uninstalls(change).keys()].filter(keepsItsObjects);
  return [...abandoned, ...handedOver].map((resource) => withDelay(change, resource, leftRunning(change, resource)));
};

function uninstalled(change: Change, uninstall: Uninstall): Detected {
  const { release } = uninstall;
  const alsoDeleted = objectsOfRelease(change.before, release);
  const details = alsoDeleted.length > 0 ? [`that deletes ${objectList(alsoDeleted)}`, ...lossesAmong(change.before, alsoDeleted)] : [];
  if (alsoDeleted.length === 0) {
    details.push('all that its chart renders is deleted, claims and CRDs too, unless it has helm.sh/resource-policy: keep');
  }
  if (leavesItsNamespace(change, release)) {
    details.push(`but an object whose template names no namespace is left running in ${release.namespace}, where nothing manages it`);
  }
  const dependants = objectsOfItsKinds(change.before).get(release);
  if (dependants) details.push(`if its CRDs are deleted, so are ${objectList(dependants)}`);

  const resource = change.later(release.resource) ?? release.resource;
  const effect = { id: 'release-uninstalled', resource, details, alsoDeleted, ...whatAndHow(change, uninstall) };
  return withDelay(change, release.resource, effect);
}

/** helm-controller looks for such objects in the new target namespace when it uninstalls the old release. */
function leavesItsNamespace(change: Change, { resource, namespace }: DeclaredRelease): boolean {
  const updated = releaseOf(change.after, change.later(resource));
  return resource.kind === HELM_RELEASE && !doomed(change).has(resource) && updated?.namespace !== namespace;
}

function whatAndHow(change: Change, { release: { resource }, cause, isRace }: Uninstall): Pick<Detected, 'outcome' | 'remedy'> {
  if (!cause) {
    const successor = change.later(resource) ? undefined : successorOf(change, resource);
    if (!successor) return { outcome: 'is uninstalled' };
    return { outcome: `is uninstalled, and ${describe(successor)} is installed afresh`, remedy: FOR_NEW_NAME };
  }

  const [was, is] = [releaseOf(change.before, resource), releaseOf(change.after, change.later(resource))];
  const remedy = was?.name === is?.name && was?.namespace === is?.namespace ? FOR_NEW_STAGE_OR_CHART : FOR_NEW_NAME;
  if (resource.kind === APPLICATION) return { outcome: `loses each object that it no longer renders, since ${cause}`, remedy };
  return { outcome: `${isRace ? 'may be' : 'is'} uninstalled and installed afresh, since ${cause}`, remedy };
}

function leftRunning(change: Change, resource: Resource): Detected {
  const updated = change.later(resource);
  const effect = { id: 'release-left-running', resource: updated ?? resource, outcome: whyItKeepsRunning(change, resource) };
  const successor = updated ?? successorOf(change, resource);
  if (successor) return { ...effect, details: [`${describe(successor)} takes over the objects that it renders under the same names`] };
  return { ...effect, remedy: "delete the release's objects by hand once they are no longer needed" };
}

function whyItKeepsRunning(change: Change, resource: Resource): string {
  if (uninstalls(change).has(resource)) return 'is uninstalled, but its objects stay, since it marks them all to be kept';
  const why = resource.kind === APPLICATION ? 'it has no resources finalizer, which cascadeDeletes adds' : 'it is suspended';
  return `is deleted, but its release keeps running, since ${why}`;
}

/** For the releases that are known to install CRDs. */
const objectsOfItsKinds = derived((snapshot): ReadonlyMap<DeclaredRelease, readonly Resource[]> => {
  const objects = new Map<DeclaredRelease, Resource[]>();
  for (const resource of snapshot.resources) {
    const [release] = releasesInstalling(snapshot, groupOf(resource.kind));
    if (release) append(objects, release, resource);
  }
  return objects;
});
