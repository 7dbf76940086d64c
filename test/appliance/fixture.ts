import { App, Stack } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { newApp } from '../../examples/stacks/app';
import * as appliance from '../../src/appliance';
import { scratch } from '../helpers';

// The CDK prints each warning at synth. Tests read them with `warnings`.
jest.spyOn(console, 'error').mockReturnValue();

export const ENV = { account: '111122223333', region: 'eu-west-1' };
export const IMAGE = ec2.MachineImage.genericLinux({ 'eu-west-1': 'ami-0123456789abcdef0' });

export function newSite(app: App = newApp(scratch()), id = 'Stack') {
  const stack = new Stack(app, id, { env: ENV });
  const vpc = ec2.Vpc.fromVpcAttributes(stack, 'Vpc', {
    vpcId: 'vpc-0a1b2c3d4e5f60718',
    vpcCidrBlock: '10.0.0.0/16',
    availabilityZones: ['eu-west-1a', 'eu-west-1b'],
    privateSubnetIds: ['subnet-0a1b2c3d4e5f60003', 'subnet-0a1b2c3d4e5f60004'],
    privateSubnetRouteTableIds: ['rtb-0a1b2c3d4e5f60003', 'rtb-0a1b2c3d4e5f60004'],
  });
  const basics = { vpc, instanceType: new ec2.InstanceType('t4g.small'), machineImage: IMAGE };
  const template = () => Template.fromStack(stack);
  const all = (type: string) => Object.values(template().findResources(type));
  return {
    app,
    stack,
    vpc,
    basics,
    group: (props: Partial<appliance.GroupApplianceProps> = {}, name = 'Box') =>
      new appliance.GroupAppliance(stack, name, { ...basics, ...props }),
    single: (props: Partial<appliance.SingleApplianceProps> = {}, name = 'Box') =>
      new appliance.SingleAppliance(stack, name, { ...basics, ...props }),
    template,
    all,
    /** The properties of the first resource of a type. */
    only: (type: string) => all(type)[0].Properties,
    warnings: () =>
      Annotations.fromStack(stack)
        .findWarning('*', Match.anyValue())
        .map(({ entry }) => String(entry.data)),
    /** What the instance's role may do, as `action resource`. */
    rights: () =>
      Object.entries(template().findResources('AWS::IAM::Policy'))
        .filter(([logicalId]) => logicalId.startsWith('BoxRole'))
        .flatMap(([, policy]) => policy.Properties.PolicyDocument.Statement)
        .flatMap(({ Action, Resource }) => [Action].flat().flatMap((action) => [Resource].flat().map((arn) => `${action} ${flat(arn)}`)))
        .sort(),
    userData: () => flat(all('AWS::EC2::LaunchTemplate')[0].Properties.LaunchTemplateData.UserData['Fn::Base64']),
  };
}

const PSEUDO: Record<string, string> = { 'AWS::Partition': 'aws', 'AWS::Region': ENV.region, 'AWS::AccountId': ENV.account };

function flat(value: any): string {
  if (typeof value === 'string') return value;
  return value['Fn::Join'] ? value['Fn::Join'][1].map(flat).join('') : (PSEUDO[value.Ref] ?? `<${value.Ref ?? value['Fn::GetAtt']}>`);
}
