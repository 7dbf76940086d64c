/** The properties of the custom resource. They are all text, because CloudFormation turns everything else into text. */
export interface SyncSpec {
  readonly ClusterName: string;
  readonly Namespace: string;
  readonly Name: string;
  /** The role that the cluster knows, which the function assumes. */
  readonly RoleArn: string;
  /** The source's ARN, or its name if that is all that is known. */
  readonly SecretId: string;
  readonly ResyncMinutes: string;

  /** From the source's keys to the Secret's. With none of the next three, every key is copied. */
  readonly KeyMapping?: Record<string, string>;
  readonly Templates?: Record<string, string>;
  readonly ValueKey?: string;
  /** Set for a database's secret, whose connection details are looked up. */
  readonly Database?: 'true';
  /** Keys of `KeyMapping` that the source may lack. */
  readonly OptionalKeys?: string[];

  readonly Type: string;
  readonly Labels?: Record<string, string>;
  readonly Annotations?: Record<string, string>;
  readonly AdoptExisting?: 'true';
  readonly Rollouts?: { Kind: string; Name: string }[];
}

/** What the schedule sends. */
export interface ResyncEvent {
  readonly resyncMinutes: string;
  /** How many resources the function served when the last deploy ended. Earlier releases leave it out. */
  readonly secretCount?: number;
}

export function targetOf(spec: SyncSpec): string {
  return `${spec.Namespace}/${spec.Name}`;
}

/** What the physical id of every resource that writes this Secret starts with. */
export function idPrefix(spec: SyncSpec): string {
  return `${spec.ClusterName}/${targetOf(spec)}/`;
}
