import { Duration } from 'cdk8s';
import { matchesWhole } from '../../../src/common/re2';
import * as k8s from '../../../src/k8s';
import { meshedApp, synth } from '../../helpers';

function httpOf(...routes: k8s.RouteOptions[]) {
  const { app, entrypoint } = meshedApp();
  entrypoint('shop', { routes, timeout: Duration.seconds(5) });
  const { get, stderr } = synth(app);
  expect(stderr).not.toContain('warning');
  return get('VirtualService').spec.http;
}

const takes = ({ match }: any, path: string) =>
  match.some(
    ({ uri }: any) => uri.exact === path || (uri.prefix && path.startsWith(uri.prefix)) || (uri.regex && matchesWhole(uri.regex, path)),
  );

test('the gateway answers, and the route inherits nothing that is about forwarding', () => {
  const [robots, sale] = httpOf(
    { path: '/robots.txt', fixedResponse: { status: 200, body: 'Disallow: /' } },
    { path: '/sale', redirect: { path: '/offers', host: 'www.example.com' } },
  );
  expect(robots).toEqual({ match: [{ uri: { exact: '/robots.txt' } }], directResponse: { status: 200, body: { string: 'Disallow: /' } } });
  expect(sale).toEqual({
    match: [{ uri: { exact: '/sale' } }],
    redirect: { uri: '/offers', authority: 'www.example.com', redirectCode: 302 },
  });
});

test('a closed prefix is closed in every spelling, and its neighbours are not', () => {
  const [route] = httpOf({ pathPrefix: '/app/actuator', fixedResponse: { status: 404 } });
  const closed = ['/app/actuator', '/app/actuator/env', '//app//actuator', '/App/ACTUATOR/x', '/app;a/actuator;b/env', '/;/app/actuator'];
  closed.push('/app%2Factuator%2fenv', '/app%5Cactuator', '/static/..;/app/actuator/env', '/app/.;/actuator', '/a/..%2Fapp/actuator');
  const open = ['/app', '/app/actuators', '/app/actuator-ui/x', '/other/app/actuator', '/app/.actuator', '/'];
  expect(closed.filter((path) => !takes(route, path))).toEqual([]);
  expect(open.filter((path) => takes(route, path))).toEqual([]);
});

test('a closed path leaves those below it open', () => {
  const [route] = httpOf({ path: '/metrics', fixedResponse: { status: 403 } });
  expect(['/metrics/', '/metrics;x', '/metrics/public'].map((path) => takes(route, path))).toEqual([true, true, false]);
});

test.each<[any, string]>([
  [{ fixedResponse: { status: 404 }, redirect: { path: '/b' } }, 'give only one of'],
  [{ fixedResponse: { status: 404 }, rewritePath: '/' }, 'rewritePath would be ignored because the gateway answers'],
  [{ fixedResponse: {} }, 'fixedResponse.status is required'],
  [{ fixedResponse: { status: 301 } }, 'use redirect'],
  [{ fixedResponse: 404 }, 'is not an object'],
  [{ fixedResponse: { status: 200, body: 'é'.repeat(2049) } }, '4096 bytes'],
  [{ redirect: {} }, 'leads nowhere else'],
  [{ redirect: { path: '/a/b' } }, 'go round in a circle'],
  [{ redirect: { host: '*.example.com' } }, 'leave out the wildcard'],
  [{ redirect: { path: '/b', status: 200 } }, 'is not one of 301'],
])('%j is refused', (route, message) => expect(() => httpOf({ pathPrefix: '/a', ...route })).toThrow(message));
