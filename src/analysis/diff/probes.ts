// A request for each route from outside, followed through both versions.
import { Change } from './change';
import { uniqueBy } from '../../common/objects';
import { REQUEST_AUTHENTICATION } from '../../manifest/kinds';
import { Snapshot } from '../../manifest/snapshot';
import { Entrance, entrances } from '../../model/fronts/entrances';
import { HostIndex, specificity } from '../../model/hosts';
import { policiesOn } from '../../model/mesh/policies';
import { HttpRequest, Token } from '../../model/request';
import { bindings, delegateOf } from '../../model/routing/attachment';
import { httpRulesOf, NamedMatch, Route, RouteMatch, TextMatch } from '../../model/routing/route';
import { workloadOf } from '../../model/workloads';
import { explain, Explanation } from '../explain';

export interface Probe {
  readonly before: Explanation;
  readonly after: Explanation;
  /** Set on a request without a token that was refused, and would have passed with one. */
  readonly neededToken: boolean;
}

type Sample = Pick<HttpRequest, 'path' | 'query' | 'method' | 'headers'>;

const PLAIN: Sample = { path: '/', query: '', method: 'GET', headers: {} };

const known = new WeakMap<Change, readonly Probe[]>();

export function probesOf(change: Change): readonly Probe[] {
  if (!known.has(change)) known.set(change, probeAll(change));
  return known.get(change)!;
}

/** A new route may take requests that an old one had, so those of both versions are tried on the hosts that were there. */
function probeAll(change: Change): Probe[] {
  const samples = new HostIndex([change.before, change.after].flatMap(samplesIn));
  const named = entrances(change.before).items.filter(({ isNamed }) => isNamed);
  const requests = named.flatMap((entrance) => {
    const routed = samples.overlapping(entrance.host);
    const own = [{ host: entrance.host, sample: { ...PLAIN, path: entrance.path } }];
    return [...own, ...routed].map(({ host, sample }) => requestTo(entrance, host, sample));
  });
  return uniqueBy(requests, (request) => JSON.stringify(request)).flatMap((request) => probe(change, request));
}

function probe(change: Change, request: HttpRequest): Probe[] {
  const after = explain(change.after, request);
  // What gets through now is of interest only if it may have needed a token.
  if (after.outcome !== 'denied' && change.before.ofKind(REQUEST_AUTHENTICATION).length === 0) return [];
  const before = explain(change.before, request);
  if (before.outcome !== 'denied') return [{ before, after, neededToken: false }];
  if (before.decidedBy.layer !== 'authorization') return [];

  const withTokens = tokensOnWay(change.before, before).map((token) => explain(change.before, { ...request, token }));
  const passing = withTokens.filter(({ outcome }) => outcome !== 'denied');
  if (passing.length === 0) return [];
  const ofTokens = passing.map((one) => ({ before: one, after: explain(change.after, one.request), neededToken: false }));
  return [{ before, after, neededToken: true }, ...ofTokens];
}

/** A token of each issuer that the pods on the way trust. */
function tokensOnWay(snapshot: Snapshot, { branches }: Explanation): Token[] {
  const workloads = branches
    .flatMap(({ steps }) => steps.filter(({ layer }) => layer === 'pods'))
    .flatMap(({ by }) => workloadOf(by[0]) ?? []);
  const policies = new Set(workloads.flatMap((workload) => policiesOn(snapshot, REQUEST_AUTHENTICATION, workload)));
  const rules = [...policies].flatMap(({ spec }) => spec.jwtRules ?? []);
  return rules.map(({ issuer = '', audiences }) => ({ issuer, subject: 'anyone', audiences }));
}

/** @param host of a route, which may be narrower or wider than the entrance's */
function requestTo({ host: opened, protection }: Entrance, host: string, sample: Sample): HttpRequest {
  const { tls, port } = protection;
  const narrower = specificity(host) > specificity(opened) ? host : opened;
  const name = narrower === '*' ? 'any.invalid' : narrower.replace('*', 'any');
  return { scheme: tls ? 'https' : 'http', authority: port === (tls ? 443 : 80) ? name : `${name}:${port}`, ...sample };
}

function samplesIn(snapshot: Snapshot): { host: string; sample: Sample }[] {
  const routes = new Set(bindings(snapshot).map(({ route }) => route));
  return [...routes].flatMap((route) => {
    const samples = matchesOf(snapshot, route).map(sampleMeeting);
    return route.hosts.flatMap((host) => samples.map((sample) => ({ host, sample })));
  });
}

function matchesOf(snapshot: Snapshot, route: Route): RouteMatch[] {
  return httpRulesOf(route).flatMap(({ action, matches }) => {
    const delegate = action.type === 'delegate' ? delegateOf(snapshot, action) : undefined;
    return [...matches, ...(delegate ? httpRulesOf(delegate) : []).flatMap((rule) => rule.matches)];
  });
}

function sampleMeeting({ path, headers, query }: RouteMatch): Sample {
  const pairsOf = (matches: readonly NamedMatch[]): string[][] => matches.map(({ name, match }) => [name, textMeeting(match)]);
  const { ':method': method = 'GET', ...others } = Object.fromEntries(pairsOf(headers));
  const parameters = pairsOf(query).map((pair) => pair.join('='));
  return {
    path: (path && textMeeting(path).replace(/^\/?/, '/')) ?? '/',
    query: parameters.length > 0 ? `?${parameters.join('&')}` : '',
    method,
    headers: others,
  };
}

/** Of a regular expression, only the plain text at its start is tried. A request that misses its route still takes another. */
function textMeeting(match: TextMatch): string {
  if (match.type === 'present') return '1';
  return match.type === 'regex' ? /^[\w/-]*/.exec(match.value.replace(/^[\^(]+/, ''))![0] : match.value;
}
