// Apps share a cluster if one is the other's team, or if both use Flux and their paths share a parent.
import * as fs from 'fs';
import * as path from 'path';
import { groupBy } from '../../common/objects';
import { App, checkoutOf } from '../../manifest/app';
import { isWithin, upwardsFrom } from '../render/tree';

/** The apps of each cluster, with the teams last. */
export function clustersOf<A extends App>(apps: readonly A[]): A[][] {
  const links = new Links();
  for (const app of apps) {
    for (const key of keysOf(app, apps)) links.join(app.path, key);
  }
  const clusters = [...groupBy(apps, (app) => links.rootOf(app.path)).values()].flatMap(withoutRepeats);
  return clusters.map((cluster) => [...cluster.filter((app) => !app.madeFrom), ...cluster.filter((app) => app.madeFrom)]);
}

/** The folder that `flux bootstrap` was given, if the app lies below one. Flux applies all that is there to one cluster. */
export function bootstrapFolderOf(app: App): string | undefined {
  const checkout = checkoutOf(app);
  if (checkout === undefined || !app.usesFlux) return undefined;
  const above = upwardsFrom(path.resolve(app.folder, '..')).filter((folder) => isWithin(folder, path.resolve(checkout)));
  return above.find((folder) => fs.existsSync(path.join(folder, 'flux-system', 'gotk-sync.yaml')));
}

/** The nearest folder that holds all of these, as an absolute path. */
export function folderAround(apps: readonly App[]): string {
  const folders = apps.map(({ folder }) => path.resolve(folder));
  const above = upwardsFrom(folders[0]);
  return above.find((top) => folders.every((folder) => isWithin(folder, top))) ?? above[above.length - 1];
}

/** What an app has in common with others of its cluster. No path has a space, so the kinds of key cannot be confused. */
function keysOf(app: App, all: readonly App[]): string[] {
  // Teams of several clusters may keep their folders side by side, so only its platform tells a team's cluster.
  const platform = platformPathOf(app, all);
  if (platform !== undefined) return [platform];
  if (!app.usesFlux) return [];

  const parent = path.posix.dirname(app.path);
  const bootstrap = bootstrapFolderOf(app);
  const beside = all.filter((other) => path.posix.dirname(other.path) === parent);
  const platformsBeside = [...new Set(beside.flatMap((other) => platformPathOf(other, all) ?? []))];
  return [`below ${parent}`, ...(bootstrap ? [`bootstrapped ${bootstrap}`] : []), ...(platformsBeside.length === 1 ? platformsBeside : [])];
}

/** The present grant counts before the team's copy, which may be stale. */
function platformPathOf(app: App, all: readonly App[]): string | undefined {
  const granting = all.filter(({ grants }) => grants.some((grant) => grant.path === app.path)).map((platform) => platform.path);
  const remembered = app.madeFrom?.platformPath;
  return remembered !== undefined && granting.includes(remembered) ? remembered : (granting[0] ?? remembered);
}

/** Two apps with one path are of two repositories, or are two versions. Each stays with the apps whose folders are nearest to it. */
function withoutRepeats<A extends App>(apps: A[]): A[][] {
  if (new Set(apps.map((app) => app.path)).size === apps.length) return [apps];
  const top = folderAround(apps);
  const branches = groupBy(apps, ({ folder }) => path.relative(top, folder).split(path.sep)[0]);
  if (branches.size === 1) return apps.map((app) => [app]);
  return [...branches.values()].flatMap((branch) => clustersOf(branch));
}

/** Sets of keys that have been joined, directly or through others. */
class Links {
  private readonly parents = new Map<string, string>();

  public rootOf(key: string): string {
    const parent = this.parents.get(key);
    return parent === undefined ? key : this.rootOf(parent);
  }

  public join(one: string, other: string): void {
    const [from, to] = [this.rootOf(one), this.rootOf(other)];
    if (from !== to) this.parents.set(from, to);
  }
}
