import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { ApplianceOptions } from './appliance-props';
import { checkPublicAddress, checkSecurityGroups } from './network/network-checks';
import { otherEnvironment } from './placement';
import { composePlan, Plan } from './plan/compose';
import { deviceName, having, known } from './plan/formats';
import { GroupContext } from './plan/module';
import { bindingFor } from './plan/module-spelling';
import { PLAN_MEMBERS } from './plan/plan-checks';
import { imageProblem, managedPolicyProblem, worldProblem } from './rules';
import { boolean, integer, matching, struct } from '../common/formats';
import { pick } from '../common/objects';
import { Format, Problems, show } from '../common/problems';

export const DEFAULT_ROOT_DEVICE = '/dev/xvda';

export const instanceType: Format = (value) =>
  having('architecture', 'an ec2.InstanceType')(value) ??
  known(matching(/^[a-z][a-z\d-]*\.[a-z\d-]+$/, 'an instance type such as t4g.small'))(String(value));

const managedPolicy: Format = having('managedPolicyArn', 'a managed policy');

/** What a user of the CDK's own constructs would write. Other unknown props pass, as a subclass may hand on its own. */
const STOCK_PROPS = ['userData', 'init', 'role', 'keyName', 'keyPair', 'launchTemplate', 'ssmSessionPermissions'];

/** What differs between the kinds of appliance. */
interface Kind {
  /** How long a boot is waited for, and the remedy for a step that may take longer. */
  readonly patience?: { readonly seconds: number; readonly remedy: string };
  readonly group?: GroupContext;
  /** EBS volumes that are not in `blockDevices`. */
  readonly otherDevices?: string[];
  /** Where an instance may run, as far as that is known. It needs a usable `vpc`. */
  subnets(): ec2.ISubnet[];
}

/** Checks the props that every appliance has, and composes its plan. */
export function checkAppliance(scope: Construct, problems: Problems, props: ApplianceOptions, kind: Kind): Plan {
  const { patience, group, otherDevices = [] } = kind;
  problems.ignored(pick(props, PLAN_MEMBERS), 'it belongs in plan');
  problems.ignored(pick(props, STOCK_PROPS), 'an appliance derives it from its plan');
  problems.ignored(pick(props, ['securityGroup']), 'the prop is securityGroups, which takes a list');
  const placed = [
    problems.require('vpc', props.vpc, having('selectSubnets', 'a VPC')),
    problems.check('associatePublicIpAddress', props.associatePublicIpAddress, boolean),
  ];
  if (placed.every(Boolean) && props.associatePublicIpAddress) checkPublicAddress(problems, props.vpc, kind.subnets());
  problems.check('permissionsBoundary', props.permissionsBoundary, managedPolicy);
  problems.check('metadataHopLimit', props.metadataHopLimit, integer(1, 64));
  const typed = problems.require('instanceType', props.instanceType, instanceType);
  const architecture = typed ? props.instanceType.architecture : undefined;
  checkImage(scope, problems, props.machineImage, architecture);
  if (problems.checkEach('managedPolicies', props.managedPolicies, managedPolicy)) {
    for (const policy of props.managedPolicies ?? []) {
      const problem = managedPolicyProblem(Stack.of(scope).resolve(policy.managedPolicyArn));
      if (problem) problems.add(`managedPolicies: ${problem}`);
    }
  }
  const deviceNames = checkDevices(problems, props, otherDevices);
  const context = {
    architecture: architecture ?? ec2.InstanceArchitecture.X86_64,
    deviceNames,
    group,
    _associatePublicIpAddress: props.associatePublicIpAddress,
  };
  const plan = bindingFor(scope, () => composePlan(problems, props, context));
  checkSecurityGroups(scope, problems, props, plan);
  checkConnections(scope, problems, plan, props.openToWorld);
  for (const { name, timeout } of [...plan.setupSteps, ...plan.inServiceSteps, ...plan.readyChecks, ...plan.afterReadySteps]) {
    if (patience && timeout && timeout.toSeconds() > patience.seconds) {
      problems.add(
        `the step ${show(name)} may take ${show(timeout)}, but the boot is waited for ${patience.seconds} seconds; ${patience.remedy}`,
      );
    }
  }
  return plan;
}

function checkConnections(scope: Construct, problems: Problems, plan: Plan, openToWorld?: ec2.Port[]): void {
  for (const { peer } of plan.connectsTo) {
    const elsewhere = otherEnvironment(scope, peer);
    if (elsewhere) problems.add(`the plan connects to ${show(peer)}, which is in ${elsewhere}; put both in one account and region`);
  }
  if (!problems.checkEach('openToWorld', openToWorld, having('toRuleJson', 'an ec2.Port'))) return;
  const acknowledged = (openToWorld ?? []).map((port) => port.toRuleJson());
  for (const { peer, port } of plan.ingress) {
    const { cidrIp: CidrIp, cidrIpv6: CidrIpv6 } = (peer as Partial<ec2.IPeer>).toIngressRuleConfig?.() ?? {};
    const { ipProtocol: IpProtocol, fromPort: FromPort, toPort: ToPort } = port.toRuleJson();
    const problem = worldProblem({ CidrIp, CidrIpv6, IpProtocol, FromPort, ToPort }, acknowledged);
    if (problem) problems.add(`the plan's ingress ${problem}`);
  }
}

function checkImage(scope: Construct, problems: Problems, machineImage: ec2.IMachineImage, architecture?: string): void {
  if (!problems.require('machineImage', machineImage, having('getImage', 'a machine image'))) return;
  // An image may add a construct of a fixed id to its scope, and the launch template will ask again.
  const trial = new Construct(scope, 'ImageTrial');
  const { imageId, osType } = machineImage.getImage(trial);
  const problem =
    osType === ec2.OperatingSystemType.WINDOWS
      ? 'is Windows; choose a Linux image with systemd'
      : imageProblem(Stack.of(scope).resolve(imageId));
  scope.node.tryRemoveChild(trial.node.id);
  if (problem) problems.add(`machineImage ${problem}`);
  // Before a parameter is looked up, its name stands in for the id.
  const builtFor = /^dummy-value-for-.*\b(x86_64|arm64)\b/.exec(imageId)?.[1];
  if (architecture && builtFor && builtFor !== architecture) {
    problems.add(`machineImage is for ${builtFor}, but instanceType is ${architecture}; set the image's cpuType`);
  }
}

/** Returns the names of the EBS volumes beside the root. */
function checkDevices(problems: Problems, { blockDevices, rootDeviceName }: ApplianceOptions, otherDevices: string[]): string[] {
  problems.check('rootDeviceName', rootDeviceName, deviceName);
  const root = rootDeviceName ?? DEFAULT_ROOT_DEVICE;
  const devices = problems.checkEach('blockDevices', blockDevices, struct) ? (blockDevices ?? []) : [];
  devices.forEach(({ deviceName: name, volume }, index) => {
    problems.require(`blockDevices[${index}].deviceName`, name, deviceName);
    problems.require(`blockDevices[${index}].volume`, volume, struct);
    if (volume?.ebsDevice?.encrypted === false) problems.add(`blockDevices[${index}] is not encrypted; leave out "encrypted"`);
  });

  // EC2 takes /dev/sdf and /dev/xvdf for one device.
  const slot = (name: string) => String(name).replace('/dev/xvd', '/dev/sd').replace(/\d$/, '');
  const others = [...devices.map((device) => device.deviceName), ...otherDevices];
  if (!others.includes(root)) others.unshift(root);
  others.forEach((name, index) => {
    const earlier = others.slice(0, index).find((other) => slot(other) === slot(name));
    if (earlier === root && name !== root) {
      problems.add(`${show(name)} is the root's device, ${show(root)}, by another name; set rootDeviceName to it`);
    } else if (earlier) {
      problems.add(`two volumes have the device ${show(name)}; give each its own`);
    }
  });
  const ebs = devices
    .filter(({ volume, mappingEnabled }) => volume?.ebsDevice && mappingEnabled !== false)
    .map((device) => device.deviceName);
  return [...ebs, ...otherDevices].filter((name) => name !== root);
}
