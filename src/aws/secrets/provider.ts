import { createHash } from 'crypto';
import { ArnFormat, CfnResource, CustomResource, Duration, Lazy, RemovalPolicy, Stack } from 'aws-cdk-lib';
import * as dynamodb from 'aws-cdk-lib/aws-dynamodb';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { NamespaceAccess, NamespaceAccessProps } from './namespace-access';
import { networkPath } from './network-path';
import { ReadPolicies } from './read-policies';
import { SecretSyncOptions } from './secret-props';
import { SecretSource } from './source';
import { Triggers } from './triggers';
import { Problems } from '../../common/problems';
import { bundledFunction } from '../core/bundled-function';
import { StackGraph } from '../core/stack-graph';

const MAX_SECRETS = 100;

type Network = Pick<SecretSyncOptions, 'vpc' | 'vpcSubnets' | 'securityGroups'>;

/** Part of logical ids, and so a stored format. A token's text differs from run to run; what it resolves to does not. */
export function stableId(scope: Construct, value: string): string {
  return createHash('sha256')
    .update(JSON.stringify(Stack.of(scope).resolve(value)))
    .digest('hex')
    .slice(0, 8);
}

/** The one function that writes a stack's Secrets to one cluster, with its table, rules and roles. */
export class SyncProvider extends Construct {
  public static of(scope: Construct, clusterName: string, network: Network): SyncProvider {
    const stack = Stack.of(scope);
    const id = `KeelsonSecretSync${stableId(scope, clusterName)}`;
    return (stack.node.tryFindChild(id) as SyncProvider | undefined) ?? new SyncProvider(stack, id, clusterName, network);
  }

  public readonly function: lambda.Function;
  private readonly policies: ReadPolicies;
  private readonly triggers: Triggers;
  private readonly owners = new Map<string, Construct>();
  private readonly resources: CfnResource[] = [];
  private describesDatabases = false;

  private constructor(
    stack: Stack,
    id: string,
    clusterName: string,
    private readonly network: Network,
  ) {
    super(stack, id);
    // Its rows describe the resources of this stack, and go with them.
    const table = new dynamodb.Table(this, 'Table', {
      partitionKey: { name: 'id', type: dynamodb.AttributeType.STRING },
      billingMode: dynamodb.BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      removalPolicy: RemovalPolicy.DESTROY,
    });
    this.function = bundledFunction(this, 'secrets', {
      description: 'Keeps Kubernetes Secrets in step with Secrets Manager',
      timeout: Duration.minutes(5),
      environment: {
        TABLE_NAME: table.tableName,
        URL_SUFFIX: stack.urlSuffix,
        // By this it notices that the table has lost a row.
        SECRET_COUNT: Lazy.uncachedString({ produce: () => String(this.certainResources().length) }),
      },
      vpc: network.vpc,
      vpcSubnets: network.vpcSubnets,
      securityGroups: network.securityGroups,
    });
    this.allow(['dynamodb:DeleteItem', 'dynamodb:Scan', 'dynamodb:UpdateItem'], table.tableArn);
    this.allow(['eks:DescribeCluster'], stack.formatArn({ service: 'eks', resource: 'cluster', resourceName: clusterName }));
    this.policies = new ReadPolicies(this, 'Read', this.function.role!);
    this.triggers = new Triggers(this, 'Triggers', this.function, () => this.certainResources().length);
    this.node.addValidation({
      validate: () => {
        this.orderResources();
        return [];
      },
    });
  }

  /** Takes on one more Secret, and returns the identity that writes it and what its resource must wait for. */
  public add(
    owner: Construct,
    secret: { name: string; source: SecretSource; isDatabase: boolean; resyncMinutes: number },
    access: NamespaceAccessProps,
    network: Network,
  ): { role: iam.IRole; prerequisites: Construct[] } {
    const id = `Namespace${stableId(this, access.namespace)}`;
    const existing = this.node.tryFindChild(id) as NamespaceAccess | undefined;
    const target = `${id}/${stableId(this, secret.name)}`;

    const problems = new Problems(owner.node.path);
    const [first] = this.owners.values();
    if (this.owners.has(target)) {
      problems.add(
        `the Secret ${access.namespace}/${secret.name} is also written by [${this.owners.get(target)!.node.path}]; change one secretName`,
      );
    }
    if (this.owners.size >= MAX_SECRETS) {
      problems.add(`a stack can sync ${MAX_SECRETS} secrets to one cluster; move this one to another stack`);
    }
    if (this.describe(network) !== this.describe(this.network)) {
      problems.add(
        `vpc, vpcSubnets and securityGroups differ from those of [${first.node.path}], which shares this function; give both the same`,
      );
    }
    if (existing && (existing.props.clusterAccess !== access.clusterAccess || existing.props.roleName !== access.roleName)) {
      problems.add(
        `clusterAccess and roleName differ from those of another secret in ${access.namespace}, which shares this role; give both the same`,
      );
    }
    const namesake =
      existing || access.roleName === undefined
        ? undefined
        : this.node.root.node
            .findAll()
            .find(
              (other) =>
                other instanceof NamespaceAccess &&
                other.props.roleName === access.roleName &&
                Stack.of(other).account === Stack.of(this).account,
            );
    if (namesake) {
      problems.add(`roleName "${access.roleName}" is taken by [${namesake.node.path}]; each namespace and stack needs a role of its own`);
    }
    problems.throwIfAny();

    this.owners.set(target, owner);
    this.policies.add(secret.source, secret.isDatabase);
    const rules = this.triggers.follow(secret.source);
    this.triggers.schedule(secret.resyncMinutes);
    if (secret.isDatabase) this.allowDescribingDatabases();
    const identity = existing ?? new NamespaceAccess(this, id, this.function.role!, access);
    // The rules come first, so that no version goes unseen between the resource's read and their creation.
    return { role: identity.role, prerequisites: [this.policies, identity, ...rules] };
  }

  /** Takes note of the resource for a Secret that was added. */
  public track(resource: CustomResource): void {
    this.resources.push(resource.node.defaultChild as CfnResource);
  }

  /** The resources that the program has neither removed nor given a condition. */
  private certainResources(): CfnResource[] {
    const isInTree = (construct: Construct): boolean =>
      !construct.node.scope || construct.node.scope.node.tryFindChild(construct.node.id) === construct;
    return this.resources.filter((resource) => !resource.cfnOptions.condition && resource.node.scopes.every(isInTree));
  }

  /** It runs at synth, since a program opens the network after it has made the Secrets. */
  private orderResources(): void {
    const stack = Stack.of(this);
    const graph = new StackGraph(stack);
    // A schedule says how many rows the table must have, which is true only while all the resources exist.
    const counted = this.certainResources();
    for (const schedule of this.triggers.schedules) graph.order(schedule, counted);

    const { vpc, vpcSubnets } = this.network;
    if (!vpc) return;
    const placement = { vpc, subnets: vpc.selectSubnets(vpcSubnets).subnets, securityGroups: this.function.connections.securityGroups };
    const path = networkPath(stack, placement, graph.certainResources());
    for (const resource of this.resources) graph.order(resource, path);
  }

  private describe({ vpc, vpcSubnets, securityGroups }: Network): string {
    const ids = [vpc?.selectSubnets(vpcSubnets).subnetIds, securityGroups?.map(({ securityGroupId }) => securityGroupId)];
    return JSON.stringify(Stack.of(this).resolve(ids));
  }

  /** Which database a managed secret belongs to is known only from its tags, at run time. */
  private allowDescribingDatabases(): void {
    if (this.describesDatabases) return;
    this.describesDatabases = true;
    const all = (resource: string) =>
      Stack.of(this).formatArn({ service: 'rds', region: '*', resource, resourceName: '*', arnFormat: ArnFormat.COLON_RESOURCE_NAME });
    this.allow(['rds:DescribeDBInstances'], all('db'));
    this.allow(['rds:DescribeDBClusters'], all('cluster'));
  }

  private allow(actions: string[], resource: string): void {
    this.function.addToRolePolicy(new iam.PolicyStatement({ actions, resources: [resource] }));
  }
}
