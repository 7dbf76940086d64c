// A call from a pod to something outside the cluster.
import { Branch, Trail } from './trail';
import { Snapshot } from '../../manifest/snapshot';
import { unmetDns, unmetNeeds } from '../../model/needs';
import { connectOutside, knownAddressOf } from '../../model/outside/connect';
import { formOf, HostForm, OutsideTarget } from '../../model/outside/host';
import { hostOf, HttpRequest, portOf } from '../../model/request';
import { Workload } from '../../model/workloads';

const TRAFFIC: Record<string, OutsideTarget['traffic']> = { https: 'tls', http: 'http', tcp: 'tcp' };

const ASSUMPTIONS: Record<HostForm, string> = {
  address: 'is taken to be outside the cluster',
  public: 'is not a Service, and is taken to have a public address',
  private: 'is not a Service, and is taken to have a private address',
  managed: 'is not a Service, and may have a private or a public address',
};

export function outOfCluster(snapshot: Snapshot, start: Trail, from: Workload, request: HttpRequest): Branch[] {
  const host = hostOf(request).replace(/^\[|[\].]$/g, '');
  const port = portOf(request);
  const form = formOf(host);
  const unneeded = form === 'address' ? unmetDns(snapshot, from)?.what : undefined;
  const unmet = unmetNeeds(snapshot, from).find(({ what }) => what !== unneeded);
  if (unmet) return start.deny('network', `the caller cannot reach ${unmet.what}`, ...unmet.gate.by).end();

  const address = knownAddressOf(from, host);
  return start
    .pass('outside', address ? `${host} is ${address}` : `${host} ${ASSUMPTIONS[form]}`, from.resource)
    .through(connectOutside(snapshot, from, { host, port, traffic: TRAFFIC[request.scheme] }))
    .arrive('outside', `the connection leaves the cluster for ${host}:${port}`, from.resource)
    .end();
}
