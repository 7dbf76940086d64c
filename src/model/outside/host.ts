// Where a host outside the cluster is. Manifests do not tell the address of a name, so its form has to do.
import { cidrsCover, cidrsOverlap, parsesAsCidr, PRIVATE_RANGES } from '../../common/cidr';
import { Verdict } from '../verdict';

/** Something outside the cluster that pods dial. */
export interface OutsideTarget {
  /** In lower case: a name, or an address without brackets. */
  readonly host: string;
  /** Absent where it is not known. */
  readonly port?: number;
  /** What the client sends first. `tcp` is neither TLS nor HTTP, and `any` may be either. */
  readonly traffic: 'tls' | 'http' | 'tcp' | 'any';
}

export interface Block {
  readonly cidr?: string;
  readonly except?: readonly string[];
}

/** A `private` name has an address of a VPC, a `public` one is taken to be on the internet, and a `managed` server may be in either. */
export type HostForm = 'address' | 'private' | 'managed' | 'public';

const PRIVATE_NAME = /\.(internal|local|lan|corp)$|\.(cache|memorydb\.[\w-]+|vpce)\.amazonaws\.com$|^(internal|vpc)-.*\.amazonaws\.com$/;
const MANAGED_NAME =
  /\.(rds|docdb|docdb-elastic|neptune|redshift|redshift-serverless|(kafka|kafka-serverless|mq)\.[\w-]+)\.amazonaws\.com$/;

export const METADATA_ADDRESS = '169.254.169.254';
export const POD_IDENTITY_ADDRESS = '169.254.170.23';

const EVERY_ADDRESS = ['0.0.0.0/0'];
/** Each node has these for its own services, such as the Pod Identity agent. */
const NODE_RANGES = ['169.254.0.0/16', 'fd00:ec2::/32', 'fe80::/10'];
const VPC_RANGES = PRIVATE_RANGES.ipv4.filter((range) => !NODE_RANGES.includes(range));
const NOT_PUBLIC = [...PRIVATE_RANGES.ipv4, '0.0.0.0/8', '127.0.0.0/8', '224.0.0.0/3'];

/** A block as it is, or the block of one address. */
export function blockOf(address: string): string {
  if (address.includes('/')) return address;
  return `${address}/${address.includes(':') ? 128 : 32}`;
}

export function formOf(host: string): HostForm {
  if (/^[\d.]+$|:/.test(host) && parsesAsCidr(blockOf(host))) return 'address';
  if (PRIVATE_NAME.test(host)) return 'private';
  return MANAGED_NAME.test(host) ? 'managed' : 'public';
}

/** Not the load balancers, instances and applications that AWS's customers have under the same domain. */
export function isAwsApi(host: string): boolean {
  return /\.(amazonaws\.com|api\.aws)$/.test(host) && !/\.(elb|compute(-1)?|execute-api)\./.test(host) && formOf(host) === 'public';
}

export function isOnNode(host: string): boolean {
  return formOf(host) === 'address' && cidrsCover(NODE_RANGES, [blockOf(host)]);
}

/** Whether a host is in a block. A name may be in any block that could have been written for it, even a public name in a private one. */
export function blockHolds({ cidr = '', except = [] }: Block, host: string): Verdict {
  if (![cidr, ...except].every(parsesAsCidr)) return undefined;
  const form = formOf(host);
  if (form === 'address') return cidrsCover([cidr], [blockOf(host)]) && !cidrsCover(except, [blockOf(host)]);
  if (cidrsCover(NODE_RANGES, [cidr])) return false;

  const harmless = form === 'public' ? NOT_PUBLIC : NODE_RANGES;
  if (cidrsCover([cidr], EVERY_ADDRESS) && cidrsCover(harmless, except)) return true;
  if (form !== 'private') return undefined;
  const hasPartOf = (range: string) => cidrsOverlap(cidr, range) && !cidrsCover(except, [range]);
  return [...VPC_RANGES, 'fc00::/7'].some(hasPartOf) ? undefined : false;
}
