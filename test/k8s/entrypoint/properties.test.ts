import { Chart } from 'cdk8s';
import * as fc from 'fast-check';
import { denies, forward, output, to } from './fixture';
import * as k8s from '../../../src/k8s';
import { synth, testApp } from '../../helpers';

const SEED = 20_261;

/** Few and alike, so that names which could collide do meet. */
const label = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom('a', 'b', 'a-b', 'b-a', 'jwt', 'from', 'x'.repeat(63)) },
  fc.stringMatching(/^[a-z][a-z0-9-]{0,20}[a-z0-9]$/),
);
const service = fc.record({ name: label, namespace: label });
const entrypoints = fc.uniqueArray(
  fc.record({
    id: label,
    home: service,
    others: fc.array(service, { maxLength: 3 }),
    domain: fc.stringMatching(/^(\*\.)?[a-z0-9]{1,12}$/),
    jwt: fc.boolean(),
    shared: fc.boolean(),
    autoMode: fc.boolean(),
  }),
  { minLength: 1, maxLength: 4, selector: ({ id, home }) => `${home.namespace}/${id}` },
);
type Specs = typeof entrypoints extends fc.Arbitrary<infer T> ? T : never;

/** `rearranged` declares the entrypoints in reverse, and under other parents. */
function build(specs: Specs, { rearranged = false, routesReversed = false } = {}) {
  const { app, chart } = testApp();
  const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3' });
  const namespaces = new Chart(app, 'namespaces');
  for (const name of new Set(specs.flatMap(({ home, others }) => [home, ...others].map(({ namespace }) => namespace)))) {
    new k8s.HardenedNamespace(namespaces, name, { mesh, defaultDeny: true });
  }
  const sharedIngress = specs.some(({ shared }) => shared) ? new k8s.AlbSharedIngress(chart, 'a-b', { mesh }) : undefined;
  const numbered = [...specs.entries()];
  for (const [index, { id, home, others, domain, jwt, shared, autoMode }] of rearranged ? numbered.reverse() : numbered) {
    const routes = others.map(({ name, namespace }, position) => ({ pathPrefix: `/r${position}`, ...to(name, namespace) }));
    new k8s.AlbMeshedHttpEntrypoint(new Chart(app, `${rearranged ? 'moved' : 'team'}${index}`), id, {
      mesh,
      host: `${domain}.e${index}.example.com`,
      ...to(home.name, home.namespace),
      ...(shared ? { sharedIngress } : { alb: { autoMode } }),
      routes: routesReversed ? routes.reverse() : routes,
      mtls: k8s.MtlsMode.STRICT,
      jwt: jwt ? { issuer: 'https://id.example.com', audiences: ['api'] } : undefined,
    });
  }
  return synth(app);
}

test('names are legal and unique, and every Service has its policy', () => {
  fc.assert(
    fc.property(entrypoints, (specs) => {
      const manifests = build(specs).objects.map(({ manifest }) => manifest);
      for (const { metadata } of manifests) {
        expect(metadata.name).toMatch(/^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/);
      }
      expect(new Set(manifests.map(({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name}`)).size).toBe(manifests.length);
      const services = specs.flatMap(({ home, others }) => [
        ...new Set([home, ...others].map(({ name, namespace }) => `${namespace}/${name}`)),
      ]);
      expect(
        manifests
          .filter(({ spec }) => spec?.action === 'ALLOW')
          .map(({ metadata, spec }) => `${metadata.namespace}/${spec.selector.matchLabels.app}`)
          .sort(),
      ).toEqual(services.sort());
    }),
    { seed: SEED, numRuns: 30 },
  );
});

test('the bytes are the same on every run, whatever the order and the parents, and route order changes no name', () => {
  fc.assert(
    fc.property(entrypoints, (specs) => {
      const { files } = build(specs);
      expect(build(specs).files).toEqual(files);
      expect(build(specs, { rearranged: true }).files).toEqual(files);
      expect(Object.keys(build(specs, { routesReversed: true }).files)).toEqual(Object.keys(files));
    }),
    { seed: SEED, numRuns: 12 },
  );
});

describe('routes', () => {
  const SEGMENTS = ['a', 'ab', 'a.b'];
  const segments = fc.array(fc.constantFrom(...SEGMENTS), { maxLength: 2 });
  const pathOf = (parts: string[]) => `/${parts.join('/')}`;
  const route = fc.record({
    at: segments,
    exact: fc.boolean(),
    beta: fc.boolean(),
    methods: fc.option(fc.subarray([k8s.HttpMethod.GET, k8s.HttpMethod.POST], { minLength: 1 }), { nil: undefined }),
    rewrite: fc.option(segments, { nil: undefined }),
  });
  type Route = typeof route extends fc.Arbitrary<infer T> ? T : never;

  const deeper = (paths: string[][]) => paths.flatMap((parts) => [...SEGMENTS, 'axb'].map((last) => [...parts, last]));
  const REQUESTS = [[], ...deeper([[]]), ...deeper(deeper([[]])), ...deeper(deeper(deeper([[]])))].flatMap((parts) =>
    ['GET', 'POST', 'PUT'].flatMap((method) => [true, false].map((beta) => ({ parts, method, beta }))),
  );
  const startsWith = (parts: string[], prefix: string[]) => prefix.every((part, index) => parts[index] === part);
  const takerOf = (routes: Route[], { parts, method, beta }: (typeof REQUESTS)[number]) =>
    routes.findIndex(
      (each) =>
        startsWith(parts, each.at) &&
        (!each.exact || parts.length === each.at.length) &&
        (beta || !each.beta) &&
        (each.methods?.includes(method as k8s.HttpMethod) ?? true),
    );

  test('are refused exactly when no request reaches one; otherwise requests go, and need a token, as declared', () => {
    fc.assert(
      fc.property(
        fc.array(route, { maxLength: 4 }),
        segments.filter((parts) => parts.length > 0),
        (routes, open) => {
          const synthesize = () =>
            output({
              jwt: { issuer: 'https://id.example.com', audiences: ['api'], openPaths: [pathOf(open)] },
              routes: routes.map(({ at, exact, beta, methods, rewrite }, index) => ({
                [exact ? 'path' : 'pathPrefix']: pathOf(at),
                headers: beta ? { beta: '1' } : undefined,
                methods,
                rewritePath: rewrite && pathOf(rewrite),
                ...to(`s${index}`),
              })),
            });
          if (new Set(REQUESTS.map((request) => takerOf(routes, request))).size <= routes.length) {
            expect(synthesize).toThrow(/no request would reach it|would get none/);
            return;
          }
          const repository = synthesize();
          const virtualService = repository.get('VirtualService');
          const wrong = REQUESTS.filter((request) => {
            const { parts, method, beta } = request;
            const index = takerOf(routes, request);
            const { at, rewrite } = routes[index] ?? {};
            const seen = forward(virtualService, { path: pathOf(parts), method, headers: beta ? { beta: '1' } : {} });
            // Putting something before the root keeps the root's slash.
            const path = rewrite
              ? pathOf([...rewrite, ...parts.slice(at.length)]) +
                (parts.length === 0 && rewrite.length > 0 && !routes[index].exact ? '/' : '')
              : pathOf(parts);
            return (
              seen.service !== (index < 0 ? 'api' : `s${index}`) ||
              seen.path !== path ||
              denies(repository.get('AuthorizationPolicy', `production.api.${seen.service}.jwt`), { ...seen, method }) ===
                startsWith(parts, open)
            );
          });
          expect(wrong).toEqual([]);
        },
      ),
      { seed: SEED, numRuns: 60 },
    );
  });
});
