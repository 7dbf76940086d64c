import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as iam from 'aws-cdk-lib/aws-iam';
import { AckControllerPolicy, AckControllerPolicyProps, AckService } from '../../../src/aws';

function policyOf(props: Partial<AckControllerPolicyProps>, region = 'eu-west-1') {
  const app = new App({ context: { '@aws-cdk/core:enablePartitionLiterals': true } });
  const stack = new Stack(app, 'Foundation', { env: { account: '111122223333', region } });
  const policy = new AckControllerPolicy(stack, 'Policy', { service: AckService.S3, namePrefix: 'shop-', ...props });
  policy.attachToRole(iam.Role.fromRoleName(stack, 'Role', 'controller'));
  return Object.values(Template.fromStack(stack).findResources('AWS::IAM::ManagedPolicy'))[0].Properties;
}
const statementsOf = (...args: Parameters<typeof policyOf>): any[] => policyOf(...args).PolicyDocument.Statement;
const actionsOf = (props: Partial<AckControllerPolicyProps>): string[] => statementsOf(props).flatMap(({ Action }) => Action);

test('only the listing of buckets reaches beyond the prefix', () => {
  expect(statementsOf({}, 'cn-north-1')).toMatchObject([
    { Action: 's3:ListAllMyBuckets', Resource: '*' },
    { Resource: 'arn:aws-cn:s3:::shop-*' },
  ]);
});

test('queues are limited by account and region too', () => {
  const resourceOf = (regions?: string[]) => statementsOf({ service: AckService.SQS, regions }).flatMap(({ Resource }) => Resource);
  expect(resourceOf()).toEqual(['arn:aws:sqs:eu-west-1:111122223333:shop-*']);
  expect(resourceOf(['us-east-1', 'us-west-2'])).toEqual([
    'arn:aws:sqs:us-east-1:111122223333:shop-*',
    'arn:aws:sqs:us-west-2:111122223333:shop-*',
  ]);
});

test.each([
  [AckService.S3, 's3:DeleteBucket'],
  [AckService.SQS, 'sqs:DeleteQueue'],
])('%s deletes only on request, and never touches data', (service, deletion) => {
  const dangerous = (actions: string[]) =>
    actions.filter((action) => /\*|Delete|Purge|Message|:(Get|Put)Object|PutBucketAcl|iam:/.test(action));
  expect(dangerous(actionsOf({ service }))).toEqual([]);
  expect(dangerous(actionsOf({ service, allowDelete: true }))).toEqual([deletion]);
});

test('it may clear replication, as the controller does before it turns versioning on', () => {
  expect(actionsOf({})).toEqual(expect.arrayContaining(['s3:PutBucketVersioning', 's3:PutReplicationConfiguration']));
});

test.each([
  'AccelerateConfiguration',
  'AnalyticsConfiguration',
  'BucketCORS',
  'EncryptionConfiguration',
  'IntelligentTieringConfiguration',
  'InventoryConfiguration',
  'LifecycleConfiguration',
  'BucketLogging',
  'MetricsConfiguration',
  'BucketNotification',
  'BucketOwnershipControls',
])('it may reset %s, where a denial would stop the controller short of the access block', (setting) => {
  expect(actionsOf({})).toContain(`s3:Put${setting}`);
});

test('it attaches to an imported role', () => {
  expect(policyOf({}).Roles).toEqual(['controller']);
});

test.each<[object, string]>([
  [{ namePrefix: '' }, 'is not the start of a bucket name'],
  [{ namePrefix: 'Shop-' }, 'is not the start of a bucket name'],
  [{ service: 'sqs', namePrefix: '*' }, 'no wildcard'],
  [{ namePrefix: undefined }, 'namePrefix is required'],
  [{ service: 'rds' }, 'is not one of s3, sqs'],
  [{ allowDelete: 'no' }, 'is not true or false'],
  [{ regions: ['eu-west-1'] }, 'regions would be ignored'],
  [{ service: 'sqs', regions: [] }, 'regions is empty'],
  [{ service: 'sqs', regions: ['*'] }, 'is not an AWS region'],
])('refuses %j', (props, message) => {
  expect(() => policyOf(props)).toThrow(message);
});
