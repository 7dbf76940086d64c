import { CfnResource, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { IConstruct } from 'constructs';
import { rendered } from '../../aws/core/stack-graph';
import { warn } from '../../aws/core/warn';
import { Data } from '../../common/objects';
import { referencesIn } from '../template';

/** The range in the CDK's stand-in for a security group that has no egress rule. */
export const NO_TRAFFIC = '255.255.255.255/32';

/** The id of every group that has yet to be looked up. */
const PENDING_ID = 'sg-12345678';

export interface Rule {
  readonly properties: Data;
  /** Left out for an inline rule. */
  readonly resource?: CfnResource;
}

/** The group's resource, unless the group is imported. */
export function definitionOf(group: ec2.ISecurityGroup): ec2.CfnSecurityGroup | undefined {
  const resource = group.node.defaultChild;
  return resource instanceof ec2.CfnSecurityGroup ? resource : undefined;
}

/** The rules that the app gives a group: inline, or as resources in any stack. */
export function rulesOf(appliance: IConstruct, group: ec2.ISecurityGroup, direction: 'Ingress' | 'Egress'): Rule[] {
  const definition = definitionOf(group);
  const inline: Data[] = definition ? [rendered(definition).Properties[`SecurityGroup${direction}`] ?? []].flat() : [];
  const searched = group.securityGroupId === PENDING_ID ? group : appliance.node.root;
  const separate = searched.node
    .findAll()
    .filter(CfnResource.isCfnResource)
    .filter(({ cfnResourceType }) => cfnResourceType === `AWS::EC2::SecurityGroup${direction}`)
    .filter((rule) => isRuleOf(appliance, group, rule));
  return [
    ...inline.map((properties) => ({ properties })),
    ...separate.map((resource) => ({ properties: rendered(resource).Properties, resource })),
  ];
}

function isRuleOf(appliance: IConstruct, group: ec2.ISecurityGroup, rule: CfnResource): boolean {
  if ((rule as ec2.CfnSecurityGroupIngress).groupId === group.securityGroupId) return true;
  // In any other stack, the same logical id is another resource.
  if (rule.stack !== Stack.of(appliance) && rule.stack !== Stack.of(group)) return false;
  const idOf = (value: unknown) => JSON.stringify(referencesIn(value)[0] ?? value);
  return idOf(rendered(rule).Properties.GroupId) === idOf(rule.stack.resolve(group.securityGroupId));
}

/** The ids of the groups of a launch template's data. They are either in its first network interface or beside it. */
export function groupIdsIn({ NetworkInterfaces, SecurityGroupIds }: Data): unknown {
  return NetworkInterfaces?.[0]?.Groups ?? SecurityGroupIds;
}

/** A group that was imported with `mutable: false` drops rules without a word, and only a trial tells it from others. */
export function takesRules(group: ec2.ISecurityGroup): boolean {
  if (definitionOf(group)) return true;
  const before = group.node.children;
  group.addIngressRule(ec2.Peer.ipv4(NO_TRAFFIC), ec2.Port.tcp(0));
  const trial = group.node.children.find((child) => !before.includes(child));
  return trial !== undefined && group.node.tryRemoveChild(trial.node.id);
}

/** Warns if no rule can be added that lets `scope` reach the appliance. */
export function warnIfImmutable(scope: IConstruct, appliance: IConstruct & ec2.IConnectable, port: ec2.Port): void {
  if (appliance.connections.securityGroups.some(takesRules)) return;
  warn(
    scope,
    'immutable-security-group',
    `the security groups of ${appliance.node.path} are imported with mutable: false, so port ${port} is not opened to ${scope.node.path}; ` +
      'make one mutable, or add the rule where it is defined and acknowledge this',
  );
}
