import { Construct } from 'constructs';
import { checkFirst } from './arguments';
import { BucketNamePrefixProps, DataRetentionProps, RequiredTagProps } from './props';
import { matching } from '../../common/formats';
import { show } from '../../common/problems';
import { checkSpellingFirst } from '../../k8s/core/props';
import { ACK_DELETION_POLICY } from '../../manifest/well-known';
import { Condition } from '../condition';
import { Field } from '../field';
import { Guardrail } from '../guardrail';
import { GuardedKind, GuardrailOptions } from '../guardrail-props';
import { requireList } from '../operands';

const BUCKET: GuardedKind = { apiGroup: 's3.services.k8s.aws', kind: 'Bucket' };
const QUEUE: GuardedKind = { apiGroup: 'sqs.services.k8s.aws', kind: 'Queue' };
const BLOCKS = ['blockPublicACLs', 'blockPublicPolicy', 'ignorePublicACLs', 'restrictPublicBuckets'];

const bucketPrefix = matching(
  /^[a-z0-9][a-z0-9.-]*$/,
  'the start of a bucket name: use lower-case letters, digits, "-" and ".", and no wildcard',
  63,
);
const tagText = (maxLength: number) =>
  matching(/^[\p{L}\p{Zs}\p{N}_.:/=+\-@]+$/u, 'legal in a tag: use letters, digits, spaces and _ . : / = + - @', maxLength);

/** The name in S3 of every ACK Bucket starts with a prefix. The name of the object does not count. */
export class BucketNamePrefix extends Guardrail {
  constructor(scope: Construct, id: string, props: BucketNamePrefixProps) {
    checkSpellingFirst(scope, id, 'guardrails.BucketNamePrefixProps', props);
    checkFirst(scope, id, (problems) => problems.require('prefix', props?.prefix, bucketPrefix));
    super(scope, id, {
      ...props,
      kinds: [BUCKET],
      condition: Condition.startsWith(Field.path('spec.name'), props.prefix),
      message: `start the bucket's name with ${props.prefix}`,
    });
  }
}

/** Every ACK Bucket and Queue has an AWS tag, with a value. */
export class RequiredTag extends Guardrail {
  constructor(scope: Construct, id: string, props: RequiredTagProps) {
    checkSpellingFirst(scope, id, 'guardrails.RequiredTagProps', props);
    checkFirst(scope, id, (problems) => {
      problems.require('key', props?.key, tagText(128));
      if (props?.allowedValues != null) requireList(problems, 'allowedValues', props.allowedValues, tagText(256));
    });
    const { key, allowedValues } = props;
    const allowed = (value: Field): Condition => (allowedValues ? Condition.oneOf(value, allowedValues) : Condition.matches(value, '[^ ]'));
    const ofKind = ({ kind }: GuardedKind, condition: Condition): Condition =>
      Condition.allOf([Condition.equalTo(Field.path('kind'), kind), condition]);
    super(scope, id, {
      ...props,
      kinds: [BUCKET, QUEUE],
      condition: Condition.anyOf([
        ofKind(
          BUCKET,
          Condition.some(
            Field.path('spec.tagging.tagSet'),
            Condition.allOf([Condition.equalTo(Field.element('key'), key), allowed(Field.element('value'))]),
          ),
        ),
        ofKind(QUEUE, allowed(Field.path('spec.tags').child(key))),
      ]),
      message: `add the tag ${key}, with ${allowedValues ? `one of the values ${show(allowedValues)}` : 'a value'}`,
    });
  }
}

/** Every ACK Bucket sets all four public access blocks. The controller removes those that are left out. */
export class PublicAccessBlock extends Guardrail {
  constructor(scope: Construct, id: string, props: GuardrailOptions = {}) {
    checkSpellingFirst(scope, id, 'guardrails.GuardrailOptions', props);
    super(scope, id, {
      ...props,
      kinds: [BUCKET],
      condition: Condition.allOf(BLOCKS.map((block) => Condition.equalTo(Field.path(`spec.publicAccessBlock.${block}`), true))),
      message: `set ${BLOCKS.join(', ')} to true in spec.publicAccessBlock`,
    });
  }
}

/** Every ACK Queue asks for encryption, with SQS's keys or with a KMS key. */
export class QueueEncryption extends Guardrail {
  constructor(scope: Construct, id: string, props: GuardrailOptions = {}) {
    checkSpellingFirst(scope, id, 'guardrails.GuardrailOptions', props);
    super(scope, id, {
      ...props,
      kinds: [QUEUE],
      condition: Condition.anyOf([
        Condition.equalTo(Field.path('spec.sqsManagedSSEEnabled'), 'true'),
        Condition.notEmpty(Field.path('spec.kmsMasterKeyID')),
        Condition.notEmpty(Field.path('spec.kmsMasterKeyRef.from.name')),
      ]),
      message: 'set spec.sqsManagedSSEEnabled to "true", or name a KMS key',
    });
  }
}

/** Every ACK Bucket and Queue has its own deletion policy `retain`, and does not rely on that of its namespace or controller. */
export class DataRetention extends Guardrail {
  constructor(scope: Construct, id: string, props: DataRetentionProps = {}) {
    checkSpellingFirst(scope, id, 'guardrails.DataRetentionProps', props);
    checkFirst(scope, id, (problems) =>
      problems.checkEach('kinds', props.kinds, ({ apiGroup }) =>
        String(apiGroup).endsWith('.services.k8s.aws') ? undefined : 'is not a kind of ACK, so the annotation would retain nothing',
      ),
    );
    super(scope, id, {
      ...props,
      kinds: props.kinds ?? [BUCKET, QUEUE],
      condition: Condition.equalTo(Field.annotation(ACK_DELETION_POLICY), 'retain'),
      message: `set the annotation ${ACK_DELETION_POLICY} to retain`,
    });
  }
}
