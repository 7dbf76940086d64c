// What the AWS half of a platform does to one cluster. A token in any text here reads as `${...}`, so `hasPlaceholder` finds it.
import { Resource } from './resource';

/** The `apiVersion` of a resource of a template. Its kind is its CloudFormation type, and its name is its construct's path. */
export const CLOUDFORMATION = 'cloudformation';

export interface Cloud {
  readonly syncs: readonly SecretSync[];
  readonly podRoles: readonly PodRoleBinding[];
  /** The Helm charts and manifests that the stacks apply themselves. */
  readonly applied: readonly AppliedByStack[];
}

/** Something that a template does in a namespace. */
export interface CloudObject {
  readonly resource: Resource;
  readonly namespace: string;
  /** Why it may not be deployed to this cluster at all. It completes "because". */
  readonly mayBeAbsent?: string;
}

export interface SecretSync extends CloudObject {
  readonly name: string;
  /** Absent where every key of the source is copied. */
  readonly keys?: readonly string[];
  /** Whether it may take over a Secret that has other keys. */
  readonly adopts: boolean;
  readonly rollouts: readonly { readonly kind: string; readonly name: string }[];
  /** What EKS lets its role do besides what RBAC grants. */
  readonly access: 'nothing' | 'secrets' | 'unknown';
  /** Set if the source is a database's secret. */
  readonly database?: Database;
}

export interface Database {
  /** Absent if no template has the database, and so is all the rest. */
  readonly resource?: Resource;
  readonly port?: number;
  /** The ranges in which it can have its address. */
  readonly cidrs?: readonly string[];
  /** The range of its VPC. */
  readonly vpcCidr?: string;
  /** Set if its security groups are all in the templates, and none of their rules can admit its port. */
  readonly isClosed?: boolean;
}

/** An IAM role for the pods of a ServiceAccount. */
export interface PodRoleBinding extends CloudObject {
  readonly serviceAccount: string;
  readonly by: 'pod identity' | 'irsa';
}

export interface AppliedByStack {
  readonly resource: Resource;
  /** Every word of its properties, among which are the namespaces and accounts that it makes. */
  readonly words: ReadonlySet<string>;
}
