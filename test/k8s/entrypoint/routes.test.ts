import { Duration } from 'cdk8s';
import { forward, GATEWAY_PRINCIPAL, output, placed, refusal, to } from './fixture';
import * as k8s from '../../../src/k8s';
import { addObject, errorOf, meshedApp, synth } from '../../helpers';

const { GET, POST } = k8s.HttpMethod;
const httpOf = (props: any) => output(props).get('VirtualService').spec.http;

test('more hosts share the routes, and Istio is not given two that overlap', () => {
  const repository = output({ additionalHosts: ['*.example.com', 'example.com'] });
  expect(repository.get('Ingress').spec.rules.map(({ host }: any) => host)).toEqual(['api.example.com', 'example.com', '*.example.com']);
  expect(repository.get('Gateway').spec.servers[0].hosts).toEqual([
    'production/api.example.com',
    'production/*.example.com',
    'production/example.com',
  ]);
  expect(repository.get('VirtualService').spec.hosts).toEqual(['*.example.com', 'example.com']);
});

test.each([
  ['/a', '/', { '/a': '/', '/a/': '/', '/a/x': '/x', '/a/a/a': '/a/a' }],
  ['/a/', '/b/', { '/a': '/b', '/a/': '/b/', '/a/x': '/b/x' }],
  ['/v1.0', undefined, { '/v1.0/x': '/v1.0/x' }],
  ['/a+b', '/c', { '/a+b/x': '/c/x' }],
])('the prefix %s, rewritten to %s, keeps to whole segments', (pathPrefix, rewritePath, paths) => {
  const routes = output({ routes: [{ pathPrefix, rewritePath, ...to('other') }] }).get('VirtualService');
  for (const [path, seen] of Object.entries(paths)) expect(forward(routes, { path })).toMatchObject({ service: 'other', path: seen });
  expect(forward(routes, { path: `${pathPrefix.replace(/\/$/, '')}b` }).service).toBe('api');
});

test("canaries take their share, and a route without a backend has the entrypoint's, with its patience", () => {
  const [slow, rest] = httpOf({
    canaries: [{ ...to('next'), weight: 10 }],
    timeout: Duration.millis(1500),
    retries: { attempts: 3, perTryTimeout: Duration.millis(250), retryOn: ['reset', '503'] },
    routes: [{ path: '/pay', retries: { attempts: 0 } }],
  });
  expect(rest.route.map(({ destination, weight }: any) => [destination.host.split('.')[0], weight])).toEqual([
    ['api', 90],
    ['next', 10],
  ]);
  expect(rest).toMatchObject({ timeout: '1.5s', retries: { attempts: 3, perTryTimeout: '0.25s', retryOn: 'reset,503' } });
  expect(slow).toEqual({ match: [{ uri: { exact: '/pay' } }], route: rest.route, timeout: '1.5s', retries: { attempts: 0 } });
});

test('a timeout that the load balancer would cut short warns', () => {
  expect(output({ timeout: Duration.minutes(2) }).stderr).toContain('(timeout-exceeds-idle)');
  expect(output({ timeout: Duration.minutes(2), alb: { idleTimeout: Duration.minutes(2) } }).stderr).not.toContain('warning');
  expect(output({ retries: { attempts: 1, perTryTimeout: Duration.seconds(90) } }).stderr).toContain('(timeout-exceeds-idle)');
});

test('each Service is authorized once and admitted, where it lives and on every port in use', () => {
  const { app, chart, mesh, entrypoint } = meshedApp();
  new k8s.HardenedNamespace(chart, 'billing', { mesh, defaultDeny: true });
  addObject(chart, 'v1', 'Service', 'pay', {
    namespace: 'billing',
    spec: {
      selector: { app: 'pay' },
      ports: [
        { name: 'a', port: 80, targetPort: 8080 },
        { name: 'b', port: 81 },
      ],
    },
  });
  const api = entrypoint('api', {
    routes: [
      { pathPrefix: '/a', ...to('other') },
      { pathPrefix: '/b', serviceRef: to('other').serviceRef },
    ],
  });
  api.addRoute({ pathPrefix: '/c', ...to('pay', 'billing') });
  api.addRoute({ pathPrefix: '/d', ...to('pay', 'billing', 81) });
  const repository = synth(app);

  expect(placed(repository.all('AuthorizationPolicy'))).toEqual(['billing/production.api.pay', 'production/api', 'production/api.other']);
  expect(repository.get('AuthorizationPolicy', 'api.other').spec).toMatchObject({
    selector: { matchLabels: { app: 'other' } },
    rules: [{ from: [{ source: { principals: [GATEWAY_PRINCIPAL] } }] }],
  });
  expect(repository.get('NetworkPolicy', 'production.api.pay').spec.ingress[0].ports.map(({ port }: any) => port)).toEqual([8080, 81]);
});

test('a route that is refused leaves no trace', () => {
  const { app, entrypoint } = meshedApp();
  const api = entrypoint('api');
  expect(errorOf(() => api.addRoute({ pathPrefix: 'a', serviceRef: to('other').serviceRef }))).toMatch(
    /^\[platform\/api\] routes\[0\]: pathPrefix "a"/,
  );
  expect(synth(app).get('VirtualService').spec.http).toHaveLength(1);
});

test('CORS is on every route, so that a preflight finds it whichever it matches', () => {
  const http = httpOf({
    routes: [{ methods: [POST] }],
    jwt: { issuer: 'https://id.example.com', audiences: ['api'] },
    cors: { allowOrigins: ['https://a.example.com', 'https://*.example.org'], allowHeaders: ['X-Trace'], maxAge: Duration.hours(1) },
  });
  const policy = {
    allowOrigins: [{ exact: 'https://a.example.com' }, { regex: 'https://[a-z0-9.-]+\\.example\\.org' }],
    allowHeaders: ['x-trace', 'authorization'],
    maxAge: '3600s',
    allowMethods: ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'],
    unmatchedPreflights: 'IGNORE',
  };
  expect(http.map(({ corsPolicy }: any) => corsPolicy)).toEqual([policy, policy]);
});

test.each([
  [[{ pathPrefix: '/a' }, { pathPrefix: '/a/b' }], 'routes[1]: no request would reach it, since all that it matches go to routes[0]'],
  [[{ pathPrefix: '/a/' }, { path: '/a' }], 'go to routes[0]'],
  [[{ headers: { x: '1' } }, { pathPrefix: '/a', headers: { x: '1', y: '2' } }], 'go to routes[0]'],
  [[{ methods: [GET] }, { methods: [POST] }, { path: '/a', methods: [GET, POST] }], 'go to routes[0] and routes[1]'],
  [[{ pathPrefix: '/' }], 'own backend would get none'],
  [[{ pathPrefix: '/a/*' }], 'is not a plain path'],
  [[{ pathPrefix: '/a/../b' }], 'is not a plain path'],
  [[{ path: '/a', rewritePath: '/\\1' }], 'is not a plain path'],
  [[{ path: '/a', pathPrefix: '/a' }], 'only one of path and pathPrefix'],
  [[{ headers: { 'X-Beta': '1' } }], 'lower case'],
  [[{ methods: [] }], 'methods is empty'],
  [[{ path: '/a', port: 80 }], 'port would be ignored'],
  [[{ path: '/a', ...to('x', 'istio-system') }], 'pods in every namespace'],
  [[{ path: '/a', serviceRef: to('x').serviceRef }], 'production/x is not in this app'],
  [[{ path: '/a', ...to('api'), workloadSelector: { app: 'b' } }], 'is given the pods app=api and also app=b'],
  [
    [
      {
        path: '/a',
        canaries: [
          { ...to('x'), weight: 60 },
          { ...to('y'), weight: 41 },
        ],
      },
    ],
    'add up to 101',
  ],
  [[{ path: '/a', canaries: [{ ...to('x'), weight: 0.5 }] }], 'routes[0]: canaries[0]: weight 0.5'],
  [[{ path: '/a', timeout: 30 }], 'is not a Duration'],
  [[{ path: '/a', retries: { attempts: 0, retryOn: ['5xx'] } }], 'retries.attempts is 0'],
  [[{ path: '/a', retries: { attempts: 1, retryOn: ['5xx,reset'] } }], 'is not an error status'],
  [
    [{ path: '/a', timeout: Duration.seconds(1), retries: { attempts: 1, perTryTimeout: Duration.seconds(1) } }],
    'no shorter than the timeout',
  ],
  [[null], 'routes[0] is required'],
])('the routes %j are refused', (routes, message) => expect(refusal({ routes })).toContain(message));

test.each([
  [{ additionalHosts: ['api.example.com'] }, 'list it once'],
  [{ additionalHosts: ['Bad'] }, 'additionalHosts[0] "Bad"'],
  [{ cors: { allowOrigins: ['*'], allowCredentials: true } }, 'any site could act'],
  [{ cors: { allowOrigins: ['https://a.example.com/'] } }, 'is not an origin'],
  [{ cors: { allowOrigins: ['https://a.example.com:443'] } }, 'is not an origin'],
  [{ cors: { allowOrigins: ['*'], allowHeaders: ['a,b'] } }, 'the name of one header'],
])('%j is refused', (props, message) => expect(refusal(props)).toContain(message));

test('a canary needs a Service of its own, and a route cannot match the host as a header', () => {
  expect(refusal({ canaries: [{ ...to('api'), weight: 10 }] })).toContain('nothing would be split');
  expect(refusal({ routes: [{ ...to('other'), headers: { host: 'other.example.com' } }] })).toContain('authority and host');
});

describe('perTryTimeout', () => {
  const retries = { attempts: 2, perTryTimeout: Duration.millis(500) };

  test('adds the condition under which Envoy repeats a slow try', () => {
    const [route] = output({ retries }).get('VirtualService').spec.http;
    expect(route.retries.retryOn).toBe('connect-failure,refused-stream,unavailable,cancelled,reset');
  });

  test("keeps the user's own conditions, and warns once if they repeat no slow try", () => {
    const withConditions = (...retryOn: string[]) => output({ retries: { ...retries, retryOn }, routes: [{ pathPrefix: '/a' }] });
    const { stderr, get } = withConditions('503');
    expect([get('VirtualService').spec.http[0].retries.retryOn, stderr.match(/slow-try-not-retried/g)?.length]).toEqual(['503', 1]);
    expect(withConditions('503', 'gateway-error').stderr).not.toContain('warning');
  });
});
