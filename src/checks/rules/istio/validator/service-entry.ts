import {
  all,
  demand,
  each,
  eachKey,
  eachValue,
  exclusive,
  fields,
  format,
  isSet,
  Item,
  needs,
  notBlank,
  oneOf,
  unique,
  when,
} from './constraint';
import * as is from './values';
import { SERVICE_ENTRY } from '../../../../manifest/kinds';
import { SpecOf } from '../../../../manifest/types';

type Spec = SpecOf<typeof SERVICE_ENTRY>;
type Endpoint = Item<Spec, 'endpoints'>;

const addressOrName = format((text: string) => is.isAddress(text) || is.isDomain(text), 'an IP address or a DNS name, with no port');

/** A WorkloadEntry is one of these too. */
export const endpoint = fields<Endpoint>(
  {
    address: (address) => (is.isSocket(address) ? is.socket(address) : addressOrName(address)),
    ports: all(eachKey(is.label), eachValue(is.port)),
    labels: is.labels,
  },
  needs('address', 'network'),
  when(({ address }) => is.isSocket(address), exclusive('address', 'ports')),
);

const endpointsUseOwnPorts = (spec: Spec) => {
  const ownPort = oneOf((spec.ports ?? []).map(({ name = '' }) => name));
  return fields<Spec>({ endpoints: each(fields({ ports: eachKey(ownPort) })) })(spec);
};

function resolvedBy(...resolutions: string[]): (spec: Spec) => boolean {
  return ({ resolution = 'NONE' }) => resolutions.includes(resolution);
}

/** Only HTTP and TLS tell the proxy which host a connection is for. */
function tellsHostsApart({ hosts = [], ports = [] }: Spec): boolean {
  return hosts.length < 2 || ports.every(({ protocol }) => is.isAmong([...is.HTTP_PROTOCOLS, ...is.TLS_PROTOCOLS], protocol));
}

const staticAddress = format((text: string) => !is.isDomain(text), 'an IP address, or set resolution to DNS');
const resolvableHost = format((host: string) => !host.startsWith('*'), 'a name that DNS can resolve, or set resolution to NONE');

export const serviceEntry = fields<Spec>(
  {
    hosts: each(
      all(
        is.host,
        format((host) => host !== '*', 'a domain after the wildcard'),
      ),
    ),
    addresses: each(is.addressOrBlock),
    ports: all(
      each(fields({ name: is.label, number: is.port, targetPort: is.port, protocol: is.protocol }, notBlank('name'))),
      unique('number', ({ number }) => number),
    ),
    endpoints: each(endpoint),
    exportTo: is.exportTo('*', '~'),
    workloadSelector: fields({ labels: is.selectorLabels }),
  },
  exclusive('workloadSelector', 'endpoints'),
  when(({ endpoints }) => endpoints, endpointsUseOwnPorts),
  when(
    resolvedBy('NONE'),
    demand(({ endpoints }) => !endpoints, 'endpoints but no resolution', 'set resolution to STATIC or DNS'),
  ),
  when(resolvedBy('STATIC'), fields({ endpoints: each(fields({ address: staticAddress })) })),
  when(
    resolvedBy('DNS', 'DNS_ROUND_ROBIN'),
    when(({ endpoints }) => !isSet(endpoints), fields({ hosts: each(resolvableHost) })),
    fields({ addresses: each(format((address) => !address.includes('/'), 'a single address, or set resolution to NONE')) }),
  ),
  when(
    resolvedBy('DNS_ROUND_ROBIN'),
    demand(({ endpoints = [] }) => endpoints.length < 2, 'several endpoints with DNS_ROUND_ROBIN', 'set resolution to DNS'),
  ),
  when(
    resolvedBy('STATIC', 'DNS', 'DNS_ROUND_ROBIN'),
    demand(tellsHostsApart, 'several hosts and a port that is neither HTTP nor TLS', 'give each host its own ServiceEntry'),
  ),
);
