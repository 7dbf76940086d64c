import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as iam from 'aws-cdk-lib/aws-iam';
import { AlbControllerPolicy } from '../../../src/aws';

function stackIn(region?: string) {
  const app = new App({ context: { '@aws-cdk/core:enablePartitionLiterals': true } });
  const stack = new Stack(app, 'Foundation', { env: { region } });
  return { stack, policy: new AlbControllerPolicy(stack, 'Controller') };
}

const propertiesIn = (stack: Stack) => Object.values(Template.fromStack(stack).findResources('AWS::IAM::ManagedPolicy'))[0].Properties;
const documentIn = (region?: string) => propertiesIn(stackIn(region).stack).PolicyDocument;

test.each([
  ['eu-west-1', 'aws'],
  ['cn-north-1', 'aws-cn'],
  ['us-gov-west-1', 'aws-us-gov'],
])('in %s it names only %s, and fits a managed policy', (region, partition) => {
  const text = JSON.stringify(documentIn(region));
  expect(new Set(text.match(/"arn:[^:]*/g))).toEqual(new Set([`"arn:${partition}`]));
  expect(text.length).toBeLessThanOrEqual(6144);
});

test('a stack without a region leaves the partition to CloudFormation', () => {
  const text = JSON.stringify(documentIn());
  expect(text).toContain('AWS::Partition');
  expect(text).not.toContain('arn:aws');
});

test("it deletes only what carries the controller's tag, and has no wildcard action", () => {
  const statements: any[] = documentIn('eu-west-1').Statement;
  for (const action of ['ec2:DeleteSecurityGroup', 'elasticloadbalancing:DeleteLoadBalancer', 'elasticloadbalancing:DeleteTargetGroup']) {
    const conditions = statements.filter(({ Action }) => [Action].flat().includes(action)).map(({ Condition }) => Condition);
    expect(conditions).toEqual([{ Null: { 'aws:ResourceTag/elbv2.k8s.aws/cluster': 'false' } }]);
  }
  expect(statements.flatMap(({ Action }) => Action).filter((action) => action.includes('*'))).toEqual([]);
});

test('it attaches to new and imported roles, each once', () => {
  const { stack, policy } = stackIn('eu-west-1');
  const role = new iam.Role(stack, 'PodIdentity', { assumedBy: new iam.ServicePrincipal('pods.eks.amazonaws.com') });
  policy.attachToRole(role);
  policy.attachToRole(role);
  policy.attachToRole(iam.Role.fromRoleArn(stack, 'Irsa', 'arn:aws:iam::111122223333:role/eks/irsa'));
  expect(propertiesIn(stack).Roles).toEqual([stack.resolve(role.roleName), 'irsa']);
});

test('an ARN in place of a role is refused with the remedy', () => {
  expect(() => stackIn().policy.attachToRole('arn:aws:iam::111122223333:role/irsa' as any)).toThrow(
    'is not a role; import one with Role.fromRoleArn',
  );
});
