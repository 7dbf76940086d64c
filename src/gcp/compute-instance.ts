import * as compute from '#imports/compute.cnrm.cloud.google.com';
import { Construct } from 'constructs';
import { ComputeInstanceProps } from './compute-instance-props';
import { checkDiskSize, diskFor, gibibytesOf, kmsKey } from './formats';
import { accountIdFor, addAccount } from './iam';
import { checkRoles, grantRoles } from './roles';
import { CNRM, computeName, Site, zone } from './site';
import { boolean, matching, text } from '../common/formats';
import { Format, Problems } from '../common/problems';
import { checkSpelling } from '../k8s/core/props';

const OS_LOGIN = { 'enable-oslogin': 'TRUE', 'block-project-ssh-keys': 'TRUE' };
const SUBNETWORK = /^projects\/[\w.:-]+\/regions\/([a-z0-9-]+)\/subnetworks\/[a-z][-a-z0-9]*$/;
const DEFAULT_DISK = 'pd-balanced';
const MAX_NETWORK_TAGS = 64;

/** A Shielded VM with no public address, OS Login and a service account of its own. */
export class ComputeInstance extends Construct {
  /** The name of the instance in Google Cloud. */
  public readonly instanceName: string;

  /** The address of the instance's service account. */
  public readonly serviceAccountEmail: string;

  constructor(scope: Construct, id: string, props: ComputeInstanceProps) {
    super(scope, id);
    checkSpelling(this, 'gcp.ComputeInstanceProps', props);
    const problems = new Problems(this.node.path);
    const site = new Site(this, props, problems, computeName());
    check(problems, props);
    problems.throwIfAny();

    const account = addAccount(site, 'Account', `${site.name}-vm`, accountIdFor(site.resourceId, 'vm'), `Instance ${site.resourceId}`);
    grantRoles(site, account, props);
    site.emit(
      'Resource',
      compute.ComputeInstance.manifest({
        spec: {
          zone: props.zone,
          machineType: props.machineType ?? 'e2-medium',
          bootDisk: {
            initializeParams: {
              sourceImageRef: { external: props.image ?? 'projects/debian-cloud/global/images/family/debian-13' },
              size: props.diskSize ? gibibytesOf(props.diskSize) : 20,
              type: props.diskType ?? DEFAULT_DISK,
            },
            kmsKeyRef: props.kmsKeyName ? { external: props.kmsKeyName } : undefined,
          },
          // It is an accessConfig that would give it a public address.
          networkInterface: [{ subnetworkRef: { external: props.subnetwork } }],
          shieldedInstanceConfig: { enableSecureBoot: true, enableVtpm: true, enableIntegrityMonitoring: true },
          // The account's roles set the limits, not the scopes.
          serviceAccount: { serviceAccountRef: { name: account.object.name }, scopes: ['https://www.googleapis.com/auth/cloud-platform'] },
          metadata: Object.entries({ ...OS_LOGIN, ...props.metadata }).map(([key, value]) => ({ key, value })),
          // A machine with GPUs cannot migrate, which is the default.
          scheduling: /^[ag]\d-/.test(props.machineType ?? '') ? { onHostMaintenance: 'TERMINATE' } : undefined,
          tags: props.networkTags,
        },
      }),
      { within: props.zone, annotations: props.allowStoppingForUpdate ? { [`${CNRM}/allow-stopping-for-update`]: 'true' } : undefined },
    );
    this.instanceName = site.resourceId;
    this.serviceAccountEmail = account.email;
  }
}

const metadataKey: Format = (key) =>
  [...Object.keys(OS_LOGIN), 'ssh-keys', 'sshKeys'].includes(key)
    ? 'conflicts with OS Login, which is always on; grant people roles/compute.osLogin'
    : matching(/^[-\w]+$/, 'a metadata key: use letters, digits, "-" and "_"', 128)(key);

function check(problems: Problems, props: ComputeInstanceProps): void {
  const hasZone = problems.require('zone', props.zone, zone);
  if (
    problems.require('subnetwork', props.subnetwork, matching(SUBNETWORK, 'a subnet such as projects/P/regions/R/subnetworks/S')) &&
    hasZone
  ) {
    const region = SUBNETWORK.exec(props.subnetwork)?.[1];
    problems.check('zone', props.zone, (name) =>
      name.slice(0, -2) === region ? undefined : `is outside the subnet's region; choose a zone of ${region}`,
    );
  }
  problems.check('machineType', props.machineType, matching(/^[a-z][a-z0-9]*(-[a-z0-9]+)+$/, 'a machine type such as e2-medium'));
  problems.check(
    'image',
    props.image,
    matching(
      /^projects\/[\w.:-]+\/global\/images\/(family\/)?[a-z][-a-z0-9]*$/,
      'an image such as projects/debian-cloud/global/images/family/debian-13',
    ),
  );
  checkDiskSize(problems, 'diskSize', props.diskSize, 10);
  problems.check('diskType', props.diskType, matching(/^(pd|hyperdisk)(-[a-z]+)+$/, 'a disk type such as pd-balanced'));
  problems.check('diskType', props.diskType ?? DEFAULT_DISK, diskFor(props.machineType));
  if (props.image == null && /^[a-z]\da-/.test(props.machineType ?? '')) {
    problems.add(
      `${props.machineType} is an Arm machine, and the default image is for x86; set image, for example to the family debian-13-arm64`,
    );
  }
  problems.check('kmsKeyName', props.kmsKeyName, kmsKey);
  if (problems.checkEach('networkTags', props.networkTags, computeName()) && (props.networkTags?.length ?? 0) > MAX_NETWORK_TAGS) {
    problems.add(`networkTags has ${props.networkTags?.length} tags; use at most ${MAX_NETWORK_TAGS}`);
  }
  problems.checkMap('metadata', props.metadata, metadataKey, text);
  problems.check('allowStoppingForUpdate', props.allowStoppingForUpdate, boolean);
  checkRoles(problems, props);
}
