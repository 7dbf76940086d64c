// An account, a ConfigMap, a Secret or a claim that is pruned while pods still use it.
import { append } from '../../../common/objects';
import { describe, identityOf, Reference, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isLater } from '../../../manifest/stages';
import { derived } from '../../../model/derived';
import { isUndeclared, needsOf, providerOf } from '../../../model/references';
import { declaredReleases, namedInValues } from '../../../model/releases';
import { CLAIM } from '../../../model/supplies';
import { declaredWorkloads } from '../../../model/workloads';
import { Change } from '../change';
import { Detected, Detector } from '../effect';
import { departures } from '../fate/departures';
import { Manager, managerOf, isPrunedLast, syncWaveOf, toolOf, waitsFor } from '../fate/tools';
import { successorOf } from '../lost/successors';
import { objectList } from '../wording';

/** What happens to the pods, by the kind of what they lose. */
const HARMS: ReadonlyMap<string, string> = new Map([
  ['ServiceAccount', "the pods' tokens stop working, and no pod can be created"],
  ['ConfigMap', 'a pod that is created or restarted cannot start'],
  ['Secret', 'a pod that is created or restarted cannot start'],
  [CLAIM, 'the claim stays Terminating while a pod has it, and no new pod can be scheduled'],
]);

interface Use {
  readonly user: Resource;
  readonly needed: Reference;
}

const usesIn = derived((snapshot): readonly Use[] => [
  ...declaredWorkloads(snapshot).flatMap((workload) => needsOf(workload).map((needed) => ({ user: workload.resource, needed }))),
  ...declaredReleases(snapshot).flatMap((release) => namedInValues(release).map((needed) => ({ user: release.resource, needed }))),
]);

function keyOf({ user, needed }: Use): string {
  return `${identityOf(user)} ${identityOf(needed)}`;
}

const useKeys = derived((snapshot): ReadonlySet<string> => new Set(usesIn(snapshot).map(keyOf)));

export const prunedInUse: Detector = (change) => {
  const { deletions } = departures(change);
  if (deletions.size === 0) return [];

  const byProvider = new Map<Resource, Use[]>();
  for (const use of usesIn(change.before)) {
    const provider = providerOf(change.before, use.needed);
    if (!provider || !deletions.has(provider) || !HARMS.has(use.needed.kind) || !isUndeclared(change.after, use.needed)) continue;
    if (isHarmed(change, use, provider)) append(byProvider, provider, use);
  }
  return Array.from(byProvider, ([provider, uses]) => effectOf(change, provider, uses));
};

function isHarmed(change: Change, use: Use, provider: Resource): boolean {
  // A Job has most likely finished, and pods that are on their way out lose nothing.
  const user = change.later(use.user);
  if (!user || user.kind === 'Job.batch') return false;
  return goesOn(change.after, use) || isPrunedFirst(change, provider, user);
}

function goesOn(after: Snapshot, use: Use): boolean {
  return useKeys(after).has(keyOf(use));
}

/** Within one stage, a tool prunes only once it has applied the rest. */
function isPrunedFirst(change: Change, provider: Resource, user: Resource): boolean {
  if (isPrunedLast(change.before, provider)) return false;
  const pruner = managerOf(change.before, provider);
  const [first, second] = [pruner && (change.later(pruner) as Manager | undefined), managerOf(change.after, user)];
  if (first && second && first !== second) return !waitsFor(change.after, first, second);
  if (toolOf(change.before, provider) === 'argo-cd') return syncWaveOf(user) > syncWaveOf(provider);
  return isLater(user.stage, provider.stage);
}

function effectOf(change: Change, provider: Resource, uses: readonly Use[]): Detected {
  const users = [...new Set(uses.map(({ user }) => user))];
  const harm = HARMS.get(uses[0].needed.kind)!;
  const effect = { id: 'pruned-while-in-use', resource: provider };

  if (uses.some((use) => goesOn(change.after, use))) {
    const remedy = 'keep it until nothing names it';
    return { ...effect, outcome: 'is deleted although it stays in use', details: [`${objectList(users)}: ${harm}`], remedy };
  }

  const successor = successorOf(change, provider);
  const first = successor ? `add ${describe(successor)} and switch to it` : 'stop using it';
  return {
    ...effect,
    outcome: provider.stage ? `is pruned by the stage ${provider.stage} while a later stage still uses it` : 'may be pruned while in use',
    details: [`until ${objectList(users)} can be updated, ${harm}`],
    safeCommits: [`${first}, but keep ${describe(provider)}`, `once the pods have been replaced, remove ${describe(provider)}`],
  };
}
