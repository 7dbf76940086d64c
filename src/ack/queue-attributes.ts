import { QueueSpec } from '#imports/sqs.services.k8s.aws';
import { Duration, Size, SizeRoundingBehavior } from 'cdk8s';
import { QueueProps } from './queue-props';
import { literal } from './resource';
import { boolean, integer, matching } from '../common/formats';
import { dnsSubdomain } from '../common/names';
import { isPlainObject } from '../common/objects';
import { Format, Problems, show } from '../common/problems';
import { seconds, secondsOf } from '../k8s/core';

const DEFAULT_RETENTION = Duration.days(4);
const LONGEST_RETENTION = Duration.days(14);
const MEBIBYTE = 1024 * 1024;

const retention = seconds(60, secondsOf(LONGEST_RETENTION));
const accountId = literal(matching(/^\d{12}$/, 'an AWS account id: a string of 12 digits'));

export function queueName(fifo: boolean | undefined): Format {
  return literal((name) => {
    const illegal = matching(/^[\w-]+(\.fifo)?$/, 'a legal queue name: use letters, digits, "-" and "_"', 80)(name);
    if (illegal || name.endsWith('.fifo') === Boolean(fifo)) return illegal;
    return fifo ? 'does not end in ".fifo", as the name of a FIFO queue must' : 'ends in ".fifo", which needs fifo to be true';
  });
}

function bytesOf(size: Size): number {
  return size.toKibibytes({ rounding: SizeRoundingBehavior.NONE }) * 1024;
}

function checkMessageSize(problems: Problems, size: Size | undefined): void {
  if (size == null) return;
  if (typeof size.toKibibytes !== 'function') {
    problems.add(`maxMessageSize ${show(size)} is not a Size; write Size.kibibytes(256), for example`);
  } else {
    problems.check('maxMessageSize in bytes', bytesOf(size), integer(1024, MEBIBYTE));
  }
}

/** `name` is left out if it has been reported already. */
export function checkAttributes(problems: Problems, props: QueueProps, name: string | undefined): void {
  problems.require('account', props.account, accountId);
  for (const flag of ['fifo', 'contentBasedDeduplication', 'highThroughput', 'detachDeadLetterQueue'] as const) {
    problems.check(flag, props[flag], boolean);
  }
  if (!props.fifo) {
    problems.ignored(
      { contentBasedDeduplication: props.contentBasedDeduplication, highThroughput: props.highThroughput },
      'fifo is not true',
    );
  }
  problems.check('visibilityTimeout', props.visibilityTimeout, seconds(0, 43_200));
  problems.check('receiveWaitTime', props.receiveWaitTime, seconds(0, 20));
  checkMessageSize(problems, props.maxMessageSize);
  problems.check('dataKeyReuse', props.dataKeyReuse, seconds(60, 86_400));
  if (!props.kmsKeyArn) problems.ignored({ dataKeyReuse: props.dataKeyReuse }, 'kmsKeyArn is not set');

  const kept = problems.check('retentionPeriod', props.retentionPeriod, retention)
    ? (props.retentionPeriod ?? DEFAULT_RETENTION)
    : undefined;
  problems.check(
    'deliveryDelay',
    props.deliveryDelay,
    (delay) =>
      seconds(0, 900)(delay) ??
      (kept && secondsOf(delay) >= secondsOf(kept)
        ? 'would hide messages until they expire; make it shorter than retentionPeriod'
        : undefined),
  );
  checkDeadLetterQueue(problems, props, name, kept);
}

function checkDeadLetterQueue(problems: Problems, props: QueueProps, name: string | undefined, kept: Duration | undefined): void {
  const options = props.deadLetterQueue;
  const usable = problems.check('deadLetterQueue', options, (value) =>
    isPlainObject(value) ? undefined : 'is not a set of options; write {} for the defaults',
  );
  if (!options || !usable) return;
  if (props.detachDeadLetterQueue) problems.add('detachDeadLetterQueue contradicts deadLetterQueue; remove one');
  problems.check('deadLetterQueue.maxReceiveCount', options.maxReceiveCount, integer(1, 1000));
  if (options.queueName != null) {
    problems.check('deadLetterQueue.queueName', options.queueName, (own) =>
      own === name ? 'is the name of the queue itself; choose another' : queueName(props.fifo)(own),
    );
  } else if (name) {
    problems.check("the dead-letter queue's name", withDlq(name), (own) =>
      queueName(props.fifo)(own)?.concat('; set deadLetterQueue.queueName'),
    );
  }
  if (!problems.check('deadLetterQueue.retentionPeriod', options.retentionPeriod, retention) || !kept) return;
  const deadKept = options.retentionPeriod ?? LONGEST_RETENTION;
  // Nothing outlasts the longest retention, so that one may be equalled.
  if (secondsOf(deadKept) <= secondsOf(kept) && secondsOf(deadKept) < secondsOf(LONGEST_RETENTION)) {
    problems.add(
      `the dead-letter queue keeps messages for ${show(deadKept)} and the queue for ${show(kept)}, so a failed message could expire unseen; make deadLetterQueue.retentionPeriod longer or retentionPeriod shorter`,
    );
  }
}

function withDlq(name: string): string {
  return name.replace(/(\.fifo)?$/, '-dlq$1');
}

export function deadLetterPropsOf(props: QueueProps, name: string): QueueProps {
  const { account, region, namespace, fifo, kmsKeyArn, dataKeyReuse, maxMessageSize, tags, retain, adoptExisting } = props;
  const ownName = props.deadLetterQueue?.queueName ?? withDlq(name);
  return {
    account,
    region,
    namespace,
    fifo,
    kmsKeyArn,
    dataKeyReuse,
    maxMessageSize,
    tags,
    retain,
    adoptExisting,
    queueName: ownName,
    objectName: props.objectName != null || dnsSubdomain(ownName) ? withDlq(props.objectName ?? name) : undefined,
    retentionPeriod: props.deadLetterQueue?.retentionPeriod ?? LONGEST_RETENTION,
  };
}

/** Defaults are written out: the controller copies an unset attribute from AWS, so removing a prop would not reset it. */
export function specOf(props: QueueProps, name: string, deadLetterTargetArn: string | undefined): QueueSpec {
  const inSeconds = (duration: Duration | undefined, fallback: number): string => String(duration ? secondsOf(duration) : fallback);
  return {
    queueName: name,
    visibilityTimeout: inSeconds(props.visibilityTimeout, 30),
    messageRetentionPeriod: inSeconds(props.retentionPeriod, secondsOf(DEFAULT_RETENTION)),
    delaySeconds: inSeconds(props.deliveryDelay, 0),
    receiveMessageWaitTimeSeconds: inSeconds(props.receiveWaitTime, 20),
    maximumMessageSize: String(props.maxMessageSize ? bytesOf(props.maxMessageSize) : MEBIBYTE),
    ...(props.kmsKeyArn
      ? { kmsMasterKeyId: props.kmsKeyArn, kmsDataKeyReusePeriodSeconds: inSeconds(props.dataKeyReuse, 300) }
      : { sqsManagedSseEnabled: 'true' }),
    // A standard queue does not know these attributes, even as "false".
    ...(props.fifo && {
      fifoQueue: 'true',
      contentBasedDeduplication: String(props.contentBasedDeduplication ?? false),
      deduplicationScope: props.highThroughput ? 'messageGroup' : 'queue',
      fifoThroughputLimit: props.highThroughput ? 'perMessageGroupId' : 'perQueue',
    }),
    redrivePolicy: redrivePolicyOf(props, deadLetterTargetArn),
    tags: Object.keys(props.tags ?? {}).length > 0 ? props.tags : undefined,
  };
}

/** The controller sends only the attributes that the spec has, and SQS clears one that is empty. */
function redrivePolicyOf(props: QueueProps, deadLetterTargetArn: string | undefined): string | undefined {
  if (props.detachDeadLetterQueue) return '';
  return deadLetterTargetArn && JSON.stringify({ deadLetterTargetArn, maxReceiveCount: props.deadLetterQueue?.maxReceiveCount ?? 5 });
}
