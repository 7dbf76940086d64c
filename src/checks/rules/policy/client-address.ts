// Behind an ALB or a gateway, the peer of a connection is that proxy. The client's address is only in X-Forwarded-For.
import { cidrsOverlap } from '../../../common/cidr';
import { AUTHORIZATION_POLICY, ENVOY_FILTER } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Hop, hopsByWorkload } from '../../../model/hops';
import { AuthorizationPolicy, rulesOf } from '../../../model/mesh/clauses';
import { allConditions } from '../../../model/mesh/conditions';
import { isGateway } from '../../../model/mesh/data-plane';
import { workloadsUnder } from '../../../model/mesh/policies';
import { meshSettings, PROXY_CONFIG_ANNOTATION, proxyConfig } from '../../../model/mesh/settings';
import { backendsAt } from '../../../model/services';
import { Doubt } from '../../../model/verdict';
import { Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';
import { isAddress, isBlock } from '../istio/validator/values';

/** The ranges from which a VPC takes its addresses. An IPv6 address cannot be told from a client's. */
const INTERNAL = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', '198.18.0.0/15', '127.0.0.0/8', '169.254.0.0/16'];

function isPublic(range: string): boolean {
  const block = isAddress(range) ? `${range}/32` : range;
  return !range.includes(':') && isBlock(block) && !INTERNAL.some((internal) => cidrsOverlap(internal, block));
}

function publicRangeIn(snapshot: Snapshot, policy: AuthorizationPolicy, attribute: string): string | undefined {
  const conditions = rulesOf(snapshot, policy).flatMap(allConditions);
  const ranges = conditions.filter((one) => one.attribute === attribute).flatMap(({ values, notValues }) => [...values, ...notValues]);
  return ranges.find(isPublic);
}

/** A network load balancer can keep the client's address. */
function isReachedDirectly(snapshot: Snapshot, workload: Workload): boolean {
  return backendsAt(snapshot, workload).some(({ via }) => via.service.type === 'LoadBalancer');
}

/** The ways to a policy's pods, unless clients may also reach some of them directly. */
function proxiedHops(snapshot: Snapshot, policy: AuthorizationPolicy): Hop[] {
  const workloads = workloadsUnder(snapshot, policy);
  if (workloads.some((workload) => isReachedDirectly(snapshot, workload))) return [];
  return workloads.flatMap((workload) => hopsByWorkload(snapshot).get(workload)?.slice(0, 1) ?? []);
}

function trustsNoProxy(snapshot: Snapshot, { from, to }: Hop): boolean {
  if (from !== 'outside' || !isGateway(to.workload)) return false;
  return !proxyConfig(snapshot, to.workload.annotations).gatewayTopology?.numTrustedProxies;
}

function unseenTrust(snapshot: Snapshot): Doubt | undefined {
  if (snapshot.ofKind(ENVOY_FILTER).length > 0) return { because: 'an EnvoyFilter may tell the gateway which proxies to trust' };
  if (meshSettings(snapshot).controlPlanes.length > 0) return undefined;
  return { because: "istiod's values may set numTrustedProxies; include its release" };
}

function* violationsOf(snapshot: Snapshot, resource: AuthorizationPolicy): Iterable<Violation> {
  const ofPeer = publicRangeIn(snapshot, resource, 'source.ip');
  const hop = ofPeer && proxiedHops(snapshot, resource)[0];
  if (hop) {
    const peer = hop.from === 'outside' ? 'the load balancer' : 'the gateway';
    yield {
      resource,
      problem: `compares ${ofPeer} with the peer of ${cite(hop.to.workload.resource)}, which is ${peer}`,
      remedy: 'use remoteIpBlocks or remote.ip, in a policy on the gateway',
    };
  }

  const ofClient = publicRangeIn(snapshot, resource, 'remote.ip');
  const untrusting = ofClient && proxiedHops(snapshot, resource).find((one) => trustsNoProxy(snapshot, one));
  if (untrusting) {
    yield {
      resource,
      doubt: unseenTrust(snapshot),
      problem: `compares ${ofClient} with the client of ${cite(untrusting.to.workload.resource)}, which takes the load balancer for it`,
      remedy: `set gatewayTopology.numTrustedProxies to 1 in the pods' annotation ${PROXY_CONFIG_ANNOTATION}`,
    };
  }
}

export const clientAddressHidden: Rule = {
  id: 'client-address-hidden',
  severity: 'warning',
  summary:
    "Behind an ALB, a policy that checks the client's public address uses `remoteIpBlocks`, and the gateway trusts the ALB as a proxy.",
  consequence: 'no request would ever be seen to come from that range',
  *check(snapshot) {
    for (const policy of snapshot.ofKind(AUTHORIZATION_POLICY)) {
      if (!policy.spec.targetRef && !policy.spec.targetRefs) yield* violationsOf(snapshot, policy);
    }
  },
};
