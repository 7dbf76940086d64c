import { gateway, ingress, object, path, pods, routes, site, to } from './site';
import { explain } from '../../src/analysis/explain';
import { explanationText } from '../../src/cli/explanation';
import { originText } from '../../src/manifest/origin';
import { parseAddress } from '../../src/model/request';

const follow = (changes: Parameters<typeof site>, url = 'http://a.test/x/y?q=1') =>
  explain(site(...changes), { ...parseAddress(url)!, method: 'GET', headers: { beta: 'yes' } });
const fixed = (statusCode: string) => ({ 'actions.stop': JSON.stringify({ type: 'fixed-response', fixedResponseConfig: { statusCode } }) });
const stop = (at = '/', type = 'Prefix') => path(at, type, 'stop');
const teapot = (match: any) => routes([{ match: [match], directResponse: { status: 418 } }, { route: to('web') }]);
const deny = (id: string, rule: any, action = 'DENY') => object('AuthorizationPolicy', id, { action, rules: [rule] });
const rule = (spec: any) => object('DestinationRule', 'app/rule', { host: 'web', ...spec });
const both = { 'listen-ports': '[{"HTTP":80},{"HTTPS":443}]' };

test.each<[string, Parameters<typeof site>, string]>([
  ['the plain site', [], 'reached Deployment app/web'],
  ['no Ingress', ['Ingress edge/web'], 'reached Deployment app/web'],
  ['no Ingress, and unseen gateway pods', ['Ingress edge/web', 'Deployment edge/gw'], 'unknown Gateway edge/gw'],
  ['no listener', [ingress('web', { 'certificate-arn': 'arn' })], 'denied Ingress edge/web'],
  ['a wildcard that sorts first', [ingress('all', fixed('403'), [stop()], '*.test')], 'denied Ingress edge/all'],
  ['a wildcard ordered last', [ingress('all', { ...fixed('403'), 'group.order': '1' }, [stop()], '*.test')], 'reached Deployment app/web'],
  ['a longer Prefix', [ingress('web', fixed('403'), [path('/'), stop('/x')])], 'denied Ingress edge/web'],
  ['ImplementationSpecific /', [ingress('web', {}, [path('/', 'ImplementationSpecific')])], 'denied Ingress edge/web'],
  ['a source address', [ingress('web', { 'conditions.gw': '[{"Field":"source-ip"}]' })], 'unknown Ingress edge/web'],
  ['two ALBs that agree', [ingress('two', { 'group.name': 'two' })], 'reached Deployment app/web'],
  ['two ALBs that differ', [ingress('two', { ...fixed('403'), 'group.name': 'two' }, [stop()])], 'unknown Ingress edge/web'],
  [
    'a redirect loop',
    [ingress('web', { ...both, 'ssl-redirect': '443' }), gateway({ tls: { httpsRedirect: true } })],
    'denied Gateway edge/gw',
  ],
  ['a policy on the gateway', [deny('edge/no', { to: [{ operation: { ports: ['8080'] } }] })], 'denied AuthorizationPolicy edge/no'],
  ['a NetworkPolicy in', [object('NetworkPolicy', 'app/no', { podSelector: {} })], 'denied NetworkPolicy app/no'],
  [
    'a NetworkPolicy out',
    [object('NetworkPolicy', 'edge/no', { podSelector: {}, policyTypes: ['Egress'] })],
    'denied NetworkPolicy edge/no',
  ],
  ['exportTo', [routes([{ route: to('web') }], { exportTo: ['.'] })], 'denied VirtualService app/web'],
  [
    'a less specific host',
    [routes([{ match: [{ uri: { prefix: '/x' } }], route: to('gone') }], { hosts: ['*.test'] }, 'app/wild')],
    'reached Deployment app/web',
  ],
  [
    'a merged narrower route',
    [routes([{ match: [{ uri: { prefix: '/x' } }], route: to('gone') }], {}, 'app/more')],
    'denied VirtualService app/more',
  ],
  ['two catch-alls', [routes([{ route: to('gone') }], {}, 'app/more')], 'unknown VirtualService app/web'],
  [
    'a delegate',
    [routes([{ delegate: { name: 'more' } }]), object('VirtualService', 'app/more', { http: [{ route: to('web') }] })],
    'reached Deployment app/web',
  ],
  ['a regex that JavaScript reads otherwise', [teapot({ uri: { regex: '/[[:alpha:]/]+' } })], 'denied VirtualService app/web'],
  ['a regex on which JavaScript would backtrack', [teapot({ headers: { beta: { regex: '(.*){999}z' } } })], 'reached Deployment app/web'],
  [
    'an invalid regex that no request gets to',
    [routes([{ route: to('web') }, { match: [{ uri: { regex: '(' } }] }])],
    'denied VirtualService app/web',
  ],
  [
    'a redirect',
    [routes([{ match: [{ uri: { prefix: '/x' } }], redirect: { uri: '/new' } }, { route: to('web') }])],
    'reached Deployment app/web',
  ],
  [
    'a broken canary',
    [
      routes([
        {
          route: [
            { ...to('web')[0], weight: 90 },
            { ...to('gone')[0], weight: 10 },
          ],
        },
      ]),
    ],
    'denied VirtualService app/web',
  ],
  ['a broken canary at 0', [routes([{ route: [{ ...to('web')[0], weight: 100 }, ...to('gone')] }])], 'reached Deployment app/web'],
  ['an unseen Service', [routes([{ route: to('web.other.svc.cluster.local') }])], 'unknown VirtualService app/web'],
  ['a wrong port', [routes([{ route: to('web', { port: { number: 9090 } }) }])], 'denied Service app/web'],
  [
    'a subset',
    [routes([{ route: to('web', { subset: 'a' }) }]), rule({ subsets: [{ name: 'a', labels: { version: 'v1' } }] })],
    'reached Deployment app/web',
  ],
  [
    'an empty subset',
    [routes([{ route: to('web', { subset: 'a' }) }]), rule({ subsets: [{ name: 'a', labels: { version: 'v2' } }] })],
    'denied Service app/web',
  ],
  [
    'plain text to STRICT',
    [rule({ trafficPolicy: { tls: { mode: 'DISABLE' } } }), object('PeerAuthentication', 'app/m', { mtls: { mode: 'STRICT' } })],
    'denied PeerAuthentication app/m',
  ],
  [
    'a policy with no sidecar',
    [deny('app/no', {}), pods('app/web', { app: 'web', 'sidecar.istio.io/inject': 'false' })],
    'reached Deployment app/web',
  ],
  ['an undeclared namespace', ['Namespace app'], 'unknown Deployment app/web'],
  ['an external authorizer', [deny('app/ext', {}, 'CUSTOM')], 'unknown AuthorizationPolicy app/ext'],
  [
    'a header that proxies write',
    [deny('app/no', { when: [{ key: 'request.headers[X-Forwarded-For]', values: ['10.*'] }] })],
    'unknown AuthorizationPolicy app/no',
  ],
  [
    'a policy on the rewritten path',
    [
      routes([{ match: [{ uri: { prefix: '/x' } }], rewrite: { uri: '/admin' }, route: to('web') }]),
      deny('app/no', { to: [{ operation: { paths: ['/admin/y'] } }] }),
    ],
    'denied AuthorizationPolicy app/no',
  ],
])('%s', (_, changes, expected) => {
  const {
    outcome,
    decidedBy: {
      by: [by],
    },
  } = follow(changes);
  expect(`${outcome} ${by.manifest.kind} ${originText(by.origin)}`).toBe(expected);
});

test.each([
  [{ uri: { exact: '/x/y' } }, true],
  [{ uri: { regex: '/x' } }, false],
  [{ uri: { prefix: '/X' }, ignoreUriCase: true }, true],
  [{ headers: { beta: {} } }, true],
  [{ headers: { beta: { exact: 'no' } } }, false],
  [{ withoutHeaders: { beta: {} } }, false],
  [{ method: { regex: 'GET|PUT' } }, true],
  [{ queryParams: { q: { exact: '1' } } }, true],
  [{ queryParams: { r: {} } }, false],
  [{ port: 443 }, false],
  [{ gateways: ['mesh'] }, false],
  [{ gateways: ['edge/gw'] }, true],
])('match %j is %s', (match, taken) => {
  expect(follow([teapot(match)]).outcome).toBe(taken ? 'denied' : 'reached');
});

test.each([
  [{ prefix: '/x' }, { uri: '/' }, '//y'],
  [{ regex: '/x.*' }, { uri: '/z' }, '/z'],
  [{ prefix: '/' }, { uriRegexRewrite: { match: '^/(\\w)/(\\w)', rewrite: '/\\2/\\10' } }, '/y/x0'],
])('%j with %j becomes %s', (uri, rewrite, result) => {
  expect(follow([routes([{ match: [{ uri }], rewrite, route: to('web') }])]).decidedBy.text).toBe(`GET ${result}?q=1 arrives at port 9090`);
});

test('the text gives assumptions, prints shared hops once and says that unknown is no pass', () => {
  const text = explanationText(
    follow([
      ingress('web', { 'inbound-cidrs': '10.0.0.0/8', 'wafv2-acl-arn': 'acl' }),
      routes([
        {
          name: 'a\nb',
          route: [
            { ...to('web')[0], weight: 3 },
            { ...to('example.com')[0], weight: 1 },
          ],
        },
      ]),
    ]),
  );
  for (const part of [
    'client is in 10.0.0.0/8',
    'WAF acl',
    'route a\\x0ab',
    '75% go to web',
    'unknown (1 of 2 branches reached)',
    'not a pass',
  ]) {
    expect(text.split(part)).toHaveLength(2);
  }
});

test.each(['web.app.svc.cluster.local', 'web.app'])('%s, a name inside the cluster, is not judged', (host) => {
  const followed = follow([], `http://${host}/`);
  expect(followed.outcome).toBe('unknown');
  expect(explanationText(followed)).toContain('--from NAMESPACE/WORKLOAD');
});
