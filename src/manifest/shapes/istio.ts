import { LABELS, REFERENCE, SELECTOR, TEXTS } from './common';
import { Typed } from './shape';
import {
  AUTHORIZATION_POLICY,
  DESTINATION_RULE,
  GATEWAY,
  PEER_AUTHENTICATION,
  REQUEST_AUTHENTICATION,
  SERVICE_ENTRY,
  SIDECAR,
  VIRTUAL_SERVICE,
} from '../kinds';

const PORT = { number: 'integer', name: 'text', protocol: 'text' } as const;

const STRING_MATCH = { exact: 'text', prefix: 'text', regex: 'text' } as const;
const MATCH = {
  uri: STRING_MATCH,
  scheme: STRING_MATCH,
  method: STRING_MATCH,
  authority: STRING_MATCH,
  headers: { '*': STRING_MATCH },
  withoutHeaders: { '*': STRING_MATCH },
  queryParams: { '*': STRING_MATCH },
  ignoreUriCase: 'flag',
  port: 'integer',
  gateways: TEXTS,
  sniHosts: TEXTS,
  destinationSubnets: TEXTS,
  sourceLabels: LABELS,
  sourceNamespace: 'text',
} as const;

const DESTINATION = { host: 'text', subset: 'text', port: { number: 'integer' } } as const;
const HEADER_CHANGES = { set: LABELS, add: LABELS, remove: TEXTS } as const;

/** The fields of HTTP, TCP and TLS routes, together. */
const ROUTE = {
  name: 'text',
  match: [MATCH],
  route: [{ destination: DESTINATION, weight: 'integer', headers: { request: HEADER_CHANGES } }],
  mirror: DESTINATION,
  mirrors: [{ destination: DESTINATION }],
  delegate: REFERENCE,
  rewrite: { uri: 'text', authority: 'text', uriRegexRewrite: { match: 'text', rewrite: 'text' } },
  redirect: { uri: 'text', authority: 'text', scheme: 'text', port: 'integer', redirectCode: 'integer' },
  directResponse: { status: 'integer' },
  headers: { request: HEADER_CHANGES },
  corsPolicy: { allowOrigin: TEXTS, allowOrigins: [STRING_MATCH], unmatchedPreflights: 'text' },
  fault: { abort: { percentage: { value: 'number' } } },
} as const;

const TLS = { mode: 'text' } as const;
const TRAFFIC_POLICY = { tls: TLS, portLevelSettings: [{ port: PORT, tls: TLS }] } as const;

const TARGETS = { selector: SELECTOR, targetRef: REFERENCE, targetRefs: [REFERENCE] } as const;
const JWT_RULE = {
  issuer: 'text',
  audiences: TEXTS,
  fromHeaders: [{ name: 'text' }],
  fromParams: TEXTS,
  fromCookies: TEXTS,
  forwardOriginalToken: 'flag',
} as const;
const AUTHORIZATION_RULE = {
  from: [{ source: { '*': TEXTS } }],
  to: [{ operation: { '*': TEXTS } }],
  when: [{ key: 'text', values: TEXTS, notValues: TEXTS }],
} as const;

export const ISTIO_SPECS = {
  [GATEWAY]: { selector: LABELS, servers: [{ port: PORT, hosts: TEXTS, tls: { mode: 'text', httpsRedirect: 'flag' } }] },
  [VIRTUAL_SERVICE]: { hosts: TEXTS, gateways: TEXTS, exportTo: TEXTS, http: [ROUTE], tcp: [ROUTE], tls: [ROUTE] },
  [DESTINATION_RULE]: {
    host: 'text',
    exportTo: TEXTS,
    workloadSelector: SELECTOR,
    trafficPolicy: TRAFFIC_POLICY,
    subsets: [{ name: 'text', labels: LABELS, trafficPolicy: TRAFFIC_POLICY }],
  },
  [SERVICE_ENTRY]: { hosts: TEXTS, exportTo: TEXTS, ports: [PORT] },
  [SIDECAR]: { workloadSelector: { labels: LABELS }, egress: [{ hosts: TEXTS }] },
  [PEER_AUTHENTICATION]: { ...TARGETS, mtls: TLS, portLevelMtls: { '*': TLS } },
  [REQUEST_AUTHENTICATION]: { ...TARGETS, jwtRules: [JWT_RULE] },
  [AUTHORIZATION_POLICY]: { ...TARGETS, action: 'text', rules: [AUTHORIZATION_RULE] },
} as const;

export type AuthorizationRuleSpec = Typed<typeof AUTHORIZATION_RULE>;
export type IstioMatch = Typed<typeof MATCH>;
export type IstioRoute = Typed<typeof ROUTE>;
export type IstioStringMatch = Typed<typeof STRING_MATCH>;
export type JwtRule = Typed<typeof JWT_RULE>;
export type PolicyTargets = Typed<typeof TARGETS>;
export type TrafficPolicy = Typed<typeof TRAFFIC_POLICY>;
