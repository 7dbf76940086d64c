/** Results by their lists of arguments, which are compared by identity. Each level of the tree stands for one argument. */
export class Memo<R> {
  public isKnown = false;
  public result?: R;
  private next?: Map<unknown, Memo<R>>;

  /** The place for the result of these arguments. */
  public at(args: readonly unknown[]): Memo<R> {
    let memo: Memo<R> = this;
    for (let index = 0; index < args.length; index++) memo = memo.after(args[index]);
    return memo;
  }

  public keep(result: R): R {
    this.isKnown = true;
    this.result = result;
    return result;
  }

  private after(argument: unknown): Memo<R> {
    this.next ??= new Map();
    const known = this.next.get(argument);
    if (known) return known;
    const added = new Memo<R>();
    this.next.set(argument, added);
    return added;
  }
}

/** Computes once for each list of arguments, compared by identity. Keep it no longer than what it reads stays unchanged. */
export function memoize<A extends unknown[], R>(compute: (...args: A) => R): (...args: A) => R {
  const root = new Memo<R>();
  return (...args) => {
    const memo = root.at(args);
    return memo.isKnown ? memo.result! : memo.keep(compute(...args));
  };
}
