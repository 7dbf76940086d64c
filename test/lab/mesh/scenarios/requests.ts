// How Envoy reads a request: its path, query, headers and authority.
import { authorizationPolicy, EDGE, edgeRoutes, selecting, to } from './objects';
import { API, HOST, REPORT, WEB } from './platform';
import { call, fromEach, Scenario } from './scenario';

const at = (path: string) => `http://${HOST}${path}`;
const fromOutside = (paths: string[]) => fromEach([undefined], paths.map(at));

/** A rule that sends what it matches to `web`. The rest goes to `api`, so the outcome tells whether it matched. */
const toWebIf = (match: object, more: object = {}) => ({ match: [match], ...to(WEB), ...more });
const under = (prefix: string, match: object) => toWebIf({ uri: { prefix }, ...match });

const deny = (...rules: object[]) => authorizationPolicy('production/deny', { ...selecting('api'), action: 'DENY', rules });

const ODD_PATHS = [
  ...['/web/a', '/%77eb/a', '/web%2Fa', '/web%2fa', '/web%5Ca', '/web\\a', '//web/a', '/web//a', '/x/../web/a', '/x/%2e%2E/web/a'],
  ...['/admin/a', '/%61dmin/a', '/admin%2Fa', '//admin/a', '/./admin/a', '/x/..%2Fadmin/a', '/x//../admin/a', '/%2561dmin/a'],
  ...['/a%00', '/a?q=%00', '/../a', '/a/.', '/a%20b%7e%3f', '/a%zz', '/a?x=//%61/../b'],
];

function normalizing(normalization?: string): Scenario {
  return {
    name: `paths-${normalization?.toLowerCase().replaceAll('_', '-') ?? 'unset'}`,
    about: `Escapes, dots and slashes before a route and a policy, with pathNormalization ${normalization ?? 'not set'}`,
    mesh: normalization ? { istiodValues: { meshConfig: { pathNormalization: { normalization } } } } : undefined,
    plain: [...EDGE, edgeRoutes([under('/web/', {}), to(API)]), deny({ to: [{ operation: { ports: ['9090'], paths: ['/admin/*'] } }] })],
    calls: [...fromOutside(ODD_PATHS), ...fromEach([WEB], ['http://api/%61dmin/a', 'http://api//admin/a', 'http://api/admin%2Fa'])],
  };
}

const X_TEAM: (Record<string, string> | undefined)[] = [undefined, { 'x-team': 'blue' }, { 'x-team': 'red' }, { 'x-team': '' }];
const HEADER_MATCHES: Record<string, object> = {
  '/with-exact': { headers: { 'x-team': { exact: 'blue' } } },
  '/with-any': { headers: { 'x-team': {} } },
  '/with-regex': { headers: { 'x-team': { regex: '.*' } } },
  '/without-exact': { withoutHeaders: { 'x-team': { exact: 'blue' } } },
  '/without-prefix': { withoutHeaders: { 'x-team': { prefix: 'bl' } } },
  '/without-any': { withoutHeaders: { 'x-team': {} } },
  '/without-regex': { withoutHeaders: { 'x-team': { regex: '.*' } } },
};

const HOST_MATCHES: Record<string, object> = {
  '/authority': { authority: { exact: HOST } },
  '/prefix': { authority: { prefix: 'api.' } },
  '/host-header': { headers: { host: { exact: HOST } } },
  '/no-host-header': { withoutHeaders: { host: { exact: HOST } } },
};
const AUTHORITIES = [HOST, HOST.toUpperCase(), `${HOST}:80`];

/** Each has a host of its own, as the validator refuses a VirtualService whole. */
const BAD_REGEXES: Record<string, object> = {
  unclosed: toWebIf({ uri: { regex: '/(a' } }),
  lookahead: toWebIf({ uri: { regex: '/(?!b).*' } }),
  backreference: toWebIf({ uri: { regex: '/(a)\\1?' } }),
  header: toWebIf({ headers: { 'x-team': { regex: '[' } } }),
  star: toWebIf({ headers: { 'x-team': { regex: '*' } } }),
  without: toWebIf({ withoutHeaders: { 'x-team': { regex: '[' } } }),
  query: toWebIf({ queryParams: { q: { regex: '(' } } }),
  rewrite: toWebIf({ uri: { prefix: '/' } }, { rewrite: { uriRegexRewrite: { match: '(', rewrite: '/' } } }),
  origin: toWebIf({ uri: { prefix: '/' } }, { corsPolicy: { allowOrigins: [{ regex: '(' }] } }),
};

export const REQUESTS: Scenario[] = [
  ...[undefined, 'NONE', 'BASE', 'MERGE_SLASHES', 'DECODE_AND_MERGE_SLASHES'].map(normalizing),
  {
    name: 'match-query',
    about: 'Query parameters that are encoded, empty or repeated',
    plain: [
      ...EDGE,
      edgeRoutes([
        under('/plain', { queryParams: { q: { exact: 'a b' } } }),
        under('/encoded', { queryParams: { q: { exact: 'a%20b' } } }),
        under('/exact', { queryParams: { q: { exact: 'a' } } }),
        under('/any', { queryParams: { q: {} } }),
        under('/regex', { queryParams: { q: { regex: '\\d+' } } }),
        under('/prefix', { queryParams: { q: { prefix: 'a/' } } }),
        to(API),
      ]),
    ],
    calls: fromOutside([
      ...['/plain?q=a%20b', '/plain?q=a+b', '/encoded?q=a%20b', '/encoded?q=a+b', '/encoded?q=a%2520b'],
      ...['/exact?q=a', '/exact?q=%61', '/exact?%71=a', '/exact?Q=a', '/exact?q=a&q=b', '/exact?q=b&q=a', '/exact?x=1&q=a', '/exact'],
      ...['/any', '/any?q', '/any?q=', '/any?q=a', '/regex?q=12', '/regex?q=12a', '/prefix?q=a/b', '/prefix?q=a%2Fb'],
    ]),
  },
  {
    name: 'match-headers',
    about: 'headers and withoutHeaders, on a header that is absent, equal, different or empty',
    plain: [...EDGE, edgeRoutes([...Object.entries(HEADER_MATCHES).map(([path, match]) => under(path, match)), to(API)])],
    calls: Object.keys(HEADER_MATCHES).flatMap((path) => X_TEAM.map((headers) => call(at(path), { headers }))),
  },
  {
    name: 'match-authority',
    about: 'The case and the port of the authority, and the host header, in routes and policies',
    plain: [
      ...EDGE,
      edgeRoutes([...Object.entries(HOST_MATCHES).map(([path, match]) => under(path, match)), to(API)]),
      deny(
        { to: [{ operation: { ports: ['9090'], paths: ['/deny-hosts'], hosts: [HOST] } }] },
        { to: [{ operation: { ports: ['9090'], paths: ['/deny-header'] } }], when: [{ key: 'request.headers[host]', values: [HOST] }] },
      ),
    ],
    calls: [
      ...[...Object.keys(HOST_MATCHES), '/deny-hosts', '/deny-header'].flatMap((path) =>
        AUTHORITIES.map((authority) => call(`http://${authority}${path}`)),
      ),
      call(`http://${HOST}./`),
    ],
  },
  {
    name: 'match-uri',
    about: 'Prefixes, regular expressions in RE2 syntax, ignoreUriCase, rewrites, redirects and direct responses',
    plain: [
      ...EDGE,
      edgeRoutes([
        toWebIf({ uri: { regex: '/id/[[:digit:]]+' } }),
        toWebIf({ uri: { regex: '(?i)/loud/\\pL+' } }),
        toWebIf({ uri: { prefix: '/Case' }, ignoreUriCase: true }),
        toWebIf({ uri: { regex: '/Regex' }, ignoreUriCase: true }),
        toWebIf({ uri: { prefix: '/%7Euser' } }),
        toWebIf({ uri: { prefix: '/strip' } }, { rewrite: { uri: '/' } }),
        toWebIf({ uri: { regex: '/whole/.*' } }, { rewrite: { uri: '/new' } }),
        toWebIf({ uri: { prefix: '/swap/' } }, { rewrite: { uriRegexRewrite: { match: '^/swap/([^/]+)/(.*)$', rewrite: '/\\2/\\1' } } }),
        toWebIf({ uri: { prefix: '/dots' } }, { rewrite: { uri: '/a/..' } }),
        { match: [{ uri: { exact: '/moved' } }], redirect: { uri: '/id/1' } },
        { match: [{ uri: { exact: '/fixed' } }], directResponse: { status: 200, body: { string: 'fixed' } } },
        { match: [{ uri: { exact: '/gone' } }], directResponse: { status: 410 } },
        { match: [{ uri: { exact: '/fault' } }], fault: { abort: { httpStatus: 418, percentage: { value: 100 } } }, ...to(API) },
        { match: [{ uri: { exact: '/no-service' } }], ...to('production/absent') },
        { match: [{ uri: { exact: '/no-port' } }], ...to(API, 82) },
        { match: [{ uri: { exact: '/report' } }], ...to(REPORT) },
      ]),
    ],
    calls: fromOutside([
      ...['/id/12', '/id/12?q=1', '/id/12/x', '/x/id/12', '/LOUD/abc', '/cASEs', '/Regex', '/regex', '/%7Euser', '/~user'],
      ...['/strip', '/strip/x', '/stripe', '/whole/x?q=1', '/swap/a/b/c?q=1', '/dots/x'],
      ...['/moved?q=1', '/fixed', '/gone', '/fault', '/no-service', '/no-port', '/report'],
    ]),
  },
  {
    name: 'invalid-regex',
    about: 'Regular expressions that RE2 cannot read',
    plain: [
      ...EDGE,
      edgeRoutes([to(API)]),
      ...Object.entries(BAD_REGEXES).map(([name, rule]) => edgeRoutes([rule, to(API)], `${name}.example.internal`, `production/${name}`)),
    ],
    refused: Object.keys(BAD_REGEXES).map((name) => `VirtualService production/${name}`),
    calls: [call(at('/a')), ...Object.keys(BAD_REGEXES).map((name) => call(`http://${name}.example.internal/a`))],
  },
];
