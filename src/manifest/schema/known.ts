// The kinds whose schemas Keelson carries. A group's table is loaded when one of its kinds is first met.
import { Group, KindSchemas } from './schema';
import { GROUPS } from './tables/index.generated';
import { memoize } from '../../common/memoize';
import { groupOf } from '../kinds';

export function groupFor(kind: string): Group | undefined {
  return GROUPS.get(groupOf(kind));
}

/** Whether Kubernetes itself serves the kind's group. */
export function isBuiltIn(kind: string): boolean {
  return groupFor(kind)?.release === 'Kubernetes';
}

export const schemasOf = memoize((kind: string): KindSchemas | undefined => {
  const [name] = kind.split('.');
  const group = groupFor(kind);
  return group?.kinds.includes(name) ? group.load()[name] : undefined;
});

/** As `kindOf` writes them. */
export function knownKinds(): string[] {
  return [...GROUPS].flatMap(([group, { kinds }]) => kinds.map((kind) => (group ? `${kind}.${group}` : kind)));
}
