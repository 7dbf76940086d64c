import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Address, addressesOf, configuredAddresses, placeOf } from '../../../model/addresses';
import { callsMeantBy, isOwnAddress } from '../../../model/calls';
import { backendsOf, Service } from '../../../model/services';
import { mayBePatched } from '../../../model/sight';
import { Rule } from '../../rule';

function missesService(snapshot: Snapshot, address: Address, service: Service): boolean {
  const { from, port, scheme, isSure, hasOwnPort } = address;
  // Without a scheme `redis:7` may be an image.
  if (port === undefined || !(isSure || scheme) || isOwnAddress(address)) return false;
  const { clusterIP, ports = [] } = service.resource.spec;
  // The name of these leads straight to other addresses, on any port.
  if (service.type === 'ExternalName' || clusterIP === 'None') return false;
  if (ports.length === 0 || ports.some((one) => one.port === port || one.port === undefined)) return false;
  if (hasOwnPort) return true;
  // It may be only the first part of another address.
  return !addressesOf(snapshot, from).some((other) => other.service === service && callsMeantBy(snapshot, other).length > 0);
}

function remedyFor(snapshot: Snapshot, service: Service, port: number | undefined): string {
  const meant = service.ports.find((one) => backendsOf(snapshot, { service, port: one }).some((backend) => backend.port === port));
  if (meant) return `use the Service's port ${meant.number}, not the container's`;
  const numbers = new Set(service.resource.spec.ports?.map((one) => one.port));
  return `use port ${[...numbers].join(' or ')}`;
}

export const callPort: Rule = {
  id: 'call-port',
  severity: 'warning',
  summary: "If a workload is configured with a Service's address, the Service has that port.",
  consequence: 'its calls would fail',
  *check(snapshot) {
    for (const address of configuredAddresses(snapshot)) {
      const { from, service, port } = address;
      if (!service || !missesService(snapshot, address, service)) continue;
      yield {
        resource: from.resource,
        doubt: mayBePatched(snapshot),
        problem: `has an address in ${placeOf(address)} that leads to port ${port}, which ${cite(service.resource)} does not have`,
        remedy: remedyFor(snapshot, service, port),
      };
    }
  },
};
