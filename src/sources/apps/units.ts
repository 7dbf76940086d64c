// Makes a unit of each cluster that has Keelson's apps, with whatever else is deployed there. No app is ever built with kustomize.
import * as path from 'path';
import { bootstrapFolderOf, folderAround } from './clusters';
import { FoundApp } from './find';
import { OwnOutput } from './own-output';
import { LEDGER_FILE } from '../../common/ledger';
import { uniqueBy } from '../../common/objects';
import { checkoutOf } from '../../manifest/app';
import { Snapshot } from '../../manifest/snapshot';
import { IS_SYNTHESIZED } from '../render/kustomization';
import { Gap, joined, Rendering, Sourced } from '../render/rendering';
import { isWithin, Tree } from '../render/tree';
import { Draft } from '../units/assemble';
import { HOME, keyOf, Reach } from '../units/follow';
import { grouped } from '../units/grouping';
import { Grown, Seed } from '../units/seeds';
import { Unit } from '../units/unit';

interface Cluster {
  readonly apps: readonly FoundApp[];
  /** The real paths of the apps' folders. */
  readonly folders: readonly string[];
  /** What stands for it among the inputs of a rendering: a ledger, which no kustomization lists. */
  readonly mark: string;
  /** The folder of which Flux applies everything, if the apps lie at their paths. */
  readonly home?: string;
}

export class ClusterUnits {
  private readonly clusters: readonly Cluster[];
  private readonly byFolder: ReadonlyMap<string, FoundApp>;

  constructor(
    private readonly own: OwnOutput,
    private readonly tree: Tree,
  ) {
    this.byFolder = new Map(own.apps.map((app) => [tree.pathOf(app.folder), app]));
    this.clusters = own.clusters.map((apps) => {
      const [home] = apps.flatMap((app) => homeOf(app) ?? []);
      const folders = apps.map(({ folder }) => tree.pathOf(folder));
      return { apps, folders, mark: path.join(folders[0], LEDGER_FILE), home: home && tree.pathOf(home) };
    });
  }

  /** A stage may apply a folder or a chart that is written by hand. What applies the stages is not followed, since those are read already. */
  public get seeds(): Seed[] {
    return this.clusters.map((cluster) => ({
      kind: 'cluster',
      folder: this.folderOf(cluster),
      marks: [cluster.mark],
      render: () => ({ objects: this.objectsOf(cluster).filter(({ place }) => place?.stage), inputs: [cluster.mark], gaps: [] }),
    }));
  }

  /** Joins each cluster with the seeds that apply it, and with those that lie in its home. */
  public joinedWithApps(grown: readonly Grown[], defaultNamespace: string): Grown[] {
    if (this.clusters.length === 0) return [...grown];
    const seedOf = (cluster: Cluster) => grown.find(({ marks }) => marks[0] === cluster.mark)!;
    const others = grown.filter(({ marks }) => !this.clusters.some(({ mark }) => mark === marks[0]));
    const hosts = others.filter((seed) => this.clusters.some((cluster) => this.targetsIn(seed, cluster).length > 0));
    const rest = others.filter((seed) => !hosts.includes(seed));

    const left = new Set(rest);
    const results = new Map(hosts.map((host) => [host, host]));
    for (const cluster of this.clusters) {
      const ownHosts = hosts.filter((host) => this.targetsIn(host, cluster).length > 0);
      // What a bootstrap does not lead to is not applied.
      const guests = ownHosts.some(({ kind }) => kind === 'cluster') ? [] : this.guestsOf(cluster, rest, defaultNamespace);
      for (const guest of guests) left.delete(guest);

      const seed = seedOf(cluster);
      const whole = [this.remainderOf(cluster), ...guests.map(({ reach }) => reach)].reduce((all, one) => added(all, one), seed.reach);
      if (ownHosts.length === 0) results.set(seed, { ...seed, reach: whole });
      for (const host of ownHosts) {
        const reach = this.targetsIn(host, cluster).reduce((all, target) => added(all, whole, target), results.get(host)!.reach);
        results.set(host, { ...host, kind: 'cluster', reach });
      }
    }
    return [...Array.from(results.values(), (seed) => ({ ...seed, reach: this.tidied(seed.reach) })), ...left];
  }

  /** Tells a unit which apps it has. */
  public withApps(unit: Unit, { inputs }: Draft): Unit {
    const taken = new Set(inputs);
    const apps = this.clusters.flatMap((cluster) => (taken.has(cluster.mark) ? cluster.apps : []));
    if (apps.length === 0) return unit;
    const { resources, facts } = unit.snapshot;
    const isPartial = facts.isPartial || apps.some((app) => !this.own.isWhole(app));
    return {
      ...unit,
      snapshot: new Snapshot(resources, { ...facts, apps, appsOfAllUnits: this.own.apps, isPartial }),
      notes: [...unit.notes, ...this.notesOn(apps)],
    };
  }

  public notesOn(apps: readonly FoundApp[] = this.own.apps): string[] {
    const parts = apps.filter((app) => !this.own.isWhole(app));
    return parts.map(({ folder }) => `only part of ${folder} was read, so nothing can be called absent from its cluster`);
  }

  /** A cluster is named after the folder that holds its apps and no other cluster's, or else after its first app. */
  private folderOf(cluster: Cluster): string {
    const { apps, folders, home } = cluster;
    const platforms = apps.filter(({ madeFrom }) => !madeFrom);
    const around = this.tree.pathOf(folderAround(platforms.length > 0 ? platforms : apps));
    const foreign = this.clusters.filter((other) => other !== cluster).flatMap((other) => other.folders);
    const isOwn = (folder: string) => !foreign.some((one) => isWithin(one, folder));
    return [...(home ? [home] : []), around].find(isOwn) ?? folders[0];
  }

  private objectsOf({ apps }: Cluster): Sourced[] {
    const files = apps.flatMap((app) => this.own.filesOf(app));
    return files.flatMap(({ file, place }) => this.objectsIn(file).map((object) => ({ ...object, place })));
  }

  /** A file that was named or synthesized is no template, whatever text its objects hold. */
  private objectsIn(file: string): readonly Sourced[] {
    const real = this.tree.pathOf(file);
    const written = this.tree.writtenIn(real);
    return written.length > 0 ? written : this.tree.objectsIn(real);
  }

  /** What the cluster's seed leaves out: the objects that apply the stages, and the files that were named for it. */
  private remainderOf(cluster: Cluster): Reach {
    const named = this.own.named.filter(({ file }) => {
      const housing = this.clusters.filter((one) => isInHome(this.tree.pathOf(file), one));
      return housing.length === 0 || housing.includes(cluster);
    });
    const objects = [...this.objectsOf(cluster).filter(({ place }) => !place?.stage), ...named.flatMap(({ file }) => this.objectsIn(file))];
    return new Map([[HOME, { objects, inputs: named.map(({ file }) => this.tree.pathOf(file)), gaps: [] }]]);
  }

  /** The clusters of a seed's reach to which it applies these apps. */
  private targetsIn({ kind, folder, reach }: Grown, { folders, home }: Cluster): string[] {
    if (kind === 'cluster' && folder === home) return [HOME];
    const leadsThere = (gap: Gap) => folders.includes(this.appFolderOf(gap) ?? '');
    return [...reach].filter(([, { gaps }]) => gaps.some(leadsThere)).map(([target]) => target);
  }

  /** A kustomization stops where it comes to Keelson's output. That leaves no gap if the app was read. */
  private appFolderOf({ folder, because }: Gap): string | undefined {
    if (because !== `it ${IS_SYNTHESIZED}`) return undefined;
    return [folder, path.dirname(folder)].find((one) => this.byFolder.has(one));
  }

  /** Loose files are one platform, so they go with the only cluster wherever they lie, unless they repeat an object. */
  private guestsOf(cluster: Cluster, seeds: readonly Grown[], defaultNamespace: string): Grown[] {
    const loose = seeds.filter(({ kind }) => kind === 'files');
    const takesLoose = this.clusters.length === 1 && grouped(loose, defaultNamespace).length === 1;
    const isApplied = ({ kind, folder }: Grown) => ['files', 'kustomization'].includes(kind) && isInHome(folder, cluster);
    return seeds.filter((seed) => isApplied(seed) || (takesLoose && seed.kind === 'files'));
  }

  /** Two ways to one file do not declare its objects twice. A rule blames the later of two objects, which should be a team's. */
  private tidied(reach: Reach): Reach {
    const tidy = ({ objects, inputs, gaps }: Rendering): Rendering => {
      const distinct = uniqueBy(objects, (object) => (object.place || object.isFromChart ? object : keyOf(object)));
      return { objects: distinct, inputs, gaps: gaps.filter((gap) => !this.appFolderOf(gap)) };
    };
    return new Map([...reach].map(([target, rendering]) => [target, tidy(rendering)]));
  }
}

/** Without `flux-system/`, the bootstrap folder is taken to be the parent of an app's path. */
function homeOf(app: FoundApp): string | undefined {
  if (!app.usesFlux || checkoutOf(app) === undefined) return undefined;
  return bootstrapFolderOf(app) ?? (app.path.includes('/') ? path.join(app.folder, '..') : undefined);
}

function isInHome(file: string, { home }: Cluster): boolean {
  return home !== undefined && isWithin(file, home);
}

/** @param at the cluster of `reach` that is the home of `more` */
function added(reach: Reach, more: Reach, at: string = HOME): Reach {
  const sum = new Map(reach);
  for (const [target, rendering] of more) {
    const key = target === HOME ? at : target;
    const earlier = sum.get(key);
    sum.set(key, earlier ? joined([earlier, rendering]) : rendering);
  }
  return sum;
}
