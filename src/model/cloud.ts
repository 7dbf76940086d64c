// What the AWS half puts into the cluster, and what of that the manifests use.
import { derived } from './derived';
import { Doubt } from './verdict';
import { groupBy } from '../common/objects';
import { CloudObject, SecretSync } from '../manifest/cloud';
import { hasPlaceholder } from '../manifest/placeholders';
import { describe, qualifiedName, Reference } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

export function secretSyncs(snapshot: Snapshot): readonly SecretSync[] {
  return snapshot.facts.cloud?.syncs ?? [];
}

const syncsBySecret = derived((snapshot) => groupBy(secretSyncs(snapshot), qualifiedName));

/** Several stacks write one Secret while it moves from one to another. */
export function syncsOf(snapshot: Snapshot, secret: Reference): readonly SecretSync[] {
  return syncsBySecret(snapshot).get(qualifiedName(secret)) ?? [];
}

const syncsWithTokens = derived((snapshot) => secretSyncs(snapshot).filter((sync) => hasPlaceholder(qualifiedName(sync))));

/** A sync whose namespace or name is a token, and so may turn out to be this Secret's. */
export function possibleSyncOf(snapshot: Snapshot, { namespace, name }: Reference): SecretSync | undefined {
  const mayBe = (text: string, wanted: string | undefined) => text === wanted || hasPlaceholder(text);
  return syncsWithTokens(snapshot).find((sync) => mayBe(sync.namespace, namespace) && mayBe(sync.name, name));
}

/** Why nothing can be said of something in a template: one of these values is a token, or it may not be deployed here. */
export function templateDoubt({ mayBeAbsent }: CloudObject, ...values: readonly string[]): Doubt | undefined {
  const token = values.find(hasPlaceholder);
  if (token !== undefined) return { because: `${token} is a token, known only at deploy; give it as plain text` };
  return mayBeAbsent === undefined ? undefined : { because: mayBeAbsent };
}

/** Why a namespace or an account may exist although Git does not have it: a stack applies something that names it. */
export function appliedByStack(snapshot: Snapshot, name: string): Doubt | undefined {
  const applied = snapshot.facts.cloud?.applied.find(({ words }) => words.has(name));
  return applied && { because: `${describe(applied.resource)} applies objects of its own, and names ${name}` };
}
