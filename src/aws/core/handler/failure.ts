/** An error whose message was written here, names a cause and a remedy, and holds no secret value. */
export class Failure extends Error {
  /** @param transient whether the same call may succeed a moment later */
  constructor(
    message: string,
    public readonly transient: boolean = false,
  ) {
    super(message);
  }
}

/** The name of an AWS error, or the code of a network error. The wake proxy bundles this, so a change replaces appliances' instances. */
export function codeOf(error: unknown): string {
  const { name, code } = (error ?? {}) as { name?: string; code?: unknown };
  return (name === 'Error' || name === undefined) && typeof code === 'string' ? code : (name ?? 'Error');
}

/** Like `codeOf`, but it looks into the `AggregateError` that Node throws when every address of a host has failed. */
export function rootCodeOf(error: unknown): string {
  if (codeOf(error) !== 'AggregateError') return codeOf(error);
  const { code, errors } = error as { code?: string; errors?: unknown[] };
  return code ?? rootCodeOf(errors?.[0]);
}

/** What may be logged of an error. Any message but our own could quote a secret, as those of `JSON.parse` do. */
export function reasonOf(error: unknown): string {
  return error instanceof Failure ? error.message : `unexpected ${rootCodeOf(error)}`;
}

export function isDenied(error: unknown): boolean {
  return /AccessDenied|Unauthorized/.test(codeOf(error));
}

/** Throttling, a server's fault, a broken connection, or a denial, since a new IAM policy takes a while to count. */
export function isTransient(error: unknown): boolean {
  if (error instanceof Failure) return error.transient;
  const status = (error as { $metadata?: { httpStatusCode?: number } })?.$metadata?.httpStatusCode ?? 0;
  return (
    status === 429 ||
    status >= 500 ||
    isDenied(error) ||
    /Throttl|LimitExceeded|ThroughputExceeded|Timeout|^E[A-Z_]+$/.test(rootCodeOf(error))
  );
}
