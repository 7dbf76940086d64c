import { Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { DataPlane, IMeshFoundation } from '../mesh-contract/mesh';

/** A level of the Kubernetes Pod Security Standards. */
export enum PodSecurity {
  /** Anything goes. For node agents. */
  PRIVILEGED = 'privileged',
  /** No known way to escalate to the node. */
  BASELINE = 'baseline',
  /** Baseline, and also non-root, without capabilities and with seccomp. */
  RESTRICTED = 'restricted',
}

/** The steps by which a namespace moves from sidecars to ambient mode, in order. Give each a commit of its own. */
export enum AmbientMigration {
  /** Pods keep their sidecars. The waypoint and its policies are added, and nothing uses them yet. */
  DEPLOY_WAYPOINT = 'DEPLOY_WAYPOINT',
  /** Once the waypoint is ready. Pods keep their sidecars, and gateways and ambient callers reach them through the waypoint. */
  USE_WAYPOINT = 'USE_WAYPOINT',
  /** New pods are ambient, and those that still have a sidecar keep their policies. Restart them all, then remove `migration`. */
  RESTART_PODS = 'RESTART_PODS',
}

/** The most that all the pods and volumes of a namespace may take together. */
export interface NamespaceQuota {
  /**
   * The sum of CPU requests, and of CPU limits.
   *
   * @default - no quota
   */
  readonly cpu?: kplus.CpuResources;

  /**
   * The sum of memory requests, and of memory limits.
   *
   * @default - no quota
   */
  readonly memory?: kplus.MemoryResources;

  /**
   * The sum of the sizes of persistent volume claims.
   *
   * @default - no quota
   */
  readonly storage?: Size;

  /**
   * The number of pods.
   *
   * @default - no quota
   */
  readonly pods?: number;
}

/** Properties for `HardenedNamespace`. */
export interface HardenedNamespaceProps {
  /**
   * The name of the namespace.
   *
   * @default - the construct id
   */
  readonly name?: string;

  /**
   * The level that pods must meet to be admitted.
   *
   * @default PodSecurity.BASELINE
   */
  readonly podSecurity?: PodSecurity;

  /**
   * The Kubernetes version whose definition of the level applies, such as `v1.34`.
   *
   * @default "latest"
   */
  readonly podSecurityVersion?: string;

  /**
   * The mesh that this namespace's pods join.
   *
   * @default - none
   */
  readonly mesh?: IMeshFoundation;

  /**
   * Whether its pods get sidecars or use ambient mode. A mesh in ambient mode can serve both.
   *
   * @default - that of the mesh
   */
  readonly dataPlane?: DataPlane;

  /**
   * The current step of the namespace's migration from sidecars to ambient mode. Set it instead of `dataPlane`.
   *
   * @default - the namespace is not being migrated
   */
  readonly migration?: AmbientMigration;

  /**
   * The most that the namespace may use.
   *
   * @default - no quota
   */
  readonly quota?: NamespaceQuota;

  /**
   * Requests and limits for containers that set none.
   *
   * @default - none
   */
  readonly defaultResources?: kplus.ContainerResources;

  /**
   * Whether to block all traffic in and out, except to DNS and istiod, and what entrypoints and `allowTo` declare.
   *
   * It takes effect only where the cluster's network plugin enforces NetworkPolicies.
   *
   * @default false
   */
  readonly defaultDeny?: boolean;

  /**
   * Addresses that `defaultDeny` also admits for DNS, for clusters whose resolver runs on the node, as under EKS Auto Mode.
   *
   * @default - only the kube-dns pods
   */
  readonly dnsCidrs?: string[];

  /**
   * Whether `defaultDeny` also lets pods reach GKE's metadata server, from which Workload Identity gets its tokens.
   *
   * @default false
   */
  readonly gkeWorkloadIdentity?: boolean;

  /**
   * How many pods may have the priority class `system-node-critical` or `system-cluster-critical`. GKE admits none
   * outside `kube-system` without such a quota.
   *
   * @default - no quota
   */
  readonly criticalPods?: number;

  /**
   * More labels.
   *
   * @default - none
   */
  readonly labels?: Record<string, string>;

  /**
   * Annotations.
   *
   * @default - none
   */
  readonly annotations?: Record<string, string>;

  /**
   * Whether the namespace, with all that is in it, stays in the cluster after it leaves Git.
   *
   * @default true
   */
  readonly retain?: boolean;
}
