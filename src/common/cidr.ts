import * as ipaddr from 'ipaddr.js';
import { Format } from './problems';

/** A range of addresses, both ends included. IPv6 ranges are shifted above every IPv4 one, so the two never meet. */
interface Range {
  readonly first: bigint;
  readonly last: bigint;
}

function rangeOf(block: string): Range {
  const [address, prefix] = ipaddr.parseCIDR(block);
  const bytes = address.toByteArray();
  const size = 2n ** BigInt(bytes.length * 8 - prefix);
  const value = bytes.reduce((sum, byte) => sum * 256n + BigInt(byte), 0n) + (address.kind() === 'ipv6' ? 2n ** 128n : 0n);
  const first = value - (value % size);
  return { first, last: first + size - 1n };
}

/** Whether a text is a block, with or without host bits. */
export function parsesAsCidr(text: string): boolean {
  // The library also takes octal and short forms, which AWS and Kubernetes read differently or not at all.
  return ipaddr.IPv4.isValidCIDRFourPartDecimal(text) || (ipaddr.IPv6.isValidCIDR(text) && !text.includes('%'));
}

export const cidr: Format = (value) => {
  if (typeof value !== 'string' || !parsesAsCidr(value)) return 'is not a CIDR block such as 10.0.0.0/16';
  const [address, prefix] = ipaddr.parseCIDR(value);
  const network = (address.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6).networkAddressFromCIDR(value).toString();
  return network === address.toString() ? undefined : `has host bits set; write ${network}/${prefix}`;
};

/** Whether every address in `inner` is also in `outer`, even if only several of its blocks together hold it. */
export function cidrsCover(outer: readonly string[], inner: readonly string[]): boolean {
  const ranges = outer.map(rangeOf).sort((a, b) => (a.first < b.first ? -1 : 1));
  return inner.map(rangeOf).every(({ first, last }) => {
    let next = first;
    for (const range of ranges) {
      if (range.first <= next && range.last >= next) next = range.last + 1n;
    }
    return next > last;
  });
}

/** Whether two blocks have an address in common. */
export function cidrsOverlap(one: string, other: string): boolean {
  const [a, b] = [rangeOf(one), rangeOf(other)];
  return a.first <= b.last && b.first <= a.last;
}

/** Addresses that are not on the internet: those of VPCs and clusters, and of each node's own services, such as instance metadata. */
export const PRIVATE_RANGES = {
  ipv4: ['10.0.0.0/8', '100.64.0.0/10', '169.254.0.0/16', '172.16.0.0/12', '192.168.0.0/16'],
  ipv6: ['fc00::/7', 'fe80::/10'],
} as const;

/** The EKS Pod Identity agent, which listens on each node. */
export const POD_IDENTITY_AGENT = ['169.254.170.23/32', 'fd00:ec2::23/128'];
