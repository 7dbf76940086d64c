// From a route to its Service.
import { nearMatch } from '../../../common/near-match';
import { DESTINATION_RULE } from '../../../manifest/kinds';
import { Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { hasLabels } from '../../../model/labels';
import { subsetNamesOf } from '../../../model/mesh/destination-rules';
import { exportsOf, SERVICE_EXPORT_TO } from '../../../model/mesh/exports';
import { registeredHosts } from '../../../model/outside/registry';
import { Forwarding, forwardings } from '../../../model/routing/forwards';
import { isKubeRoute } from '../../../model/routing/kube-route';
import { serviceDialled, serviceHost, workloadsBehind } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { variablePort } from '../../../model/variable-port';
import { Rule, Violation } from '../../rule';
import { nearNameOf, otherNamespaceOf } from '../references/missing';

const UNAVAILABLE = 'the proxy would answer 500 or 503';

/** The kind by which an HTTPRoute names a host. */
const ISTIO_HOSTNAME = 'Hostname.networking.istio.io';

function missingService(snapshot: Snapshot, { rule, destination: { host, serviceKey } }: Forwarding): Violation {
  // DNS would complete `api.shop` and `api.shop.svc`; Istio takes any name with a dot as it is.
  const meant = serviceKey === undefined ? serviceDialled(snapshot, host) : undefined;
  if (meant) return { resource: rule.by, problem: `routes to ${host}, which Istio does not complete`, remedy: `write ${meant.host}` };

  const outside = { because: 'a ServiceEntry elsewhere may register that host; include it' };
  return {
    resource: rule.by,
    doubt: serviceKey === undefined ? outside : blindSpot(snapshot, 'Service', serviceKey.split('/')[0]),
    problem: `routes to ${host}, which is not declared`,
    remedy: nearServiceRemedy(snapshot, serviceKey, rule.by) ?? 'correct the name, or declare the Service',
  };
}

function nearServiceRemedy(snapshot: Snapshot, serviceKey: string | undefined, by: Resource): string | undefined {
  if (serviceKey === undefined) return undefined;
  const [namespace, name] = serviceKey.split('/');
  const near = nearNameOf(snapshot, { kind: 'Service', namespace, name });
  if (near) return `write ${isKubeRoute(by) ? near : serviceHost(namespace, near)}`;
  const elsewhere = otherNamespaceOf(snapshot, { kind: 'Service', namespace, name });
  if (elsewhere && isKubeRoute(by)) return `write namespace: ${elsewhere}, or declare the Service in ${namespace}`;
  return elsewhere && `write ${serviceHost(elsewhere, name)}, or declare the Service in ${namespace}`;
}

export const destinationService: Rule = {
  id: 'destination-service',
  severity: 'warning',
  summary: 'A route leads to a Service that exists, by a name that Istio understands.',
  consequence: UNAVAILABLE,
  *check(snapshot) {
    for (const forwarding of forwardings(snapshot)) {
      const { resolution, destination } = forwarding;
      if (resolution.is !== 'no Service' && resolution.is !== 'not a Service') continue;
      if (destination.otherKind !== undefined && destination.otherKind !== ISTIO_HOSTNAME) continue;
      if (!registeredHosts(snapshot).has(destination.host)) yield missingService(snapshot, forwarding);
    }
  },
};

export const destinationPort: Rule = {
  id: 'destination-port',
  severity: 'error',
  summary: 'A route names a port of its Service, not of the container.',
  consequence: UNAVAILABLE,
  *check(snapshot) {
    for (const { rule, destination, resolution } of forwardings(snapshot)) {
      if (resolution.is !== 'no port' || !resolution.service.resource.spec.ports?.length) continue;
      const { key, ports } = resolution.service;
      const unnamed = `names no port of the Service ${key}, which has several, and not the port ${resolution.port} that requests come to`;
      yield {
        resource: rule.by,
        doubt: variablePort([rule.by, resolution.service.resource]),
        problem:
          destination.port === undefined && ports.length > 0
            ? unnamed
            : `routes to port ${resolution.port}, which the Service ${key} does not have`,
        remedy: `use one of its TCP ports: ${ports.map(({ number }) => number).join(', ') || 'it has none'}`,
      };
    }
  },
};

export const destinationSubset: Rule = {
  id: 'destination-subset',
  severity: 'warning',
  summary: "A route's subset is defined by a DestinationRule that the proxy uses, and has pods.",
  consequence: 'the proxy would answer 503',
  *check(snapshot) {
    const remedy = 'define it with labels that some of the pods have';
    for (const { rule, destination, resolution } of forwardings(snapshot)) {
      if (destination.subset === undefined || destination.weight === 0) continue;
      const subset = `routes to the subset ${destination.subset} of ${destination.serviceKey}`;
      if (resolution.is === 'no subset') {
        const doubt = blindSpot(snapshot, DESTINATION_RULE, resolution.service.namespace);
        const others = subsetNamesOf(snapshot, resolution.service).filter((name) => name !== destination.subset);
        const near = nearMatch(destination.subset, others);
        const problem = `${subset}, which no DestinationRule defines for that proxy`;
        yield { resource: rule.by, doubt, problem, remedy: near ? `write ${near}, or ${remedy}` : remedy };
      }
      if (resolution.is !== 'found') continue;

      const { target } = resolution;
      if (workloadsBehind(snapshot, target.service).some(({ labels }) => hasLabels(labels, target.subset?.labels))) continue;
      const doubt = blindSpot(snapshot, 'Pod', target.service.namespace);
      yield { resource: rule.by, doubt, problem: `${subset}, which has no declared pod`, remedy };
    }
  },
};

export const serviceNotExported: Rule = {
  id: 'service-not-exported',
  severity: 'error',
  summary: "A Service that a gateway routes to is exported to the gateway's namespace.",
  consequence: 'the gateway would answer 503',
  *check(snapshot) {
    for (const { resolution, router } of forwardings(snapshot)) {
      if (resolution.is !== 'not exported') continue;
      const { resource } = resolution.service;
      yield {
        resource,
        problem: `is exported only to ${exportsOf(snapshot, resource).join(', ')}`,
        remedy: `add ${router?.workload?.namespace} to its annotation ${SERVICE_EXPORT_TO}`,
      };
    }
  },
};
