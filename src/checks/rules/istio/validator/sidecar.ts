import { all, demand, each, fields, forbids, format, Item, needs, unique, when } from './constraint';
import { connectionPool } from './destination-rule';
import { serverTls } from './gateway';
import * as is from './values';
import { SIDECAR } from '../../../../manifest/kinds';
import { SpecOf } from '../../../../manifest/types';

type Spec = SpecOf<typeof SIDECAR>;
type Egress = Item<Spec, 'egress'>;
type Ingress = Item<Spec, 'ingress'>;

function isScopedHost(scoped: string): boolean {
  const [, namespace = '', host = ''] = /^([^/]*)\/(.*)$/.exec(scoped) ?? [];
  return (['*', '.', '~'].includes(namespace) || is.isLabel(namespace)) && is.isFullHost(host);
}

const port = { name: is.label, protocol: is.protocol, targetPort: format((number: number) => number === 0, 'only number') };

const localPort = format(
  (endpoint: string) => /^(|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d+$/.test(endpoint),
  '127.0.0.1:PORT, 0.0.0.0:PORT or the same in IPv6',
);

const ingress = fields<Ingress>(
  {
    port: fields({ ...port, number: is.port }, needs('number')),
    bind: is.address,
    defaultEndpoint: (endpoint) => (is.isSocket(endpoint) ? is.socket(endpoint) : localPort(endpoint)),
    tls: all(serverTls, forbids('(not supported in a Sidecar)', 'subjectAltNames', 'credentialName', 'credentialNames', 'tlsCertificates')),
    connectionPool,
  },
  demand(
    (listener) => !listener.tls || is.isAmong(is.TLS_PROTOCOLS, listener.port?.protocol),
    'TLS settings on a plain port',
    'make the protocol HTTPS or TLS, or remove tls',
  ),
);

const egress = fields<Egress>(
  {
    port: fields(port),
    hosts: each(format(isScopedHost, 'namespace/host with the host in full, such as ./* or shop/api.shop.svc.cluster.local')),
  },
  when(({ hosts }) => hosts, needs('hosts')),
  when(
    (listener) => listener.port && !is.isSocket(listener.bind),
    fields({ port: fields({ number: is.port }, needs('number')), bind: is.address }),
  ),
);

const distinctPorts = unique('port', (listener: Egress | Ingress) => listener.port?.number || undefined);

export const sidecar = fields<Spec>(
  {
    workloadSelector: fields({ labels: is.selectorLabels }),
    ingress: all<readonly Ingress[]>(each(ingress), distinctPorts),
    egress: all<readonly Egress[]>(
      each(egress),
      distinctPorts,
      demand(
        (listeners) => listeners.slice(0, -1).every((listener) => listener.port),
        'an entry without a port before the last',
        'list all such hosts in one entry, and put it last',
      ),
    ),
    inboundConnectionPool: connectionPool,
  },
  needs('egress', 'ingress', 'outboundTrafficPolicy', 'inboundConnectionPool'),
);
