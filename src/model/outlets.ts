// Whether NetworkPolicies leave a workload any way to something outside the cluster whose exact address or port is not known.
import { addressAllowances } from './network';
import { Workload } from './workloads';
import { cidrsCover, cidrsOverlap, parsesAsCidr } from '../common/cidr';
import { hasPlaceholder } from '../manifest/placeholders';
import { Snapshot } from '../manifest/snapshot';
import { IPBlock, NetworkPolicyPort } from '../manifest/types';

/** A TCP port, or all but some. */
export type Ports = number | { readonly anyBut: readonly number[] };

/**
 * Whether it may connect to at least one address in the ranges, on at least one of the ports.
 * @param cidrs any address, if left out
 */
export function mayLeaveFor(snapshot: Snapshot, workload: Workload, cidrs: readonly string[] | undefined, wanted: Ports): boolean {
  const allowances = workload.pod.hostNetwork ? undefined : addressAllowances(snapshot, workload);
  if (!allowances) return true;
  return allowances.some(({ peer, ports }) => {
    const hasPort = ports.length === 0 || ports.some((port) => opensPort(port, wanted));
    return hasPort && (!peer?.ipBlock || !cidrs || cidrs.some((cidr) => opensRange(peer.ipBlock!, cidr)));
  });
}

function opensPort({ protocol = 'TCP', port, endPort }: NetworkPolicyPort, wanted: Ports): boolean {
  if (protocol !== 'TCP') return false;
  if (port === undefined) return true;
  // Only a pod has names for its ports.
  if (typeof port === 'string') return hasPlaceholder(port);
  if (typeof wanted === 'number') return wanted >= port && wanted <= (endPort ?? port);
  return endPort !== undefined || !wanted.anyBut.includes(port);
}

function opensRange({ cidr: block = '', except = [] }: IPBlock, cidr: string): boolean {
  if (!parsesAsCidr(block)) return true;
  if (!cidrsOverlap(block, cidr)) return false;
  // Of two blocks that overlap, one lies within the other.
  const shared = cidrsCover([block], [cidr]) ? cidr : block;
  return !cidrsCover(except.filter(parsesAsCidr), [shared]);
}
