import { CfnResource, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { IConstruct } from 'constructs';
import { rulesOf } from './network/security-groups';
import { imageProblem, managedPolicyProblem, userDataProblems, wildcardProblems, worldProblem } from './rules';
import { cfnOf, logicalIdOf, referencesIn, resourcesOf } from './template';
import { rendered } from '../aws/core/stack-graph';
import { Data } from '../common/objects';

/** Holds the final template to the rules, so that no later grant, rule or override gets round them. */
export function outputProblems(role: iam.IRole, launchTemplate: ec2.LaunchTemplate, openToWorld: ec2.Port[]): string[] {
  return [
    ...new Set([
      ...launchProblems(launchTemplate),
      ...roleProblems(role),
      ...cycleProblems(role, launchTemplate),
      ...ingressProblems(launchTemplate, openToWorld),
    ]),
  ];
}

function launchProblems(launchTemplate: ec2.LaunchTemplate): string[] {
  const { ImageId, MetadataOptions, UserData } = rendered(cfnOf(launchTemplate)).Properties.LaunchTemplateData;
  const image = imageProblem(ImageId ?? '');
  return [
    ...(MetadataOptions?.HttpTokens === 'required'
      ? []
      : ['the launch template allows IMDSv1; leave MetadataOptions.HttpTokens at "required"']),
    ...(image ? [`the image ${image}`] : []),
    ...userDataProblems(UserData),
  ];
}

/** The policy documents that the template gives a role, each with the resource that holds it. */
export function documentsOf(role: IConstruct): { holder: CfnResource; document?: Data }[] {
  const id = logicalIdOf(role);
  const { Policies = [], ManagedPolicyArns = [] } = rendered(cfnOf(role)).Properties;
  const attached = referencesIn(ManagedPolicyArns);
  const separate = resourcesOf(Stack.of(role))
    .filter(({ cfnResourceType }) => /^AWS::IAM::(Managed|Role)?Policy$/.test(cfnResourceType))
    .map((holder) => ({ holder, properties: rendered(holder).Properties }))
    .filter(
      ({ holder, properties }) =>
        attached.includes(logicalIdOf(holder)) || referencesIn([properties.Roles, properties.RoleName]).includes(id),
    );
  const inline = [Policies].flat().map((properties: Data) => ({ holder: cfnOf(role), properties }));
  return [...inline, ...separate].map(({ holder, properties }) => ({ holder, document: properties.PolicyDocument }));
}

function roleProblems(role: iam.IRole): string[] {
  return [
    ...documentsOf(role).flatMap(({ holder, document }) =>
      [document?.Statement ?? []]
        .flat()
        .flatMap((statement) => wildcardProblems(statement).map((problem) => `${holder.node.path} ${problem}`)),
    ),
    ...[rendered(cfnOf(role)).Properties.ManagedPolicyArns ?? []].flat().flatMap((arn) => managedPolicyProblem(arn) ?? []),
  ];
}

/** The launch template waits for the policy, so that the first instance has its rights. */
function cycleProblems(role: iam.IRole, launchTemplate: ec2.LaunchTemplate): string[] {
  const awaited: string[] = [rendered(cfnOf(launchTemplate)).DependsOn ?? []].flat();
  const named = documentsOf(role).flatMap(({ holder, document }) => (awaited.includes(logicalIdOf(holder)) ? referencesIn(document) : []));
  return resourcesOf(Stack.of(role))
    .filter((resource) => named.includes(logicalIdOf(resource)) && referencesIn(rendered(resource)).includes(logicalIdOf(launchTemplate)))
    .map(
      ({ node }) => `the role's policy refers to ${node.path}, which waits for that policy; use groupArn, or a condition on the role tag`,
    );
}

function ingressProblems(launchTemplate: ec2.LaunchTemplate, openToWorld: ec2.Port[]): string[] {
  const acknowledged = openToWorld.map((port) => port.toRuleJson());
  return launchTemplate.connections.securityGroups
    .flatMap((group) => rulesOf(launchTemplate, group, 'Ingress'))
    .flatMap(({ properties }) => worldProblem(properties, acknowledged) ?? [])
    .map((problem) => `a rule ${problem}`);
}
