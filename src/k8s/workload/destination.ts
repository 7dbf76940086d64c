/** What a `Peer` stands for. */
export type Destination = ServiceDestination | OutsideDestination;

export interface ServiceDestination {
  readonly type: 'service';
  readonly namespace: string;
  readonly name: string;
  /** Absent for all its ports. */
  readonly port?: number;
}

export type OutsideDestination =
  | { readonly type: 'hosts'; readonly hosts: readonly string[]; readonly port: number }
  | { readonly type: 'ranges'; readonly cidrs: readonly string[]; readonly port: number };
