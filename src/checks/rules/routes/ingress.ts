// From an Ingress to its Service.
import { hasPlaceholder } from '../../../manifest/placeholders';
import { Snapshot } from '../../../manifest/snapshot';
import { ownsHost } from '../../../manifest/team';
import { itemsOf } from '../../../model/fronts/alb-annotations';
import { albController } from '../../../model/fronts/alb-controller';
import { AlbTarget, albTargets, reachesPods } from '../../../model/fronts/alb-ingress';
import { targetGroups } from '../../../model/fronts/alb-target-groups';
import { ingressBackends } from '../../../model/fronts/ingress';
import { isGateway } from '../../../model/mesh/data-plane';
import { routesOn } from '../../../model/routing/attachment';
import { Listener, listenersOn } from '../../../model/routing/gateways';
import { backendsOf, workloadsBehind } from '../../../model/services';
import { blindSpot, clusterBlindSpot } from '../../../model/sight';
import { grantsIn } from '../../../model/teams';
import { variablePort } from '../../../model/variable-port';
import { Doubt } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';
import { nearNameOf } from '../references/missing';

export const ingressService: Rule = {
  id: 'ingress-service',
  severity: 'warning',
  summary: 'An Ingress names a Service of its own namespace.',
  consequence: 'the load balancer would answer 503',
  *check(snapshot) {
    for (const { ingress, serviceKey } of ingressBackends(snapshot).filter(({ service }) => !service)) {
      const near = nearNameOf(snapshot, { kind: 'Service', namespace: ingress.namespace, name: serviceKey.split('/')[1] });
      yield {
        resource: ingress,
        doubt: blindSpot(snapshot, 'Service', ingress.namespace),
        problem: `leads to the Service ${serviceKey}, which is not declared`,
        remedy: near ? `write ${near}` : 'correct the name, or move the Ingress beside the Service',
      };
    }
  },
};

export const ingressPort: Rule = {
  id: 'ingress-port',
  severity: 'error',
  summary: 'An Ingress names a port that its Service has.',
  consequence: 'the load balancer would have no target',
  *check(snapshot) {
    for (const { ingress, portName, service, port } of ingressBackends(snapshot)) {
      if (!service || port || service.type === 'ExternalName') continue;
      const wrongPort = `leads to port ${portName}, which the Service ${service.key} does not have`;
      yield {
        resource: ingress,
        doubt: variablePort([ingress, service.resource]),
        problem: portName === undefined ? `names no port of the Service ${service.key}` : wrongPort,
        remedy: `use one of ${service.ports.map(({ number }) => number).join(', ')}`,
      };
    }
  },
};

/** Few clusters change the controller's default, so leaving it to that is worth a warning even where the controller is not in sight. */
function unseenDefault(snapshot: Snapshot): Doubt | undefined {
  if (!clusterBlindSpot(snapshot)) return undefined;
  return { because: "a flag of the controller may change its default; set the Ingress's own", isSlight: !snapshot.facts.isPartial };
}

export const ingressTargetType: Rule = {
  id: 'ingress-target-type',
  severity: 'error',
  summary: 'An ALB reaches a ClusterIP Service with targets of type `ip`.',
  consequence: 'the controller would stop updating the whole group',
  *check(snapshot) {
    for (const { route, service, port } of targetGroups(snapshot)) {
      const { ingress } = route;
      if (!service || !port || reachesPods(ingress, service)) continue;
      const given = ingress.settingFor(service, 'target-type');
      if ((given ?? albController(snapshot)?.defaultTargetType ?? 'instance') !== 'instance') continue;
      yield {
        resource: ingress.resource,
        doubt: given ? undefined : unseenDefault(snapshot),
        problem: `targets nodes, on which the ${service.type} Service ${service.key} has no port`,
        remedy: ingress.albClass?.settings.has('target-type') ? "set its class's targetType to ip" : 'set the annotation target-type to ip',
      };
    }
  },
};

type Probe = Pick<Violation, 'problem' | 'doubt'>;

function acceptsNotFound(successCodes: string): boolean {
  const ranges = itemsOf(successCodes).map((item) => item.split('-').map(Number));
  return hasPlaceholder(successCodes) || ranges.some(([first, last = first]) => first <= 404 && last >= 404);
}

/** A probe names the target's address as its host, so only a server and a route for every host answer it. */
function mayAnswerProbe(snapshot: Snapshot, listener: Listener): boolean {
  if (!listener.readsHttp) return true;
  if (listener.host !== '*') return false;
  return listener.redirectsToHttps || routesOn(snapshot, listener).some(({ hosts }) => hosts.includes('*'));
}

function probeOfTrafficPort(snapshot: Snapshot, target: AlbTarget): Probe | undefined {
  const setting = (name: string) => target.ingress.settingFor(target.service, name);
  // Envoy words its 404 to a gRPC client as the very code that such a probe expects.
  if (setting('backend-protocol-version') === 'GRPC' || acceptsNotFound(setting('success-codes') ?? '200')) return undefined;
  const gateway = backendsOf(snapshot, target).find(({ workload }) => isGateway(workload));
  if (!gateway) return undefined;

  const listeners = listenersOn(snapshot, gateway.workload, gateway.port).items;
  if (listeners.some((listener) => mayAnswerProbe(snapshot, listener))) return undefined;
  // Servers in sight that name their hosts make it unlikely that another one takes every host.
  const namesHosts = listeners.length > 0 && listeners.every(({ host }) => host !== '*') && !snapshot.facts.isPartial;
  return {
    doubt: namesHosts ? undefined : clusterBlindSpot(snapshot),
    problem: `probes the gateway's traffic port ${target.port.number}, where no route takes a request without a host's name`,
  };
}

function failingProbe(snapshot: Snapshot, target: AlbTarget): Probe | undefined {
  const { ingress, service } = target;
  const setting = (name: string) => ingress.settingFor(service, name);
  const port = setting('healthcheck-port') ?? 'traffic-port';
  if (port === 'traffic-port') return probeOfTrafficPort(snapshot, target);
  if (hasPlaceholder(port) || setting('target-type') !== 'ip' || !workloadsBehind(snapshot, service).some(isGateway)) return undefined;

  const named = service.ports.find(({ name }) => name === port);
  const number = String(named?.target ?? port);
  if (number === String(target.port.target)) return probeOfTrafficPort(snapshot, target);
  if (number !== '15021') {
    const isOpen = service.ports.some((one) => String(one.target) === number);
    return isOpen ? undefined : { problem: `probes port ${port}, which the gateway does not open` };
  }
  const path = setting('healthcheck-path') ?? '/';
  const isWrongPath = path !== '/healthz/ready' && !hasPlaceholder(path) && setting('success-codes') === undefined;
  return isWrongPath ? { problem: `probes ${path} on the gateway's status port` } : undefined;
}

export const ingressHealthCheck: Rule = {
  id: 'ingress-health-check',
  severity: 'warning',
  summary:
    "An ALB's health check on an Istio gateway uses a port and path on which the gateway answers. The controller's default does not.",
  consequence: 'every target would be unhealthy, and rollouts of the gateway would never finish',
  *check(snapshot) {
    for (const target of albTargets(snapshot)) {
      const probe = failingProbe(snapshot, target);
      if (!probe) continue;
      const port = target.ingress.settingFor(target.service, 'target-type') === 'ip' ? '15021' : 'status-port';
      yield {
        ...probe,
        resource: target.ingress.resource,
        remedy: `set healthcheck-port to ${port} and healthcheck-path to /healthz/ready`,
      };
    }
  },
};

export const hostNotOpened: Rule = {
  id: 'host-not-opened',
  severity: 'warning',
  summary: 'Each host that an Ingress sends to an Istio gateway is listed by a Gateway, on that port.',
  consequence: 'the gateway would answer 404, or refuse the connection',
  *check(snapshot) {
    for (const { ingress, hosts, service, port } of ingressBackends(snapshot)) {
      const gateway = service && port && backendsOf(snapshot, { service, port }).find(({ workload }) => isGateway(workload));
      if (!gateway) continue;
      const listeners = listenersOn(snapshot, gateway.workload, gateway.port);
      for (const host of hosts.filter((one) => listeners.overlapping(one).length === 0)) {
        // A team opens its hosts in its own app, when it likes.
        if (grantsIn(snapshot).some((grant) => ownsHost(grant, host))) continue;
        yield {
          resource: ingress,
          doubt: clusterBlindSpot(snapshot),
          problem: `sends ${host} to port ${port.number} of ${service.key}, where no Gateway opens it`,
          remedy: 'add the host to a Gateway that selects those pods',
        };
      }
    }
  },
};
