import { Deployed, Part } from './deployed';
import { allowsAllOutbound, checkInterfaces, checkOtherGroups } from './network';
import { Data } from '../../common/objects';
import { Problems, show } from '../../common/problems';
import { Capacity } from '../group-checks';
import { GroupApplianceProps } from '../group-props';
import { LAUNCHING } from '../launch-hook';
import { referencesIn } from '../template';

/** What the deployed group decides before the appliance's resources are made. */
export interface AdoptedSettings {
  /** Whether the group keeps its user data and policy. */
  readonly verbatim: boolean;
  readonly groupName?: string;
  readonly hookName?: string;
  readonly capacity: Partial<Capacity>;
  readonly deviceNames: string[];
  readonly allowAllOutbound?: boolean;
}

export function adoptedSettings(problems: Problems, deployed: Deployed, props: GroupApplianceProps): AdoptedSettings {
  const verbatim = !props.plan && !props.modules;
  const { MinSize, DesiredCapacity, MaxSize } = deployed.group.properties;
  const { BlockDeviceMappings = [], MetadataOptions, InstanceMarketOptions } = deployed.launchTemplate.properties.LaunchTemplateData;
  const count = (value: unknown) => (Number.isInteger(Number(value)) ? Number(value) : undefined);
  if (verbatim) {
    problems.ignored({ launchHook: props.launchHook, warmPool: props.warmPool }, 'the deployed user data stays; give the appliance a plan');
    if (MetadataOptions?.HttpTokens !== 'required') {
      problems.add(
        `${deployed.launchTemplate.id} allows IMDSv1; require IMDSv2 in the old definition and deploy, or give the appliance a plan`,
      );
    }
  }
  if (!verbatim) checkRoleIsOwn(problems, deployed);
  if (props.warmPool && InstanceMarketOptions) {
    problems.add('a warm pool cannot hold Spot instances, which this group launches; remove warmPool');
  }
  checkInstanceType(problems, deployed, props);
  checkInterfaces(problems, deployed, props);
  checkOtherGroups(problems, deployed, props);
  return {
    verbatim,
    groupName: groupNameOf(problems, deployed, props.groupName, verbatim),
    hookName: verbatim ? undefined : hookNameOf(problems, deployed, props),
    capacity: {
      minCapacity: props.minCapacity ?? count(MinSize),
      desiredCapacity: props.desiredCapacity ?? count(DesiredCapacity),
      maxCapacity: props.maxCapacity ?? count(MaxSize),
    },
    deviceNames: props.blockDevices ? [] : BlockDeviceMappings.filter(({ Ebs }: Data) => Ebs).map(({ DeviceName }: Data) => DeviceName),
    allowAllOutbound: deployed.securityGroup && allowsAllOutbound(deployed, deployed.securityGroup),
  };
}

function groupNameOf(problems: Problems, { group }: Deployed, stated: string | undefined, verbatim: boolean): string | undefined {
  const name = group.properties.AutoScalingGroupName;
  if (typeof name === 'string') {
    if (stated && stated !== name) {
      problems.add(`groupName ${show(stated)} would replace the group, whose name is ${show(name)}; remove groupName`);
    }
    return name;
  }
  if (!stated && !verbatim) {
    problems.add(`the plan's policy must name the group, and the template does not; set groupName to the physical id of ${group.id}`);
  }
  return stated;
}

/** A second launch hook would never be answered, and CloudFormation removes an old one only after the refresh. */
function hookNameOf(problems: Problems, { group, hooks }: Deployed, { launchHook }: GroupApplianceProps): string | undefined {
  const inline = (group.properties.LifecycleHookSpecificationList ?? []).filter(
    ({ LifecycleTransition }: Data) => LifecycleTransition === LAUNCHING,
  );
  const names = [...inline, ...hooks.map(({ properties }) => properties)].map(({ LifecycleHookName }) => LifecycleHookName);
  const [name] = names.filter((one) => typeof one === 'string');
  if (names.length > (launchHook?.enabled === false ? 0 : 1)) {
    problems.add(`${group.id} has a launch hook that the plan would never answer; remove it from the file, deploy, and then add the plan`);
  } else if (names.length === 1 && !name && !launchHook?.name) {
    problems.add(`the plan must name the launch hook, and the template does not; set launchHook.name to its physical id`);
  } else if (name && (launchHook?.name ?? name) !== name) {
    problems.add(`launchHook.name ${show(launchHook!.name)} is not that of the deployed hook, ${show(name)}; remove it`);
  }
  return name;
}

/** A plan rewrites the role's policies, which would take rights from whatever else has the role. */
function checkRoleIsOwn(problems: Problems, { all, role, profile, launchTemplate }: Deployed): void {
  const holds = ({ properties }: Part) =>
    referencesIn([properties.Role, properties.IamInstanceProfile, properties.LaunchTemplateData?.IamInstanceProfile]);
  const users = all
    .filter((part) => part !== profile && part !== launchTemplate)
    .filter((part) =>
      (part.resource.Type === profile.resource.Type ? referencesIn(part.properties) : holds(part)).some(
        (id) => id === role.id || id === profile.id,
      ),
    );
  for (const { id } of users) {
    problems.add(
      `${id} shares the role ${role.id}, whose policies a plan replaces; give it a role of its own, deploy, and save the template again`,
    );
  }
}

/** With several types, the group's list decides and not the launch template. */
function checkInstanceType(problems: Problems, { group }: Deployed, { instanceType, fallbackInstanceTypes }: GroupApplianceProps): void {
  const first = group.properties.MixedInstancesPolicy?.LaunchTemplate?.Overrides?.[0]?.InstanceType;
  if (first && !fallbackInstanceTypes && first !== String(instanceType)) {
    problems.add(
      `instanceType would be ignored because ${group.id} lists its own types; set it to ${show(first)}, or set fallbackInstanceTypes too`,
    );
  }
}
