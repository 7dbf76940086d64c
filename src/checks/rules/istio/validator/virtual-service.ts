// Regular expressions that do not compile have a rule of their own, `invalid-regex`.
import {
  ACCEPTED,
  all,
  Constraint,
  demand,
  each,
  eachKey,
  eachValue,
  exclusive,
  Field,
  fields,
  filled,
  forbids,
  format,
  isSet,
  Item,
  needs,
  notBlank,
  oneOf,
  Refusal,
  refuse,
  when,
} from './constraint';
import * as is from './values';
import { show } from '../../../../common/problems';
import { VIRTUAL_SERVICE } from '../../../../manifest/kinds';
import { SpecOf } from '../../../../manifest/types';
import { covers, HostIndex } from '../../../../model/hosts';
import { isClaimHeader } from '../../../../model/routing/matching';

type Spec = SpecOf<typeof VIRTUAL_SERVICE>;
type HttpRoute = Item<Spec, 'http'>;
type HttpMatch = Item<HttpRoute, 'match'>;
type TextMatch = Field<HttpMatch, 'uri'>;
type Headers = Field<HttpRoute, 'headers'>;
type Retries = Field<HttpRoute, 'retries'>;
type Destination = Field<HttpRoute, 'mirror'>;

const MAX_REGEX_LENGTH = 1024;
const HEADER_NAME = /^[-!#$%&'*+,.^`|~\w]+$/;
const REGISTERED_STATUS = /^(10[0-3]|20[0-8]|226|30[0-578]|40\d|41[0-8]|42[1-689]|431|451|50[0-8]|51[01])$/;
const PSEUDO_HEADER = /^:(method|scheme|authority|path|status)$/;
/** The names by which one mesh's gateway asks another's for a Service. */
const GENERATED_SERVER_NAME = /^outbound_/;

const CORS_METHODS = 'GET HEAD POST PUT PATCH DELETE CONNECT OPTIONS TRACE *'.split(' ');
const RETRY_CONDITIONS = [
  ...'5xx gateway-error reset reset-before-request connect-failure retriable-4xx refused-stream retriable-status-codes'.split(' '),
  ...'retriable-headers envoy-ratelimited http3-post-connect-failure'.split(' '),
  ...'cancelled deadline-exceeded internal resource-exhausted unavailable'.split(' '),
];
const GRPC_STATUSES = [
  ...'OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED RESOURCE_EXHAUSTED'.split(' '),
  ...'FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED'.split(' '),
];

function isGatewayName(reference: string): boolean {
  const parts = reference.split('/');
  return parts.length === 2 ? parts.every(is.isLabel) : is.isDomain(reference);
}

const eachGatewayName = each(format(isGatewayName, 'name or namespace/name'));

/** Istio reads no further than the first name that has no namespace. */
const gatewayNames: Constraint<readonly string[]> = (names) => {
  const last = names.findIndex((name) => !name.includes('/'));
  return eachGatewayName(last < 0 ? names : names.slice(0, last + 1));
};

const destination = fields<Destination>(
  {
    host: all(
      is.host,
      format((host) => host !== '*', 'the name of a Service'),
    ),
    subset: is.label,
    port: fields({ number: is.port }, needs('number')),
  },
  notBlank('host'),
);

const someWeight = demand(
  (shares: readonly { readonly weight?: number }[]) => shares.length < 2 || shares.some(({ weight }) => weight),
  'several destinations and no weight',
  'give each its share',
);

const pathMatch = all<TextMatch>(
  demand(({ regex }) => regex !== '', 'an empty regex', 'fill it in, or remove it'),
  demand(({ regex = '' }) => regex.length <= MAX_REGEX_LENGTH, `a regex of over ${MAX_REGEX_LENGTH} characters`, 'split it'),
);
const textMatch = all<TextMatch>(
  pathMatch,
  demand(({ prefix }) => prefix !== '', 'an empty prefix', 'write {} to match any value'),
);

const headerName = format((name: string) => HEADER_NAME.test(name), 'the name of one header');
const headerMatches = all<Field<HttpMatch, 'headers'>>(
  eachKey(when((name) => !PSEUDO_HEADER.test(name) && !isClaimHeader(name), headerName)),
  eachValue(textMatch),
);

const matchScope = { port: is.optionalPort, sourceLabels: is.labels, gateways: gatewayNames };

const httpMatch = fields<HttpMatch>({
  ...matchScope,
  uri: pathMatch,
  scheme: textMatch,
  method: textMatch,
  authority: textMatch,
  headers: headerMatches,
  withoutHeaders: headerMatches,
  queryParams: eachValue(textMatch),
  sourceNamespace: is.label,
});

function isAuthority(name: string): boolean {
  return /^(host|:authority)$/i.test(name);
}

const changeableHeader = format((name: string) => /^[^:]/.test(name) && !isAuthority(name), 'a header other than Host, with no colon');

/** Envoy reads `%NAME%` and `%NAME(argument)%` as variables. */
const headerValue = all<string>(
  demand((value) => !value.replace(/%[^%(]*(\([^%]*\)\s*|\(.*?\)\s*)?%/g, '').includes('%'), 'a lone "%"', 'write %% for it'),
  demand((value) => !/[\0-\b\n-\x1f\x7f]/.test(value), 'a line break or a control character', 'remove it'),
);

function headerChanges(settable: Constraint<string>): Constraint<Field<Headers, 'request'>> {
  const values = all<Readonly<Record<string, string>>>(eachKey(settable), eachValue(headerValue));
  return fields({ set: values, add: values, remove: each(changeableHeader) });
}

const headers = fields<Headers>({
  request: headerChanges(when((name) => !isAuthority(name), changeableHeader)),
  response: headerChanges(changeableHeader),
});

function setsAuthorityOnce({ rewrite, headers: changes }: HttpRoute): boolean {
  const names = Object.keys({ ...changes?.request?.set, ...changes?.request?.add });
  return !rewrite?.authority || !names.some(isAuthority);
}

const retryCondition = when((condition: string) => !REGISTERED_STATUS.test(condition), oneOf(RETRY_CONDITIONS));

const retries = fields<Retries>(
  {
    attempts: is.notNegative,
    perTryTimeout: is.duration,
    backoff: is.duration,
    retryOn: (list) => {
      if (/\s/.test(list)) return refuse(show(list), 'separate its entries by commas alone');
      return list.split(',').flatMap(retryCondition);
    },
  },
  when(({ attempts }) => !attempts, forbids('without attempts', 'perTryTimeout', 'retryOn', 'retryRemoteLocalities')),
);

const percentage = fields<{ readonly value?: number }>({ value: is.percent });
const status = is.between(200, 600);

const httpRoute = fields<HttpRoute>(
  {
    match: each(httpMatch),
    route: all(each(fields({ destination, weight: is.notNegative, headers })), someWeight),
    headers,
    retries,
    timeout: is.duration,
    mirror: destination,
    mirrors: each(fields({ destination, percentage })),
    mirrorPercent: is.percent,
    mirrorPercentage: percentage,
    directResponse: fields({ status }),
    redirect: fields(
      { scheme: oneOf(['http', 'https']), port: is.optionalPort, redirectCode: when((code) => code !== 0, is.between(300, 399)) },
      demand(({ redirectCode: _, ...target }) => Object.values(target).some(isSet), 'no target', 'set uri, authority, scheme or port'),
    ),
    rewrite: fields({ uriRegexRewrite: all(needs('match'), needs('rewrite')) }, filled, exclusive('uri', 'uriRegexRewrite')),
    corsPolicy: fields({
      allowOrigins: each(all<TextMatch>(filled, pathMatch)),
      allowMethods: each(oneOf(CORS_METHODS)),
      allowHeaders: each(headerName),
      exposeHeaders: each(headerName),
      maxAge: is.wholeSeconds,
    }),
    fault: fields(
      {
        abort: fields({ percentage, httpStatus: status, grpcStatus: oneOf(GRPC_STATUSES) }, forbids('(not supported)', 'http2Error')),
        delay: fields({ percentage, fixedDelay: is.duration }, forbids('(not supported)', 'exponentialDelay')),
      },
      filled,
    ),
  },
  needs('route', 'redirect', 'directResponse', 'delegate'),
  exclusive('route', 'redirect', 'delegate'),
  when(
    ({ delegate }) => !delegate,
    exclusive('route', 'directResponse'),
    exclusive('redirect', 'directResponse'),
    exclusive('mirror', 'mirrors'),
    when(({ redirect, directResponse }) => redirect ?? directResponse, forbids('on a route that forwards nothing', 'fault', 'rewrite')),
  ),
  demand(setsAuthorityOnce, 'both rewrite.authority and a Host header', 'remove one of them'),
);

const connectionMatch = { ...matchScope, destinationSubnets: each(is.addressOrBlock) };
const connectionShares = all<Field<Item<Spec, 'tcp'>, 'route'>>(each(fields({ destination, weight: is.notNegative })), someWeight);

const routedHost = when((host: string) => !is.isAddress(host) && !GENERATED_SERVER_NAME.test(host), is.host);

function distinctHosts(hosts: readonly string[]): readonly Refusal[] {
  if (hosts.length < 2) return ACCEPTED;
  const index = new HostIndex(hosts.map((host) => ({ host })));
  for (const item of index.items) {
    const wider = index.covering(item.host).find((other) => other !== item);
    if (wider) return refuse(`${show(item.host)} beside ${show(wider.host)}, which covers it,`, 'remove one of them');
  }
  return ACCEPTED;
}

const ownServerNames: Constraint<Spec> = ({ hosts = [], tls = [] }) => {
  const names = tls.flatMap(({ match = [] }) => match).flatMap(({ sniHosts = [] }) => sniHosts);
  const stray = names.find((name) => !is.isAddress(name) && !hosts.some((host) => covers(host, name)));
  return stray === undefined ? ACCEPTED : refuse(`the SNI host ${show(stray)}, which is not among its hosts,`, 'add it to hosts');
};

function matchesClaims({ http = [] }: Spec): boolean {
  const matches = http.flatMap(({ match = [] }) => match);
  return matches.some((match) => Object.keys({ ...match.headers, ...match.withoutHeaders }).some(isClaimHeader));
}

export const virtualService = fields<Spec>(
  {
    hosts: all(each(routedHost), distinctHosts),
    gateways: gatewayNames,
    exportTo: is.exportTo('*'),
    http: each(httpRoute),
    tcp: each(fields({ match: each(fields(connectionMatch)), route: connectionShares }, needs('route'))),
    tls: each(
      fields(
        { match: each(fields({ ...connectionMatch, sniHosts: each(routedHost) }, needs('sniHosts'))), route: connectionShares },
        needs('match'),
        needs('route'),
      ),
    ),
  },
  needs('http', 'tcp', 'tls'),
  ownServerNames,
  when(
    ({ hosts }) => !isSet(hosts),
    demand(({ gateways, tcp, tls }) => ![gateways, tcp, tls].some(isSet), 'gateways, tcp or tls but no hosts', 'list its hosts'),
    demand(({ http = [] }) => !http.some(({ delegate }) => delegate), 'a delegate but no hosts', 'delegate only from the first route'),
  ),
  when(
    ({ gateways = [] }) => gateways.length === 0 || gateways.includes('mesh'),
    demand(({ hosts = [] }) => !hosts.includes('*'), 'the host "*" for sidecars', 'name the hosts, or list only Gateways in gateways'),
    demand((spec) => !matchesClaims(spec), "a match on a token's claim for sidecars", 'list only Gateways in gateways'),
  ),
);
