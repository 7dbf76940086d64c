// Listeners that the Gateway API's CRDs take, and Istio cannot serve.
import { KUBE_GATEWAY } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { isKind, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { KubeGatewaySpecListeners } from '../../../manifest/types';
import { controllerOf, gatewaysOfIstio, KubeGateway } from '../../../model/gateway-class';
import { mayBePatched } from '../../../model/sight';
import { Doubt, stronger } from '../../../model/verdict';
import { lacksTunnelPort, TUNNEL_PORT, waypointGateways } from '../../../model/waypoint-pods';
import { Rule, Violation } from '../../rule';

type Fault = Omit<Violation, 'resource'>;

const PROTOCOLS = ['HTTP', 'HTTPS', 'TLS', 'TCP'];
const ONLY_A_PORT: Doubt = { because: "it may be there only to add a port to the gateway's Service", isSlight: true };
const HAS_THE_PORT: Doubt = { because: 'its Service has the right port all the same', isSlight: true };

function protocolFault({ name, protocol }: KubeGatewaySpecListeners): Fault | undefined {
  if (protocol === undefined || PROTOCOLS.includes(protocol) || hasPlaceholder(protocol)) return undefined;
  const problem = `has the protocol ${protocol} on the listener ${name}, which Istio does not take there`;
  const capitals = protocol.toUpperCase();
  if (PROTOCOLS.includes(capitals)) return { problem, remedy: `write ${capitals}` };
  if (/^(GRPC|HTTP)/.test(capitals)) return { problem, remedy: 'write HTTP or HTTPS, which also carry gRPC and HTTP/2' };
  return { problem, remedy: `remove it, or write one of ${PROTOCOLS.join(', ')}`, doubt: ONLY_A_PORT };
}

/** Other controllers, such as those of AWS and GKE, take the certificate from elsewhere. */
function certificateFault({ name, protocol, tls }: KubeGatewaySpecListeners): Fault | undefined {
  if (protocol !== 'HTTPS' || tls) return undefined;
  return {
    problem: `has no tls on the HTTPS listener ${name}`,
    remedy: 'set tls.certificateRefs, or write HTTP if a load balancer ends TLS',
  };
}

/** With HTTP on the tunnel's port, istiod gives proxies a second listener there, for which they reject their configuration. */
function waypointFault(gateway: KubeGateway): Fault | undefined {
  const remedy = `give it one listener, with the port ${TUNNEL_PORT} and the protocol HBONE`;
  if (lacksTunnelPort(gateway)) return { problem: `is a waypoint with no listener on port ${TUNNEL_PORT}`, remedy };
  const { protocol } = gateway.spec.listeners?.find(({ port }) => port === TUNNEL_PORT) ?? {};
  if (protocol === undefined || protocol === 'HBONE' || hasPlaceholder(protocol)) return undefined;
  return { problem: `is a waypoint with the protocol ${protocol} on port ${TUNNEL_PORT}`, remedy, doubt: HAS_THE_PORT };
}

/** Such a listener takes no route, which needs no finding of its own. */
export function hasUnknownProtocol(snapshot: Snapshot, gateway: Resource): boolean {
  if (!isKind(gateway, KUBE_GATEWAY) || controllerOf(snapshot, gateway) !== 'istio') return false;
  const faults = (gateway.spec.listeners ?? []).flatMap((listener) => protocolFault(listener) ?? []);
  return faults.some(({ doubt }) => !doubt);
}

export const gatewayListener: Rule = {
  id: 'gateway-listener',
  severity: 'error',
  summary: "A listener that Istio serves has a protocol that Istio takes, and `tls` if that is HTTPS. A waypoint's is HBONE on port 15008.",
  consequence: 'connections would fail',
  *check(snapshot) {
    const patched = mayBePatched(snapshot);
    for (const resource of gatewaysOfIstio(snapshot)) {
      for (const listener of resource.spec.listeners ?? []) {
        const fault = protocolFault(listener) ?? certificateFault(listener);
        if (fault) yield { resource, ...fault, doubt: stronger(patched, fault.doubt) };
      }
    }
    for (const resource of waypointGateways(snapshot)) {
      const fault = waypointFault(resource);
      if (fault) yield { resource, ...fault, doubt: stronger(patched, fault.doubt) };
    }
  },
};
