import { all, demand, each, exclusive, Field, fields, forbids, format, isSet, Item, needs, notBlank, unique, when } from './constraint';
import * as is from './values';
import { GATEWAY } from '../../../../manifest/kinds';
import { SpecOf } from '../../../../manifest/types';

type Spec = SpecOf<typeof GATEWAY>;
type Server = Item<Spec, 'servers'>;
type Tls = Field<Server, 'tls'>;

const CERTIFICATE_FILES = ['serverCertificate', 'privateKey', 'caCertificates'] as const;

function isScopedHost(scoped: string): boolean {
  const [, namespace = '*', host] = /^(?:([^/]*)\/)?(.*)$/s.exec(scoped)!;
  const isNamespace = namespace === '*' || namespace === '.' || is.isLabel(namespace);
  return isNamespace && (is.isFullHost(host) || is.isAddress(host));
}

/** A mode that is left out is PASSTHROUGH. */
function endsTls({ mode = 'PASSTHROUGH' }: Tls): boolean {
  return !mode.endsWith('PASSTHROUGH');
}

function readsFiles(tls: Tls): boolean {
  return endsTls(tls) && tls.mode !== 'ISTIO_MUTUAL' && !isSet(tls.credentialName) && !isSet(tls.credentialNames);
}

function hasCertificate({ serverCertificate, privateKey, tlsCertificates }: Tls): boolean {
  return isSet(tlsCertificates) || (isSet(serverCertificate) && isSet(privateKey));
}

export const serverTls = all<Tls>(
  exclusive('credentialName', 'credentialNames', 'tlsCertificates'),
  when(
    ({ mode }) => mode === 'ISTIO_MUTUAL',
    forbids('with ISTIO_MUTUAL', ...CERTIFICATE_FILES, 'credentialName', 'credentialNames', 'tlsCertificates'),
  ),
  when(
    readsFiles,
    demand(hasCertificate, 'no certificate', 'set credentialName, or both serverCertificate and privateKey'),
    when(({ mode }) => mode === 'SIMPLE', forbids('with SIMPLE', 'caCrl')),
    when(({ mode }) => mode !== 'SIMPLE', needs('caCertificates')),
  ),
);

function onlyRedirects({ tls }: Server): boolean {
  return !tls || (!endsTls(tls) && !CERTIFICATE_FILES.some((name) => isSet(tls[name])));
}

const server = fields<Server>(
  {
    hosts: each(format(isScopedHost, 'a full DNS name or namespace/name, with no scheme, port or path, and with "*" only at its start')),
    port: fields(
      { protocol: is.protocol, targetPort: format((number) => number === 0, "it in the gateway's Service instead") },
      notBlank('name', 'protocol'),
    ),
    bind: (bind) => (is.isSocket(bind) ? is.socket(bind) : is.address(bind)),
    tls: serverTls,
  },
  when(({ hosts }) => hosts, needs('hosts')),
  when(({ bind }) => !is.isSocket(bind), fields({ port: fields({ number: is.port }) })),
  when(({ port }) => is.isAmong(is.TLS_PROTOCOLS, port?.protocol), needs('tls')),
  when(
    ({ port }) => is.isAmong(is.HTTP_PROTOCOLS, port?.protocol),
    demand(onlyRedirects, 'TLS settings on a plain HTTP port', 'make the protocol HTTPS, or keep only httpsRedirect'),
  ),
  when(
    ({ port }) => is.isAmong(['TCP', 'UDP', 'MONGO', 'REDIS', 'MYSQL'], port?.protocol),
    demand(({ tls }) => !tls, 'TLS settings on a plain port', 'make the protocol TLS, or remove tls'),
  ),
);

export const gateway = fields<Spec>(
  {
    servers: all(
      each(server),
      unique('port name', ({ port }) => port?.name),
    ),
  },
  needs('servers'),
);
