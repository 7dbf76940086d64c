// The annotations of the AWS Load Balancer Controller as of its version 3.5.0.
import * as format from './formats';
import * as json from './json-formats';

/** When the controller reads an annotation. A bad value does no harm until then. */
export type Scope =
  | 'always'
  /** For each target group, from the Service or else from the Ingress. */
  | 'target group'
  /** For each route, from its one Service or else from the Ingress. */
  | 'login'
  | 'route'
  | 'frontend NLB';

export interface Annotation {
  readonly scope: Scope;
  /** Absent if the controller takes any text. */
  readonly format?: format.ValueFormat;
}

const scheme = format.oneOf('internal', 'internet-facing');
const protocol = format.oneOf('HTTP', 'HTTPS');
const anyText = undefined;

/** A name that ends in a dot is followed by that of a backend or a listener. */
const BY_SCOPE: Record<Scope, Record<string, format.ValueFormat | undefined>> = {
  always: {
    'group.name': format.groupName,
    'group.order': format.between(-1000, 1000),
    'load-balancer-name': format.loadBalancerName,
    'load-balancer-attributes': format.pairs,
    scheme: scheme,
    'ip-address-type': format.oneOf('ipv4', 'dualstack', 'dualstack-without-public-ipv4'),
    subnets: format.someItems,
    tags: format.pairs,
    'customer-owned-ipv4-pool': format.accepting((value) => value !== '', 'give it a value, or leave it out'),
    'ipam-ipv4-pool-id': anyText,
    'minimum-load-balancer-capacity': format.capacity,
    'security-groups': anyText,
    'manage-backend-security-group-rules': format.flag,
    'security-group-prefix-lists': anyText,
    'inbound-cidrs': format.ranges,
    'listen-ports': json.listenPorts,
    'listener-attributes.': format.pairs,
    'ssl-redirect': format.integer,
    'ssl-policy': anyText,
    'certificate-arn': anyText,
    'create-acm-cert': anyText,
    'acm-pca-arn': anyText,
    'mutual-authentication': json.mutualAuthentication,
    'wafv2-acl-arn': anyText,
    'wafv2-acl-name': anyText,
    'waf-acl-id': anyText,
    'web-acl-id': anyText,
    'shield-advanced-protection': format.flag,
    'enable-frontend-nlb': format.flag,
    'dry-run-plan': anyText,
  },
  'target group': {
    'target-type': format.oneOf('ip', 'instance'),
    'target-node-labels': format.pairs,
    'target-group-attributes': format.pairs,
    'target-control-port.': format.integer,
    'multi-cluster-target-group': format.flag,
    'backend-protocol': protocol,
    'backend-protocol-version': format.oneOf('HTTP1', 'HTTP2', 'GRPC'),
    'healthcheck-protocol': protocol,
    'healthcheck-port': anyText,
    'healthcheck-path': anyText,
    'healthcheck-interval-seconds': format.integer,
    'healthcheck-timeout-seconds': format.integer,
    'healthy-threshold-count': format.integer,
    'unhealthy-threshold-count': format.integer,
    'success-codes': anyText,
  },
  login: {
    'auth-type': format.oneOf('none', 'cognito', 'oidc'),
    'auth-idp-cognito': json.cognito,
    'auth-idp-oidc': json.oidc,
    'auth-on-unauthenticated-request': anyText,
    'auth-scope': anyText,
    'auth-session-cookie': anyText,
    'auth-session-timeout': format.integer,
  },
  route: {
    'actions.': json.action,
    'conditions.': json.conditions,
    'transforms.': json.transforms,
    'jwt-validation': json.jwtValidation,
    'use-regex-path-match': format.flag,
  },
  'frontend NLB': {
    'frontend-nlb-scheme': scheme,
    'frontend-nlb-subnets': format.someItems,
    'frontend-nlb-security-groups': anyText,
    'frontend-nlb-eip-allocations': anyText,
    'frontend-nlb-attributes': format.nlbAttributes,
    'frontend-nlb-tags': format.pairs,
    'frontend-nlb-listener-port-mapping': format.portMapping,
    'frontend-nlb-healthcheck-protocol': protocol,
    'frontend-nlb-healthcheck-port': format.portOrTrafficPort,
    'frontend-nlb-healthcheck-path': anyText,
    'frontend-nlb-healthcheck-interval-seconds': format.integer,
    'frontend-nlb-healthcheck-timeout-seconds': format.integer,
    'frontend-nlb-healthcheck-healthy-threshold-count': format.integer,
    'frontend-nlb-healthcheck-unhealthy-threshold-count': format.integer,
    'frontend-nlb-healthcheck-success-codes': anyText,
  },
};

/** By name, without the prefix. */
export const ANNOTATIONS: ReadonlyMap<string, Annotation> = new Map(
  Object.entries(BY_SCOPE).flatMap(([scope, formats]) =>
    Object.keys(formats).map((name): [string, Annotation] => [name, { scope: scope as Scope, format: formats[name] }]),
  ),
);

/** `actions.` for `actions.redirect`, and nothing for a name without a dot. */
export function familyOf(name: string): string {
  return name.slice(0, name.indexOf('.') + 1);
}

export function annotationNamed(name: string): Annotation | undefined {
  return ANNOTATIONS.get(name) ?? ANNOTATIONS.get(familyOf(name));
}
