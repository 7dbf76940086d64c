import { Annotations, App, CfnParameter, Fn, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as ssm from 'aws-cdk-lib/aws-ssm';
import { EksSubnetTagger, EksSubnetTaggerProps, SubnetOwnership } from '../../../src/aws';

const subnet = (number: number) => `subnet-${String(number).padStart(17, '0')}`;
const [A, B, C, D] = [1, 2, 3, 4].map(subnet);

let stack: Stack;
beforeEach(() => {
  stack = new Stack(new App(), 'Foundation', { env: { account: '111122223333', region: 'eu-west-1' } });
});

const tagger = (props: Partial<EksSubnetTaggerProps>) => new EksSubnetTagger(stack, 'Tags', { clusterName: 'production', ...props });
const only = (type: string) => Object.values(Template.fromStack(stack).findResources(type))[0].Properties;
const warningsOf = (construct: EksSubnetTagger) =>
  construct.node.metadata.filter(({ type }) => type === 'aws:cdk:warning').map(({ data }) => data);

test('by default the subnets are shared and role tags are kept', () => {
  expect(warningsOf(tagger({ publicSubnetIds: [A, B], privateSubnetIds: [C, D] }))).toEqual([]);
  expect(only('Custom::KeelsonSubnetTags')).toMatchObject({
    ClusterName: 'production',
    Ownership: 'shared',
    PublicSubnetIds: [A, B],
    PrivateSubnetIds: [C, D],
    RemoveRoleTagsOnDelete: 'false',
  });
});

test('the name, a list and an id may be tokens', () => {
  const construct = tagger({
    clusterName: new CfnParameter(stack, 'Cluster').valueAsString,
    publicSubnetIds: new CfnParameter(stack, 'Public', { type: 'List<AWS::EC2::Subnet::Id>' }).valueAsList,
    privateSubnetIds: [Fn.importValue('private'), D],
    ownership: SubnetOwnership.OWNED,
  });
  expect(warningsOf(construct)).toEqual([]);
  expect(only('Custom::KeelsonSubnetTags')).toMatchObject({
    ClusterName: { Ref: 'Cluster' },
    Ownership: 'owned',
    PublicSubnetIds: { Ref: 'Public' },
    PrivateSubnetIds: [{ 'Fn::ImportValue': 'private' }, D],
  });
});

test('lookups that have not run yet get their turn', () => {
  const vpc = ec2.Vpc.fromLookup(stack, 'Vpc', { vpcName: 'main' });
  tagger({
    clusterName: ssm.StringParameter.valueFromLookup(stack, '/cluster/name'),
    publicSubnetIds: vpc.publicSubnets.map(({ subnetId }) => subnetId),
    privateSubnetIds: vpc.privateSubnets.map(({ subnetId }) => subnetId),
  });
  expect(
    App.of(stack)!
      .synth()
      .manifest.missing!.map(({ provider }) => provider),
  ).toEqual(['vpc-provider', 'ssm']);
});

test('the function may touch only discovery tags and claims, on subnets, and never all tags at once', () => {
  tagger({ privateSubnetIds: [C, D] });
  const statements = only('AWS::IAM::Policy').PolicyDocument.Statement.filter(({ Action }: any) => String(Action).includes('ec2:'));
  expect(statements).toEqual([
    { Effect: 'Allow', Action: 'ec2:DescribeSubnets', Resource: '*' },
    {
      Effect: 'Allow',
      Action: ['ec2:CreateTags', 'ec2:DeleteTags'],
      Resource: stack.resolve(`arn:${stack.partition}:ec2:eu-west-1:*:subnet/*`),
      Condition: {
        'ForAllValues:StringLike': {
          'aws:TagKeys': [
            'kubernetes.io/role/elb',
            'kubernetes.io/role/internal-elb',
            'kubernetes.io/cluster/*',
            'keelson:subnet-tagger:*',
          ],
        },
        Null: { 'aws:TagKeys': 'false' },
      },
    },
  ]);
});

test('one subnet in a role warns, however often it is listed', () => {
  expect(warningsOf(tagger({ publicSubnetIds: [A, A], privateSubnetIds: [Fn.importValue('private')] }))).toEqual([
    expect.stringMatching(/^publicSubnetIds has one subnet, but an ALB needs two.*keelson:single-public-subnet/),
    expect.stringContaining('keelson:single-private-subnet'),
  ]);
});

test('the warning can be acknowledged', () => {
  Annotations.of(stack).acknowledgeWarning('keelson:single-public-subnet', 'only an NLB runs here');
  expect(warningsOf(tagger({ publicSubnetIds: [A] }))).toEqual([]);
});

const tokenList = Fn.split(',', Fn.importValue('subnets'));

test.each<[string, any]>([
  ['there is no subnet to tag', {}],
  ['there is no subnet to tag', { publicSubnetIds: [], privateSubnetIds: [] }],
  [`${B} is in both publicSubnetIds and privateSubnetIds`, { publicSubnetIds: [A, B], privateSubnetIds: [B, C] }],
  ['is in both', { publicSubnetIds: tokenList, privateSubnetIds: tokenList }],
  ['publicSubnetIds[1] "vpc-12345678" is not a subnet id', { publicSubnetIds: [A, 'vpc-12345678'] }],
  [`privateSubnetIds "${A}" is not a list`, { privateSubnetIds: A }],
  ['there are 201 subnets; give one tagger at most 200', { publicSubnetIds: Array.from({ length: 201 }, (_, index) => subnet(index)) }],
  ['clusterName is required', { clusterName: undefined, publicSubnetIds: [A, B] }],
])('it refuses: %s', (message, props) => {
  expect(() => tagger(props)).toThrow(message);
});

test('all problems come at once', () => {
  expect(() => tagger({ clusterName: 'a/b', ownership: 'mine' as any, removeRoleTagsOnDelete: 'no' as any })).toThrow(
    /^4 problems:\n {2}\[Foundation\/Tags\] clusterName/,
  );
});
