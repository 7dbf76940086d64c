// Plain names for parts of Istio's kinds, whose CRDs name no types.
import * as types from '../types';

export type AuthorizationRuleSpec = types.AuthorizationPolicySpecRules;
export type JwtRule = types.RequestAuthenticationSpecJwtRules;
export type PolicyTargets = Pick<types.AuthorizationPolicySpec, 'selector' | 'targetRef' | 'targetRefs'>;
export type TrafficPolicy = NonNullable<types.DestinationRuleSpec['trafficPolicy']>;
export type IstioStringMatch = NonNullable<types.VirtualServiceSpecHttpMatch['uri']>;

/** The fields of an HTTP, a TCP and a TLS match, together. */
export type IstioMatch = types.VirtualServiceSpecHttpMatch & types.VirtualServiceSpecTcpMatch & types.VirtualServiceSpecTlsMatch;

/** A TCP or TLS route has a few of the fields of an HTTP route. */
export type IstioRoute = Omit<types.VirtualServiceSpecHttp, 'match'> & { readonly match?: readonly IstioMatch[] };
