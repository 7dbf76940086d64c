import { Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { Deployed, Part } from './deployed';
import { isSame } from './merge';
import { rendered } from '../../aws/core/stack-graph';
import { show } from '../../common/problems';
import { logicalIdOf, referencesIn, resourcesOf } from '../template';

/**
 * Gives rules, scaling policies and alarms their deployed logical ids back, and says which ones the program has lost.
 *
 * The CDK derives those ids from the group's path, which has changed. This runs as a validation because only then are
 * references to other stacks what the template will have.
 */
export function reuniteNeighbours(appliance: IConstruct, deployed: Deployed, vpcId: unknown): string[] {
  const stack = Stack.of(appliance);
  const { all, group, launchTemplate, profile, role, securityGroup, securityGroups, policies } = deployed;
  const core = [group, launchTemplate, profile, role, securityGroup].flatMap((part) => part?.id ?? []);
  // Without a group of its own, the appliance leaves the deployed ones and their rules to the program.
  const left = securityGroup ? [] : securityGroups;
  const anchors = [...core, ...left.map(({ id }) => id)];
  const referring = all.filter((part) => !policies.includes(part) && referencesIn(part.properties).some((id) => anchors.includes(id)));
  const neighbours = [...new Set([...left, ...referring])];
  const missing = () => {
    const present = new Set(resourcesOf(stack).map(logicalIdOf));
    return neighbours.filter(({ id }) => !present.has(id));
  };
  const reunite = (part: Part) => {
    const twin = resourcesOf(stack)
      .filter((resource) => resource.cfnResourceType === part.resource.Type && !all.some(({ id }) => id === logicalIdOf(resource)))
      .find((resource) => isSame(rendered(resource).Properties, part.properties));
    twin?.overrideLogicalId(part.id);
    if (part.properties.Description) twin?.addPropertyOverride('Description', part.properties.Description);
    return twin !== undefined;
  };
  // An alarm matches only once the policy that it triggers has its id.
  while (missing().filter(reunite).length > 0);

  const deployedVpc = securityGroups[0]?.properties.VpcId;
  const own = resourcesOf(stack).filter(({ node }) => node.scopes.includes(appliance));
  const ownIds = own.map(logicalIdOf);
  return [
    ...resourcesOf(stack)
      .filter((resource) => !own.includes(resource) && ownIds.includes(logicalIdOf(resource)))
      .map(({ node }) => `${node.path} is now part of the appliance; remove it, and use the appliance's role or connections`),
    ...missing().map(
      ({ id, resource }) =>
        `the deployed ${resource.Type} ${id} would be deleted; declare it as before, or remove it from adopt.templateFile`,
    ),
    ...(typeof deployedVpc === typeof vpcId && !isSame(deployedVpc, vpcId)
      ? [`vpc is ${show(vpcId)}, but the group is in ${show(deployedVpc)}; pass that VPC`]
      : []),
  ];
}
