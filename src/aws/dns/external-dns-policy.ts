import { Stack, Token } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { hostedZoneId } from '../../common/formats';
import { Problems } from '../../common/problems';
import { attachPolicy } from '../core/attach-policy';
import { checkSpelling, orToken } from '../core/props';

/** The records of a host and the one that names their owner. Without NS and MX, it can neither delegate a name nor divert mail. */
const RECORD_TYPES = ['A', 'AAAA', 'CNAME', 'TXT'];

/** Properties for `ExternalDnsPolicy`. */
export interface ExternalDnsPolicyProps {
  /** The ids of the Route 53 zones that `k8s.ExternalDns` is given, public and private. They are in the stack's account. */
  readonly zoneIds: string[];
}

/** The IAM permissions that `k8s.ExternalDns` needs, on some zones only. */
export class ExternalDnsPolicy extends Construct {
  /** The policy. */
  public readonly managedPolicy: iam.ManagedPolicy;

  constructor(scope: Construct, id: string, props: ExternalDnsPolicyProps) {
    super(scope, id);
    checkSpelling(this, 'aws.ExternalDnsPolicyProps', props);
    this.checkZoneIds(props?.zoneIds);

    const zones = props.zoneIds.map((zoneId) => `arn:${Stack.of(this).partition}:route53:::hostedzone/${zoneId}`);
    this.managedPolicy = new iam.ManagedPolicy(this, 'Resource', {
      // A new description replaces the policy and so changes its ARN, which is why it names no zone.
      description: 'Permissions of ExternalDNS',
      statements: [
        new iam.PolicyStatement({
          actions: ['route53:ChangeResourceRecordSets'],
          resources: zones,
          conditions: { 'ForAllValues:StringEquals': { 'route53:ChangeResourceRecordSetsRecordTypes': RECORD_TYPES } },
        }),
        new iam.PolicyStatement({ actions: ['route53:ListResourceRecordSets', 'route53:ListTagsForResources'], resources: zones }),
        new iam.PolicyStatement({ actions: ['route53:ListHostedZones'], resources: ['*'] }),
      ],
    });
  }

  /** Attaches the policy to the role that ExternalDNS assumes through IRSA or Pod Identity. The role may be imported. */
  public attachToRole(role: iam.IRole): void {
    attachPolicy(this.managedPolicy, role);
  }

  private checkZoneIds(zoneIds: string[]): void {
    const problems = new Problems(this.node.path);
    if (zoneIds == null || zoneIds.length === 0) problems.add('zoneIds is required; name at least one zone');
    else if (Array.isArray(zoneIds) && Token.isUnresolved(zoneIds)) problems.add('zoneIds is a list token; pick its ids with Fn.select');
    else problems.checkEach('zoneIds', zoneIds, orToken(hostedZoneId));
    problems.throwIfAny();
  }
}
