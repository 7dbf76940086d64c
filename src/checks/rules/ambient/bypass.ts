// Gateways, sidecars and calls to a pod's address skip a waypoint. Its policies hold only if the pods refuse such callers.
import { groupBy } from '../../../common/objects';
import { AUTHORIZATION_POLICY, REQUEST_AUTHENTICATION } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { TUNNEL_PORT } from '../../../manifest/tunnel';
import { connectDirectly, gateOut, isClosed } from '../../../model/connect';
import { derived } from '../../../model/derived';
import { Gate } from '../../../model/gate';
import { hopsByWorkload } from '../../../model/hops';
import { isEmpty } from '../../../model/labels';
import { authorizationGate } from '../../../model/mesh/authorization';
import { actionOf, AuthorizationPolicy, Clauses, clausesOf, enforcerOf } from '../../../model/mesh/clauses';
import { dataPlaneOf, isGateway, isWaypoint } from '../../../model/mesh/data-plane';
import { AMBIENT, DATAPLANE_MODE } from '../../../model/mesh/enrolment';
import { INJECT } from '../../../model/mesh/injection';
import { policiesOn, policyGroupsOn } from '../../../model/mesh/policies';
import { Account, accountKey } from '../../../model/mesh/principal';
import { inboundProtocol } from '../../../model/mesh/protocols';
import { principalOf } from '../../../model/mesh/settings';
import { Bearer } from '../../../model/mesh/tokens';
import {
  allWaypoints,
  boundWaypoint,
  passageTo,
  podsBehind,
  servicesBehind,
  Waypoint,
  waypointBackend,
} from '../../../model/mesh/waypoints';
import { Isolation, isolationsOf, opensPort, peerMatches } from '../../../model/network';
import { Backend, backendsAt, backendsOf, Service } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { Doubt, stronger } from '../../../model/verdict';
import { allWorkloads, Workload, workloadsAnywhere, workloadsByAccount } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

const NOBODY_MAY_TRY: Doubt = { because: 'no route from outside is known to take that way', isSlight: true };
/** No policy can name this account. */
const ANY_ACCOUNT = '';

/** One port of some pods, with the waypoint that is meant to stand in front of it. */
interface Guarded {
  readonly waypoint: Waypoint;
  /** The waypoint, with the port that is dialled. It has no `via` if it takes the calls to the pods' own addresses. */
  readonly front: Backend;
  readonly pods: Backend;
}

function allowingClauses(snapshot: Snapshot, workload: Workload): Clauses[] {
  const groups = policyGroupsOn(snapshot, AUTHORIZATION_POLICY, workload);
  return groups.flatMap((group) => clausesOf(snapshot, group, enforcerOf(snapshot, workload)).get('ALLOW') ?? []);
}

/** Ambient pods that are not among the manifests. */
function standIn({ resource }: Workload, account: Account): Workload {
  return { resource, ...account, labels: { [DATAPLANE_MODE]: AMBIENT, [INJECT]: 'false' }, annotations: {}, pod: {}, ports: [] };
}

const namedCallers = derived((snapshot, to: Workload): readonly Workload[] => {
  const accounts = allowingClauses(snapshot, to).flatMap((clauses) => clauses.accounts);
  return accounts.flatMap((account) => workloadsByAccount(snapshot).get(accountKey(account)) ?? standIn(to, account));
});

/** By namespace, pods that no policy knows. */
const strangers = derived((snapshot): ReadonlyMap<string, Workload> => {
  const byNamespace = groupBy(allWorkloads(snapshot), ({ namespace }) => namespace);
  return new Map(
    Array.from(byNamespace, ([namespace, [first]]) => [namespace, standIn(first, { namespace, serviceAccount: ANY_ACCOUNT })]),
  );
});

/** A sample of those whom some NetworkPolicies let into the tunnel. */
const tunnelling = derived((snapshot, { allowances }: Isolation): readonly Workload[] => {
  const open = allowances.filter((allowance) => opensPort(allowance, { number: TUNNEL_PORT, protocol: 'TCP' }));
  return open.flatMap((allowance) => {
    const labels = allowance.peer?.podSelector?.matchLabels;
    const candidates = isEmpty(labels) ? [...strangers(snapshot).values()] : workloadsAnywhere(snapshot, labels);
    return candidates.filter((pods) => peerMatches(snapshot, allowance, pods));
  });
});

/** A sample of those whom the pods may admit without naming them. */
function unnamedCallers(snapshot: Snapshot, to: Workload): readonly Workload[] {
  const allowing = allowingClauses(snapshot, to);
  if (allowing.length > 0 && allowing.every((clauses) => clauses.for('anonymous').length === 0)) return [];
  const isolations = isolationsOf(snapshot, to, 'Ingress');
  if (isolations.length > 0) return isolations.flatMap((isolation) => tunnelling(snapshot, isolation));
  return [strangers(snapshot).get(to.namespace)!, ...strangers(snapshot).values()];
}

/** What the waypoint would say to all of a caller's requests. A gateway's are for any host. */
function gateAtWaypoint(snapshot: Snapshot, { front }: Guarded, caller: Workload, bearer: Bearer): Gate {
  const host = isGateway(caller) ? undefined : front.via?.service.host;
  return authorizationGate(snapshot, front, { caller, protocol: inboundProtocol(snapshot, front, 'http'), bearer, host });
}

/** Whether the pods take every request of a caller that skips the waypoint. The caller's own NetworkPolicies are no guard of theirs. */
function admitsUnchecked(snapshot: Snapshot, caller: Workload, pods: Backend): boolean {
  const out = gateOut(snapshot, caller, pods);
  const gates = connectDirectly(snapshot, caller, pods, 'http');
  return gates.slice(out.by.length > 0 ? 1 : 0).every(({ allowed }) => allowed);
}

/** The policies of the waypoint that a caller can get around. None if it has no way around, or nothing to gain by one. */
function evadedBy(snapshot: Snapshot, guarded: Guarded, caller: Workload): Gate['by'] {
  if (isWaypoint(caller) || dataPlaneOf(snapshot, caller).mode === 'unknown') return [];
  const checked = gateAtWaypoint(snapshot, guarded, caller, 'none');
  if (checked.allowed || !admitsUnchecked(snapshot, caller, guarded.pods)) return [];

  // A caller that only the pods' policy names, such as a scraper, is meant to call them directly.
  const isNamed = namedCallers(snapshot, guarded.pods.workload).includes(caller);
  const withToken = gateAtWaypoint(snapshot, guarded, caller, 'unknown');
  const isUnlisted = isClosed(withToken) && withToken.by.every((policy) => actionOf(policy as AuthorizationPolicy) === 'ALLOW');
  return isNamed && isUnlisted ? [] : checked.by;
}

function admitOnlyWaypoint(snapshot: Snapshot, { waypoint }: Guarded): string {
  return `select the pods by an ALLOW policy for ${principalOf(snapshot, waypoint.workload)}, and admit no caller there that must be checked`;
}

/** A gateway's route that leads to the pods and not through the waypoint. */
function routeAround(snapshot: Snapshot, guarded: Guarded): Violation | undefined {
  const { waypoint, front, pods } = guarded;
  const service = front.via?.service;
  for (const { by, from, to, gates } of hopsByWorkload(snapshot).get(pods.workload) ?? []) {
    if (from === 'outside' || to.port !== pods.port || gates.some(isClosed)) continue;
    const passage = passageTo(snapshot, from, to);
    const [resource] = passage.is === 'through' ? [] : evadedBy(snapshot, guarded, from);
    if (!resource) continue;

    const checksTokens = policiesOn(snapshot, REQUEST_AUTHENTICATION, waypoint.workload, service?.resource).length > 0;
    const isSameService = to.via?.service === service;
    const first = passage.is === 'past' ? passage.remedy : 'route to a Service that uses the waypoint';
    return {
      resource,
      doubt: checksTokens && isSameService ? undefined : { because: 'it may be meant only for callers in the mesh', isSlight: true },
      problem: `is enforced by a waypoint, which ${cite(by)} skips on its way to ${to.via?.service.key}`,
      remedy: `${first}; then ${admitOnlyWaypoint(snapshot, guarded)}`,
    };
  }
  return undefined;
}

function callerText(caller: Workload, to: Workload): string {
  if (caller.serviceAccount === ANY_ACCOUNT) return `any pod of ${caller.namespace}`;
  return caller !== to && caller.resource === to.resource ? `the account ${accountKey(caller)}` : cite(caller.resource);
}

function callAround(snapshot: Snapshot, guarded: Guarded): Violation | undefined {
  const { workload, port } = guarded.pods;
  for (const caller of [...unnamedCallers(snapshot, workload), ...namedCallers(snapshot, workload)]) {
    const [resource] = evadedBy(snapshot, guarded, caller);
    if (!resource) continue;
    const isUnguarded = allowingClauses(snapshot, workload).length === 0;
    return {
      resource,
      doubt: stronger(NOBODY_MAY_TRY, isUnguarded ? blindSpot(snapshot, AUTHORIZATION_POLICY, workload.namespace) : undefined),
      problem: `is enforced by a waypoint, but ${callerText(caller, workload)} may call port ${port} of ${cite(workload.resource)} directly`,
      remedy: admitOnlyWaypoint(snapshot, guarded),
    };
  }
  return undefined;
}

function guardedPorts(snapshot: Snapshot, waypoint: Waypoint, service: Service): Guarded[] {
  if (policyGroupsOn(snapshot, AUTHORIZATION_POLICY, waypoint.workload, service.resource).length === 0) return [];
  return service.ports.flatMap((port) => {
    const front = waypointBackend(waypoint, { service, port });
    return backendsOf(snapshot, front.via).map((pods) => ({ waypoint, front, pods }));
  });
}

/** A waypoint for workloads alone is skipped by every call to a Service. */
function guardedPods(snapshot: Snapshot, waypoint: Waypoint, workload: Workload): Guarded[] {
  const unserved = backendsAt(snapshot, workload).filter(({ via }) => !boundWaypoint(snapshot, via.service));
  return unserved.map((pods) => ({ waypoint, front: { workload: waypoint.workload, port: pods.port }, pods }));
}

/** One way around is told for each Service or workload, and one from outside before any other. */
function wayAround(snapshot: Snapshot, ports: readonly Guarded[]): Violation | undefined {
  for (const find of [routeAround, callAround]) {
    for (const guarded of ports) {
      const violation = find(snapshot, guarded);
      if (violation) return violation;
    }
  }
  return undefined;
}

export const waypointBypassed: Rule = {
  id: 'waypoint-bypassed',
  severity: 'error',
  summary: 'If a waypoint has policies, the pods behind it admit the waypoint, and do not directly admit the callers that it should check.',
  consequence: 'those requests would reach the pods unchecked',
  *check(snapshot) {
    for (const waypoint of allWaypoints(snapshot)) {
      const ofServices = servicesBehind(snapshot, waypoint).map((service) => guardedPorts(snapshot, waypoint, service));
      const ofPods = podsBehind(snapshot, waypoint).map((workload) => guardedPods(snapshot, waypoint, workload));
      yield* [...ofServices, ...ofPods].flatMap((ports) => wayAround(snapshot, ports) ?? []);
    }
  },
};
