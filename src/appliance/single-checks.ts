import { RemovalPolicy, SizeRoundingBehavior } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { GroupApplianceProps } from './group-props';
import { deviceName, having, known } from './plan/formats';
import { DataVolumeOptions, SingleApplianceProps } from './single-props';
import { boolean, integer, matching, oneOf, struct } from '../common/formats';
import { pick } from '../common/objects';
import { Format, Problems } from '../common/problems';

const GROUP_MEMBERS: (keyof GroupApplianceProps)[] = [
  'groupName',
  'minCapacity',
  'desiredCapacity',
  'maxCapacity',
  'fallbackInstanceTypes',
  'launchHook',
  'warmPool',
  'updatePolicy',
  'healthChecks',
  'terminationPolicies',
  'terminationPolicyCustomLambdaFunctionArn',
  'adopt',
];

/** Without "*" and "?", which are wildcards in the filter that finds the instance. */
const tagText = (maxLength: number): Format =>
  known(matching(/^(?!aws:)[\w.:/=+@-]+$/i, 'letters, digits and "_.:/=+@-", not starting with "aws:"', maxLength));

const gibibytes: Format = (size) =>
  having('toGibibytes', 'a Size')(size) ??
  (size.isUnresolved() || Number.isInteger(size.toGibibytes({ rounding: SizeRoundingBehavior.NONE }))
    ? undefined
    : 'is not whole gibibytes');

export function checkSingle(problems: Problems, props: SingleApplianceProps): void {
  problems.check('roleTagKey', props.roleTagKey, tagText(128));
  problems.check('roleTagValue', props.roleTagValue, tagText(256));
  problems.check('immutableLaunchTemplate', props.immutableLaunchTemplate, boolean);
  problems.ignored(pick(props, GROUP_MEMBERS), 'a single appliance has no group; remove it, or use a GroupAppliance');

  if (problems.check('dataVolume', props.dataVolume, struct) && props.dataVolume) checkVolume(problems, props.dataVolume);
}

function checkVolume(problems: Problems, volume: DataVolumeOptions): void {
  problems.require('dataVolume.size', volume.size, gibibytes);
  problems.check('dataVolume.deviceName', volume.deviceName, deviceName);
  problems.check('dataVolume.volumeType', volume.volumeType, oneOf([...new Set(Object.values(ec2.EbsDeviceVolumeType))]));
  problems.check('dataVolume.iops', volume.iops, integer(100));
  problems.check('dataVolume.throughput', volume.throughput, integer(125));
  problems.check('dataVolume.encryptionKey', volume.encryptionKey, having('keyArn', 'a KMS key'));
  problems.check('dataVolume.removalPolicy', volume.removalPolicy, oneOf(RemovalPolicy));
}
