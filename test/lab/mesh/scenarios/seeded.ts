// Random routes, policies and requests, made from so few words that they often meet.
import * as k8s from 'cdk8s-keelson/k8s';
import { Dice } from './dice';
import { ISSUER, VALID } from './jwt';
import { authorizationPolicy, EDGE, edgeRoutes, hostOf, requestAuthentication, selecting, to, virtualService } from './objects';
import { API, CRON, GATEWAY_PRINCIPAL, HOST, REPORT, WEB } from './platform';
import { Call, call, Scenario } from './scenario';
import { Manifest } from '../../api';

const SCENARIO_COUNT = 16;
const REQUESTS_IN_EACH = 24;

const METHODS = ['GET', 'POST', 'DELETE'];
const PATHS = ['/', '/a', '/a/', '/a/b', '/a/b/c', '/ab', '/b', '/b/1', '/b/a', '/A', '/%61/b', '/b/../a', '//a', '/a%2Fb'];
const QUERIES = ['?v=1', '?v=2', '?v=%31', '?x=1&v=1'];
const TEAMS = ['blue', 'black', 'red'];

const TEAM_MATCHES = [{ exact: 'blue' }, { prefix: 'bl' }, { regex: 'red|blue' }, {}];
const URI_MATCHES = [
  ...['/', '/a', '/a/', '/a/b', '/b'].map((prefix) => ({ prefix })),
  ...['/a', '/b', '/a/b'].map((exact) => ({ exact })),
  ...['/[ab]', '/b/\\d+', '/a.*', '.*/b'].map((regex) => ({ regex })),
];
const DESTINATIONS = [to(API), to(API), to(API, 81), to(WEB), to(REPORT)];

/** Each field of a policy's source or operation, with the values to choose from. */
const SOURCE_FIELDS: Record<string, string[]> = {
  principals: [GATEWAY_PRINCIPAL, 'cluster.local/ns/jobs/sa/report', 'cluster.local/ns/production/*', '*/sa/web', '*'],
  namespaces: ['istio-ingress', 'jobs', 'production', 'legacy', 'istio-*', '*'],
  requestPrincipals: ['*', `${ISSUER}/alice`, '*/bob'],
};
const OPERATION_FIELDS: Record<string, string[]> = {
  paths: ['/', '/a', '/a*', '/a/*', '/b*', '*/b', '/b/{*}', '/a/{**}'],
  methods: METHODS,
  hosts: [HOST, '*.internal', 'api.*', 'api.production', 'API.production:*'],
  ports: ['9090', '9092', '9094', '80'],
};
const CONDITIONS: Record<string, string[]> = {
  'request.headers[x-team]': ['blue', 'bl*', '*ed', '*'],
  'source.namespace': SOURCE_FIELDS.namespaces,
  'source.principal': SOURCE_FIELDS.principals,
  'destination.port': OPERATION_FIELDS.ports,
  'request.auth.audiences': ['api', 'billing'],
  'request.auth.claims[sub]': ['alice', 'b*'],
};

function randomMatch(dice: Dice): object {
  return {
    uri: dice.pick(URI_MATCHES),
    ignoreUriCase: dice.maybe(15, () => true),
    method: dice.maybe(20, () => ({ exact: dice.pick(METHODS) })),
    headers: dice.maybe(20, () => ({ 'x-team': dice.pick(TEAM_MATCHES) })),
    withoutHeaders: dice.maybe(15, () => ({ 'x-team': dice.pick(TEAM_MATCHES) })),
    queryParams: dice.maybe(10, () => ({ v: { exact: '1' } })),
  };
}

function randomRoutes(dice: Dice): object[] {
  const rules = dice.several(3, 5, () => ({
    match: dice.several(1, 2, () => randomMatch(dice)),
    rewrite: dice.maybe(35, () => ({ uri: dice.pick(['/', '/a', '/b/']) })),
    ...dice.pick(DESTINATIONS),
  }));
  return [...rules, ...(dice.maybe(70, () => [to(API)]) ?? [])];
}

/** One or two of the fields, each as it is or in its `not` form. */
function randomFields(dice: Dice, fields: Record<string, string[]>): object {
  const entries = dice.some(Object.keys(fields), 2).map((field) => {
    const negated = dice.maybe(30, () => `not${field[0].toUpperCase()}${field.slice(1)}`);
    return [negated ?? field, dice.some(fields[field], 2)];
  });
  return Object.fromEntries(entries);
}

function randomCondition(dice: Dice): object {
  const key = dice.pick(Object.keys(CONDITIONS));
  return { key, [dice.pick(['values', 'values', 'notValues'])]: dice.some(CONDITIONS[key], 2) };
}

function randomRule(dice: Dice): object {
  const from = dice.maybe(55, () => dice.several(1, 2, () => ({ source: randomFields(dice, SOURCE_FIELDS) })));
  const when = dice.maybe(30, () => [randomCondition(dice)]);
  // A rule with no part would match everything.
  const operations = dice.maybe(from || when ? 60 : 100, () =>
    dice.several(1, 2, () => ({ operation: randomFields(dice, OPERATION_FIELDS) })),
  );
  return { from, to: operations, when };
}

function randomPolicy(dice: Dice, action: 'ALLOW' | 'DENY', name: string): Manifest {
  const scope = dice.pick([selecting('api'), selecting('api'), {}]);
  const rules = action === 'ALLOW' ? dice.several(2, 4, () => randomRule(dice)) : [randomRule(dice)];
  return authorizationPolicy(`production/${name}`, { ...scope, action, rules });
}

function randomCall(dice: Dice): Call {
  const from = dice.pick([undefined, undefined, undefined, WEB, REPORT, REPORT, CRON]);
  const overTcp = from && dice.maybe(12, () => call('tcp://api.production:5432', { from }));
  if (overTcp) return overTcp;
  const authority = from ? dice.pick(['api.production', 'api.production:81', hostOf(API)]) : HOST;
  const url = `http://${authority}${dice.pick(PATHS)}${dice.maybe(25, () => dice.pick(QUERIES)) ?? ''}`;
  const method = dice.pick(['', '', 'POST ', 'DELETE ']);
  return call(method + url, {
    from,
    headers: dice.maybe(50, () => ({ 'x-team': dice.pick(TEAMS) })),
    token: dice.maybe(30, () => ({ ...VALID.token, subject: dice.pick(['alice', 'bob']), audiences: dice.some(['api', 'billing'], 2) })),
  });
}

function seeded(seed: number): Scenario {
  const name = `seeded-${String(seed).padStart(2, '0')}`;
  const dice = new Dice(name);
  const plain = [
    ...EDGE,
    edgeRoutes(randomRoutes(dice)),
    requestAuthentication('production/tokens', { jwtRules: [{ issuer: ISSUER, jwksUri: `${ISSUER}keys` }] }),
    dice.maybe(50, () => virtualService(API, { hosts: [hostOf(API)], http: randomRoutes(dice) })),
    dice.maybe(75, () => randomPolicy(dice, 'ALLOW', 'allow')),
    dice.maybe(25, () => randomPolicy(dice, 'ALLOW', 'allow-more')),
    dice.maybe(75, () => randomPolicy(dice, 'DENY', 'deny')),
  ];
  return {
    name,
    about: 'Random routes, policies and requests',
    mesh: dice.maybe(70, () => ({ defaultMtls: k8s.MtlsMode.PERMISSIVE })),
    plain: plain.filter((manifest) => manifest !== undefined),
    calls: Array.from({ length: REQUESTS_IN_EACH }, () => randomCall(dice)),
  };
}

export const SEEDED: Scenario[] = Array.from({ length: SCENARIO_COUNT }, (_, index) => seeded(index + 1));
