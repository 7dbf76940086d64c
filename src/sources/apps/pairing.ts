// Which cluster of an earlier version is which of a later one, and what else is deployed there.
import { clustersOf } from './clusters';
import { neighboursIn, readApps } from './neighbours';
import { listed } from '../../common/wording';
import { App, checkoutOf } from '../../manifest/app';
import { inOrderOfIdentity, Resource } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { InputOptions } from '../input';
import type { Version } from '../versions';

/** One version of one unit. */
export interface UnitVersion extends Version {
  readonly name: string;
  /** Its name from the folder that was read, which the other version may call otherwise. */
  readonly key: string;
}

export interface UnitPair {
  readonly name: string;
  readonly before: Version;
  readonly after: Version;
}

type Likeness = (before: UnitVersion, after: UnitVersion) => boolean;

/** The surest sign comes first. */
const LIKENESSES: readonly Likeness[] = [
  (before, after) => before.key === after.key && shareAnApp(before, after),
  shareAnApp,
  (before, after) => clustersOf([...appsOf(before), ...appsOf(after)]).some((cluster) => spans(cluster, before, after)),
  (before, after) => before.key === after.key,
];

export function appsOf({ snapshot }: Version): readonly App[] {
  return snapshot.facts.apps ?? [];
}

function shareAnApp(before: Version, after: Version): boolean {
  return appsOf(before).some((app) => appsOf(after).some(({ path }) => path === app.path));
}

function spans(cluster: readonly App[], ...versions: Version[]): boolean {
  return versions.every((version) => appsOf(version).some((app) => cluster.includes(app)));
}

/** @param nothing stands for the version that lacks a unit */
export function paired(earlier: readonly UnitVersion[], later: readonly UnitVersion[], nothing: Version): UnitPair[] {
  const partners = new Map<UnitVersion, UnitVersion>();
  const unpaired = new Set(earlier);
  const pair = (before: UnitVersion | undefined, after: UnitVersion): void => {
    if (!before || partners.has(after)) return;
    partners.set(after, before);
    unpaired.delete(before);
  };
  for (const isAlike of LIKENESSES) {
    for (const after of later) {
      const before = [...unpaired].find((one) => isAlike(one, after));
      pair(before, after);
    }
  }
  // An only cluster may have a new path. Among several, one that goes and one that comes are not the same.
  const [before, after] = [earlier, later].map((units) => (units.length === 1 ? units : units.filter((unit) => appsOf(unit).length > 0)));
  if (before.length === 1 && after.length === 1 && unpaired.has(before[0])) pair(before[0], after[0]);

  const pairs = later.map((unit): UnitPair => ({ name: unit.name, before: partners.get(unit) ?? nothing, after: unit }));
  if (isToBePublished(earlier, later)) return pairs.map(asPublished);
  return [...pairs, ...Array.from(unpaired, (unit) => ({ name: unit.name, before: unit, after: nothing }))];
}

/** Whether the later version is only what a synth wrote, and the earlier one a checkout. */
function isToBePublished(earlier: readonly Version[], later: readonly Version[]): boolean {
  const isDeployed = (app: App) => checkoutOf(app) !== undefined;
  const apps = later.flatMap(appsOf);
  return apps.length > 0 && !apps.some(isDeployed) && earlier.flatMap(appsOf).some(isDeployed);
}

/** `publish` replaces the apps that it is given, and leaves all else in the checkout. */
function asPublished({ name, before, after }: UnitPair): UnitPair {
  const isKept = (app: App | undefined) => !appsOf(after).some(({ path }) => path === app?.path);
  const { resources, facts } = before.snapshot;
  const kept = resources.filter(({ app }) => isKept(app));
  const beside = withObjects(after, kept, appsOf(before).filter(isKept));
  const isPartial = facts.isPartial || after.snapshot.facts.isPartial;
  const snapshot = new Snapshot(beside.snapshot.resources, { ...beside.snapshot.facts, applied: facts.applied, isPartial });
  return { name, before, after: { ...beside, snapshot, otherFiles: before.otherFiles } };
}

/**
 * Adds to both versions the rest of a team's or a platform's cluster, as the checkout has it now.
 * @param onDisk the versions whose folders are still there, the more telling first
 */
export function withNeighbours(pair: UnitPair, onDisk: readonly Version[], options: InputOptions): UnitPair {
  const { before, after } = pair;
  const apps = [...appsOf(after), ...appsOf(before)];
  const [checkout] = onDisk.flatMap(appsOf).flatMap((app) => checkoutOf(app) ?? []);
  if (checkout === undefined || !apps.some(({ madeFrom, grants }) => madeFrom || grants.length > 0)) return pair;

  const noted = (version: Version, note: string): Version => ({ ...version, notes: [...version.notes, note] });
  try {
    const neighbours = neighboursIn(checkout, apps);
    if (neighbours.length === 0) return pair;
    const { resources, facts } = readApps(neighbours, options);
    const [earlier, later] = [before, after].map((version) => withObjects(version, resources, facts.apps ?? []));
    const paths = listed(neighbours.map(({ path }) => path));
    return { ...pair, before: earlier, after: noted(later, `judged beside ${paths}, which count as unchanged`) };
  } catch (error) {
    return { ...pair, after: noted(after, `judged without the rest of its cluster, because ${(error as Error).message}`) };
  }
}

function withObjects(version: Version, more: readonly Resource[], apps: readonly App[]): Version {
  const { resources, facts } = version.snapshot;
  return {
    ...version,
    snapshot: new Snapshot(inOrderOfIdentity([...more, ...resources]), { ...facts, apps: [...apps, ...appsOf(version)] }),
  };
}
