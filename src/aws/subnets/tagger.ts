import { CustomResource, Duration, Stack, Token } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { CLAIM_TAG_PREFIX, CLUSTER_TAG_PREFIX, ROLE_TAGS, selectionProblems, subnetId, TaggerProperties } from './contract';
import { EksSubnetTaggerProps, SubnetOwnership } from './tagger-props';
import { boolean, eksClusterName, oneOf } from '../../common/formats';
import { Problems } from '../../common/problems';
import { bundledFunction } from '../core/bundled-function';
import { checkSpelling, orToken } from '../core/props';
import { warn } from '../core/warn';

const LISTS = ['publicSubnetIds', 'privateSubnetIds'] as const;

/**
 * Tags existing subnets, imported ones included, so that a cluster's load balancer controller discovers them.
 *
 * Once a subnet is tagged for one cluster, other clusters find it only if it is tagged for them too.
 */
export class EksSubnetTagger extends Construct {
  constructor(scope: Construct, id: string, props: EksSubnetTaggerProps) {
    super(scope, id);
    checkSpelling(this, 'aws.EksSubnetTaggerProps', props);
    this.checkProps(props);
    this.warnOfSingleZones(props);

    const handler = bundledFunction(this, 'subnets', { description: 'Tags subnets for EKS load balancers', timeout: Duration.minutes(5) });
    for (const statement of taggingStatements(Stack.of(this))) handler.addToRolePolicy(statement);

    const properties: TaggerProperties = {
      ClusterName: props.clusterName,
      Ownership: props.ownership ?? SubnetOwnership.SHARED,
      PublicSubnetIds: props.publicSubnetIds,
      PrivateSubnetIds: props.privateSubnetIds,
      RemoveRoleTagsOnDelete: String(props.removeRoleTagsOnDelete ?? false),
    };
    new CustomResource(this, 'Resource', {
      resourceType: 'Custom::KeelsonSubnetTags',
      serviceToken: handler.functionArn,
      serviceTimeout: Duration.minutes(10),
      properties,
    });
  }

  private checkProps(props: EksSubnetTaggerProps): void {
    const problems = new Problems(this.node.path);
    problems.require('clusterName', props.clusterName, orToken(eksClusterName));
    problems.check('ownership', props.ownership, oneOf(SubnetOwnership));
    problems.check('removeRoleTagsOnDelete', props.removeRoleTagsOnDelete, boolean);
    for (const list of LISTS) {
      if (!isTokenList(props[list])) problems.checkEach(list, props[list], orToken(subnetId));
    }
    const [publicIds, privateIds] = LISTS.map((list) => props[list] ?? []);
    if (Array.isArray(publicIds) && Array.isArray(privateIds)) {
      selectionProblems(publicIds, privateIds).forEach((problem) => problems.add(problem));
    }
    problems.throwIfAny();
  }

  private warnOfSingleZones(props: EksSubnetTaggerProps): void {
    for (const role of ['public', 'private'] as const) {
      const ids = props[`${role}SubnetIds`];
      if (isTokenList(ids) || new Set(ids).size !== 1) continue;
      warn(
        this,
        `single-${role}-subnet`,
        `${role}SubnetIds has one subnet, but an ALB needs two availability zones; add a subnet in another zone`,
      );
    }
  }
}

function isTokenList(ids: unknown): boolean {
  return Array.isArray(ids) && Token.isUnresolved(ids);
}

/**
 * CloudFormation updates the policy before the cleanup runs, so one that named today's subnets or today's cluster would
 * deny the removal of yesterday's tags.
 */
function taggingStatements(stack: Stack): iam.PolicyStatement[] {
  return [
    new iam.PolicyStatement({ actions: ['ec2:DescribeSubnets'], resources: ['*'] }),
    new iam.PolicyStatement({
      actions: ['ec2:CreateTags', 'ec2:DeleteTags'],
      // The ARN of a shared subnet holds its owner's account.
      resources: [stack.formatArn({ service: 'ec2', account: '*', resource: 'subnet', resourceName: '*' })],
      conditions: {
        'ForAllValues:StringLike': { 'aws:TagKeys': [...Object.values(ROLE_TAGS), `${CLUSTER_TAG_PREFIX}*`, `${CLAIM_TAG_PREFIX}*`] },
        // ForAllValues passes a call without keys, and such a DeleteTags removes every tag.
        Null: { 'aws:TagKeys': 'false' },
      },
    }),
  ];
}
