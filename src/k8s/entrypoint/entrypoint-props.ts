import { AlbOptions, AlbScheme, BackendProtocol } from './alb-props';
import { AuthorizationOptions, JwtOptions } from './authorization-props';
import { CorsOptions, ForwardingOptions, RouteOptions } from './route-props';
import { AlbSharedIngress } from './shared-ingress';
import { IIngressGateway, IMeshFoundation, MtlsMode } from '../mesh-contract/mesh';

/** Properties for `AlbMeshedHttpEntrypoint`. */
export interface AlbMeshedHttpEntrypointProps extends ForwardingOptions {
  /** The mesh that the workload is in. */
  readonly mesh: IMeshFoundation;

  /** The host to serve, such as `api.example.com` or `*.example.com`. An exact host outranks a wildcard. */
  readonly host: string;

  /**
   * More hosts with the same routes.
   *
   * @default - none
   */
  readonly additionalHosts?: string[];

  /**
   * Routes that are tried in order. A request that matches none goes to the entrypoint's own backend.
   *
   * @default - none
   */
  readonly routes?: RouteOptions[];

  /**
   * What clients speak to the backends.
   *
   * @default - that of `sharedIngress`, else HTTP
   */
  readonly protocol?: BackendProtocol;

  /**
   * Which other sites' pages may call the hosts.
   *
   * @default - the workloads decide
   */
  readonly cors?: CorsOptions;

  /**
   * The token that requests must carry.
   *
   * @default - none
   */
  readonly jwt?: JwtOptions;

  /**
   * The ingress gateway that the requests pass through.
   *
   * @default - that of `sharedIngress`, else the mesh's default gateway
   */
  readonly gateway?: IIngressGateway;

  /**
   * An Ingress to share with other entrypoints. It decides `gateway`, `scheme` and `alb`, to which the entrypoint may add
   * only an `alb.certificateArn`.
   *
   * @default - an Ingress and a target group of its own
   */
  readonly sharedIngress?: AlbSharedIngress;

  /**
   * The name of the objects in the Service's namespace. The Ingress is `<namespace>.<name>`.
   *
   * @default - the construct id
   */
  readonly name?: string;

  /**
   * Who can reach the load balancer.
   *
   * @default AlbScheme.INTERNAL
   */
  readonly scheme?: AlbScheme;

  /**
   * The mutual TLS mode of the backends. Setting it adds a PeerAuthentication for each backend.
   *
   * It cannot turn mutual TLS on where the mesh's `defaultMtls` is `DISABLE`: proxies then still send plain text, which a `STRICT`
   * backend refuses. Make the mesh's mode `PERMISSIVE` instead.
   *
   * @default - the mesh's
   */
  readonly mtls?: MtlsMode;

  /**
   * Who may call the backends. Callers inside the mesh that are not listed here or by `allowFrom` are refused.
   *
   * @default - only the gateway
   */
  readonly authorizationPolicy?: AuthorizationOptions;

  /**
   * Settings of the load balancer.
   *
   * @default - plain HTTP on a load balancer that all internal entrypoints share
   */
  readonly alb?: AlbOptions;
}
