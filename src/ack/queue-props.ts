import { Duration, Size } from 'cdk8s';
import { ResourceOptions } from './resource-props';

/** The queue that takes messages which keep failing. It has its source's type, key, tags, `retain` and `adoptExisting`. */
export interface DeadLetterQueueOptions {
  /**
   * How many times a message is received before it is moved, from 1 to 1,000.
   *
   * @default 5
   */
  readonly maxReceiveCount?: number;

  /**
   * The name in SQS. Immutable: another name is another, empty queue.
   *
   * @default - the source's name with `-dlq`, before any `.fifo`
   */
  readonly queueName?: string;

  /**
   * How long a message is kept. It must be longer than in the source, or 14 days, because a message on a standard queue keeps its age when it moves.
   *
   * @default Duration.days(14)
   */
  readonly retentionPeriod?: Duration;
}

/** Properties for `Queue`. */
export interface QueueProps extends ResourceOptions {
  /** The 12 digits of the account in which the controller makes the queue. It goes into the URL and ARN, and does not choose the account. */
  readonly account: string;

  /**
   * The name in SQS. That of a FIFO queue ends in `.fifo`.
   *
   * Immutable: another name is another, empty queue.
   *
   * @default - the construct id
   */
  readonly queueName?: string;

  /**
   * Whether messages are delivered in order, without duplicates.
   *
   * Immutable: it is part of the name.
   *
   * @default false
   */
  readonly fifo?: boolean;

  /**
   * Whether a FIFO queue recognizes duplicates by their body.
   *
   * @default false - senders give a deduplication id
   */
  readonly contentBasedDeduplication?: boolean;

  /**
   * Whether a FIFO queue deduplicates and limits throughput for each message group, and not for the whole queue.
   *
   * @default false
   */
  readonly highThroughput?: boolean;

  /**
   * How long a received message is hidden from other consumers, up to 12 hours.
   *
   * @default Duration.seconds(30)
   */
  readonly visibilityTimeout?: Duration;

  /**
   * How long a message is kept, from 1 minute to 14 days.
   *
   * @default Duration.days(4)
   */
  readonly retentionPeriod?: Duration;

  /**
   * How long a new message is hidden, up to 15 minutes.
   *
   * @default - no delay
   */
  readonly deliveryDelay?: Duration;

  /**
   * How long a receive waits for a message, up to 20 seconds.
   *
   * @default Duration.seconds(20) - long polling
   */
  readonly receiveWaitTime?: Duration;

  /**
   * The largest message, from 1 KiB to 1 MiB.
   *
   * @default Size.mebibytes(1)
   */
  readonly maxMessageSize?: Size;

  /**
   * How long SQS uses a data key before it calls KMS again, from 1 minute to 24 hours. Needs `kmsKeyArn`.
   *
   * @default Duration.minutes(5)
   */
  readonly dataKeyReuse?: Duration;

  /**
   * Adds a dead-letter queue, which is applied a stage earlier. `{}` takes the defaults.
   *
   * To remove it later, replace this prop with `detachDeadLetterQueue`. Otherwise SQS goes on moving messages there.
   *
   * @default - a failing message is retried until it expires
   */
  readonly deadLetterQueue?: DeadLetterQueueOptions;

  /**
   * Whether to clear the redrive policy of a queue that had a dead-letter queue. ACK never clears an attribute that is just left out.
   *
   * Set it only on a queue that exists, and remove it once it has synced: SQS may refuse to create a queue with an empty policy.
   *
   * @default false - a redrive policy that the queue has in SQS stays
   */
  readonly detachDeadLetterQueue?: boolean;
}

/** How a Deployment follows the length of a queue. */
export interface QueueScalingOptions {
  /** The most pods. */
  readonly maxReplicas: number;

  /**
   * The fewest pods.
   *
   * @default 0
   */
  readonly minReplicas?: number;

  /**
   * How many messages, waiting or being worked on, call for one pod.
   *
   * @default 5
   */
  readonly messagesPerReplica?: number;

  /**
   * The first pod starts when there are more messages than this. Needs a `minReplicas` of 0.
   *
   * @default 0
   */
  readonly activationThreshold?: number;

  /**
   * How often the queue is read while no pod runs, up to an hour. Needs a `minReplicas` of 0.
   *
   * @default Duration.seconds(30)
   */
  readonly pollingInterval?: Duration;

  /**
   * How long the queue is idle before the last pod stops, up to a day. Needs a `minReplicas` of 0.
   *
   * @default Duration.minutes(5)
   */
  readonly cooldown?: Duration;

  /**
   * An IAM role for KEDA to assume. It needs `sqs:GetQueueAttributes` on the queue.
   *
   * @default - KEDA's own role
   */
  readonly roleArn?: string;

  /**
   * Whether KEDA assumes the role in the `eks.amazonaws.com/role-arn` annotation of the Deployment's ServiceAccount.
   *
   * @default false
   */
  readonly useWorkloadRole?: boolean;

  /**
   * The name of the ScaledObject and the TriggerAuthentication, of at most 54 characters.
   *
   * @default - the Deployment's name
   */
  readonly name?: string;
}
