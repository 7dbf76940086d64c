import { counted, listed } from '../../common/wording';
import { describe, Resource } from '../../manifest/resource';

/** Names the first few objects, and counts the rest. */
export function objectList(resources: readonly Resource[]): string {
  return listed(resources.map(describe));
}

/** What follows the name of the first of some objects: `serves`, or `and 2 other objects serve`. */
export function togetherWithOthers(objects: readonly unknown[], verb: string): string {
  return objects.length === 1 ? `${verb}s` : `and ${counted(objects.length - 1, 'other object')} ${verb}`;
}
