import { Duration } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { ApplianceOptions } from './appliance-props';

/** Properties for `GroupAppliance`. */
export interface GroupApplianceProps extends ApplianceOptions {
  /**
   * The group's name. The instances' policy must name the group before it exists, so CloudFormation cannot choose.
   *
   * @default - a name made from the stack's name and the construct's path
   */
  readonly groupName?: string;

  /**
   * The fewest instances in service.
   *
   * @default 1
   */
  readonly minCapacity?: number;

  /**
   * The number of instances. Every deploy that changes the group resets it to this.
   *
   * @default - minCapacity at first, and then whatever scaling makes it
   */
  readonly desiredCapacity?: number;

  /**
   * The most instances in service.
   *
   * @default - desiredCapacity, else minCapacity, and at least 1
   */
  readonly maxCapacity?: number;

  /**
   * Types to launch on demand, in this order, when there is no capacity for `instanceType`.
   *
   * @default - none
   */
  readonly fallbackInstanceTypes?: ec2.InstanceType[];

  /**
   * The hook that keeps an instance out of service until its plan has succeeded.
   *
   * @default - an instance is abandoned after 15 minutes
   */
  readonly launchHook?: LaunchHookOptions;

  /**
   * A pool of instances that have run their setup steps and wait to go into service. Its `minSize` defaults to 1.
   *
   * A hibernated pool needs an image and types that can hibernate, and a root volume that holds the memory beside the
   * system. The usual 8 GiB serve up to 4 GiB of memory. For more, size the root in `blockDevices`.
   *
   * @default - no pool
   */
  readonly warmPool?: autoscaling.WarmPoolOptions;

  /**
   * How a new image or plan reaches the instances.
   *
   * @default - an instance refresh that launches before it terminates, and rolls the stack back if it fails
   */
  readonly updatePolicy?: autoscaling.UpdatePolicy;

  /**
   * What makes the group replace an instance. Add `ELB` behind a `Front`.
   *
   * @default - EC2's status checks
   */
  readonly healthChecks?: autoscaling.HealthChecks;

  /**
   * Which instance the group terminates first when it scales in. The policies are applied in order.
   *
   * @default - `TerminationPolicy.DEFAULT`
   */
  readonly terminationPolicies?: autoscaling.TerminationPolicy[];

  /**
   * The function of `TerminationPolicy.CUSTOM_LAMBDA_FUNCTION`. Its own policy must let `AWSServiceRoleForAutoScaling` invoke it.
   *
   * @default - none
   */
  readonly terminationPolicyCustomLambdaFunctionArn?: string;

  /**
   * A deployed group that this one takes over without replacing it.
   *
   * @default - the group is new
   */
  readonly adopt?: AdoptionOptions;
}

/** The lifecycle hook at launch. It is part of the group, so it holds the very first instance too. */
export interface LaunchHookOptions {
  /**
   * Whether there is a hook. Without one an instance is in service before its plan has run.
   *
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * The hook's name. An adopted hook that CloudFormation has named needs that name here.
   *
   * @default "launch"
   */
  readonly name?: string;

  /**
   * How long an instance may take, from 30 seconds to 2 hours.
   *
   * @default Duration.minutes(15)
   */
  readonly timeout?: Duration;

  /**
   * What becomes of an instance that never answers.
   *
   * @default DefaultResult.ABANDON
   */
  readonly defaultResult?: autoscaling.DefaultResult;
}

/**
 * A group that this stack has already deployed.
 *
 * Its resources keep their logical ids, their names and any setting that you do not give as a prop. Until the appliance has a `plan` or
 * `modules`, they also keep their user data and their policy.
 */
export interface AdoptionOptions {
  /** A JSON file with the stack's template as it was deployed before the move. Commit it. */
  readonly templateFile: string;

  /**
   * The logical id of the group in that template.
   *
   * @default - the template's only group
   */
  readonly logicalId?: string;
}
