// A gateway applies its policies before it answers a preflight, and a browser sends no token with one.
import { AUTHORIZATION_POLICY } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isClosed } from '../../../model/connect';
import { derived } from '../../../model/derived';
import { Gate } from '../../../model/gate';
import { authorizationGate } from '../../../model/mesh/authorization';
import { rulesOf } from '../../../model/mesh/clauses';
import { allConditions, PATH } from '../../../model/mesh/conditions';
import { policiesOn, policyGroupsOn } from '../../../model/mesh/policies';
import { Bearer } from '../../../model/mesh/tokens';
import { HttpRequest } from '../../../model/request';
import { bindings } from '../../../model/routing/attachment';
import { pathTextOf } from '../../../model/routing/covering';
import { boundPort, gatewayWorkloads } from '../../../model/routing/gateways';
import { invalidRegexes, pathMatches } from '../../../model/routing/matching';
import { RouteRule } from '../../../model/routing/route';
import { Backend } from '../../../model/services';
import { Workload } from '../../../model/workloads';
import { Rule } from '../../rule';

/** A gateway whose policies name more paths than this is not judged. */
const MAX_PATHS = 50;

/** A path for each pattern in the policies on some pods. */
const policyPaths = derived((snapshot, workload: Workload): readonly string[] => {
  const conditions = policiesOn(snapshot, AUTHORIZATION_POLICY, workload).flatMap((policy) =>
    rulesOf(snapshot, policy).flatMap(allConditions),
  );
  const patterns = conditions.filter(({ attribute }) => attribute === PATH).flatMap(({ values, notValues }) => [...values, ...notValues]);
  return [...new Set(patterns.map((pattern) => pattern.replace(/^\*/, '/*').replace(/\{\*+\}|\*/g, 'x')))];
});

function pathsTakenBy({ matches }: RouteRule, others: readonly string[]): string[] {
  const own = matches.map((match) => pathTextOf(match) || '/');
  return [...own, ...others].filter((path) => matches.some((match) => pathMatches(match, path)));
}

/** The gate that stops preflights, if it does so on every path where a token would get the request itself through. */
function closedToPreflights(snapshot: Snapshot, gateway: Backend, host: string, paths: readonly string[]): Gate | undefined {
  const gateFor = (method: string, path: string, bearer: Bearer) => {
    const request: HttpRequest = {
      scheme: 'https',
      authority: host.replace('*', 'x'),
      path,
      query: '',
      method,
      headers: PREFLIGHT_HEADERS,
    };
    return authorizationGate(snapshot, gateway, { caller: 'anonymous', protocol: 'http', bearer, request });
  };
  const needsToken = (method: string, path: string) =>
    isClosed(gateFor(method, path, 'none')) && !isClosed(gateFor(method, path, 'unknown'));
  const guarded = paths.filter((path) => needsToken('GET', path) || needsToken('POST', path));
  const preflights = guarded.map((path) => gateFor('OPTIONS', path, 'none'));
  return preflights.every(isClosed) ? preflights[0] : undefined;
}

const PREFLIGHT_HEADERS = { origin: 'https://example.com', 'access-control-request-method': 'GET' };

export const preflightDenied: Rule = {
  id: 'preflight-denied',
  severity: 'warning',
  summary: 'If a route has a `corsPolicy` and its gateway requires a token, `OPTIONS` requests pass without one.',
  consequence: 'they would get 403, and no call from another origin would work',
  *check(snapshot) {
    for (const { route, gateway, listeners } of bindings(snapshot)) {
      const sharing = route.rules.filter(({ cors }) => cors);
      const listener = listeners.find(({ readsHttp, redirectsToHttps }) => readsHttp && !redirectsToHttps);
      if (sharing.length === 0 || !gateway || !listener) continue;

      for (const workload of gatewayWorkloads(snapshot, gateway)) {
        if (policyGroupsOn(snapshot, AUTHORIZATION_POLICY, workload).length === 0) continue;
        const named = policyPaths(snapshot, workload);
        if (named.length > MAX_PATHS || invalidRegexes(route).length > 0) continue;

        const paths = [...new Set(sharing.flatMap((rule) => pathsTakenBy(rule, named)))];
        const backend = { workload, port: boundPort(snapshot, workload, listener.port) };
        const host = route.hosts[0] === '*' ? listener.host : route.hosts[0];
        const gate = closedToPreflights(snapshot, backend, host, paths);
        if (!gate) continue;
        yield {
          resource: gate.by[0],
          doubt: gate.doubt,
          problem: `demands a token of the preflights for ${host}, which ${cite(route.by)} opens to other origins`,
          remedy: 'allow the method OPTIONS in a rule of its own, or put it in notMethods of a DENY rule',
        };
      }
    }
  },
};
