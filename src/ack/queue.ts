import * as sqs from '#imports/sqs.services.k8s.aws';
import { ApiObject } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { partitionOf } from './partition';
import { checkAttributes, deadLetterPropsOf, queueName, specOf } from './queue-attributes';
import { QueueProps, QueueScalingOptions } from './queue-props';
import { checkResource, claim, metadataOf } from './resource';
import { scaleOnQueue } from './scaling';
import { nameFromPropOrId } from '../common/names';
import { Problems } from '../common/problems';
import { emit } from '../k8s/core';
import { checkOptionSpelling, checkSpelling } from '../k8s/core/props';
import { configure, stageOf } from '../k8s/core/settings';
import { isLater, StageName } from '../manifest/stages';

/** The last stage before that of other queues, so controllers and their settings are in place. A stored format: a move would prune. */
const DEAD_LETTER_STAGE: StageName = 'policy';

/** An encrypted SQS queue that is kept when its object is deleted, and whose URL and ARN are known at synth. */
export class Queue extends Construct {
  /** The name in SQS. */
  public readonly queueName: string;
  /** The URL that clients send to and receive from. */
  public readonly queueUrl: string;
  /** The ARN, for IAM policies. */
  public readonly queueArn: string;
  /** The AWS region. */
  public readonly region: string;
  /** The dead-letter queue, if one was asked for. */
  public readonly deadLetterQueue?: Queue;

  constructor(scope: Construct, id: string, props: QueueProps) {
    super(scope, id);
    checkSpelling(this, 'ack.QueueProps', props);
    const problems = new Problems(this.node.path);
    this.queueName = nameFromPropOrId(problems, 'queueName', props.queueName, id, queueName(props.fifo));
    const legalName = problems.list().length === 0 ? this.queueName : undefined;
    checkResource(this, problems, props, legalName);
    checkAttributes(problems, props, legalName);
    problems.throwIfAny();

    const partition = partitionOf(props.region);
    this.region = props.region;
    this.queueArn = `arn:${partition.name}:sqs:${props.region}:${props.account}:${this.queueName}`;
    this.queueUrl = `https://sqs.${props.region}.${partition.domain}/${props.account}/${this.queueName}`;
    claim(this, this.queueArn);

    if (props.deadLetterQueue) {
      const deadLetters = (this.deadLetterQueue = new Queue(this, 'DeadLetterQueue', deadLetterPropsOf(props, this.queueName)));
      configure(ApiObject.of(deadLetters), { defaultStage: DEAD_LETTER_STAGE });
      this.node.addValidation({ validate: () => orderProblems(deadLetters, this) });
    }
    emit(
      this,
      'Resource',
      sqs.Queue.manifest({
        metadata: metadataOf(this, props, this.queueName, { queueURL: this.queueUrl }),
        spec: specOf(props, this.queueName, this.deadLetterQueue?.queueArn),
      }),
    );
  }

  /** The URL of the queue, for a container's environment. */
  public toEnvValue(): kplus.EnvValue {
    return kplus.EnvValue.fromValue(this.queueUrl);
  }

  /**
   * Has KEDA scale a Deployment on the length of this queue, and leaves `replicas` out of that Deployment.
   *
   * @returns the ScaledObject, for patches
   */
  public scale(deployment: kplus.Deployment, options: QueueScalingOptions): ApiObject {
    checkOptionSpelling(this, 'ack.QueueScalingOptions', options);
    return scaleOnQueue(this, deployment, options);
  }
}

/** SQS refuses a redrive policy whose target is missing, and the controller does not try that again. */
function orderProblems(deadLetters: Queue, source: Queue): string[] {
  const first = stageOf(ApiObject.of(deadLetters));
  const second = stageOf(ApiObject.of(source));
  return isLater(second, first)
    ? []
    : [
        `the dead-letter queue must exist first, but is in stage ${first} and the queue in ${second}; give queue.deadLetterQueue an earlier stage with Staging.assign`,
      ];
}
