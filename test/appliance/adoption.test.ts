import * as fs from 'fs';
import * as path from 'path';
import { App, CfnResource, Duration, Tags } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { newSite } from './fixture';
import * as appliance from '../../src/appliance';
import { scratch } from '../helpers';

type Site = ReturnType<typeof newSite>;
const GROUP = 'AWS::AutoScaling::AutoScalingGroup';

function saved(content: unknown): string {
  const file = path.join(scratch(), 'deployed.json');
  fs.writeFileSync(file, Buffer.isBuffer(content) || typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

/** The lines of a stack that stay as they are when its group moves onto the library. */
function surround({ stack, vpc }: Site, group: autoscaling.AutoScalingGroup) {
  const database = new ec2.SecurityGroup(stack, 'Database', { vpc });
  group.connections.allowTo(database, ec2.Port.POSTGRES);
  group.connections.allowFrom(ec2.Peer.ipv4('10.0.0.0/16'), ec2.Port.HTTPS);
  group.scaleOnCpuUtilization('Cpu', { targetUtilizationPercent: 60 });
  Tags.of(stack).add('team', 'status');
}

const sendStatement = () =>
  new iam.PolicyStatement({ actions: ['sqs:SendMessage'], resources: ['arn:aws:sqs:eu-west-1:111122223333:status'] });

/** A group as a user of the stock CDK has it. */
function stockTemplate(props: Partial<autoscaling.AutoScalingGroupProps> = {}, hookName: string | undefined = 'booted') {
  const site = newSite();
  const group = new autoscaling.AutoScalingGroup(site.stack, 'Status', {
    ...site.basics,
    requireImdsv2: true,
    minCapacity: 2,
    maxCapacity: 5,
    userData: ec2.UserData.custom(`#!/bin/bash\necho "é ${site.stack.stackId}"`),
    blockDevices: [{ deviceName: '/dev/xvda', volume: autoscaling.BlockDeviceVolume.ebs(40) }],
    terminationPolicies: [autoscaling.TerminationPolicy.OLDEST_INSTANCE],
    ssmSessionPermissions: true,
    ...props,
  });
  group.addToRolePolicy(sendStatement());
  group.addLifecycleHook('Hook', {
    lifecycleHookName: hookName || undefined,
    lifecycleTransition: autoscaling.LifecycleTransition.INSTANCE_LAUNCHING,
  });
  group.addWarmPool({ minSize: 2 });
  surround(site, group);
  return site.template().toJSON();
}

function adopt(template: unknown, props: Partial<appliance.GroupApplianceProps> = {}, id = 'Box') {
  const site = newSite();
  const box = site.group({ adopt: { templateFile: saved(template) }, ...props }, id);
  return { ...site, box, whole: () => (surround(site, box.autoScalingGroup), site.template().toJSON()) };
}

const stock = stockTemplate();
const idsOf = (template: any) => Object.keys(template.Resources).sort();

describe("the stock CDK's group", () => {
  test.each<[string, Partial<autoscaling.AutoScalingGroupProps>]>([
    ['as it comes', {}],
    [
      'with a name, signals and a rolling update',
      {
        autoScalingGroupName: 'status',
        signals: autoscaling.Signals.waitForAll({ timeout: Duration.minutes(5) }),
        updatePolicy: autoscaling.UpdatePolicy.rollingUpdate(),
      },
    ],
    ['with closed egress', { allowAllOutbound: false }],
    ['with a network interface', { associatePublicIpAddress: false }],
  ])('is unchanged %s', (_, props) => {
    const before = stockTemplate(props);
    expect(adopt(before).whole()).toEqual(before);
  });

  test('is unchanged under its old construct id too', () => {
    expect(adopt(stock, {}, 'Status').whole()).toEqual(stock);
  });

  test('changes in what a prop states or the program adds, and in nothing else', () => {
    const site = adopt(stock, { maxCapacity: 7, machineImage: ec2.MachineImage.genericLinux({ 'eu-west-1': 'ami-2' }) });
    site.box.connections.allowFrom(ec2.Peer.ipv4('10.1.0.0/16'), ec2.Port.SSH);
    (site.box.autoScalingGroup.node.defaultChild as CfnResource).addPropertyOverride('TerminationPolicies', ['Default']);
    const expected = structuredClone(stock);
    const propertiesOf = (start: string) => expected.Resources[idsOf(stock).find((id) => id.startsWith(start))!].Properties;
    Object.assign(propertiesOf('StatusASG'), { MaxSize: '7', TerminationPolicies: ['Default'] });
    propertiesOf('StatusLaunchTemplate').LaunchTemplateData.ImageId = 'ami-2';
    propertiesOf('StatusInstanceSecurityGroup').SecurityGroupIngress.push(expect.objectContaining({ CidrIp: '10.1.0.0/16', FromPort: 22 }));
    expect(site.whole()).toEqual(expected);
  });

  test('gets a later grant in a policy of its own', () => {
    const site = adopt(stock);
    site.box.grantPrincipal.addToPrincipalPolicy(new iam.PolicyStatement({ actions: ['sns:Publish'], resources: ['*'] }));
    expect(site.whole()).toMatchObject(stock);
    expect(site.rights()).toEqual(['sns:Publish *']);
  });

  test('is unchanged if the program keeps its grants', () => {
    const site = adopt(stock);
    site.box.role.addToPrincipalPolicy(sendStatement());
    expect(site.whole()).toEqual(stock);
  });

  test('names a construct that has become part of the appliance', () => {
    const site = adopt(stock);
    const role = new iam.Role(site.stack, 'Own', { assumedBy: new iam.AccountRootPrincipal() });
    (role.node.defaultChild as CfnResource).overrideLogicalId(idsOf(stock).find((id) => id.startsWith('StatusInstanceRole'))!);
    expect(site.whole).toThrow('Stack/Own/Resource is now part of the appliance');
  });

  test('is warned of the rights that a plan takes away', () => {
    const warningsWith = (props: Partial<appliance.GroupApplianceProps>) => {
      const site = adopt(stock, { groupName: 'status', plan: {}, ...props });
      site.whole();
      return site.warnings();
    };
    expect(warningsWith({})).toEqual([
      expect.stringContaining('the role loses sqs:SendMessage, AmazonSSMManagedInstanceCore; grant again'),
    ]);
    const managedPolicies = [iam.ManagedPolicy.fromAwsManagedPolicyName('AmazonSSMManagedInstanceCore')];
    expect(warningsWith({ plan: { policyStatements: [sendStatement()] }, managedPolicies })).toEqual([]);
  });

  test('answers a hook that CloudFormation has named, without naming it', () => {
    const site = adopt(stockTemplate({}, ''), { groupName: 'status', plan: {}, launchHook: { name: 'Stack-Hook-AB12' } });
    site.whole();
    expect(site.userData()).toContain("KEELSON_HOOK='Stack-Hook-AB12'");
    expect(site.only('AWS::AutoScaling::LifecycleHook').LifecycleHookName).toBeUndefined();
  });

  test('is not let lose a rule or a scaling policy', () => {
    const { template } = adopt(stock);
    expect(template).toThrow(
      /the deployed AWS::AutoScaling::ScalingPolicy StatusScalingPolicyCpu\w+ would be deleted; declare it as before/,
    );
    expect(template).toThrow('the deployed AWS::EC2::SecurityGroupIngress');
  });

  test('takes a plan with the same resources, the same hook and a tighter policy', () => {
    const site = adopt(stock, { groupName: 'Stack-StatusASG-AB12', plan: {} });
    const after = site.whole();
    const isPolicy = (id: string) => id.includes('DefaultPolicy');
    expect(idsOf(after).filter((id) => !isPolicy(id))).toEqual(idsOf(stock).filter((id) => !isPolicy(id)));
    const [{ Properties, UpdatePolicy }] = site.all(GROUP);
    expect(Properties).toMatchObject({ MinSize: '2', MaxSize: '5', TerminationPolicies: ['OldestInstance'] });
    expect([Properties.AutoScalingGroupName, Properties.LifecycleHookSpecificationList]).toEqual([undefined, undefined]);
    expect(UpdatePolicy.AutoScalingInstanceRefresh).toBeDefined();
    expect(site.only('AWS::AutoScaling::LifecycleHook')).toMatchObject({ LifecycleHookName: 'booted', DefaultResult: 'ABANDON' });
    expect(site.userData()).toContain("KEELSON_GROUP='Stack-StatusASG-AB12'\nKEELSON_HOOK='booted'\n");
    expect(site.only('AWS::EC2::LaunchTemplate').LaunchTemplateData.BlockDeviceMappings).toEqual([
      { DeviceName: '/dev/xvda', Ebs: { VolumeSize: 40, Encrypted: true } },
    ]);
    expect(site.all('AWS::IAM::Policy')).toHaveLength(1);
    expect(site.rights().map((right) => right.split(' ')[0])).toEqual([
      'autoscaling:CompleteLifecycleAction',
      'autoscaling:SetInstanceHealth',
    ]);
    expect(site.only('AWS::IAM::Role').ManagedPolicyArns).toBeUndefined();
    expect(site.only('AWS::EC2::SecurityGroup').GroupDescription).toBe('Stack/Status/InstanceSecurityGroup');
  });
});

describe('the props for the network, the boundary and termination', () => {
  const launchData = (site: Site) => site.only('AWS::EC2::LaunchTemplate').LaunchTemplateData;
  const resourceId = (template: any, start: string) => idsOf(template).find((id) => id.startsWith(start))!;
  const ownGroup = { 'Fn::GetAtt': [resourceId(stock, 'StatusInstanceSecurityGroup'), 'GroupId'] };
  const egressOf = (template: any) => template.Resources[ownGroup['Fn::GetAtt'][0]].Properties.SecurityGroupEgress;
  const imported = (site: Site) => ec2.SecurityGroup.fromSecurityGroupId(site.stack, 'Shared', 'sg-0a');

  test('change nothing if they state what is deployed', () => {
    const props = { allowAllOutbound: false, associatePublicIpAddress: false };
    const before = stockTemplate(props);
    expect(adopt(before, { ...props, terminationPolicies: [autoscaling.TerminationPolicy.OLDEST_INSTANCE] }).whole()).toEqual(before);
  });

  test('replace the deployed policies and boundary', () => {
    const managedPolicyArn = 'arn:aws:iam::111122223333:policy/limit';
    const permissionsBoundary = iam.ManagedPolicy.fromManagedPolicyArn(newSite().stack, 'Limit', managedPolicyArn);
    const site = adopt(stock, { permissionsBoundary, terminationPolicies: [autoscaling.TerminationPolicy.NEWEST_INSTANCE] });
    expect(idsOf(site.whole())).toEqual(idsOf(stock));
    expect(site.only(GROUP).TerminationPolicies).toEqual(['NewestInstance']);
    expect(site.only('AWS::IAM::Role').PermissionsBoundary).toBe(managedPolicyArn);
  });

  test('close an open group, and open a closed one', () => {
    const closed = adopt(stock, { allowAllOutbound: false });
    closed.box.connections.allowToAnyIpv4(ec2.Port.HTTPS);
    expect(egressOf(closed.whole())).toMatchObject([{ CidrIp: '0.0.0.0/0', IpProtocol: 'tcp', FromPort: 443 }]);

    const before = structuredClone(stockTemplate({ allowAllOutbound: false }));
    delete before.Resources[idsOf(before).find((id) => before.Resources[id].Type === 'AWS::EC2::SecurityGroupEgress')!];
    before.Resources[ownGroup['Fn::GetAtt'][0]].Properties.SecurityGroupEgress = [{ CidrIp: '10.0.0.0/8', IpProtocol: '-1' }];
    expect(egressOf(adopt(before, { allowAllOutbound: true }).whole())).toMatchObject([{ CidrIp: '10.0.0.0/8' }, { CidrIp: '0.0.0.0/0' }]);
  });

  test('move the groups into the interface that an address needs', () => {
    const site = adopt(stock, { associatePublicIpAddress: false });
    site.whole();
    expect(launchData(site).SecurityGroupIds).toBeUndefined();
    expect(launchData(site).NetworkInterfaces).toEqual([{ DeviceIndex: 0, AssociatePublicIpAddress: false, Groups: [ownGroup] }]);
  });

  test('put an added group into the deployed interface', () => {
    const site = adopt(stockTemplate({ associatePublicIpAddress: false }));
    site.box.connections.addSecurityGroup(imported(site));
    site.whole();
    expect(launchData(site).SecurityGroupIds).toBeUndefined();
    expect(launchData(site).NetworkInterfaces).toEqual([{ DeviceIndex: 0, AssociatePublicIpAddress: false, Groups: [ownGroup, 'sg-0a'] }]);
  });

  test('judge an address by the deployed subnets, and refuse it for several interfaces', () => {
    expect(() => adopt(stock, { associatePublicIpAddress: true })).toThrow('the subnet Stack/Vpc/PrivateSubnet1 is not public');
    const two = structuredClone(stockTemplate({ associatePublicIpAddress: false }));
    two.Resources[resourceId(two, 'StatusLaunchTemplate')].Properties.LaunchTemplateData.NetworkInterfaces.push({ DeviceIndex: 1 });
    expect(() => adopt(two, { associatePublicIpAddress: false })).toThrow('does not have just one network interface');
  });

  describe.each<[string, (site: Site) => ec2.ISecurityGroup, string]>([
    ['imported', imported, "list the instances' groups in securityGroups"],
    ['in the stack', ({ stack, vpc }) => new ec2.SecurityGroup(stack, 'Shared', { vpc }), 'is now part of the appliance'],
  ])('for a security group that is %s', (_, groupIn, refusal) => {
    const old = newSite();
    new autoscaling.AutoScalingGroup(old.stack, 'Status', { ...old.basics, requireImdsv2: true, securityGroup: groupIn(old) });
    const before = old.template().toJSON();

    test('securityGroups leaves the template unchanged', () => {
      const site = newSite();
      site.group({ adopt: { templateFile: saved(before) }, securityGroups: [groupIn(site)] });
      expect(site.template().toJSON()).toEqual(before);
    });

    test('it is not made a second time', () => {
      const site = newSite();
      groupIn(site);
      expect(() => site.group({ adopt: { templateFile: saved(before) } }) && site.template()).toThrow(refusal);
    });
  });

  test('do not let other securityGroups delete the deployed one', () => {
    const site = newSite();
    site.group({ adopt: { templateFile: saved(stock) }, securityGroups: [imported(site)] });
    expect(site.template).toThrow(/the deployed AWS::EC2::SecurityGroup StatusInstanceSecurityGroup\w+ would be deleted/);
  });
});

describe('a template that was written by hand', () => {
  const Resources = {
    Role: {
      Type: 'AWS::IAM::Role',
      Properties: {
        RoleName: 'status',
        Path: '/boxes/',
        AssumeRolePolicyDocument: {
          Statement: { Effect: 'Allow', Principal: { Service: ['ec2.amazonaws.com'] }, Action: ['sts:AssumeRole'] },
        },
        Policies: [{ PolicyName: 'own', PolicyDocument: { Statement: [{ Effect: 'Allow', Action: 'sqs:SendMessage', Resource: '*' }] } }],
      },
    },
    Profile: { Type: 'AWS::IAM::InstanceProfile', Properties: { InstanceProfileName: 'status', Roles: [{ Ref: 'Role' }] } },
    Firewall: {
      Type: 'AWS::EC2::SecurityGroup',
      Properties: {
        GroupName: 'status',
        GroupDescription: 'the status page',
        VpcId: 'vpc-0a1b2c3d4e5f60718',
        SecurityGroupIngress: [{ IpProtocol: 'tcp', FromPort: '443', ToPort: '443', CidrIp: '0.0.0.0/0' }],
      },
    },
    Launch: {
      Type: 'AWS::EC2::LaunchTemplate',
      Properties: {
        LaunchTemplateName: 'status',
        LaunchTemplateData: {
          ImageId: 'ami-0123456789abcdef0',
          IamInstanceProfile: { Name: { Ref: 'Profile' } },
          SecurityGroupIds: [{ Ref: 'Firewall' }, 'sg-0123456789abcdef0'],
          MetadataOptions: { HttpTokens: 'required', HttpPutResponseHopLimit: 2 },
          UserData: { 'Fn::Base64': { 'Fn::Sub': '#!/bin/sh\necho ${AWS::Region} ${!HOME}\n' } },
        },
      },
    },
    Fleet: {
      Type: GROUP,
      DeletionPolicy: 'Retain',
      Properties: {
        AutoScalingGroupName: 'status',
        MinSize: 0,
        MaxSize: 3,
        VPCZoneIdentifier: ['subnet-0a1b2c3d4e5f60004'],
        MixedInstancesPolicy: {
          LaunchTemplate: {
            LaunchTemplateSpecification: { LaunchTemplateId: { Ref: 'Launch' }, Version: '3' },
            Overrides: [{ InstanceType: 't4g.small' }, { InstanceType: 't4g.medium' }],
          },
        },
        LifecycleHookSpecificationList: [
          { LifecycleHookName: 'drain', LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING' },
          { LifecycleHookName: 'up', LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING', DefaultResult: 'CONTINUE' },
        ],
      },
    },
  };
  const openToWorld = [ec2.Port.HTTPS];
  const text = JSON.stringify({ Resources }, null, 2);

  test.each<[string, unknown]>([
    ['as it is', text],
    ['as the AWS CLI prints it', { TemplateBody: { Resources }, StagesAvailable: ['Original'] }],
    ['as the API returns it', { TemplateBody: text }],
    ['as PowerShell saves it', Buffer.from(`\uFEFF${text.replace(/\n/g, '\r\n')}`, 'utf16le')],
  ])('is unchanged, %s', (_, content) => {
    expect(adopt(content, { openToWorld }).template().toJSON().Resources).toEqual(Resources);
  });

  test('is held to the rules', () => {
    expect(adopt(text.replace('sqs:SendMessage', '*')).template).toThrow(/allows "\*"[^]*opens tcp 443 to 0.0.0.0\/0/);
  });

  test('keeps its names, types and hooks under a plan, and follows the new version', () => {
    const site = adopt(text, { openToWorld, plan: {} });
    const { Role, Fleet, Launch, Firewall, Profile } = site.template().toJSON().Resources;
    expect([Firewall, Profile]).toEqual([Resources.Firewall, Resources.Profile]);
    expect(Role.Properties).toEqual({ ...Resources.Role.Properties, Policies: undefined });
    expect(Launch.Properties).toMatchObject({
      LaunchTemplateName: 'status',
      LaunchTemplateData: { MetadataOptions: { HttpPutResponseHopLimit: 2 } },
    });
    expect(Fleet.DeletionPolicy).toBe('Retain');
    expect(Fleet.Properties.LifecycleHookSpecificationList).toMatchObject([
      { LifecycleHookName: 'drain' },
      { LifecycleHookName: 'up', DefaultResult: 'ABANDON' },
    ]);
    expect(Fleet.Properties.MixedInstancesPolicy.LaunchTemplate).toEqual({
      LaunchTemplateSpecification: { LaunchTemplateId: { Ref: 'Launch' }, Version: { 'Fn::GetAtt': ['Launch', 'LatestVersionNumber'] } },
      Overrides: Resources.Fleet.Properties.MixedInstancesPolicy.LaunchTemplate.Overrides,
    });
  });

  test.each<[unknown, object, string]>([
    ['Resources:\n  A: {}', {}, 'is not JSON'],
    ['null', {}, 'has no Resources'],
    [{ Resources: {} }, {}, 'has no Auto Scaling group'],
    [{ Resources: { ...Resources, Second: Resources.Fleet } }, {}, 'has the groups Fleet, Second; set adopt.logicalId'],
    [{ Resources: { ...Resources, Role: undefined } }, {}, 'has no AWS::IAM::Role that Profile refers to'],
    [text.replace('required', 'optional'), {}, 'Launch allows IMDSv1'],
    [text, { groupName: 'other' }, 'groupName "other" would replace the group'],
    [text, { instanceType: new ec2.InstanceType('t4g.large') }, 'instanceType would be ignored'],
    [
      JSON.stringify({ Resources: { ...Resources, Second: Resources.Firewall } }).replace('"sg-0123456789abcdef0"', '{"Ref":"Second"}'),
      { allowAllOutbound: false },
      'the instances also have Second, which lets all traffic out',
    ],
    [text, { warmPool: {} }, 'warmPool would be ignored'],
    [text.replace('vpc-0a1b', 'vpc-ffff'), { openToWorld }, 'but the group is in "vpc-ffff'],
    [stock, { plan: {} }, 'set groupName to the physical id of StatusASG'],
    [stockTemplate({}, ''), { plan: {}, groupName: 'a' }, 'set launchHook.name to its physical id'],
    [text, { plan: {}, launchHook: { enabled: false } }, 'has a launch hook that the plan would never answer'],
    [{ Resources: { ...Resources, Other: Resources.Profile } }, { plan: {} }, 'Other shares the role Role'],
  ])('refusal %#', (template, props, message) => {
    expect(() => adopt(template, props).template()).toThrow(message);
  });
});

test('a launch configuration is refused with the way out', () => {
  const site = newSite(new App({ outdir: scratch() }));
  new autoscaling.AutoScalingGroup(site.stack, 'Old', site.basics);
  expect(() => adopt(site.template().toJSON())).toThrow('from a launch configuration; move it to a launch template');
});
