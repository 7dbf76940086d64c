import { Duration } from 'cdk8s';
import * as k8s from '../../../src/k8s';
import { addObject, CERTIFICATE_ARN, findingIds, meshedApp } from '../../helpers';
import { workloadSpec } from '../../specs';

const ALB = 'alb.ingress.kubernetes.io/';
const tls = { certificateArn: CERTIFICATE_ARN };
type Context = ReturnType<typeof meshedApp>;
type Member = Partial<k8s.AlbMeshedHttpEntrypointProps>;

function idsFor(members: Member[], prepare: (context: Context) => unknown = () => {}, mesh: Partial<k8s.IstioFoundationProps> = {}) {
  const context = meshedApp(mesh);
  prepare(context);
  members.forEach((props, index) => context.entrypoint(`e${index}`, props));
  return [...new Set(findingIds(context.app))];
}
const many = (length: number, member: (index: number) => Member = () => ({})) => Array.from({ length }, (_, index) => member(index));

test.each<[string, k8s.AlbOptions, k8s.AlbOptions, string[]]>([
  ['two idle timeouts', { idleTimeout: Duration.seconds(90) }, { idleTimeout: Duration.seconds(91) }, ['alb-group-conflict']],
  ['an idle timeout on one only', { idleTimeout: Duration.seconds(90) }, {}, []],
  ['two log prefixes', { accessLogs: { bucketName: 'logs' } }, { accessLogs: { bucketName: 'logs', prefix: 'a' } }, ['alb-group-conflict']],
  [
    'two lists of subnets',
    { annotations: { [`${ALB}subnets`]: 'a,b' } },
    { annotations: { [`${ALB}subnets`]: 'a,c' } },
    ['alb-group-conflict'],
  ],
  ['IPv6 on one only', { dualStack: true }, {}, ['alb-group-inherits']],
])('members with %s, under either controller', (_, one, other, ids) => {
  for (const autoMode of [false, true]) expect(idsFor([{ alb: { ...one, autoMode } }, { alb: { ...other, autoMode } }])).toEqual(ids);
});

describe('IngressClassParams', () => {
  const withClass =
    (spec: object) =>
    ({ chart }: Context) => {
      addObject(chart, 'networking.k8s.io/v1', 'IngressClass', 'alb', {
        spec: { controller: 'ingress.k8s.aws/alb', parameters: { apiGroup: 'elbv2.k8s.aws', kind: 'IngressClassParams', name: 'p' } },
      });
      addObject(chart, 'elbv2.k8s.aws/v1beta1', 'IngressClassParams', 'p', { spec });
    };

  test.each([
    [{ scheme: 'internal', loadBalancerAttributes: [{ key: 'a', value: 'b' }] }, []],
    [{ scheme: 'internet-facing' }, ['alb-class-overrides']],
    [{ loadBalancerAttributes: [{ key: 'idle_timeout.timeout_seconds', value: '5' }] }, ['alb-class-overrides']],
  ])('with %j', (spec, ids) => expect(idsFor([{ alb: { idleTimeout: Duration.seconds(90) } }], withClass(spec))).toEqual(ids));

  test('hold the scheme and the count of an Auto Mode group', () => {
    const alb = { ...tls, autoMode: true, groupName: 'g', redirectHttp: true };
    expect(idsFor([{ alb }, { alb, scheme: k8s.AlbScheme.INTERNET_FACING }])).toEqual(['alb-class-overrides']);
    expect(idsFor(many(101, () => ({ alb })))).toEqual(['alb-target-groups']);
  });
});

test.each([
  [tls, []],
  [{ certificateArn: 'arn:aws:iam::111122223333:server-certificate/old' }, []],
  [{ certificateArn: CERTIFICATE_ARN.replace('eu-west-1', 'us-east-1') }, ['alb-region']],
  [{ wafAclArn: 'arn:aws:wafv2:us-east-1:111122223333:regional/webacl/main/a1b2' }, ['alb-region']],
])('%j under a controller in eu-west-1', (alb, ids) => {
  expect(
    idsFor(
      [{ alb }],
      ({ chart }) =>
        new k8s.AlbController(chart, 'alb', {
          clusterName: 'main',
          region: 'eu-west-1',
          vpcId: 'vpc-0123456789abcdef0',
          version: '3.5.0',
          repository: 'https://charts.example.com',
        }),
    ),
  ).toEqual(ids);
});

test('the region and the number of pods are also read from rendered charts', () => {
  expect(
    idsFor([{ alb: tls }], ({ chart }) => {
      addObject(chart, 'apps/v1', 'Deployment', 'aws-load-balancer-controller', {
        namespace: 'kube-system',
        spec: workloadSpec('controller', {
          containers: [{ name: 'controller', image: 'example/controller:1.0.0', args: ['--aws-region=us-east-1'] }],
        }),
      });
      addObject(chart, 'autoscaling/v2', 'HorizontalPodAutoscaler', 'gateway', {
        namespace: 'istio-ingress',
        spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'istio-ingressgateway' }, maxReplicas: 1001 },
      });
    }),
  ).toEqual(['alb-region', 'alb-target-quota']);
});

test('a wildcard may come before a host only if it handles requests alike', () => {
  const late = { host: 'a.b.example.com', additionalHosts: ['*.example.org'], alb: tls };
  const wildcard = { host: '*.b.example.com', alb: tls };
  const grpc = { protocol: k8s.BackendProtocol.GRPC };
  expect(idsFor([late, wildcard])).toEqual([]);
  expect(idsFor([{ ...late, ...grpc }, wildcard])).toEqual(['alb-shadowed-host']);
  expect(idsFor([{ ...late, ...grpc, additionalHosts: [] }, wildcard])).toEqual([]);
});

test('two gateways can serve one host, but not from one load balancer', () => {
  const idsWith = (groupName?: string) =>
    idsFor([{ host: 'a.example.com' }], ({ mesh, entrypoint }) =>
      entrypoint('other', { host: 'a.example.com', gateway: mesh.addIngressGateway('second'), alb: { groupName } }),
    );
  expect([idsWith('second'), idsWith()]).toEqual([[], ['alb-shadowed-host']]);
});

test('an open dual-stack wildcard exposes a host that admits IPv4 alone', () => {
  const host = { alb: { groupName: 'own', inboundCidrs: ['0.0.0.0/0'] } };
  expect([false, true].map((dualStack) => idsFor([host, { host: '*.example.com', alb: { dualStack } }]))).toEqual([
    [],
    ['wildcard-exposes-host'],
  ]);
});

describe('quotas', () => {
  test('26 certificates fit, and 27 warn', () => {
    const members = many(27, (index) => ({ alb: { certificateArn: `${CERTIFICATE_ARN}${index}` } }));
    expect([idsFor(members.slice(1)), idsFor(members)]).toEqual([[], ['alb-certificate-quota']]);
  });

  test('each target group holds every pod of the gateway', () => {
    expect([10, 11].map((count) => idsFor(many(count), undefined, { ingressGateway: { maxReplicas: 100 } }))).toEqual([
      [],
      ['alb-target-quota'],
    ]);
  });

  test('a listener that redirects has no rules', () => {
    const additionalHosts = Array.from({ length: 99 }, (_, index) => `h${index}.example.com`);
    expect(idsFor([{ additionalHosts, alb: { ...tls, redirectHttp: true } }])).toEqual([]);
  });

  test('a rule has five condition values', () => {
    const idsWith = (conditions: string) => idsFor([{ alb: { annotations: { [`${ALB}conditions.istio-ingressgateway`]: conditions } } }]);
    const methods = (...values: string[]) =>
      JSON.stringify([{ field: 'http-request-method', httpRequestMethodConfig: { Values: values } }]);
    expect([methods('GET', 'PUT', 'POST'), methods('GET', 'PUT', 'POST', 'HEAD'), '{'].map(idsWith)).toEqual([
      [],
      ['alb-condition-values'],
      ['alb-refused-ingress'],
    ]);
  });
});
