import { Annotations } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { AwsWarningId } from '../../common/warnings';

export function warn(scope: IConstruct, id: AwsWarningId | `${AwsWarningId}:${string}`, message: string): void {
  Annotations.of(scope).addWarningV2(`keelson:${id}`, message);
}

/**
 * Like `warn`, for something that stops synth unless it is acknowledged. The CDK can acknowledge only warnings, which it does by
 * removing them, so this is a warning and a validation that fails while the warning is there.
 */
export function stop(scope: IConstruct, id: AwsWarningId, message: string): void {
  const isOpen = (): boolean => scope.node.metadata.some(({ data }) => typeof data === 'string' && data.startsWith(message));
  if (isOpen()) return;
  warn(scope, id, message);
  scope.node.addValidation({ validate: () => (isOpen() ? [`${message} [ack: keelson:${id}]`] : []) });
}
