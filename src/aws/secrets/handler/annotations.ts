// The annotations of a synced Secret, which are a stored format. One that an earlier release wrote has only the first two.

/** The claims on the Secret. See `Claim`. */
export const OWNERS = 'keelson/owners';
/** The full ARN of the source. */
export const SOURCE = 'keelson/source';
/** The keys that Keelson wrote. Managed fields say the same, but a backup often leaves those out. */
export const KEYS = 'keelson/keys';
/** `<shapeId>/<versionId>` of the data, by which a resource that was taken over sees whether its successor still syncs. */
export const MADE_FROM = 'keelson/made-from';
