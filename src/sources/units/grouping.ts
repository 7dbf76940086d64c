// Files outside any kustomization are one platform, unless folders repeat an object. Then they cannot be meant for one cluster.
import * as path from 'path';
import { namespaceOf } from './context';
import { Reach } from './follow';
import { groupBy } from '../../common/objects';
import { currentKindOf, knownScope } from '../../manifest/kinds';
import { identityOf } from '../../manifest/resource';
import { joined, Rendering, Sourced } from '../render/rendering';
import { isWithin, upwardsFrom } from '../render/tree';

export interface Group {
  readonly folder: string;
  readonly reach: Reach;
}

/** By convention, each folder in one of this name is a cluster. */
const CLUSTERS = 'clusters';

/** Joins folders from the bottom up. Where neighbours repeat an object, each stays apart with all that is below it. */
export function grouped(folders: readonly Group[], defaultNamespace: string): Group[] {
  const apart: Group[] = [];

  const join = (groups: readonly Group[]): Group | undefined => {
    if (groups.length <= 1) return groups[0];
    const top = commonFolder(groups);
    const own = groups.filter(({ folder }) => folder === top);
    const below = groups.filter(({ folder }) => folder !== top);
    const byBranch = groupBy(below, ({ folder }) => path.relative(top, folder).split(path.sep)[0]);
    const branches = [...byBranch.values()].flatMap((branch) => join(branch) ?? []);

    const repeating = repeatingAmong([...own, ...branches], defaultNamespace);
    const staysApart = (group: Group) => repeating.has(group) || (path.basename(top) === CLUSTERS && appliesOthers(group));
    apart.push(...branches.filter(staysApart));
    return merged([...own, ...branches.filter((branch) => !staysApart(branch))]);
  };

  const rest = join(folders);
  return rest ? [rest, ...apart] : apart;
}

/** Nothing for an object whose name the API server makes up. */
export function identityIn(object: Sourced, defaultNamespace: string): string | undefined {
  const kind = currentKindOf(object.manifest);
  const { name } = object.manifest.metadata;
  const namespace = knownScope(kind) === 'Cluster' ? undefined : (namespaceOf(object) ?? defaultNamespace);
  return name ? identityOf({ kind, namespace, name }) : undefined;
}

function repeatingAmong(groups: readonly Group[], defaultNamespace: string): Set<Group> {
  const firstToDeclare = new Map<string, Group>();
  const repeating = new Set<Group>();
  for (const group of groups) {
    for (const identity of identitiesOf(group, defaultNamespace)) {
      const first = firstToDeclare.get(identity) ?? group;
      firstToDeclare.set(identity, first);
      if (first !== group) repeating.add(first).add(group);
    }
  }
  return repeating;
}

function identitiesOf({ reach }: Group, defaultNamespace: string): string[] {
  return [...reach].flatMap(([cluster, { objects }]) =>
    objects.flatMap((object) => identityIn(object, defaultNamespace) ?? []).map((identity) => `${cluster} ${identity}`),
  );
}

function appliesOthers({ reach }: Group): boolean {
  return [...reach.values()].some(({ objects }) => objects.some(({ appliedBy }) => appliedBy));
}

function merged(groups: readonly Group[]): Group | undefined {
  if (groups.length <= 1) return groups[0];
  const parts = groups.flatMap(({ reach }) => [...reach]);
  const reach = new Map<string, Rendering>();
  for (const [cluster, same] of groupBy(parts, ([name]) => name)) reach.set(cluster, joined(same.map(([, rendering]) => rendering)));
  return { folder: commonFolder(groups), reach };
}

function commonFolder(groups: readonly Group[]): string {
  const above = upwardsFrom(groups[0].folder);
  return above.find((top) => groups.every(({ folder }) => isWithin(folder, top))) ?? above[above.length - 1];
}
