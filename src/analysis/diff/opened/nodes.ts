// Ports that open on the nodes, and pods that gain rights over them.
import { Breach } from '../../../checks/pod-security/controls';
import { describeBreaches, evaluate } from '../../../checks/pod-security/evaluate';
import { authoredWorkloads } from '../../../checks/rules/workloads/authored';
import { standardOf } from '../../../checks/rules/workloads/pod-security';
import { groupBy } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { declarationOf } from '../../../manifest/acknowledgements';
import { allServices, Service, serviceAt } from '../../../model/services';
import { Workload, workloadOf } from '../../../model/workloads';
import { Detector } from '../effect';
import { touchedBy } from '../touched';

export const nodePortsOpened: Detector = ({ before, after }) =>
  allServices(after).flatMap((service) => {
    if (service.type !== 'NodePort') return [];
    const earlier = portsOnNodes(serviceAt(before, service.key));
    const opened = portsOnNodes(service).filter((port) => !earlier.includes(port));
    if (opened.length === 0) return [];
    const outcome = `opens its port ${listed(opened)} to whatever can reach a node, as a NodePort`;
    return [{ id: 'node-port-opened', resource: declarationOf(service.resource), outcome }];
  });

/** A LoadBalancer has node ports too. */
function portsOnNodes(service: Service | undefined): string[] {
  if (service?.type !== 'NodePort' && service?.type !== 'LoadBalancer') return [];
  return (service.resource.spec.ports ?? []).map(({ port, protocol = 'TCP' }) => (protocol === 'TCP' ? `${port}` : `${port}/${protocol}`));
}

export const podsPrivileged: Detector = (change) => {
  const touched = touchedBy(change);
  return authoredWorkloads(change.after).flatMap((workload) => {
    const { resource, namespace } = workload;
    if (!touched.has(resource) || baselineBreaches(workload).length === 0) return [];
    // Pods that their namespace refuses never run, which is a new finding.
    const standard = standardOf(change.after, change.after.namespace(namespace));
    if (standard && baselineBreaches(workload, standard.minor).length > 0) return [];

    const predecessor = change.earlier(resource);
    const gained = newBreaches(predecessor && workloadOf(predecessor), workload);
    if (gained.length === 0) return [];
    return [{ id: 'pod-privileged', resource, outcome: `newly breaks Pod Security's baseline: ${describeBreaches(gained)}` }];
  });
};

/** A container that is only renamed gains nothing, so each problem is counted. */
function newBreaches(earlier: Workload | undefined, later: Workload): Breach[] {
  const known = groupBy(earlier ? baselineBreaches(earlier) : [], ({ problem }) => problem);
  return [...groupBy(baselineBreaches(later), ({ problem }) => problem)].flatMap(([problem, alike]) => {
    const containers = known.get(problem)?.map(({ container }) => container) ?? [];
    return alike.length > containers.length ? alike.filter(({ container }) => !containers.includes(container)) : [];
  });
}

function baselineBreaches({ annotations, pod }: Workload, minor: number = Infinity): Breach[] {
  return evaluate({ annotations, spec: pod }, 'baseline', minor);
}
