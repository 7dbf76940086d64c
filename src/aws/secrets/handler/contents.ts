import { KEYS, MADE_FROM } from './annotations';
import { ADOPTED, claimsOn } from './claims';
import { Desired } from './desired';
import { Data } from '../../../common/objects';

/** Flux takes back the fields of managers named `kubectl*`; those of any other it leaves alone, as Argo CD does. */
export const MANAGER = 'keelson-secret-sync';

/** Twice the longest `resyncInterval`, so that a sync sees every restored Secret while it is this young. */
const JUST_RESTORED_MS = 48 * 60 * 60 * 1000;

export function contains(actual: Data | undefined, wanted: Data): boolean {
  return Object.entries(wanted).every(([key, value]) => actual?.[key] === value);
}

/** Whether the Secret holds this data, and no key that Keelson wrote earlier and no longer wants. */
export function hasData(secret: Data, desired: Desired): boolean {
  return contains(secret.data, desired.data) && leftoverKeys(secret, desired).length === 0;
}

/** Whether a Secret that another resource writes from the same source, perhaps in another shape, is up to date. */
export function isKeptCurrent(secret: Data, desired: Desired): boolean {
  const madeFrom: string | undefined = secret.metadata.annotations?.[MADE_FROM];
  if (madeFrom === undefined) {
    const sharedKeys = Object.keys(secret.data ?? {}).filter((key) => Object.hasOwn(desired.data, key));
    return sharedKeys.every((key) => secret.data[key] === desired.data[key]);
  }
  if (madeFrom.startsWith(`${desired.shapeId}/`)) return hasData(secret, desired);
  return madeFrom.endsWith(`/${desired.versionId}`);
}

/** The keys that Keelson wrote and no longer wants. Those that others added are theirs. */
export function leftoverKeys(secret: Data, desired: Desired): string[] {
  const written = new Set(writtenKeys(secret));
  return Object.keys(secret.data ?? {}).filter((key) => written.has(key) && !Object.hasOwn(desired.data, key));
}

/** Whether an apply without these keys removes them, which it does only if no other manager holds them. */
export function prunedByApply(secret: Data, keys: readonly string[]): boolean {
  const applied = new Set(managersOf(secret).filter(isOwnApply).flatMap(keysHeldBy));
  const others = managersOf(secret).filter((entry) => !isOwnApply(entry));
  const shared = new Set(others.flatMap(keysHeldBy));
  return keys.every((key) => applied.has(key) && !shared.has(key));
}

function writtenKeys(secret: Data): string[] {
  const listed: string[] | undefined = secret.metadata.annotations?.[KEYS]?.split(',');
  const applied = managersOf(secret).find(isOwnApply);
  if (listed || applied) return [...(listed ?? []), ...keysHeldBy(applied)];

  // A backup of what an earlier release wrote says nothing of its keys. If Keelson made the Secret, they are taken for its
  // own, but only just after the restore: later the backup may be gone, and an upgrade must not take a key that is in use.
  const claims = claimsOn(secret);
  const isMadeByKeelson = claims.length > 0 && !claims.some(({ id }) => id === ADOPTED.id);
  const isJustRestored = Date.now() - Date.parse(secret.metadata.creationTimestamp) < JUST_RESTORED_MS;
  return isMadeByKeelson && isJustRestored ? Object.keys(secret.data ?? {}) : [];
}

function managersOf(secret: Data): Data[] {
  return secret.metadata.managedFields ?? [];
}

function isOwnApply({ manager, operation }: Data): boolean {
  return manager === MANAGER && operation === 'Apply';
}

function keysHeldBy(entry: Data | undefined): string[] {
  const fields = Object.keys(entry?.fieldsV1?.['f:data'] ?? {});
  return fields.filter((field) => field.startsWith('f:')).map((field) => field.slice('f:'.length));
}
