import { isDeepStrictEqual } from 'util';
import { CfnResource, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Data } from '../../common/objects';
import { rendered } from '../core/stack-graph';

/** Where a function runs. */
export interface Placement {
  readonly vpc: ec2.IVpc;
  readonly subnets: ec2.ISubnet[];
  readonly securityGroups: ec2.ISecurityGroup[];
}

const HTTPS = 443;

/**
 * Those of a stack's resources that a function in a VPC may need to reach the cluster and AWS's APIs. The function itself
 * waits only for its groups, their inline rules and its subnets' route to the internet.
 */
export function networkPath(stack: Stack, { vpc, subnets, securityGroups }: Placement, resources: readonly CfnResource[]): CfnResource[] {
  const isAmong = (id: unknown, ids: string[]): boolean => ids.some((one) => isDeepStrictEqual(stack.resolve(one), id));
  const groupIds = securityGroups.map(({ securityGroupId }) => securityGroupId);
  const subnetIds = subnets.map(({ subnetId }) => subnetId);
  const routeTableIds = subnets.map(({ routeTable }) => routeTable.routeTableId);
  const isOnPath: Record<string, (properties: Data) => boolean> = {
    'AWS::EC2::SecurityGroupEgress': (rule) => coversHttps(rule) && isAmong(rule.GroupId, groupIds),
    // A rule for a range of addresses may well include the function's.
    'AWS::EC2::SecurityGroupIngress': (rule) =>
      coversHttps(rule) && (rule.SourceSecurityGroupId === undefined || isAmong(rule.SourceSecurityGroupId, groupIds)),
    'AWS::EC2::VPCEndpoint': ({ VpcId }) => isAmong(VpcId, [vpc.vpcId]),
    'AWS::EC2::Route': ({ RouteTableId }) => isAmong(RouteTableId, routeTableIds),
    'AWS::EC2::SubnetRouteTableAssociation': ({ SubnetId }) => isAmong(SubnetId, subnetIds),
  };
  return resources.filter((resource) => isOnPath[resource.cfnResourceType]?.(rendered(resource).Properties));
}

/** A port that only CloudFormation knows is no number here, and so does not rule the rule out. */
function coversHttps({ IpProtocol, FromPort, ToPort }: Data): boolean {
  if (String(IpProtocol) === '-1') return true;
  return !(Number(FromPort) > HTTPS || Number(ToPort) < HTTPS);
}
