// All that the constructs of one app know of each other. It is plain data, so that two copies of this package can share it.
import type { ApiObject } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import type { Driver, Release } from './driver';
import type { Finding } from '../../checks/finding';
import type { Rule, RuleFinding } from '../../checks/rule';
import type { Data } from '../../common/objects';
import type { Resource } from '../../manifest/resource';
import type { ClusterFacts, Snapshot } from '../../manifest/snapshot';
import type { StageName } from '../../manifest/stages';
import type { TeamGrant } from '../../manifest/team';
import type { Doubt } from '../../model/verdict';

export interface AppContext {
  /** Set by a `GitOpsApp`, which describes a whole cluster in stages. A plain `App` has none. */
  cluster?: { readonly driver: Driver; readonly facts: ClusterFacts };
  readonly settings: Map<IConstruct, ScopeSettings>;

  /** The objects that Keelson made. */
  readonly ownObjects: ApiObject[];
  /** What constructs noticed about their own props. */
  readonly findings: AppFinding[];
  /** Checks of the final manifests that, unlike rules, need to know the constructs behind them. */
  readonly finalChecks: Set<(snapshot: Snapshot) => Iterable<AppFinding>>;
  /** Each changes rendered manifests before the checks see them. */
  readonly stampers: Set<(root: IConstruct) => void>;
  /** Rules that the app adds to the built-in ones. */
  readonly rules: Rule[];
  /** For each construct, the reasons by id. */
  readonly acknowledgements: Map<IConstruct, Map<string, string>>;
  /** Each may give a reason to accept a rule's finding, where a construct knows more than the manifests tell. */
  readonly excuses: Set<(finding: RuleFinding, snapshot: Snapshot) => string | undefined>;

  /** Whether a plain `App` has been given the validation that runs the checks. */
  isChecked?: boolean;
  /** Set while the checks run. */
  isInspecting?: boolean;
  /** The latest look at the app. Each inspection takes a new one. */
  rendering?: Look;
  /** What the synth of a `GitOpsApp` does after the checks, which must change nothing themselves. */
  readonly afterChecks: (() => void)[];
  readonly printedWarnings: Set<string>;
  /** The files of the output that hold no manifest, by path. Each is made from the final objects. */
  readonly extraFiles: Map<string, (output: Snapshot) => string>;
  /** What each `Team` of a platform grants. */
  readonly teams: Map<IConstruct, TeamGrant>;
  hasTeamPolicies?: boolean;
  hasWaypointPolicy?: boolean;

  /** The constructs whose workloads restart when a ConfigMap changes. */
  readonly restartScopes: Set<IConstruct>;
  /** For each of those workloads, what the latest inspection worked out. */
  readonly checksums: Map<ApiObject, string | undefined>;
  /** The constructs whose Jobs are replaced when they change. */
  readonly replacementScopes: Set<IConstruct>;
  /** Those of the Jobs that an inspection has met. */
  readonly replacedJobs: Set<ApiObject>;

  /** By `namespace/name`. */
  readonly releaseOwners: Map<string, Construct>;
  readonly fluxReleases: Map<Release, Construct>;
  /** For the object of each release that is rendered for the checks: what renders it, given that object's final form. */
  readonly previewers: Map<ApiObject, (release: Resource) => Preview>;
  /** The CRDs of rendered charts, by name. */
  readonly renderedCrds: Map<string, Data>;
  /** The custom kinds that rendered charts define. */
  readonly renderedKinds: Set<string>;
  /** By API group, the rendered objects that have the API server call a controller: webhook configurations, and CRDs that convert. */
  readonly renderedWebhooks: Map<string, IConstruct[]>;
  /** `account` is its ServiceAccount, as `namespace/name`. */
  albController?: { readonly path: string; readonly release: OrderedRelease; readonly account: string };
  readonly waitingForAlbController: OrderedRelease[];
  /** The `HardenedNamespace` of each name. */
  readonly hardenedNamespaces: Map<string, Construct>;
  /** How each of them joins the mesh, if it does. */
  readonly meshMembers: Map<string, MeshMember>;
  /** For the namespaces that Keelson made for a controller or a gateway: the path of that construct. */
  readonly systemNamespaces: Map<string, string>;
  /** Whether a final check looks for pods that opt out of only one data plane. */
  checksOptOuts?: boolean;
  /** The revision of each ingress gateway that the app installs, by its namespace. */
  readonly gatewayRevisions: Map<string, string>;
  /** By namespace. */
  readonly isolation: Map<string, Isolation>;
  /** By namespace. */
  readonly waypointSites: Map<string, WaypointSite>;
  /** For each Service that was ever labelled for a waypoint, what the latest inspection worked out. */
  readonly serviceLabels: Map<ApiObject, Readonly<Record<string, string>> | undefined>;
  /** The names of the IngressClasses that were made for EKS Auto Mode. */
  readonly autoModeClasses: Set<string>;

  /** The path of the app's `GatewayApiCrds`. */
  gatewayApiPath?: string;
  externalDnsPath?: string;
  gatekeeperPath?: string;

  /** The path of the construct that manages each AWS resource, by ARN. */
  readonly ackOwners: Map<string, string>;
  readonly ackInstalls: AckInstall[];
  hasAckNamespace?: boolean;

  configConnectorPath?: string;
  /** The path of the construct that manages each Google Cloud resource. */
  readonly gcpOwners: Map<string, string>;
  /** By project id. */
  readonly gcpProjectNumbers: Map<string, string>;
  /** By the link of their network. */
  readonly gkeClusters: Map<string, GkeNeighbour[]>;
}

/** Each holds for a construct and everything below it, until a descendant sets its own. */
export interface ScopeSettings {
  readonly assignedStage?: StageName;
  /** The stage of objects that nobody assigned one, in place of that of their kind. */
  readonly defaultStage?: StageName;
  /** The stage before which an object cannot be applied, whichever stage it is given. Known only at synth. */
  readonly earliestStage?: () => StageName;
  /** Set on the objects that apply the stages, and so belong to none. */
  readonly isUnstaged?: boolean;
  /** Set on those of them that apply a team's stages: its name. */
  readonly appliesTeam?: string;
  readonly isPruningAllowed?: boolean;
}

/** A finding with the construct that it is about, on which or above which it can be acknowledged. */
export interface AppFinding extends Finding {
  readonly scope: IConstruct;
  /** The object that a rule found fault with. */
  readonly resource?: Resource;
  /** Set if it rests on a preview, so that `keelson check` on the output will not find it. */
  readonly isOfPreview?: boolean;
  /** The id of a rule that would say the same of this scope, so that one acknowledgement is enough. */
  readonly replaces?: string;
}

/** What a `Rendering` has seen so far. */
export interface Look {
  readonly constructs: readonly IConstruct[];
  readonly manifests: Map<ApiObject, Data>;
  /** For each core kind that was asked for, its objects by `namespace/name`. */
  readonly indexes: Map<string, Map<string, ApiObject[]>>;
  inventory?: Snapshot;
  readonly previews: Map<ApiObject, Preview>;
  previewed?: Snapshot;
}

/** What a release's chart renders at synth, for the checks alone. */
export interface Preview {
  /** Absent if it could not be rendered. */
  readonly manifests?: readonly Data[];
  readonly namespace: string;
  /** Whether the chart is kept in the app's own repository, where the user can mend anything in it. */
  readonly isOwnChart: boolean;
  /** Why the cluster may get other objects than these. */
  readonly doubt?: Doubt;
  /** What the render itself showed. */
  readonly findings: readonly AppFinding[];
}

export interface OrderedRelease {
  addDependsOn(release: OrderedRelease): void;
}

export interface MeshMember {
  /** The labels that its props give the namespace. */
  readonly labels: Readonly<Record<string, string>>;
  /** The revision of the mesh that it was given, if any. An ambient namespace has no label for that. */
  readonly revision?: string;
}

/** A namespace of an ambient mesh that may need a waypoint. */
export interface WaypointSite {
  /** Holds the waypoint's objects. */
  readonly owner: Construct;
  /** Whether that is a `Waypoint` of the user's. */
  readonly isDeclared: boolean;
  /** An `IMeshFoundation`. */
  readonly mesh: object;
  readonly policies: DeclaredPolicy[];
  /** The namespaces that scrape a workload here. */
  readonly scrapers: Set<string>;
}

/** A policy of Keelson's that selects the pods of a Service. */
export interface DeclaredPolicy {
  /** The construct that it belongs to. */
  readonly scope: Construct;
  /** Absent if it is for all the Services of its pods alike. */
  readonly serviceName?: string;
  readonly gatewayPrincipal?: string;
  /** Set if it only stands for the absence of an ALLOW policy. */
  readonly isAbsent?: boolean;
  /** As it would be written for sidecars, after patches. */
  manifest(): Data;
}

export interface Isolation {
  denied: boolean;
  /** What to add if the namespace comes to deny by default. */
  readonly waiting: (() => void)[];
}

export interface AckInstall {
  readonly path: string;
  readonly service: string;
  readonly name: string;
  readonly namespace: string;
  /** Absent for the whole cluster. */
  readonly watched?: readonly string[];
  /** Whether it takes only objects with certain labels, and so may share a namespace's objects with another. */
  readonly selective: boolean;
}

/** What is known of another cluster on the same network. */
export interface GkeNeighbour {
  readonly path: string;
  readonly region: string;
  readonly ranges: readonly { readonly prop: string; readonly block: string }[];
}

/** Shared, so that every copy of this package finds the same context on the root. */
const CONTEXT = Symbol.for('cdk8s-keelson.context');

export function contextOf(scope: IConstruct): AppContext {
  let root = scope;
  while (root.node.scope) root = root.node.scope;
  const holder = root as { [CONTEXT]?: AppContext };
  return (holder[CONTEXT] ??= emptyContext());
}

function emptyContext(): AppContext {
  return {
    settings: new Map(),
    ownObjects: [],
    findings: [],
    finalChecks: new Set(),
    stampers: new Set(),
    rules: [],
    acknowledgements: new Map(),
    excuses: new Set(),
    afterChecks: [],
    printedWarnings: new Set(),
    extraFiles: new Map(),
    teams: new Map(),
    restartScopes: new Set(),
    checksums: new Map(),
    replacementScopes: new Set(),
    replacedJobs: new Set(),
    releaseOwners: new Map(),
    fluxReleases: new Map(),
    previewers: new Map(),
    renderedCrds: new Map(),
    renderedKinds: new Set(),
    renderedWebhooks: new Map(),
    waitingForAlbController: [],
    hardenedNamespaces: new Map(),
    meshMembers: new Map(),
    systemNamespaces: new Map(),
    gatewayRevisions: new Map(),
    isolation: new Map(),
    waypointSites: new Map(),
    serviceLabels: new Map(),
    autoModeClasses: new Set(),
    ackOwners: new Map(),
    ackInstalls: [],
    gcpOwners: new Map(),
    gcpProjectNumbers: new Map(),
    gkeClusters: new Map(),
  };
}
