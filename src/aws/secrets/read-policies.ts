import { Lazy, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { Batches, deployedLength } from './batches';
import { SecretSource } from './source';
import { decryptStatement } from '../core/decrypt';

const MAX_POLICY_LENGTH = 6144;
/** A role takes ten by default, and a function in a VPC needs one of them. */
const MAX_POLICIES = 9;

interface Grant {
  readonly source: SecretSource;
  readonly isDatabase: boolean;
}

/** The right to read exactly the given secrets. A hundred ARNs outgrow a role's inline policies, so these are managed ones. */
export class ReadPolicies extends Construct {
  private readonly batches: Batches<Grant>;

  constructor(scope: Construct, id: string, role: iam.IRole) {
    super(scope, id);
    this.batches = new Batches(
      (grants) => deployedLength(Stack.of(this), this.document(grants)) <= MAX_POLICY_LENGTH,
      (grants, index) =>
        new iam.CfnManagedPolicy(this, String(index), {
          roles: [role.roleName],
          policyDocument: Lazy.any({ produce: () => this.document(grants) }),
        }),
    );
    this.node.addValidation({
      validate: () =>
        this.batches.count > MAX_POLICIES
          ? [
              `the secrets' ARNs fill ${this.batches.count} IAM policies, and a role can spare ${MAX_POLICIES}; move some secrets to another stack`,
            ]
          : [],
    });
  }

  public add(source: SecretSource, isDatabase: boolean): void {
    this.batches.add({ source, isDatabase });
  }

  private document(grants: readonly Grant[]): object {
    const arnsOf = (some: readonly Grant[]) => [...new Set(some.flatMap(({ source }) => source.arnPatterns))];
    const allow = (actions: string[], some: readonly Grant[]) =>
      some.length > 0 ? [new iam.PolicyStatement({ actions, resources: arnsOf(some) })] : [];
    // The secrets' ARNs already pin the keys down, and a statement for each key would not fit a hundred times.
    const sharedKey = new Set(grants.map(({ source }) => source.key?.keyArn)).size === 1 ? grants[0].source.key : undefined;
    const statements = [
      ...allow(
        ['secretsmanager:GetSecretValue'],
        grants.filter(({ isDatabase }) => !isDatabase),
      ),
      // A managed secret's tags lead to its database.
      ...allow(
        ['secretsmanager:DescribeSecret', 'secretsmanager:GetSecretValue'],
        grants.filter(({ isDatabase }) => isDatabase),
      ),
      decryptStatement(this, arnsOf(grants), sharedKey),
    ];
    return { Version: '2012-10-17', Statement: statements.map((statement) => statement.toStatementJson()) };
  }
}
