import { Duration, Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { newSite } from './fixture';
import { GroupAppliance } from '../../src/appliance';

const GROUP = 'AWS::AutoScaling::AutoScalingGroup';
const launchData = (site: ReturnType<typeof newSite>) => site.only('AWS::EC2::LaunchTemplate').LaunchTemplateData;

test('by default: one instance, an inline hook that abandons, a refresh, IMDSv2, an encrypted root and no ingress', () => {
  const site = newSite();
  site.group();
  const [{ Properties, UpdatePolicy }] = site.all(GROUP);
  expect(Properties).toMatchObject({ MinSize: '1', MaxSize: '1', MetricsCollection: [{ Granularity: '1Minute' }] });
  expect(Properties.LifecycleHookSpecificationList).toEqual([
    {
      LifecycleHookName: 'launch',
      LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING',
      HeartbeatTimeout: 900,
      DefaultResult: 'ABANDON',
    },
  ]);
  expect(UpdatePolicy.AutoScalingInstanceRefresh).toEqual({
    Strategy: 'Rolling',
    Preferences: { MinHealthyPercentage: 100, MaxHealthyPercentage: 110 },
  });
  expect(launchData(site).MetadataOptions).toEqual({ HttpTokens: 'required', HttpPutResponseHopLimit: 1 });
  expect(launchData(site).BlockDeviceMappings).toEqual([{ DeviceName: '/dev/xvda', Ebs: { Encrypted: true, VolumeType: 'gp3' } }]);
  expect(site.only('AWS::EC2::SecurityGroup').SecurityGroupIngress).toBeUndefined();
  expect(site.userData()).toContain(`KEELSON_GROUP='${Properties.AutoScalingGroupName}'\nKEELSON_HOOK='launch'\n`);
  expect(site.warnings()).toEqual([]);
});

test('the policy exists before the first instance', () => {
  const site = newSite();
  site.group();
  expect(site.all('AWS::EC2::LaunchTemplate')[0].DependsOn).toContain(Object.keys(site.template().findResources('AWS::IAM::Policy'))[0]);
});

test("connectsTo opens the peer's security group, without a warning", () => {
  const site = newSite();
  const peer = new ec2.SecurityGroup(site.stack, 'Database', { vpc: site.vpc });
  site.group({ plan: { connectsTo: [{ peer, port: ec2.Port.POSTGRES }] } });
  expect(site.only('AWS::EC2::SecurityGroupIngress')).toMatchObject({ FromPort: 5432, GroupId: site.stack.resolve(peer.securityGroupId) });
  expect(site.warnings()).toEqual([]);
});

test('a warm pool is not empty by default, and a hibernated one configures hibernation', () => {
  const site = newSite();
  site.group({ warmPool: { poolState: autoscaling.PoolState.HIBERNATED } });
  expect(site.only('AWS::AutoScaling::WarmPool')).toMatchObject({ MinSize: 1, PoolState: 'Hibernated' });
  expect(launchData(site).HibernationOptions).toEqual({ Configured: true });
});

describe('terminationPolicies', () => {
  const { CUSTOM_LAMBDA_FUNCTION, DEFAULT, OLDEST_INSTANCE, OLDEST_LAUNCH_CONFIGURATION } = autoscaling.TerminationPolicy;
  const arn = 'arn:aws:lambda:eu-west-1:111122223333:function:choose';

  test('are written in order, with the function in the place of its policy', () => {
    const site = newSite();
    site.group({ terminationPolicies: [CUSTOM_LAMBDA_FUNCTION, OLDEST_INSTANCE, DEFAULT], terminationPolicyCustomLambdaFunctionArn: arn });
    expect(site.only('AWS::AutoScaling::AutoScalingGroup').TerminationPolicies).toEqual([arn, 'OldestInstance', 'Default']);
  });

  test.each<[unknown, string | undefined, string]>([
    ['OldestInstance', undefined, 'is not a list'],
    [['Oldest'], undefined, 'terminationPolicies[0] "Oldest" is not one of'],
    [[OLDEST_INSTANCE, OLDEST_INSTANCE], undefined, 'is repeated'],
    [[DEFAULT, OLDEST_INSTANCE], undefined, 'put DEFAULT last'],
    [[OLDEST_LAUNCH_CONFIGURATION], undefined, 'use OLDEST_LAUNCH_TEMPLATE'],
    [[OLDEST_INSTANCE, CUSTOM_LAMBDA_FUNCTION], arn, 'must come first'],
    [[CUSTOM_LAMBDA_FUNCTION], undefined, 'terminationPolicyCustomLambdaFunctionArn is required'],
    [[CUSTOM_LAMBDA_FUNCTION], `${arn}:$LATEST`, 'without $LATEST'],
    [undefined, arn, 'would be ignored because terminationPolicies lacks CUSTOM_LAMBDA_FUNCTION'],
  ])('%j with the function %s are refused', (terminationPolicies: any, terminationPolicyCustomLambdaFunctionArn, message) => {
    expect(() => newSite().group({ terminationPolicies, terminationPolicyCustomLambdaFunctionArn })).toThrow(message);
  });
});

test('without a hook the role cannot complete one', () => {
  const site = newSite();
  site.group({ launchHook: { enabled: false } });
  expect(site.only(GROUP).LifecycleHookSpecificationList).toBeUndefined();
  expect(site.rights().map((right) => right.split(' ')[0])).toEqual(['autoscaling:SetInstanceHealth']);
});

test('a hook that continues is warned of', () => {
  const site = newSite();
  site.group({ launchHook: { defaultResult: autoscaling.DefaultResult.CONTINUE, timeout: Duration.minutes(5) } });
  expect(site.only(GROUP).LifecycleHookSpecificationList).toMatchObject([{ DefaultResult: 'CONTINUE', HeartbeatTimeout: 300 }]);
  expect(site.warnings()).toEqual([expect.stringContaining('keelson:hook-continues')]);
});

test('several instance types are tried in order, on demand', () => {
  const site = newSite();
  site.group({ fallbackInstanceTypes: [new ec2.InstanceType('m7g.medium')], warmPool: {} });
  expect(site.only(GROUP).MixedInstancesPolicy).toMatchObject({
    InstancesDistribution: { OnDemandAllocationStrategy: 'prioritized' },
    LaunchTemplate: { Overrides: [{ InstanceType: 't4g.small' }, { InstanceType: 'm7g.medium' }] },
  });
});

test("volumes are encrypted, and the key's policy admits Auto Scaling", () => {
  const site = newSite();
  const kmsKey = new kms.Key(site.stack, 'Key');
  site.group({
    rootDeviceName: '/dev/sda1',
    blockDevices: [{ deviceName: '/dev/sda1', volume: ec2.BlockDeviceVolume.ebs(30, { kmsKey }) }],
  });
  expect(launchData(site).BlockDeviceMappings).toMatchObject([{ DeviceName: '/dev/sda1', Ebs: { Encrypted: true, VolumeSize: 30 } }]);
  const [, ...added] = site.only('AWS::KMS::Key').KeyPolicy.Statement;
  expect(added.flatMap(({ Action }: any) => Action)).toEqual(expect.arrayContaining(['kms:CreateGrant', 'kms:Decrypt']));
  for (const { Condition } of added) expect(Condition.ArnEquals['aws:PrincipalArn']).toMatch(/AWSServiceRoleForAutoScaling$/);
  expect(site.warnings()).toEqual([]);
});

test('a key whose policy cannot be written is warned of', () => {
  const site = newSite();
  const kmsKey = kms.Key.fromKeyArn(site.stack, 'Key', 'arn:aws:kms:eu-west-1:111122223333:key/1234');
  site.group({ blockDevices: [{ deviceName: '/dev/sdf', volume: ec2.BlockDeviceVolume.ebs(30, { kmsKey }) }] });
  expect(site.warnings()).toEqual([expect.stringContaining('keelson:imported-volume-key')]);
});

test('the instances may be granted rights on their group by groupArn, and only so', () => {
  const grant = (arnOf: (box: GroupAppliance) => string) => {
    const site = newSite();
    const box = site.group({ groupName: 'box' });
    iam.Grant.addToPrincipal({ grantee: box, actions: ['autoscaling:SetInstanceProtection'], resourceArns: [arnOf(box)] });
    return site.rights();
  };
  expect(grant((box) => box.groupArn)).toContainEqual(expect.stringMatching(/SetInstanceProtection .*GroupName\/box$/));
  expect(() => grant((box) => box.autoScalingGroup.autoScalingGroupArn)).toThrow('which waits for that policy; use groupArn');
});

test('a peer in another region is refused', () => {
  const site = newSite();
  const peer = ec2.SecurityGroup.fromSecurityGroupId(new Stack(site.app, 'Far', { env: { region: 'us-east-1' } }), 'Peer', 'sg-1');
  expect(() => site.group({ plan: { connectsTo: [{ peer, port: ec2.Port.SSH }] } })).toThrow('which is in us-east-1');
});

test('metrics make alarms on the group', () => {
  const site = newSite();
  const box = site.group();
  box.metricInServiceInstances().createAlarm(site.stack, 'Down', { threshold: 1, evaluationPeriods: 1 });
  box.metricStatusCheckFailed({ period: Duration.minutes(1) }).createAlarm(site.stack, 'Sick', { threshold: 1, evaluationPeriods: 1 });
  const Dimensions = [{ Name: 'AutoScalingGroupName', Value: { Ref: Object.keys(site.template().findResources(GROUP))[0] } }];
  expect(site.all('AWS::CloudWatch::Alarm').map(({ Properties }) => Properties)).toMatchObject([
    { Namespace: 'AWS/AutoScaling', MetricName: 'GroupInServiceInstances', Statistic: 'Minimum', Dimensions },
    { Namespace: 'AWS/EC2', MetricName: 'StatusCheckFailed', Statistic: 'Maximum', Period: 60, Dimensions },
  ]);
});

const disk = (deviceName: string) => ({ deviceName, volume: ec2.BlockDeviceVolume.ebs(8) });

test.each<[object, string]>([
  [{ minCapacity: 2, maxCapacity: 1 }, 'minCapacity 2, desiredCapacity 2 and maxCapacity 1 are out of order'],
  [{ groupName: 'a:b' }, 'groupName "a:b" is not a name'],
  [{ instanceType: 't4g.small' }, 'is not an ec2.InstanceType'],
  [{ instanceType: new ec2.InstanceType('small') }, 'is not an instance type such as t4g.small'],
  [{ fallbackInstanceTypes: [new ec2.InstanceType('m7i.large')] }, 'which is x86_64; the one image needs arm64 types'],
  [{ fallbackInstanceTypes: [new ec2.InstanceType('t4g.small')] }, 'repeats "t4g.small"'],
  [{ launchHook: { timeout: Duration.seconds(10) } }, 'is not whole seconds from 30 to 7200'],
  [{ launchHook: { enabled: false, timeout: Duration.minutes(1) } }, 'launchHook.timeout would be ignored'],
  [{ blockDevices: [disk('/dev/sdf'), disk('/dev/xvdf')] }, 'two volumes have the device "/dev/xvdf"'],
  [{ blockDevices: [disk('/dev/sda1')] }, 'by another name; set rootDeviceName to it'],
  [{ setupSteps: [] }, 'setupSteps would be ignored because it belongs in plan'],
  [{ userData: ec2.UserData.forLinux() }, 'userData would be ignored'],
  [{ dataVolume: {} }, 'dataVolume would be ignored because only a SingleAppliance has it'],
  [{ warmPool: true }, 'for the defaults, give {}'],
  [{ launchHook: false }, 'give { enabled: false }'],
  [{ modules: [{ bind: async () => ({}) }] }, 'modules[0]: bind returned no plan'],
  [{ modules: [class Watchdog {}] }, 'modules[0] Watchdog is not a module; make one with new'],
  [{ machineImage: ec2.MachineImage.latestAmazonLinux2023({ cachedInContext: true }) }, 'is for x86_64, but instanceType is arm64'],
  [{ vpc: undefined, machineImage: undefined, instanceType: undefined }, '3 problems'],
])('refusal %#', (props, message) => {
  expect(() => newSite().group(props)).toThrow(message);
});
