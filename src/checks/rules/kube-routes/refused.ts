// What the Gateway API's CRDs demand in CEL, which the schema tables do not hold.
import { groupBy } from '../../../common/objects';
import { show } from '../../../common/problems';
import { KUBE_GATEWAY } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { identityOf, qualifiedName } from '../../../manifest/resource';
import { BackendRef, KubeFilter, KubeGatewaySpecListeners, KubeMatch, KubeRule } from '../../../manifest/types';
import { KubeGateway, mistypedAddressesOf } from '../../../model/gateway-class';
import { KubeRoute, kubeRoutes, millisecondsOf, parentsOf } from '../../../model/routing/kube-route';
import { mayBePatched } from '../../../model/sight';
import { Rule, Violation } from '../../rule';

type Objection = Pick<Violation, 'problem' | 'remedy'>;

const MAX_MATCHES = 128;
const PATH_CHARACTERS = /^(?:[-\w/.~!$&'()*+,;=:@]|%[\da-f]{2})+$/i;
const BANNED_IN_PATH = /\/\/|\/\.\.?(\/|$)|%2f/i;
const GRPC_SERVICE = /^\.?[a-z_]\w*(\.[a-z_]\w*)*$/i;
const GRPC_METHOD = /^[a-z_]\w*$/i;

/** The field that holds the settings of each type of filter. */
const FILTER_FIELDS = new Map<string, keyof KubeFilter>([
  ['RequestHeaderModifier', 'requestHeaderModifier'],
  ['ResponseHeaderModifier', 'responseHeaderModifier'],
  ['RequestMirror', 'requestMirror'],
  ['RequestRedirect', 'requestRedirect'],
  ['URLRewrite', 'urlRewrite'],
  ['CORS', 'cors'],
  ['ExtensionRef', 'extensionRef'],
]);

export const gatewayApiRefuses: Rule = {
  id: 'gateway-api-refuses',
  severity: 'error',
  summary: 'A Gateway, an HTTPRoute or a GRPCRoute meets the validation rules of its CRD, such as that a Service is named with a port.',
  consequence: 'the API server would refuse it',
  *check(snapshot) {
    const doubt = mayBePatched(snapshot);
    for (const resource of snapshot.ofKind(KUBE_GATEWAY)) {
      for (const objection of inGateway(resource)) yield { resource, doubt, ...objection };
    }
    for (const resource of kubeRoutes(snapshot)) {
      for (const objection of inRoute(resource)) yield { resource, doubt, ...objection };
    }
  },
};

function* inGateway(gateway: KubeGateway): Iterable<Objection> {
  const { addresses = [], listeners = [] } = gateway.spec;
  for (const value of mistypedAddressesOf(gateway)) {
    yield { problem: `has the address ${show(value)}, which is taken for an IP address`, remedy: 'add type: Hostname' };
  }
  const comparable = addresses.filter(({ type = 'IPAddress', value }) => value && (type === 'IPAddress' || type === 'Hostname'));
  for (const [value, alike] of groupBy(comparable, (address) => address.value)) {
    if (alike.length > 1) yield { problem: `has the address ${show(value)} twice`, remedy: 'remove one' };
  }
  for (const listener of listeners) yield* inListener(listener);
  for (const [first, second] of groupBy(listeners, ({ port, protocol, hostname }) => `${port} ${protocol} ${hostname}`).values()) {
    if (!second) continue;
    yield { problem: `has the listeners ${first.name} and ${second.name} with the same port, protocol and hostname`, remedy: 'merge them' };
  }
}

function* inListener({ name, protocol = '', hostname, tls }: KubeGatewaySpecListeners): Iterable<Objection> {
  const where = `on the ${protocol} listener ${name}`;
  const isOpaque = protocol === 'TCP' || protocol === 'UDP';
  if (hostname && isOpaque) yield { problem: `has a hostname ${where}`, remedy: 'remove it' };
  if (!tls && protocol === 'TLS') {
    yield { problem: `has no tls ${where}`, remedy: 'set tls.mode to Passthrough, or set tls.certificateRefs' };
  }
  if (!tls) return;
  if (isOpaque || protocol === 'HTTP') {
    yield { problem: `has tls ${where}`, remedy: 'remove it, or write the protocol HTTPS or TLS' };
  } else if (tls.mode === 'Passthrough') {
    if (protocol === 'HTTPS') yield { problem: `has the mode Passthrough ${where}`, remedy: 'write the protocol TLS' };
  } else if (!tls.certificateRefs?.length && Object.keys(tls.options ?? {}).length === 0) {
    yield { problem: `has no certificate ${where}`, remedy: 'set tls.certificateRefs' };
  }
}

function* inRoute(route: KubeRoute): Iterable<Objection> {
  for (const parents of groupBy(parentsOf(route), identityOf).values()) {
    // The experimental channel also tells references apart by port, and no channel compares a namespace with its default.
    const ways = new Set(parents.map(({ section, port }) => `${section} ${port}`));
    const spellings = new Set(route.spec.parentRefs?.filter(({ name }) => name === parents[0].name).map(({ namespace }) => namespace));
    const isMixed = new Set(parents.map(({ section }) => section === undefined)).size > 1;
    if (spellings.size > 1 || (ways.size === parents.length && !isMixed)) continue;
    yield { problem: `names the parent ${qualifiedName(parents[0])} twice`, remedy: 'remove one, or give each a sectionName of its own' };
  }

  const { rules = [] } = route.spec;
  const matches = rules.reduce((sum, rule) => sum + (rule.matches?.length ?? 1), 0);
  if (matches > MAX_MATCHES) yield { problem: `has ${matches} matches, of at most ${MAX_MATCHES}`, remedy: 'split it' };
  for (const [index, rule] of rules.entries()) {
    for (const { problem, remedy } of inRule(rule)) yield { problem: `has in rules[${index}] ${problem}`, remedy };
  }
}

function* inRule(rule: KubeRule): Iterable<Objection> {
  const { matches = [], filters = [], backendRefs = [], timeouts } = rule;
  for (const match of matches) yield* inMatch(match);
  for (const backend of backendRefs) yield* inBackend(backend);
  for (const list of [filters, ...backendRefs.map((backend) => backend.filters ?? [])]) yield* inFilters(list);

  if (backendRefs.length > 0 && filters.some(({ requestRedirect }) => requestRedirect)) {
    yield { problem: 'both a redirect and backendRefs', remedy: 'remove one of them' };
  }
  const replacesPrefix = filters.some(
    ({ urlRewrite, requestRedirect }) => (urlRewrite ?? requestRedirect)?.path?.type === 'ReplacePrefixMatch',
  );
  if (replacesPrefix && (matches.length > 1 || (matches[0]?.path?.type ?? 'PathPrefix') !== 'PathPrefix')) {
    yield { problem: 'a ReplacePrefixMatch without exactly one PathPrefix match', remedy: 'give each prefix a rule of its own' };
  }
  const whole = millisecondsOf(timeouts?.request);
  if (whole > 0 && millisecondsOf(timeouts?.backendRequest) > whole) {
    yield { problem: 'a backendRequest timeout that is longer than that of the request', remedy: 'shorten it, or remove it' };
  }
}

function* inGrpcMethod({ type = 'Exact', service, method }: Exclude<KubeMatch['method'], string | undefined>): Iterable<Objection> {
  if (service === undefined && method === undefined) {
    yield { problem: 'a method with neither service nor method', remedy: 'set one, or remove it' };
  }
  if (type !== 'Exact') return;
  if (service !== undefined && !GRPC_SERVICE.test(service) && !hasPlaceholder(service)) {
    yield { problem: `the gRPC service ${show(service)}`, remedy: 'write it as package.Service, with no slash or wildcard' };
  }
  if (method !== undefined && !GRPC_METHOD.test(method) && !hasPlaceholder(method)) {
    yield { problem: `the gRPC method ${show(method)}`, remedy: "write only the method's own name, or leave it out to match all" };
  }
}

function* inMatch({ path, method }: KubeMatch): Iterable<Objection> {
  if (typeof method === 'object') yield* inGrpcMethod(method);
  const value = path?.value;
  if (value === undefined || path?.type === 'RegularExpression' || hasPlaceholder(value)) return;
  const remedy = mendRefusedPath(value);
  if (remedy) yield { problem: `the path ${show(value)}`, remedy };
}

/** The remedy for an exact path or a prefix that the CRD refuses. */
export function mendRefusedPath(path: string): string | undefined {
  if (!path.startsWith('/')) return 'start it with a slash';
  if (BANNED_IN_PATH.test(path)) return 'write it without "//", "%2F" and dot segments';
  return PATH_CHARACTERS.test(path) ? undefined : 'percent-encode it, or use queryParams or the type RegularExpression';
}

function* inBackend({ group = '', kind = 'Service', name, port }: BackendRef): Iterable<Objection> {
  if (group === '' && kind === 'Service' && port === undefined) {
    yield { problem: `the Service ${name} without a port`, remedy: 'set port to the number of one of its ports' };
  }
}

function* inFilters(filters: readonly KubeFilter[]): Iterable<Objection> {
  for (const filter of filters) yield* inFilter(filter);
  const byType = groupBy(filters, ({ type = '' }) => type);
  for (const [type, ofType] of byType) {
    const mayRepeat = type === 'RequestMirror' || type === 'ExtensionRef' || !FILTER_FIELDS.has(type);
    if (ofType.length > 1 && !mayRepeat) yield { problem: `the filter ${type} twice`, remedy: 'merge them' };
  }
  if (byType.has('RequestRedirect') && byType.has('URLRewrite')) {
    yield { problem: 'both a redirect and a rewrite', remedy: "remove the rewrite, and set the redirect's own path" };
  }
}

function* inFilter(filter: KubeFilter): Iterable<Objection> {
  const { type, requestMirror, urlRewrite, requestRedirect, cors } = filter;
  if (type === undefined) return;
  for (const [owner, field] of FILTER_FIELDS) {
    if (owner === type && !filter[field]) yield { problem: `the filter ${type} without ${field}`, remedy: 'set it' };
    if (owner !== type && filter[field]) {
      yield { problem: `${field} in the filter ${type}`, remedy: `give it a filter of the type ${owner}` };
    }
  }
  if (requestMirror?.backendRef) yield* inBackend(requestMirror.backendRef);
  if (requestMirror?.fraction && requestMirror.percent !== undefined) {
    yield { problem: 'a mirror with both percent and fraction', remedy: 'remove one of them' };
  }

  const { path } = urlRewrite ?? requestRedirect ?? {};
  const isWhole = path?.type === 'ReplaceFullPath';
  if (path?.type && (isWhole !== (path.replaceFullPath !== undefined) || isWhole === (path.replacePrefixMatch !== undefined))) {
    const field = isWhole ? 'replaceFullPath' : 'replacePrefixMatch';
    yield { problem: `a path of the type ${path.type} that does not have just ${field}`, remedy: 'make the type and the field agree' };
  }
  for (const field of ['allowOrigins', 'allowMethods', 'allowHeaders'] as const) {
    const values = cors?.[field] ?? [];
    if (values.length > 1 && values.includes('*')) yield { problem: `"*" among other ${field}`, remedy: 'remove it, or the others' };
  }
}
