import { RemovalPolicy, Stack, Tags, Validations } from 'aws-cdk-lib';
import * as cloudwatch from 'aws-cdk-lib/aws-cloudwatch';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { Construct } from 'constructs';
import { checkAppliance } from './appliance-checks';
import { IAppliance } from './appliance-props';
import { BOOT_TAG } from './handover/contract';
import { Handover } from './handover/handover';
import { addMachine, deviceKeys } from './machine';
import { nameByContent, uniqueName } from './names';
import { knownSubnets } from './placement';
import { checkSingle } from './single-checks';
import { DataVolumeOptions, ITaggedInstance, SingleApplianceProps } from './single-props';
import { cfnOf } from './template';
import { checkOptionSpelling, checkSpelling } from '../aws/core/props';
import { Problems, show } from '../common/problems';
import { refusal } from '../common/refusal';

const DEFAULT_DATA_DEVICE = '/dev/sdf';
/** What is left of the longest run of a Lambda function. */
const READY_SECONDS = 840;
const REPORT_ACTION = 'ec2:CreateTags';

/**
 * An appliance of one instance, which may be stopped and started from outside.
 *
 * A new image or plan replaces the instance. The deploy waits for the new one to be ready, and rolls back if it is not.
 */
export class SingleAppliance extends Construct implements IAppliance, ITaggedInstance {
  /** The id of the current instance. Another stack that imports it would block every replacement. */
  public readonly instanceId: string;

  /** The private address, which survives a stop but not a replacement. */
  public readonly privateIp: string;

  /** What the instance is launched from. */
  public readonly launchTemplate: ec2.LaunchTemplate;

  /** The instance's role. */
  public readonly role: iam.IRole;

  /** The volume that outlives the instance, if there is one. */
  public readonly dataVolume?: ec2.IVolume;

  public readonly vpc: ec2.IVpc;
  public readonly availabilityZones: string[];
  public readonly roleTagKey: string;
  public readonly roleTagValue: string;
  public readonly encryptionKeys: kms.IKey[];
  public readonly grantPrincipal: iam.IPrincipal;
  public readonly connections: ec2.Connections;

  constructor(scope: Construct, id: string, props: SingleApplianceProps) {
    super(scope, id);
    checkSpelling(this, 'appliance.SingleApplianceProps', props);
    const problems = new Problems(this.node.path);
    const dataDevice = props.dataVolume && (props.dataVolume.deviceName ?? DEFAULT_DATA_DEVICE);
    checkSingle(problems, props);
    const subnets = () => knownSubnets(props.vpc, props.vpcSubnets).slice(0, 1);
    const plan = checkAppliance(this, problems, props, {
      patience: { seconds: READY_SECONDS, remedy: 'shorten it, or put its work into the image' },
      otherDevices: dataDevice ? [dataDevice] : [],
      subnets,
    });
    problems.throwIfAny();

    this.roleTagKey = props.roleTagKey ?? 'keelson:role';
    this.roleTagValue = props.roleTagValue ?? uniqueName(this);
    this.encryptionKeys = [
      ...new Set([...deviceKeys(props), ...(props.dataVolume?.encryptionKey ? [props.dataVolume.encryptionKey] : [])]),
    ];
    const [subnet] = props.vpc.selectSubnets(props.vpcSubnets).subnets;
    if (!subnet) throw refusal(`[${this.node.path}] vpcSubnets selects no subnet; choose at least one`);
    this.vpc = props.vpc;
    this.availabilityZones = props.vpc.selectSubnets(props.vpcSubnets).availabilityZones.slice(0, 1);
    this.dataVolume = props.dataVolume && this.addVolume(props.dataVolume, subnet);

    // With the volume's id in the user data, another volume means another instance.
    const surroundings = { KEELSON_GROUP: '', KEELSON_HOOK: '', ...(this.dataVolume && { KEELSON_DATA_VOLUME: this.dataVolume.volumeId }) };
    const { role, profile, launchTemplate } = addMachine(this, props, {
      boot: { plan, surroundings, reportAction: REPORT_ACTION },
      allowAllOutbound: props.allowAllOutbound,
      subnets: subnets(),
    });
    this.launchTemplate = launchTemplate;
    this.role = this.grantPrincipal = role;
    this.connections = launchTemplate.connections;
    role.addToPrincipalPolicy(this.reportStatement(profile));
    // The launch template tags the instance from its first moment, and a change to its tags makes a new instance.
    Tags.of(launchTemplate).add(this.roleTagKey, this.roleTagValue);
    if (props.immutableLaunchTemplate) nameByContent(launchTemplate);
    // The choice of address makes a network interface, and EC2 refuses a subnet beside one.
    const hasInterface = props.associatePublicIpAddress != null;
    if (hasInterface) cfnOf(launchTemplate).addPropertyOverride('LaunchTemplateData.NetworkInterfaces.0.SubnetId', subnet.subnetId);

    // User data on the instance itself would restart it when changed. A new version of the template replaces it.
    const instance = new ec2.CfnInstance(this, 'Instance', {
      launchTemplate: { launchTemplateId: launchTemplate.launchTemplateId, version: launchTemplate.latestVersionNumber },
      subnetId: hasInterface ? undefined : subnet.subnetId,
    });
    Tags.of(instance).add(this.roleTagKey, this.roleTagValue);
    Tags.of(instance).add('Name', this.node.path, { priority: 50 });
    instance.node.addDependency(subnet.internetConnectivityEstablished);
    this.instanceId = instance.ref;
    this.privateIp = instance.attrPrivateIp;

    new Handover(this, 'Handover', {
      instanceId: this.instanceId,
      roleTag: { key: this.roleTagKey, value: this.roleTagValue },
      encryptionKeys: this.encryptionKeys,
      volume: this.dataVolume && { volumeId: this.dataVolume.volumeId, deviceName: dataDevice! },
    });
    this.node.addValidation({ validate: () => this.namesakeProblems() });
  }

  public attachToNetworkTargetGroup(targetGroup: elbv2.INetworkTargetGroup): elbv2.LoadBalancerTargetProps {
    // The target group lists the instance, so there is nothing to tell it. Other languages see the parameter's name.
    void targetGroup;
    return { targetType: elbv2.TargetType.INSTANCE, targetJson: { id: this.instanceId } };
  }

  /** A metric of the instance in `AWS/EC2`. A stopped instance has none. */
  public metric(metricName: string, options?: cloudwatch.MetricOptions): cloudwatch.Metric {
    checkOptionSpelling(this, 'aws-cdk-lib.aws_cloudwatch.MetricOptions', options);
    return new cloudwatch.Metric({ namespace: 'AWS/EC2', metricName, dimensionsMap: { InstanceId: this.instanceId } })
      .with(options ?? {})
      .attachTo(this);
  }

  /** The instance's average use of its processors, in percent. */
  public metricCpuUtilization(options?: cloudwatch.MetricOptions): cloudwatch.Metric {
    return this.metric('CPUUtilization', options);
  }

  /** 1 if the instance failed one of EC2's status checks in the period. */
  public metricStatusCheckFailed(options?: cloudwatch.MetricOptions): cloudwatch.Metric {
    checkOptionSpelling(this, 'aws-cdk-lib.aws_cloudwatch.MetricOptions', options);
    return this.metric('StatusCheckFailed', { statistic: cloudwatch.Stats.MAXIMUM, ...options });
  }

  /** A wake proxy starts neither of two instances with one tag. */
  private namesakeProblems(): string[] {
    const tagOf = (one: SingleAppliance) => `${Stack.of(one).environment} ${one.roleTagKey}=${one.roleTagValue}`;
    const first = this.node.root.node.findAll().find((one) => one instanceof SingleAppliance && tagOf(one) === tagOf(this))!;
    return first === this ? [] : [`${first.node.path} has the role tag ${show(this.roleTagValue)} too; give each its own roleTagValue`];
  }

  private addVolume(options: DataVolumeOptions, { availabilityZone }: ec2.ISubnet): ec2.Volume {
    const volume = new ec2.Volume(this, 'DataVolume', {
      availabilityZone,
      size: options.size,
      volumeType: options.volumeType ?? ec2.EbsDeviceVolumeType.GP3,
      iops: options.iops,
      throughput: options.throughput,
      encrypted: true,
      encryptionKey: options.encryptionKey,
      removalPolicy: options.removalPolicy ?? RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });
    Tags.of(volume).add(this.roleTagKey, this.roleTagValue);
    Tags.of(volume).add('Name', volume.node.path, { priority: 50 });
    // Both linters take a zone's name for a mistake, but a volume must be in the zone of its subnet.
    Validations.of(volume).acknowledge({ id: 'CloudFormation-Validate::W3010', reason: "the zone is that of the instance's subnet" });
    cfnOf(volume).addMetadata('cfn-lint', { config: { ignore_checks: ['W3010'] } });
    return volume;
  }

  /** The instance tells the deploy how its first boot went by a tag on itself. Its id is unknown when the policy is made. */
  private reportStatement({ instanceProfileArn }: iam.IInstanceProfile): iam.PolicyStatement {
    return new iam.PolicyStatement({
      actions: [REPORT_ACTION],
      resources: [Stack.of(this).formatArn({ service: 'ec2', resource: 'instance', resourceName: '*' })],
      conditions: { ArnEquals: { 'ec2:InstanceProfile': instanceProfileArn }, 'ForAllValues:StringEquals': { 'aws:TagKeys': [BOOT_TAG] } },
    });
  }
}
