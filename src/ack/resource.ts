import { ApiObjectMetadata, Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { ResourceOptions } from './resource-props';
import { arn, awsRegion, boolean, matching } from '../common/formats';
import { dnsLabel, dnsSubdomain } from '../common/names';
import { Format, Problems } from '../common/problems';
import { placeholderProblem } from '../common/tokens';
import { checkResolved, contextOf } from '../k8s/core';

const ACK = 'services.k8s.aws';
/** AWS allows 50, and ACK adds up to four. */
const MAX_TAGS = 46;
const TAG_CHARACTERS = 'letters, digits, spaces and _ . : / = + - @';

const tagValue = matching(/^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$/u, `a legal tag value: use ${TAG_CHARACTERS}`, 256);
const tagKey: Format = (key) =>
  /^aws:/i.test(key)
    ? 'starts with "aws:", which AWS reserves; choose another key'
    : matching(/^[\p{L}\p{Z}\p{N}_.:/=+\-@]+$/u, `a legal tag key: use ${TAG_CHARACTERS}`, 128)(key);

/** For the parts of an ARN, which is put together before any resolver runs. */
export function literal(format: Format): Format {
  return (value) =>
    placeholderProblem(value) ? 'is a placeholder, but URLs and ARNs are built from it at once; pass the real value' : format(value);
}

/** Checks the props that all resources share. `awsName` is left out if it has been reported already. */
export function checkResource(scope: Construct, problems: Problems, props: ResourceOptions, awsName: string | undefined): void {
  const hasRegion = problems.require('region', props.region, literal(awsRegion));
  problems.check('namespace', props.namespace, dnsLabel);
  problems.check('objectName', props.objectName, dnsSubdomain);
  if (props.objectName == null) {
    problems.check('the name', awsName, (name) => dnsSubdomain(name) && 'is legal in AWS but not in Kubernetes; set objectName as well');
  }
  problems.check('retain', props.retain, boolean);
  problems.check('adoptExisting', props.adoptExisting, boolean);
  checkResolved(
    scope,
    problems,
    'kmsKeyArn',
    props.kmsKeyArn,
    (key) =>
      arn('kms', 'key/[\\w-]+', "the ARN of a KMS key; an alias or a bare id would be looked up in each caller's account")(key) ??
      (hasRegion && key.split(':')[3] !== props.region ? `is in another region; use a key in ${props.region}` : undefined),
  );
  if (problems.checkMap('tags', props.tags, tagKey, tagValue)) {
    const count = Object.keys(props.tags ?? {}).length;
    if (count > MAX_TAGS) problems.add(`tags has ${count} entries; use at most ${MAX_TAGS}, since ACK adds up to four`);
  }
}

/** Refuses a second object for one AWS resource: each would undo the other's settings, and either could delete it. */
export function claim(scope: Construct, resourceArn: string): void {
  const owners = contextOf(scope).ackOwners;
  const problems = new Problems(scope.node.path);
  if (owners.has(resourceArn)) {
    problems.add(`${resourceArn} is already managed by ${owners.get(resourceArn)}; share that construct, or choose another name`);
  }
  problems.throwIfAny();
  owners.set(resourceArn, scope.node.path);
}

/** The namespace that an object will have once the app has filled in `default`. */
export function namespaceIn(scope: Construct, given: string | undefined): string | undefined {
  return given ?? Chart.of(scope).namespace ?? (contextOf(scope).cluster ? 'default' : undefined);
}

/** @param identifiers the fields by which the controller finds an existing resource */
export function metadataOf(
  scope: Construct,
  props: ResourceOptions,
  awsName: string,
  identifiers: Record<string, string>,
): ApiObjectMetadata {
  return {
    name: props.objectName ?? awsName,
    namespace: namespaceIn(scope, props.namespace),
    annotations: {
      [`${ACK}/region`]: props.region,
      // Written either way, since a namespace's or the controller's default would apply otherwise.
      [`${ACK}/deletion-policy`]: (props.retain ?? true) ? 'retain' : 'delete',
      // Plain `adopt` would overwrite the spec with what it finds, unhardened.
      ...(props.adoptExisting && {
        [`${ACK}/adoption-policy`]: 'adopt-or-create',
        [`${ACK}/adoption-fields`]: JSON.stringify(identifiers),
      }),
    },
  };
}
