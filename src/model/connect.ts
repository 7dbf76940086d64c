import { Client, Gate } from './gate';
import { authorizationGate } from './mesh/authorization';
import { handshake } from './mesh/mtls';
import { normalizeRequest } from './mesh/paths';
import { inboundProtocol } from './mesh/protocols';
import { authenticate } from './mesh/tokens';
import { egressGate, ingressGate } from './network';
import { Traffic } from './request';
import { Backend } from './services';
import { Snapshot } from '../manifest/snapshot';

/**
 * The one answer to "may this client call that port": the gates on the way, in the order in which the traffic meets them.
 * A rule reports a gate that is closed to every request, and `explain` prints the gates for one.
 * @param basePath narrows traffic of every sort to the requests at or below a path
 */
export function connect(snapshot: Snapshot, from: Client, to: Backend, traffic: Traffic = 'any', basePath?: string): Gate[] {
  return [...networkGates(snapshot, from, to), ...meshGates(snapshot, from, to, traffic, basePath)];
}

export function networkGates(snapshot: Snapshot, from: Client, { workload, port }: Backend): Gate[] {
  const into = ingressGate(snapshot, from, workload, port);
  if (typeof from === 'string') return [into];
  const out = egressGate(snapshot, from, workload, { number: port, protocol: 'TCP', of: workload });
  return out.by.length > 0 ? [out, into] : [into];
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
  const { gate: token, bearer } = authenticate(snapshot, to.workload, request);
  if (token) gates.push(token);
  return [...gates, authorizationGate(snapshot, to, { caller, protocol, bearer, request, basePath })];
}

export function isClosed({ allowed }: Gate): boolean {
  return allowed === false;
}
