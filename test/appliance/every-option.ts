import { App, Size, Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as appliance from '../../src/appliance';

/** Two stacks whose appliances use the options for the network, the boundary, termination, hibernation and rollback. */
export function addEveryOption(app: App): void {
  const network = new Stack(app, 'Network');
  const vpc = new ec2.Vpc(network, 'Vpc');
  const shared = new ec2.SecurityGroup(network, 'Shared', { vpc, allowAllOutbound: false });
  shared.connections.allowToAnyIpv4(ec2.Port.HTTPS);

  const stack = new Stack(app, 'Boxes');
  const statements = [new iam.PolicyStatement({ actions: ['autoscaling:*', 'ec2:*', 'logs:*', 's3:GetObject'], resources: ['*'] })];
  const basics = {
    vpc,
    instanceType: new ec2.InstanceType('m7g.large'),
    machineImage: ec2.MachineImage.genericLinux({ 'eu-west-1': 'ami-0123456789abcdef0' }),
    permissionsBoundary: new iam.ManagedPolicy(stack, 'Boundary', { statements }),
  };
  const api = new ec2.InterfaceVpcEndpoint(stack, 'Ec2', { vpc, service: ec2.InterfaceVpcEndpointAwsService.EC2 });
  const target = new appliance.SingleAppliance(stack, 'Target', {
    ...basics,
    associatePublicIpAddress: false,
    allowAllOutbound: false,
    immutableLaunchTemplate: true,
    dataVolume: { size: Size.gibibytes(10) },
    plan: { connectsTo: [{ peer: api, port: ec2.Port.HTTPS }] },
  });
  const proxy = new appliance.GroupAppliance(stack, 'Proxy', {
    ...basics,
    securityGroups: [shared],
    modules: [new appliance.WakeProxyModule({ routes: [{ listenPort: 1234, target }] })],
    warmPool: { poolState: autoscaling.PoolState.HIBERNATED },
    blockDevices: [{ deviceName: '/dev/xvda', volume: ec2.BlockDeviceVolume.ebs(16) }],
    terminationPolicies: [autoscaling.TerminationPolicy.OLDEST_LAUNCH_TEMPLATE, autoscaling.TerminationPolicy.DEFAULT],
  });
  new appliance.Front(stack, 'Front', { vpc }).addListener({ port: 1234, appliance: proxy, allowFrom: [ec2.Peer.ipv4('10.0.0.0/16')] });

  const open = { ...basics, vpcSubnets: { subnetType: ec2.SubnetType.PUBLIC }, associatePublicIpAddress: true };
  new appliance.GroupAppliance(stack, 'PublicGroup', open);
  new appliance.SingleAppliance(stack, 'PublicSingle', open);
}
