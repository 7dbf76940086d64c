import * as k8s from '../../../src/k8s';
import { addObject, CERTIFICATE_ARN } from '../../helpers';
import { AMBIENT, ambient, JWT, SIDECAR, TOKEN } from '../../k8s/waypoint/fixture';
import { ExampleOutput } from '../example';

const ID = 'route-skips-token';
const SITE = 'site.example.com';
const COGNITO = {
  userPoolArn: 'arn:aws:cognito-idp:eu-west-1:111122223333:userpool/eu-west-1_aBcDeFgHi',
  clientId: 'abc123',
  domain: 'staff',
};
const TO_API = { backendRefs: [{ name: 'api', port: 80 }] };
const at = (value: string, type = 'PathPrefix') => ({ matches: [{ path: { type, value } }] });
const rewritten = (urlRewrite: object) => ({ filters: [{ type: 'URLRewrite', urlRewrite }] });

describe.each([SIDECAR, AMBIENT])('%s', (dataPlane) => {
  function guarded(jwt: Partial<k8s.JwtOptions> = {}, host = 'entry.example.com') {
    const platform = ambient({ mesh: { dataPlane } });
    const { app, chart, mesh } = platform;
    new k8s.GatewayApiCrds(chart, 'crds', { version: '1.6.1' });
    platform.entrypoint({ host, jwt: { ...JWT, openPaths: ['/docs'], ...jwt } });

    const route = (rule: object = {}, props: Partial<k8s.AlbMeshedGatewayProps> = {}) => {
      const gateway = new k8s.AlbMeshedGateway(chart, 'site', { mesh, hosts: [SITE], namespaces: ['shop'], ...props });
      const spec = { parentRefs: [gateway.parentRef], rules: [{ ...TO_API, ...rule }] };
      return { gateway, object: addObject(chart, 'gateway.networking.k8s.io/v1', 'HTTPRoute', 'site', { namespace: 'shop', spec }) };
    };
    const reported = () =>
      k8s.Findings.of(app)
        .list()
        .filter(({ id }) => id === ID);
    return { ...platform, route, reported };
  }

  test('an HTTPRoute on another host is refused until it is acknowledged, and does let a request in without a token', () => {
    const { app, named, route, output } = guarded();
    const { gateway, object } = route();
    const refusal = /routes site\.example\.com to Deployment shop\/api.*set jwt\.requireInMesh/;
    expect(() => app.synth()).toThrow(refusal);
    named('shop/api').allowFromGateway(gateway);
    expect(() => app.synth()).toThrow(refusal);

    k8s.Findings.of(object).acknowledge(ID, 'the site is public');
    expect(output().call(undefined, `http://${SITE}/orders`)).toBe('reached');
  });

  test('requireInMesh closes it', () => {
    const { route, output } = guarded({ requireInMesh: true });
    route();
    const { call } = output();
    expect([call(undefined, `http://${SITE}/orders`), call(undefined, `http://${SITE}/orders`, TOKEN)]).toEqual(['denied', 'reached']);
  });

  test.each<[string, object, number]>([
    ['has a protected path', at('/orders'), 1],
    ['has a pattern for protected paths', at('/orders/[0-9]+', 'RegularExpression'), 1],
    ['has an open path and a protected one', { matches: [...at('/docs').matches, ...at('/orders').matches] }, 1],
    [
      'rewrites an open path to a protected one',
      { ...at('/docs'), ...rewritten({ path: { type: 'ReplaceFullPath', replaceFullPath: '/a' } }) },
      1,
    ],
    ['has only an open path', at('/docs/v1'), 0],
    ['has a pattern for open paths', at('/docs/.*', 'RegularExpression'), 0],
    [
      'rewrites to an open path',
      { ...at('/help'), ...rewritten({ path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/docs' } }) },
      0,
    ],
    ["rewrites the host to the entrypoint's", rewritten({ hostname: 'entry.example.com' }), 0],
    ['leads to another port', { backendRefs: [{ name: 'api', port: 5432 }] }, 0],
  ])('a route that %s', (_, rule, count) => {
    const { route, reported } = guarded();
    route(rule);
    expect(reported()).toHaveLength(count);
  });

  test("a route on a second ingress gateway is reported once that is admitted, even if the entrypoint's host is a wildcard", () => {
    const { mesh, named, route, reported } = guarded({}, '*.example.org');
    const { gateway } = route({}, { gateway: mesh.addIngressGateway('second') });
    expect(reported()).toEqual([]);
    named('shop/api').allowFromGateway(gateway);
    expect(reported()).toHaveLength(1);
  });

  test("a route is reported where the gateway's pods are not in sight", () => {
    const { app, route, output } = guarded();
    k8s.Findings.of(app).acknowledge(ID, 'to get the output');
    route();
    const withoutMesh = output().objects.filter(({ manifest }) => manifest.kind !== 'HelmRelease');
    expect(new ExampleOutput(withoutMesh).check().broken).toContain(ID);
  });

  test('a wildcard host is reported', () => {
    const { route, reported } = guarded();
    route({}, { hosts: ['*.preview.example.com'] });
    expect(reported()).toHaveLength(1);
  });

  test('a host with a login at the load balancer is not', () => {
    const { route, findings } = guarded();
    route({}, { alb: { certificateArn: CERTIFICATE_ARN, login: { cognito: COGNITO }, groupName: 'site' } });
    expect(findings().join()).not.toMatch(/route-skips-token|invalid-construct/);
  });

  test('nor is one for which the gateway demands a token', () => {
    const { chart, route, reported } = guarded();
    route();
    const rules = [{ from: [{ source: { notRequestPrincipals: ['*'] } }], to: [{ operation: { hosts: [SITE] } }] }];
    addObject(chart, 'security.istio.io/v1', 'AuthorizationPolicy', 'site', {
      namespace: 'istio-ingress',
      spec: { action: 'DENY', rules },
    });
    expect(reported()).toEqual([]);
  });

  test('a second entrypoint says for itself that it needs no token', () => {
    const { entrypoint, findings } = guarded();
    entrypoint({}, 'open');
    expect(findings()).toEqual([]);
  });

  test("a VirtualService of the user's draws a warning, and synth goes on", () => {
    const { chart, findings, output } = guarded();
    const add = (kind: string, spec: object) => addObject(chart, 'networking.istio.io/v1', kind, 'site', { namespace: 'shop', spec });
    add('Gateway', {
      selector: { istio: 'ingressgateway' },
      servers: [{ port: { number: 80, name: 'http', protocol: 'HTTP' }, hosts: [SITE] }],
    });
    add('VirtualService', {
      gateways: ['site'],
      hosts: [SITE],
      http: [{ route: [{ destination: { host: 'api', port: { number: 80 } } }] }],
    });
    expect(findings()).toEqual([expect.stringMatching(/^route-skips-token .*VirtualService shop\/site/)]);
    expect(output().all('VirtualService')).toHaveLength(2);
  });
});
