// An entrypoint's routes, weights, timeouts, retries and CORS. The headers `x-lab-*` are explained in sandbox/app.ts.
import { Duration } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { AT, HOST } from './platform';
import { call, reaches, Scenario, stopped } from './scenario';

const at = (path: string) => `http://${HOST}${path}`;
const { GET, POST, PUT } = k8s.HttpMethod;

const preflight = (origin: string) => ({ headers: { origin, 'access-control-request-method': 'PUT' } });
const CREDENTIALS = { 'access-control-allow-credentials': 'true' };
const allowing = (origin: string) => ({
  ...CREDENTIALS,
  'access-control-allow-origin': origin,
  'access-control-expose-headers': 'x-total',
});
/** It allows nothing to a page until the page's origin is named too. */
const PREFLIGHT_ANSWER = {
  ...CREDENTIALS,
  'access-control-allow-methods': 'GET,PUT',
  'access-control-allow-headers': 'x-team',
  'access-control-max-age': '600',
};

export const ROUTES: Scenario[] = [
  {
    name: 'routes-matching',
    about: 'Routes are tried in order, by whole segments, exact paths, headers and methods',
    build({ entrypoint, api, web, report }) {
      const toWeb = { service: web.service };
      const routes = [
        { pathPrefix: '/a', headers: { 'x-beta': 'true' }, service: report.service },
        { pathPrefix: '/a', ...toWeb },
        { path: '/exact', ...toWeb },
        { pathPrefix: '/write', methods: [POST, PUT], ...toWeb },
        { pathPrefix: '/v1.0', ...toWeb },
        { pathPrefix: '/%7Euser', ...toWeb },
        { pathPrefix: '/a%20b', ...toWeb },
      ];
      entrypoint({ routes }).addRoute({ headers: { 'x-team': 'docs', 'x-beta': 'true' }, service: api.service, port: 81 });
    },
    calls: [
      ...['/a', '/a/', '/a/x', '/a?q=1', '/exact', '/exact?q=1', '/v1.0/x', '/~user/x', '/a%20b'].map((path) =>
        call(at(path), {}, reaches(AT.web, path)),
      ),
      ...['/', '/ab', '/A', '/x/a', '/exact/', '/exact/x', '/write', '/v1x0'].map((path) => call(at(path), {}, reaches(AT.api, path))),
      call(at('/%7Euser'), {}, reaches(AT.web, '/~user')),
      call(at('/%61/x'), {}, reaches(AT.web, '/a/x')),
      call(at('/a/../b'), {}, reaches(AT.api, '/b')),
      call(at('/a/x'), { headers: { 'x-beta': 'true' } }, reaches(AT.report, '/a/x')),
      call(at('/a/x'), { headers: { 'x-beta': 'TRUE' } }, reaches(AT.web, '/a/x')),
      call(`POST ${at('/write/1')}`, {}, reaches(AT.web, '/write/1')),
      call(`PUT ${at('/write')}`, {}, reaches(AT.web, '/write')),
      call(`DELETE ${at('/write')}`, {}, reaches(AT.api, '/write')),
      call(at('/x'), { headers: { 'x-team': 'docs', 'x-beta': 'true' } }, reaches(AT.docs, '/x')),
      call(at('/x'), { headers: { 'x-team': 'docs' } }, reaches(AT.api, '/x')),
    ],
  },
  {
    name: 'routes-rewrites',
    about: 'Rewrites keep to whole segments, and keep the query',
    build({ entrypoint, web }) {
      const routes = [
        { pathPrefix: '/strip', rewritePath: '/', service: web.service },
        { pathPrefix: '/old', rewritePath: '/new/v2' },
        { path: '/health', rewritePath: '/healthz' },
        { pathPrefix: '/', headers: { 'x-beta': 'true' }, rewritePath: '/beta' },
      ];
      entrypoint({ routes });
    },
    calls: [
      call(at('/strip'), {}, reaches(AT.web, '/')),
      call(at('/strip/'), {}, reaches(AT.web, '/')),
      call(at('/strip?q=1'), {}, reaches(AT.web, '/?q=1')),
      call(at('/strip/x/y?q=/strip'), {}, reaches(AT.web, '/x/y?q=/strip')),
      call(at('/stripe'), {}, reaches(AT.api, '/stripe')),
      call(at('/old'), {}, reaches(AT.api, '/new/v2')),
      call(at('/old/'), {}, reaches(AT.api, '/new/v2/')),
      call(at('/old/old'), {}, reaches(AT.api, '/new/v2/old')),
      call(at('/health?full=1'), {}, reaches(AT.api, '/healthz?full=1')),
      call(at('/health/x'), {}, reaches(AT.api, '/health/x')),
      call(at('/x'), { headers: { 'x-beta': 'true' } }, reaches(AT.api, '/beta/x')),
    ],
  },
  {
    name: 'routes-weights',
    about: 'Canaries get their share, none at weight 0 and all at 100',
    build({ entrypoint, web, report }) {
      const canaries = [
        { service: web.service, weight: 50 },
        { service: report.service, weight: 0 },
      ];
      const routes = [
        { pathPrefix: '/inherits', rewritePath: '/x' },
        { pathPrefix: '/all', canaries: [{ service: report.service, weight: 100 }] },
        { pathPrefix: '/own', service: web.service },
      ];
      entrypoint({ canaries, routes });
    },
    calls: [
      call(at('/'), { times: 30 }, reaches(AT.api, '/'), reaches(AT.web, '/')),
      call(at('/inherits'), { times: 30 }, reaches(AT.api, '/x'), reaches(AT.web, '/x')),
      call(at('/all'), { times: 10 }, reaches(AT.report, '/all')),
      call(at('/own'), { times: 10 }, reaches(AT.web, '/own')),
    ],
  },
  {
    name: 'routes-retries',
    about: 'A slow try is repeated after perTryTimeout, a failed one as retryOn says, and timeout ends a request',
    build({ entrypoint }) {
      const routes = [
        { pathPrefix: '/on-503', retries: { attempts: 2, retryOn: ['503'] } },
        { pathPrefix: '/never', retries: { attempts: 0 }, timeout: Duration.millis(500) },
        { pathPrefix: '/inherits', rewritePath: '/x' },
      ];
      entrypoint({ retries: { attempts: 3, perTryTimeout: Duration.millis(500) }, routes });
    },
    calls: [
      call(at('/'), { headers: { 'x-lab-hang': '2' } }, reaches(AT.api, '/', { tries: 3 })),
      call(at('/inherits'), { headers: { 'x-lab-hang': '1' } }, reaches(AT.api, '/x', { tries: 2 })),
      call(at('/'), { headers: { 'x-lab-hang': '9' } }, { status: 504, tries: 4 }),
      call(at('/'), { headers: { 'x-lab-fail': '1' } }, { status: 503, tries: undefined }),
      call(at('/on-503'), { headers: { 'x-lab-fail': '2' } }, reaches(AT.api, '/on-503', { tries: 3 })),
      call(at('/on-503'), { headers: { 'x-lab-fail': '9' } }, { status: 503, tries: 3 }),
      call(at('/never'), { headers: { 'x-lab-hang': '1' } }, { status: 504, tries: undefined }),
    ],
  },
  {
    name: 'routes-cors',
    about: 'The gateway answers preflights itself, for origins that are not listed too',
    build({ entrypoint, web }) {
      const cors = {
        allowOrigins: ['https://app.example.com', 'https://*.example.org'],
        allowMethods: [GET, PUT],
        allowHeaders: ['X-Team'],
        exposeHeaders: ['x-total'],
        allowCredentials: true,
        maxAge: Duration.minutes(10),
      };
      entrypoint({ cors, routes: [{ pathPrefix: '/web', service: web.service }] });
    },
    calls: [
      ...['https://app.example.com', 'https://a.b.example.org'].flatMap((origin) => [
        call(`OPTIONS ${at('/web')}`, preflight(origin), stopped(200, { headers: { ...allowing(origin), ...PREFLIGHT_ANSWER } })),
        call(at('/'), { headers: { origin } }, reaches(AT.api, '/', { headers: allowing(origin) })),
      ]),
      ...['https://other.example.com', 'https://example.org', 'https://a.example.org.example.net'].flatMap((origin) => [
        call(`OPTIONS ${at('/')}`, preflight(origin), stopped(200, { headers: PREFLIGHT_ANSWER })),
        call(at('/'), { headers: { origin } }, reaches(AT.api, '/', { headers: undefined })),
      ]),
      call(`OPTIONS ${at('/')}`, {}, reaches(AT.api, '/')),
      call(`OPTIONS ${at('/')}`, { headers: { origin: 'https://app.example.com' } }, reaches(AT.api, '/')),
    ],
  },
];
