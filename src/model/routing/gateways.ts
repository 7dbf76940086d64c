// Gateways: the hosts and ports that proxies open to the outside.
import { Parent } from './route';
import { mapKey, uniqueBy } from '../../common/objects';
import { GATEWAY } from '../../manifest/kinds';
import { qualifiedName, Resource, ResourceOf } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { Labels } from '../../manifest/types';
import { derived } from '../derived';
import { HostIndex } from '../hosts';
import { isEmpty } from '../labels';
import { backendsAt } from '../services';
import { Workload, workloadsAnywhere } from '../workloads';

export interface Gateway {
  readonly resource: Resource;
  /** The labels of its pods, which may be in any namespace. */
  readonly selector: Labels;
  readonly listeners: HostIndex<Listener>;
}

/** One host on one port of a gateway. */
export interface Listener {
  /** The object that declares it. */
  readonly by: Resource;
  /** Which server of that object it belongs to. Each server that uses TLS has its own table of routes. */
  readonly server: number;
  /** In lower case. */
  readonly host: string;
  /** The port of the pods' Service if that has such a port, and else the container's. */
  readonly port: number;
  /** The one address that it is bound to, if any. */
  readonly address?: string;
  /** The name of the Secret that holds its certificate. */
  readonly certificate?: string;
  /** In upper case, such as `HTTPS`. */
  readonly protocol: string;
  readonly usesTls: boolean;
  readonly readsHttp: boolean;
  readonly demandsClientCertificate: boolean;
  readonly redirectsToHttps: boolean;
  /** The one namespace whose routes may attach, if that is limited. */
  readonly routesFrom?: string;
}

export const gateways = derived((snapshot): readonly Gateway[] => snapshot.ofKind(GATEWAY).map(readIstioGateway));

function readIstioGateway(resource: ResourceOf<typeof GATEWAY>): Gateway {
  const listeners = (resource.spec.servers ?? []).flatMap(({ port, hosts = [], tls, bind }, server) => {
    const protocol = (port?.protocol ?? '').toUpperCase();
    const usesTls = protocol === 'HTTPS' || protocol === 'TLS';
    return hosts.map((scoped): Listener => {
      const [host, scope = '*'] = scoped.split('/').reverse();
      const namespace = scope === '.' ? resource.namespace : scope;
      return {
        by: resource,
        server,
        host: host.toLowerCase(),
        port: port?.number ?? 0,
        address: bind,
        certificate: tls?.credentialName,
        protocol,
        usesTls,
        readsHttp: /^(HTTP|GRPC)/.test(protocol) && !tls?.mode?.includes('PASSTHROUGH'),
        demandsClientCertificate: usesTls && (tls?.mode === 'MUTUAL' || tls?.mode === 'ISTIO_MUTUAL'),
        redirectsToHttps: tls?.httpsRedirect ?? false,
        routesFrom: namespace === '*' ? undefined : namespace,
      };
    });
  });
  return { resource, selector: resource.spec.selector ?? {}, listeners: new HostIndex(listeners) };
}

const gatewaysByName = derived((snapshot) => {
  const distinct = uniqueBy(gateways(snapshot), ({ resource }) => qualifiedName(resource));
  return new Map(distinct.map((gateway) => [qualifiedName(gateway.resource), gateway]));
});

export function gatewayAt(snapshot: Snapshot, parent: Parent): Gateway | undefined {
  return gatewaysByName(snapshot).get(qualifiedName(parent));
}

const gatewaysByHost = derived((snapshot) => {
  const hosts = gateways(snapshot).flatMap((gateway, place) => gateway.listeners.items.map(({ host }) => ({ host, place })));
  return new HostIndex(hosts);
});

/** The gateways that open a host, in the order of the manifests. */
export function gatewaysServing(snapshot: Snapshot, host: string): Gateway[] {
  const serving = gatewaysByHost(snapshot).covering(host);
  const places = new Set(serving.map(({ place }) => place));
  return [...places].sort((one, other) => one - other).map((place) => gateways(snapshot)[place]);
}

/** Most gateways have one and the same selector, so its pods are looked up once. */
const workloadsBySelector = derived(() => new Map<string, readonly Workload[]>());

/** The pods that serve a gateway. */
export const gatewayWorkloads = derived((snapshot, { selector }: Gateway): readonly Workload[] => {
  const known = workloadsBySelector(snapshot);
  const key = mapKey(selector);
  if (!known.has(key)) known.set(key, isEmpty(selector) ? [] : workloadsAnywhere(snapshot, selector));
  return known.get(key)!;
});

/** The container's port on which a listener's port is opened. */
export function boundPort(snapshot: Snapshot, workload: Workload, port: number): number {
  return backendsAt(snapshot, workload).find(({ via }) => via.port.number === port)?.port ?? port;
}

/** What all gateways together open on one port of some pods. */
export const listenersOn = derived((snapshot, workload: Workload, port: number): HostIndex<Listener> => {
  const served = gateways(snapshot).filter((gateway) => gatewayWorkloads(snapshot, gateway).includes(workload));
  const listeners = served.flatMap((gateway) => gateway.listeners.items);
  return new HostIndex(listeners.filter((listener) => boundPort(snapshot, workload, listener.port) === port));
});
