import { append } from '../../../common/objects';
import { NETWORK_POLICY } from '../../../manifest/kinds';
import { cite, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { hasProxy } from '../../../model/mesh/data-plane';
import { proxiesOnTheWay, unmetDns } from '../../../model/needs';
import { opensEgressToHosts } from '../../../model/network';
import { isJob } from '../../../model/scaling';
import { backendsAt, Service, workloadsBehind } from '../../../model/services';
import { mayBePatched } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { containersOf, declaresPort, Workload } from '../../../model/workloads';
import { Rule } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

/** A URL whose host is a name, other than the pod's own. */
const URL_WITH_NAME = /^[a-z][a-z\d+:]*:\/\/([^/@]*@)?(?!localhost\b)[a-z][a-z\d.-]*(:\d+)?([/?]|$)/i;

/** Pods that call nothing need no DNS, and to shut them in entirely is sound. */
function resolvesNames(snapshot: Snapshot, workload: Workload): boolean {
  if (opensEgressToHosts(snapshot, workload) || hasProxy(snapshot, workload)) return true;
  const variables = containersOf(workload.pod).flatMap(({ env = [] }) => env);
  return variables.some(({ value = '' }) => URL_WITH_NAME.test(value));
}

export const egressWithoutDns: Rule = {
  id: 'egress-without-dns',
  severity: 'warning',
  summary: 'If a NetworkPolicy limits the egress of pods that make calls, it lets them reach DNS.',
  consequence: 'every call by name would fail',
  *check(snapshot) {
    if (snapshot.ofKind(NETWORK_POLICY).length === 0) return;
    const cutOff = new Map<Resource, { workload: Workload; doubt?: Doubt }[]>();
    for (const workload of authoredWorkloads(snapshot)) {
      const gate = unmetDns(snapshot, workload)?.gate;
      if (!gate || !resolvesNames(snapshot, workload)) continue;
      // For these it is an error, which network-policy-blocks reports.
      if (proxiesOnTheWay(snapshot).has(workload)) continue;
      append(cutOff, gate.by[0], { workload, doubt: gate.doubt });
    }

    for (const [resource, [{ workload, doubt }, ...others]] of cutOff) {
      const more = others.length > 0 ? ` and ${others.length} more` : '';
      yield {
        resource,
        doubt,
        problem: `limits the egress of ${cite(workload.resource)}${more}, and no policy lets those pods reach DNS on UDP port 53`,
        remedy: 'add an egress rule for UDP and TCP port 53, whose one peer selects both the namespace kube-system and k8s-app=kube-dns',
      };
    }
  },
};

/** Whether a Job's pods become endpoints by accident. A probe keeps them out, and a subdomain shows that they are meant. */
function joinsByAccident(snapshot: Snapshot, { pod }: Workload, service: Service): boolean {
  const { name, spec } = service.resource;
  if (pod.subdomain === name) return false;
  if (!spec.publishNotReadyAddresses && pod.containers?.some(({ readinessProbe }) => readinessProbe)) return false;
  return workloadsBehind(snapshot, service).some((workload) => !isJob(workload));
}

export const serviceSelectsJob: Rule = {
  id: 'service-selects-job',
  severity: 'warning',
  summary: "A Service for a long-running workload does not also select a Job's pods, unless they serve its port.",
  consequence: 'a share of its connections would be refused while the job runs',
  *check(snapshot) {
    for (const job of authoredWorkloads(snapshot).filter(isJob)) {
      const unserved = backendsAt(snapshot, job).filter(({ port }) => !declaresPort(job, port));
      for (const service of new Set(unserved.map(({ via }) => via.service))) {
        if (!joinsByAccident(snapshot, job, service)) continue;
        yield {
          resource: service.resource,
          problem: `also selects the pods of ${cite(job.resource)}, which do not declare its target port`,
          remedy: "give the job's pods other labels, or select by a label that only the serving pods have",
          doubt: mayBePatched(snapshot),
        };
      }
    }
  },
};
