// Objects that the Gateway API's CRDs refuse by their CEL rules, and near misses that they take. A live test asks the real API server.
import { backend, filter, grpcRoute, prefix } from '../../analysis/kube-objects';
import { gateway, listening, PARENT, regex, replacing, route, toWeb } from '../../analysis/kube-site';

const rule = (fields: object) => route([{ ...toWeb, ...fields }]);
const parents = (...all: object[]) => route(undefined, { parentRefs: all.map((one) => ({ ...PARENT, ...one })) });
const filtered = (...filters: object[]) => rule({ filters });
const HEADERS = filter('RequestHeaderModifier', { remove: ['x-a'] });
const MIRROR = filter('RequestMirror', { backendRef: { name: 'web', port: 80 } });
const REWRITE = replacing('URLRewrite', '/a', '/b');
const CERTIFICATE = { certificateRefs: [{ name: 'cert' }] };
const manyMatches = (...counts: number[]) =>
  route(
    counts.map((count, one) => ({ ...toWeb, matches: Array.from({ length: count }, (_, two) => ({ path: { value: `/${one}/${two}` } })) })),
  );
const grpc = (method: object) => grpcRoute('app/web', { parentRefs: [PARENT], rules: [{ matches: [{ method }], ...toWeb }] });

export const REFUSED: [string, any][] = [
  ['a host name as an address without a type', gateway({ addresses: [{ value: 'gw.edge.svc.cluster.local' }] })],
  ['one address twice', gateway({ addresses: [{ value: '10.0.0.1' }, { type: 'IPAddress', value: '10.0.0.1' }] })],
  ['a TLS listener without tls', listening({ protocol: 'TLS' })],
  ['two listeners alike', listening({}, { name: 'again' })],
  ['tls on an HTTP listener', listening({ tls: CERTIFICATE })],
  ['an HTTPS listener that passes TLS on', listening({ protocol: 'HTTPS', tls: { mode: 'Passthrough' } })],
  ['an HTTPS listener without a certificate', listening({ protocol: 'HTTPS', tls: { mode: 'Terminate' } })],
  ['a hostname on a TCP listener', listening({ protocol: 'TCP', hostname: 'a.test' })],
  ['one parent twice', parents({}, {})],
  ['one parent with and without a section', parents({}, { sectionName: 'http' })],
  ['a Service without a port', rule({ backendRefs: [{ name: 'web' }] })],
  ['a mirror without a port', filtered(filter('RequestMirror', { backendRef: { name: 'web' } }))],
  [
    'a mirror with two shares',
    filtered(filter('RequestMirror', { ...(MIRROR.requestMirror as object), percent: 1, fraction: { numerator: 1 } })),
  ],
  ...['a', '', '/a//b', '/a/../b', '/a/.', '/a%2Fb', '/a#b', '/a?b=c', '/a b', '/a/{id}'].map((path): [string, any] => [
    `the path "${path}"`,
    rule(prefix(path)),
  ]),
  ['a redirect with a backend', filtered(filter('RequestRedirect', { scheme: 'https' }))],
  ['a redirect with a rewrite', route([{ filters: [filter('RequestRedirect', {}), filter('URLRewrite', { hostname: 'b.test' })] }])],
  ['a new prefix for two prefixes', rule({ ...REWRITE, matches: [...prefix('/a').matches, ...prefix('/c').matches] })],
  ['a new prefix for a regular expression', rule({ ...REWRITE, ...regex('/a.*') })],
  ['a path whose type and field differ', filtered(filter('URLRewrite', { path: { type: 'ReplaceFullPath', replacePrefixMatch: '/' } }))],
  ['a filter twice', filtered(HEADERS, HEADERS)],
  ['a filter without its settings', filtered({ type: 'URLRewrite' })],
  ["a filter with another's settings", filtered({ ...MIRROR, ...HEADERS })],
  ['every origin and one more', filtered(filter('CORS', { allowOrigins: ['*', 'https://a.test'] }))],
  ['a try that may outlast its request', rule({ timeouts: { request: '1m', backendRequest: '61s' } })],
  ['129 matches', manyMatches(64, 64, 1)],
  ['an empty gRPC method', grpc({})],
  ['a gRPC service written as a path', grpc({ service: '/shop.Orders' })],
  ['a wildcard as a gRPC method', grpc({ service: 'shop.Orders', method: '*' })],
];

export const TAKEN: [string, any][] = [
  ...['10.0.0.1', 'fd00::1'].map((value): [string, any] => [`the address ${value}`, gateway({ addresses: [{ value }] })]),
  ['two listeners for two hosts', listening({ hostname: 'a.test' }, { name: 'b', hostname: 'b.test' })],
  ['an HTTPS listener with options', listening({ protocol: 'HTTPS', tls: { options: { 'example.com/certificate': 'a' } } })],
  ['an HTTPS listener without tls', listening({ protocol: 'HTTPS' })],
  ['a TLS listener that passes TLS on', listening({ protocol: 'TLS', tls: { mode: 'Passthrough' } })],
  ['two sections of one parent', parents({ sectionName: 'a' }, { sectionName: 'b' })],
  ['one parent with and without its namespace', parents({ namespace: 'app' }, { namespace: undefined })],
  ['another kind without a port', rule({ backendRefs: [{ group: 'example.com', kind: 'Bucket', name: 'web' }] })],
  ...['/a/', '/.well-known', '/a..b', '/a%20b', '/a:b@c', '/a/*'].map((path): [string, any] => [`the path "${path}"`, rule(prefix(path))]),
  ['a regular expression with two slashes', rule(regex('.*//.*'))],
  ['a new prefix without a match', rule({ ...REWRITE, matches: undefined })],
  ['two mirrors', filtered(MIRROR, MIRROR)],
  ['one filter on a rule and on its backend', rule({ filters: [HEADERS], ...backend('web', 80, { filters: [HEADERS] }) })],
  ['a try in a request without a limit', rule({ timeouts: { request: '0s', backendRequest: '500ms' } })],
  ['128 matches', manyMatches(64, 64)],
  ['a gRPC method without a service', grpc({ method: 'List' })],
  ['a pattern as a gRPC method', grpc({ type: 'RegularExpression', service: 'shop.Orders', method: '.*' })],
];
