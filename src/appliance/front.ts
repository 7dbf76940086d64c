import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { Construct } from 'constructs';
import { IAppliance } from './appliance-props';
import { FrontListenerOptions, FrontProps } from './front-props';
import { takesRules, warnIfImmutable } from './network/security-groups';
import { areDifferentVpcs, otherEnvironment, zonesOutside } from './placement';
import { having, known, seconds } from './plan/formats';
import { isWorld } from './rules';
import { checkOptionSpelling, checkSpelling } from '../aws/core/props';
import { boolean, port as portNumber, struct } from '../common/formats';
import { Format, Problems } from '../common/problems';

const MAX_LISTENERS = 50;

/** An internal Network Load Balancer in front of appliances, which admit its security group and nobody else. */
export class Front extends Construct implements ec2.IConnectable {
  /** The load balancer. Clients connect to its `loadBalancerDnsName`. */
  public readonly loadBalancer: elbv2.INetworkLoadBalancer;

  public readonly connections: ec2.Connections;

  private readonly vpc: ec2.IVpc;
  /** The zones of the front's own load balancer. */
  private readonly zones?: string[];
  private readonly allowsAllOutbound: boolean;
  private readonly owners = new Map<number, string>();
  private readonly admitted = new Set<string>();

  constructor(scope: Construct, id: string, props: FrontProps) {
    super(scope, id);
    checkSpelling(this, 'appliance.FrontProps', props);
    const problems = new Problems(this.node.path);
    problems.require('vpc', props.vpc, having('selectSubnets', 'a VPC'));
    if (props.loadBalancer) problems.ignored({ vpcSubnets: props.vpcSubnets }, 'loadBalancer has its subnets');
    if (problems.check('loadBalancer', props.loadBalancer, shareable) && props.loadBalancer && !props.loadBalancer.node.defaultChild) {
      problems.require('allowsAllOutbound', props.allowsAllOutbound, boolean);
    } else {
      problems.ignored({ allowsAllOutbound: props.allowsAllOutbound }, 'it is about an imported loadBalancer');
    }
    problems.throwIfAny();

    this.vpc = props.vpc;
    this.loadBalancer =
      props.loadBalancer ??
      new elbv2.NetworkLoadBalancer(this, 'LoadBalancer', {
        vpc: props.vpc,
        vpcSubnets: props.vpcSubnets,
        internetFacing: false,
        // The CDK's default depends on a feature flag, and a load balancer that starts without a group can never get one.
        securityGroups: [new ec2.SecurityGroup(this, 'SecurityGroup', { vpc: props.vpc, allowAllOutbound: false })],
      });
    this.connections = this.loadBalancer.connections;
    this.zones = props.loadBalancer ? undefined : props.vpc.selectSubnets(props.vpcSubnets).availabilityZones;
    this.allowsAllOutbound = props.allowsAllOutbound ?? this.connections.securityGroups[0].allowAllOutbound;
  }

  /** Forwards one port to an appliance, and opens the way from the clients to it. */
  public addListener(options: FrontListenerOptions): elbv2.NetworkListener {
    checkOptionSpelling(this, 'appliance.FrontListenerOptions', options);
    this.checkListener(options);
    const { port, appliance, allowFrom, targetPort = port, healthCheck, idleTimeout } = options;
    this.owners.set(port, appliance.node.path);

    // Everything is made beside the appliance, so that the stack of a shared front never refers to those that use it.
    const scope = new Construct(appliance as Construct, `${this.node.id}${port}`);
    const targetGroup = new elbv2.NetworkTargetGroup(scope, 'Targets', {
      vpc: this.vpc,
      port: targetPort,
      targets: [appliance],
      healthCheck: healthCheck?.path ? { ...healthCheck, protocol: healthCheck.protocol ?? elbv2.Protocol.HTTP } : healthCheck,
      // An appliance is often one instance, and the nodes in other zones would have no target.
      crossZoneEnabled: true,
    });
    const listener = new elbv2.NetworkListener(scope, 'Listener', {
      loadBalancer: this.loadBalancer,
      port,
      defaultTargetGroups: [targetGroup],
      tcpIdleTimeout: idleTimeout,
    });

    const [group] = this.loadBalancer.connections.securityGroups;
    const { connections } = ec2.SecurityGroup.fromSecurityGroupId(scope, 'Front', group.securityGroupId, {
      allowAllOutbound: this.allowsAllOutbound,
    });
    for (const client of allowFrom) connections.allowFrom(client, ec2.Port.tcp(port));
    for (const opened of new Set([targetPort, Number(healthCheck?.port) || targetPort])) this.admit(appliance, connections, opened);
    return listener;
  }

  /** Listeners may share a port, such as that of a health check, and appliances a security group. EC2 refuses a rule twice. */
  private admit(appliance: IAppliance, front: ec2.Connections, port: number): void {
    const keyOf = (holder: string) => `${holder}:${port}`;
    if (this.admitted.has(keyOf(appliance.node.path))) return;
    const groups = appliance.connections.securityGroups;
    const unopened = groups.filter(({ securityGroupId }) => !this.admitted.has(keyOf(securityGroupId)));
    // Through the appliance, the rule also reaches a group that is added later.
    const peers = unopened.length === groups.length ? [appliance] : unopened;
    for (const peer of peers) front.allowTo(peer, ec2.Port.tcp(port), 'From the load balancer');
    warnIfImmutable(this, appliance, ec2.Port.tcp(port));
    this.admitted.add(keyOf(appliance.node.path));
    for (const { securityGroupId } of groups.filter(takesRules)) this.admitted.add(keyOf(securityGroupId));
  }

  private checkListener({ port, appliance, allowFrom, targetPort, healthCheck, idleTimeout }: FrontListenerOptions): void {
    const problems = new Problems(this.node.path);
    problems.require('port', port, known(portNumber));
    problems.check('targetPort', targetPort, known(portNumber));
    if (problems.require('appliance', appliance, having('availabilityZones', 'an appliance'))) {
      problems.check('appliance', appliance, (one) => this.outOfReach(one));
    }
    problems.check('healthCheck', healthCheck, struct);
    problems.check('healthCheck.port', healthCheck?.port, (value) => (value === 'traffic-port' ? undefined : portNumber(Number(value))));
    problems.check('idleTimeout', idleTimeout, seconds(60, 6000));
    if (allowFrom == null) problems.add('allowFrom is required; list the clients');
    problems.checkEach('allowFrom', allowFrom, client);
    if (this.owners.has(port)) problems.add(`port ${port} already leads to ${this.owners.get(port)}; choose another`);
    if (this.owners.size === MAX_LISTENERS) problems.add(`a load balancer has at most ${MAX_LISTENERS} listeners; add another Front`);
    problems.throwIfAny();
  }

  private outOfReach(appliance: IAppliance): string | undefined {
    if (otherEnvironment(this, appliance) || areDifferentVpcs(this.vpc.vpcId, appliance.vpc.vpcId)) {
      return 'is in another VPC; give it a front there';
    }
    const uncovered = this.zones ? zonesOutside(appliance.availabilityZones, this.zones) : [];
    return uncovered.length > 0
      ? `may run in ${uncovered.join(', ')}, where the front has no subnet; add one to its vpcSubnets`
      : undefined;
  }
}

const shareable: Format = (loadBalancer: elbv2.INetworkLoadBalancer) => {
  if (having('loadBalancerArn', '')(loadBalancer)) return 'is not a Network Load Balancer';
  if ((loadBalancer.node.defaultChild as elbv2.CfnLoadBalancer | undefined)?.scheme === 'internet-facing') {
    return 'faces the internet; share an internal one';
  }
  return loadBalancer.connections.securityGroups.length > 0
    ? undefined
    : 'has no security group, so the appliances could not tell it from anybody; give it one, which for an imported one is loadBalancerSecurityGroups';
};

const client: Format = (peer: ec2.IConnectable & Partial<ec2.IPeer>) => {
  if (having('connections', '')(peer)) return 'is not a construct with connections, or an ec2.Peer';
  const { cidrIp, cidrIpv6 } = peer.toIngressRuleConfig?.() ?? {};
  return isWorld(cidrIp ?? cidrIpv6) ? "admits every network that can reach the VPC; name the clients, or the VPC's range" : undefined;
};
