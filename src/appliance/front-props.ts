import { Duration } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { IAppliance } from './appliance-props';

/** Properties for `Front`. */
export interface FrontProps {
  /** The VPC of the load balancer and its appliances. */
  readonly vpc: ec2.IVpc;

  /**
   * The subnets of the load balancer. Cover every zone in which an appliance may run.
   *
   * @default - the private subnets
   */
  readonly vpcSubnets?: ec2.SubnetSelection;

  /**
   * An internal load balancer to share. It must have a security group.
   *
   * @default - the front makes its own
   */
  readonly loadBalancer?: elbv2.INetworkLoadBalancer;

  /**
   * Whether the security group of an imported `loadBalancer` lets everything out. That of another `Front` does not.
   *
   * With `false`, each listener adds an egress rule. With `true` none does, since adding one would remove the rule that allows all.
   *
   * @default - required for an imported load balancer, and known for any other
   */
  readonly allowsAllOutbound?: boolean;
}

/** One TCP port of a `Front`. */
export interface FrontListenerOptions {
  /** The port that clients connect to. */
  readonly port: number;

  /** What answers. The listener and its target group are made in this appliance's stack. */
  readonly appliance: IAppliance;

  /** The clients: constructs with `connections`, or an `ec2.Peer`. A client in a later stack uses `allowTo(front, ...)` instead. */
  readonly allowFrom: ec2.IConnectable[];

  /**
   * The port on the appliance.
   *
   * @default - the same as `port`
   */
  readonly targetPort?: number;

  /**
   * The health check. Its port is opened to the load balancer too, and with a `path` its protocol defaults to HTTP.
   *
   * @default - a TCP connection to the target port
   */
  readonly healthCheck?: elbv2.HealthCheck;

  /**
   * How long a connection may be silent, from 60 to 6,000 seconds.
   *
   * @default Duration.seconds(350)
   */
  readonly idleTimeout?: Duration;
}
