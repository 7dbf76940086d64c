import * as iam from 'aws-cdk-lib/aws-iam';
import { IConstruct } from 'constructs';
import { Deployed, Part } from './deployed';
import { isSame } from './merge';
import { rendered } from '../../aws/core/stack-graph';
import { warn } from '../../aws/core/warn';
import { Data } from '../../common/objects';
import { documentsOf } from '../enforcement';
import { cfnOf } from '../template';

/** Each action on each resource that the documents allow. */
function rightsIn(documents: (Data | undefined)[]): Data[] {
  return documents
    .flatMap((document) => [document?.Statement ?? []].flat())
    .flatMap(({ Effect, Action, Resource, Condition }) =>
      [Action].flat().flatMap((action) => [Resource].flat().map((resource) => ({ Effect, action, resource, Condition }))),
    );
}

function lacking(wanted: unknown[], present: unknown[]): any[] {
  return wanted.filter((one) => !present.some((other) => isSame(one, other)));
}

/** The deployed policy that already has all that the program grants. */
export function policyWithGrants(grants: IConstruct, { policies }: Deployed): Part | undefined {
  const granted = rightsIn([rendered(cfnOf(grants)).Properties.PolicyDocument]);
  return policies.find(
    ({ resource, properties }) =>
      resource.Type === 'AWS::IAM::Policy' && lacking(granted, rightsIn([properties.PolicyDocument])).length === 0,
  );
}

export function warnOfDroppedRights(scope: IConstruct, role: iam.IRole, deployed: Deployed): void {
  const { Policies = [], ManagedPolicyArns = [] } = deployed.role.properties;
  const before = [...Policies, ...deployed.policies.map(({ properties }) => properties)].map(({ PolicyDocument }) => PolicyDocument);
  const dropped = [
    ...lacking(rightsIn(before), rightsIn(documentsOf(role).map(({ document }) => document)))
      .filter(({ Effect }) => Effect !== 'Deny')
      .map(({ action }) => action),
    ...lacking(ManagedPolicyArns, rendered(cfnOf(role)).Properties.ManagedPolicyArns ?? []).map(
      (arn) => /([\w+=,.@-]+)\W*$/.exec(JSON.stringify(arn))![1],
    ),
  ];
  if (dropped.length === 0) return;
  warn(
    scope,
    'adopted-rights-dropped',
    `with a plan the role loses ${[...new Set(dropped)].join(', ')}; grant again what is still needed, then acknowledge this`,
  );
}
