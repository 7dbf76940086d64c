import { AlbOptions, AlbScheme, BackendProtocol } from '../entrypoint/alb-props';
import { IIngressGateway, IMeshFoundation } from '../mesh-contract/mesh';
import { HardenedNamespaceProps } from '../namespace/namespace-props';

/** Some of a team's hosts, and the Ingress that the platform writes for them. */
export interface TeamIngressOptions {
  /**
   * The hosts, such as `reviews.example.com` or `*.reviews.example.com`. None may overlap with another team's or the platform's.
   *
   * @default - none
   */
  readonly hosts?: string[];

  /**
   * Who can reach the load balancer.
   *
   * @default AlbScheme.INTERNAL
   */
  readonly scheme?: AlbScheme;

  /**
   * Settings of the load balancer.
   *
   * @default - plain HTTP on the load balancer that all internal entrypoints share
   */
  readonly alb?: AlbOptions;

  /**
   * What clients speak to these hosts. HTTP and WebSocket can share an Ingress; gRPC needs its own.
   *
   * @default BackendProtocol.HTTP
   */
  readonly protocol?: BackendProtocol;

  /**
   * The ingress gateway that the requests pass through.
   *
   * @default - the mesh's default gateway
   */
  readonly gateway?: IIngressGateway;

  /**
   * The name of the Ingress. When an entrypoint moves to a team, give its `<namespace>.<name>`, so that its target group is kept.
   *
   * @default - `team.<team>.<scheme>`, with `.grpc` after it for gRPC
   */
  readonly ingressName?: string;

  /**
   * Whether the team may also route these hosts with HTTPRoutes and GRPCRoutes, through a Gateway that is named like the Ingress.
   *
   * The cluster needs the Gateway API's CRDs.
   *
   * @default false
   */
  readonly gatewayApi?: boolean;
}

/** A namespaced kind that a team may write, beside the usual ones. */
export interface TeamKind {
  /** The API group without a version, such as `cert-manager.io`. */
  readonly apiGroup: string;

  /** The kind, such as `Certificate`. */
  readonly kind: string;

  /**
   * The name that `kubectl api-resources` lists for it.
   *
   * @default - the regular English plural of the kind, in lower case
   */
  readonly plural?: string;
}

/** Properties for `Team`. */
export interface TeamProps extends TeamIngressOptions {
  /**
   * The team's namespaces. `Team` creates them, except those for which the app already has a `HardenedNamespace`.
   *
   * Declare such a `HardenedNamespace` before the team.
   */
  readonly namespaces: string[];

  /** Where the team's output sits in Git, such as `teams/production/reviews`. Under Flux it must be outside the bootstrap folder. */
  readonly path: string;

  /**
   * The name of the team and of its file.
   *
   * @default - the construct id
   */
  readonly name?: string;

  /**
   * The mesh that the team's pods join. Hosts need one. If it is in ambient mode, the team may write waypoints.
   *
   * @default - none
   */
  readonly mesh?: IMeshFoundation;

  /**
   * Pod Security, quota, default deny and the like, for each namespace that `Team` makes. Leave out `name` and `mesh`.
   *
   * @default - those of a `HardenedNamespace`
   */
  readonly namespaceOptions?: HardenedNamespaceProps;

  /**
   * More hosts that are served in another way, such as an internal one beside the public ones.
   *
   * @default - none
   */
  readonly additionalIngresses?: TeamIngressOptions[];

  /**
   * More kinds that the team may write in its namespaces. Nothing checks their fields, so the team gets whatever power those kinds have.
   *
   * @default - those of ordinary applications, Istio's routes and policies, releases, KEDA, monitoring, and ACK's buckets and queues
   */
  readonly additionalKinds?: TeamKind[];

  /**
   * The folder that `flux bootstrap` was given, or `.` for the top of the repository. Flux applies all below it as an administrator.
   *
   * @default - the parent of the platform's `path`
   */
  readonly bootstrapPath?: string;
}
