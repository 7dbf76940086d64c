import * as fc from 'fast-check';
import { denies, forward, Request } from './fixture';
import * as k8s from '../../../src/k8s';
import { addObject, errorOf, findingIds, meshedApp, synth } from '../../helpers';

const jwt = { issuer: 'https://id.example.com', audiences: ['api'] };
const ref = (name: string, port: number) => ({ serviceRef: { namespace: 'production', name, port } });
const PORTS = [
  { name: 'http', port: 80, targetPort: 9090 },
  { name: 'http-docs', port: 81, targetPort: 9092 },
];

/** The Services `api` and `twin` share the pods `api`, and `other` has pods of its own. */
function site(props: any, { ports = PORTS as any[], annotations = {}, twin = { app: 'api' } as object, declared = true } = {}) {
  const { app, chart, entrypoint } = meshedApp();
  const namespace = 'production';
  for (const name of ['api', 'other']) {
    const containers = [{ name, image: 'example/app:1.0.0', ports: ports.map(({ targetPort }) => ({ containerPort: targetPort })) }];
    const template = { metadata: { labels: { app: name, tier: name }, annotations }, spec: { containers } };
    addObject(chart, 'apps/v1', 'Deployment', name, { namespace, spec: { selector: { matchLabels: { app: name } }, template } });
  }
  const selectors = declared ? { api: { app: 'api' }, twin, other: { app: 'other' } } : {};
  for (const [name, selector] of Object.entries(selectors)) {
    addObject(chart, 'v1', 'Service', name, { namespace, spec: { selector, ports } });
  }
  entrypoint('api', props);
  return app;
}

/** Sends requests with no token. Each gives the pods, port and path that it arrives at, and whether the sidecar lets it in. */
function sender(app: k8s.GitOpsApp) {
  const repository = synth(app);
  const virtualService = repository.get('VirtualService');
  const policies = repository.all('AuthorizationPolicy').filter(({ spec }) => spec.action === 'DENY');
  return (request: Request) => {
    const { service, servicePort, path } = forward(virtualService, request);
    const [pods, port] = [service === 'other' ? 'other' : 'api', servicePort === 80 ? 9090 : 9092];
    const onPods = policies.filter(({ spec }) => Object.values(spec.selector.matchLabels).includes(pods));
    const passes = !onPods.some((policy) => denies(policy, { path, method: request.method, port }));
    return { arrival: `${request.method} ${pods}:${port}${path}`, passes };
  };
}

function passing(app: k8s.GitOpsApp, ...requests: string[]) {
  const send = sender(app);
  return requests.filter((line) => send({ method: line.split(' ')[0], path: line.split(' ')[1] }).passes);
}

const open = (...openPaths: string[]) => ({ jwt: { ...jwt, openPaths } });

test('an open path opens only the port that it leads to', () => {
  const app = site({ ...open('/docs'), routes: [{ pathPrefix: '/docs', rewritePath: '/', ...ref('api', 81) }] });
  expect(passing(app, 'GET /docs', 'GET /docs/a', 'GET /', 'DELETE /orders/1')).toEqual(['GET /docs', 'GET /docs/a']);
});

test('an open path opens only the methods of its route', () => {
  const app = site({ ...open('/catalog'), routes: [{ pathPrefix: '/catalog', methods: ['GET'], rewritePath: '/products' }] });
  expect(passing(app, 'GET /catalog/1', 'DELETE /products/1', 'TRACE /products/1')).toEqual(['GET /catalog/1']);
});

test.each([{ app: 'api' }, { app: 'api', tier: 'api' }, { tier: 'api' }])(
  'a second Service that selects the pods by %j is open',
  (twin) => {
    const app = site({ ...open('/docs'), routes: [{ pathPrefix: '/docs', ...ref('twin', 80) }] }, { twin });
    expect(passing(app, 'GET /docs', 'GET /orders')).toEqual(['GET /docs']);
  },
);

test.each([
  ['the same port', {}],
  ['the same port, for GET', { methods: ['GET'] }],
  ['the same port of a second Service', ref('twin', 80)],
])('an open path that is rewritten to the root of %s is refused', (_, more) => {
  const app = site({ ...open('/docs'), routes: [{ pathPrefix: '/docs', rewritePath: '/', ...more }] });
  expect(errorOf(() => app.synth())).toContain('jwt.openPaths would open every path');
});

test("where the container's ports are unknown, an open path is refused only if it would open another port's", () => {
  const docs = { pathPrefix: '/docs', ...ref('api', 81) };
  const siteWith = (route: object) => site({ ...open('/docs'), routes: [route] }, { declared: false });
  expect(passing(siteWith(docs), 'GET /docs', 'GET /site')).toEqual(['GET /docs']);
  expect(errorOf(() => siteWith({ ...docs, rewritePath: '/site' }).synth())).toContain('would also open /site on port 80 of Service');
});

test('paths are matched as the proxies decode them', () => {
  const app = site({ ...open('/%7Euser'), routes: [{ pathPrefix: '/%7euser', rewritePath: '/%68ome', ...ref('other', 80) }] });
  expect(sender(app)({ method: 'GET', path: '/~user/a' })).toEqual({ arrival: 'GET other:9090/home/a', passes: true });
  for (const pathPrefix of ['/a/%2E%2e', '/a%00']) expect(() => site({ routes: [{ pathPrefix }] })).toThrow('pathPrefix');
});

describe('a token that no sidecar would read', () => {
  const port = (more: object) => ({ ports: [{ port: 80, targetPort: 9090, ...more }] });
  const annotated = (name: string, value: string) => ({ ...port({}), annotations: { [`traffic.sidecar.istio.io/${name}`]: value } });

  test.each([
    port({ name: 'tcp' }),
    port({ name: 'https-api' }),
    port({ name: 'http', appProtocol: 'tcp' }),
    annotated('excludeInboundPorts', '22, 9090'),
    annotated('includeInboundPorts', '8080'),
    { ...annotated('excludeInboundPorts', '9090'), declared: false },
  ])('is an error with %j', (options) => expect(findingIds(site({ jwt }, options))).toContain('token-not-checked'));

  test.each([
    port({ name: 'tcp', appProtocol: 'http' }),
    port({ name: 'tcpdump' }),
    annotated('excludeInboundPorts', '909'),
    { ports: [PORTS[0], { name: 'tcp', port: 81, targetPort: 9092 }] },
  ])('is not reported with %j', (options) => expect(findingIds(site({ jwt }, options))).toEqual([]));
});

test('over random routes, a request needs no token exactly if an open request arrives at the same pods, port and path', () => {
  const SEGMENTS = ['a', 'ab'];
  const path = (minLength: number) =>
    fc.array(fc.constantFrom(...SEGMENTS), { minLength, maxLength: 2 }).map((parts) => `/${parts.join('/')}`);
  const route = fc
    .record({
      at: path(0),
      exact: fc.boolean(),
      headers: fc.constantFrom(undefined, undefined, { beta: '1' }),
      methods: fc.option(fc.subarray(['GET', 'POST'], { minLength: 1 }), { nil: undefined, freq: 2 }),
      rewritePath: fc.option(path(0), { nil: undefined, freq: 3 }),
      backend: fc.constantFrom(ref('api', 80), ref('api', 81), ref('twin', 80), ref('twin', 81), ref('other', 80)),
    })
    .map(({ at, exact, backend, ...rest }) => ({ [exact ? 'path' : 'pathPrefix']: at, ...backend, ...rest }));

  const upTo = (depth: number): string[] =>
    depth === 0 ? [''] : ['', ...upTo(depth - 1).flatMap((rest) => [...SEGMENTS, 'x'].map((first) => `/${first}${rest}`))];
  const requestsTo = (depth: number) =>
    upTo(depth)
      .flatMap((sent) => (sent ? [sent, `${sent}/`] : ['/']))
      .flatMap((sent) =>
        ['GET', 'POST', 'TRACE'].flatMap((method) => [{}, { beta: '1' }].map((headers) => ({ path: sent, method, headers }))),
      );
  // Rewrites change a path's depth, so the open requests go deeper than those that are judged.
  const [judged, all] = [requestsTo(2), requestsTo(4)];
  const outcomes = { synthesized: 0, refused: 0 };

  fc.assert(
    fc.property(fc.array(route, { minLength: 1, maxLength: 4 }), fc.array(path(1), { minLength: 1, maxLength: 2 }), (routes, openPaths) => {
      let send: ReturnType<typeof sender>;
      try {
        send = sender(site({ ...open(...openPaths), routes }));
      } catch (error) {
        fc.pre(!/no request would reach it|would get none/.test((error as Error).message));
        expect((error as Error).message).toContain('would open every path');
        outcomes.refused++;
        return;
      }
      outcomes.synthesized++;
      const isOpen = (request: Request) => openPaths.some((prefix) => `${request.path}/`.startsWith(`${prefix}/`));
      const opened = new Set(all.filter(isOpen).map((request) => send(request).arrival));
      expect(
        judged
          .map(send)
          .filter(({ passes, arrival }) => passes !== opened.has(arrival))
          .slice(0, 3),
      ).toEqual([]);
    }),
    { seed: 20_262, numRuns: 150 },
  );
  expect(outcomes.synthesized).toBeGreaterThan(100);
  expect(outcomes.refused).toBeGreaterThan(0);
});
