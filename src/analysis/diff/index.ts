// What a change to a cluster's manifests will do.
import { albSettingsStay } from './alb-settings-stay';
import { Change } from './change';
import { Detector, Effect, Group, GROUPS, withTexts } from './effect';
import { concealerFor } from './secrecy';

/** Within a group, the detector of the worse effects comes first. */
const DETECTORS: Record<Group, readonly Detector[]> = {
  lost: [],

  stuck: [albSettingsStay],

  opened: [],

  broken: [],

  routine: [],
};

/** The effects of a change, worst first. Only the detectors of the given groups run. */
export function effectsOf(change: Change, groups: readonly Group[] = GROUPS): Effect[] {
  const wanted = GROUPS.filter((group) => groups.includes(group));
  const effects = wanted.flatMap((group) => DETECTORS[group].flatMap((detect) => detect(change)).map((effect) => ({ group, ...effect })));
  if (effects.length === 0) return [];
  const conceal = concealerFor(change);
  return effects.map((effect) => withTexts(effect, conceal));
}
