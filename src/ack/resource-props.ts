/** What every AWS resource that ACK manages takes. */
export interface ResourceOptions {
  /**
   * The AWS region. It is pinned on the object, so the controller's and the namespace's regions do not apply.
   *
   * Immutable: a resource cannot move.
   */
  readonly region: string;

  /**
   * The Kubernetes namespace of the object.
   *
   * @default - the chart's namespace
   */
  readonly namespace?: string;

  /**
   * The name of the Kubernetes object. Changing it replaces the object, which then needs `adoptExisting`.
   *
   * @default - the name in AWS
   */
  readonly objectName?: string;

  /**
   * Whether the AWS resource stays when its object is deleted. To delete one, commit `false` first and remove the construct afterwards.
   *
   * @default true
   */
  readonly retain?: boolean;

  /**
   * Whether to take over a resource of this name that is already in the account, and overwrite its settings with these.
   * If there is none, it is created.
   *
   * This is how a retained resource comes back. ACK cannot tell it from one that belongs to someone else, so check whose it is.
   *
   * A bucket loses every setting that `Bucket` does not state, such as replication, notifications, CORS and logging. Patch
   * those that you need into the object first. Remove a public ACL and a website yourself.
   *
   * Leaving this off does not protect a queue: SQS hands ACK an existing queue whose attributes match, and ACK then manages
   * it, and deletes it if `retain` is false. Check that the name is free.
   *
   * @default false - an existing bucket is left alone, and so is an existing queue with other attributes; the object is never ready
   */
  readonly adoptExisting?: boolean;

  /**
   * The ARN of a KMS key in the same region to encrypt with.
   *
   * If you remove it from a queue, ACK asks for SQS's own keys but does not clear this one. Check the queue in SQS afterwards.
   *
   * @default - encrypted with keys that the service manages
   */
  readonly kmsKeyArn?: string;

  /**
   * AWS tags. At most 46, because ACK adds up to four of its own.
   *
   * @default - only those that ACK adds
   */
  readonly tags?: { [key: string]: string };
}
