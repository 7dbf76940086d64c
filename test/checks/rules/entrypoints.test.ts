import { JsonPatch } from 'cdk8s';
import * as k8s from '../../../src/k8s';
import { CERTIFICATE_ARN, errorOf, findingIds, meshedApp } from '../../helpers';

const WAF = 'arn:aws:wafv2:eu-west-1:111122223333:regional/webacl/main/a1b2';
const internal = (alb: k8s.AlbOptions = {}, host?: string) => ({ alb, ...(host && { host }) });
const external = (alb: k8s.AlbOptions = {}, host?: string) => ({
  ...internal({ certificateArn: CERTIFICATE_ARN, ...alb }, host),
  scheme: k8s.AlbScheme.INTERNET_FACING,
});

const tls = { certificateArn: CERTIFICATE_ARN };
const annotated = (annotations: Record<string, string>) => ({
  annotations: Object.fromEntries(Object.entries(annotations).map(([name, value]) => [`alb.ingress.kubernetes.io/${name}`, value])),
});
const login = (pool = 'a') => annotated({ 'auth-type': 'cognito', 'auth-idp-cognito': `{"userPoolARN":"${pool}"}` });
const groups = annotated({ 'security-groups': 'sg-1' });
const prefixList = annotated({ 'security-group-prefix-lists': 'pl-1' });
const office = { inboundCidrs: ['10.9.0.0/24'] };

function idsFor(...members: Partial<k8s.AlbMeshedHttpEntrypointProps>[]) {
  const { app, entrypoint } = meshedApp();
  members.forEach((props, index) => entrypoint(`e${index}`, props));
  return [...new Set(findingIds(app))];
}

describe('members of a group', () => {
  test.each([
    ['an internal and a public one by default', [internal(), external()], []],
    ['plain and TLS without a redirect', [internal(), internal(tls)], []],
    [
      'one list of ranges in two orders',
      [internal({ inboundCidrs: ['10.0.0.0/8', '172.16.0.0/12'] }), internal({ inboundCidrs: ['172.16.0.0/12', '10.0.0.0/8'] })],
      [],
    ],
    ['two schemes', [internal({ ...tls, groupName: 'g' }), external({ groupName: 'g' })], ['alb-group-conflict']],
    ['two TLS policies', [external(), external({ sslPolicy: 'ELBSecurityPolicy-TLS13-1-3-2021-06' })], ['alb-group-conflict']],
    [
      'two lists of ranges',
      [internal({ inboundCidrs: ['10.0.0.0/8'] }), internal({ inboundCidrs: ['10.0.0.0/16'] })],
      ['alb-group-conflict'],
    ],
    ['two WAFs', [external({ wafAclArn: WAF }), external({ wafAclArn: `${WAF}c` })], ['alb-group-conflict']],
    ['ranges on one only', [internal(), internal({ inboundCidrs: ['10.0.0.0/8'] })], ['alb-group-inherits']],
    ['a WAF on one only', [external({ wafAclArn: WAF }), external()], ['alb-group-inherits']],
    ['a redirect beside a plain member', [internal(), internal({ ...tls, redirectHttp: true })], ['alb-group-inherits']],
    ['a redirect beside one that declines it', [external(), external({ redirectHttp: false })], ['alb-group-inherits']],
    ['a redirect beside one with TLS that does not say', [internal({ ...tls, redirectHttp: true }), internal(tls)], []],
    ['a prefix list on one only', [internal(), internal(prefixList)], ['alb-group-inherits']],
    ['a prefix list that widens ranges', [internal(office), internal({ ...office, ...prefixList })], ['alb-group-inherits']],
    ['a prefix list on another port', [internal(), internal({ ...tls, ...prefixList })], []],
    ["security groups beside another's ranges", [internal(office), internal({ ...tls, ...groups })], ['alb-ranges-discarded']],
    ["security groups beside another's prefix list", [internal(prefixList), internal({ ...tls, ...groups })], ['alb-ranges-discarded']],
    ['security groups on one only', [internal(), internal(groups)], []],
    ['a login without TLS', [internal(login())], ['alb-login-without-tls']],
    [
      'token validation without TLS',
      [internal(annotated({ 'jwt-validation': '{"issuer":"https://a","jwksEndpoint":"https://a/keys"}' }))],
      ['alb-login-without-tls'],
    ],
    ['a login beside a plain member', [internal(), internal({ ...tls, ...login() })], []],
    ['a login behind a redirect', [external(login())], []],
  ])('%s', (_, members, ids) => expect(idsFor(...members)).toEqual(ids));

  test('are judged after patches, and both are named', () => {
    const { app, entrypoint } = meshedApp();
    entrypoint('a').ingress.metadata.addAnnotation(
      'alb.ingress.kubernetes.io/load-balancer-attributes',
      'a=1,idle_timeout.timeout_seconds=60',
    );
    entrypoint('b').ingress.addJsonPatch(
      JsonPatch.add('/metadata/annotations/alb.ingress.kubernetes.io~1load-balancer-attributes', 'idle_timeout.timeout_seconds=90'),
    );
    expect(errorOf(() => app.synth())).toMatch(
      /^\[platform\/b\/Ingress\] .* idle_timeout.timeout_seconds to "90" .* \[platform\/a\/Ingress\] sets "60"/,
    );
  });

  test('100 target groups fit, the 101st does not, and another group makes room', () => {
    const hundred = Array.from({ length: 100 }, () => internal());
    expect(idsFor(...hundred)).toEqual([]);
    expect(idsFor(...hundred, internal())).toEqual(['alb-target-groups']);
    expect(idsFor(...hundred, internal({ groupName: 'more' }))).toEqual([]);
  });
});

test('a host cannot be claimed twice, even on two load balancers', () => {
  expect(idsFor(internal({}, 'a.example.com'), external({}, 'a.example.com'))).toEqual(['duplicate-host']);
});

describe('a wildcard', () => {
  const [ALL, HOST] = ['*.example.com', 'a.example.com'];
  const own = { groupName: 'own' };
  test.each([
    ['public over an internal host', external({}, ALL), internal({}, HOST)],
    ['public over an internal host some labels deep', external({}, ALL), internal({}, 'a.b.example.com')],
    ['public over an internal wildcard', external({}, ALL), internal({}, '*.corp.example.com')],
    ['open over a host with ranges', external({}, ALL), external({ ...own, inboundCidrs: ['203.0.113.0/24'] }, HOST)],
    ['with wider ranges', internal({ inboundCidrs: ['10.0.0.0/8'] }, ALL), internal({ ...own, inboundCidrs: ['10.0.0.0/9'] }, HOST)],
    ["without the host's WAF", external({}, ALL), external({ ...own, wafAclArn: WAF }, HOST)],
    ['on port 80 beside ranges on port 443', internal({}, ALL), internal({ ...tls, ...office }, HOST)],
    ['on port 443 beside ranges on port 80', internal(tls, ALL), internal(office, HOST)],
    ['on port 80 beside a login', internal({}, ALL), internal({ ...tls, ...login() }, HOST)],
    ['plain beside a host with TLS', internal({}, ALL), internal(tls, HOST)],
    ["plain over another group's host with TLS", internal({}, ALL), internal({ ...own, ...tls, redirectHttp: true }, HOST)],
    ["over another group's login", internal(tls, ALL), external(login(), HOST)],
    ['with another login', external(login('b'), ALL), external({ ...own, ...login() }, HOST)],
    ["over another group's prefix list", internal({}, ALL), internal({ ...own, ...prefixList }, HOST)],
    ["over another group's security groups", internal({}, ALL), internal({ ...own, ...groups }, HOST)],
    [
      "over another group's client certificates",
      external({}, ALL),
      external({ ...own, ...annotated({ 'mutual-authentication': '[{"port":443,"mode":"verify","trustStore":"t"}]' }) }, HOST),
    ],
  ])('is refused when %s', (_, wildcard, host) => expect(idsFor(wildcard, host)).toEqual(['wildcard-exposes-host']));

  test.each([
    ['internal over a public host', internal({}, ALL), external({}, HOST)],
    ['beside its own apex', external({}, ALL), internal({}, 'example.com')],
    ['over another domain', external({}, ALL), internal({}, 'a.notexample.com')],
    [
      'with ranges that the host admits too',
      internal({ inboundCidrs: ['10.0.0.0/8'] }, ALL),
      internal({ ...own, inboundCidrs: ['10.0.0.0/9', '10.128.0.0/9'] }, HOST),
    ],
    ['with the same WAF', external({ wafAclArn: WAF }, ALL), external({ ...own, wafAclArn: WAF }, HOST)],
    ["the host's login is tried first on the same listener", internal(tls, ALL), internal({ ...tls, ...login() }, HOST)],
    ['its port 80 only redirects', external({}, ALL), external(login(), HOST)],
    ['with the same login', external(login(), ALL), external({ ...own, ...login() }, HOST)],
    ['with TLS over a plain host', internal(tls, ALL), internal({}, HOST)],
  ])('is fine when %s', (_, wildcard, host) => expect(idsFor(wildcard, host)).toEqual([]));
});

test('entrypoints cannot give the same pods two mTLS modes', () => {
  const mode = (mtls: k8s.MtlsMode, workloadSelector: Record<string, string>) => ({ mtls, workloadSelector });
  const { STRICT, PERMISSIVE } = k8s.MtlsMode;
  expect(idsFor(mode(STRICT, { app: 'a' }), mode(PERMISSIVE, { app: 'a' }))).toEqual(['conflicting-mtls']);
  expect(idsFor(mode(STRICT, { app: 'a', v: '1' }), mode(PERMISSIVE, { v: '1' }))).toEqual(['conflicting-mtls']);
  expect(idsFor(mode(STRICT, { app: 'a', v: '1' }), mode(PERMISSIVE, { app: 'a', v: '2' }))).toEqual([]);
});
