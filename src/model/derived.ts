import { Memo } from '../common/memoize';
import { Snapshot } from '../manifest/snapshot';

/** Makes a function of a snapshot work out each answer once, however many rules ask. Arguments are compared by identity. */
export function derived<A extends unknown[], R>(compute: (snapshot: Snapshot, ...args: A) => R): (snapshot: Snapshot, ...args: A) => R {
  const answers = new WeakMap<Snapshot, Memo<R>>();
  return (snapshot, ...args) => {
    let root = answers.get(snapshot);
    if (!root) {
      root = new Memo();
      answers.set(snapshot, root);
    }
    const memo = root.at(args);
    return memo.isKnown ? memo.result! : memo.keep(compute(snapshot, ...args));
  };
}
