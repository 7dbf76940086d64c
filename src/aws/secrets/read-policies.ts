import { Lazy, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { Batches, deployedLength } from './batches';
import { SecretSource, withAnySuffix } from './source';
import { decryptStatement } from '../core/decrypt';

const MAX_POLICY_LENGTH = 6144;
/** A role takes ten by default, and a function in a VPC needs one of them. */
const MAX_POLICIES = 9;

/** The ways to grant an ARN that could be partial. Each takes less room than the one before, and is used only if that does not fit. */
const READINGS: ((arn: string) => string[])[] = [
  (arn) => [arn, withAnySuffix(arn)],
  // This also covers other secrets whose names go on from there.
  (arn) => [`${arn}*`],
  // Whatever fits as full ARNs is never refused.
  (arn) => [arn],
];

interface Grant {
  readonly source: SecretSource;
  readonly isDatabase: boolean;
}

/** The right to read the given secrets. A hundred ARNs outgrow a role's inline policies, so these are managed ones. */
export class ReadPolicies extends Construct {
  private readonly grants: Grant[] = [];
  private batches: Batches<Grant> = this.emptyBatches();
  /** An index into `READINGS`. */
  private reading: number = 0;

  constructor(
    scope: Construct,
    id: string,
    private readonly role: iam.IRole,
  ) {
    super(scope, id);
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
    const grant = { source, isDatabase };
    this.grants.push(grant);
    this.batches.add(grant);
    while (this.batches.count > MAX_POLICIES && this.reading < READINGS.length - 1) {
      this.reading++;
      this.repack();
    }
  }

  private repack(): void {
    for (const policy of this.node.children) this.node.tryRemoveChild(policy.node.id);
    this.batches = this.emptyBatches();
    for (const grant of this.grants) this.batches.add(grant);
  }

  private emptyBatches(): Batches<Grant> {
    return new Batches(
      (grants) => deployedLength(Stack.of(this), this.document(grants)) <= MAX_POLICY_LENGTH,
      (grants, index) =>
        new iam.CfnManagedPolicy(this, String(index), {
          roles: [this.role.roleName],
          policyDocument: Lazy.any({ produce: () => this.document(grants) }),
        }),
    );
  }

  private patternsFor({ arnPattern, mayBePartial }: SecretSource): string[] {
    return mayBePartial ? READINGS[this.reading](arnPattern) : [arnPattern];
  }

  private document(grants: readonly Grant[]): object {
    const arnsOf = (some: readonly Grant[]) => [...new Set(some.flatMap(({ source }) => this.patternsFor(source)))];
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
