import { derived } from './derived';
import { groupBy } from '../common/objects';
import { ResourceOf } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

const byNamespace = derived((snapshot, kind: string) => groupBy(snapshot.ofKind(kind), ({ namespace }) => namespace));

/** The declared objects of one kind in one namespace. */
export function objectsOfKindIn<Kind extends string>(
  snapshot: Snapshot,
  kind: Kind,
  namespace: string | undefined,
): readonly ResourceOf<Kind>[] {
  return (byNamespace(snapshot, kind).get(namespace) ?? []) as readonly ResourceOf<Kind>[];
}
