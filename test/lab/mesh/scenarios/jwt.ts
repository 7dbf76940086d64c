// An entrypoint's `jwt`.
import * as k8s from 'cdk8s-keelson/k8s';
import * as kplus from 'cdk8s-plus-28';
import { AT, HOST, REPORT, WEB } from './platform';
import { call, reaches, Scenario, stopped } from './scenario';
import { TOKEN_IN_URL } from '../../../recordings/mesh';
import { ISSUER_HOST } from '../sandbox/issuer';

const at = (path: string) => `http://${HOST}${path}`;

export const ISSUER = `https://${ISSUER_HOST}/`;
export const VALID = { token: { issuer: ISSUER, subject: 'alice', audiences: ['api'] } };
export const INVALID = { headers: { authorization: 'Bearer not-a-token' } };
const withClaims = (claims: object) => ({ token: { ...VALID.token, ...claims } });

const JWT = { issuer: ISSUER, audiences: ['api'] };
const withOpen = (...openPaths: string[]) => ({ ...JWT, openPaths });
const needsToken = (line: string) => call(line, {}, stopped(403));

export const JWTS: Scenario[] = [
  {
    name: 'jwt-tokens',
    about: 'Which tokens pass, with keys found by discovery, and who needs one',
    build({ entrypoint, web, report }) {
      entrypoint({ jwt: JWT, routes: [{ pathPrefix: '/web', service: web.service }] }).allowFrom(report.deployment);
      entrypoint({ host: 'open.example.internal' }, 'open');
    },
    calls: [
      call(at('/'), VALID, reaches(AT.api, '/', { sawToken: true })),
      needsToken(at('/')),
      needsToken(`OPTIONS ${at('/')}`),
      needsToken(`http://${HOST}:80/`),
      needsToken(`http://${HOST.toUpperCase()}/`),
      call(at('/'), INVALID, stopped(401)),
      call(at('/'), { headers: { authorization: 'Basic dXNlcg==' } }, stopped(403)),
      call(at('/'), withClaims({ issuer: `${ISSUER}other` }), stopped(401)),
      call(at('/'), withClaims({ audiences: ['billing'] }), stopped(403)),
      call(at('/'), withClaims({ audiences: undefined }), stopped(403)),
      call(at('/'), withClaims({ audiences: ['billing', 'api'] }), reaches(AT.api, '/')),
      call(at(`/?access_token=${TOKEN_IN_URL}`), VALID, reaches(AT.api, `/?access_token=${TOKEN_IN_URL}`)),
      call(at(`/?access_token=${TOKEN_IN_URL}`), withClaims({ audiences: ['billing'] }), stopped(403)),
      call(at('/?access_token=not-a-token'), {}, stopped(401)),
      call(at('/?access_token=not-a-token'), VALID),
      call(at('/?access_token=')),
      call(at(`/?token=${TOKEN_IN_URL}`), VALID, stopped(403)),
      needsToken(at('/web')),
      call(at('/web'), VALID, reaches(AT.web, '/web')),
      call('http://open.example.internal/', {}, reaches(AT.api, '/')),
      call('http://open.example.internal/', INVALID, stopped(401)),
      call('http://api.production/', { from: REPORT }, reaches(AT.api, '/')),
      call('http://api.production/', { from: REPORT, ...INVALID }, stopped(401)),
      call('tcp://api.production:5432', { from: REPORT }, { reached: AT.tcp }),
      call('http://api/', { from: WEB, ...VALID }, stopped(403)),
    ],
  },
  {
    name: 'jwt-open-paths',
    about: 'Open paths are whole segments, after Istio has resolved dots and needless escapes',
    build: ({ entrypoint }) => entrypoint({ jwt: { ...withOpen('/docs', '/%7Euser'), jwksUri: `${ISSUER}keys`, forwardToken: false } }),
    calls: [
      ...['/docs', '/docs/', '/docs/a/b', '/docs?q=1', '/~user/x'].map((path) => call(at(path), {}, reaches(AT.api, path))),
      ...['/', '/docsx', '/Docs', '/x/docs', '/x?/docs', '//docs', '/docs;x', '/docs%2Fa'].map((path) => needsToken(at(path))),
      ...['/docs/../admin', '/docs/%2e%2e/admin', '/docs/a/../../admin', '/docs\\..\\admin'].map((path) => needsToken(at(path))),
      ...['/docs/..;/x', '/docs/..%2Fadmin'].map((path) => call(at(path), {}, reaches(AT.api, path))),
      call(at('/%64ocs'), {}, reaches(AT.api, '/docs')),
      call(at('/%7Euser'), {}, reaches(AT.api, '/~user')),
      call(at('/admin/../docs'), {}, reaches(AT.api, '/docs')),
      call(at('/docs/%00'), {}, stopped(400)),
      call(`DELETE ${at('/docs/a')}`, {}, reaches(AT.api, '/docs/a')),
      call(at('/docs'), INVALID, stopped(401)),
      call(at('/admin'), VALID, reaches(AT.api, '/admin', { sawToken: undefined })),
      call(at(`/admin?access_token=${TOKEN_IN_URL}`), VALID, reaches(AT.api, '/admin')),
    ],
  },
  {
    name: 'jwt-open-paths-decoded',
    about: 'With DECODE_AND_MERGE_SLASHES an encoded slash cannot leave an open path, but "..;" stays open',
    mesh: { istiodValues: { meshConfig: { pathNormalization: { normalization: 'DECODE_AND_MERGE_SLASHES' } } } },
    build: ({ entrypoint }) => entrypoint({ jwt: withOpen('/docs') }),
    calls: [
      needsToken(at('/docs/..%2Fadmin')),
      needsToken(at('/docs/..%5Cadmin')),
      call(at('/docs%2Fa'), {}, reaches(AT.api, '/docs/a')),
      call(at('/docs/..;/admin'), {}, reaches(AT.api, '/docs/..;/admin')),
    ],
  },
  {
    name: 'jwt-open-path-to-another-port',
    about: 'An open path that is rewritten to "/" on another port opens only that port',
    build({ entrypoint, api }) {
      entrypoint({ jwt: withOpen('/docs'), routes: [{ pathPrefix: '/docs', rewritePath: '/', service: api.service, port: 81 }] });
    },
    calls: [
      call(at('/docs'), {}, reaches(AT.docs, '/')),
      call(at('/docs/orders/1'), {}, reaches(AT.docs, '/orders/1')),
      needsToken(`DELETE ${at('/orders/1')}`),
      needsToken(at('/')),
      needsToken(at('/docs/../orders')),
      call(`DELETE ${at('/orders/1')}`, VALID, reaches(AT.api, '/orders/1')),
    ],
  },
  {
    name: 'jwt-open-path-by-method',
    about: 'An open path whose route takes only GET opens what it is rewritten to for GET alone',
    build({ entrypoint }) {
      entrypoint({
        jwt: withOpen('/catalog'),
        routes: [{ pathPrefix: '/catalog', methods: [k8s.HttpMethod.GET], rewritePath: '/products' }],
      });
    },
    calls: [
      call(at('/catalog/1'), {}, reaches(AT.api, '/products/1')),
      ...['DELETE', 'POST', 'HEAD', 'TRACE', 'PROPFIND'].map((method) => needsToken(`${method} ${at('/products/1')}`)),
      call(`DELETE ${at('/products/1')}`, VALID, reaches(AT.api, '/products/1')),
      call(`DELETE ${at('/catalog/1')}`, {}, reaches(AT.api, '/catalog/1')),
      // The documented case of two paths that are rewritten to one.
      call(at('/products/1'), {}, reaches(AT.api, '/products/1')),
      needsToken(at('/orders')),
    ],
  },
  {
    name: 'jwt-open-path-with-closed-part',
    about: 'A route that takes part of an open path elsewhere leaves that part closed where it would have gone',
    build({ entrypoint, web }) {
      const routes = [
        { pathPrefix: '/public/admin', service: web.service },
        { pathPrefix: '/public', rewritePath: '/files' },
      ];
      entrypoint({ jwt: withOpen('/public'), routes });
    },
    calls: [
      call(at('/public/a'), {}, reaches(AT.api, '/files/a')),
      call(at('/public/admin/a'), {}, reaches(AT.web, '/public/admin/a')),
      needsToken(at('/files/admin')),
      needsToken(at('/files/admin/a')),
      call(at('/files/admin/a'), VALID, reaches(AT.api, '/files/admin/a')),
    ],
  },
  {
    name: 'jwt-two-services-one-workload',
    about: 'An open path works through a second Service of the same pods',
    build({ chart, entrypoint, api }) {
      const service = new kplus.Service(chart, 'api-docs', {
        metadata: { name: 'api-docs', namespace: 'production' },
        selector: api.deployment,
        ports: [{ name: 'http', port: 80, targetPort: 9090 }],
      });
      entrypoint({ jwt: withOpen('/docs'), routes: [{ pathPrefix: '/docs', service }] });
    },
    calls: [
      call(at('/docs'), {}, reaches(AT.api, '/docs')),
      needsToken(at('/orders')),
      call(at('/orders'), VALID, reaches(AT.api, '/orders')),
    ],
  },
  {
    name: 'jwt-required-in-mesh',
    about: 'With requireInMesh, callers and other entrypoints need a token too',
    build({ entrypoint, report }) {
      entrypoint({ jwt: { ...withOpen('/docs'), requireInMesh: true } }).allowFrom(report.deployment);
      entrypoint({ host: 'other.example.internal' }, 'other');
    },
    calls: [
      needsToken(at('/')),
      call(at('/'), VALID, reaches(AT.api, '/')),
      needsToken('http://other.example.internal/'),
      call('http://other.example.internal/', VALID, reaches(AT.api, '/')),
      call('http://api.production/', { from: REPORT }, stopped(403)),
      call('http://api.production/', { from: REPORT, ...VALID }, reaches(AT.api, '/')),
      call('http://api.production/docs', { from: REPORT }, reaches(AT.api, '/docs')),
      call('tcp://api.production:5432', { from: REPORT }, { reached: AT.tcp }),
      call('http://api/', { from: WEB, ...VALID }, stopped(403)),
    ],
  },
  {
    name: 'jwt-wildcard-host',
    about: 'With a wildcard host, every host of the gateway needs a token at that workload',
    build({ entrypoint }) {
      entrypoint({ host: '*.example.org', jwt: { ...JWT, openPreflight: true } }, 'wildcard');
      entrypoint();
    },
    calls: [
      needsToken('http://a.example.org/'),
      needsToken('http://a.example.org:80/'),
      call('http://a.example.org/', VALID, reaches(AT.api, '/')),
      call('OPTIONS http://a.example.org/', {}, reaches(AT.api, '/')),
      needsToken(at('/')),
    ],
  },
  {
    name: 'jwt-two-issuers',
    about: "Two entrypoints to one workload do not accept each other's tokens, and CORS preflights need none",
    build({ entrypoint }) {
      entrypoint({ jwt: JWT, cors: { allowOrigins: ['*'] } });
      entrypoint({ host: 'staff.example.internal', jwt: { issuer: `${ISSUER}staff`, audiences: ['api'] } }, 'staff');
      entrypoint({ host: 'billing.example.internal', jwt: { issuer: ISSUER, audiences: ['billing'] } }, 'billing');
    },
    calls: [
      call(at('/'), VALID, reaches(AT.api, '/')),
      call(at('/'), withClaims({ issuer: `${ISSUER}staff` }), stopped(403)),
      call(at('/'), withClaims({ audiences: ['billing'] }), stopped(403)),
      call('http://staff.example.internal/', withClaims({ issuer: `${ISSUER}staff` }), reaches(AT.api, '/')),
      call('http://staff.example.internal/', VALID, stopped(403)),
      call('http://billing.example.internal/', withClaims({ audiences: ['billing'] }), reaches(AT.api, '/')),
      call('http://billing.example.internal/', VALID, stopped(403)),
      call(`OPTIONS ${at('/')}`, { headers: { origin: 'https://app.example.com', 'access-control-request-method': 'PUT' } }, stopped(200)),
    ],
  },
  {
    name: 'jwt-issuer-below-another',
    about: "A token is refused whose issuer merely begins with the entrypoint's",
    build({ entrypoint }) {
      entrypoint({ jwt: { ...JWT, issuer: `${ISSUER}staff` } });
      entrypoint({ host: 'guests.example.internal', jwt: { ...JWT, issuer: `${ISSUER}staff/guests` } }, 'guests');
    },
    calls: [
      call(at('/'), withClaims({ issuer: `${ISSUER}staff` }), reaches(AT.api, '/')),
      call(at('/'), withClaims({ issuer: `${ISSUER}staff/guests` }), stopped(403)),
      call('http://guests.example.internal/', withClaims({ issuer: `${ISSUER}staff/guests` }), reaches(AT.api, '/')),
    ],
  },
];
