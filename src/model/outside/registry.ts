// What a pod's own sidecar does with a connection that leaves the cluster.
import { blockHolds, blockOf, formOf, isOnNode, OutsideTarget } from './host';
import { cidrsOverlap, parsesAsCidr } from '../../common/cidr';
import { append, groupBy } from '../../common/objects';
import { SERVICE_ENTRY, VIRTUAL_SERVICE } from '../../manifest/kinds';
import { Resource, ResourceOf } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { derived } from '../derived';
import { Gate } from '../gate';
import { covers, HostIndex } from '../hosts';
import { isGateway } from '../mesh/data-plane';
import { exportsOf, isExported } from '../mesh/exports';
import { interceptsEverything } from '../mesh/interception';
import { leavesByProxy } from '../mesh/mtls';
import { isRegistryOnly, listsHost, Sidecar, sidecarsOn } from '../mesh/sidecar-scope';
import { blindSpot, clusterBlindSpot } from '../sight';
import { Doubt, some, Verdict } from '../verdict';
import { Workload } from '../workloads';

const EVERY_NAMESPACE = '*';
/** Istio matches nothing by it, so plain HTTP goes to the Services' routes wherever one has that port. */
const EVERY_ADDRESS = '0.0.0.0/0';
/** Where kubeadm and EKS put the addresses of Services, unless they are told otherwise. */
const USUAL_SERVICE_RANGES = ['10.96.0.0/12', '172.20.0.0/16'];

/** One host and port of a ServiceEntry. */
export interface Listing {
  readonly entry: ResourceOf<typeof SERVICE_ENTRY>;
  readonly host: string;
  readonly port?: number;
  /** What the proxy reads to tell this host from others. */
  readonly reads: 'tls' | 'http' | 'nothing';
}

interface Listings {
  readonly byHost: HostIndex<Listing>;
  /** Those that can take a connection whichever name was dialled. */
  readonly byAddress: readonly Listing[];
}

/** Nothing for pods whose connections to that port pass no sidecar. */
export function sidecarGate(snapshot: Snapshot, from: Workload, to: OutsideTarget): Gate | undefined {
  if (to.port === undefined || isGateway(from)) return undefined;
  const isProxied = leavesByProxy(snapshot, from, to.port);
  if (isProxied === false) return undefined;

  const sidecars = sidecarsOn(snapshot, from);
  const first = gateUnder(snapshot, sidecars[0], from, to);
  if (sidecars.slice(1).some((rival) => gateUnder(snapshot, rival, from, to).allowed !== first.allowed)) {
    return gate(undefined, 'Istio uses only the oldest of these Sidecars, and they differ', sidecars);
  }
  const mayBypass = isProxied === undefined || (isOnNode(to.host) && !interceptsEverything(snapshot, from));
  if (first.allowed || !mayBypass) return first;
  return gate(undefined, 'a sidecar might refuse the connection, and whether it passes one cannot be seen', first.by);
}

/** A ServiceEntry whose range may hold the address of a Service on an HTTP port, and would then take its calls. */
export function entryOverServices(snapshot: Snapshot, from: Workload, port: number): Resource | undefined {
  const mayHoldServices = (block: string) =>
    block !== EVERY_ADDRESS && parsesAsCidr(block) && USUAL_SERVICE_RANGES.some((range) => cidrsOverlap(block, range));
  const [sidecar] = sidecarsOn(snapshot, from);
  const listings = listingsKnownTo(snapshot, sidecar, from, { host: '', port, traffic: 'http' });
  return listings.find(({ entry }) => entry.spec.addresses?.some(mayHoldServices))?.entry;
}

/** The ServiceEntries' hosts and ports that a sidecar of a namespace is told of. */
export const listingsUnder = derived((snapshot, namespace: string, sidecar: Sidecar | undefined): readonly Listing[] =>
  [namespace, EVERY_NAMESPACE]
    .flatMap((scope) => listingsByScope(snapshot).get(scope) ?? [])
    .filter(({ entry, host }) => !sidecar || listsHost(sidecar, namespace, { namespace: entry.namespace, host })),
);

function listingsKnownTo(snapshot: Snapshot, sidecar: Sidecar | undefined, from: Workload, to: OutsideTarget): Listing[] {
  return candidatesFor(snapshot, from.namespace, to).filter(
    ({ entry, host }) => !sidecar || listsHost(sidecar, from.namespace, { namespace: entry.namespace, host }),
  );
}

function gateUnder(snapshot: Snapshot, sidecar: Sidecar | undefined, from: Workload, to: OutsideTarget): Gate {
  const routing = meshRoutes(snapshot)
    .covering(to.host)
    .filter(({ by }) => isExported(snapshot, by, from.namespace));
  if (routing.length > 0) return gate(undefined, `routes for ${to.host}, which is outside the cluster, are not followed`, [routing[0].by]);

  const listings = listingsKnownTo(snapshot, sidecar, from, to);
  const taking = listings.find((listing) => takes(listing, to));
  if (taking) return gate(true, `the sidecar knows ${to.host} on port ${to.port}`, [taking.entry, sidecar]);
  const diverting = listings.find(takesWholePort);
  if (diverting) return gate(undefined, `the sidecar may send all of port ${to.port} to ${diverting.host}`, [diverting.entry]);
  if (!isRegistryOnly(snapshot, sidecar)) return gate(true, 'the sidecar passes on what it does not know', [sidecar]);

  const possible = listings.find((listing) => takes(listing, to) === undefined);
  if (possible) return gate(undefined, `the sidecar passes it only if ${to.host} has one of these addresses`, [possible.entry, sidecar]);
  return {
    ...gate(false, `the sidecar is REGISTRY_ONLY, and is told of no ServiceEntry for ${to.host} on port ${to.port}`, [sidecar]),
    remedy: `add a ServiceEntry for it${sidecar?.spec.egress ? ", and list that in the Sidecar's egress.hosts" : ''}`,
    doubt: unseenEntries(snapshot, sidecar, from, to),
  };
}

function takes({ entry, host, reads }: Listing, to: OutsideTarget): Verdict {
  const { addresses = [], resolution = 'NONE' } = entry.spec;
  const isNamed = covers(host, to.host);
  const isReadable = to.traffic === reads || to.traffic === 'any';
  if (reads === 'http') return isReadable && (isNamed || addresses.includes(to.host));
  if (to.traffic === 'http' && addresses.includes(EVERY_ADDRESS)) return undefined;
  if (addresses.length > 0) return some(addresses, (address) => blockHolds({ cidr: blockOf(address) }, to.host));
  // A client sends no server name when it dials an address.
  if (reads === 'tls') return isReadable && isNamed && formOf(to.host) !== 'address';
  return isNamed || resolution === 'NONE';
}

function takesWholePort({ entry, reads }: Listing): boolean {
  return reads === 'nothing' && !entry.spec.addresses?.length;
}

function unseenEntries(snapshot: Snapshot, sidecar: Sidecar | undefined, from: Workload, to: OutsideTarget): Doubt | undefined {
  const isListedFrom = (namespace: string) => !sidecar || listsHost(sidecar, from.namespace, { namespace, host: to.host });
  if (isListedFrom(EVERY_NAMESPACE)) return blindSpot(snapshot, SERVICE_ENTRY, from.namespace) ?? clusterBlindSpot(snapshot);
  return isListedFrom(from.namespace) ? blindSpot(snapshot, SERVICE_ENTRY, from.namespace) : undefined;
}

function gate(allowed: Verdict, text: string, by: readonly (Resource | undefined)[]): Gate {
  return { layer: 'sidecar', allowed, text, by: by.filter((resource) => resource !== undefined) };
}

function candidatesFor(snapshot: Snapshot, namespace: string, { host, port }: OutsideTarget): Listing[] {
  return [namespace, EVERY_NAMESPACE].flatMap((scope) => {
    const listings = listingIndex(snapshot).get(`${scope} ${port}`);
    return listings ? [...listings.byHost.covering(host), ...listings.byAddress] : [];
  });
}

/** By the namespace that they are exported to. */
const listingsByScope = derived((snapshot): ReadonlyMap<string, readonly Listing[]> => {
  const byScope = new Map<string, Listing[]>();
  for (const entry of snapshot.ofKind(SERVICE_ENTRY)) {
    const written = exportsOf(snapshot, entry).map((scope) => (scope === '.' ? (entry.namespace ?? '') : scope));
    for (const scope of written.length > 0 ? written : [EVERY_NAMESPACE]) {
      for (const listing of listingsOf(entry)) append(byScope, scope, listing);
    }
  }
  return byScope;
});

/** By that namespace and their port. */
const listingIndex = derived((snapshot): ReadonlyMap<string, Listings> => {
  const index = new Map<string, Listings>();
  for (const [scope, exported] of listingsByScope(snapshot)) {
    for (const [port, listings] of groupBy(exported, (listing) => listing.port)) {
      const byAddress = listings.filter(({ entry, reads }) => reads === 'nothing' || entry.spec.addresses?.length);
      index.set(`${scope} ${port}`, { byHost: new HostIndex(listings), byAddress });
    }
  }
  return index;
});

function listingsOf(entry: Listing['entry']): Listing[] {
  const { hosts = [], ports = [] } = entry.spec;
  return ports.flatMap(({ number, protocol }) => hosts.map((host) => ({ entry, host, port: number, reads: readFor(protocol) })));
}

function readFor(protocol = ''): Listing['reads'] {
  if (/^(HTTP2?|GRPC(-WEB)?)$/i.test(protocol)) return 'http';
  return /^(HTTPS|TLS)$/i.test(protocol) ? 'tls' : 'nothing';
}

const meshRoutes = derived((snapshot) => {
  const forSidecars = snapshot.ofKind(VIRTUAL_SERVICE).filter(({ spec }) => !spec.gateways?.length || spec.gateways.includes('mesh'));
  return new HostIndex(forSidecars.flatMap((by) => (by.spec.hosts ?? []).map((host) => ({ host, by }))));
});

/** The hosts of all ServiceEntries as they are written, whoever can see them. */
export const registeredHosts = derived((snapshot) => new Set(snapshot.ofKind(SERVICE_ENTRY).flatMap(({ spec }) => spec.hosts ?? [])));
