import { Duration } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as secretsmanager from 'aws-cdk-lib/aws-secretsmanager';

/** How the role that writes a namespace's Secrets gets its rights in the cluster. */
export enum ClusterAccess {
  /** An EKS access entry that covers all the Secrets of the namespace, and nothing else. */
  NAMESPACE_SECRETS = 'NAMESPACE_SECRETS',
  /** An access entry with no rights of its own. A `SecretSyncRole` in the GitOps app grants them by name. */
  RBAC_ONLY = 'RBAC_ONLY',
  /** No access entry, for clusters on aws-auth. Map `role` to `kubernetesGroup` there, and add a `SecretSyncRole`. */
  AWS_AUTH = 'AWS_AUTH',
}

/** The workloads to roll when a Secret's value changes, by name, in the Secret's namespace. */
export interface RolloutTargets {
  /**
   * The names of Deployments.
   *
   * @default - none
   */
  readonly deployments?: string[];

  /**
   * The names of StatefulSets.
   *
   * @default - none
   */
  readonly statefulSets?: string[];

  /**
   * The names of DaemonSets.
   *
   * @default - none
   */
  readonly daemonSets?: string[];
}

/** Where a synced Secret goes, and how it is kept current. */
export interface SecretSyncOptions {
  /** The name of an EKS cluster in the stack's account and region. */
  readonly clusterName: string;

  /** The namespace of the Kubernetes Secret. It must exist before the stack is deployed. */
  readonly namespace: string;

  /**
   * The name of the Kubernetes Secret.
   *
   * @default - the construct id
   */
  readonly secretName?: string;

  /**
   * The source, if it is not given by its ARN.
   *
   * @default - another prop names the source
   */
  readonly secret?: secretsmanager.ISecret;

  /**
   * Which keys of the JSON source to copy, and under which names: `{ source_key: 'SECRET_KEY' }`.
   *
   * @default - every key under its own name, or the usual keys for a database
   */
  readonly keyMapping?: Record<string, string>;

  /**
   * Keys whose text is made from the source's keys: `{{key}}`, or with a filter, `{{key | url}}`, `json` or `base64`.
   *
   * @default - none
   */
  readonly templates?: Record<string, string>;

  /**
   * The type of the Kubernetes Secret, such as `kubernetes.io/tls`. Kubernetes cannot change it later.
   *
   * @default "Opaque"
   */
  readonly type?: string;

  /**
   * Labels of the Kubernetes Secret.
   *
   * @default - only `app.kubernetes.io/managed-by`
   */
  readonly labels?: Record<string, string>;

  /**
   * Annotations of the Kubernetes Secret.
   *
   * @default - only Keelson's own
   */
  readonly annotations?: Record<string, string>;

  /**
   * Workloads to roll when the Secret's data changes, by rotation or by repair. Each must be listed in a `SecretSyncRole` in the GitOps app.
   *
   * @default - none, so pods that read the Secret only at start keep the old value
   */
  readonly rollout?: RolloutTargets;

  /**
   * How often to sync besides when the source changes. This repairs a deleted or edited Secret, and a lost event.
   *
   * @default Duration.hours(1)
   */
  readonly resyncInterval?: Duration;

  /**
   * Whether to overwrite a Secret of this name that Keelson did not make, or that it syncs from another source.
   *
   * @default false
   */
  readonly adoptExisting?: boolean;

  /**
   * How the writing role gets its rights. All of a stack's Secrets in one namespace must agree.
   *
   * @default ClusterAccess.NAMESPACE_SECRETS
   */
  readonly clusterAccess?: ClusterAccess;

  /**
   * The name of the writing role, so that aws-auth can map it before it exists. All of a stack's Secrets in one
   * namespace must agree.
   *
   * @default - CloudFormation chooses one
   */
  readonly roleName?: string;

  /**
   * The VPC to run the function in, for a cluster whose endpoint is private or limited by address. All of a stack's
   * Secrets for one cluster must agree on this, `vpcSubnets` and `securityGroups`.
   *
   * The Secret is created after, and deleted before, the security group rules, endpoints and routes in its stack that the
   * function may need. If some are in another stack, make this stack depend on that one.
   *
   * @default - the function uses the public endpoint
   */
  readonly vpc?: ec2.IVpc;

  /**
   * The subnets of `vpc` to run in. They need a route to AWS's APIs.
   *
   * @default - the private subnets
   */
  readonly vpcSubnets?: ec2.SubnetSelection;

  /**
   * The function's security groups, which the cluster must admit on port 443. The cluster's own group will do.
   *
   * @default - a new group, reachable through `connections`
   */
  readonly securityGroups?: ec2.ISecurityGroup[];
}

/** Properties for `KubernetesSecretFromAwsSecretsManager`. */
export interface KubernetesSecretFromAwsSecretsManagerProps extends SecretSyncOptions {
  /**
   * The full ARN of the source, with its six-character suffix. Give this or `secret`.
   *
   * If the suffix could be part of a name, as in `prod/api-secret`, Keelson grants and tries it as both a full and a partial ARN.
   *
   * @default - `secret` is used
   */
  readonly secretsManagerArn?: string;

  /**
   * The one key under which to put the whole value, be it plain text or binary.
   *
   * @default - the source is a JSON object
   */
  readonly valueKey?: string;
}

/** Properties for `RdsCredentialSecret`. */
export interface RdsCredentialSecretProps extends SecretSyncOptions {
  /**
   * The ARN of a master secret that RDS or DocumentDB manages. Give one of this, `database` and `secret`.
   *
   * @default - `database` or `secret` is used
   */
  readonly rdsManagedMasterCredentialArn?: string;

  /**
   * An RDS instance, an Aurora cluster or a DocumentDB cluster of this app, whose master secret is used. Neptune has no
   * password, and so nothing to sync.
   *
   * @default - `rdsManagedMasterCredentialArn` or `secret` is used
   */
  readonly database?: secretsmanager.ISecretAttachmentTarget;

  /**
   * A key under which to add the connection URL, such as `DATABASE_URL`.
   *
   * @default - no URL
   */
  readonly connectionUrlKey?: string;
}
