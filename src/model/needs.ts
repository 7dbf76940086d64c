// What pods must reach before they can make any call.
import { isClosed } from './connect';
import { Gate } from './gate';
import { hasProxy } from './mesh/data-plane';
import { meshSettings } from './mesh/settings';
import { egressGate, Pods, Socket } from './network';
import { Workload } from './workloads';
import { Snapshot } from '../manifest/snapshot';

interface Need {
  readonly name: string;
  readonly pods: Pods;
  readonly socket: Socket;
}

/** A need that NetworkPolicies shut off. */
export interface UnmetNeed {
  /** Such as `DNS on port 53`. */
  readonly what: string;
  readonly gate: Gate;
}

const DNS: Need = {
  name: 'DNS',
  pods: { namespace: 'kube-system', labels: { 'k8s-app': 'kube-dns' } },
  socket: { number: 53, protocol: 'UDP' },
};

/** A proxy that cannot reach it never becomes ready. */
function istiod(snapshot: Snapshot): Need {
  const pods = { namespace: meshSettings(snapshot).rootNamespace, labels: { app: 'istiod', istio: 'pilot' } };
  return { name: 'istiod', pods, socket: { number: 15012, protocol: 'TCP' } };
}

export function unmetNeeds(snapshot: Snapshot, workload: Workload): UnmetNeed[] {
  const needs = hasProxy(snapshot, workload) ? [istiod(snapshot), DNS] : [DNS];
  return needs
    .map(({ name, pods, socket }) => ({ what: `${name} on port ${socket.number}`, gate: egressGate(snapshot, workload, pods, socket) }))
    .filter(({ gate }) => isClosed(gate));
}
