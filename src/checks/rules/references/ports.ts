// The ports that a pod's probes name.
import { nearMatch } from '../../../common/near-match';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { Container } from '../../../manifest/types';
import { PROXY_CONTAINER } from '../../../model/mesh/data-plane';
import { mayBePatched } from '../../../model/sight';
import { containersOf } from '../../../model/workloads';
import { Rule } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'] as const;

/** What to write for the name of a port that is not among these. */
export function portNameRemedy(name: string, ports: readonly { readonly name?: string }[]): string | undefined {
  const names = ports.flatMap((port) => port.name ?? []);
  const near = nearMatch(name, names);
  if (near) return `write ${near}`;
  return names.length > 0 ? `use ${names.join(' or ')}, or the port's number` : undefined;
}

function undeclaredProbePort(container: Container, probe: (typeof PROBES)[number]): string | undefined {
  const port = container[probe]?.httpGet?.port ?? container[probe]?.tcpSocket?.port;
  // The API server refuses digits in quotes.
  if (typeof port !== 'string' || /^\d*$/.test(port) || hasPlaceholder(port)) return undefined;
  return container.ports?.some(({ name }) => name === port) ? undefined : port;
}

export const probePort: Rule = {
  id: 'probe-port',
  severity: 'warning',
  summary: 'A probe that gives its port by name names a port of its own container.',
  consequence: 'that probe could never succeed',
  *check(snapshot) {
    for (const { resource, pod } of authoredWorkloads(snapshot)) {
      // The injector adds the ports of the proxy.
      for (const container of containersOf(pod).filter(({ name }) => name !== PROXY_CONTAINER)) {
        for (const probe of PROBES) {
          const port = undeclaredProbePort(container, probe);
          if (port === undefined) continue;
          yield {
            resource,
            doubt: mayBePatched(snapshot),
            problem: `has a ${probe} on the port ${port}, which its container ${container.name} does not declare`,
            remedy: portNameRemedy(port, container.ports ?? []) ?? 'give a port of that container this name, or use the number',
          };
        }
      }
    }
  },
};
