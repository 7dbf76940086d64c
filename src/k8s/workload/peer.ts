import type { Destination } from './destination';
import { cidr as cidrFormat, POD_IDENTITY_AGENT } from '../../common/cidr';
import { boolean, port as portFormat, struct } from '../../common/formats';
import { dnsLabel, host as hostFormat, serviceName } from '../../common/names';
import { Format, Problems } from '../../common/problems';
import { madeIn, Slip, slipsInOptions } from '../../common/slips';

/** The domains of AWS's APIs, and of their dual-stack endpoints. */
const AWS_HOSTS = ['*.amazonaws.com', '*.api.aws'];

/** Options for `Peer.aws`. */
export interface AwsPeerOptions {
  /**
   * Whether the cluster refuses the workload's pods until Pod Identity or IRSA gives them a role. Needs Kubernetes 1.30.
   *
   * Turn it off for a workload that brings its own keys, needs no credentials, or does not run on EKS.
   *
   * @default true
   */
  readonly waitForRole?: boolean;
}

/** Something that a workload calls. Pass it to `MeshedWorkload.allowTo`. */
export class Peer {
  /**
   * A Service in the cluster.
   *
   * @param namespace the namespace of the Service
   * @param name the name of the Service
   * @param port a port of the Service, not of the container behind it. Without it, all its ports
   */
  public static service(namespace: string, name: string, port?: number): Peer {
    const problems = new Problems('Peer.service');
    problems.require('namespace', namespace, dnsLabel);
    problems.require('name', name, serviceName);
    problems.check('port', port, portFormat);
    problems.throwIfAny();
    return new Peer([{ type: 'service', namespace, name, port: port ?? undefined }]);
  }

  /**
   * A host on the internet that is called over TLS. For one with a private address, or for a database, use `cidr`.
   *
   * A NetworkPolicy knows no names, so it opens the port to every public address, and the sidecar then refuses the hosts that are not
   * listed. That catches accidents, but does not stop a hostile pod. In ambient mode nothing refuses other hosts, so you must
   * acknowledge `outside-hosts-not-enforced`.
   *
   * @param host such as `api.stripe.com` or `*.stripe.com`
   * @param port 443, if left out
   */
  public static host(host: string, port?: number): Peer {
    const problems = new Problems('Peer.host');
    problems.require('host', host, outsideHost);
    problems.check('port', port, (value) => portFormat(value) ?? (value === 80 ? 'is not for TLS; use Peer.cidr' : undefined));
    problems.throwIfAny();
    return new Peer([{ type: 'hosts', hosts: [host], port: port ?? 443 }]);
  }

  /**
   * One TCP port in a range of addresses outside the cluster, such as the subnets of a database or a cache.
   *
   * @param cidr such as `10.0.0.0/16`
   * @param port such as 5432
   */
  public static cidr(cidr: string, port: number): Peer {
    const problems = new Problems('Peer.cidr');
    problems.require('cidr', cidr, cidrFormat);
    problems.require('port', port, portFormat);
    problems.throwIfAny();
    return new Peer([{ type: 'ranges', cidrs: [cidr], port }]);
  }

  /**
   * AWS's public APIs, and the Pod Identity agent that gives a pod its credentials.
   *
   * That includes every account's buckets. An interface endpoint has a private address, so it needs `Peer.cidr` with port 443 too.
   *
   * The workload's pods are refused until their ServiceAccount has an IAM role, because a pod that started earlier would keep using the node's role.
   */
  public static aws(options?: AwsPeerOptions): Peer {
    const slips = madeIn('Peer.aws', slipsInOptions('Peer.aws', 'k8s.AwsPeerOptions', options));
    const problems = new Problems('Peer.aws');
    problems.check('options', options, struct);
    problems.check('waitForRole', options?.waitForRole, boolean);
    problems.throwIfAny();
    const destinations: Destination[] = [
      { type: 'hosts', hosts: AWS_HOSTS, port: 443 },
      { type: 'ranges', cidrs: POD_IDENTITY_AGENT, port: 80 },
    ];
    return new Peer(destinations, options?.waitForRole ?? true, slips);
  }

  /** @internal */
  public readonly _destinations: readonly Destination[];

  /** @internal */
  public readonly _needsRole: boolean;

  /** @internal */
  public readonly _slips: readonly Slip[];

  private constructor(destinations: readonly Destination[], needsRole: boolean = false, slips: readonly Slip[] = []) {
    this._destinations = destinations;
    this._needsRole = needsRole;
    this._slips = slips;
  }
}

const outsideHost: Format = (value) => {
  if (typeof value !== 'string') return 'is not a string';
  if (/^[\d.]+$/.test(value)) return `is an address; write Peer.cidr('${value}/32', port)`;
  if (/\.svc(\.cluster\.local)?$|\.cluster\.local$/.test(value)) return 'is in the cluster; use Peer.service';
  if (/\.(rds|cache|docdb)\.amazonaws\.com$/.test(value)) return 'is a database or a cache with a private address; use Peer.cidr';
  if (/^[\w-]+$/.test(value)) return 'has no domain; for a Service, use Peer.service';
  return hostFormat(value);
};
