import * as kplus from 'cdk8s-plus-28';
import { denies, GATEWAY_PRINCIPAL, output, refusal, to } from './fixture';
import * as k8s from '../../../src/k8s';
import { addObject, errorOf, findingIds, meshedApp, synth } from '../../helpers';

describe('jwt', () => {
  const jwt = { issuer: 'https://id.example.com/', audiences: ['api'] };
  const token = { iss: jwt.issuer, aud: 'api' };
  const REPORT = 'cluster.local/ns/jobs/sa/report';
  const policyOf = (more: object, props: object = {}, service = 'api') =>
    output({ jwt: { ...jwt, ...more }, ...props }).get('AuthorizationPolicy', `production.api.${service}.jwt`);

  test('is checked at the workload, which still sees the token', () => {
    expect(output({ jwt: { ...jwt, jwksUri: 'https://id.example.com/keys' } }).get('RequestAuthentication', 'api').spec).toEqual({
      selector: { matchLabels: { app: 'api' } },
      jwtRules: [{ ...jwt, jwksUri: 'https://id.example.com/keys', forwardOriginalToken: true }],
    });
  });

  test.each([
    ['no token', { path: '/' }, true],
    ['a token', { path: '/', token }, false],
    ['a token of another issuer that the workload knows', { path: '/', token: { ...token, iss: 'https://other.example.com' } }, true],
    ['a token for another audience', { path: '/', token: { ...token, aud: 'admin' } }, true],
    ['a port in the Host header', { path: '/', host: 'api.example.com:443' }, true],
    ['an open path', { path: '/docs' }, false],
    ['a path below it', { path: '/docs/a' }, false],
    ['a path that only starts like it', { path: '/docs2' }, true],
    ['OPTIONS', { path: '/', method: 'OPTIONS' }, true],
    ['a caller in the mesh', { path: '/', principal: REPORT }, false],
    ["another entrypoint's host", { path: '/', host: 'api.example.internal' }, false],
  ])('a call with %s', (_, call, denied) => expect(denies(policyOf({ openPaths: ['/docs/'] }), call)).toBe(denied));

  test('preflights can be let through, and callers in the mesh held to it', () => {
    const policy = policyOf({ openPreflight: true, requireInMesh: true });
    const call = { path: '/', principal: REPORT, host: 'api' };
    expect([call, { ...call, token }, { ...call, method: 'OPTIONS' }].map((each) => denies(policy, each))).toEqual([true, false, false]);
  });

  test('a wildcard is guarded with any port', () => {
    expect(denies(policyOf({}, { host: '*.example.com' }), { path: '/', host: 'a.example.com:1' })).toBe(true);
  });

  test('open paths follow a rewrite, and open nothing on other Services', () => {
    const open = [
      { openPaths: ['/shop/health', '/docs'] },
      { routes: [{ pathPrefix: '/shop', rewritePath: '/', ...to('shop') }] },
    ] as const;
    const openOn = (service: string) => policyOf(...open, service).spec.rules[0].to[0].operation.notPaths;
    expect([openOn('shop'), openOn('api')]).toEqual([
      ['/health', '/health/*'],
      ['/docs', '/docs/*'],
    ]);
  });

  test("leaves the workload's other ports alone when the Service is known", () => {
    const { app, chart, entrypoint } = meshedApp();
    addObject(chart, 'v1', 'Service', 'api', {
      namespace: 'production',
      spec: {
        ports: [
          { name: 'http', port: 80, targetPort: 8080 },
          { name: 'db', port: 5432 },
        ],
      },
    });
    const { jwtPolicy } = entrypoint('api', { jwt });
    expect(
      synth(app)
        .get('AuthorizationPolicy', jwtPolicy!.name)
        .spec.rules.map((rule: any) => rule.to[0].operation.ports),
    ).toEqual([['8080'], ['8080']]);
  });

  test('is refused where no sidecar would enforce it', () => {
    const { app, chart, entrypoint } = meshedApp();
    new k8s.HardenedNamespace(chart, 'legacy');
    entrypoint('api', { jwt, routes: [{ pathPrefix: '/old', ...to('old', 'legacy') }] });
    expect(errorOf(() => app.synth())).toContain('no sidecar would check the token');
  });

  test.each([
    [{ jwt: { ...jwt, audiences: [] } }, 'jwt.audiences is empty'],
    [{ jwt: { ...jwt, audiences: ['*'] } }, 'no "*"'],
    [{ jwt: { ...jwt, issuer: 'me' } }, 'set jwt.jwksUri'],
    [{ jwt: { ...jwt, jwksUri: 'http://id.example.com/keys' } }, 'is not an https://'],
    [{ jwt: { ...jwt, openPaths: ['/'] } }, 'would open everything'],
    [{ jwt: { ...jwt, openPreflight: true }, cors: { allowOrigins: ['*'] } }, 'openPreflight would be ignored'],
    [{ jwt, mtls: k8s.MtlsMode.DISABLE, authorizationPolicy: { enabled: false } }, 'no token would be demanded'],
  ])('%j is refused', (props, message) => expect(refusal(props)).toContain(message));
});

test.each([
  ['corp.example', 'cluster.local/ns/jobs/sa/*'],
  ['cluster.local', 'cluster.local/ns/jobs/*'],
])('a whole namespace may call under the trust domain %s', (trustDomain, written) => {
  const { app, entrypoint } = meshedApp({ trustDomain });
  entrypoint('api', { authorizationPolicy: { extraPrincipals: ['cluster.local/ns/jobs/*'] } });
  expect(synth(app).get('AuthorizationPolicy').spec.rules[0].from[0].source.principals).toContain(written);
});

describe('allowFrom', () => {
  function withJobs(defaultDeny: boolean) {
    const { app, chart, mesh, entrypoint } = meshedApp();
    new k8s.HardenedNamespace(chart, 'jobs', { mesh, defaultDeny });
    const metadata = { name: 'report', namespace: 'jobs' };
    const account = new kplus.ServiceAccount(chart, 'account', { metadata });
    const workload = (serviceAccount?: kplus.IServiceAccount) =>
      new kplus.Deployment(chart, 'report', { metadata, serviceAccount, containers: [{ image: 'report:1' }] });
    return { app, chart, account, workload, api: entrypoint('api', { canaries: [{ ...to('next'), weight: 0 }] }) };
  }

  test('takes workloads and service accounts, for every backend', () => {
    const { app, chart, account, workload, api } = withJobs(false);
    api.allowFrom(workload(account));
    api.allowFrom(account);
    api.allowFrom(kplus.ServiceAccount.fromServiceAccountName(chart, 'probe', 'probe', { namespaceName: 'ops' }));
    const principals = [GATEWAY_PRINCIPAL, 'cluster.local/ns/jobs/sa/report', 'cluster.local/ns/ops/sa/probe'];
    const repository = synth(app);
    expect(repository.all('AuthorizationPolicy').map(({ spec }) => spec.rules[0].from[0].source.principals)).toEqual([
      principals,
      principals,
    ]);
    expect([repository.all('NetworkPolicy'), findingIds(app)]).toEqual([[], []]);
  });

  test('lets a workload out of a namespace that denies by default', () => {
    const { app, account, workload, api } = withJobs(true);
    const report = workload(account);
    api.allowFrom(report);
    api.allowFrom(report);
    const repository = synth(app);
    const { metadata, spec } = repository.get('NetworkPolicy', 'production.api.from.deployment.report');
    expect([metadata.namespace, spec.podSelector.matchLabels]).toEqual(['jobs', repository.get('Deployment').spec.selector.matchLabels]);
    expect(spec.egress.map((rule: any) => rule.to[0].podSelector.matchLabels.app)).toEqual(['api', 'next']);
  });

  test('warns when it allows more, or less, than was meant', () => {
    const { app, account, workload, api } = withJobs(true);
    api.allowFrom(workload());
    api.allowFrom(account);
    expect(findingIds(app)).toEqual(['caller-egress-denied', 'default-service-account']);
  });

  test('refuses a user, and a policy that is off', () => {
    const { chart, entrypoint } = meshedApp();
    const api = entrypoint('api', { authorizationPolicy: { enabled: false } });
    expect(errorOf(() => api.allowFrom(kplus.User.fromName(chart, 'user', 'someone')))).toMatch(
      /is not a MeshedWorkload[^]*enabled is false/,
    );
  });
});
