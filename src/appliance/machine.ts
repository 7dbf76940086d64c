import { Annotations, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { Construct } from 'constructs';
import { DEFAULT_ROOT_DEVICE } from './appliance-checks';
import { ApplianceOptions, IAppliance } from './appliance-props';
import { boundaryProblems } from './boundary';
import { outputProblems } from './enforcement';
import { Needs, needsOf, NO_NEEDS } from './needs';
import { awaitEgress, closedEgressProblems, openEgressProblems, warnOfNoRoute } from './network/egress';
import { warnIfImmutable } from './network/security-groups';
import { isAmong } from './placement';
import { Plan } from './plan/compose';
import { objectStatements, parameterStatements } from './plan/policy';
import { renderUserData, Surroundings } from './plan/user-data';

/** What both kinds of appliance are launched from. */
export interface Machine {
  readonly role: iam.Role;
  readonly profile: iam.InstanceProfile;
  /** The appliance's own, which it has unless it is given `securityGroups`. */
  readonly securityGroup?: ec2.SecurityGroup;
  readonly launchTemplate: ec2.LaunchTemplate;
}

interface Boot {
  readonly plan: Plan;
  readonly surroundings: Surroundings;
  /** The action by which an instance says that it is ready, if anything waits for that. */
  readonly reportAction?: string;
}

interface MachineSettings {
  /** Left out by an adopted group that keeps its own user data and policy. */
  readonly boot?: Boot;
  readonly hibernate?: boolean;
  readonly allowAllOutbound?: boolean;
  /** Where an instance may run, as far as that is known. */
  readonly subnets: ec2.ISubnet[];
}

/** Adds `Role`, `Profile`, `SecurityGroup` and `LaunchTemplate` below the appliance, and holds them to the rules. */
export function addMachine(scope: Construct, props: ApplianceOptions, settings: MachineSettings): Machine {
  const { boot, hibernate, allowAllOutbound, subnets } = settings;
  const { permissionsBoundary, openToWorld } = props;
  // As an aspect it also reaches roles that are made later, such as that of a lifecycle hook.
  if (permissionsBoundary) iam.PermissionsBoundary.of(scope).apply(permissionsBoundary);
  const role = new iam.Role(scope, 'Role', {
    assumedBy: new iam.ServicePrincipal('ec2.amazonaws.com'),
    managedPolicies: props.managedPolicies,
  });
  // A profile of the launch template's own would wait for the policy, so no statement could name it.
  const profile = new iam.InstanceProfile(scope, 'Profile', { role });
  const securityGroup = props.securityGroups ? undefined : addSecurityGroup(scope, props.vpc, allowAllOutbound);
  const [firstGroup, ...otherGroups] = props.securityGroups ?? [securityGroup!];
  const { script, needs } = boot ? followPlan(scope, role, boot) : { script: '', needs: NO_NEEDS };
  const launchTemplate = new ec2.LaunchTemplate(scope, 'LaunchTemplate', {
    instanceType: props.instanceType,
    machineImage: props.machineImage,
    instanceProfile: profile,
    securityGroup: firstGroup,
    associatePublicIpAddress: props.associatePublicIpAddress ?? undefined,
    userData: ec2.UserData.custom(script),
    blockDevices: encryptedDevices(props),
    hibernationConfigured: hibernate || undefined,
    requireImdsv2: true,
    httpPutResponseHopLimit: props.metadataHopLimit ?? 1,
  });

  const { connections } = launchTemplate;
  connections.addSecurityGroup(...otherGroups);
  for (const port of openToWorld ?? []) connections.allowFromAnyIpv4(port);
  if (boot) connect(scope, connections, boot.plan);
  const lacksRoute = props.associatePublicIpAddress === false && subnets.some((subnet) => isAmong(subnet, props.vpc.publicSubnets));
  const mayBeClosed = lacksRoute || props.allowAllOutbound === false || !securityGroup;
  scope.node.addValidation({
    validate: () => {
      if (mayBeClosed) awaitEgress(launchTemplate, needs.destinations);
      if (lacksRoute) warnOfNoRoute(scope, needs.destinations);
      return [
        ...outputProblems(role, launchTemplate, openToWorld ?? []),
        ...(launchTemplate.userData!.render() === script
          ? []
          : ['commands were added to the user data, where no hook waits for them; make them a step of the plan']),
        ...(props.allowAllOutbound === false ? openEgressProblems(launchTemplate) : []),
        ...closedEgressProblems(scope, launchTemplate, needs.destinations),
        ...(permissionsBoundary ? boundaryProblems(scope, role, permissionsBoundary, needs) : []),
      ];
    },
  });
  return { role, profile, securityGroup, launchTemplate };
}

function addSecurityGroup(scope: Construct, vpc: ec2.IVpc, allowAllOutbound?: boolean): ec2.SecurityGroup {
  const group = new ec2.SecurityGroup(scope, 'SecurityGroup', { vpc, allowAllOutbound });
  Annotations.of(group).acknowledgeWarning('@aws-cdk/aws-ec2:ipv4IgnoreEgressRule', '`allowTo` is called to open the peer');
  return group;
}

/** Adds the plan's rules. */
function connect(scope: Construct, connections: ec2.Connections, { ingress, connectsTo }: Plan): void {
  const isHere = (one: unknown) => Construct.isConstruct(one) && Stack.of(one) === Stack.of(scope);
  // The CDK puts rules in the stack of the side that asks. That of an existing group cannot refer to the appliance's.
  const peerAsks = (peer: ec2.IConnectable) => isHere(peer) && !connections.securityGroups.every(isHere);
  for (const { peer, port, description } of ingress) {
    if (peerAsks(peer)) peer.connections.allowTo(connections, port, description);
    else connections.allowFrom(peer, port, description);
  }
  for (const { peer, port, description } of connectsTo) {
    if (peerAsks(peer)) peer.connections.allowFrom(connections, port, description);
    else connections.allowTo(peer, port, description);
    if (isAppliance(peer)) warnIfImmutable(scope, peer, port);
  }
}

function isAppliance(peer: ec2.IConnectable): peer is IAppliance {
  return Construct.isConstruct(peer) && 'launchTemplate' in peer && 'availabilityZones' in peer;
}

/** Gives the role what the plan needs, and returns the user data. */
function followPlan(scope: Construct, role: iam.Role, { plan, surroundings, reportAction }: Boot): { script: string; needs: Needs } {
  const { script, uploads } = renderUserData(scope, plan, surroundings);
  const assets = uploads.map(({ asset }) => ({ bucket: asset.bucket, key: asset.s3ObjectKey }));
  const reads = [...objectStatements([...assets, ...plan.objects]), ...parameterStatements(plan.parameters)];
  for (const statement of [...reads, ...plan.policyStatements]) role.addToPrincipalPolicy(statement);
  const bootActions = reads.flatMap(({ actions }) => actions).concat(reportAction ?? []);
  return { script, needs: needsOf(plan, bootActions) };
}

function encryptedDevices({ blockDevices = [], rootDeviceName = DEFAULT_ROOT_DEVICE }: ApplianceOptions): ec2.BlockDevice[] {
  const root = blockDevices.some(({ deviceName }) => deviceName === rootDeviceName)
    ? []
    : [{ deviceName: rootDeviceName, volume: { ebsDevice: {} } }];
  return [...root, ...blockDevices].map((device: ec2.BlockDevice) => {
    const { ebsDevice } = device.volume;
    if (!ebsDevice) return device;
    return {
      ...device,
      volume: { ebsDevice: { ...ebsDevice, volumeType: ebsDevice.volumeType ?? ec2.EbsDeviceVolumeType.GP3, encrypted: true } },
    };
  });
}

/** The customer's keys of the volumes in the launch template. */
export function deviceKeys({ blockDevices = [] }: ApplianceOptions): kms.IKey[] {
  return [...new Set(blockDevices.flatMap(({ volume }) => volume.ebsDevice?.kmsKey ?? []))];
}
