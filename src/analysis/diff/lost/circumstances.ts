// What the effects of the group Lost say alike.
import { stakeIn } from './stakes';
import { describe, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Change } from '../change';
import { Detected } from '../effect';
import { stageInTheWay } from '../fate/delays';

/**
 * Says so if an effect must wait for a stage that the same change stops.
 * @param resource as it was
 */
export function withDelay(change: Change, resource: Resource, effect: Detected): Detected {
  const waitsFor = stageInTheWay(change, resource);
  if (!waitsFor) return effect;
  return { ...effect, waitsFor, details: [...(effect.details ?? []), `that happens once the stage ${waitsFor} can be applied again`] };
}

/** A line for each of these objects that takes something with it for good. */
export function lossesAmong(snapshot: Snapshot, resources: readonly Resource[]): string[] {
  return resources.flatMap((resource) => {
    const stake = stakeIn(snapshot, resource);
    return stake?.isLost ? [`${describe(resource)}: ${stake.text}`] : [];
  });
}
