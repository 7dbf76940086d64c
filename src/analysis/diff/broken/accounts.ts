// A pod keeps its identity for life. Policies that move to a workload's new account take effect at once, while its old pods still serve.
import { listed } from '../../../common/wording';
import { describe } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { connect, isClosed } from '../../../model/connect';
import { backendsUnder, policiesByAccount } from '../../../model/mesh/admitted-accounts';
import { accountKey } from '../../../model/mesh/principal';
import { principalOf } from '../../../model/mesh/settings';
import { isJob, isStopped } from '../../../model/scaling';
import { Backend, backendsOfService, serviceAt } from '../../../model/services';
import { Workload, workloadOf } from '../../../model/workloads';
import { Change } from '../change';
import { Detector } from '../effect';

export const accountGaps: Detector = (change) =>
  change.changed.flatMap(({ before, after: resource }) => {
    const earlier = workloadOf(before);
    const later = workloadOf(resource);
    if (!earlier || !later || earlier.serviceAccount === later.serviceAccount) return [];
    if (isJob(earlier) || isStopped(change.before, earlier)) return [];

    const services = servicesRefusingOldPods(change, earlier, later);
    if (services.length === 0) return [];
    return {
      id: 'account-gap',
      resource,
      outcome: `moves to the ServiceAccount ${later.serviceAccount}, and until its old pods are replaced, their calls to ${listed(services)} are refused`,
      remedy: `keep admitting ${principalOf(change.after, earlier)} there, and stop in a second commit; or choose a quiet hour`,
    };
  });

function servicesRefusingOldPods({ before, after }: Change, earlier: Workload, later: Workload): string[] {
  const oldPods: Workload = { ...later, serviceAccount: earlier.serviceAccount };
  const policies = policiesByAccount(after).get(accountKey(later)) ?? [];
  const refusing = policies
    .flatMap((policy) => backendsUnder(after, policy))
    .filter((backend) => reaches(after, later, backend) && !reaches(after, oldPods, backend))
    .flatMap(({ via }) => via?.service ?? []);
  return [...new Set(refusing)].filter(({ key }) => reachesService(before, earlier, key)).map(({ resource }) => describe(resource));
}

function reachesService(snapshot: Snapshot, from: Workload, key: string): boolean {
  const service = serviceAt(snapshot, key);
  return service !== undefined && backendsOfService(snapshot, service).some((backend) => reaches(snapshot, from, backend));
}

function reaches(snapshot: Snapshot, from: Workload, to: Backend): boolean {
  return !connect(snapshot, from, to).some(isClosed);
}
