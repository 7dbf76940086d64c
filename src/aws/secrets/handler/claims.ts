import { OWNERS } from './annotations';
import { Data } from '../../../common/objects';

/** The claim of whoever made a Secret that Keelson adopted. It is never withdrawn, so Keelson never deletes that Secret. */
export const ADOPTED: Claim = { id: 'adopted', at: 0 };

/**
 * A resource's claim to a Secret. CloudFormation renames by creating the new resource and then deleting the old one, or
 * the new one if it rolls back. So a Secret lists all its claims: the latest writes, and the last to go deletes it.
 */
export interface Claim {
  readonly id: string;
  readonly at: number;
}

/** The claims on a Secret, from the earliest. */
export function claimsOn(secret: Data | undefined): Claim[] {
  const stamp: string = secret?.metadata.annotations?.[OWNERS] ?? '';
  return Array.from(stamp.matchAll(/([^,@]+)@(\d+)/g), ([, id, at]) => ({ id, at: Number(at) }));
}

/** An id is the cluster, namespace and name, then a hash. A Secret that was copied from elsewhere has claims that nobody acts on. */
export function areRivals(one: string, other: string): boolean {
  const targetIn = (id: string): string => id.slice(0, id.lastIndexOf('/') + 1);
  return one !== other && targetIn(one) === targetIn(other);
}

/** The claims with one more among them. The last is the one that writes. */
export function withClaim(claims: readonly Claim[], mine: Claim): Claim[] {
  const others = claims.filter(({ id }) => id !== mine.id);
  const later = others.filter(({ id, at }) => areRivals(id, mine.id) && at > mine.at);
  const earlier = others.filter((claim) => !later.includes(claim));
  return [...earlier, mine, ...later];
}

export function stampOf(claims: readonly Claim[]): string {
  return claims.map(({ id, at }) => `${id}@${at}`).join(',');
}
