import { memoize } from '../common/memoize';
import { Snapshot } from '../manifest/snapshot';

/** Makes a function of a snapshot work out each answer once, however many rules ask. Arguments are compared by identity. */
export function derived<A extends unknown[], R>(compute: (snapshot: Snapshot, ...args: A) => R): (snapshot: Snapshot, ...args: A) => R {
  const answers = new WeakMap<Snapshot, (...args: A) => R>();
  return (snapshot, ...args) => {
    let answer = answers.get(snapshot);
    if (!answer) {
      answer = memoize((...given: A) => compute(snapshot, ...given));
      answers.set(snapshot, answer);
    }
    return answer(...args);
  };
}
