import { authoredWorkloads } from './authored';
import { dataPlaneOf, PROXY_CONTAINER, PROXY_ID } from '../../../model/mesh/data-plane';
import { Rule } from '../../rule';

export const runsAsProxy: Rule = {
  id: 'runs-as-proxy',
  severity: 'warning',
  summary: "No application in the mesh runs as user or group 1337, which is the proxy's.",
  consequence: 'its calls would go past the sidecar, without mutual TLS or an identity',
  *check(snapshot) {
    for (const workload of authoredWorkloads(snapshot)) {
      const { resource, pod } = workload;
      for (const { name, securityContext } of pod.containers ?? []) {
        const user = securityContext?.runAsUser ?? pod.securityContext?.runAsUser;
        const group = securityContext?.runAsGroup ?? pod.securityContext?.runAsGroup;
        if ((user !== PROXY_ID && group !== PROXY_ID) || name === PROXY_CONTAINER) continue;
        if (dataPlaneOf(snapshot, workload).mode !== 'sidecar') continue;
        const field = user === PROXY_ID ? 'runAsUser' : 'runAsGroup';
        yield { resource, problem: `has ${field} ${PROXY_ID} for the container ${name}`, remedy: 'choose another number' };
      }
    }
  },
};
