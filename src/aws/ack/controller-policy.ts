import { Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { AckControllerPolicyProps, AckService } from './controller-policy-props';
import { bucketStatements, queueStatements } from './statements';
import { awsRegion, boolean, matching, oneOf } from '../../common/formats';
import { Format, Problems } from '../../common/problems';
import { attachPolicy } from '../core/attach-policy';
import { checkSpelling, orToken } from '../core/props';

const PREFIX: Record<AckService, Format> = {
  s3: matching(/^[a-z0-9][a-z0-9.-]*$/, 'the start of a bucket name: use lower-case letters, digits, "-" and ".", and no wildcard', 63),
  sqs: matching(/^[\w-]+$/, 'the start of a queue name: use letters, digits, "-" and "_", and no wildcard', 80),
};

/** The IAM permissions that ACK's S3 or SQS controller needs for `ack.Bucket` or `ack.Queue`, on names with one prefix. */
export class AckControllerPolicy extends Construct {
  /** The policy. */
  public readonly managedPolicy: iam.ManagedPolicy;

  constructor(scope: Construct, id: string, props: AckControllerPolicyProps) {
    super(scope, id);
    checkSpelling(this, 'aws.AckControllerPolicyProps', props);
    const { service, namePrefix, regions } = props;
    const problems = new Problems(this.node.path);
    if (problems.require('service', service, oneOf(AckService))) problems.require('namePrefix', namePrefix, orToken(PREFIX[service]));
    problems.check('allowDelete', props.allowDelete, boolean);
    if (service === AckService.S3) problems.ignored({ regions }, 'the ARN of a bucket has no region');
    else if (regions?.length === 0) problems.add("regions is empty; name a region, or leave it out for the stack's");
    else problems.checkEach('regions', regions, orToken(awsRegion));
    problems.throwIfAny();

    const stack = Stack.of(this);
    const arnIn = (region: string, account: string): string => `arn:${stack.partition}:${service}:${region}:${account}:${namePrefix}*`;
    const allowDelete = props.allowDelete ?? false;
    this.managedPolicy = new iam.ManagedPolicy(this, 'Resource', {
      // A new description replaces the policy and so changes its ARN, which is why it names no prefix.
      description: `Permissions of the ACK ${service} controller`,
      statements:
        service === AckService.S3
          ? bucketStatements([arnIn('', '')], allowDelete)
          : queueStatements(
              (regions ?? [stack.region]).map((region) => arnIn(region, stack.account)),
              allowDelete,
            ),
    });
  }

  /** Attaches the policy to the role that the controller assumes through IRSA or Pod Identity. The role may be imported. */
  public attachToRole(role: iam.IRole): void {
    attachPolicy(this.managedPolicy, role);
  }
}
