// Whether a namespace that a stack names exists.
import { Snapshot } from '../../../manifest/snapshot';
import { appliedByStack } from '../../../model/cloud';
import { declaredReleases } from '../../../model/releases';
import { mayBePatched } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { nearNameOf } from '../references/missing';
import { ALWAYS_THERE } from '../stages/undeclared-namespace';

export function isKnownNamespace(snapshot: Snapshot, name: string): boolean {
  return snapshot.namespace(name) !== undefined || ALWAYS_THERE.includes(name);
}

export function nearNamespace(snapshot: Snapshot, name: string): string | undefined {
  return nearNameOf(snapshot, { kind: 'Namespace', namespace: undefined, name });
}

/** Why a namespace that no manifest declares may exist all the same. */
export function namespaceDoubt(snapshot: Snapshot, name: string): Doubt | undefined {
  const release = declaredReleases(snapshot).find(({ namespace }) => namespace === name);
  if (release) return { because: `the Helm release ${release.name} may create it; declare it` };
  const declaresNone = snapshot.ofKind('Namespace').length === 0 && !snapshot.resources.some(({ stage }) => stage);
  if (declaresNone) return { because: 'they have no Namespace at all; include the namespaces' };
  return mayBePatched(snapshot) ?? appliedByStack(snapshot, name);
}
