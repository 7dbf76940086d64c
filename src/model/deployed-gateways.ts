// The Deployment and Service that istiod makes for a Gateway of the class `istio` that names no Service of its own.
import { derived } from './derived';
import { impliedGateways } from './gateway-chart';
import {
  GATEWAY_NAME,
  gatewaysOfIstio,
  isAutomated,
  KubeGateway,
  mistypedAddressesOf,
  NAME_OVERRIDE,
  SERVICE_ACCOUNT,
} from './gateway-class';
import { impliedProxy, ImpliedProxy } from './implied';
import { parseYaml } from './mesh/settings';
import { declaredReleases } from './releases';
import { impliedWaypoints } from './waypoint-pods';
import { serviceName } from '../common/names';
import { Data, deepMerge, isPlainObject, valueAt } from '../common/objects';
import { ResourceOf } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

export const SERVICE_TYPE = 'networking.istio.io/service-type';
const DEFAULTS_FOR_CLASS = 'gateway.istio.io/defaults-for-class';

export interface DeployedGateway extends ImpliedProxy {
  readonly gateway: KubeGateway;
  /** What the class and the Gateway add, by kind, such as `horizontalPodAutoscaler`. */
  readonly patches: Data;
}

/** A Gateway whose parameters are out of sight is left out, as they may change anything. So is one that can get no Service. */
export const deployedGateways = derived((snapshot): readonly DeployedGateway[] =>
  gatewaysOfIstio(snapshot).flatMap((gateway) => {
    if (!isAutomated(gateway) || mistypedAddressesOf(gateway).length > 0) return [];
    if (serviceName(deployedName(gateway)) !== undefined) return [];
    const own = ownPatches(snapshot, gateway);
    return own ? [deploy(gateway, deepMerge(classPatches(snapshot, gateway.spec.gatewayClassName ?? ''), own))] : [];
  }),
);

/** The gateways and waypoints that no manifest declares, and that a release or istiod will make. */
export function undeclaredGateways(snapshot: Snapshot): ImpliedProxy[] {
  return [...impliedGateways(snapshot), ...deployedGateways(snapshot), ...impliedWaypoints(snapshot)];
}

export function deployedName(gateway: KubeGateway): string {
  return gateway.annotations[NAME_OVERRIDE] || defaultName(gateway);
}

function defaultName({ name, spec }: KubeGateway): string {
  return `${name}-${spec.gatewayClassName}`;
}

function ownPatches(snapshot: Snapshot, { namespace, spec }: KubeGateway): Data | undefined {
  const reference = spec.infrastructure?.parametersRef;
  if (!reference) return {};
  const configMap = snapshot.get('ConfigMap', namespace, reference.name);
  return configMap && patchesIn(configMap);
}

const classPatches = derived((snapshot, className: string): Data => {
  const releases = declaredReleases(snapshot).filter(({ chart }) => chart === 'istiod');
  const ofValues = releases.map(({ values }) => valueAt(values, ['gatewayClasses', className])).filter(isPlainObject);
  const rendered = snapshot.ofKind('ConfigMap').filter(({ labels }) => labels[DEFAULTS_FOR_CLASS] === className);
  return deepMerge(...ofValues, ...rendered.map(patchesIn));
});

function patchesIn({ spec }: ResourceOf<'ConfigMap'>): Data {
  return Object.fromEntries(Object.entries(spec.data ?? {}).map(([kind, text]) => [kind, parseYaml(text)]));
}

function deploy(gateway: KubeGateway, patches: Data): DeployedGateway {
  const manifests = { service: serviceOf(gateway, patches.service), deployment: deploymentOf(gateway, patches.deployment) };
  return { gateway, patches, ...impliedProxy(gateway, gateway.namespace, manifests) };
}

/** istiod merges a patch's lists by key, so only what is in no list is taken from it. */
function patched(manifest: Data, patch: unknown, lists: Data): Data {
  return deepMerge(manifest, isPlainObject(patch) ? patch : undefined, lists);
}

function serviceOf(gateway: KubeGateway, patch: unknown): Data {
  const { name, annotations, spec } = gateway;
  const numbers = new Set([15021, ...(spec.listeners ?? []).flatMap(({ port }) => port ?? [])]);
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: deployedName(gateway), annotations: spec.infrastructure?.annotations ?? annotations },
    spec: { type: annotations[SERVICE_TYPE] ?? 'LoadBalancer', selector: { [GATEWAY_NAME]: name } },
  };
  return patched(service, patch, { spec: { ports: [...numbers].map((port) => portOf(gateway, port)) } });
}

function portOf({ spec }: KubeGateway, port: number): Data {
  const { name = 'status-port', protocol = 'TCP' } = spec.listeners?.find((listener) => listener.port === port) ?? {};
  return { name, port, appProtocol: protocol.toLowerCase() };
}

function deploymentOf(gateway: KubeGateway, patch: unknown): Data {
  const { name, labels, annotations, spec } = gateway;
  const ownLabels = { [GATEWAY_NAME]: name, 'gateway.networking.k8s.io/gateway-class-name': spec.gatewayClassName };
  const template = {
    metadata: {
      labels: { 'sidecar.istio.io/inject': 'false', ...(spec.infrastructure?.labels ?? labels), ...ownLabels },
      annotations: spec.infrastructure?.annotations ?? annotations,
    },
    spec: { serviceAccountName: annotations[SERVICE_ACCOUNT] || defaultName(gateway) },
  };
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: deployedName(gateway) }, spec: { template } };
  return patched(deployment, patch, { spec: { template: { spec: { containers: [{ name: 'istio-proxy', image: 'proxyv2' }] } } } });
}
