import { groupBy } from '../../../common/objects';
import { cite, identityOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { backendsOfGateway, Gateway, gateways, gatewayWorkloads, Listener, podsTextOf } from '../../../model/routing/gateways';
import { Rule, Violation } from '../../rule';

/** Servers that use TLS share a port by server name, and those for plain HTTP by host. */
function familyOf({ usesTls, protocol }: Listener): string {
  if (usesTls) return 'TLS';
  return /^(HTTP|GRPC)/.test(protocol) ? 'plain HTTP' : 'plain TCP';
}

/** It completes "which". */
function alsoOpens(first: Listener, later: Listener): string {
  return first.by === later.by ? 'it also opens' : `${cite(first.by)} opens`;
}

function* clashingProtocols(listeners: readonly Listener[]): Iterable<Violation> {
  const [first] = listeners;
  for (const listener of listeners) {
    if (familyOf(listener) === familyOf(first)) continue;
    yield {
      resource: listener.by,
      problem: `opens port ${listener.port} for ${familyOf(listener)}, which ${alsoOpens(first, listener)} for ${familyOf(first)}`,
      remedy: 'give each protocol its own port, since at most one of them is served',
    };
  }
}

/** Only plain HTTP listeners for one host are merged. `duplicate-host` and `gateway-api-refuses` report the pairs that are passed over here. */
function* repeatedHosts(listeners: readonly Listener[]): Iterable<Violation> {
  const unmerged = listeners.filter((listener) => familyOf(listener) !== 'plain HTTP');
  for (const [first, ...others] of groupBy(unmerged, (listener) => `${familyOf(listener)} ${listener.host}`).values()) {
    for (const listener of others) {
      const { by, port, host, protocol, admission } = listener;
      if (!admission && !first.admission) continue;
      if (identityOf(by) === identityOf(first.by) && protocol === first.protocol) continue;
      yield {
        resource: by,
        problem: `opens ${host} on port ${port} for ${protocol}, which ${alsoOpens(first, listener)} for ${first.protocol}`,
        remedy: 'give each its own hostname or port, since at most one of them is served',
      };
    }
  }
}

/** A browser sends the requests for every host of a certificate over one connection, which reaches only one server's routes. */
function* sharedCertificates(listeners: readonly Listener[]): Iterable<Violation> {
  const serving = listeners.filter(({ certificate, readsHttp, usesTls }) => certificate && readsHttp && usesTls);
  for (const [certificate, [first, ...others]] of groupBy(serving, (listener) => listener.certificate)) {
    for (const { by, host } of others) {
      if (by === first.by || host === first.host) continue;
      yield {
        resource: by,
        problem: `serves the certificate ${certificate}, as does ${cite(first.by)} for other hosts`,
        remedy: 'list all those hosts in one server, since browsers reuse the connection to one for the others and get 404',
      };
    }
  }
}

/** A listener of the Gateway API may also be for UDP, or for a protocol that only its controller knows. */
function isOnTcp({ admission, readsHttp, usesTls, protocol }: Listener): boolean {
  return !admission || readsHttp || usesTls || protocol === 'TCP';
}

/** Listeners with the same text share a socket, whether their Gateways find the pods by labels or by a Service. */
function socketOf(snapshot: Snapshot, gateway: Gateway, { address, port }: Listener): string {
  const [workload] = gatewayWorkloads(snapshot, gateway);
  if (!workload) return `${podsTextOf(gateway)} ${address} ${port}`;
  const bound = backendsOfGateway(snapshot, gateway).find(({ via }) => via.port.number === port);
  return `${identityOf(workload.resource)} ${address} ${bound?.port ?? port}`;
}

export const conflictingServers: Rule = {
  id: 'conflicting-servers',
  severity: 'warning',
  summary:
    'The servers and listeners on one port of the same pods agree on the protocol, and no two have one host for TLS. No two Gateways there share a certificate.',
  consequence: 'some requests would miss their server',
  *check(snapshot) {
    const opened = gateways(snapshot).flatMap((gateway) =>
      gateway.listeners.items.filter(isOnTcp).map((listener) => ({ gateway, listener })),
    );
    for (const sharing of groupBy(opened, ({ gateway, listener }) => socketOf(snapshot, gateway, listener)).values()) {
      const listeners = sharing.map(({ listener }) => listener);
      yield* clashingProtocols(listeners);
      yield* repeatedHosts(listeners);
      yield* sharedCertificates(listeners);
    }
  },
};
