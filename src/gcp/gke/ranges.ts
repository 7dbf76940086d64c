import { GkeNodePool, PrivateGkeClusterProps } from './cluster-props';
import { withDefaults } from './node-pools';
import { cidr, cidrsCover, cidrsOverlap } from '../../common/cidr';
import { Format, Problems, show } from '../../common/problems';
import { GkeNeighbour } from '../../k8s/core/context';

/** A range that a cluster takes from its network. */
export interface Range {
  readonly prop: string;
  readonly block: string;
}

const PRIVATE = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10'];
const NEVER_IN_A_SUBNET = ['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/4'];
const NOT_THE_INTERNET = [
  ...PRIVATE,
  ...NEVER_IN_A_SUBNET,
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '240.0.0.0/4',
];
const CONTAINER_BRIDGE = '172.17.0.0/16';
const RESERVED_IN_A_SUBNET = 4;

const prefixOf = (block: string): number => Number(block.split('/')[1]);
const sizeOf = (block: string): number => 2 ** (32 - prefixOf(block));
const prefixFor = (addresses: number): number => 32 - Math.ceil(Math.log2(addresses));

const ipv4: Format = (block) => cidr(block) ?? (block.includes(':') ? 'is IPv6; use an IPv4 block' : undefined);

function range(widest: number, narrowest: number): Format {
  return (block) => {
    if (ipv4(block)) return ipv4(block);
    const reserved = NEVER_IN_A_SUBNET.find((other) => cidrsOverlap(block, other));
    if (reserved) return `overlaps the reserved ${reserved}; use a private range`;
    if (cidrsOverlap(block, CONTAINER_BRIDGE)) {
      return `overlaps ${CONTAINER_BRIDGE}, which GKE keeps for the nodes' own bridge; use another range`;
    }
    const expected = widest === narrowest ? `a /${widest}` : `from /${widest} to /${narrowest}`;
    return prefixOf(block) < widest || prefixOf(block) > narrowest ? `is the wrong size; it must be ${expected}` : undefined;
  };
}

/** Returns the ranges that are well formed. */
export function checkRanges(problems: Problems, props: PrivateGkeClusterProps, neighbours: GkeNeighbour[]): Range[] {
  const formats = { nodeCidr: range(8, 29), podCidr: range(8, 24), serviceCidr: range(16, 28), controlPlaneCidr: range(28, 28) };
  const ranges: Range[] = [];
  for (const [prop, format] of Object.entries(formats)) {
    const block = props[prop as keyof typeof formats];
    if ((prop === 'controlPlaneCidr' && block == null) || !problems.require(prop, block, format)) continue;
    const taken = [
      ...ranges.map((own) => ({ ...own, of: '' })),
      ...neighbours.flatMap((cluster) => cluster.ranges.map((theirs) => ({ ...theirs, of: ` of [${cluster.path}] on the same network` }))),
    ];
    for (const other of taken.filter((candidate) => cidrsOverlap(candidate.block, block!))) {
      problems.add(`${prop} ${show(block)} overlaps ${other.prop} ${show(other.block)}${other.of}; choose ranges that are apart`);
    }
    ranges.push({ prop, block: block! });
  }
  return ranges;
}

/** A range that runs out stops the autoscaler or an upgrade long after the cluster was made. */
export function checkCapacity(problems: Problems, ranges: Range[], pools: GkeNodePool[], zones: number): void {
  const peaks = pools.map(withDefaults).map(({ maxNodes, maxSurge, maxPodsPerNode }) => ({
    nodes: (maxNodes + maxSurge) * zones,
    podsEach: 2 ** Math.ceil(Math.log2(2 * maxPodsPerNode)),
  }));
  const nodes = peaks.reduce((sum, peak) => sum + peak.nodes, 0);
  const ownControlPlaneRange = ranges.some(({ prop }) => prop === 'controlPlaneCidr');
  const needs: Record<string, { addresses: number; lower: string }> = {
    nodeCidr: { addresses: nodes + RESERVED_IN_A_SUBNET + (ownControlPlaneRange ? 0 : 1), lower: 'maxNodes' },
    // The default pool has a /24 in each zone until it is removed.
    podCidr: {
      addresses: Math.max(
        256 * zones,
        peaks.reduce((sum, peak) => sum + peak.nodes * peak.podsEach, 0),
      ),
      lower: 'maxNodes or maxPodsPerNode',
    },
  };
  for (const { prop, block } of ranges) {
    const need = needs[prop];
    if (!need || sizeOf(block) >= need.addresses) continue;
    problems.add(
      `${prop} ${show(block)} has ${sizeOf(block)} addresses, but ${nodes} nodes (maxNodes and maxSurge of each pool, in ${zones} ${zones === 1 ? 'zone' : 'zones'}) need ${need.addresses}; use a /${prefixFor(need.addresses)}, or lower ${need.lower}`,
    );
  }
}

export function checkAuthorizedNetworks(problems: Problems, blocks: string[]): void {
  if (!problems.checkEach('authorizedNetworks', blocks, ipv4)) return;
  if (cidrsCover([...blocks, ...NOT_THE_INTERNET], ['0.0.0.0/0'])) {
    problems.add(`authorizedNetworks ${show(blocks)} add up to the whole internet; list only the networks that need the control plane`);
  }
}

export function arePrivate(blocks: string[]): boolean {
  return cidrsCover(PRIVATE, blocks);
}
