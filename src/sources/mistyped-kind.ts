import { memoize } from '../common/memoize';
import { Data } from '../common/objects';
import { groupOf, kindOf } from '../manifest/kinds';
import { knownKinds } from '../manifest/schema/known';
import { ADD_ON_SPECS, ROLLOUT } from '../manifest/shapes/add-ons';

/** Only case, punctuation and the width of letters are dropped: a kind that differs by a letter may be a real one. */
const looseKey = memoize((kind: string, group: string): string => {
  const letters = kind.normalize('NFKC').replace(/[\s\p{P}]/gu, '');
  return `${letters.toLowerCase()}.${group}`;
});

const JUDGED_KINDS = new Map(
  [...knownKinds(), ...Object.keys(ADD_ON_SPECS), ROLLOUT].map((qualified) => {
    const [kind] = qualified.split('.');
    return [looseKey(kind, groupOf(qualified)), kind];
  }),
);

const JUDGED_NAMES = new Set([...JUDGED_KINDS.values()].map((kind) => looseKey(kind, '')));

/** Whether some group has a kind of that name, however it is capitalized. */
export function isJudgedKindName(kind: string): boolean {
  return JUDGED_NAMES.has(looseKey(kind, ''));
}

/** The kind that was meant by one such as `service`, which the API server refuses and no rule would look at. */
export function intendedKind({ apiVersion, kind }: Data): string | undefined {
  const group = groupOf(kindOf({ apiVersion }));
  const known = JUDGED_KINDS.get(looseKey(kind, group));
  return known === kind ? undefined : known;
}
