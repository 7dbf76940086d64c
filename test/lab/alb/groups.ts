// Seeded groups of Ingresses. The values come from the controller's manual and from usual slips, right and wrong alike.
import * as fc from 'fast-check';
import { uniqueBy } from '../../../src/common/objects';
import { Group, Member } from '../../recordings/alb';

/** What the members of a group may differ in. */
interface Topic {
  /** What every member has. */
  readonly given?: Member;
  readonly choices: Record<string, string[]>;
}

const json = (...values: unknown[]) => values.map((value) => JSON.stringify(value));
const arn = (service: string, resource: string) => `arn:aws:${service}:eu-west-1:111122223333:${resource}`;
const each = (choices: Topic['choices'], given?: Member): Topic[] =>
  Object.entries(choices).map(([name, values]) => ({ given, choices: { [name]: values } }));

const FLAGS = ['true', 'True', '1', 'false', 'yes'];
const PAIRS = ['a=1', 'a=1, b=2', 'b=2,a=1', 'a=2', 'a=1,', 'a=1\\,2', 'a:1', 'a=1,2', '=1'];
const SUBNETS = ['edge-a,edge-b', 'edge-b, edge-a', 'edge-a,edge-c', 'edge-a', ''];
const GROUPS = ['one,two', 'one, two', 'two,one', 'one', ''];
const SCHEMES = ['internal', 'internet-facing', 'public'];
const COUNTS = ['3', '03', '4', '3.0', 'three'];
const TLS = { 'certificate-arn': arn('acm', 'certificate/a') };
const NLB = { 'enable-frontend-nlb': 'true' };
const trustStore = arn('elasticloadbalancing', 'truststore/a/1');
const oidc = { issuer: 'https://a', authorizationEndpoint: 'https://a/a', tokenEndpoint: 'https://a/t', userInfoEndpoint: 'https://a/u' };
const jwt = { jwksEndpoint: 'https://a/keys', issuer: 'https://a' };
const forward = (...targetGroups: object[]) => ({ type: 'forward', forwardConfig: { targetGroups } });
const web = { serviceName: 'web', servicePort: 80 };

const ACTIONS = json(
  { type: 'fixed-response', fixedResponseConfig: { statusCode: '503' } },
  { type: 'fixed-response', fixedResponseConfig: { statusCode: 503 } },
  { type: 'fixed-response' },
  { Type: 'redirect', RedirectConfig: { Protocol: 'HTTPS', Port: '443', StatusCode: 'HTTP_301' } },
  { type: 'redirect', redirectConfig: { port: 443, statusCode: 'HTTP_301' } },
  { type: 'redirect', redirectConfig: { host: 'example.org' } },
  { type: 'rewrite' },
  { type: 'forward' },
  { type: 'forward', targetGroupArn: arn('elasticloadbalancing', 'targetgroup/a/1') },
  { ...forward(web), targetGroupARN: arn('elasticloadbalancing', 'targetgroup/a/1') },
  forward(web),
  forward({ serviceName: 'web', servicePort: '80' }),
  forward({ serviceName: 'web', servicePort: 82 }),
  forward({ serviceName: 'web' }),
  forward({ weight: 1 }),
  forward(web, { serviceName: 'nodes', servicePort: 'http' }),
  ...['nodes', 'mistuned', 'absent'].map((serviceName) => forward({ ...web, weight: 9 }, { serviceName, servicePort: 80, weight: 1 })),
  forward({ ...web, weight: '9' }),
);

const CONDITIONS = json(
  [{ field: 'host-header', hostHeaderConfig: { values: ['example.org'] } }],
  [{ field: 'host-header', hostHeaderConfig: { regexValues: ['^a'] } }],
  [{ field: 'path-pattern', pathPatternConfig: { regexValues: ['^/a'] } }],
  [{ field: 'path-pattern', pathPatternConfig: { values: ['/a'] } }],
  [{ field: 'http-header', HTTPHeaderConfig: { HTTPHeaderName: 'a', Values: ['b'] } }],
  [{ field: 'http-header', httpHeaderConfig: { httpHeaderName: 'a', values: ['b'], regexValues: ['c'] } }],
  [{ field: 'http-request-method', httpRequestMethodConfig: { values: [] } }],
  [{ field: 'http-request-method', httpRequestMethodConfig: { values: 'GET' } }],
  [{ field: 'query-string', queryStringConfig: { values: [{ key: 'a', value: 'b' }] } }],
  [{ field: 'query-string', queryStringConfig: { values: [{ key: 'a' }] } }],
  [{ field: 'source-ip', sourceIPConfig: { values: ['10.0.0.0/8'] } }],
  [{ field: 'source-ip' }],
  { field: 'source-ip' },
);

const TOPICS: Topic[] = [
  ...each({
    scheme: SCHEMES,
    'load-balancer-name': ['shop', 'shop-2', 'a'.repeat(32), 'a'.repeat(33), 'internal-shop'],
    'group.order': ['1', '-1000', '+5', '1001', 'first'],
    // moto cannot describe a subnet with IPv6, so no load balancer is dual-stack.
    'ip-address-type': ['ipv4', 'IPv4', 'ipv6'],
    subnets: SUBNETS,
    'security-groups': GROUPS,
    'customer-owned-ipv4-pool': ['ipv4pool-coip-1', 'ipv4pool-coip-2', ''],
    'ipam-ipv4-pool-id': ['ipam-pool-1', 'ipam-pool-2', ''],
    'minimum-load-balancer-capacity': ['CapacityUnits=100', 'CapacityUnits = 100', 'CapacityUnits=200', 'CapacityUnits=many', 'Units=1'],
    'shield-advanced-protection': FLAGS,
    'manage-backend-security-group-rules': FLAGS,
    'enable-frontend-nlb': FLAGS,
    'multi-cluster-target-group': FLAGS,
    'frontend-nlb-scheme': SCHEMES,
    tags: PAIRS,
    'load-balancer-attributes': PAIRS,
    'target-group-attributes': PAIRS,
    'listener-attributes.HTTP-80': PAIRS,
    'listener-attributes.HTTPS-443': PAIRS,
    'inbound-cidrs': ['10.0.0.0/8', '10.0.0.0/8,10.0.0.0/8', '10.0.0.1/8', '::/0', '10.0.0.1', '10.0.0.0/33', '10.0.0.0/8 10.1.0.0/16'],
    'security-group-prefix-lists': ['pl-1,pl-2', 'pl-2,pl-1', 'pl-1'],
    'wafv2-acl-arn': ['none', arn('wafv2', 'regional/webacl/one/1'), arn('wafv2', 'regional/webacl/two/2')],
    'backend-protocol': ['HTTP', 'HTTPS', 'https', 'GRPC'],
    'backend-protocol-version': ['HTTP1', 'GRPC', 'HTTP3'],
    'healthcheck-protocol': ['HTTP', 'HTTPS', 'TCP'],
    'healthcheck-port': ['traffic-port', '8080', 'http', 'admin', 'metrics'],
    'healthcheck-interval-seconds': ['10', '10s', '5', '301', ' 10'],
    'healthcheck-timeout-seconds': ['2', '15', '2s'],
    'healthy-threshold-count': COUNTS,
    'unhealthy-threshold-count': [...COUNTS, '1'],
    'success-codes': ['200', '200-399', '200,404', '2xx'],
    'auth-session-timeout': ['3600', '1h'],
    $path: ['Prefix /a', 'Prefix /*', 'Exact /a?', 'ImplementationSpecific /*'],
    $defaultBackend: ['web:80', 'web:82', 'bucket'],
    $backend: ['web:http', 'web:82', 'absent:80', 'outside:80', 'tuned:80', 'mistuned:80', 'mistagged:80', 'bucket'],
  }),
  ...each({ 'manage-backend-security-group-rules': FLAGS }, { 'security-groups': 'one' }),
  ...each(
    {
      'ssl-policy': ['ELBSecurityPolicy-2016-08', 'ELBSecurityPolicy-TLS13-1-2-2021-06'],
      'backend-protocol-version': ['HTTP2', 'GRPC', 'grpc'],
      'listen-ports': [...json([{ HTTP: 80 }], [{ HTTPS: 80 }], [{ HTTP: '80' }], [{ TCP: 80 }], [{ HTTP: 0 }], [], { HTTP: 80 }), '80'],
      'mutual-authentication': json(
        [{ port: 443, mode: 'passthrough' }],
        [{ mode: 'passthrough', port: 443 }],
        [{ port: 8443, mode: 'off' }],
        [{ port: 443, mode: 'verify', trustStore }],
        [{ port: 443, mode: 'verify', trustStore, ignoreClientCertificateExpiry: false }],
        [{ port: 443, mode: 'verify', trustStore, advertiseTrustStoreCaNames: 'yes' }],
        [{ port: 443, mode: 'verify' }],
        [{ port: 443, mode: 'off', trustStore }],
        [{ port: 443, mode: 'on' }],
        [{ mode: 'off' }],
        [],
      ),
      'jwt-validation': json(jwt, { issuer: 'a' }, { ...jwt, additionalClaims: [{ name: 'a', format: 'single-string', values: [] }] }),
    },
    TLS,
  ),
  ...each(
    {
      'frontend-nlb-scheme': SCHEMES,
      'frontend-nlb-subnets': SUBNETS,
      'frontend-nlb-security-groups': GROUPS,
      'frontend-nlb-tags': PAIRS,
      'frontend-nlb-attributes': ['a=1', 'a=2', 'dns_record.client_routing_policy=near', 'a'],
      'frontend-nlb-listener-port-mapping': ['80=80', '8080=80', '80=81', 'http=80', '80:80'],
      'frontend-nlb-healthcheck-port': ['traffic-port', '80', 'http'],
      'frontend-nlb-healthcheck-protocol': ['HTTP', 'HTTPS', 'TCP'],
      'frontend-nlb-healthcheck-path': ['/a', '/b'],
      'frontend-nlb-healthcheck-interval-seconds': ['10', '20', '10s'],
      'frontend-nlb-healthcheck-healthy-threshold-count': COUNTS,
      'frontend-nlb-healthcheck-success-codes': ['200', '200-399'],
    },
    NLB,
  ),
  {
    given: { ...NLB, 'frontend-nlb-subnets': SUBNETS[0] },
    choices: { 'frontend-nlb-scheme': ['internet-facing'], 'frontend-nlb-eip-allocations': ['eip-1,eip-2', 'eip-2,eip-1', 'eip-1'] },
  },
  { given: NLB, choices: { 'listen-ports': json([{ HTTP: 81 }]), 'frontend-nlb-listener-port-mapping': ['80=81', '80=80'] } },
  { given: TLS, choices: { 'listen-ports': json([{ HTTP: 80 }, { HTTPS: 443 }]), 'ssl-redirect': ['443', '0443', '80', 'true'] } },
  { choices: { 'waf-acl-id': ['one', 'two', ''], 'web-acl-id': ['one', 'two'] } },
  { choices: { $class: ['guarded'], 'wafv2-acl-name': ['one', 'two', ''] } },
  { choices: { $class: ['public'], scheme: SCHEMES, tags: ['team=a', 'team=b', 'team'] } },
  { choices: { $class: ['placed', 'tagged', 'legacy'], subnets: SUBNETS } },
  {
    choices: {
      $class: ['tuned'],
      'group.order': ['1', '-1'],
      'load-balancer-attributes': PAIRS,
      'listener-attributes.HTTP-80': PAIRS,
    },
  },
  {
    choices: {
      $class: ['tuned'],
      'ipam-ipv4-pool-id': ['ipam-pool-1', 'ipam-pool-2'],
      'minimum-load-balancer-capacity': ['CapacityUnits=100', 'CapacityUnits=200', 'many'],
    },
  },
  { choices: { $backend: ['tuned:80', 'absent:80'], 'healthcheck-interval-seconds': ['10s'], 'target-type': ['instance'] } },
  { choices: { $backend: ['nodes:80'], 'target-type': ['instance', 'IP'], 'target-node-labels': ['a=1', 'a'] } },
  { given: { $backend: 'nodes:80' }, choices: { 'target-type': ['instance'], 'target-control-port.nodes.80': ['3000', 'x'] } },
  { given: { $path: 'ImplementationSpecific /a' }, choices: { 'use-regex-path-match': FLAGS, 'conditions.web': CONDITIONS.slice(2, 4) } },
  {
    given: TLS,
    choices: {
      'auth-type': ['cognito', 'none', 'Cognito'],
      'auth-idp-cognito': [...json({ userPoolARN: 'a', userPoolClientID: 'b', userPoolDomain: 'c' }, { userPoolClientID: 1 }), '{a}'],
      'jwt-validation': json(jwt),
    },
  },
  {
    given: { ...TLS, 'auth-type': 'oidc' },
    choices: { 'auth-idp-oidc': json(...['login', 'half-login'].map((secretName) => ({ ...oidc, secretName })), oidc) },
  },
  { given: { $backend: 'act:use-annotation' }, choices: { 'actions.act': [...ACTIONS, '{'] } },
  { choices: { 'conditions.web': CONDITIONS } },
  {
    choices: {
      'transforms.web': json(
        [{ type: 'url-rewrite', urlRewriteConfig: { rewrites: [{ regex: '^/a', replace: '/' }] } }],
        [{ type: 'host-header-rewrite', hostHeaderRewriteConfig: { rewrites: [] } }],
        [{ type: 'rewrite' }],
      ),
    },
  },
];

/** Each value alone, so that no mistake hides behind another. */
function singles({ given, choices }: Topic): Member[][] {
  return Object.entries(choices).flatMap(([name, values]) => values.map((value) => [{ ...given, [name]: value }]));
}

function memberOf({ given, choices }: Topic): fc.Arbitrary<Member> {
  // The first values of a list are mostly right, and only right ones can show a conflict.
  const valueOf = (values: string[]) => fc.oneof(fc.constantFrom(...values.slice(0, 3)), fc.constantFrom(...values));
  const fields = Object.entries(choices).map(([name, values]) => [name, fc.option(valueOf(values), { nil: undefined, freq: 4 })]);
  return fc.record(Object.fromEntries(fields)).map((chosen) => ({ ...given, ...JSON.parse(JSON.stringify(chosen)) }));
}

/** What names something in AWS stays as it is, since the account has only so much. */
const NEVER_MISTYPED = /^\$|subnets$|security-groups$|^wafv2-acl-name$|^certificate-arn$/;

const SLIPS: ((text: string, at: number) => string)[] = [
  (text, at) => text.slice(0, at) + text.slice(at + 1),
  (text, at) => text.slice(0, at) + text.slice(at, at + 1).toUpperCase() + text.slice(at + 1),
  ...[' ', ',', '0', 's'].map((extra) => (text: string, at: number) => text.slice(0, at) + extra + text.slice(at)),
];

/** A member with a slip of the finger in one value, so that each seed brings values that no list has. */
function mistyped([member, which, slip, place]: [Member, number, (typeof SLIPS)[number], number]): Member {
  const names = Object.keys(member).filter((name) => !NEVER_MISTYPED.test(name));
  if (names.length === 0) return member;
  const name = names[which % names.length];
  const value = member[name]!;
  return { ...member, [name]: slip(value, place % (value.length + 1)) };
}

const GROUPS_PER_TOPIC = 5;
const MIXED_GROUPS = 100;
const MISTYPED_GROUPS = 250;

export function seededGroups(seed: number): Group[] {
  let draws = 0;
  const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number) => {
    draws += 1;
    return fc.sample(arbitrary, { seed: seed * 1000 + draws, numRuns, unbiased: true });
  };
  const several = (members: fc.Arbitrary<Member>) => fc.array(members, { minLength: 2, maxLength: 3 });
  const anyMember = fc.oneof(...TOPICS.map(memberOf));
  const twoTopics = fc.tuple(anyMember, anyMember).map(([one, other]) => ({ ...one, ...other }));
  const alone = TOPICS.flatMap(singles);
  const slips = fc.tuple(fc.constantFrom(...alone.flat()), fc.nat(), fc.constantFrom(...SLIPS), fc.nat());

  const groups = [
    ...alone,
    ...TOPICS.flatMap((topic) => sample(several(memberOf(topic)), GROUPS_PER_TOPIC)),
    ...sample(several(twoTopics), MIXED_GROUPS),
    ...sample(slips, MISTYPED_GROUPS).map((slip) => [mistyped(slip)]),
  ];
  return uniqueBy(groups, (members) => JSON.stringify(members)).map((members, index) => ({ name: `g${index}`, members }));
}
