import { App } from './app';
import { Cloud } from './cloud';
import { identityOf, Resource, ResourceOf } from './resource';
import { TeamGrant } from './team';
import { groupBy } from '../common/objects';

/** What is known about the cluster although no manifest says it. */
export interface ClusterFacts {
  /** Such as `1.34`. */
  readonly kubernetesVersion?: string;
  readonly fargate?: boolean;
  /** Custom kinds, as `Kind.group`, whose controllers make no Kubernetes objects. */
  readonly inertKinds?: readonly string[];
  /** Set if objects that are deployed with these were left out, so that nothing can be called absent. */
  readonly isPartial?: boolean;
  /** The files that could not be read, such as templates, of which it is known what they declare. */
  readonly unread?: readonly UnreadFile[];
  /** Other units of the repository that may be deployed with these objects. */
  readonly neighbours?: readonly Neighbour[];
  /** What each Flux Kustomization or Argo CD Application applies, where it was followed to its folder. */
  readonly applied?: ReadonlyMap<Resource, readonly Resource[]>;
  /** The apps whose output was read. */
  readonly apps?: readonly App[];
  /** Those, and the apps of other clusters that were read in the same run. */
  readonly appsOfAllUnits?: readonly App[];
  /** What the stacks of a cloud assembly do to it. */
  readonly cloud?: Cloud;
  /** At the synth of a team's app: what the team was granted. */
  readonly team?: TeamGrant;
  /** At the synth of a platform: what it grants. */
  readonly grants?: readonly TeamGrant[];
}

export interface Neighbour {
  readonly name: string;
  /** Where its objects go; left out if that could be anywhere. */
  readonly namespaces?: ReadonlySet<string>;
}

export interface UnreadFile {
  readonly file: string;
  /** `Pod` stands for every kind of workload. */
  readonly kinds: readonly string[];
}

/** The objects of one cluster that are in sight, indexed once. */
export class Snapshot {
  /** Objects that share a kind, namespace and name are in one list. */
  public readonly byIdentity: ReadonlyMap<string, readonly Resource[]>;
  private readonly byKind: ReadonlyMap<string, readonly Resource[]>;

  constructor(
    public readonly resources: readonly Resource[],
    public readonly facts: ClusterFacts = {},
  ) {
    this.byKind = groupBy(resources, ({ kind }) => kind);
    this.byIdentity = groupBy(resources, identityOf);
  }

  public get kinds(): string[] {
    return [...this.byKind.keys()];
  }

  public ofKind<Kind extends string>(kind: Kind): readonly ResourceOf<Kind>[] {
    return (this.byKind.get(kind) ?? []) as readonly ResourceOf<Kind>[];
  }

  public get<Kind extends string>(kind: Kind, namespace: string | undefined, name: string | undefined): ResourceOf<Kind> | undefined {
    if (name === undefined) return undefined;
    return this.byIdentity.get(identityOf({ kind, namespace, name }))?.[0] as ResourceOf<Kind> | undefined;
  }

  public namespace(name: string | undefined): Resource | undefined {
    return this.get('Namespace', undefined, name);
  }
}
