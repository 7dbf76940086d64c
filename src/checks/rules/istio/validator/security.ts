import {
  all,
  Constraint,
  demand,
  each,
  eachKey,
  exclusive,
  Field,
  fields,
  filled,
  forbids,
  format,
  isSet,
  Item,
  needs,
  oneOf,
  when,
} from './constraint';
import * as is from './values';
import { isPlainObject } from '../../../../common/objects';
import { AUTHORIZATION_POLICY, PEER_AUTHENTICATION, REQUEST_AUTHENTICATION } from '../../../../manifest/kinds';
import { SpecOf } from '../../../../manifest/types';
import { isEmpty } from '../../../../model/labels';

type Policy = SpecOf<typeof AUTHORIZATION_POLICY>;
type PolicyRule = Item<Policy, 'rules'>;
type Source = Field<Item<PolicyRule, 'from'>, 'source'>;
type Condition = Item<PolicyRule, 'when'>;
type Targets = Pick<Policy, 'selector' | 'targetRef' | 'targetRefs'>;
type Authentication = SpecOf<typeof REQUEST_AUTHENTICATION>;

const TARGET_GROUPS = new Map([
  ['Service', 'core'],
  ['ServiceEntry', 'networking.istio.io'],
  ['Gateway', 'gateway.networking.k8s.io'],
  ['GatewayClass', 'gateway.networking.k8s.io'],
]);

const target = all<Field<Targets, 'targetRef'>>(
  forbids('(a policy must be beside its target)', 'namespace'),
  demand(
    ({ kind = '', group }) => TARGET_GROUPS.get(kind) === (group || 'core'),
    'a kind or group that a policy cannot target',
    'name a Service, a ServiceEntry or a Gateway of gateway.networking.k8s.io, or use selector',
  ),
);

const selector = fields<Field<Targets, 'selector'>>({ matchLabels: is.selectorLabels });

/** How a policy, a Telemetry or a WasmPlugin says where it applies. */
export const targets = fields<Targets>(
  { selector, targetRef: target, targetRefs: each(target) },
  exclusive('selector', 'targetRef', 'targetRefs'),
);

/** In a template, each segment is `{*}`, `{**}` or plain, and no operator follows `{**}`. */
function isPolicyPath(path: string): boolean {
  if (!/[{}]/.test(path)) return true;
  const segments = path.replace(/^\/+|\/+$/g, '').split('/');
  return segments.every((segment) => /^(\{\*\*?\}|[-\w.~%!$&'()+,;:@=]+)$/.test(segment)) && !/\{\*\*\}.*\{/.test(path);
}

function isPortText(text: string): boolean {
  return /^\d+$/.test(text) && Number(text) <= 65535;
}

const texts = each(is.notEmpty);
const addresses = each(is.addressOrBlock);
const ports = each(format(isPortText, "one port's number"));
const paths = each(
  all<string>(is.notEmpty, format(isPolicyPath, '{*} for a whole segment or a last {**} for several, and no other braces or "*"')),
);
const accounts = each(format((text: string) => /^([^/*]+\/)?[^/*]+$/.test(text), 'name or namespace/name, with no wildcard'));

const source = fields<Source>(
  {
    principals: texts,
    notPrincipals: texts,
    requestPrincipals: texts,
    notRequestPrincipals: texts,
    namespaces: texts,
    notNamespaces: texts,
    serviceAccounts: accounts,
    notServiceAccounts: accounts,
    ipBlocks: addresses,
    notIpBlocks: addresses,
    remoteIpBlocks: addresses,
    notRemoteIpBlocks: addresses,
  },
  filled,
  when(
    ({ serviceAccounts, notServiceAccounts }) => serviceAccounts ?? notServiceAccounts,
    forbids('beside service accounts', 'principals', 'notPrincipals', 'namespaces', 'notNamespaces'),
  ),
);

const operation = fields<Field<Item<PolicyRule, 'to'>, 'operation'>>(
  { hosts: texts, notHosts: texts, methods: texts, notMethods: texts, paths, notPaths: paths, ports, notPorts: ports },
  filled,
);

const VALUES_BY_KEY = new Map([
  ['source.ip', addresses],
  ['remote.ip', addresses],
  ['destination.ip', addresses],
  ['destination.port', ports],
  ['source.serviceAccount', accounts],
  ['source.namespace', texts],
  ['source.principal', texts],
  ['source.trustDomain', texts],
  ['request.auth.principal', texts],
  ['request.auth.audiences', texts],
  ['request.auth.presenter', texts],
  ['connection.sni', texts],
]);
const INDEXED_KEY = /^(request\.headers|request\.auth\.claims|experimental\.envoy\.filters\.).*\[.+\]$/;

const conditionKey = when(
  (key: string) => !INDEXED_KEY.test(key),
  oneOf([...VALUES_BY_KEY.keys(), 'request.headers[NAME]', 'request.auth.claims[NAME]']),
);

function conditionOn(values: Constraint<readonly string[]>): Constraint<Condition> {
  return fields({ key: conditionKey, values, notValues: values }, needs('values', 'notValues'));
}

const CONDITIONS = new Map(Array.from(VALUES_BY_KEY, ([key, values]) => [key, conditionOn(values)]));
const otherCondition = conditionOn(texts);
const condition: Constraint<Condition> = (given) => (CONDITIONS.get(given.key ?? '') ?? otherCondition)(given);

const rule = fields<PolicyRule>({
  from: each(fields({ source }, needs('source'))),
  to: each(fields({ operation }, needs('operation'))),
  when: each(condition),
});

/** An external authorizer is asked before the caller is authenticated. */
const delegatingRule = fields<PolicyRule>({
  from: each(
    fields({
      source: all(
        forbids('with the action CUSTOM', 'principals', 'namespaces', 'serviceAccounts', 'requestPrincipals'),
        forbids('with the action CUSTOM', 'notPrincipals', 'notNamespaces', 'notServiceAccounts', 'notRequestPrincipals'),
      ),
    }),
  ),
  when: each(fields({ key: format((key) => !/^(source\.(?!ip$)|request\.auth\.)/.test(key), 'no identity with the action CUSTOM') })),
});

export const authorizationPolicy = fields<Policy>(
  { rules: each(rule) },
  targets,
  when(
    ({ action }) => action === 'DENY' || action === 'CUSTOM',
    demand(({ rules }) => isSet(rules), 'no rules', 'add the rule {} to match every request'),
  ),
  when(({ action }) => action === 'CUSTOM', needs('provider'), fields({ provider: needs('name'), rules: each(delegatingRule) })),
  when(({ action }) => action !== 'CUSTOM', forbids('without the action CUSTOM', 'provider')),
);

function isJsonMap(text: string): boolean {
  try {
    return isPlainObject(JSON.parse(text));
  } catch {
    return false;
  }
}

const keysAddress = demand((url: string) => /^https?:/i.test(url), 'an address that is not HTTP', 'start it with https://');

const jwtRule = fields<Item<Authentication, 'jwtRules'>>(
  {
    jwksUri: keysAddress,
    jwks_uri: keysAddress,
    jwks: demand(isJsonMap, 'text that is no JSON key set', 'write {"keys": [...]}, or use jwksUri for an address'),
    timeout: is.duration,
  },
  needs('issuer', 'jwksUri', 'jwks_uri'),
  exclusive('jwksUri', 'jwks_uri', 'jwks'),
);

export const requestAuthentication = fields<Authentication>({ jwtRules: each(jwtRule) }, targets);

export const peerAuthentication = fields<SpecOf<typeof PEER_AUTHENTICATION>>(
  { selector, portLevelMtls: eachKey(format((key) => isPortText(key) && Number(key) > 0, "the number of the container's port")) },
  demand(
    (spec) => !spec.portLevelMtls || !isEmpty(spec.selector?.matchLabels),
    'portLevelMtls but no selector',
    'put the labels of the pods in selector.matchLabels',
  ),
);
