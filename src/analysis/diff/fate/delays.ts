// Under Flux, a stage that cannot be applied prunes nothing, and the later ones wait for it.
import { homeless } from './contents';
import { toolOf } from './tools';
import { updates } from './updates';
import { Resource } from '../../../manifest/resource';
import { isLater, StageName, STAGES } from '../../../manifest/stages';
import { Change, oncePerChange } from '../change';

export function firstStageOf(resources: readonly Resource[]): StageName | undefined {
  return STAGES.find((stage) => resources.some((resource) => resource.stage === stage));
}

const firstStoppedStage = oncePerChange((change): StageName | undefined => {
  const refused = updates(change).refused.map(({ after }) => after);
  return firstStageOf([...refused, ...[...homeless(change).values()].flat()]);
});

/**
 * The stage that keeps Flux from acting on an object.
 * @param resource as it was
 */
export function stageInTheWay(change: Change, resource: Resource): StageName | undefined {
  const stopped = firstStoppedStage(change);
  if (!stopped || !resource.stage || toolOf(change.before, resource) !== 'flux') return undefined;
  return isLater(stopped, resource.stage) ? undefined : stopped;
}
