import { App, Fn, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { ExternalDnsPolicy, PodRole } from '../../../src/aws';
import { nag } from '../../examples/nag';
import { errorOf, scratch } from '../../helpers';

const ZONE = 'Z0123456789ABCDEFGHIJ';

let app: App;
let stack: Stack;
beforeEach(() => {
  app = new App({ outdir: scratch(), context: { '@aws-cdk/core:enablePartitionLiterals': true } });
  stack = new Stack(app, 'Foundation', { env: { region: 'us-gov-west-1' } });
});

const properties = () => Object.values(Template.fromStack(stack).findResources('AWS::IAM::ManagedPolicy'))[0].Properties;

test("it changes only hosts' records, and only in its zones", () => {
  new ExternalDnsPolicy(stack, 'Dns', { zoneIds: [ZONE, Fn.importValue('zone')] });
  const prefix = 'arn:aws-us-gov:route53:::hostedzone/';
  const Resource = [prefix + ZONE, { 'Fn::Join': ['', [prefix, { 'Fn::ImportValue': 'zone' }]] }];
  const Condition = { 'ForAllValues:StringEquals': { 'route53:ChangeResourceRecordSetsRecordTypes': ['A', 'AAAA', 'CNAME', 'TXT'] } };
  expect(properties().PolicyDocument.Statement).toEqual([
    { Effect: 'Allow', Action: 'route53:ChangeResourceRecordSets', Resource, Condition },
    { Effect: 'Allow', Action: ['route53:ListResourceRecordSets', 'route53:ListTagsForResources'], Resource },
    { Effect: 'Allow', Action: 'route53:ListHostedZones', Resource: '*' },
  ]);
});

test('it attaches to a PodRole, and cdk-nag finds only the listing of zones, which takes no ARN', () => {
  const { role } = new PodRole(stack, 'Role', { clusterName: 'production', namespace: 'kube-system', serviceAccountName: 'external-dns' });
  new ExternalDnsPolicy(stack, 'Dns', { zoneIds: [ZONE] }).attachToRole(role);
  expect(properties().Roles).toEqual([stack.resolve(role.roleName)]);
  expect(nag(app)).toEqual(['AwsSolutions-IAM5 Foundation/Dns/Resource/Resource']);
});

test.each([
  [[], 'name at least one zone'],
  [['*'], 'is not a hosted zone id'],
  [['example.com'], 'is not a hosted zone id'],
  [ZONE, 'is not a list'],
  [Fn.split(',', Fn.importValue('zones')), 'is a list token'],
])('bad zones %# are refused', (zoneIds: any, message) => {
  expect(errorOf(() => new ExternalDnsPolicy(stack, 'Dns', { zoneIds }))).toContain(message);
});
