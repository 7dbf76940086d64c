import { Duration, Size } from 'cdk8s';
import * as ack from '../../src/ack';
import * as k8s from '../../src/k8s';
import { errorOf, synth, testApp } from '../helpers';

const { seconds, days } = Duration;
const kmsKeyArn = 'arn:aws:kms:eu-west-1:111122223333:key/abc';
const FIFO = { fifo: true, queueName: 'jobs.fifo' };

function withQueue(props: any = {}) {
  const { app, chart } = testApp();
  return { app, chart, queue: new ack.Queue(chart, 'jobs', { region: 'eu-west-1', account: '111122223333', ...props }) };
}
const spec = (props?: object) => synth(withQueue(props).app).get('Queue').spec;

test('is encrypted and long-polled by default, with no FIFO attribute', () => {
  expect(spec()).toEqual({
    queueName: 'jobs',
    sqsManagedSSEEnabled: 'true',
    visibilityTimeout: '30',
    messageRetentionPeriod: '345600',
    delaySeconds: '0',
    receiveMessageWaitTimeSeconds: '20',
    maximumMessageSize: '1048576',
  });
});

test('has one kind of encryption', () => expect(spec({ kmsKeyArn })).not.toHaveProperty('sqsManagedSSEEnabled'));

test('gives a container its URL', () =>
  expect(withQueue().queue.toEnvValue().value).toBe('https://sqs.eu-west-1.amazonaws.com/111122223333/jobs'));

test('writes FIFO attributes that agree with each other', () => {
  expect(spec(FIFO)).toMatchObject({
    fifoQueue: 'true',
    contentBasedDeduplication: 'false',
    deduplicationScope: 'queue',
    fifoThroughputLimit: 'perQueue',
  });
  expect(spec({ ...FIFO, highThroughput: true, contentBasedDeduplication: true })).toMatchObject({
    contentBasedDeduplication: 'true',
    deduplicationScope: 'messageGroup',
    fifoThroughputLimit: 'perMessageGroupId',
  });
});

test.each([
  ['visibilityTimeout', 'visibilityTimeout', 0, 43_200],
  ['retentionPeriod', 'messageRetentionPeriod', 60, 1_209_600],
  ['deliveryDelay', 'delaySeconds', 0, 900],
  ['receiveWaitTime', 'receiveMessageWaitTimeSeconds', 0, 20],
  ['dataKeyReuse', 'kmsDataKeyReusePeriodSeconds', 60, 86_400],
])('%s is held to its range', (prop, field, min, max) => {
  for (const good of [min, max]) expect(spec({ kmsKeyArn, [prop]: seconds(good) })[field]).toBe(String(good));
  for (const bad of [min + 0.5, max + 1, ...(min ? [min - 1] : [])]) {
    expect(() => withQueue({ kmsKeyArn, [prop]: seconds(bad) })).toThrow(`from ${min} to ${max}`);
  }
  expect(() => withQueue({ kmsKeyArn, [prop]: 60 })).toThrow('is not a Duration');
});

test.each([
  [Size.kibibytes(1), '1024'],
  [Size.mebibytes(1), '1048576'],
])('takes message size %#', (maxMessageSize, bytes) => {
  expect(spec({ maxMessageSize }).maximumMessageSize).toBe(bytes);
});

test.each([
  [{ account: undefined }, 'account is required'],
  [{ account: 111122223333 }, 'a string of 12 digits'],
  [{ account: '${Token[AWS.AccountId.1]}' }, 'is a placeholder'],
  [{ queueName: 'a.b' }, 'is not a legal queue name'],
  [{ queueName: 'a'.repeat(81) }, 'use at most 80'],
  [{ queueName: 'My_Jobs' }, 'set objectName as well'],
  [{ queueName: 'jobs.fifo' }, 'needs fifo to be true'],
  [{ fifo: true }, 'as the name of a FIFO queue must; change the id or set queueName'],
  [{ ...FIFO, highThroughput: 'yes' }, 'is not true or false'],
  [{ highThroughput: true }, 'highThroughput would be ignored'],
  [{ contentBasedDeduplication: false }, 'contentBasedDeduplication would be ignored'],
  [{ dataKeyReuse: seconds(60) }, 'dataKeyReuse would be ignored'],
  [{ maxMessageSize: 1024 }, 'is not a Size'],
  [{ maxMessageSize: Size.kibibytes(0) }, 'from 1024 to 1048576'],
  [{ maxMessageSize: Size.kibibytes(1025) }, 'from 1024 to 1048576'],
  [{ deliveryDelay: seconds(60), retentionPeriod: seconds(60) }, 'until they expire'],
  [{ deadLetterQueue: true }, 'write {} for the defaults'],
  [{ deadLetterQueue: { maxReceiveCount: 0 } }, 'from 1 to 1000'],
  [{ deadLetterQueue: { maxReceiveCount: 1001 } }, 'from 1 to 1000'],
  [{ deadLetterQueue: { queueName: 'jobs' } }, 'the name of the queue itself'],
  [{ deadLetterQueue: { queueName: 'dead.fifo' } }, 'needs fifo to be true'],
  [{ ...FIFO, deadLetterQueue: { queueName: 'dead' } }, 'does not end in ".fifo"'],
  [{ queueName: 'a'.repeat(77), deadLetterQueue: {} }, 'set deadLetterQueue.queueName'],
  [{ deadLetterQueue: { retentionPeriod: days(15) } }, 'from 60 to 1209600'],
  [{ deadLetterQueue: { retentionPeriod: days(4) } }, 'could expire unseen'],
])('refuses bad value %#', (props, message) => expect(() => withQueue(props)).toThrow(message));

describe('a dead-letter queue', () => {
  test('is like its source, keeps messages longer and comes first', () => {
    const shared = { kmsKeyArn, tags: { team: 'a' }, retain: false, adoptExisting: true };
    const output = synth(withQueue({ ...FIFO, ...shared, deadLetterQueue: { maxReceiveCount: 3 } }).app);
    const dead = output.get('Queue', 'jobs-dlq.fifo');
    expect(dead.spec).toMatchObject({
      queueName: 'jobs-dlq.fifo',
      fifoQueue: 'true',
      messageRetentionPeriod: '1209600',
      kmsMasterKeyID: kmsKeyArn,
      tags: { team: 'a' },
    });
    expect(dead.metadata.annotations).toMatchObject({
      'services.k8s.aws/deletion-policy': 'delete',
      'services.k8s.aws/adoption-fields': expect.stringContaining('/jobs-dlq.fifo'),
    });
    expect(JSON.parse(output.get('Queue', 'jobs.fifo').spec.redrivePolicy)).toEqual({
      deadLetterTargetArn: 'arn:aws:sqs:eu-west-1:111122223333:jobs-dlq.fifo',
      maxReceiveCount: 3,
    });
    expect([output.stageOf('Queue', 'jobs-dlq.fifo'), output.stageOf('Queue', 'jobs.fifo')]).toEqual(['policy', 'apps']);
  });

  test.each([{ queueName: 'My_Jobs', objectName: 'jobs', deadLetterQueue: {} }, { deadLetterQueue: { queueName: 'My_Jobs-dlq' } }])(
    'gets a legal object name: %j',
    (props) => {
      expect(synth(withQueue(props).app).get('Queue', 'jobs-dlq').spec.queueName).toBe('My_Jobs-dlq');
    },
  );

  test('cannot be shared by name', () => {
    const { chart } = withQueue({ deadLetterQueue: {} });
    expect(() => new ack.Queue(chart, 'jobs-dlq', { region: 'eu-west-1', account: '111122223333' })).toThrow(
      'already managed by platform/jobs/DeadLetterQueue',
    );
  });

  test('cannot lose its lead through an assigned stage', () => {
    const { app, chart, queue } = withQueue({ deadLetterQueue: {} });
    k8s.Staging.assign(chart, k8s.Stage.APPS);
    expect(errorOf(() => app.synth())).toContain('the dead-letter queue must exist first');
    k8s.Staging.assign(queue.deadLetterQueue!, k8s.Stage.CONFIG);
    expect(synth(app).stageOf('Queue', 'jobs-dlq')).toBe('config');
  });
});

test('a queue with the longest retention can still have a dead-letter queue', () => {
  expect(() => withQueue({ retentionPeriod: days(14), deadLetterQueue: {} })).not.toThrow();
});

test('detaching a dead-letter queue writes an empty redrive policy, since ACK ignores a missing one', () => {
  expect(spec({ detachDeadLetterQueue: true }).redrivePolicy).toBe('');
  expect(spec({ detachDeadLetterQueue: false })).not.toHaveProperty('redrivePolicy');
  expect(errorOf(() => withQueue({ detachDeadLetterQueue: true, deadLetterQueue: {} }))).toContain('contradicts deadLetterQueue');
  expect(errorOf(() => withQueue({ detachDeadLetterQueue: 'yes' }))).toContain('is not true or false');
});
