import * as iam from 'aws-cdk-lib/aws-iam';

/** The controller reads every setting on each reconcile, used or not. */
const BUCKET_READS = [
  'GetAccelerateConfiguration',
  'GetAnalyticsConfiguration',
  'GetBucketAbac',
  'GetBucketAcl',
  'GetBucketCORS',
  'GetBucketLogging',
  'GetBucketNotification',
  'GetBucketObjectLockConfiguration',
  'GetBucketOwnershipControls',
  'GetBucketPolicy',
  'GetBucketPublicAccessBlock',
  'GetBucketRequestPayment',
  'GetBucketTagging',
  'GetBucketVersioning',
  'GetBucketWebsite',
  'GetEncryptionConfiguration',
  'GetIntelligentTieringConfiguration',
  'GetInventoryConfiguration',
  'GetLifecycleConfiguration',
  'GetMetricsConfiguration',
  'GetReplicationConfiguration',
];

/** What `ack.Bucket` sets. */
const BUCKET_WRITES = [
  'CreateBucket',
  'PutBucketOwnershipControls',
  'PutBucketPolicy',
  'PutBucketPublicAccessBlock',
  'PutBucketTagging',
  'PutBucketVersioning',
  'PutEncryptionConfiguration',
  'PutLifecycleConfiguration',
  'TagResource',
  // The controller clears replication before each change of versioning. Setting any up would also take iam:PassRole.
  'PutReplicationConfiguration',
];

/**
 * The controller resets each of these that a bucket has and its spec lacks, and stops at the first denial. All but the last
 * come before the public access block and the policy, which a denial would leave unset.
 */
const BUCKET_RESETS = [
  'PutAccelerateConfiguration',
  'PutAnalyticsConfiguration',
  'PutBucketCORS',
  'PutIntelligentTieringConfiguration',
  'PutInventoryConfiguration',
  'PutBucketLogging',
  'PutMetricsConfiguration',
  'PutBucketNotification',
  'PutBucketRequestPayment',
];

const QUEUE_ACTIONS = ['CreateQueue', 'GetQueueAttributes', 'ListQueueTags', 'SetQueueAttributes', 'TagQueue', 'UntagQueue'];

function allow(service: string, actions: string[], resources: string[]): iam.PolicyStatement {
  return new iam.PolicyStatement({ actions: actions.map((action) => `${service}:${action}`), resources });
}

/** For the calls of the S3 controller 1.10.0. */
export function bucketStatements(buckets: string[], allowDelete: boolean): iam.PolicyStatement[] {
  return [
    // It finds a bucket by listing them all, which IAM cannot narrow.
    allow('s3', ['ListAllMyBuckets'], ['*']),
    allow('s3', [...BUCKET_READS, ...BUCKET_WRITES, ...BUCKET_RESETS, ...(allowDelete ? ['DeleteBucket'] : [])], buckets),
  ];
}

/** For the calls of the SQS controller 1.6.1. */
export function queueStatements(queues: string[], allowDelete: boolean): iam.PolicyStatement[] {
  return [allow('sqs', [...QUEUE_ACTIONS, ...(allowDelete ? ['DeleteQueue'] : [])], queues)];
}
