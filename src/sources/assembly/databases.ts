// From a secret to its database, and from there to its port, its subnets and its security groups.
import { Subjects } from './subject';
import { listOf, objectOf, Template, TemplateResource, TemplateResources } from './template';
import { parsesAsCidr, PRIVATE_RANGES } from '../../common/cidr';
import { Data, groupBy } from '../../common/objects';
import { Database } from '../../manifest/cloud';

const DOCUMENT_DB = 'AWS::DocDB::DBCluster';
const INSTANCE = 'AWS::RDS::DBInstance';
const DATABASE_TYPES = [INSTANCE, 'AWS::RDS::DBCluster', DOCUMENT_DB];
const ATTACHMENT = 'AWS::SecretsManager::SecretTargetAttachment';
const SECURITY_GROUP = 'AWS::EC2::SecurityGroup';

/** Aurora PostgreSQL is left out, since CloudFormation documents 3306 for it and RDS 5432. */
const DEFAULT_PORTS: [engine: RegExp, port: number][] = [
  [/^postgres/, 5432],
  [/^(mysql|mariadb|aurora-mysql)/, 3306],
  [/^sqlserver/, 1433],
  [/^oracle/, 1521],
  [/^db2/, 50000],
];

/** The outputs that the CDK makes for references between the stacks of one app. */
const INTERNAL_OUTPUT = /^(ExportsOutput|PublishOutput)/;

export class Databases {
  private readonly attachments: ReadonlyMap<TemplateResource | undefined, TemplateResource[]>;
  /** By the group that each adds to. */
  private readonly ingressRules: ReadonlyMap<TemplateResource | undefined, TemplateResource[]>;
  private readonly hasProxy: boolean;
  /** What another app can learn the id of, and so add rules to. */
  private readonly published: ReadonlySet<TemplateResource | undefined>;

  constructor(
    all: TemplateResources,
    private readonly subjects: Subjects,
  ) {
    this.attachments = groupBy(all.ofType(ATTACHMENT), (one) => referenced(one, 'SecretId'));
    this.ingressRules = groupBy(all.ofType('AWS::EC2::SecurityGroupIngress'), (one) => referenced(one, 'GroupId'));
    this.hasProxy = all.ofType('AWS::RDS::DBProxy').length > 0;
    const parameters = all.ofType('AWS::SSM::Parameter').map((one) => referenced(one, 'Value'));
    this.published = new Set([...parameters, ...all.templates.filter(({ parent }) => !parent).flatMap(publishedBy)]);
  }

  /** The database whose secret a sync copies, if a template has it. */
  public of(sync: TemplateResource): Database | undefined {
    const source = referenced(sync, 'SecretId');
    const attachment = source?.type === ATTACHMENT ? source : source && this.attachments.get(source)?.[0];
    const database = attachment ? referenced(attachment, 'TargetId') : source;
    if (!database || !DATABASE_TYPES.includes(database.type)) return undefined;

    const resource = this.subjects.of(database);
    const port = portOf(database);
    const subnets = subnetsOf(database);
    const vpc = subnets[0] && referenced(subnets[0], 'VpcId');
    const known = { resource, vpcCidr: cidrOf(vpc), isClosed: this.isClosed(database, port) };
    // Pods may call a proxy instead, which has subnets and a port of its own.
    return this.hasProxy ? known : { ...known, port, cidrs: rangesOf(database, subnets) };
  }

  private isClosed(database: TemplateResource, port: number | undefined): boolean {
    const { template, properties } = database;
    const groups = listOf(properties.VPCSecurityGroups ?? properties.VpcSecurityGroupIds).map((id) => template.resourceAt(id));
    return groups.length > 0 && groups.every((group) => group?.type === SECURITY_GROUP && !this.mayAdmit(group, port));
  }

  private mayAdmit(group: TemplateResource, port: number | undefined): boolean {
    const { SecurityGroupIngress: inline = [] } = group.properties;
    if (this.published.has(group) || !Array.isArray(inline)) return true;
    // A rule whose group is a token may be for this one.
    const separate = [...(this.ingressRules.get(group) ?? []), ...(this.ingressRules.get(undefined) ?? [])];
    return [...inline.map(objectOf), ...separate.map(({ properties }) => properties)].some((rule) => mayCover(rule, port));
  }
}

function referenced({ template, properties }: TemplateResource, property: string): TemplateResource | undefined {
  return template.resourceAt(properties[property]);
}

function publishedBy(template: Template): (TemplateResource | undefined)[] {
  const outputs = [...template.outputs].filter(([id]) => !INTERNAL_OUTPUT.test(id));
  return outputs.map(([, { Value }]) => template.resourceAt(Value));
}

/** A bound that is a token is not a number, and so rules nothing out. */
function mayCover({ IpProtocol, FromPort, ToPort }: Data, port: number | undefined): boolean {
  if (['udp', 'icmp', 'icmpv6'].includes(IpProtocol)) return false;
  if (IpProtocol !== 'tcp' || port === undefined) return true;
  return !(port < Number(FromPort) || port > Number(ToPort));
}

function portOf({ template, type, properties }: TemplateResource): number | undefined {
  if (properties.Port !== undefined) return Number(template.textOf(properties.Port)) || undefined;
  // A database that is restored has the port of its source.
  if (properties.DBSnapshotIdentifier ?? properties.SnapshotIdentifier ?? properties.SourceDBClusterIdentifier) return undefined;
  if (type === DOCUMENT_DB) return 27017;
  const engine = template.textOf(properties.Engine);
  return DEFAULT_PORTS.find(([pattern]) => pattern.test(engine))?.[1];
}

function subnetsOf(database: TemplateResource): (TemplateResource | undefined)[] {
  const group = referenced(database, 'DBSubnetGroupName');
  return listOf(group?.properties.SubnetIds).map((id) => group?.template.resourceAt(id));
}

function cidrOf(network: TemplateResource | undefined): string | undefined {
  const cidr = network?.template.textOf(network.properties.CidrBlock) ?? '';
  return parsesAsCidr(cidr) ? cidr : undefined;
}

function rangesOf({ type, properties }: TemplateResource, subnets: readonly (TemplateResource | undefined)[]): string[] | undefined {
  // From another VPC, the name of a public database leads to its public address.
  const isPublic = type === INSTANCE && properties.PubliclyAccessible === true;
  if (isPublic || properties.NetworkType === 'DUAL') return undefined;
  const cidrs = subnets.flatMap((subnet) => cidrOf(subnet) ?? []);
  if (cidrs.length > 0 && cidrs.length === subnets.length) return cidrs;
  return PRIVATE_RANGES.ipv4.filter((range) => !range.startsWith('169.254.'));
}
