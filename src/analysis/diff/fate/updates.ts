// What becomes of the objects that change in place.
import { departures } from './departures';
import { objectionsTo } from './objections';
import { isAlwaysReplaced, isHook, isIgnoredByFlux, isMarkedForForce, isNeverUpdated, toolOf } from './tools';
import { isReplacedOnChange } from '../../../model/replacement';
import { oncePerChange, Pair } from '../change';

export interface Update extends Pair {
  /** Why the API server would not take it as an update. */
  readonly objections: readonly string[];
}

interface Updates {
  readonly refused: readonly Update[];
  /** The tool deletes these and makes them again. */
  readonly forced: readonly Update[];
}

export const updates = oncePerChange((change): Updates => {
  const { deletions } = departures(change);
  const refused: Update[] = [];
  const forced: Update[] = [];
  for (const { before, after } of change.changed) {
    const isMadeAnew = deletions.has(before) || !after.metadata.name || isHook(change.after, after);
    // Flux also reads these two marks from the object in the cluster, so they outlast the commit that drops them.
    const isUnderFlux = toolOf(change.after, after) === 'flux';
    const [wasIgnored, wasForced] = [isUnderFlux && isIgnoredByFlux(before), isUnderFlux && isMarkedForForce(before)];
    if (isMadeAnew || wasIgnored || isNeverUpdated(change.after, after)) continue;

    const update = { before, after, objections: objectionsTo({ before, after }, change.after) };
    if (update.objections.length === 0 && !isAlwaysReplaced(change.after, after)) continue;
    if (wasForced || isReplacedOnChange(change.after, after)) forced.push(update);
    else refused.push(update);
  }
  return { refused, forced };
});
