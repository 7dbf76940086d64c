/** A shared symbol, so that two copies of the package know each other's refusals. */
const REFUSAL = Symbol.for('cdk8s-keelson.refusal');

/** An ordinary `Error` that blames the program's input and not Keelson. `listRefusals` prints it without its stack. */
export function refusal(message: string, options?: ErrorOptions): Error {
  return Object.defineProperty(new Error(message, options), REFUSAL, { value: true });
}

export function isRefusal(error: unknown): error is Error {
  return error instanceof Error && REFUSAL in error;
}
