// The calls between workloads that the manifests tell of.
import { Address, configuredAddresses } from './addresses';
import { derived } from './derived';
import { settingsOf } from './environment';
import { hasLabels } from './labels';
import { leavesByProxy } from './mesh/mtls';
import { protocolOf } from './mesh/protocols';
import { passageToService } from './mesh/waypoints';
import { meshRoutesTo, rulesFor } from './routing/attachment';
import { destinationsOf } from './routing/route';
import { resolveDestination } from './routing/targets';
import { Backend, backendsOf, Service, serviceAt, ServicePort, servicePort, Target } from './services';
import { containersOf, Workload } from './workloads';
import { CALLED_SERVICE } from '../manifest/intents';
import { AUTHORIZATION_POLICY } from '../manifest/kinds';
import { Snapshot } from '../manifest/snapshot';

/** A configured address that leads to a TCP port of a declared Service. */
export interface Call {
  readonly from: Workload;
  readonly address: Address;
  readonly to: Target;
  readonly traffic: 'http' | 'any';
}

/** The calls whose port is certain. */
export const configuredCalls = derived((snapshot): readonly Call[] =>
  configuredAddresses(snapshot).flatMap((address) => {
    const calls = callsMeantBy(snapshot, address);
    return calls.length === 1 ? calls : [];
  }),
);

/** The call that an address stands for, or one for each port of the Service if it does not tell which. */
export const callsMeantBy = derived((snapshot, address: Address): readonly Call[] => {
  const { from, service, scheme } = address;
  if (!service || isOwnAddress(address)) return [];
  const traffic = scheme === 'http' ? 'http' : 'any';
  return portsMeantBy(snapshot, address, service).map((port) => ({ from, address, to: { service, port }, traffic }));
});

/** A workload is often told its own address, and does not call it. The pods of a StatefulSet do call each other by name. */
export function isOwnAddress({ from, service, isPod }: Address): boolean {
  if (!service?.selector || service.namespace !== from.namespace || !hasLabels(from.labels, service.selector)) return false;
  return !isPod || (from.replicas ?? 1) < 2;
}

function portsMeantBy(snapshot: Snapshot, address: Address, service: Service): readonly ServicePort[] {
  const { from, port, scheme, hasOwnPort, isSure } = address;
  const listed = servicePort(service, port);
  if (listed) return [listed];
  if (port === undefined || (!scheme && !hasOwnPort)) return service.ports;

  const { clusterIP, ports = [] } = service.resource.spec;
  // The name of a headless Service leads straight to the pods, on any port.
  const isDirect = clusterIP === 'None' && !ports.some((one) => one.port === port);
  if (isDirect && (isSure || scheme)) return [{ number: port, target: port }];
  if (hasOwnPort) return [];

  // The application may add the port from another variable.
  const values = new Set(containersOf(from.pod).flatMap((container) => settingsOf(snapshot, from, container).map(({ value }) => value)));
  return service.ports.filter(({ number }) => values.has(String(number)));
}

/** The ports of declared Services that policies say are called. */
export function targetsOpenedToCallers(snapshot: Snapshot): Target[] {
  return snapshot.ofKind(AUTHORIZATION_POLICY).flatMap(({ annotations, namespace }) => {
    const [name, port] = annotations[CALLED_SERVICE]?.split(':') ?? [];
    return (name ? targetAt(serviceAt(snapshot, `${namespace}/${name}`), Number(port)) : undefined) ?? [];
  });
}

function targetAt(service: Service | undefined, number: number): Target | undefined {
  const port = service && servicePort(service, number);
  return port && { service, port };
}

/** The pods whose proxy applies the mesh's routes to a call: a waypoint, or the caller itself. ztunnel applies none. */
export function proxyRouting(snapshot: Snapshot, { from, to }: Pick<Call, 'from' | 'to'>): Workload | undefined {
  const passage = passageToService(snapshot, from, to.service);
  if (passage.is === 'through') return passage.waypoint.workload;
  return leavesByProxy(snapshot, from, to.port.number) === false ? undefined : from;
}

/** Where a call may end, after those routes. */
export interface Ends {
  readonly backends: Backend[];
  /** False if it may also end somewhere out of sight, or in a proxy's own answer. */
  readonly areAll: boolean;
}

export function endsOfCall(snapshot: Snapshot, { from, to }: Pick<Call, 'from' | 'to'>): Ends {
  const proxy = proxyRouting(snapshot, { from, to });
  const router = { workload: proxy, port: to.port.number };
  const isHttp = protocolOf(to.port) !== 'tcp';
  const known = proxy ? meshRoutesTo(snapshot, to.service, proxy) : [];
  const rules = known.flatMap((route) => rulesFor(snapshot, route, router)).filter(({ protocol }) => (protocol === 'http') === isHttp);
  if (rules.length === 0) return { backends: backendsOf(snapshot, to), areAll: true };

  const resolutions = rules.flatMap((rule) =>
    destinationsOf(rule).map((destination) => resolveDestination(snapshot, rule, destination, router)),
  );
  const backends = resolutions.flatMap((resolution) => (resolution.is === 'found' ? backendsOf(snapshot, resolution.target) : []));
  return {
    backends: proxy === from ? backends : backends.map((backend) => ({ ...backend, dialled: to })),
    areAll: rules.every(({ action }) => action.type === 'forward') && resolutions.every(({ is }) => is === 'found'),
  };
}

/** All the pods that a call may end at. Nothing if it may also end elsewhere. */
export function backendsOfCall(snapshot: Snapshot, call: Pick<Call, 'from' | 'to'>): Backend[] | undefined {
  const { backends, areAll } = endsOfCall(snapshot, call);
  return areAll ? backends : undefined;
}
