// From the pods that read a database's Secret to that database.
import { groupBy } from '../../../common/objects';
import { Database, SecretSync } from '../../../manifest/cloud';
import { NETWORK_POLICY } from '../../../manifest/kinds';
import { cite, describe, qualifiedName } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { secretSyncs, templateDoubt } from '../../../model/cloud';
import { derived } from '../../../model/derived';
import { mayLeaveFor } from '../../../model/outlets';
import { blindSpot } from '../../../model/sight';
import { Workload } from '../../../model/workloads';
import { Rule } from '../../rule';
import { podUses } from '../references/pods';

/** Ports that policies open for other things, and that no database is given. */
const OTHER_PORTS = [53, 80, 443];

const usesBySecret = derived((snapshot) => {
  const uses = podUses(snapshot).filter(({ reference }) => reference.kind === 'Secret');
  return groupBy(uses, ({ reference }) => qualifiedName(reference));
});

function readersOf(snapshot: Snapshot, sync: SecretSync): Workload[] {
  const uses = usesBySecret(snapshot).get(qualifiedName(sync)) ?? [];
  return [...new Set(uses.map(({ workload }) => workload))];
}

/** Whether a workload takes a login from the Secret and no address, which may then be that of a pooler such as PgBouncer. */
function readsOnlyLogin(snapshot: Snapshot, sync: SecretSync, reader: Workload): boolean {
  const uses = (usesBySecret(snapshot).get(qualifiedName(sync)) ?? []).filter(({ workload }) => workload === reader);
  return uses.every(({ reference: { keys } }) => keys.length > 0 && keys.every((key) => /user|pass|name/i.test(key) && !/host/i.test(key)));
}

function mayReach(snapshot: Snapshot, reader: Workload, { port, cidrs }: Database): boolean {
  return mayLeaveFor(snapshot, reader, cidrs, port ?? { anyBut: OTHER_PORTS });
}

function egressRemedy({ port, vpcCidr }: Database): string {
  const call = `allowTo(k8s.Peer.cidr(${vpcCidr ? `'${vpcCidr}'` : 'cidr'}, ${port ?? 'port'}))`;
  const unknown = [vpcCidr ? [] : 'the range of its VPC', port ? [] : 'its port'].flat();
  return `add ${call} to its MeshedWorkload${unknown.length > 0 ? `, with ${unknown.join(' and ')}` : ''}`;
}

export const databaseEgress: Rule = {
  id: 'database-egress',
  severity: 'warning',
  summary: "If a pod reads a database's synced Secret, its NetworkPolicies let it reach that database.",
  consequence: 'its connections to the database would time out',
  *check(snapshot) {
    for (const sync of secretSyncs(snapshot)) {
      const { database } = sync;
      if (!database) continue;
      const readers = readersOf(snapshot, sync);
      const blocked = readers.filter((reader) => !mayReach(snapshot, reader, database));
      const mayHavePooler = blocked.length < readers.length;
      const target = database.resource ? cite(database.resource) : 'any database';
      for (const reader of blocked) {
        const pooler = mayHavePooler && readsOnlyLogin(snapshot, sync, reader);
        const poolerDoubt = pooler ? { because: 'it reads no address there, and may connect through another reader' } : undefined;
        yield {
          resource: reader.resource,
          doubt: templateDoubt(sync) ?? poolerDoubt ?? blindSpot(snapshot, NETWORK_POLICY, reader.namespace),
          problem: `reads the database's Secret ${qualifiedName(sync)}, but no NetworkPolicy lets it out to ${database.port ? `port ${database.port} of ` : ''}${target}`,
          remedy: egressRemedy(database),
        };
      }
    }
  },
};

export const databaseClosed: Rule = {
  id: 'database-closed',
  severity: 'warning',
  summary: "If pods read a database's synced Secret, the database's security groups open its port.",
  consequence: 'every connection to it would time out',
  *check(snapshot) {
    for (const sync of secretSyncs(snapshot)) {
      const { resource, isClosed } = sync.database ?? {};
      const [reader] = isClosed ? readersOf(snapshot, sync) : [];
      if (!resource || !reader) continue;
      yield {
        resource,
        doubt: templateDoubt(sync),
        problem: `has no security group rule that admits its port, though ${describe(reader.resource)} reads its Secret`,
        remedy: "call connections.allowDefaultPortFrom with the cluster's security group, or with the range of the pods' subnets",
      };
    }
  },
};
