import { setTimeout as sleep } from 'timers/promises';

/** A probe that starts processes would otherwise take most of a core from the program that it waits for. */
function pauseAfter(probeMs: number): number {
  return Math.min(50 + 4 * probeMs, 400);
}

/** Polls until `probe` returns something truthy, and returns that. An error from the probe ends the wait. */
export async function waitUntil<T>(what: string, probe: () => T | Promise<T>, timeoutMs = 60_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  do {
    const start = Date.now();
    const result = await probe();
    if (result) return result;
    await sleep(pauseAfter(Date.now() - start));
  } while (Date.now() < deadline);
  throw new Error(`waited ${timeoutMs} ms in vain until ${what}`);
}
