import { CfnResource } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { IConstruct } from 'constructs';
import { documentsOf } from './enforcement';
import { Needs } from './needs';
import { rendered } from '../aws/core/stack-graph';
import { warn } from '../aws/core/warn';
import { Data, firstDifference } from '../common/objects';

/** Holds every role below the appliance to its boundary, and a boundary that the app defines to what those roles need. */
export function boundaryProblems(appliance: IConstruct, instanceRole: iam.IRole, boundary: iam.IManagedPolicy, needs: Needs): string[] {
  const roles = appliance.node
    .findAll()
    .filter(CfnResource.isCfnResource)
    .filter(({ cfnResourceType }) => cfnResourceType === iam.CfnRole.CFN_RESOURCE_TYPE_NAME);
  const problems = roles
    .filter((role) => firstDifference(rendered(role).Properties.PermissionsBoundary, role.stack.resolve(boundary.managedPolicyArn)))
    .map(({ node }) => `an aspect or an override takes permissionsBoundary from ${node.path}; remove that, or the prop`);

  const definition = (boundary as Partial<IConstruct>).node?.defaultChild;
  if (!(definition instanceof iam.CfnManagedPolicy)) return problems;
  const statements = statementsIn(rendered(definition).Properties.PolicyDocument);
  const withheld = (actions: string[]) => [...new Set(actions)].filter((action) => withholds(statements, action)).join(', ');

  const atBoot = withheld(needs.bootActions);
  if (atBoot) problems.push(`permissionsBoundary does not allow ${atBoot}, without which the instance cannot boot; allow it there`);
  const otherRoles = roles.filter((role) => role !== instanceRole.node.defaultChild);
  const later = withheld([...needs.planActions, ...otherRoles.flatMap(grantedTo)]);
  if (later) {
    warn(
      appliance,
      'boundary-withholds',
      `permissionsBoundary does not allow ${later}, which the appliance uses; allow it there, or acknowledge this`,
    );
  }
  return problems;
}

function statementsIn(document?: Data): Data[] {
  return [document?.Statement ?? []].flat();
}

function grantedTo(role: CfnResource): string[] {
  return documentsOf(role)
    .flatMap(({ document }) => statementsIn(document))
    .filter(({ Effect }) => Effect === 'Allow')
    .flatMap(({ Action }) => Action ?? [])
    .filter((action) => typeof action === 'string');
}

/** Whether the action is refused on every resource and under every condition. A pattern of actions is not judged. */
function withholds(statements: Data[], action: string): boolean {
  if (!/^[\w-]+:\w+$/.test(action) || !statements.every(isLiteral)) return false;
  const about = statements.filter(({ Action, NotAction }) => (NotAction ? !matches(NotAction, action) : matches(Action, action)));
  const isDenied = about.some(({ Effect, Resource, Condition }) => Effect === 'Deny' && !Condition && [Resource].flat().includes('*'));
  return isDenied || !about.some(({ Effect }) => Effect === 'Allow');
}

function isLiteral({ Action, NotAction }: Data): boolean {
  return [Action ?? NotAction].flat().every((pattern) => typeof pattern === 'string' && /^[\w:*?-]+$/.test(pattern));
}

function matches(patterns: string | string[], action: string): boolean {
  return [patterns].flat().some((pattern) => new RegExp(`^${pattern.replace(/\*/g, '.*').replace(/\?/g, '.')}$`, 'i').test(action));
}
