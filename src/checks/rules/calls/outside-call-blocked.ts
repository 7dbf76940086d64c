import { allowPeersRemedy } from './allow-to';
import { groupBy } from '../../../common/objects';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { placeOf } from '../../../model/addresses';
import { atCaller, doubtAbout } from '../../../model/attempts';
import { isClosed } from '../../../model/connect';
import { Gate } from '../../../model/gate';
import { DEFAULT_DENY } from '../../../model/network';
import { OutsideCall, outsideCalls } from '../../../model/outside/calls';
import { connectOutside, knownAddressOf } from '../../../model/outside/connect';
import { blockOf, formOf, isAwsApi, METADATA_ADDRESS, POD_IDENTITY_ADDRESS } from '../../../model/outside/host';
import { Rule, Violation } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

interface Judged extends OutsideCall {
  readonly closed: readonly Gate[];
}

function judged(snapshot: Snapshot, call: OutsideCall): Judged {
  const { from } = call.address;
  const closed = connectOutside(snapshot, from, call.to).filter(isClosed);
  return { ...call, closed: closed.map((gate) => (gate.layer === 'network' ? atCaller(snapshot, from, gate) : gate)) };
}

function lineFor({ address: { from }, to }: OutsideCall): string {
  const host = knownAddressOf(from, to.host) ?? to.host;
  const form = formOf(host);
  const port = to.port ?? '<port>';
  const allow = (peer: string) => allowPeersRemedy(from, [peer]);
  if (host === METADATA_ADDRESS) return 'give the pods an identity of their own, with a PodRole and Peer.aws(), or gkeWorkloadIdentity';
  if (host === POD_IDENTITY_ADDRESS || (isAwsApi(host) && port === 443)) return allow('aws()');
  if (form === 'address') return allow(`cidr('${blockOf(host)}', ${port})`);
  if (form === 'public' && to.traffic === 'tls') return allow(port === 443 ? `host('${host}')` : `host('${host}', ${port})`);
  if (form === 'public' && to.traffic === 'http' && port === 80) return `call it over https, and ${allow(`host('${host}')`)}`;
  const range = form === 'public' ? 'holds its addresses' : 'is that of its subnets or its VPC, such as 10.0.0.0/16';
  return `${allow(`cidr('<range>', ${port})`)}, and the range ${range}`;
}

function violationOf(call: Judged): Violation {
  const { address, to, closed } = call;
  const { resource } = address.from;
  const network = closed.find(({ layer }) => layer === 'network');
  const [refuser] = (network ?? closed[0]).by;
  const plain = closed.map(({ remedy }) => remedy).join(', and ');
  // `allowTo` writes a NetworkPolicy only in a namespace that Keelson closed.
  let remedy = network && !network.by.some(({ name }) => name === DEFAULT_DENY) ? plain : lineFor(call);
  if ('file' in resource.origin) remedy = `${lineFor(call)}; or, in plain policies, ${plain}`;

  const dialled = to.port === undefined ? to.host : `${to.host}:${to.port}`;
  return {
    resource,
    doubt: doubtAbout(closed),
    problem: `has the outside address ${dialled} in ${placeOf(address)}, but ${refuser ? cite(refuser) : "the mesh's REGISTRY_ONLY mode"} refuses that call`,
    remedy,
  };
}

export const outsideCallBlocked: Rule = {
  id: 'outside-call-blocked',
  severity: 'warning',
  summary: 'If a workload is configured with an address outside the cluster, its NetworkPolicies and its sidecar allow that call.',
  consequence: 'its calls would fail',
  *check(snapshot) {
    const calls = outsideCalls(snapshot).map((call) => judged(snapshot, call));
    const alternatives = groupBy(calls, (call) => call.address.sharedAs ?? call);
    const refused = [...alternatives.values()].filter((sharing) => sharing.every(({ closed }) => closed.length > 0)).flat();
    if (refused.length === 0) return;

    const byCaller = groupBy(refused, ({ address }) => address.from);
    for (const caller of authoredWorkloads(snapshot)) yield* (byCaller.get(caller) ?? []).map(violationOf);
  },
};
