// Which of an assembly's resources are for the cluster that is being checked.
import { Subjects } from './subject';
import { TemplateResource, TemplateResources } from './template';
import { nearMatch } from '../../common/near-match';
import { groupBy } from '../../common/objects';
import { show } from '../../common/problems';
import { hasPlaceholder } from '../../manifest/placeholders';

const CLUSTER_TYPES = ['AWS::EKS::Cluster', 'Custom::AWSCDK-EKS-Cluster'];
const SETUP_TYPES = ['AWS::EKS::AccessEntry', 'AWS::EKS::Addon', 'AWS::EKS::Nodegroup', 'Custom::KeelsonSubnetTags'];

/** How a resource names its cluster. */
export interface ClusterMention {
  /** `issuer` is that of a trust policy for IRSA, and a `token` may turn out to be any name. */
  readonly by: 'name' | 'token' | 'issuer';
  readonly name: string;
  readonly environment?: string;
}

/** Yes, no, or why that cannot be told. */
export type Belonging = boolean | string;

/** A cluster that the assembly makes, and lets CloudFormation name, goes by its construct's path. */
export function mentionOf({ template }: TemplateResource, value: unknown, subjects: Subjects): ClusterMention {
  const { environment } = template.stack;
  const made = template.resourceAt(value);
  if (made && CLUSTER_TYPES.includes(made.type)) {
    const given = made.template.textOf(made.properties.Name ?? made.properties.Config?.name);
    return { by: 'name', name: hasPlaceholder(given) ? subjects.of(made).name : given, environment };
  }
  const name = template.textOf(value);
  return { by: hasPlaceholder(name) ? 'token' : 'name', name, environment };
}

/** The clusters that the stacks make or set up. One may have no sync and no role yet, and still be the one that is checked. */
export function clustersSetUpIn(all: TemplateResources, subjects: Subjects): ClusterMention[] {
  const made = all.ofType(...CLUSTER_TYPES).map((cluster) => mentionOf(cluster, { Ref: cluster.id }, subjects));
  const configured = all.ofType(...SETUP_TYPES).map((resource) => mentionOf(resource, resource.properties.ClusterName, subjects));
  return [...made, ...configured].filter(({ by }) => by === 'name');
}

/** The cluster that the manifests are for, among those that an assembly mentions. */
export class ChosenCluster {
  /** Absent if no resource has more than a token for it. */
  public readonly name?: string;
  /** For each name, the accounts and regions that have a cluster of that name. */
  private readonly environments = new Map<string, string[]>();
  private readonly counts: Record<ClusterMention['by'], number>;

  /** Throws if there are several and none is wanted, or the wanted one is not there. */
  constructor(mentions: readonly ClusterMention[], wanted: string | undefined) {
    const named = mentions.filter(({ by }) => by === 'name');
    for (const [name, group] of groupBy(named, (mention) => mention.name)) {
      this.environments.set(name, [...new Set(group.flatMap(({ environment }) => environment ?? []))]);
    }
    const choices = [...new Set(named.flatMap((mention) => this.choicesFor(mention)))].sort();
    const count = (kind: string) => new Set(mentions.filter(({ by }) => by === kind).map((one) => `${one.name} ${one.environment}`)).size;
    this.counts = { name: choices.length, token: count('token'), issuer: count('issuer') };
    this.name = choose(choices, wanted);
  }

  public has(mention: ClusterMention): Belonging {
    const { name, token, issuer } = this.counts;
    if (mention.by === 'token') return name + token === 1 || `its cluster is the token ${mention.name}, which may be another one`;
    if (mention.by === 'issuer') {
      return (name + token <= 1 && issuer === 1) || 'its trust policy names no cluster, and may be for another one; use aws.PodRole';
    }
    const choices = this.choicesFor(mention);
    if (!choices.includes(this.name!)) return false;
    return choices.length === 1 || `its stack names no account and region, and several have a cluster ${mention.name}`;
  }

  private choicesFor({ name, environment }: ClusterMention): string[] {
    const all = this.environments.get(name) ?? [];
    if (all.length <= 1) return [name];
    return (environment ? [environment] : all).map((one) => `${name}@${one}`);
  }
}

function choose(choices: readonly string[], wanted: string | undefined): string | undefined {
  if (wanted === undefined) {
    if (choices.length <= 1) return choices[0];
    throw new Error(`the cloud assembly names the clusters ${choices.join(', ')}; say with --cluster which one these manifests are for`);
  }
  if (choices.length === 0 || choices.includes(wanted)) return wanted;
  const remedy = nearMatch(wanted, choices) ?? choices.join(' or ');
  throw new Error(`the cloud assembly names no cluster ${show(wanted)}; write --cluster ${remedy}`);
}
