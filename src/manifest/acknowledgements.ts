import { Resource } from './resource';

/** The annotation whose value is the reason for accepting a rule's findings on one object. */
export function acknowledgementKey(id: string): string {
  return `acknowledge.keelson/${id}`;
}

/** The object to annotate: the resource itself, or the release that implies it. */
export function declarationOf(resource: Resource): Resource {
  return resource.impliedBy ?? resource;
}

/** The reason that an object's own annotation gives for accepting a rule's findings. A blank one is none. */
export function annotatedReason(resource: Resource, id: string): string | undefined {
  const key = acknowledgementKey(id);
  const reason = declarationOf(resource).annotations[key] ?? resource.previewedFrom?.annotations[key];
  return reason?.trim() ? reason : undefined;
}

export const WRONG_TYPE = 'wrong-type';

/** Whether an object has a field of the wrong type, and does not say that this is meant. */
export function hasOpenMisfit(resource: Resource): boolean {
  return resource.misfits.length > 0 && annotatedReason(resource, WRONG_TYPE) === undefined;
}
