// Node.js aborts when its heap is full, and nothing can catch that. So input that might fill it is refused first.
import { getHeapStatistics } from 'v8';

/** The heap in GiB, rounded down to a power of two, so that machines which differ a little refuse the same. */
const HEAP = 2 ** Math.floor(Math.log2(getHeapStatistics().heap_size_limit / 2 ** 30));

export const MEMORY_LIMITS = {
  /** Of one text, each of which the parser may turn into 400 bytes. */
  entries: 1_500_000 * HEAP,
  // Of all the manifests of one platform.
  characters: 64 * 2 ** 20 * HEAP,
  values: 2_000_000 * HEAP,
  objects: 60_000 * HEAP,
  /** Also the fields that depart from their schemas. */
  findings: 100_000 * HEAP,
};

/** Ends the remedy for each of those limits. */
export const MORE_MEMORY = `or give Node.js more memory with NODE_OPTIONS=--max-old-space-size=${HEAP * 2048}`;
