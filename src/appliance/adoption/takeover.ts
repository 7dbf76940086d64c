import { CfnResource, Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import { Construct, IConstruct } from 'constructs';
import { Deployed, Part } from './deployed';
import { mergeProperties } from './merge';
import { reuniteNeighbours } from './neighbours';
import { networkData, securityGroupProperties } from './network';
import { policyWithGrants, warnOfDroppedRights } from './rights';
import { AdoptedSettings } from './settings';
import { Data } from '../../common/objects';
import { DEFAULT_ROOT_DEVICE } from '../appliance-checks';
import { GroupApplianceProps } from '../group-props';
import { hookOf, LAUNCHING } from '../launch-hook';
import { Machine } from '../machine';
import { cfnOf, logicalIdOf } from '../template';

/** What an appliance has made, and the deployed resources are to become. */
export interface Made extends Machine {
  readonly group: autoscaling.AutoScalingGroup;
  readonly warmPool?: autoscaling.WarmPool;
}

/** Makes the appliance's resources the deployed ones. No property that forces a replacement is ever taken from ours. */
export function takeOver(scope: Construct, made: Made, deployed: Deployed, settings: AdoptedSettings, props: GroupApplianceProps): void {
  const { verbatim } = settings;
  const planned = !verbatim;
  const keep = (construct: IConstruct, part: Part, merge: (ours: Data) => Data) => become(cfnOf(construct), part, verbatim, merge);
  const keepAllBut = (construct: IConstruct, part: Part, stated: Record<string, unknown>) =>
    keep(construct, part, (ours) => mergeProperties(part.properties, ours, trueKeys(stated)));

  keepAllBut(made.role, deployed.role, { Policies: planned, ManagedPolicyArns: planned || props.managedPolicies });
  keepAllBut(made.profile, deployed.profile, {});
  const { securityGroup } = deployed;
  if (made.securityGroup && securityGroup) {
    const outbound = { deployed: settings.allowAllOutbound, stated: props.allowAllOutbound };
    keep(made.securityGroup, securityGroup, (ours) => securityGroupProperties(securityGroup.properties, ours, outbound));
  }
  keep(made.launchTemplate, deployed.launchTemplate, (ours) => ({
    ...deployed.launchTemplate.properties,
    LaunchTemplateData: launchData(deployed.launchTemplate.properties.LaunchTemplateData, ours.LaunchTemplateData, planned, props),
  }));
  keep(made.group, deployed.group, (ours) => groupProperties(deployed, ours, planned, props));
  if (verbatim && !props.updatePolicy) {
    cfnOf(made.group).cfnOptions.updatePolicy = undefined;
    cfnOf(made.group).addOverride('UpdatePolicy', deployed.group.resource.UpdatePolicy);
  }

  if (deployed.warmPool) {
    if (made.warmPool) cfnOf(made.warmPool).overrideLogicalId(deployed.warmPool.id);
    else copy(scope, deployed.warmPool);
  }
  const hook = planned ? hookOf(props.launchHook) : undefined;
  for (const part of deployed.hooks) {
    copy(scope, part, hook && { DefaultResult: hook.defaultResult, HeartbeatTimeout: hook.heartbeatTimeout });
  }
  // With a plan, CloudFormation removes the old policies last, so the old instances keep their rights while they run.
  if (verbatim) for (const part of deployed.policies) copy(scope, part);

  scope.node.addValidation({
    validate: () => {
      if (verbatim) foldGrants(scope, made.role, deployed);
      else warnOfDroppedRights(scope, made.role, deployed);
      return reuniteNeighbours(scope, deployed, Stack.of(scope).resolve(props.vpc.vpcId));
    },
  });
}

/** Grants that the program still makes are the deployed policy, not a second one beside it. */
function foldGrants(scope: Construct, role: IConstruct, deployed: Deployed): void {
  const grants = role.node.tryFindChild('DefaultPolicy');
  if (!grants) return;
  const part = policyWithGrants(grants, deployed);
  if (part && scope.node.tryRemoveChild(`Adopted${part.id}`)) become(cfnOf(grants), part, true, () => part.properties);
  // Under the old construct's path, new grants would have the deployed policy's id.
  if (!part && deployed.policies.some(({ id }) => id === logicalIdOf(grants))) {
    cfnOf(grants).overrideLogicalId(`${logicalIdOf(grants)}Added`);
  }
}

function trueKeys(conditions: Record<string, unknown>): string[] {
  return Object.keys(conditions).filter((name) => conditions[name] != null && conditions[name] !== false);
}

function launchData(deployed: Data, ours: Data, planned: boolean, props: GroupApplianceProps): Data {
  const { blockDevices, rootDeviceName, metadataHopLimit, warmPool } = props;
  const data = mergeProperties(
    { ...deployed, ...networkData(deployed, ours, props) },
    ours,
    trueKeys({
      ImageId: true,
      InstanceType: deployed.InstanceType,
      UserData: planned,
      BlockDeviceMappings: blockDevices,
      HibernationOptions: warmPool,
    }),
  );
  data.MetadataOptions = {
    ...deployed.MetadataOptions,
    HttpTokens: 'required',
    ...(metadataHopLimit && { HttpPutResponseHopLimit: metadataHopLimit }),
  };
  if (planned && !blockDevices) {
    const mappings: Data[] = deployed.BlockDeviceMappings ?? [];
    const hasRoot = mappings.some(({ DeviceName }) => DeviceName === (rootDeviceName ?? DEFAULT_ROOT_DEVICE));
    data.BlockDeviceMappings = [
      ...(hasRoot ? [] : ours.BlockDeviceMappings),
      ...mappings.map((one) => (one.Ebs ? { ...one, Ebs: { ...one.Ebs, Encrypted: true } } : one)),
    ];
  }
  return data;
}

function groupProperties({ group, hooks }: Deployed, ours: Data, planned: boolean, props: GroupApplianceProps): Data {
  const merged = mergeProperties(
    group.properties,
    ours,
    trueKeys({
      MinSize: props.minCapacity,
      DesiredCapacity: props.desiredCapacity,
      MaxSize: props.maxCapacity,
      VPCZoneIdentifier: props.vpcSubnets,
      HealthCheckType: props.healthChecks,
      HealthCheckGracePeriod: props.healthChecks,
      LaunchTemplate: props.fallbackInstanceTypes,
      MixedInstancesPolicy: props.fallbackInstanceTypes,
      TerminationPolicies: props.terminationPolicies,
      MetricsCollection: planned,
    }),
  );
  if (!planned) return merged;
  // A group that is held to one version of its launch template would never get the plan.
  const latest = ours.LaunchTemplate ?? ours.MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification;
  const { LaunchTemplate, MixedInstancesPolicy: mixed, LifecycleHookSpecificationList: inline = [] } = merged;
  const allHooks = [
    ...inline.filter(({ LifecycleTransition }: Data) => LifecycleTransition !== LAUNCHING),
    ...(hooks.length > 0 ? [] : (ours.LifecycleHookSpecificationList ?? [])),
  ];
  return {
    ...merged,
    LaunchTemplate: LaunchTemplate && latest,
    MixedInstancesPolicy: mixed && { ...mixed, LaunchTemplate: { ...mixed.LaunchTemplate, LaunchTemplateSpecification: latest } },
    LifecycleHookSpecificationList: allHooks.length > 0 ? allHooks : undefined,
  };
}

const ALWAYS_KEPT = ['Condition', 'DeletionPolicy', 'UpdateReplacePolicy'];
/** These belong to the old user data: its signals, its cfn-init metadata and what it waits for. */
const KEPT_WITH_USER_DATA = ['CreationPolicy', 'Metadata', 'DependsOn'];

function become(resource: CfnResource, part: Part, verbatim: boolean, merge: (ours: Data) => Data): void {
  resource.overrideLogicalId(part.id);
  // This method sees the properties once they are resolved and before any override, so the escape hatches still work.
  const hooked = resource as unknown as { renderProperties(properties: Data): Data };
  const render = hooked.renderProperties.bind(resource);
  hooked.renderProperties = (properties) => structuredClone(merge(render(properties)));

  for (const attribute of [...ALWAYS_KEPT, ...(verbatim ? KEPT_WITH_USER_DATA : [])]) {
    if (attribute in part.resource || attribute === 'DependsOn') resource.addOverride(attribute, withoutPath(part.resource[attribute]));
  }
}

/** A construct's path is the one thing that does change. */
function withoutPath(attribute: any): unknown {
  if (!attribute?.['aws:cdk:path']) return attribute;
  return Object.fromEntries(Object.entries(attribute).filter(([key]) => key !== 'aws:cdk:path'));
}

function copy(scope: Construct, part: Part, changes: Data = {}): void {
  const resource = new CfnResource(scope, `Adopted${part.id}`, { type: part.resource.Type });
  become(resource, part, true, () => ({ ...part.properties, ...changes }));
}
