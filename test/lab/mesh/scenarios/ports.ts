// Ports on which a sidecar sees no HTTP, or nothing at all.
import { INVALID, ISSUER, VALID } from './jwt';
import { authorizationPolicy, EDGE, edgeRoutes, peerAuthentication, requestAuthentication, selecting, service, to } from './objects';
import { API, CRON, HOST, REPORT, WEB } from './platform';
import { call, fromEach, Scenario } from './scenario';
import { Manifest } from '../../api';

const onApi = (name: string, action: string, rule: object) =>
  authorizationPolicy(`production/${name}`, { ...selecting('api'), action, rules: [rule] });

const ROUTES = edgeRoutes([
  { match: [{ uri: { prefix: '/tcp' } }], ...to(API, 5432) },
  { match: [{ uri: { prefix: '/docs' } }], ...to(API, 81) },
  to(API),
]);

function onTcpPort(name: string, about: string, ...policies: Manifest[]): Scenario {
  return {
    name: `tcp-port-${name}`,
    about,
    plain: [...EDGE, ROUTES, ...policies],
    calls: [
      ...fromEach([undefined], [`http://${HOST}/`, `http://${HOST}/tcp`]),
      call(`http://${HOST}/tcp`, VALID),
      call(`http://${HOST}/tcp`, INVALID),
      ...fromEach([WEB, REPORT], ['http://api.production:5432/x/../a', 'tcp://api.production:5432']),
    ],
  };
}

const TOKENS = requestAuthentication('production/tokens', {
  ...selecting('api'),
  jwtRules: [{ issuer: ISSUER, jwksUri: `${ISSUER}keys` }],
});
const GET_ONLY = { to: [{ operation: { methods: ['GET'] } }] };

/** The name and the appProtocol of a port. A policy that asks for a method admits a request only where the sidecar reads HTTP. */
const PROTOCOLS = [
  [{ name: 'https' }, { name: 'tls-web' }, { name: 'web' }],
  [{ name: 'http', appProtocol: 'tcp' }, { name: 'tcp', appProtocol: 'http' }, { name: 'httpx' }],
  [{ name: 'grpc-web' }, { name: 'http2' }, { name: 'redis' }],
  [{ name: 'grpc' }, { name: 'h2c', appProtocol: 'kubernetes.io/h2c' }, { name: 'http-x', appProtocol: 'example.com/custom' }],
];

function naming(protocols: object[], index: number): Scenario {
  const numbers = [9090, 9092, 9094];
  const ports = protocols.map((protocol, position) => ({ ...protocol, port: numbers[position] }));
  return {
    name: `port-protocols-${index + 1}`,
    about: 'Which names and appProtocols of a port make a sidecar read HTTP',
    plain: [
      ...EDGE,
      service(API, { selector: { app: 'api' }, ports }),
      edgeRoutes(numbers.map((port) => ({ match: [{ uri: { exact: `/${port}` } }], ...to(API, port) }))),
      onApi('get', 'ALLOW', GET_ONLY),
    ],
    calls: numbers.flatMap((port) => [call(`http://${HOST}/${port}`), call(`http://api:${port}/`, { from: WEB })]),
  };
}

const EXCLUDED_CALLS = [
  ...fromEach([undefined], [`http://${HOST}/`, `http://${HOST}/docs`]),
  ...fromEach([WEB, REPORT, CRON], ['http://api.production/', 'http://api.production:81/', 'tcp://api.production:5432']),
];

function annotated(name: string, about: string, annotations: { api?: object; web?: object }, ...plain: Manifest[]): Scenario {
  return {
    name: `excluded-${name}`,
    about,
    build(platform) {
      for (const app of ['api', 'web'] as const) {
        for (const [key, value] of Object.entries(annotations[app] ?? {})) {
          platform[app].deployment.podMetadata.addAnnotation(`traffic.sidecar.istio.io/${key}`, value);
        }
      }
    },
    plain: [...EDGE, ROUTES, ...plain],
    calls: EXCLUDED_CALLS,
  };
}

export const TCP_PORTS: Scenario[] = [
  onTcpPort('open', 'A port that Istio treats as TCP passes HTTP on unread, and checks no token', TOKENS),
  onTcpPort('allow-method', 'An ALLOW rule that needs HTTP admits nothing on a TCP port', onApi('get', 'ALLOW', GET_ONLY)),
  onTcpPort(
    'deny-path',
    'A DENY rule loses its HTTP conditions on a TCP port, and keeps the others',
    onApi('admin', 'DENY', { from: [{ source: { notNamespaces: ['jobs'] } }], to: [{ operation: { paths: ['/admin'] } }] }),
  ),
  onTcpPort(
    'deny-no-token',
    'A DENY rule that demands a token closes a TCP port',
    TOKENS,
    onApi('token', 'DENY', { from: [{ source: { notRequestPrincipals: ['*'] } }] }),
  ),
  ...PROTOCOLS.map(naming),
];

const EXCLUDE_9090 = { api: { excludeInboundPorts: '9090' } };
const DENY_ALL = onApi('all', 'DENY', {});

export const EXCLUDED_PORTS: Scenario[] = [
  annotated('inbound', 'Proxies still send mutual TLS to a port that the sidecar does not take', EXCLUDE_9090),
  annotated('inbound-denied', 'No policy holds on a port that the sidecar does not take', EXCLUDE_9090, DENY_ALL),
  annotated(
    'inbound-plaintext',
    'An excluded port works once a PeerAuthentication turns mutual TLS off for it',
    EXCLUDE_9090,
    DENY_ALL,
    peerAuthentication(API, { ...selecting('api'), portLevelMtls: { 9090: { mode: 'DISABLE' } } }),
  ),
  annotated('not-included', 'includeInboundPorts leaves out the other ports, and excludeOutboundPorts makes a caller send plaintext', {
    api: { includeInboundPorts: '9090,9094' },
    web: { excludeOutboundPorts: '80,81' },
  }),
];
