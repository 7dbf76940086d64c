/** The value of a subnet's cluster tag. The load balancer controller treats both alike. */
export enum SubnetOwnership {
  /** Other clusters and other workloads may use the subnet. */
  SHARED = 'shared',

  /** The subnet exists for this cluster alone. Cleanup tools may delete it together with the cluster. */
  OWNED = 'owned',
}

/** Properties for `EksSubnetTagger`. */
export interface EksSubnetTaggerProps {
  /** The name of the EKS cluster, which need not exist yet. It may be a token. */
  readonly clusterName: string;

  /**
   * The subnets for internet-facing load balancers. The list, or any id in it, may be a token.
   *
   * @default - none, and then `privateSubnetIds` is required
   */
  readonly publicSubnetIds?: string[];

  /**
   * The subnets for internal load balancers. The list, or any id in it, may be a token.
   *
   * @default - none, and then `publicSubnetIds` is required
   */
  readonly privateSubnetIds?: string[];

  /**
   * The value of the cluster tag.
   *
   * @default SubnetOwnership.SHARED
   */
  readonly ownership?: SubnetOwnership;

  /**
   * Whether deleting the tagger also removes the role tags that it added. They stay anyway on a subnet that is tagged for another cluster.
   *
   * @default false - role tags stay, since a cluster can rely on them without leaving a trace on the subnet
   */
  readonly removeRoleTagsOnDelete?: boolean;
}
