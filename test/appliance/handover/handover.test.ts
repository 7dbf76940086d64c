import { Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as kms from 'aws-cdk-lib/aws-kms';
import { Handover } from '../../../src/appliance/handover/handover';

function resourcesOf(volume?: { volumeId: string; deviceName: string }): Record<string, any> {
  const stack = new Stack();
  new Handover(stack, 'Handover', {
    instanceId: new ec2.CfnInstance(stack, 'Instance', { imageId: 'ami-0123456789abcdef0' }).ref,
    roleTag: { key: 'role', value: 'builder' },
    encryptionKeys: [kms.Alias.fromAliasName(stack, 'Key', 'alias/disks')],
    volume,
  });
  return Template.fromStack(stack).toJSON().Resources;
}

const VOLUME = { volumeId: 'vol-0123456789abcdef0', deviceName: '/dev/sdf' };

test('logical ids and types are a stored format', () => {
  expect(Object.entries(resourcesOf(VOLUME)).map(([id, { Type }]) => `${id} ${Type}`)).toMatchInlineSnapshot(`
   [
     "Instance AWS::EC2::Instance",
     "HandoverLogs4505F34B AWS::Logs::LogGroup",
     "HandoverRole51F18474 AWS::IAM::Role",
     "HandoverRoleDefaultPolicyE70ED7C9 AWS::IAM::Policy",
     "HandoverFunction1FCA0FD5 AWS::Lambda::Function",
     "HandoverReadiness22771FE5 Custom::KeelsonReadiness",
     "HandoverAttachment45A4B257 Custom::KeelsonVolumeAttachment",
     "HandoverVolumePolicy5BFABDC5 AWS::IAM::Policy",
   ]
  `);
});

test('the policy comes before the attachment, and that before the readiness', () => {
  const resources = Object.entries(resourcesOf(VOLUME));
  const find = (name: string) => resources.find(([id]) => id.startsWith(`Handover${name}`))!;
  expect(find('Attachment')[1].DependsOn).toEqual([find('VolumePolicy')[0]]);
  expect(find('Readiness')[1].DependsOn).toEqual([find('Attachment')[0]]);
});

test('without a volume, the function may only read instances and remove a tag', () => {
  const statements = Object.values(resourcesOf()).flatMap(({ Properties }) => Properties.PolicyDocument?.Statement ?? []);
  const actions = statements.flatMap(({ Action }) => Action).filter((action) => !action.startsWith('logs:'));
  expect(actions).toEqual(['ec2:DescribeInstances', 'ec2:DeleteTags']);
});
