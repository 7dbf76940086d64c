import * as path from 'path';
import { groupBy } from '../../common/objects';
import { Candidate } from '../files';
import { Kustomization } from '../render/kustomization';
import { Tree, upwardsFrom } from '../render/tree';

const AID = 'read by a kustomization';
const SWITCHED_OFF = 'switched off in a kustomization';
const UNUSED_PATCH = 'a patch that no kustomization uses';

const PATCH_NAME = /(^|[^a-z])patch(es)?([^a-z]|$)/i;

/** Leaves out the files that kustomizations list, and marks the others that belong to one. */
export function looseAmong(candidates: readonly Candidate[], kustomizations: readonly Kustomization[], tree: Tree): Candidate[] {
  if (kustomizations.length === 0) return [...candidates];
  const members = new Set(kustomizations.flatMap((one) => one.members.map((member) => member.path)));
  const aids = new Set(kustomizations.flatMap((one) => one.aids));
  const switchedOff = new Set(kustomizations.flatMap((one) => one.switchedOff));
  const byFolder = groupBy(kustomizations, ({ file }) => path.dirname(file));

  const reasonFor = (file: string): string | undefined => {
    if (aids.has(file)) return AID;
    if (switchedOff.has(file)) return SWITCHED_OFF;
    const home = upwardsFrom(path.dirname(file)).find((folder) => byFolder.has(folder));
    return home !== undefined && PATCH_NAME.test(path.relative(home, file)) ? UNUSED_PATCH : undefined;
  };
  return candidates
    .filter(({ file }) => !members.has(tree.pathOf(file)))
    .map((one) => ({ ...one, reason: one.reason ?? reasonFor(tree.pathOf(one.file)) }));
}
