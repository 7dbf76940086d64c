// Whether an instance can reach what its plan needs, going by the final template.
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { IConstruct } from 'constructs';
import { definitionOf, groupIdsIn, NO_TRAFFIC, Rule, rulesOf } from './security-groups';
import { rendered } from '../../aws/core/stack-graph';
import { warn } from '../../aws/core/warn';
import { cidr, cidrsCover } from '../../common/cidr';
import { Data } from '../../common/objects';
import { Destination } from '../needs';
import { isWorld } from '../rules';
import { cfnOf } from '../template';

const PRIVATE_RANGES = ['10.0.0.0/8', '100.64.0.0/10', '172.16.0.0/12', '192.168.0.0/16'];
const PROTOCOL_NAMES: Record<string, string> = { 6: 'tcp', 17: 'udp' };

/** A VPC endpoint that the app defines. */
interface Endpoint {
  readonly resource: ec2.CfnVPCEndpoint;
  readonly service?: string;
  /** A gateway endpoint has none. */
  readonly groupIds: string[];
}

/** The groups that undo `allowAllOutbound: false`. An instance may send whatever any one of its groups allows. */
export function openEgressProblems(launchTemplate: ec2.LaunchTemplate): string[] {
  return launchTemplate.connections.securityGroups
    .filter((group) => letsAllOut(launchTemplate, group))
    .map(({ node }) => `allowAllOutbound is false, but ${node.path} lets all traffic out; close that group too, or remove it`);
}

/** Refuses groups that let nothing out, and warns of rules that miss a destination, which a proxy might still reach. */
export function closedEgressProblems(appliance: IConstruct, launchTemplate: ec2.LaunchTemplate, needed: Destination[]): string[] {
  const rules = closedRulesOf(launchTemplate);
  if (!rules) return [];
  const endpoints = endpointsIn(appliance);
  const missed = needed.filter((destination) => !rules.some((rule) => leadsTo(rule, destination, endpoints)));
  if (missed.length === 0) return [];

  const remedy = 'add a rule to plan.connectsTo or with connections.allowTo';
  if (rules.length === 0 && missed.some(({ atBoot }) => atBoot)) {
    return [`the security groups let nothing out, and the instance cannot boot without reaching ${namesOf(missed)}; ${remedy}`];
  }
  const gateway = missed.some(({ service }) => service === 's3') ? ", which for S3's gateway endpoint names its prefix list" : '';
  warn(appliance, 'egress-missing', `no egress rule leads to ${namesOf(missed)}; ${remedy}${gateway}, or acknowledge this`);
  return [];
}

/** For an instance in a public subnet that has no public address. The internet gateway does not carry its traffic. */
export function warnOfNoRoute(appliance: IConstruct, needed: Destination[]): void {
  const served = endpointsIn(appliance).map(({ service }) => service);
  const missed = needed.filter(({ service }) => !service || !served.includes(service));
  if (missed.length === 0) return;
  warn(
    appliance,
    'no-public-address',
    `associatePublicIpAddress is false in a public subnet, so the instance has no route to ${namesOf(missed)}; ` +
      'choose private subnets or add VPC endpoints, or acknowledge this',
  );
}

/** The first instance boots at once, so it waits for the egress rules and the endpoints that its stack makes. */
export function awaitEgress(launchTemplate: ec2.LaunchTemplate, needed: Destination[]): void {
  if (needed.length === 0) return;
  const rules = launchTemplate.connections.securityGroups.flatMap((group) => rulesOf(launchTemplate, group, 'Egress'));
  const endpoints = endpointsIn(launchTemplate).filter(({ service }) => service && needed.some((one) => one.service === service));
  for (const { resource } of [...rules, ...endpoints]) {
    if (resource?.stack === launchTemplate.stack) cfnOf(launchTemplate).addResourceDependency(resource);
  }
}

function namesOf(destinations: Destination[]): string {
  return [...new Set(destinations.map(({ name, port }) => `${name} (port ${port})`))].join(', ');
}

/** All that the instance may send, unless a group is open or out of sight. */
function closedRulesOf(launchTemplate: ec2.LaunchTemplate): Rule[] | undefined {
  const groups = launchTemplate.connections.securityGroups;
  if (groups.some((group) => !definitionOf(group) || letsAllOut(launchTemplate, group))) return undefined;
  // An adopted template or an override may list more groups.
  const ids = groupIdsIn(rendered(cfnOf(launchTemplate)).Properties.LaunchTemplateData);
  if (!Array.isArray(ids) || ids.length > groups.length) return undefined;
  return groups.flatMap((group) => rulesOf(launchTemplate, group, 'Egress')).filter(({ properties }) => properties.CidrIp !== NO_TRAFFIC);
}

function letsAllOut(scope: IConstruct, group: ec2.ISecurityGroup): boolean {
  if (!definitionOf(group)) return group.allowAllOutbound;
  const rules = rulesOf(scope, group, 'Egress');
  // EC2 gives a group without egress rules one that allows everything.
  return rules.length === 0 || rules.some(({ properties }) => allowsAllTraffic(properties));
}

export function allowsAllTraffic({ IpProtocol, CidrIp }: Data): boolean {
  return String(IpProtocol) === '-1' && isWorld(CidrIp);
}

/** Whatever is not known to lead elsewhere counts. */
function leadsTo({ properties, resource }: Rule, destination: Destination, endpoints: Endpoint[]): boolean {
  if (!opensPort(properties, destination)) return false;
  // The token is compared, as it is the same in every stack.
  const peerId = (resource as ec2.CfnSecurityGroupEgress | undefined)?.destinationSecurityGroupId;
  const behind = endpoints.filter(({ groupIds }) => groupIds.some((id) => id === peerId));
  if (behind.length > 0) return behind.some(({ service }) => service === destination.service);
  // S3 keeps its public addresses behind a gateway endpoint.
  if (destination.service === 's3' && isPrivate(properties.CidrIp)) {
    return endpoints.some(({ service, groupIds }) => service === 's3' && groupIds.length > 0);
  }
  return true;
}

function opensPort({ IpProtocol, FromPort, ToPort }: Data, { port, protocols }: Destination): boolean {
  if (String(IpProtocol) === '-1' || [IpProtocol, FromPort, ToPort].some((value) => typeof value === 'object')) return true;
  return protocols.includes(PROTOCOL_NAMES[IpProtocol] ?? IpProtocol) && Number(FromPort) <= port && port <= Number(ToPort);
}

function isPrivate(block: any): boolean {
  const isVpcRange = block?.['Fn::GetAtt']?.[1] === 'CidrBlock';
  return isVpcRange || (cidr(block) === undefined && cidrsCover(PRIVATE_RANGES, [block]));
}

function endpointsIn(scope: IConstruct): Endpoint[] {
  return scope.node.root.node
    .findAll()
    .filter((resource) => resource instanceof ec2.CfnVPCEndpoint)
    .map((endpoint) => {
      const groups = (endpoint.node.scope as Partial<ec2.IConnectable>).connections?.securityGroups;
      // The name is com.amazonaws.<region>.<service>, in one piece or joined, and ends in .cn in China.
      const name = JSON.stringify(rendered(endpoint).Properties.ServiceName ?? '');
      return {
        resource: endpoint,
        service: /\.([\w-]+)(\.cn)?"\W*$/.exec(name)?.[1],
        groupIds: groups?.map(({ securityGroupId }) => securityGroupId) ?? endpoint.securityGroupIds ?? [],
      };
    });
}
