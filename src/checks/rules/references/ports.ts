// Ports that a pod names: its own in probes, and those of Services in its environment.
import { nearMatch } from '../../../common/near-match';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite } from '../../../manifest/resource';
import { Container } from '../../../manifest/shapes/pod';
import { Snapshot } from '../../../manifest/snapshot';
import { Address, configuredAddresses } from '../../../model/calls';
import { variablesOf } from '../../../model/environment';
import { PROXY_CONTAINER } from '../../../model/mesh/data-plane';
import { backendsOf, workloadsBehind } from '../../../model/services';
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

function missesService(snapshot: Snapshot, { from, service, port, hasOwnPort }: Address): boolean {
  const { clusterIP, ports = [] } = service.resource.spec;
  // The name of these leads straight to other addresses, on any port.
  if (service.type === 'ExternalName' || clusterIP === 'None') return false;
  if (ports.length === 0 || ports.some((one) => one.port === port || one.port === undefined)) return false;
  // A workload is often told its own address, and does not call it.
  if (workloadsBehind(snapshot, service).includes(from)) return false;
  if (hasOwnPort) return true;
  // The application may add the port from another variable.
  return !variablesOf(snapshot, from).some(({ value }) => ports.some((one) => String(one.port) === value));
}

function callPortRemedy(snapshot: Snapshot, { service, port }: Address): string {
  const meant = service.ports.find((one) => backendsOf(snapshot, { service, port: one }).some((backend) => backend.port === port));
  if (meant) return `use the Service's port ${meant.number}, not the container's`;
  const numbers = new Set(service.resource.spec.ports?.map((one) => one.port));
  return `use port ${[...numbers].join(' or ')}`;
}

export const callPort: Rule = {
  id: 'call-port',
  severity: 'warning',
  summary: "A Service's address in a workload's environment has a port of that Service.",
  consequence: 'its calls would fail',
  *check(snapshot) {
    for (const address of configuredAddresses(snapshot)) {
      if (!missesService(snapshot, address)) continue;
      const { from, variable, service, port } = address;
      const source = variable.configMap ? ` from ${cite(variable.configMap)}` : '';
      yield {
        resource: from.resource,
        doubt: mayBePatched(snapshot),
        problem: `has an address in ${variable.name}${source} that leads to port ${port}, which ${cite(service.resource)} does not have`,
        remedy: callPortRemedy(snapshot, address),
      };
    }
  },
};
