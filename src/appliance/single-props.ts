import { RemovalPolicy, Size } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as kms from 'aws-cdk-lib/aws-kms';
import { ApplianceOptions } from './appliance-props';

/** An instance that is found by a tag, since its id changes with every replacement. */
export interface ITaggedInstance extends ec2.IConnectable {
  /** The key of the tag. */
  readonly roleTagKey: string;

  /** The value of the tag, which no other instance in the account and region has. */
  readonly roleTagValue: string;

  /** The customer-managed KMS keys of its volumes. Whoever starts the instance must be allowed to use them. */
  readonly encryptionKeys: kms.IKey[];
}

/** Properties for `SingleAppliance`. */
export interface SingleApplianceProps extends ApplianceOptions {
  /**
   * The key of the tag by which the instance is found.
   *
   * @default "keelson:role"
   */
  readonly roleTagKey?: string;

  /**
   * The value of that tag. No other instance in the account and region may have it.
   *
   * @default - a name made from the stack's name and the construct's path
   */
  readonly roleTagValue?: string;

  /**
   * A volume that outlives the instance, and is handed to its replacement. `DataVolumeModule` mounts it.
   *
   * @default - none
   */
  readonly dataVolume?: DataVolumeOptions;

  /**
   * Whether a change makes a new launch template, in place of a new version of the same one.
   *
   * A rollback does not delete a new version. The instance follows the latest one, so after a failed change it may be replaced
   * once more, even by a deploy that does not concern it. With this, a rollback deletes the new template and the instance stays.
   *
   * A value that changes only at deploy, such as that of a parameter, still makes a version.
   *
   * Set it on a new appliance. On a deployed one, setting or removing it replaces the instance.
   *
   * @default false
   */
  readonly immutableLaunchTemplate?: boolean;
}

/** An encrypted volume that outlives its instance. */
export interface DataVolumeOptions {
  /** The size, in whole gibibytes. It can grow, but never shrink. */
  readonly size: Size;

  /**
   * The device name.
   *
   * @default "/dev/sdf"
   */
  readonly deviceName?: string;

  /**
   * The volume type.
   *
   * @default EbsDeviceVolumeType.GP3
   */
  readonly volumeType?: ec2.EbsDeviceVolumeType;

  /**
   * Provisioned operations per second.
   *
   * @default - the type's baseline
   */
  readonly iops?: number;

  /**
   * Provisioned throughput of a gp3 volume, in MiB per second.
   *
   * @default - the type's baseline
   */
  readonly throughput?: number;

  /**
   * The key. It cannot be changed later.
   *
   * @default - the account's default key for EBS
   */
  readonly encryptionKey?: kms.IKey;

  /**
   * What becomes of the volume when it leaves the stack.
   *
   * @default RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE
   */
  readonly removalPolicy?: RemovalPolicy;
}
