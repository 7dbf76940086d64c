import { Duration } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as s3 from 'aws-cdk-lib/aws-s3';

/**
 * What an instance is made of, and what it does on its way into service.
 *
 * The user data and the IAM policy are both derived from it. The properties are listed in the order in which they act.
 */
export interface BootPlan {
  /**
   * Files of text. They are readable in the template, so they must hold no secret.
   *
   * @default - none
   */
  readonly files?: BootFile[];

  /**
   * Local files, which `cdk deploy` uploads and the first boot fetches.
   *
   * @default - none
   */
  readonly assets?: BootAsset[];

  /**
   * Files that the first boot downloads and checks.
   *
   * @default - none
   */
  readonly downloads?: BootDownload[];

  /**
   * Scripts that run on the first boot, in the warm pool too. Install packages and add users here.
   *
   * @default - none
   */
  readonly setupSteps?: BootStep[];

  /**
   * SSM parameters, which are read each time the instance goes into service.
   *
   * @default - none
   */
  readonly parameters?: BootParameter[];

  /**
   * S3 objects, which are read each time the instance goes into service.
   *
   * @default - none
   */
  readonly objects?: BootObject[];

  /**
   * Scripts that run each time the instance goes into service, after the secrets are read. They never run in the warm pool.
   *
   * @default - none
   */
  readonly inServiceSteps?: BootStep[];

  /**
   * The systemd units.
   *
   * @default - none
   */
  readonly units?: BootUnit[];

  /**
   * Scripts that are repeated until they succeed. The instance counts as in service only then.
   *
   * @default - the instance is ready once its units have started
   */
  readonly readyChecks?: BootStep[];

  /**
   * Scripts that run once the ready checks have passed. Announce the instance here.
   *
   * @default - none
   */
  readonly afterReadySteps?: BootStep[];

  /**
   * Folders over which a unit mounts a volume. A file below one would be hidden, and so is refused.
   *
   * @default - none
   */
  readonly mountPoints?: string[];

  /**
   * What the scripts and units may do in AWS. Parameters, objects and assets need no statement.
   *
   * @default - nothing
   */
  readonly policyStatements?: iam.PolicyStatement[];

  /**
   * Who may connect to the instance.
   *
   * @default - nobody
   */
  readonly ingress?: BootConnection[];

  /**
   * What the instance connects to. Each peer's security group is opened to it, and with `allowAllOutbound: false` each is an egress rule.
   *
   * @default - nothing is opened
   */
  readonly connectsTo?: BootConnection[];
}

/** Where a file lands on the instance. */
export interface BootDestination {
  /** The absolute path. Missing folders are made. */
  readonly path: string;

  /**
   * The permissions, in octal.
   *
   * @default - "0644", and "0600" for a parameter or an object
   */
  readonly mode?: string;

  /**
   * `user` or `user:group`, which a setup step may create.
   *
   * @default "root"
   */
  readonly owner?: string;
}

/** A file of text. */
export interface BootFile extends BootDestination {
  /** The text, which is written byte for byte. It may hold tokens. */
  readonly content: string;
}

/** A local file. */
export interface BootAsset extends BootDestination {
  /** Where the file is at synth. */
  readonly source: string;
}

/** A download that is pinned by its checksum. */
export interface BootDownload extends BootDestination {
  /** An https or http URL. */
  readonly url: string;

  /** The file's SHA-256, in hexadecimal. Any other content fails the boot. */
  readonly sha256: string;

  /**
   * Whether the file is a tar archive, to be unpacked into the folder `path`. An `owner` is given that whole folder.
   *
   * @default false
   */
  readonly extract?: boolean;
}

/** An SSM parameter. Its `path` must be below /run, which is memory. */
export interface BootParameter extends BootDestination {
  /** The exact name. */
  readonly parameterName: string;

  /**
   * The key of a SecureString.
   *
   * @default - the key that AWS manages, which needs no grant
   */
  readonly encryptionKey?: kms.IKey;
}

/** An S3 object. Its `path` must be below /run, which is memory. */
export interface BootObject extends BootDestination {
  /** The bucket. If it has an `encryptionKey`, the instance may decrypt with that. */
  readonly bucket: s3.IBucket;

  /** The exact key. */
  readonly key: string;
}

/** When a unit is started. */
export enum UnitStart {
  /** On every boot, in the warm pool too, before any in-service step. */
  BOOT = 'boot',
  /** After the in-service steps. It is stopped if the instance returns to the warm pool. */
  IN_SERVICE = 'in-service',
  /** By something else, such as a timer or another unit. */
  MANUAL = 'manual',
}

/** A systemd unit. */
export interface BootUnit {
  /** The name with its type, as in `buildkit.service`. */
  readonly name: string;

  /**
   * The unit file. It needs no `[Install]` section.
   *
   * @default - the image or a package has the unit
   */
  readonly content?: string;

  /**
   * When the unit is started.
   *
   * @default UnitStart.IN_SERVICE
   */
  readonly start?: UnitStart;
}

/** A script that root runs. If it fails, so does the boot. */
export interface BootStep {
  /** Names the step in the log: lower-case letters, digits and "-". */
  readonly name: string;

  /** Bash, which is run under `set -euo pipefail` with `AWS_REGION` set. */
  readonly script: string;

  /**
   * How long the step may take, or a ready check may go on failing.
   *
   * @default - 10 minutes, and 2 minutes for a ready check
   */
  readonly timeout?: Duration;
}

/** A path through the security groups. */
export interface BootConnection {
  /** The other end: a construct with `connections`, or an `ec2.Peer`. */
  readonly peer: ec2.IConnectable;

  /** The port that is connected to. */
  readonly port: ec2.Port;

  /**
   * The description of the rule.
   *
   * @default - the peer and the port
   */
  readonly description?: string;
}
