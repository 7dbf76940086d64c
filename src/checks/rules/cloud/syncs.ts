// From a Secret that a stack syncs to its namespace, the workloads that it rolls and its rights.
import { isKnownNamespace, namespaceDoubt, nearNamespace } from './namespaces';
import { ROLLABLE, secretSyncGroup } from '../../../common/secret-sync';
import { SecretSync } from '../../../manifest/cloud';
import { ROLE_BINDING } from '../../../manifest/kinds';
import { qualifiedName, Reference } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { appliedByStack, secretSyncs, templateDoubt } from '../../../model/cloud';
import { Action, groupMay } from '../../../model/group-rights';
import { blindSpot, clusterBlindSpot, mayBePatched } from '../../../model/sight';
import { Doubt, every, isSerious } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';
import { nameOf, nearNameOf, otherNamespaceOf } from '../references/missing';

/** What the function does to a Secret at every deploy. */
const SECRET_VERBS = ['get', 'create', 'patch'];

export const syncNamespace: Rule = {
  id: 'sync-namespace',
  severity: 'warning',
  summary: 'The manifests declare each namespace that a stack syncs a Secret into.',
  consequence: 'the stack would fail to deploy',
  *check(snapshot) {
    for (const sync of secretSyncs(snapshot)) {
      const { resource, namespace, name } = sync;
      if (isKnownNamespace(snapshot, namespace)) continue;
      const near = nearNamespace(snapshot, namespace);
      yield {
        resource,
        doubt: templateDoubt(sync, namespace) ?? namespaceDoubt(snapshot, namespace),
        problem: `writes the Secret ${name} into the namespace ${namespace}, which the manifests do not declare`,
        remedy: near ? `write ${near}, or declare it` : 'add a HardenedNamespace, or acknowledge this if something else creates it',
      };
    }
  },
};

function rolloutsOf({ namespace, rollouts }: SecretSync): Reference[] {
  return rollouts.map(({ kind, name }) => ({ kind: `${kind}.apps`, namespace, name }));
}

function isDeclared(snapshot: Snapshot, { kind, namespace, name }: Reference): boolean {
  return snapshot.get(kind, namespace, name) !== undefined;
}

function rolloutDoubt(snapshot: Snapshot, sync: SecretSync, { name }: Reference): Doubt | undefined {
  return templateDoubt(sync, name) ?? appliedByStack(snapshot, sync.namespace) ?? blindSpot(snapshot, 'Pod', sync.namespace);
}

function rolloutRemedy(snapshot: Snapshot, workload: Reference): string {
  const kind = Object.keys(ROLLABLE).find((other) => isDeclared(snapshot, { ...workload, kind: `${other}.apps` }));
  if (kind) return `it is a ${kind}, so list it under ${kind[0].toLowerCase()}${kind.slice(1)}s`;
  const near = nearNameOf(snapshot, workload);
  if (near) return `write ${near}`;
  const elsewhere = otherNamespaceOf(snapshot, workload);
  return elsewhere ? `sync the Secret into ${elsewhere}, where that workload is` : 'correct the name, or take it out of rollout';
}

export const syncRollout: Rule = {
  id: 'sync-rollout',
  severity: 'warning',
  summary: "Each workload in a sync's `rollout` exists.",
  consequence: 'the pods that were meant would keep the old value after a rotation',
  *check(snapshot) {
    for (const sync of secretSyncs(snapshot).filter(({ namespace }) => isKnownNamespace(snapshot, namespace))) {
      for (const workload of rolloutsOf(sync).filter((one) => !isDeclared(snapshot, one))) {
        yield {
          resource: sync.resource,
          doubt: rolloutDoubt(snapshot, sync, workload),
          problem: `rolls the ${nameOf(workload)}, which is not declared`,
          remedy: rolloutRemedy(snapshot, workload),
        };
      }
    }
  },
};

/** A chart or an operator hardly binds the sync's group, so they leave only a slight doubt. */
function grantDoubt(snapshot: Snapshot, sync: SecretSync, name: string): Doubt | undefined {
  const serious = templateDoubt(sync, name) ?? mayBePatched(snapshot) ?? appliedByStack(snapshot, sync.namespace);
  if (serious) return serious;
  const slight = clusterBlindSpot(snapshot) ?? blindSpot(snapshot, ROLE_BINDING, sync.namespace);
  return slight && { ...slight, isSlight: true };
}

function* ungranted(snapshot: Snapshot, sync: SecretSync, actions: Action[], what: string, remedy: string): Iterable<Violation> {
  const group = secretSyncGroup(sync.namespace);
  const isGranted = every(actions, (action) => groupMay(snapshot, group, action));
  if (isGranted) return;
  const unseenRole = { because: 'that group is bound to a role whose rules are not among them; include it' };
  yield {
    resource: sync.resource,
    doubt: isGranted === undefined ? unseenRole : grantDoubt(snapshot, sync, actions[0].name),
    problem: `${what}, which no Role lets the group ${group} do`,
    remedy: `${remedy} of a k8s.SecretSyncRole in ${sync.namespace}`,
  };
}

function* missingGrants(snapshot: Snapshot, sync: SecretSync): Iterable<Violation> {
  const { namespace } = sync;
  if (sync.access === 'nothing') {
    const actions = SECRET_VERBS.map((verb) => ({ verb, apiGroup: '', resource: 'secrets', namespace, name: sync.name }));
    yield* ungranted(snapshot, sync, actions, `writes the Secret ${qualifiedName(sync)}`, `add ${sync.name} to secretNames`);
  }
  for (const { kind, name } of sync.rollouts) {
    const workload = { kind: `${kind}.apps`, namespace, name };
    // A name that is surely wrong is for `sync-rollout`, and granting it would mend nothing.
    if (!isDeclared(snapshot, workload) && !isSerious(rolloutDoubt(snapshot, sync, workload))) continue;
    const action = { verb: 'patch', apiGroup: 'apps', resource: ROLLABLE[kind], namespace, name };
    yield* ungranted(snapshot, sync, [action], `rolls the ${nameOf(workload)}`, `add ${name} to the workloads`);
  }
}

export const syncNotGranted: Rule = {
  id: 'sync-not-granted',
  severity: 'error',
  summary: 'A Role lets a secret sync restart its workloads. It also lets the sync write its Secret, unless an access entry does.',
  consequence: 'the cluster would refuse the sync, and the stack would fail to deploy',
  *check(snapshot) {
    for (const sync of secretSyncs(snapshot)) {
      if (sync.access !== 'unknown' && isKnownNamespace(snapshot, sync.namespace)) yield* missingGrants(snapshot, sync);
    }
  },
};
