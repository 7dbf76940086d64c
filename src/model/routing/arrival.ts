// Whether a gateway's listeners take a connection for a host.
import { Listener } from './gateways';
import { HostIndex } from '../hosts';

/** How a client connects. */
export interface Connection {
  readonly tls: boolean;
  /** An ALB sends no server name (SNI) to its targets. */
  readonly sendsServerName: boolean;
}

export type Arrival =
  | { readonly is: 'taken'; readonly listeners: readonly Listener[] }
  | { readonly is: 'not opened' }
  | { readonly is: 'wrong protocol' | 'needs server name'; readonly listener: Listener };

/**
 * @param onPort all listeners on the port
 * @param host may be a wildcard, which is taken if any host below it is
 * @returns for a connection that is taken, the listeners whose routes apply, the most specific first
 */
export function arrive(onPort: HostIndex<Listener>, host: string, { tls, sendsServerName }: Connection): Arrival {
  const named = onPort.overlapping(host);
  if (named.length === 0) return { is: 'not opened' };
  const fitting = named.filter(({ usesTls, protocol }) => usesTls === tls || protocol === 'TCP');
  if (fitting.length === 0) return { is: 'wrong protocol', listener: named[0] };
  // Plain servers on a port share one table of routes.
  if (!fitting[0].usesTls) return { is: 'taken', listeners: fitting };

  const chosen = sendsServerName ? fitting[0] : fitting.find((listener) => listener.host === '*');
  if (!chosen) return { is: 'needs server name', listener: fitting[0] };
  return { is: 'taken', listeners: fitting.filter(({ by, server }) => by === chosen.by && server === chosen.server) };
}
