/**
 * The candidate that a word was probably meant to be. Case and underscores do not count, and beyond them one character may be
 * added, left out or replaced, or two swapped. A candidate that needs no such change wins, and then the first.
 */
export function nearMatch(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  const all = [...candidates];
  return all.find((candidate) => fold(candidate) === typed) ?? all.find((candidate) => isOneSlipApart(fold(candidate), typed));
}

export function fold(word: string): string {
  return word.toLowerCase().replace(/_/g, '');
}

function isOneSlipApart(one: string, other: string): boolean {
  if (one.length === other.length + 1) return hasOneMore(one, other);
  if (other.length === one.length + 1) return hasOneMore(other, one);
  if (one.length !== other.length) return false;

  const differing = one.split('').flatMap((character, index) => (character === other[index] ? [] : [index]));
  if (differing.length !== 2) return differing.length === 1;
  const [first, second] = differing;
  return one[first] === other[second] && one[second] === other[first];
}

function hasOneMore(longer: string, shorter: string): boolean {
  const extra = longer.split('').findIndex((character, index) => character !== shorter[index]);
  return longer.slice(extra + 1) === shorter.slice(extra);
}
