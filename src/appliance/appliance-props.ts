import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { IConstruct } from 'constructs';
import { BootPlan } from './plan/boot-plan';
import { IApplianceModule } from './plan/module';

/** One machine or a few, built from a boot plan and replaced rather than repaired. */
export interface IAppliance extends IConstruct, iam.IGrantable, ec2.IConnectable, elbv2.INetworkLoadBalancerTarget {
  /** The VPC. */
  readonly vpc: ec2.IVpc;

  /** The zones in which an instance may run, as far as they are known. */
  readonly availabilityZones: string[];
}

/** What every appliance takes. */
export interface ApplianceOptions {
  /** The VPC. */
  readonly vpc: ec2.IVpc;

  /**
   * The subnets. A single appliance uses the first.
   *
   * @default - the private subnets
   */
  readonly vpcSubnets?: ec2.SubnetSelection;

  /** The instance type, which also gives the architecture. */
  readonly instanceType: ec2.InstanceType;

  /**
   * A pinned Linux image with systemd, cloud-init, curl and the AWS CLI, such as Amazon Linux 2023.
   *
   * Use `MachineImage.genericLinux`, `MachineImage.lookup`, or `cachedInContext: true`.
   */
  readonly machineImage: ec2.IMachineImage;

  /**
   * What the instance is made of. Its entries run after those of the modules.
   *
   * @default - only what the modules bring
   */
  readonly plan?: BootPlan;

  /**
   * Ready-made parts of the plan, in order.
   *
   * @default - none
   */
  readonly modules?: IApplianceModule[];

  /**
   * Volumes that live and die with an instance. All EBS volumes are encrypted. List the root device to size it.
   *
   * @default - an encrypted gp3 root volume of the image's size
   */
  readonly blockDevices?: ec2.BlockDevice[];

  /**
   * The image's root device. Ubuntu's is `/dev/sda1`. With a wrong name the real root is not encrypted.
   *
   * @default "/dev/xvda"
   */
  readonly rootDeviceName?: string;

  /**
   * Managed policies for the role. `AmazonSSMManagedInstanceCore`, for one, can read every parameter of the account.
   *
   * @default - none
   */
  readonly managedPolicies?: iam.IManagedPolicy[];

  /**
   * The permissions boundary of every role below the appliance: the instance's, and that of a single appliance's function.
   *
   * It must allow what their policies grant. Synth compares the actions only if the app defines the boundary.
   *
   * @default - that of the stack, if it has one
   */
  readonly permissionsBoundary?: iam.IManagedPolicy;

  /**
   * Whether an instance gets a public IPv4 address, which changes with every stop and replacement. `true` needs public `vpcSubnets`.
   *
   * @default - the subnet decides
   */
  readonly associatePublicIpAddress?: boolean;

  /**
   * Existing security groups, in place of the appliance's own. To add one beside it, use `connections.addSecurityGroup`.
   *
   * The rules of the plan, a `Front` and `connections` are added to each, and so hold for everything else in those groups.
   *
   * @default - the appliance makes a group
   */
  readonly securityGroups?: ec2.ISecurityGroup[];

  /**
   * Whether the appliance's own security group lets all IPv4 traffic out.
   *
   * If not, the egress rules are those of `plan.connectsTo` and `connections.allowTo`. They must lead to the AWS APIs on
   * port 443, to the plan's downloads, and to whatever its steps fetch.
   *
   * @default true
   */
  readonly allowAllOutbound?: boolean;

  /**
   * Ports to open to every IPv4 address. Any other rule that admits the world is refused.
   *
   * @default - none
   */
  readonly openToWorld?: ec2.Port[];

  /**
   * The hop limit of the instance metadata service. A container on a bridge needs 2 to use the role.
   *
   * @default 1
   */
  readonly metadataHopLimit?: number;
}
