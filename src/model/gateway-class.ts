// Which controller serves a Gateway of the Gateway API.
import { isIP } from 'net';
import { GATEWAY_CLASS, KUBE_GATEWAY } from '../manifest/kinds';
import { hasPlaceholder } from '../manifest/placeholders';
import { ResourceOf } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

export type KubeGateway = ResourceOf<typeof KUBE_GATEWAY>;

/** Istio puts it on the pods that it deploys for a Gateway, and applies that Gateway's policies to any pod that has it. */
export const GATEWAY_NAME = 'gateway.networking.k8s.io/gateway-name';

/** On a Gateway, these rename what istiod deploys for it. */
export const NAME_OVERRIDE = 'gateway.istio.io/name-override';
export const SERVICE_ACCOUNT = 'gateway.istio.io/service-account';

/** `mesh` stands for waypoints and the gateways between clusters, which take no routes from outside. */
export type Controller = 'istio' | 'mesh' | 'other';

/** istiod makes these classes itself. */
const ISTIO_CLASSES = new Map([
  ['istio', 'istio.io/gateway-controller'],
  ['istio-waypoint', 'istio.io/mesh-controller'],
  ['istio-remote', 'istio.io/unmanaged-gateway'],
  ['istio-east-west', 'istio.io/eastwest-controller'],
]);

export function controllerOf(snapshot: Snapshot, { spec: { gatewayClassName = '' } }: KubeGateway): Controller {
  const name = snapshot.get(GATEWAY_CLASS, undefined, gatewayClassName)?.spec.controllerName ?? ISTIO_CLASSES.get(gatewayClassName);
  if (name === ISTIO_CLASSES.get('istio')) return 'istio';
  return [...ISTIO_CLASSES.values()].includes(name ?? '') ? 'mesh' : 'other';
}

/** The Gateways by which requests come in through Istio's proxies. */
export function gatewaysOfIstio(snapshot: Snapshot): KubeGateway[] {
  return snapshot.ofKind(KUBE_GATEWAY).filter((gateway) => controllerOf(snapshot, gateway) === 'istio');
}

/** Whether istiod deploys pods for one of its Gateways. Otherwise the addresses name the Services of pods that exist. */
export function isAutomated({ spec: { addresses = [] } }: KubeGateway): boolean {
  return addresses.length === 0 || (addresses.length === 1 && (addresses[0].type ?? 'IPAddress') === 'IPAddress');
}

/** An address without a type is taken for an IP address, and the API server refuses one that is not. */
export function mistypedAddressesOf({ spec }: KubeGateway): string[] {
  const values = (spec.addresses ?? []).flatMap(({ type = 'IPAddress', value }) => (type === 'IPAddress' ? (value ?? []) : []));
  return values.filter((value) => !isIP(value) && !hasPlaceholder(value));
}

export function hostnameAddressesOf({ spec }: KubeGateway): string[] {
  return (spec.addresses ?? []).flatMap(({ type, value }) => (type === 'Hostname' && value ? [value] : []));
}

/** The Service, as `namespace/name`, that Istio takes an address for. It completes only a name without a dot. */
export function serviceKeyOfAddress({ namespace }: KubeGateway, address: string): string | undefined {
  const [, name, inNamespace = namespace] = /^([^.]+)(?:\.([^.]+)\.svc\.cluster\.local)?$/.exec(address) ?? [];
  return name && `${inNamespace}/${name}`;
}
