import { App, PermissionsBoundary, Size, Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import { TopicHook } from 'aws-cdk-lib/aws-autoscaling-hooktargets';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as sns from 'aws-cdk-lib/aws-sns';
import { newSite } from './fixture';
import { scratch } from '../helpers';

const ARN = 'arn:aws:iam::111122223333:policy/limit';
const imported = (stack: Stack) => iam.ManagedPolicy.fromManagedPolicyArn(stack, 'Limit', ARN);
const boundariesIn = (site: ReturnType<typeof newSite>) =>
  site.all('AWS::IAM::Role').map(({ Properties }) => Properties.PermissionsBoundary);

function defined(stack: Stack, ...statements: iam.PolicyStatementProps[]) {
  return new iam.ManagedPolicy(stack, 'Limit', {
    statements: statements.map((one) => new iam.PolicyStatement({ resources: ['*'], ...one })),
  });
}

test("both roles of a single appliance have it, and no other of the stack's", () => {
  const site = newSite();
  site.single({ permissionsBoundary: imported(site.stack), dataVolume: { size: Size.gibibytes(1) } });
  new iam.Role(site.stack, 'Other', { assumedBy: new iam.AccountRootPrincipal() });
  expect(boundariesIn(site)).toEqual([ARN, ARN, undefined]);
});

test('the role of a hook that is added later has it', () => {
  const site = newSite();
  site.group({ permissionsBoundary: imported(site.stack) }).autoScalingGroup.addLifecycleHook('Drain', {
    lifecycleTransition: autoscaling.LifecycleTransition.INSTANCE_TERMINATING,
    notificationTarget: new TopicHook(new sns.Topic(site.stack, 'Topic')),
  });
  expect(boundariesIn(site)).toEqual([ARN, ARN]);
});

test("it takes the place of the app's boundary", () => {
  const app = new App({ outdir: scratch() });
  PermissionsBoundary.fromName('wide')._bind(app);
  const site = newSite(app);
  site.single({ permissionsBoundary: imported(site.stack) });
  expect(boundariesIn(site)).toEqual([ARN, ARN]);
});

test('it cannot be taken from a role later', () => {
  const site = newSite();
  const box = site.single({ permissionsBoundary: imported(site.stack) });
  iam.PermissionsBoundary.of(box.node.findChild('Handover')).clear();
  expect(site.template).toThrow('takes permissionsBoundary from Stack/Box/Handover/Role/Resource');
});

test('an ARN is refused', () => {
  expect(() => newSite().group({ permissionsBoundary: ARN as any })).toThrow('is not a managed policy');
});

describe('a boundary that the app defines', () => {
  const plan = { parameters: [{ parameterName: '/a', path: '/run/a' }] };

  test.each<iam.PolicyStatementProps[]>([
    [{ actions: ['*'] }],
    [{ actions: ['AutoScaling:Complete*', 'ssm:GetParameter'] }],
    [{ notActions: ['iam:*'] }],
    [{ actions: ['*'] }, { effect: iam.Effect.DENY, actions: ['ssm:*'], resources: ['arn:aws:ssm:*:*:parameter/other'] }],
    [{ actions: ['*'] }, { effect: iam.Effect.DENY, actions: ['*'], conditions: { Bool: { 'aws:SecureTransport': 'false' } } }],
  ])('may be %j', (...statements) => {
    const site = newSite();
    site.group({ plan, permissionsBoundary: defined(site.stack, ...statements) });
    expect(site.warnings()).toEqual([]);
  });

  test.each<[string, iam.PolicyStatementProps[]]>([
    ['autoscaling:CompleteLifecycleAction', [{ actions: ['ssm:*'] }]],
    ['ssm:GetParameter', [{ notActions: ['ssm:*'] }]],
    ['ssm:GetParameter', [{ actions: ['*'] }, { effect: iam.Effect.DENY, actions: ['ssm:Get*'] }]],
  ])('must allow %s', (action, statements) => {
    const site = newSite();
    site.group({ plan, permissionsBoundary: defined(site.stack, ...statements) });
    expect(site.template).toThrow(`permissionsBoundary does not allow ${action}, without which the instance cannot boot`);
  });

  test("is warned of if it withholds the plan's or the function's rights", () => {
    const site = newSite();
    const policyStatements = [new iam.PolicyStatement({ actions: ['sqs:SendMessage'], resources: ['*'] })];
    site.single({ plan: { policyStatements }, permissionsBoundary: defined(site.stack, { actions: ['ec2:*Tags', 'logs:*'] }) });
    expect(site.warnings()).toEqual([expect.stringContaining('does not allow sqs:SendMessage, ec2:DescribeInstances, which')]);
  });
});
