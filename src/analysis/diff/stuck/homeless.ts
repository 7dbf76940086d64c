// Objects that stay in the manifests while their Namespace or their CRD is deleted.
import { consequenceFor } from './refused';
import { Detected, Detector } from '../effect';
import { homeless } from '../fate/contents';
import { firstStageOf } from '../fate/delays';
import { objectList } from '../wording';

export const homelessObjects: Detector = (change) =>
  Array.from(homeless(change), ([resource, objects]): Detected => {
    const stops = firstStageOf(objects);
    const first = objects.find(({ stage }) => stage === stops)!;
    return {
      id: 'deleted-under-its-objects',
      resource,
      outcome: `is deleted while objects that need it stay in the manifests, ${consequenceFor(change, first)}`,
      details: [`${objectList(objects)} cannot be made again`],
      remedy: 'keep it, or remove those too; if something else is to manage it, mark it not to be pruned in an earlier commit',
      stops,
    };
  });
