import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { definitionOf, takesRules } from './security-groups';
import { boolean } from '../../common/formats';
import { Format, Problems } from '../../common/problems';
import { ApplianceOptions } from '../appliance-props';
import { areDifferentVpcs, isAmong, otherEnvironment } from '../placement';
import { Plan } from '../plan/compose';
import { having } from '../plan/formats';

/** Checks the props that say which security groups an instance has. */
export function checkSecurityGroups(scope: Construct, problems: Problems, props: ApplianceOptions, plan: Plan): void {
  const { securityGroups, allowAllOutbound, openToWorld, vpc } = props;
  problems.check('allowAllOutbound', allowAllOutbound, boolean);
  if (securityGroups == null) return;
  problems.ignored({ allowAllOutbound }, 'the appliance makes no security group; set it on those in securityGroups');
  if (!problems.checkEach('securityGroups', securityGroups, usableGroup(scope, vpc))) return;
  if (securityGroups.length === 0) {
    problems.add('securityGroups is empty; give at least one, or leave it out for the appliance to make its own');
    return;
  }
  if (new Set(securityGroups).size < securityGroups.length) problems.add('securityGroups repeats a group; list each once');
  if (securityGroups.some(takesRules)) return;
  problems.ignored(
    { openToWorld: openToWorld?.[0], "the plan's ingress": plan.ingress[0] },
    'securityGroups are imported with mutable: false; make one mutable, or keep the rules where they are defined',
  );
}

function usableGroup(scope: Construct, vpc?: ec2.IVpc): Format {
  return (group: ec2.ISecurityGroup) => {
    const problem = having('addIngressRule', 'a security group; import an id with SecurityGroup.fromSecurityGroupId')(group);
    if (problem) return problem;
    const elsewhere = otherEnvironment(scope, group);
    if (elsewhere) return `is in ${elsewhere}; give a group of the appliance's VPC`;
    const vpcId = definitionOf(group)?.vpcId;
    return vpcId && vpc?.vpcId && areDifferentVpcs(vpcId, vpc.vpcId) ? "is in another VPC; give a group of the appliance's" : undefined;
  };
}

/** A public address is of use only behind an internet gateway. A subnet that the VPC does not list may be public. */
export function checkPublicAddress(problems: Problems, vpc: ec2.IVpc, subnets: ec2.ISubnet[]): void {
  const closed = subnets.find((subnet) => isAmong(subnet, [...vpc.privateSubnets, ...vpc.isolatedSubnets]));
  if (!closed) return;
  problems.add(
    `associatePublicIpAddress is true, but the subnet ${closed.node.path} is not public; set vpcSubnets to { subnetType: SubnetType.PUBLIC }`,
  );
}
