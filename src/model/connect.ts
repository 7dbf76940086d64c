import { Client, Gate, Leg } from './gate';
import { authorizationGate } from './mesh/authorization';
import { remedyByWaypoint } from './mesh/missed-waypoint';
import { handshake } from './mesh/mtls';
import { normalizeRequest } from './mesh/paths';
import { inboundProtocol } from './mesh/protocols';
import { afterAuthentication, authenticate } from './mesh/tokens';
import { portsOnWire } from './mesh/tunnel';
import { dialledFor, passageTo, Waypoint, waypointBackend } from './mesh/waypoints';
import { egressGate, ingressGate } from './network';
import { Traffic } from './request';
import { Backend } from './services';
import { Workload } from './workloads';
import { Snapshot } from '../manifest/snapshot';

/**
 * The one answer to "may this client call that port": the gates on the way, in the order in which the traffic meets them.
 * A rule reports a gate that is closed to every request, and `explain` prints the gates for one.
 * @param basePath narrows traffic of every sort to the requests at or below a path
 */
export function connect(snapshot: Snapshot, from: Client, to: Backend, traffic: Traffic = 'any', basePath?: string): Gate[] {
  const passage = passageTo(snapshot, from, to);
  if (passage.is === 'unknown') return [{ layer: 'waypoint', allowed: undefined, text: passage.why, by: passage.by }];
  if (passage.is === 'through') return throughWaypoint(snapshot, { from, to }, passage.waypoint, traffic, basePath);

  const gates = connectDirectly(snapshot, from, to, traffic, basePath);
  if (passage.is === 'direct') return pastWaypoint(gates, (refusal) => remedyByWaypoint(snapshot, { from, to }, refusal));
  const mended = pastWaypoint(gates, () => `${passage.remedy}, as ${passage.why}`);
  return [{ layer: 'waypoint', allowed: true, text: passage.why, by: passage.by }, ...mended];
}

/** Pods behind a waypoint are meant to refuse whoever skips it, so the cure is seldom to admit the caller. */
function pastWaypoint(gates: readonly Gate[], remedyFor: (refusal: Gate) => string | undefined): Gate[] {
  return gates.map((gate) => {
    const remedy = isClosed(gate) && gate.layer === 'authorization' ? remedyFor(gate) : undefined;
    return remedy ? { ...gate, isPastWaypoint: true, remedy } : gate;
  });
}

/** There are two connections then, and the pods take the waypoint for their caller. */
function throughWaypoint(snapshot: Snapshot, { from, to }: Leg, waypoint: Waypoint, traffic: Traffic, basePath?: string): Gate[] {
  const dialled = dialledFor(to);
  const front = dialled ? waypointBackend(waypoint, dialled) : { workload: waypoint.workload, port: to.port };
  const gatesOf = (leg: Leg, sent: Traffic): Gate[] =>
    connectDirectly(snapshot, leg.from, leg.to, sent, basePath).map((gate) => ({ ...gate, leg }));
  const passedOn = typeof traffic === 'string' ? traffic : afterAuthentication(snapshot, front, traffic);
  return [...gatesOf({ from, to: front }, traffic), ...gatesOf({ from: waypoint.workload, to }, passedOn)];
}

/** The gates of one connection, whether or not a waypoint should have taken it. */
export function connectDirectly(snapshot: Snapshot, from: Client, to: Backend, traffic: Traffic = 'any', basePath?: string): Gate[] {
  return [...networkGates(snapshot, from, to), ...meshGates(snapshot, from, to, traffic, basePath)];
}

export function networkGates(snapshot: Snapshot, from: Client, to: Backend): Gate[] {
  const into = onWire(snapshot, from, to, (port) => ingressGate(snapshot, from, to.workload, port));
  if (typeof from === 'string') return [into];
  const out = gateOut(snapshot, from, to);
  return out.by.length > 0 ? [out, into] : [into];
}

/** What the caller's own NetworkPolicies say to one connection. */
export function gateOut(snapshot: Snapshot, from: Workload, to: Backend): Gate {
  const { workload } = to;
  return onWire(snapshot, from, to, (number) => egressGate(snapshot, from, workload, { number, protocol: 'TCP', of: workload }));
}

function onWire(snapshot: Snapshot, from: Client, to: Backend, gateFor: (port: number) => Gate): Gate {
  const [gate, other = gate] = portsOnWire(snapshot, from, to).map(gateFor);
  if (gate.allowed === other.allowed) return gate;
  const text = 'whether the connection is allowed depends on whether it is tunnelled, which cannot be seen';
  return { layer: 'network', allowed: undefined, text, by: [...new Set([...gate.by, ...other.by])] };
}

function meshGates(snapshot: Snapshot, from: Client, to: Backend, traffic: Traffic, basePath: string | undefined): Gate[] {
  const { gate: mtls, caller } = handshake(snapshot, from, to);
  const gates = mtls ? [mtls] : [];
  if (!caller) return gates;

  const protocol = inboundProtocol(snapshot, to, traffic);
  if (protocol !== 'http') {
    return [...gates, authorizationGate(snapshot, to, { caller, protocol, bearer: protocol === 'tcp' ? 'none' : 'unknown', basePath })];
  }

  const request = typeof traffic === 'string' ? undefined : normalizeRequest(snapshot, traffic);
  const { gate: token, bearer } = authenticate(snapshot, to, request);
  if (token) gates.push(token);
  return [...gates, authorizationGate(snapshot, to, { caller, protocol, bearer, request, basePath })];
}

export function isClosed({ allowed }: Gate): boolean {
  return allowed === false;
}
