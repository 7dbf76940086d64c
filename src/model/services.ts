import { undeclaredGateways } from './deployed-gateways';
import { derived } from './derived';
import { hasLabels, isEmpty, SelectorIndex } from './labels';
import { containerPort, Workload, workloadsIn } from './workloads';
import { qualifiedName, ResourceOf } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';
import { Labels } from '../manifest/types';

export interface Service {
  readonly resource: ResourceOf<'Service'>;
  readonly namespace: string;
  /** `namespace/name`. */
  readonly key: string;
  /** Its full name in the cluster's DNS. */
  readonly host: string;
  readonly type: string;
  /** Absent if something else chooses its endpoints. */
  readonly selector?: Labels;
  /** Its TCP ports. */
  readonly ports: readonly ServicePort[];
}

export interface ServicePort {
  readonly number: number;
  readonly name?: string;
  readonly appProtocol?: string;
  /** The container's port, by number or by name. */
  readonly target: number | string;
}

/** Where a connection ends: one port of one workload's pods. */
export interface Backend {
  readonly workload: Workload;
  /** The container's port. */
  readonly port: number;
  /** How the caller names it. Absent if the Service is not in sight. */
  readonly via?: Target;
  /** What the caller dialled, where a waypoint's route leads on from that to `via`. */
  readonly dialled?: Target;
  /** Set if the caller dials a pod's own address, or its sidecar passes the connection on as it would such a one. */
  readonly isByAddress?: boolean;
}

export interface ServedBackend extends Backend {
  readonly via: Target;
}

/** A port of a Service, narrowed to a subset of its pods if a route asks for one. */
export interface Target {
  readonly service: Service;
  readonly port: ServicePort;
  readonly subset?: { readonly name: string; readonly labels: Labels };
}

export function serviceHost(namespace: string | undefined, name: string): string {
  return `${name}.${namespace}.svc.cluster.local`;
}

export function serviceOf(resource: ResourceOf<'Service'>): Service {
  const { type = 'ClusterIP', selector, ports = [] } = resource.spec;
  const tcpPorts = ports.filter(({ protocol = 'TCP' }) => protocol === 'TCP');
  return {
    resource,
    namespace: resource.namespace ?? '',
    key: qualifiedName(resource),
    host: serviceHost(resource.namespace, resource.name),
    type,
    selector: type === 'ExternalName' || isEmpty(selector) ? undefined : selector,
    ports: tcpPorts.map(({ port = 0, name, appProtocol, targetPort }) => ({ number: port, name, appProtocol, target: targetPort || port })),
  };
}

const servicesByKey = derived((snapshot): ReadonlyMap<string, Service> => {
  const resources = [...undeclaredGateways(snapshot).map(({ service }) => service), ...snapshot.ofKind('Service')];
  return new Map(resources.map(serviceOf).map((service) => [service.key, service]));
});

export function allServices(snapshot: Snapshot): Service[] {
  return [...servicesByKey(snapshot).values()];
}

/** @param key `namespace/name` */
export function serviceAt(snapshot: Snapshot, key: string): Service | undefined {
  return servicesByKey(snapshot).get(key);
}

/** The Service, as `namespace/name`, that DNS would look for when a pod of a namespace dials a host. */
export function dialledKey(host: string, from: string | undefined): string | undefined {
  const [, name, namespace = from] = /^([^.]+)(?:\.([^.]+)(?:\.svc(?:\.cluster\.local\.?)?)?)?$/.exec(host) ?? [];
  return name && namespace ? `${namespace}/${name}` : undefined;
}

export function serviceDialled(snapshot: Snapshot, host: string, from?: string): Service | undefined {
  const key = dialledKey(host, from);
  return key === undefined ? undefined : serviceAt(snapshot, key);
}

export function servicePort({ ports }: Service, port: number | string | undefined): ServicePort | undefined {
  if (port === undefined) return undefined;
  return ports.find(({ number, name }) => number === port || name === port);
}

export const workloadsBehind = derived((snapshot, service: Service): readonly Workload[] =>
  service.selector ? workloadsIn(snapshot, service.namespace, service.selector) : [],
);

/** The pods that get a target's connections. Those that lack a port of the name that the Service asks for get none. */
export function backendsOf(snapshot: Snapshot, via: Target): Backend[] {
  return workloadsBehind(snapshot, via.service).flatMap((workload) => {
    const port = containerPort(workload, via.port.target);
    return port !== undefined && hasLabels(workload.labels, via.subset?.labels) ? [{ workload, port, via }] : [];
  });
}

/** Those of all its ports. */
export function backendsOfService(snapshot: Snapshot, service: Service): Backend[] {
  return service.ports.flatMap((port) => backendsOf(snapshot, { service, port }));
}

const servicesBySelector = derived((snapshot) => {
  const selecting = allServices(snapshot).filter(({ selector }) => selector);
  return new SelectorIndex(
    selecting,
    ({ namespace }) => namespace,
    ({ selector }) => ({ matchLabels: selector }),
  );
});

/** Each way in which a Service leads to a workload. */
export const backendsAt = derived((snapshot, workload: Workload): readonly ServedBackend[] => {
  const services = servicesBySelector(snapshot).selecting(workload.namespace, workload.labels);
  return services.flatMap((service) =>
    service.ports.flatMap((servicePortHere) => {
      const port = containerPort(workload, servicePortHere.target);
      return port === undefined ? [] : [{ workload, port, via: { service, port: servicePortHere } }];
    }),
  );
});
