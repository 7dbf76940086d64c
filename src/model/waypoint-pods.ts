// istiod deploys a waypoint from its Gateway, so no manifest declares its pods. This is what it makes.
import { derived } from './derived';
import { GATEWAY_NAME, KubeGateway, NAME_OVERRIDE, SERVICE_ACCOUNT } from './gateway-class';
import { impliedProxy, ImpliedProxy } from './implied';
import { Data } from '../common/objects';
import { KUBE_GATEWAY } from '../manifest/kinds';
import { TUNNEL_PORT, WAYPOINT_CLASS } from '../manifest/tunnel';
import { Labels } from '../manifest/types';

export { TUNNEL_PORT, WAYPOINT_CLASS };

const MANAGED = 'gateway.istio.io/managed';
const MESH_CONTROLLER = 'istio.io-mesh-controller';

/** Whether these are the labels of a waypoint's pods, or of its Service. */
export function marksWaypoint(labels: Labels): boolean {
  return labels[MANAGED] === MESH_CONTROLLER;
}

/** The name of a waypoint's Deployment and Service. */
export function deployedNameOf({ name, annotations }: KubeGateway): string {
  return annotations[NAME_OVERRIDE] || name;
}

/** istiod gives a waypoint's Service the ports of its listeners, and callers dial 15008 whatever those are. */
export function lacksTunnelPort({ spec: { listeners = [] } }: KubeGateway): boolean {
  return listeners.length > 0 && listeners.every(({ port }) => port !== undefined && port !== TUNNEL_PORT);
}

export const waypointGateways = derived((snapshot): readonly KubeGateway[] =>
  snapshot.ofKind(KUBE_GATEWAY).filter(({ spec }) => spec.gatewayClassName === WAYPOINT_CLASS),
);

/** A cluster's dump has these objects already. */
export const impliedWaypoints = derived((snapshot): readonly ImpliedProxy[] =>
  waypointGateways(snapshot).flatMap((gateway) => {
    const declared = snapshot.get('Deployment.apps', gateway.namespace, deployedNameOf(gateway));
    return declared && marksWaypoint(declared.labels) ? [] : [impliedProxy(gateway, gateway.namespace, manifestsOf(gateway))];
  }),
);

function manifestsOf(gateway: KubeGateway): { service: Data; deployment: Data } {
  const selector = { [GATEWAY_NAME]: gateway.name };
  const labels = {
    ...(gateway.spec.infrastructure?.labels ?? gateway.labels),
    ...selector,
    'gateway.networking.k8s.io/gateway-class-name': WAYPOINT_CLASS,
    [MANAGED]: MESH_CONTROLLER,
  };
  const metadata = { name: deployedNameOf(gateway), labels };
  const ports = [
    { name: 'status-port', port: 15021, appProtocol: 'tcp' },
    { name: 'mesh', port: TUNNEL_PORT, appProtocol: 'hbone' },
  ];

  const proxy = {
    name: 'istio-proxy',
    image: 'proxyv2',
    ports: [
      { name: 'metrics', containerPort: 15020 },
      { name: 'status-port', containerPort: 15021 },
      { name: 'http-envoy-prom', containerPort: 15090 },
    ],
  };
  const template = {
    metadata: { labels: { 'sidecar.istio.io/inject': 'false', 'istio.io/dataplane-mode': 'none', ...labels } },
    spec: { serviceAccountName: gateway.annotations[SERVICE_ACCOUNT] || gateway.name, containers: [proxy] },
  };
  return {
    service: { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector, ports } },
    deployment: { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { template } },
  };
}
