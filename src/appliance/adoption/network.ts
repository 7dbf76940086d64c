import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { IConstruct } from 'constructs';
import { Deployed, Part } from './deployed';
import { isSame, join, mergeProperties } from './merge';
import { Data } from '../../common/objects';
import { Problems } from '../../common/problems';
import { GroupApplianceProps } from '../group-props';
import { allowsAllTraffic } from '../network/egress';
import { groupIdsIn } from '../network/security-groups';
import { referencesIn } from '../template';

/** The subnets of the VPC that the deployed group names. */
export function deployedSubnets(scope: IConstruct, { group }: Deployed, vpc: ec2.IVpc): ec2.ISubnet[] {
  const ids = [group.properties.VPCZoneIdentifier ?? []].flat();
  const subnets = [...vpc.publicSubnets, ...vpc.privateSubnets, ...vpc.isolatedSubnets];
  return subnets.filter(({ subnetId }) => ids.some((id) => isSame(id, Stack.of(scope).resolve(subnetId))));
}

/** The props speak of one network interface. */
export function checkInterfaces(problems: Problems, { launchTemplate }: Deployed, props: GroupApplianceProps): void {
  const { NetworkInterfaces } = launchTemplate.properties.LaunchTemplateData;
  if (NetworkInterfaces === undefined || NetworkInterfaces.length <= 1) return;
  problems.ignored(
    { associatePublicIpAddress: props.associatePublicIpAddress, securityGroups: props.securityGroups },
    `${launchTemplate.id} does not have just one network interface; edit its interfaces in adopt.templateFile`,
  );
}

/** The members of the launch template's data that give an instance its groups and its address, where they change. */
export function networkData(deployed: Data, ours: Data, { securityGroups, associatePublicIpAddress }: GroupApplianceProps): Data {
  const ourIds = groupIdsIn(ours) as unknown[];
  // The appliance's own group is a deployed one, and comes first.
  const [, ...added] = ourIds;
  if (!securityGroups && added.length === 0 && associatePublicIpAddress == null) return {};

  const deployedIds = groupIdsIn(deployed);
  const keptIds = Array.isArray(deployedIds) ? join(deployedIds, added) : deployedIds;
  const ids = securityGroups ? ourIds : keptIds;
  const [first, ...others] = [deployed.NetworkInterfaces ?? []].flat();
  if (!first && associatePublicIpAddress == null) return { SecurityGroupIds: ids };
  // EC2 refuses groups beside an interface.
  const address = associatePublicIpAddress ?? first.AssociatePublicIpAddress;
  const primary = { DeviceIndex: 0, ...first, AssociatePublicIpAddress: address, Groups: ids };
  return { SecurityGroupIds: undefined, NetworkInterfaces: [primary, ...others] };
}

/** The appliance can close only its own group, and an instance may send whatever any of its groups allows. */
export function checkOtherGroups(problems: Problems, deployed: Deployed, { allowAllOutbound }: GroupApplianceProps): void {
  if (allowAllOutbound !== false || !deployed.securityGroup) return;
  const others = deployed.securityGroups.filter((group) => group !== deployed.securityGroup);
  for (const { id } of others.filter((group) => allowsAllOutbound(deployed, group))) {
    problems.add(
      `allowAllOutbound is false, but the instances also have ${id}, which lets all traffic out; close it, deploy, and save the template again`,
    );
  }
}

export function allowsAllOutbound({ all }: Deployed, securityGroup: Part): boolean {
  const separate = all.filter(
    ({ resource, properties }) =>
      resource.Type === 'AWS::EC2::SecurityGroupEgress' && referencesIn(properties.GroupId).includes(securityGroup.id),
  );
  const inline = egressOf(securityGroup.properties);
  return inline.length + separate.length === 0 || inline.some(allowsAllTraffic);
}

/** The deployed security group with the program's rules, opened or closed as `allowAllOutbound` states. */
export function securityGroupProperties(deployed: Data, ours: Data, allowAll: { deployed?: boolean; stated?: boolean }): Data {
  if (!allowAll.deployed) return mergeProperties(deployed, ours, []);
  if (allowAll.stated !== false) return mergeProperties(deployed, { ...ours, SecurityGroupEgress: undefined }, []);
  const narrow = egressOf(deployed).filter((rule) => !allowsAllTraffic(rule));
  // With no rule left, ours are needed whole: the CDK's stand-in is what keeps the group closed.
  return mergeProperties({ ...deployed, SecurityGroupEgress: narrow }, ours, narrow.length === 0 ? ['SecurityGroupEgress'] : []);
}

function egressOf({ SecurityGroupEgress }: Data): Data[] {
  return [SecurityGroupEgress ?? []].flat();
}
