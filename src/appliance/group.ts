import { Annotations, Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as cloudwatch from 'aws-cdk-lib/aws-cloudwatch';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { readDeployed } from './adoption/deployed';
import { deployedSubnets } from './adoption/network';
import { adoptedSettings } from './adoption/settings';
import { takeOver } from './adoption/takeover';
import { checkAppliance, DEFAULT_ROOT_DEVICE } from './appliance-checks';
import { IAppliance } from './appliance-props';
import { capacityOf, checkGroup, groupOutputProblems } from './group-checks';
import { GroupApplianceProps } from './group-props';
import { hibernationProblems } from './hibernation';
import { hookOf, LaunchHook } from './launch-hook';
import { addMachine, deviceKeys } from './machine';
import { groupArn, uniqueName } from './names';
import { knownSubnets } from './placement';
import { GroupContext } from './plan/module';
import { cfnOf, logicalIdOf, referencesIn, resourcesOf } from './template';
import { admitAutoScaling } from './volume-keys';
import { checkOptionSpelling, checkSpelling } from '../aws/core/props';
import { rendered } from '../aws/core/stack-graph';
import { warn } from '../aws/core/warn';
import { Problems } from '../common/problems';
import { refusal } from '../common/refusal';

/** An appliance in an Auto Scaling group. An instance whose plan fails is replaced, and never goes into service. */
export class GroupAppliance extends Construct implements IAppliance {
  /** The group, for scaling policies and notifications. */
  public readonly autoScalingGroup: autoscaling.AutoScalingGroup;

  /** What the instances are launched from. */
  public readonly launchTemplate: ec2.LaunchTemplate;

  /** The instances' role. */
  public readonly role: iam.IRole;

  public readonly vpc: ec2.IVpc;
  public readonly availabilityZones: string[];
  public readonly grantPrincipal: iam.IPrincipal;
  public readonly connections: ec2.Connections;

  private readonly knownName?: string;

  constructor(scope: Construct, id: string, props: GroupApplianceProps) {
    super(scope, id);
    checkSpelling(this, 'appliance.GroupApplianceProps', props);
    const problems = new Problems(this.node.path);
    const deployed = props.adopt && readDeployed(problems, props.adopt, { hasOwnSecurityGroup: !props.securityGroups });
    const adopted = deployed && adoptedSettings(problems, deployed, props);
    const name = adopted?.groupName ?? props.groupName ?? uniqueName(this);
    const group = { name, arn: groupArn(this, name), ...capacityOf(adopted?.capacity ?? props) };
    const hook = adopted?.verbatim ? undefined : hookOf(props.launchHook, adopted?.hookName);
    checkGroup(problems, props, group);
    const patience = hook && { seconds: hook.heartbeatTimeout, remedy: 'raise launchHook.timeout' };
    const keepsSubnets = adopted && !props.vpcSubnets;
    const subnets = () => (keepsSubnets ? deployedSubnets(this, deployed, props.vpc) : knownSubnets(props.vpc, props.vpcSubnets));
    const plan = checkAppliance(this, problems, props, { patience, group, otherDevices: adopted?.deviceNames, subnets });
    problems.throwIfAny();

    const surroundings = { KEELSON_GROUP: name, KEELSON_HOOK: hook?.lifecycleHookName ?? '' };
    const reportAction = hook && 'autoscaling:CompleteLifecycleAction';
    const machine = addMachine(this, props, {
      boot: adopted?.verbatim ? undefined : { plan, surroundings, reportAction },
      subnets: subnets(),
      hibernate: props.warmPool?.poolState === autoscaling.PoolState.HIBERNATED,
      allowAllOutbound: props.allowAllOutbound ?? adopted?.allowAllOutbound,
    });
    this.knownName = adopted ? adopted.groupName : name;
    this.vpc = props.vpc;
    this.availabilityZones = keepsSubnets ? [] : props.vpc.selectSubnets(props.vpcSubnets).availabilityZones;
    this.launchTemplate = machine.launchTemplate;
    this.role = this.grantPrincipal = machine.role;
    this.connections = machine.launchTemplate.connections;
    const actions = [...(reportAction ? [reportAction] : []), 'autoscaling:SetInstanceHealth'];
    if (!adopted?.verbatim) machine.role.addToPrincipalPolicy(new iam.PolicyStatement({ actions, resources: [group.arn] }));
    for (const key of deviceKeys(props)) admitAutoScaling(this, key);

    this.autoScalingGroup = this.addGroup(group, props);
    if (hook) this.addHook(hook);
    const warmPool = props.warmPool && this.autoScalingGroup.addWarmPool({ ...props.warmPool, minSize: props.warmPool.minSize ?? 1 });
    if (adopted) takeOver(this, { ...machine, group: this.autoScalingGroup, warmPool }, deployed, adopted, props);
    this.node.addValidation({
      validate: () => this.outputProblems(adopted?.verbatim ?? false, props.rootDeviceName ?? DEFAULT_ROOT_DEVICE),
    });
  }

  /** The group's ARN for the instances' own policy. The ARN of `autoScalingGroup` would be a circular dependency there. */
  public get groupArn(): string {
    if (!this.knownName) throw refusal(`[${this.node.path}] the adopted template does not name the group; set groupName`);
    return groupArn(this, this.knownName);
  }

  public attachToNetworkTargetGroup(targetGroup: elbv2.INetworkTargetGroup): elbv2.LoadBalancerTargetProps {
    return this.autoScalingGroup.attachToNetworkTargetGroup(targetGroup);
  }

  /** A metric of the group, such as `WarmPoolWarmedCapacity`. All of them are turned on. */
  public metric(metricName: string, options?: cloudwatch.MetricOptions): cloudwatch.Metric {
    return this.metricIn('AWS/AutoScaling', metricName, cloudwatch.Stats.AVERAGE, options);
  }

  /** The fewest instances that were in service in each period. */
  public metricInServiceInstances(options?: cloudwatch.MetricOptions): cloudwatch.Metric {
    return this.metricIn('AWS/AutoScaling', 'GroupInServiceInstances', cloudwatch.Stats.MINIMUM, options);
  }

  /** The instances' average use of their processors, in percent. */
  public metricCpuUtilization(options?: cloudwatch.MetricOptions): cloudwatch.Metric {
    return this.metricIn('AWS/EC2', 'CPUUtilization', cloudwatch.Stats.AVERAGE, options);
  }

  /** 1 if an instance failed one of EC2's status checks in the period. */
  public metricStatusCheckFailed(options?: cloudwatch.MetricOptions): cloudwatch.Metric {
    return this.metricIn('AWS/EC2', 'StatusCheckFailed', cloudwatch.Stats.MAXIMUM, options);
  }

  private metricIn(namespace: string, metricName: string, statistic: string, options?: cloudwatch.MetricOptions): cloudwatch.Metric {
    checkOptionSpelling(this, 'aws-cdk-lib.aws_cloudwatch.MetricOptions', options);
    const dimensionsMap = { AutoScalingGroupName: this.autoScalingGroup.autoScalingGroupName };
    return new cloudwatch.Metric({ namespace, metricName, statistic, dimensionsMap }).with(options ?? {}).attachTo(this);
  }

  private addGroup({ name, minCapacity, maxCapacity }: GroupContext, props: GroupApplianceProps): autoscaling.AutoScalingGroup {
    const { launchTemplate } = this;
    const types = [props.instanceType, ...(props.fallbackInstanceTypes ?? [])];
    const group = new autoscaling.AutoScalingGroup(this, 'Group', {
      autoScalingGroupName: name,
      vpc: props.vpc,
      vpcSubnets: props.vpcSubnets,
      minCapacity,
      desiredCapacity: props.desiredCapacity,
      maxCapacity,
      healthChecks: props.healthChecks,
      terminationPolicies: props.terminationPolicies,
      terminationPolicyCustomLambdaFunctionArn: props.terminationPolicyCustomLambdaFunctionArn,
      groupMetrics: [autoscaling.GroupMetrics.all()],
      updatePolicy:
        props.updatePolicy ??
        autoscaling.UpdatePolicy.instanceRefresh({
          strategy: autoscaling.InstanceRefreshStrategy.ROLLING,
          minHealthyPercentage: 100,
          maxHealthyPercentage: 110,
        }),
      ...(types.length === 1
        ? { launchTemplate }
        : {
            mixedInstancesPolicy: {
              launchTemplate,
              launchTemplateOverrides: types.map((instanceType) => ({ instanceType })),
              instancesDistribution: { onDemandAllocationStrategy: autoscaling.OnDemandAllocationStrategy.PRIORITIZED },
            },
          }),
    });
    Annotations.of(group).acknowledgeWarning('@aws-cdk/aws-autoscaling:desiredCapacitySet', 'the prop says that a deploy resets it');
    // The first instance needs its route to the internet as soon as it boots.
    group.node.addDependency(props.vpc.selectSubnets(props.vpcSubnets).internetConnectivityEstablished);
    return group;
  }

  /** The CDK's `addLifecycleHook` makes a resource that comes after the group, and so misses its first instances. */
  private addHook(hook: LaunchHook): void {
    (cfnOf(this.autoScalingGroup) as autoscaling.CfnAutoScalingGroup).lifecycleHookSpecificationList = [hook];
    if (hook.defaultResult === autoscaling.DefaultResult.CONTINUE) {
      warn(
        this,
        'hook-continues',
        'launchHook.defaultResult is CONTINUE, so an instance whose boot hangs goes into service; remove it, or acknowledge this',
      );
    }
  }

  private outputProblems(verbatim: boolean, rootDeviceName: string): string[] {
    const id = logicalIdOf(this.autoScalingGroup);
    const attached = resourcesOf(Stack.of(this))
      .filter(({ cfnResourceType }) => /^AWS::AutoScaling::(LifecycleHook|WarmPool)$/.test(cfnResourceType))
      .map(rendered)
      .filter(({ Properties }) => referencesIn(Properties.AutoScalingGroupName).includes(id));
    const group = rendered(cfnOf(this.autoScalingGroup));
    const problems = groupOutputProblems(group, attached, verbatim);
    const hibernates = attached.some(({ Properties }) => Properties.PoolState === autoscaling.PoolState.HIBERNATED);
    if (verbatim || !hibernates) return problems;
    const { LaunchTemplateData } = rendered(cfnOf(this.launchTemplate)).Properties;
    return [...problems, ...hibernationProblems(this, group.Properties, LaunchTemplateData, rootDeviceName)];
  }
}
