import { Duration } from 'aws-cdk-lib';
import { scriptFile, startableUnit, unitsExist } from './parts';
import { oneOf } from '../../common/formats';
import { Format, Problems, show } from '../../common/problems';
import { BootPlan, UnitStart } from '../plan/boot-plan';
import { absolutePath, deviceName, fileOwner, known, seconds } from '../plan/formats';
import { IApplianceModule, ModuleContext } from '../plan/module';
import { checkModuleSpelling } from '../plan/module-spelling';
import { execLine, unitFile } from '../plan/unit-file';

/** What a blank volume is formatted with. */
export enum DataVolumeFileSystem {
  /** XFS, as on the root of Amazon Linux. */
  XFS = 'xfs',
  /** ext4. */
  EXT4 = 'ext4',
}

/** Properties for `DataVolumeModule`. */
export interface DataVolumeModuleProps {
  /** The folder at which the volume is mounted. What a setup step has put there is hidden, not copied. */
  readonly mountPoint: string;

  /**
   * The device name of the appliance's `dataVolume`, or of one of its `blockDevices`.
   *
   * @default "/dev/sdf"
   */
  readonly deviceName?: string;

  /**
   * What a blank volume is formatted with. One that already has XFS or ext4 keeps it.
   *
   * @default DataVolumeFileSystem.XFS
   */
  readonly fileSystem?: DataVolumeFileSystem;

  /**
   * The `user` or `user:group` that is given the volume's top folder on each boot. A setup step may create it.
   *
   * @default - the owner is left alone, and is root on a new volume
   */
  readonly owner?: string;

  /**
   * Units that must not start without the volume. List those that systemd starts by itself, as it does a package's.
   *
   * @default - only the plan's in-service steps and units wait for the volume
   */
  readonly requiredBy?: string[];

  /**
   * How long to wait for the device. A single appliance is handed its volume some minutes into its first boot.
   *
   * @default Duration.minutes(12)
   */
  readonly attachTimeout?: Duration;
}

const SYSTEM_FOLDER = new RegExp(
  `^/(${[
    '(bin|boot|dev|etc|lib|lib64|proc|run|sbin|sys|var/run|var/lib/keelson|usr/local/lib/keelson)(/.*)?',
    'usr(/(bin|lib|lib64|sbin|local(/(bin|lib))?))?',
    'var(/lib)?',
  ].join('|')})$`,
);

const mountPoint: Format = known(
  (value) =>
    absolutePath(value) ??
    (SYSTEM_FOLDER.test(value) ? 'belongs to the system; choose a folder such as /var/lib/data' : undefined) ??
    (value.length > 150 ? `has ${value.length} characters; use at most 150` : undefined),
);

/** Mounts an EBS volume on every boot, formats it if it is blank, and grows its file system when it is resized. */
export class DataVolumeModule implements IApplianceModule {
  constructor(private readonly props: DataVolumeModuleProps) {}

  public bind(context: ModuleContext): BootPlan {
    checkModuleSpelling('DataVolumeModule', this.props, context);
    const { props } = this;
    const device = props.deviceName ?? '/dev/sdf';
    const problems = new Problems('DataVolumeModule');
    problems.require('mountPoint', props.mountPoint, mountPoint);
    if (problems.check('deviceName', device, known(deviceName)) && !context.deviceNames.includes(device)) {
      const others = context.deviceNames.length > 0 ? `, or choose ${context.deviceNames.join(' or ')}` : '';
      const prop = context.group ? 'blockDevices' : 'dataVolume or blockDevices';
      problems.add(`deviceName ${show(device)} is no volume of the appliance; add it to ${prop}${others}`);
    }
    problems.check('fileSystem', props.fileSystem, oneOf(DataVolumeFileSystem));
    problems.check('owner', props.owner, known(fileOwner));
    problems.checkEach('requiredBy', props.requiredBy, startableUnit);
    problems.check('attachTimeout', props.attachTimeout, seconds(1, 3600));
    problems.throwIfAny();

    const script = scriptFile('data-volume.sh');
    // Named by the folder, so that the appliance refuses two volumes at one mount point.
    const unit = `keelson-volume${props.mountPoint.replace(/[^\w.]/g, '-')}.service`;
    const users = [...new Set(props.requiredBy ?? [])];
    const wait = props.attachTimeout?.toSeconds() ?? 720;
    const settings = [device, props.mountPoint, props.fileSystem ?? DataVolumeFileSystem.XFS, wait, ...(props.owner ? [props.owner] : [])];
    return {
      files: [
        script,
        ...users.map((user) => ({
          path: `/etc/systemd/system/${user}.d/${unit}.conf`,
          content: unitFile({ Unit: { Requires: unit, After: unit } }),
        })),
      ],
      mountPoints: [props.mountPoint],
      inServiceSteps: unitsExist(`volume-${device.slice('/dev/'.length)}`, users),
      units: [
        {
          name: unit,
          start: UnitStart.BOOT,
          content: unitFile({
            Service: { Type: 'notify', NotifyAccess: 'all', TimeoutStartSec: wait + 600, ExecStart: execLine(script.path, ...settings) },
          }),
        },
      ],
    };
  }
}
