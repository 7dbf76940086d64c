// What goes wrong where the proxy is an ordinary container: it starts after the init containers, and never stops by itself.
import { authoredWorkloads } from './authored';
import { Snapshot } from '../../../manifest/snapshot';
import { Container } from '../../../manifest/types';
import { dataPlaneOf, INJECTED_CONTAINERS, PROXY_ID } from '../../../model/mesh/data-plane';
import { controlPlanesOf, injectionOf } from '../../../model/mesh/injection';
import { interceptsEverything } from '../../../model/mesh/interception';
import { NATIVE_SIDECAR, OrdinaryProxy, ordinaryProxyOf } from '../../../model/mesh/native-sidecar';
import { usesCni } from '../../../model/mesh/settings';
import { mayBePatched } from '../../../model/sight';
import { Workload } from '../../../model/workloads';
import { Rule } from '../../rule';

const MAKE_NATIVE = `annotate its pods ${NATIVE_SIDECAR}=true, which needs Kubernetes 1.29`;

/** The ways in which a job tells the proxy to stop, by itself or through a wrapper. */
const STOPS_PROXY = /quitquitquit|pilot-agent|scuttle|envoy-preflight|ISTIO_QUIT_API|ENVOY_ADMIN_API/;

const NETWORK_COMMAND =
  /(?:^|[\s;&|(/`])(curl|wget|nc|ncat|psql|pg_isready|mysql|mysqladmin|mongosh|redis-cli|kubectl|aws|gcloud|gsutil|git (?:clone|fetch|pull)|flyway|liquibase|alembic|(?:db:)?migrate|wait-for[-\w.]*)(?=\s|$)/;
const NETWORK_IMAGE = /\/(flyway|liquibase|migrate|git-sync|k8s-wait-for|aws-cli)(?=[:@]|$)/;

function commandOf({ command = [], args = [] }: Container): string {
  return [...command, ...args].join(' ');
}

function injectedOrdinaryProxy(snapshot: Snapshot, workload: Workload): OrdinaryProxy | undefined {
  const getsSidecar = dataPlaneOf(snapshot, workload).mode === 'sidecar' && injectionOf(snapshot, workload).is === 'asked';
  const proxy = getsSidecar ? ordinaryProxyOf(snapshot, workload) : undefined;
  return proxy && workload.resource.mayBeChanged ? { ...proxy, doubt: mayBePatched(snapshot) } : proxy;
}

function stopsProxy(container: Container): boolean {
  const variables = (container.env ?? []).map(({ name, value }) => `${name}=${value}`);
  return STOPS_PROXY.test([commandOf(container), ...variables].join(' '));
}

export const jobNeverEnds: Rule = {
  id: 'job-never-ends',
  severity: 'warning',
  summary: "A Job's proxy ends with the Job: it is a native sidecar, or the Job stops it.",
  consequence: 'the proxy would keep running, and the Job would never complete',
  *check(snapshot) {
    for (const workload of authoredWorkloads(snapshot)) {
      const { resource, pod } = workload;
      if (resource.kind !== 'Job.batch' && resource.kind !== 'CronJob.batch') continue;
      const proxy = injectedOrdinaryProxy(snapshot, workload);
      if (!proxy || pod.containers?.some(stopsProxy)) continue;
      yield {
        resource,
        doubt: proxy.doubt,
        problem: `gets a proxy that is an ordinary container (${proxy.why})`,
        remedy: `${MAKE_NATIVE}, or end with a POST to localhost:15020/quitquitquit`,
      };
    }
  },
};

/** The program by which an init container is seen to use the network. The proxy's own user is not redirected. */
function networkProgramOf(container: Container, { pod }: Workload): string | undefined {
  const { name = '', image = '', restartPolicy, securityContext } = container;
  const { runAsUser, runAsGroup } = { ...pod.securityContext, ...securityContext };
  if (restartPolicy === 'Always' || INJECTED_CONTAINERS.includes(name) || runAsUser === PROXY_ID || runAsGroup === PROXY_ID) {
    return undefined;
  }
  if (container.command) return NETWORK_COMMAND.exec(commandOf(container))?.[1];
  return (NETWORK_COMMAND.exec(commandOf(container)) ?? NETWORK_IMAGE.exec(`/${image}`))?.[1];
}

export const initContainerOffline: Rule = {
  id: 'init-container-offline',
  severity: 'warning',
  summary: "With Istio's cni plugin, a pod whose init container uses the network runs its proxy as a native sidecar.",
  consequence: 'its connections would be sent to a proxy that has not started, and the pod would never start',
  *check(snapshot) {
    for (const workload of authoredWorkloads(snapshot)) {
      for (const container of workload.pod.initContainers ?? []) {
        const program = networkProgramOf(container, workload);
        const proxy = program && injectedOrdinaryProxy(snapshot, workload);
        if (!proxy || !interceptsEverything(snapshot, workload)) continue;
        // Without the node agent, the redirection is set up after the other init containers.
        const planes = controlPlanesOf(snapshot, workload);
        if (!planes.every(usesCni)) continue;
        yield {
          resource: workload.resource,
          doubt: planes.length > 0 ? proxy.doubt : { because: "istiod's values are not among them; include its release" },
          problem: `runs ${program} in the init container ${container.name}, before a proxy that is an ordinary container (${proxy.why})`,
          remedy: `${MAKE_NATIVE}, or run that container as user ${PROXY_ID}`,
        };
      }
    }
  },
};
