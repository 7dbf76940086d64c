/** Yes, no, or `undefined` where the answer depends on something that cannot be seen. */
export type Verdict = boolean | undefined;

export function every<T>(items: Iterable<T>, test: (item: T) => Verdict): Verdict {
  let result: Verdict = true;
  for (const item of items) {
    const verdict = test(item);
    if (verdict === false) return false;
    if (verdict === undefined) result = undefined;
  }
  return result;
}

export function some<T>(items: Iterable<T>, test: (item: T) => Verdict): Verdict {
  return not(every(items, (item) => not(test(item))));
}

export function all(...verdicts: Verdict[]): Verdict {
  return every(verdicts, (verdict) => verdict);
}

export function not(verdict: Verdict): Verdict {
  return verdict === undefined ? undefined : !verdict;
}

/** Why something that looks broken might still work. */
export interface Doubt {
  /** What is not in sight, and what would bring it into sight. It completes "because". */
  readonly because: string;
  /** Set where that is so unlikely to help that the problem is still worth a warning. */
  readonly isSlight?: boolean;
}

export function stronger(one: Doubt | undefined, other: Doubt | undefined): Doubt | undefined {
  if (isSerious(one)) return one;
  return isSerious(other) ? other : (one ?? other);
}

/** Whether a doubt is strong enough to make a verdict unknown. */
export function isSerious(doubt: Doubt | undefined): doubt is Doubt {
  return doubt !== undefined && !doubt.isSlight;
}
