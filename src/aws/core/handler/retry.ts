import { setTimeout as sleep } from 'timers/promises';
import { codeOf, Failure, isDenied, isTransient, rootCodeOf } from './failure';

/** Settings for every SDK client: `Retrier` does the retrying, and a call that hangs must not use up the invocation. */
export const CLIENT_SETTINGS = {
  maxAttempts: 1,
  requestHandler: { connectionTimeout: 5_000, requestTimeout: 10_000, throwOnRequestTimeout: true },
};

/** Retries transient errors until one deadline, which all the calls of an invocation share. */
export class Retrier {
  private readonly deadline: number;

  /** The function's `RETRY_SECONDS` variable overrides the default. */
  constructor(public readonly seconds: number = Number(process.env.RETRY_SECONDS ?? 90)) {
    this.deadline = Date.now() + seconds * 1000;
  }

  public async run<T>(action: () => Promise<T>): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await action();
      } catch (error) {
        const pause = Math.min(200 * 2 ** attempt, 5_000) * (0.5 + Math.random() / 2);
        // A long invocation may be past its deadline before this call began; it still gets a second try.
        if (!isTransient(error) || (attempt > 0 && Date.now() + pause > this.deadline)) throw error;
        await sleep(pause);
      }
    }
  }

  /**
   * Runs an AWS call, and turns its last error into a `Failure`.
   *
   * @param doing completes "could not"
   * @param remedies advice by error code; `denied` stands for every kind of denial
   */
  public async aws<T>(doing: string, action: () => Promise<T>, remedies: Record<string, string> = {}): Promise<T> {
    try {
      return await this.run(action);
    } catch (error) {
      if (error instanceof Failure) throw error;
      const remedy = remedies[isDenied(error) ? 'denied' : codeOf(error)];
      throw new Failure(`could not ${doing}: ${rootCodeOf(error)}${remedy ? `; ${remedy}` : ''}`);
    }
  }
}

/** Turns the errors with these codes into `undefined`. */
export async function unless<T>(codes: string[], call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (codes.includes(codeOf(error))) return undefined;
    throw error;
  }
}
