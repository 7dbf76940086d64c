import { Duration } from 'cdk8s';
import * as k8s from '../../../src/k8s';
import { errorOf, findingIds, meshedApp, synth } from '../../helpers';

const ALB = 'alb.ingress.kubernetes.io/';
const WAF = 'arn:aws:wafv2:eu-west-1:111122223333:regional/webacl/main/a1b2';
const ATTRIBUTES = 'load-balancer-attributes';

const annotated = (name: string, value: string): k8s.AlbOptions => ({ annotations: { [ALB + name]: value } });

function groupOf(...members: k8s.AlbOptions[]) {
  const { app, chart, entrypoint } = meshedApp();
  const controller = {
    clusterName: 'c',
    region: 'eu-west-1',
    vpcId: 'vpc-0123456789abcdef0',
    version: '3.5.0',
    repository: 'https://127.0.0.1:1',
  };
  new k8s.AlbController(chart, 'alb', { ...controller, roleArn: 'arn:aws:iam::111122223333:role/alb' });
  members.forEach((alb, index) => entrypoint(`e${index}`, { alb }));
  return app;
}

const byProp: [k8s.AlbOptions, string, string][] = [
  [{ wafAclArn: 'none' }, 'wafv2-acl-arn', 'none'],
  [{ accessLogs: { bucketName: 'logs', prefix: 'a', enabled: false } }, ATTRIBUTES, 'access_logs.s3.enabled=false'],
  [{ idleTimeout: Duration.seconds(60) }, ATTRIBUTES, 'idle_timeout.timeout_seconds=60'],
];
const byAnnotation = [
  ['wafv2-acl-arn', 'none'],
  ['wafv2-acl-name', 'none'],
  ['waf-acl-id', 'none'],
  ['shield-advanced-protection', 'false'],
  ['minimum-load-balancer-capacity', 'CapacityUnits=0'],
  [ATTRIBUTES, 'access_logs.s3.enabled=false'],
  [ATTRIBUTES, 'access_logs.s3.bucket=,access_logs.s3.enabled=false,access_logs.s3.prefix='],
  [ATTRIBUTES, 'deletion_protection.enabled=false,idle_timeout.timeout_seconds=60'],
  ['listener-attributes.HTTP-80', 'routing.http.response.x_frame_options.header_value='],
].map(([name, value]): [k8s.AlbOptions, string, string] => [annotated(name, value), name, value]);

test.each([...byProp, ...byAnnotation])('%j gives %s: %s, on some members of a group or on all', (off, name, value) => {
  const app = groupOf(off, {}, off);
  expect(findingIds(app)).toEqual([]);
  expect(synth(app).get('Ingress', 'production.e0').metadata.annotations[ALB + name]).toBe(value);
});

test.each(byProp)('%j agrees with a member that has the annotation', (off, name, value) => {
  expect(findingIds(groupOf(off, annotated(name, value)))).toEqual([]);
});

test.each<[k8s.AlbOptions, k8s.AlbOptions, string]>([
  [{ wafAclArn: WAF }, { wafAclArn: 'none' }, 'alb-group-conflict'],
  [{ accessLogs: { bucketName: 'logs' } }, { accessLogs: { bucketName: 'logs', enabled: false } }, 'alb-group-conflict'],
  [{ wafAclArn: WAF }, annotated('wafv2-acl-name', 'none'), 'alb-group-inherits'],
])('a member with %j is not silently overruled by one with %j', (on, off, id) => {
  expect(findingIds(groupOf(on, off))).toEqual([id]);
});

test.each<[k8s.AlbOptions, string]>([
  [{ wafAclArn: 'None' }, 'or "none" to detach one'],
  [{ wafAclArn: WAF, ...annotated('wafv2-acl-name', 'none') }, 'set alb.wafAclArn instead'],
  [annotated('wafv2-acl-arn', WAF), 'set alb.wafAclArn instead'],
  [{ accessLogs: { bucketName: 'logs' }, ...annotated(ATTRIBUTES, 'access_logs.s3.enabled=false') }, 'set alb.accessLogs instead'],
  [annotated(ATTRIBUTES, 'access_logs.s3.enabled=true'), 'set alb.accessLogs instead'],
  [{ idleTimeout: Duration.seconds(90), ...annotated(ATTRIBUTES, 'idle_timeout.timeout_seconds=60') }, 'set alb.idleTimeout instead'],
  [{ accessLogs: { bucketName: 'logs', enabled: 'false' as never } }, 'alb.accessLogs.enabled'],
])('%j is refused', (alb, message) => expect(errorOf(() => groupOf(alb))).toContain(message));
