// A new name or namespace is a deletion and a creation, which the reader may have taken for a move.
import { groupBy } from '../../../common/objects';
import { Resource } from '../../../manifest/resource';
import { Change, oncePerChange } from '../change';

/** From the best sign that two objects are one to the weakest. */
const LIKENESSES: readonly ((resource: Resource) => string)[] = [
  ({ kind, name }) => `${kind} ${name}`,
  ({ kind, namespace, manifest }) => `${kind} ${namespace} ${JSON.stringify({ ...manifest, metadata: undefined })}`,
  ({ kind, namespace }) => `${kind} ${namespace}`,
];

const successors = oncePerChange((change): ReadonlyMap<Resource, Resource> => {
  const found = new Map<Resource, Resource>();
  const [removed, added] = [new Set(change.removed), new Set(change.added)];
  for (const likeness of LIKENESSES) {
    const arrivals = groupBy(added, likeness);
    for (const [key, leavers] of groupBy(removed, likeness)) {
      const candidates = arrivals.get(key) ?? [];
      if (leavers.length !== 1 || candidates.length !== 1) continue;
      found.set(leavers[0], candidates[0]);
      removed.delete(leavers[0]);
      added.delete(candidates[0]);
    }
  }
  return found;
});

/** The new object that seems to take the place of a removed one, if only one does. */
export function successorOf(change: Change, removed: Resource): Resource | undefined {
  return successors(change).get(removed);
}
