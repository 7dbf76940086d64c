import { Size } from 'cdk8s';
import { GkeNetwork } from './network';
import { ResourceOptions } from '../resource-props';

/** How soon a cluster gets new versions of Kubernetes. */
export enum GkeReleaseChannel {
  /** First, for trying what is coming. */
  RAPID = 'RAPID',
  /** After a time in the rapid channel. */
  REGULAR = 'REGULAR',
  /** Last. */
  STABLE = 'STABLE',
}

/** What a taint does to pods that do not tolerate it. */
export enum GkeTaintEffect {
  /** They are not scheduled. */
  NO_SCHEDULE = 'NO_SCHEDULE',
  /** They are scheduled elsewhere if possible. */
  PREFER_NO_SCHEDULE = 'PREFER_NO_SCHEDULE',
  /** They are not scheduled, and running ones are evicted. */
  NO_EXECUTE = 'NO_EXECUTE',
}

/** A taint on every node of a pool. */
export interface GkeTaint {
  /** The key that a toleration names. */
  readonly key: string;

  /** The value that a toleration names. */
  readonly value: string;

  /**
   * What happens to pods that do not tolerate it.
   *
   * @default GkeTaintEffect.NO_SCHEDULE
   */
  readonly effect?: GkeTaintEffect;
}

/** A pool of identical nodes. The counts, the surge settings and `retain` change in place; any other change makes a new pool. */
export interface GkeNodePool {
  /** At most 31 characters. The pool's name in GKE is this and a digest of its immutable settings. */
  readonly name: string;

  /** The most nodes in each zone. */
  readonly maxNodes: number;

  /**
   * The count in each zone below which the autoscaler removes no node. A pool starts with one in each zone.
   *
   * @default 1
   */
  readonly minNodes?: number;

  /**
   * The Compute Engine machine type.
   *
   * @default "e2-standard-4"
   */
  readonly machineType?: string;

  /**
   * Whether the nodes are Spot VMs, which cost less and can be taken away at any time.
   *
   * @default false
   */
  readonly spot?: boolean;

  /**
   * The size of the boot disk, in whole gibibytes, and at least 12.
   *
   * @default Size.gibibytes(100)
   */
  readonly diskSize?: Size;

  /**
   * The type of the boot disk, such as `pd-ssd`.
   *
   * @default - GKE's choice for the machine type
   */
  readonly diskType?: string;

  /**
   * From 8 to 256. Each node takes twice as many addresses from `podCidr`, rounded up to a power of two.
   *
   * @default 110
   */
  readonly maxPodsPerNode?: number;

  /**
   * How many nodes an upgrade may add in each zone.
   *
   * @default 1
   */
  readonly maxSurge?: number;

  /**
   * How many nodes an upgrade may take away in each zone.
   *
   * @default 0
   */
  readonly maxUnavailable?: number;

  /**
   * Kubernetes labels of the nodes.
   *
   * @default - none
   */
  readonly nodeLabels?: Record<string, string>;

  /**
   * Taints of the nodes.
   *
   * @default - none
   */
  readonly taints?: GkeTaint[];

  /**
   * Whether the pool is abandoned, rather than deleted, when its object leaves Git. If so, a pool that was replaced runs until you delete it.
   *
   * @default false
   */
  readonly retain?: boolean;
}

/** Properties of a `PrivateGkeCluster`. */
export interface PrivateGkeClusterProps extends ResourceOptions {
  /** A region, for a regional cluster, or a zone. It cannot be changed. */
  readonly location: string;

  /** Where the cluster's subnet goes. It cannot be changed. */
  readonly network: GkeNetwork;

  /** The subnet's primary range, for nodes and internal load balancers. It can be widened, but not moved or narrowed. */
  readonly nodeCidr: string;

  /** The secondary range for pods. It cannot be changed, so leave room to grow. */
  readonly podCidr: string;

  /** The secondary range for Services, from /16 to /28. It cannot be changed. */
  readonly serviceCidr: string;

  /**
   * A /28 for the control plane. It cannot be changed.
   *
   * @default - the private endpoint takes an address from `nodeCidr`
   */
  readonly controlPlaneCidr?: string;

  /**
   * The IPv4 ranges that may reach the control plane. It has a public endpoint only if one of them is public.
   *
   * @default - none besides the cluster's own
   */
  readonly authorizedNetworks?: string[];

  /**
   * The zones that run nodes, all in the cluster's region. A zonal cluster's list includes its own zone.
   *
   * @default - three that GKE picks for a regional cluster, or the zone of a zonal one
   */
  readonly nodeZones?: string[];

  /**
   * The node pools. One must be free of taints that keep out the system's pods.
   *
   * @default - a pool named `general` with one to three nodes in each zone
   */
  readonly nodePools?: GkeNodePool[];

  /**
   * How soon the cluster is upgraded.
   *
   * @default GkeReleaseChannel.REGULAR
   */
  readonly releaseChannel?: GkeReleaseChannel;

  /**
   * When the daily maintenance window opens, as HH:MM in UTC.
   *
   * @default "03:00"
   */
  readonly maintenanceStartTime?: string;

  /**
   * Projects whose Artifact Registry images the nodes may pull.
   *
   * @default - the cluster's project
   */
  readonly imageProjects?: string[];

  /**
   * The project's workload identity pool. Needed only if the project is domain-scoped, as `example.com:shop` is.
   *
   * @default - `<project>.svc.id.goog`; for `domain:name` it is `name.domain.svc.id.goog`, with a warning
   */
  readonly workloadPool?: string;
}
