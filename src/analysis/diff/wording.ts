import { listed } from '../../common/wording';
import { describe, Resource } from '../../manifest/resource';

/** Names the first few objects, and counts the rest. */
export function objectList(resources: readonly Resource[]): string {
  return listed(resources.map(describe));
}
