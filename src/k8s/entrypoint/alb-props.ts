import { Duration } from 'cdk8s';

/** Who can reach a load balancer. */
export enum AlbScheme {
  /** The VPC and the networks that are joined to it. */
  INTERNAL = 'internal',
  /** The internet. */
  INTERNET_FACING = 'internet-facing',
}

/** What clients speak to an entrypoint's backends. */
export enum BackendProtocol {
  /** Requests and responses. */
  HTTP = 'http',
  /** gRPC alone. It needs TLS, and Service ports that are declared as gRPC or HTTP/2. */
  GRPC = 'grpc',
  /** HTTP, with connections that are upgraded and stay open. It needs `alb.idleTimeout`. */
  WEBSOCKET = 'websocket',
}

/** Where a load balancer writes its access logs. */
export interface AccessLogOptions {
  /** An S3 bucket in the load balancer's region, whose policy lets Elastic Load Balancing write. */
  readonly bucketName: string;

  /**
   * The folder in the bucket.
   *
   * @default - the top of the bucket
   */
  readonly prefix?: string;

  /**
   * Set this to `false` to turn off logs that are on. The bucket is then not used, and need not exist.
   *
   * @default true
   */
  readonly enabled?: boolean;
}

/** An OpenID Connect provider. Its `/.well-known/openid-configuration` lists the four addresses. */
export interface OidcProvider {
  /** The provider's `issuer`. */
  readonly issuer: string;

  /** Its `authorization_endpoint`. */
  readonly authorizationEndpoint: string;

  /** Its `token_endpoint`. */
  readonly tokenEndpoint: string;

  /** Its `userinfo_endpoint`. */
  readonly userInfoEndpoint: string;

  /** A Secret in the gateway's namespace, with the keys `clientID` and `clientSecret`. */
  readonly secretName: string;

  /**
   * The service account of the load balancer controller, as `namespace/name`. It gets a Role to read that Secret.
   *
   * @default - that of the app's `AlbController`, else "kube-system/aws-load-balancer-controller"
   */
  readonly controllerServiceAccount?: string;
}

/** An Amazon Cognito user pool. */
export interface CognitoUserPool {
  /** The ARN of the pool. */
  readonly userPoolArn: string;

  /** The id of an app client that has a secret and the authorization code grant. */
  readonly clientId: string;

  /** The prefix of the pool's domain, or its custom domain. */
  readonly domain: string;
}

/** A login at the load balancer. The provider must allow the callback `https://<host>/oauth2/idpresponse` for each host. */
export interface LoginOptions {
  /**
   * The OpenID Connect provider that users log in to. Give this or `cognito`.
   *
   * @default - `cognito` is used
   */
  readonly oidc?: OidcProvider;

  /**
   * The Cognito user pool that users log in to. Give this or `oidc`.
   *
   * @default - `oidc` is used
   */
  readonly cognito?: CognitoUserPool;

  /**
   * The scopes to request, besides `openid`.
   *
   * @default - only `openid`
   */
  readonly scopes?: string[];

  /**
   * How long a login lasts, up to seven days.
   *
   * @default - seven days
   */
  readonly sessionTimeout?: Duration;

  /**
   * Whether a client that is not logged in is sent to the provider. Otherwise it gets 401.
   *
   * @default true
   */
  readonly redirect?: boolean;
}

/** How an entrypoint uses its Application Load Balancer. */
export interface AlbOptions {
  /**
   * Entrypoints with one group name share a load balancer, and must agree on its settings. A new name means a new load
   * balancer with a new address.
   *
   * @default - "keelson-internal" or "keelson-internet-facing", after the scheme
   */
  readonly groupName?: string;

  /**
   * The ACM certificate to serve. An internet-facing entrypoint needs this or `discoverCertificate`.
   *
   * @default - no TLS, unless `discoverCertificate` is set
   */
  readonly certificateArn?: string;

  /**
   * Whether the controller looks in ACM for a certificate that matches the host. If there is none, it stops updating
   * the whole group.
   *
   * @default false
   */
  readonly discoverCertificate?: boolean;

  /**
   * The TLS policy of the HTTPS listener.
   *
   * @default "ELBSecurityPolicy-TLS13-1-2-Res-2021-06"
   */
  readonly sslPolicy?: string;

  /**
   * Whether port 80 redirects to HTTPS. This holds for every member of the group, so `false` beside a member that redirects
   * is refused. Without a redirect, an entrypoint that has TLS is served on port 443 alone.
   *
   * @default - true if internet-facing
   */
  readonly redirectHttp?: boolean;

  /**
   * The only addresses that may connect.
   *
   * @default - any address that can reach the load balancer
   */
  readonly inboundCidrs?: string[];

  /**
   * A regional WAFv2 web ACL that filters the requests.
   *
   * Removing this prop leaves the web ACL attached. To detach it, set the prop to `none` on each member of the group that has it.
   *
   * @default - a new load balancer has none, and any other keeps what it has
   */
  readonly wafAclArn?: string;

  /**
   * A login that every request must have passed. It needs TLS.
   *
   * @default - none
   */
  readonly login?: LoginOptions;

  /**
   * Whether the load balancer has IPv6 addresses too. Its subnets need IPv6 ranges.
   *
   * @default false
   */
  readonly dualStack?: boolean;

  /**
   * How long a connection may be silent, from 1 to 4,000 seconds. This holds for every member of the group.
   *
   * Removing this prop leaves the last value in place. To go back to the default, set it to 60 seconds.
   *
   * @default - what another member sets, else what the load balancer has, which is 60 seconds for a new one
   */
  readonly idleTimeout?: Duration;

  /**
   * Where to log requests. This holds for every member of the group.
   *
   * Removing this prop leaves the logs on. To stop them, set `enabled: false` in it, on each member of the group that has it.
   *
   * @default - what another member sets, else what the load balancer has, which is no logs for a new one
   */
  readonly accessLogs?: AccessLogOptions;

  /**
   * More annotations for the Ingress, by their full keys. An annotation that has a prop is refused, unless it turns that setting off.
   * Lists of load balancer and target group attributes are merged with Keelson's.
   *
   * An attribute, Shield, a classic web ACL and reserved capacity stay when their annotation is removed. To turn one off, set the
   * attribute to its default, and the others to `false`, `none` and `CapacityUnits=0`.
   *
   * @default - none
   */
  readonly annotations?: Record<string, string>;

  /**
   * Whether EKS Auto Mode makes the load balancer, rather than the AWS Load Balancer Controller. The group then gets an
   * IngressClass of its own.
   *
   * @default false
   */
  readonly autoMode?: boolean;

  /**
   * The IngressClass of the load balancer controller.
   *
   * @default "alb"
   */
  readonly ingressClassName?: string;

  /**
   * The path that the load balancer probes on the gateway's pods. It says nothing about the workload.
   *
   * @default "/healthz/ready"
   */
  readonly healthcheckPath?: string;

  /**
   * The port that the load balancer probes on the gateway's pods.
   *
   * @default - the gateway's status port, 15021
   */
  readonly healthcheckPort?: number;
}
