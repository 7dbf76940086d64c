// What carries the traffic of the pods at either end of a call. Ask only at synth.
import { IConstruct } from 'constructs';
import { dataPlaneOf } from '../../model/mesh/data-plane';
import { accountKey, accountNamedBy, parsePrincipal } from '../../model/mesh/principal';
import { Workload, workloadsByAccount } from '../../model/workloads';
import { inventoryOf } from '../core/inventory';
import { DataPlane, IMeshFoundation } from '../mesh-contract/mesh';
import { dataPlaneOfNamespace, migrationOf } from '../namespace/data-plane';

/** Which kinds of pod may be running. There are both while a namespace's pods are restarted into ambient mode. */
export interface Planes {
  readonly hasSidecars: boolean;
  readonly hasAmbient: boolean;
}

/** @param workloads those in sight; without any, the namespace decides */
export function planesOf(scope: IConstruct, mesh: IMeshFoundation, namespace: string, workloads: readonly Workload[]): Planes {
  const usual = dataPlaneOfNamespace(scope, namespace, mesh) === DataPlane.AMBIENT ? 'ambient' : 'sidecar';
  const found = workloads.map((workload) => dataPlaneOf(inventoryOf(scope), workload).mode);
  const settled = found.map((mode) => (mode === 'unknown' ? usual : mode));
  const modes = settled.length > 0 ? settled : [usual];
  const hasAmbient = modes.includes('ambient');
  const isRestarting = hasAmbient && migrationOf(scope, namespace) !== undefined;
  return { hasAmbient, hasSidecars: isRestarting || modes.includes('sidecar') || modes.includes('gateway') };
}

/** Whether a caller's requests to a Service go through its waypoint. Those of a sidecar never do. */
export type Passage = 'through' | 'around' | 'either';

export function passageOf(scope: IConstruct, mesh: IMeshFoundation, principal: string): Passage {
  const inventory = inventoryOf(scope);
  const account = accountNamedBy(principal);
  const workloads = (account && workloadsByAccount(inventory).get(accountKey(account))) ?? [];
  if (workloads.some((workload) => dataPlaneOf(inventory, workload).mode === 'gateway')) return 'through';

  const namespace = parsePrincipal(principal)?.namespace;
  const labels = namespace === undefined ? undefined : inventory.namespace(namespace)?.labels;
  if (!labels) return 'either';
  const { hasAmbient, hasSidecars } = planesOf(scope, mesh, namespace!, workloads);
  if (hasAmbient === hasSidecars) return 'either';
  return hasAmbient ? 'through' : 'around';
}
