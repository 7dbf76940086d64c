// From a Service to its pods.
import { mapKey, uniqueBy } from '../../../common/objects';
import { cite } from '../../../manifest/resource';
import { targetsOpenedToCallers } from '../../../model/calls';
import { derived } from '../../../model/derived';
import { ingressBackends } from '../../../model/fronts/ingress';
import { isGateway } from '../../../model/mesh/data-plane';
import { forwardings } from '../../../model/routing/forwards';
import { Target, workloadsBehind } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { containerPort, declaresPort } from '../../../model/workloads';
import { Rule } from '../../rule';

/** The ports of declared Services that an Ingress, a route or the callers of an entrypoint use. */
const targetsInUse = derived((snapshot): Target[] => {
  const targets = [
    ...ingressBackends(snapshot).flatMap(({ service, port }) => (service && port ? [{ service, port }] : [])),
    ...forwardings(snapshot).flatMap(({ resolution }) => (resolution.is === 'found' ? [resolution.target] : [])),
    ...targetsOpenedToCallers(snapshot),
  ];
  return uniqueBy(targets, ({ port }) => port).filter(({ service }) => service.selector && !service.resource.impliedBy);
});

export const serviceSelector: Rule = {
  id: 'service-selector',
  severity: 'warning',
  summary: 'A Service that requests are routed to selects some pods.',
  consequence: 'it would have no endpoints',
  *check(snapshot) {
    for (const { service } of targetsInUse(snapshot)) {
      if (workloadsBehind(snapshot, service).length > 0) continue;
      yield {
        resource: service.resource,
        doubt: blindSpot(snapshot, 'Pod', service.namespace),
        problem: `selects ${mapKey(service.selector)}, which no declared pod in ${service.namespace} has`,
        remedy: 'use the labels of the pod template, and put both in one namespace',
      };
    }
  },
};

export const serviceTargetPort: Rule = {
  id: 'service-target-port',
  severity: 'warning',
  summary: 'A Service that requests are routed to leads to a port that its pods declare.',
  consequence: 'connections would be refused',
  *check(snapshot) {
    for (const { service, port } of targetsInUse(snapshot)) {
      for (const workload of workloadsBehind(snapshot, service)) {
        if (isGateway(workload) || declaresPort(workload, containerPort(workload, port.target))) continue;
        const declared = workload.ports.map(({ number }) => number);
        const mayListen = typeof port.target === 'number' && declared.length === 0;
        yield {
          resource: service.resource,
          doubt: mayListen ? { because: 'a container may listen on a port that it does not declare; declare it' } : undefined,
          problem: `leads to port ${port.target}, which ${cite(workload.resource)} does not declare`,
          remedy: targetPortRemedy(port.target, declared),
        };
      }
    }
  },
};

function targetPortRemedy(target: number | string, declared: readonly number[]): string {
  if (typeof target === 'string' && /^\d+$/.test(target)) return 'remove the quotes from targetPort, which make it a name';
  return declared.length > 0 ? `set targetPort to one of ${declared.join(', ')}` : 'declare the port on the container';
}
