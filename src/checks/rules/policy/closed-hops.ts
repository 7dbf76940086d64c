// Each rule here reports one sort of gate that is closed to every request on the way from outside to a workload.
import { DESTINATION_RULE, NETWORK_POLICY } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isClosed } from '../../../model/connect';
import { Gate, Leg } from '../../../model/gate';
import { Hop, hops } from '../../../model/hops';
import { isWaypoint } from '../../../model/mesh/data-plane';
import { principalOf } from '../../../model/mesh/settings';
import { portsOnWire } from '../../../model/mesh/tunnel';
import { proxiesOnTheWay, unmetNeeds } from '../../../model/needs';
import { routesReservedHost } from '../../../model/routing/reserved-hosts';
import { Rule, Violation } from '../../rule';

const ADMIT_GATEWAY = 'an allowTo admits only its own caller, so route with an entrypoint and leave its authorizationPolicy on';

function* closedGates(snapshot: Snapshot, layer: Gate['layer']): Iterable<{ hop: Hop; gate: Gate }> {
  for (const hop of hops(snapshot)) {
    for (const gate of hop.gates) {
      if (gate.layer === layer && isClosed(gate)) yield { hop, gate };
    }
  }
}

function violation({ by, remedy = '', doubt }: Gate, problem: string): Violation {
  return { resource: by[0], problem, remedy, doubt };
}

/** Adds the line that admits the gateway, where the route is on an AlbMeshedGateway. */
function withLineToAdd(snapshot: Snapshot, { by, to }: Hop, closed: Violation): Violation {
  if (!routesReservedHost(snapshot, by)) return closed;
  return { ...closed, remedy: `call allowFromGateway on the MeshedWorkload of ${to.workload.resource.name}, or ${closed.remedy}` };
}

function portOf({ to }: Leg): string {
  if (to.via && isWaypoint(to.workload)) return `port ${to.port} of ${cite(to.via.service.resource)}, at its waypoint`;
  return `port ${to.port} of ${cite(to.workload.resource)}`;
}

function callerOf({ from }: Leg): string {
  if (from === 'outside') return 'the load balancer';
  return typeof from !== 'string' && isWaypoint(from) ? 'the waypoint' : 'the gateway';
}

export const routeDenied: Rule = {
  id: 'route-denied',
  severity: 'error',
  summary: 'The policies on a workload admit some request from the gateway or load balancer that routes to it.',
  consequence: 'every request would be refused',
  *check(snapshot) {
    for (const { hop, gate } of closedGates(snapshot, 'authorization')) {
      const leg = gate.leg ?? hop;
      const caller = typeof leg.from === 'string' ? callerOf(leg) : principalOf(snapshot, leg.from);
      const denial = violation(gate, `shuts ${caller} out of ${portOf(leg)}, to which ${cite(hop.by)} routes`);
      if (gate.isPastWaypoint) {
        yield denial;
        continue;
      }
      // `allowTo` names its policies `<caller>.to.<Service>`.
      const isByAllowTo = hop.from !== 'outside' && gate.by.every(({ name }) => name.includes('.to.'));
      const isDenied = gate.by.some(({ manifest }) => manifest.spec?.action === 'DENY');
      if (isByAllowTo && !routesReservedHost(snapshot, hop.by)) yield { ...denial, remedy: `${denial.remedy}; ${ADMIT_GATEWAY}` };
      else yield isDenied ? denial : withLineToAdd(snapshot, hop, denial);
    }
  },
};

export const networkPolicyBlocks: Rule = {
  id: 'network-policy-blocks',
  severity: 'error',
  summary: 'NetworkPolicies let requests from the load balancer through the gateway to the workload, and let proxies reach istiod.',
  consequence: 'requests would time out',
  *check(snapshot) {
    if (snapshot.ofKind(NETWORK_POLICY).length === 0) return;
    for (const { hop, gate } of closedGates(snapshot, 'network')) {
      const leg = gate.leg ?? hop;
      const [port] = portsOnWire(snapshot, leg.from, leg.to);
      const problem = `isolates its pods, and no policy lets ${callerOf(leg)} reach ${cite(leg.to.workload.resource)} on port ${port}`;
      yield withLineToAdd(snapshot, hop, violation(gate, problem));
    }

    for (const workload of proxiesOnTheWay(snapshot)) {
      for (const { what, gate } of unmetNeeds(snapshot, workload)) {
        yield violation(gate, `isolates its pods, and no policy lets ${cite(workload.resource)} reach ${what}`);
      }
    }
  },
};

export const ingressBypassesGateway: Rule = {
  id: 'ingress-bypasses-gateway',
  severity: 'error',
  summary: 'No ALB leads straight to pods that demand mutual TLS.',
  consequence: 'the mesh would reset its connections',
  *check(snapshot) {
    for (const { hop, gate } of closedGates(snapshot, 'mtls')) {
      if (hop.from !== 'outside') continue;
      const problem = `leads to ${hop.to.via?.service.key}, for which ${cite(gate.by[0])} sets STRICT`;
      yield { resource: hop.by, problem, remedy: "lead it to the mesh's gateway" };
    }
  },
};

export const destinationTls: Rule = {
  id: 'destination-tls',
  severity: 'error',
  summary:
    'A gateway uses mutual TLS to the pods that require it, and not to those that cannot accept it. DestinationRules and excluded ports can break either.',
  consequence: 'the gateway would answer 503',
  *check(snapshot) {
    for (const { hop, gate } of closedGates(snapshot, 'mtls')) {
      if (hop.from === 'outside') continue;
      const resource = gate.by.find(({ kind }) => kind === DESTINATION_RULE) ?? gate.by[0];
      const others = gate.by.filter((other) => other !== resource).map((other) => `, by ${cite(other)}`);
      const problem = `breaks the way to port ${hop.to.port} behind ${hop.to.via?.service.key} (${gate.text}${others.join('')})`;
      yield { ...violation(gate, problem), resource };
    }
  },
};
