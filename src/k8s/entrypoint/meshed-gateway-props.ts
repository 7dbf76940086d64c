import { AlbOptions, AlbScheme, BackendProtocol } from './alb-props';
import { AlbSharedIngress } from './shared-ingress';
import { IIngressGateway, IMeshFoundation } from '../mesh-contract/mesh';

/** Properties for `AlbMeshedGateway`. */
export interface AlbMeshedGatewayProps {
  /** The mesh that the routes' backends are in. */
  readonly mesh: IMeshFoundation;

  /**
   * The hosts to serve, such as `api.example.com` or `*.preview.example.com`; at most 64. A wildcard must not cover another construct's
   * host.
   */
  readonly hosts: string[];

  /**
   * The namespaces whose routes may use the hosts. Each may add routes to any of them, so give each owner a construct of its own.
   *
   * @default - that of the cdk8s chart
   */
  readonly namespaces?: string[];

  /**
   * The name of the Gateway, which sits beside the ingress gateway's Service.
   *
   * @default - the construct id
   */
  readonly name?: string;

  /**
   * What clients speak to the backends.
   *
   * @default - that of `sharedIngress`, else HTTP
   */
  readonly protocol?: BackendProtocol;

  /**
   * The ingress gateway whose pods serve the routes.
   *
   * @default - that of `sharedIngress`, else the mesh's default gateway
   */
  readonly gateway?: IIngressGateway;

  /**
   * An Ingress to share with entrypoints and other Gateways. It decides `gateway`, `scheme` and `alb`, to which this may add
   * only an `alb.certificateArn`.
   *
   * @default - an Ingress and a target group of its own
   */
  readonly sharedIngress?: AlbSharedIngress;

  /**
   * The name of the Ingress. When the hosts come from an entrypoint, give its `<namespace>.<name>`, so that its target group is kept.
   *
   * @default - that of the Gateway
   */
  readonly ingressName?: string;

  /**
   * Who can reach the load balancer.
   *
   * @default AlbScheme.INTERNAL
   */
  readonly scheme?: AlbScheme;

  /**
   * Settings of the load balancer.
   *
   * @default - plain HTTP on a load balancer that all internal entrypoints share
   */
  readonly alb?: AlbOptions;
}
