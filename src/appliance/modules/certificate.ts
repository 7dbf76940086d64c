import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { kmsKey, scriptFile, startableUnit, unitsExist } from './parts';
import { boolean, integer } from '../../common/formats';
import { Problems } from '../../common/problems';
import { BootPlan, BootUnit, UnitStart } from '../plan/boot-plan';
import { fileOwner, known, parameterName, stepName } from '../plan/formats';
import { GroupContext, IApplianceModule, ModuleContext } from '../plan/module';
import { checkModuleSpelling } from '../plan/module-spelling';
import { parameterStatements } from '../plan/policy';
import { command, SCRIPT_FOLDER } from '../plan/shell';
import { execLine, unitFile } from '../plan/unit-file';

/** Properties for `CertificateModule`. */
export interface CertificateModuleProps {
  /** The SSM parameter that holds the certificate in PEM, followed by any intermediates. */
  readonly certificateParameterName: string;

  /** The SSM parameter that holds its private key in PEM, without a passphrase. */
  readonly keyParameterName: string;

  /**
   * The SSM parameter that holds the certificates of authorities, such as those of clients.
   *
   * @default - there is no file at `caPath`
   */
  readonly caParameterName?: string;

  /**
   * The key of those parameters that are SecureStrings.
   *
   * @default - the key that AWS manages
   */
  readonly encryptionKey?: kms.IKey;

  /**
   * Names the folder and the units, so that an appliance can have several certificates.
   *
   * @default "tls"
   */
  readonly name?: string;

  /**
   * The `user` or `user:group` that can read the key. A setup step may create it.
   *
   * @default "root"
   */
  readonly owner?: string;

  /**
   * Whether to look for a new certificate each night.
   *
   * @default true
   */
  readonly rotate?: boolean;

  /**
   * The units to restart with a new certificate. If they notice new files by themselves, give an empty list.
   *
   * @default - required unless `rotate` is false
   */
  readonly restartUnits?: string[];

  /**
   * The hour, in UTC, at which a two-hour window starts. Each instance looks for a new certificate at a random time within it.
   *
   * @default 2
   */
  readonly rotationHourUtc?: number;
}

/** The status with which certificate.sh asks for another try. */
const TRY_AGAIN = 75;

/** A TLS certificate from SSM, kept in memory and renewed each night. An instance of a group restarts its units in Standby. */
export class CertificateModule implements IApplianceModule {
  /** Where the certificate is on the instance. */
  public readonly certificatePath: string;

  /** Where the private key is on the instance. */
  public readonly keyPath: string;

  /** Where the authorities' certificates are on the instance, if there is a `caParameterName`. */
  public readonly caPath: string;

  private readonly name: string;

  constructor(private readonly props: CertificateModuleProps) {
    this.name = props.name ?? 'tls';
    const folder = `/run/keelson/certificates/${this.name}`;
    this.certificatePath = `${folder}/cert.pem`;
    this.keyPath = `${folder}/key.pem`;
    this.caPath = `${folder}/ca.pem`;
  }

  public bind(context: ModuleContext): BootPlan {
    checkModuleSpelling('CertificateModule', this.props, context);
    const { group } = context;
    this.check(group);
    const { certificateParameterName, keyParameterName, caParameterName, encryptionKey, owner, rotate } = this.props;
    const units = this.props.restartUnits ?? [];
    const standby = group && units.length > 0 ? standbyPlan(group) : undefined;
    const script = scriptFile('certificate.sh');
    const names = [certificateParameterName, keyParameterName, caParameterName ?? ''];
    const settings = [this.name, owner ?? 'root', ...names];
    const rotation = execLine(script.path, standby ? 'standby' : 'restart', ...settings, ...units);
    return {
      files: [script, ...(standby?.files ?? [])],
      inServiceSteps: [
        { name: `certificate-${this.name}`, script: command(script.path, 'install', ...settings) },
        ...unitsExist(`units-of-certificate-${this.name}`, units),
      ],
      units: [...(rotate === false ? [] : this.rotationUnits(rotation)), ...(standby?.units ?? [])],
      policyStatements: [
        ...parameterStatements(names.filter(Boolean).map((name) => ({ parameterName: name, encryptionKey }))),
        ...(standby?.policyStatements ?? []),
      ],
    };
  }

  private rotationUnits(start: string): BootUnit[] {
    const unit = `keelson-certificate-${this.name}`;
    return [
      {
        name: `${unit}.service`,
        start: UnitStart.MANUAL,
        content: unitFile({
          Unit: { PartOf: `${unit}.timer` },
          // A load balancer may drain for an hour.
          Service: { ExecStart: start, RestartForceExitStatus: TRY_AGAIN, RestartSec: '5min', RuntimeMaxSec: '2h' },
        }),
      },
      {
        name: `${unit}.timer`,
        content: unitFile({ Timer: { OnCalendar: `${this.props.rotationHourUtc ?? 2}:00 UTC`, RandomizedDelaySec: '2h' } }),
      },
    ];
  }

  private check(group: GroupContext | undefined): void {
    const { props } = this;
    const { restartUnits, rotationHourUtc } = props;
    const problems = new Problems('CertificateModule');
    problems.require('certificateParameterName', props.certificateParameterName, parameterName);
    problems.require('keyParameterName', props.keyParameterName, (value) =>
      value === props.certificateParameterName || value === props.caParameterName
        ? 'is also that of a file that every user can read; give the key a parameter of its own'
        : parameterName(value),
    );
    problems.check('caParameterName', props.caParameterName, parameterName);
    problems.check('encryptionKey', props.encryptionKey, kmsKey);
    problems.check(
      'name',
      props.name,
      known((value) => stepName(value) ?? (value.length > 40 ? `has ${value.length} characters; use at most 40` : undefined)),
    );
    problems.check('owner', props.owner, known(fileOwner));
    problems.check('rotate', props.rotate, boolean);
    if (props.rotate === false) {
      problems.ignored({ restartUnits, rotationHourUtc }, 'rotate is false');
    } else {
      problems.check('rotationHourUtc', rotationHourUtc, integer(0, 23));
      problems.checkEach('restartUnits', restartUnits, startableUnit);
      if (restartUnits == null) {
        problems.add('restartUnits is required; list the units that use the certificate, or give [] if they notice new files');
      }
      if (group && restartUnits?.length !== 0 && group.desiredCapacity <= group.minCapacity) {
        problems.add(
          `no instance could enter Standby to rotate, since the group's desiredCapacity ${group.desiredCapacity} is not above its ` +
            `minCapacity ${group.minCapacity}; raise the one, lower the other, or set rotate to false`,
        );
      }
    }
    problems.throwIfAny();
  }
}

/** What it takes to enter Standby, and the unit that leads back. It is the same for every certificate of a group. */
function standbyPlan(group: GroupContext): BootPlan {
  const script = { ...scriptFile('standby.sh'), mode: '0644' };
  const start = execLine('/bin/bash', '-c', `. ${SCRIPT_FOLDER}/lib.sh && . ${script.path} && return_from_standby`);
  return {
    files: [script],
    units: [
      {
        name: 'keelson-standby.service',
        // After a reboot in Standby the agent starts no in-service unit.
        start: UnitStart.BOOT,
        content: unitFile({ Service: { ExecStart: start, Restart: 'always', RestartSec: 5 } }),
      },
    ],
    policyStatements: [
      new iam.PolicyStatement({ actions: ['autoscaling:EnterStandby', 'autoscaling:ExitStandby'], resources: [group.arn] }),
      // This action takes no resource.
      new iam.PolicyStatement({ actions: ['autoscaling:DescribeAutoScalingInstances'], resources: ['*'] }),
    ],
  };
}
