import { meshSettings } from './mesh';
import { containerPort } from './pods';
import { portsOf, servicesOf, targetPortOf } from './services';
import { Data } from '../../common/objects';
import { Platform, Resource } from '../platform';
import { Workload } from '../workloads';

const OPAQUE_PROTOCOL = /^(kubernetes\.io\/wss$|(tcp|tls|https|mongo|mysql|redis)(-|$))/i;
const HTTP_PROTOCOL = /^(kubernetes\.io\/(h2c|ws)$|(http|http2|http_proxy|grpc)(-|$))/i;
/** SMTP, DNS, MySQL and MongoDB, on which Istio does not look for HTTP. */
const OPAQUE_PORTS = [25, 53, 3306, 27017];

/** Whether Istio passes the bytes of a Service port on without reading them as HTTP. */
export function isOpaque(port: Data): boolean {
  const declared = port.appProtocol ?? port.name ?? '';
  return OPAQUE_PROTOCOL.test(declared) || (!HTTP_PROTOCOL.test(declared) && OPAQUE_PORTS.includes(port.port));
}

/** The Service that makes a container's port plain TCP to its sidecar, if all Services that lead there agree. */
export function opaqueBecauseOf(platform: Platform, pods: Workload, number: number): { service: Resource; port: Data } | undefined {
  const leadingHere = servicesOf(platform, pods)
    .flatMap((service) => portsOf(service).map((port) => ({ service, port })))
    .filter(({ port }) => containerPort(pods, targetPortOf(port)) === number);
  return leadingHere.every(({ port }) => isOpaque(port)) ? leadingHere[0] : undefined;
}

/** The setting by which connections to a port go past the sidecar, if there is one. */
export function bypassOf(platform: Platform, { annotations }: Workload, port: number): string | undefined {
  const defaults = platform.view(meshSettings).values[0]?.global?.proxy;
  const listed = (name: string, fallback: string) =>
    String(annotations[`traffic.sidecar.istio.io/${name}`] ?? defaults?.[name] ?? fallback)
      .split(',')
      .map((item) => item.trim());
  if (annotations['sidecar.istio.io/interceptionMode'] === 'NONE') return 'interceptionMode';

  const included = listed('includeInboundPorts', '*');
  if (!included.includes('*')) return included.includes(String(port)) ? undefined : 'includeInboundPorts';
  return listed('excludeInboundPorts', '').includes(String(port)) ? 'excludeInboundPorts' : undefined;
}
