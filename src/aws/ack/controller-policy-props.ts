/** An AWS service whose ACK controller has a policy. */
export enum AckService {
  /**
   * Buckets. The controller may remove what a managed bucket has and its object lacks, replication and notifications included.
   *
   * It may not change an ACL, a website or Object Lock. It stops when it meets such a setting. With an ACL, that happens before it has
   * blocked public access.
   */
  S3 = 's3',
  /** Queues. */
  SQS = 'sqs',
}

/** Properties for `AckControllerPolicy`. */
export interface AckControllerPolicyProps {
  /** The controller's service. */
  readonly service: AckService;

  /** What the name of every bucket or queue starts with. End it with a separator: `shop` also covers `shopping-data`. */
  readonly namePrefix: string;

  /**
   * Whether the controller may delete buckets or queues, which objects with `retain: false` need.
   *
   * @default false
   */
  readonly allowDelete?: boolean;

  /**
   * The regions of the queues. Not for S3, whose ARNs have no region.
   *
   * @default - the stack's region
   */
  readonly regions?: string[];
}
