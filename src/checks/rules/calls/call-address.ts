import { NearNames } from '../../../common/near-names';
import { groupBy, uniqueBy } from '../../../common/objects';
import { CALLED_SERVICES } from '../../../manifest/intents';
import { NETWORK_POLICY, SERVICE_ENTRY } from '../../../manifest/kinds';
import { Snapshot } from '../../../manifest/snapshot';
import { Address, placeOf, servicesNamed } from '../../../model/addresses';
import { Attempt, attempts } from '../../../model/attempts';
import { derived } from '../../../model/derived';
import { allServices, dialledKey } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { Workload } from '../../../model/workloads';
import { Rule } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

const nearKeys = derived((snapshot) => new NearNames(allServices(snapshot).map(({ key }) => key)));

/** The Services that a ServiceEntry stands in for, as for those of another cluster. */
const keysOfEntries = derived((snapshot) => {
  const keys = snapshot
    .ofKind(SERVICE_ENTRY)
    .flatMap(({ spec, namespace }) => (spec.hosts ?? []).map((host) => dialledKey(host, namespace)));
  return new Set(keys);
});

/** The Services that an `allowTo` names, each after the namespace of its caller. `called-service` reports those that are missing. */
const allowedKeys = derived((snapshot) => {
  const keys = snapshot
    .ofKind(NETWORK_POLICY)
    .flatMap(({ annotations, namespace }) => annotations[CALLED_SERVICES]?.split(',').map((key) => `${namespace} ${key}`) ?? []);
  return new Set(keys);
});

/** Whether the name of a Service that is not declared may still lead somewhere. */
export function mayResolveOtherwise(snapshot: Snapshot, { pod: { dnsConfig, dnsPolicy } }: Workload, serviceKey: string): boolean {
  if (dnsConfig?.searches?.length || dnsPolicy === 'None' || dnsPolicy === 'Default') return true;
  return keysOfEntries(snapshot).has(serviceKey);
}

function isUnresolved(snapshot: Snapshot, { address: { from, service }, serviceKey, closed }: Attempt): boolean {
  // A refused call has a finding already.
  if (service || closed.length > 0) return false;
  return !mayResolveOtherwise(snapshot, from, serviceKey) && !allowedKeys(snapshot).has(`${from.namespace} ${serviceKey}`);
}

function remedyFor(snapshot: Snapshot, { from }: Address, serviceKey: string): string {
  const meant = nearKeys(snapshot).nearTo(serviceKey) ?? servicesNamed(snapshot, serviceKey.split('/')[1])[0]?.key;
  if (!meant) return 'add the Service, or remove the address; if the application never dials it, acknowledge this';
  const [namespace, name] = meant.split('/');
  return namespace === from.namespace ? `write ${name}` : `write ${name}.${namespace}, since that Service is in the namespace ${namespace}`;
}

export const callAddress: Rule = {
  id: 'call-address',
  severity: 'warning',
  summary: "If a workload is configured with an address that looks like a Service's name, that name resolves from its namespace.",
  consequence: 'its calls would fail',
  *check(snapshot) {
    const unresolved = attempts(snapshot).filter((attempt) => isUnresolved(snapshot, attempt));
    if (unresolved.length === 0) return;

    const byCaller = groupBy(unresolved, ({ address }) => address.from);
    for (const caller of authoredWorkloads(snapshot)) {
      for (const { address, serviceKey } of uniqueBy(byCaller.get(caller) ?? [], (attempt) => attempt.serviceKey)) {
        yield {
          resource: caller.resource,
          doubt: blindSpot(snapshot, 'Service', serviceKey.split('/')[0]),
          problem: `has the host ${address.host} in ${placeOf(address)}, but the Service ${serviceKey} is not among the manifests`,
          remedy: remedyFor(snapshot, address, serviceKey),
        };
      }
    }
  },
};
