// From an Ingress to its Service.
import { Snapshot } from '../../../manifest/snapshot';
import { AlbTarget, albTargets, reachesPods } from '../../../model/fronts/alb-ingress';
import { ingressBackends } from '../../../model/fronts/ingress';
import { isGateway } from '../../../model/mesh/data-plane';
import { listenersOn } from '../../../model/routing/gateways';
import { backendsOf, workloadsBehind } from '../../../model/services';
import { blindSpot, clusterBlindSpot } from '../../../model/sight';
import { Rule } from '../../rule';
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
        problem: portName === undefined ? `names no port of the Service ${service.key}` : wrongPort,
        remedy: `use one of ${service.ports.map(({ number }) => number).join(', ')}`,
      };
    }
  },
};

export const ingressTargetType: Rule = {
  id: 'ingress-target-type',
  severity: 'error',
  summary: 'An ALB reaches a ClusterIP Service with targets of type `ip`.',
  consequence: 'the controller would stop updating the whole group',
  *check(snapshot) {
    for (const { ingress, service } of albTargets(snapshot)) {
      const reaches = reachesPods(ingress, service);
      if (reaches) continue;
      const isDefaultUnseen = reaches === undefined && clusterBlindSpot(snapshot);
      yield {
        resource: ingress.resource,
        doubt: isDefaultUnseen ? { because: "a flag of the controller may change its default; set the Ingress's own" } : undefined,
        problem: `targets nodes, on which the ClusterIP Service ${service.key} has no port`,
        remedy: ingress.albClass?.settings.has('target-type') ? "set its class's targetType to ip" : 'set the annotation target-type to ip',
      };
    }
  },
};

function healthCheckProblem(snapshot: Snapshot, { ingress, service }: AlbTarget): string | undefined {
  const setting = (name: string) => ingress.settingFor(service, name);
  const port = setting('healthcheck-port');
  if (port === undefined || setting('target-type') !== 'ip' || !workloadsBehind(snapshot, service).some(isGateway)) return undefined;

  const known = ['traffic-port', '15021', ...service.ports.flatMap(({ name, target }) => [name, String(target)])];
  if (!known.includes(port)) return `probes port ${port}, which the gateway does not open`;
  const path = setting('healthcheck-path') ?? '/';
  const isWrongPath = port === '15021' && path !== '/healthz/ready' && setting('success-codes') === undefined;
  return isWrongPath ? `probes ${path} on the gateway's status port` : undefined;
}

export const ingressHealthCheck: Rule = {
  id: 'ingress-health-check',
  severity: 'warning',
  summary: 'An ALB probes an Istio gateway on a port that the gateway has, and on its readiness path.',
  consequence: 'every target would be unhealthy, and rollouts of the gateway would never finish',
  *check(snapshot) {
    for (const target of albTargets(snapshot)) {
      const problem = healthCheckProblem(snapshot, target);
      if (problem) yield { resource: target.ingress.resource, problem, remedy: 'probe /healthz/ready on port 15021' };
    }
  },
};

export const hostNotOpened: Rule = {
  id: 'host-not-opened',
  severity: 'warning',
  summary: 'A Gateway opens each host that an Ingress sends to an Istio gateway, on that port.',
  consequence: 'the gateway would answer 404, or refuse the connection',
  *check(snapshot) {
    for (const { ingress, hosts, service, port } of ingressBackends(snapshot)) {
      const gateway = service && port && backendsOf(snapshot, { service, port }).find(({ workload }) => isGateway(workload));
      if (!gateway) continue;
      const listeners = listenersOn(snapshot, gateway.workload, gateway.port);
      for (const host of hosts.filter((one) => listeners.overlapping(one).length === 0)) {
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
