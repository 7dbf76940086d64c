import * as fc from 'fast-check';

const PIECES =
  String.raw`a b A k s é 😀 . . ^ $ | | * + ? *? +? {2} {1,2} {,2} {0} { } ] - \. \_ \- \d \D \w \W \s \S \b \B \A \z \n \t \f \v \a
  \x41 \xe9 \101 \0 \Qa.\E [a-k] [^a] [^\s] []a] [\d-z] [[:alpha:]] [[:^upper:]] [[:space:]] [[:word:]] [é-😀] [aA] (a|b) (?:a|) (^|b) (a*)
  (?s:.) (?m:^) (?m:$) (?U)`.split(/\s+/);

/** Pieces of RE2's syntax in any order, so some are not valid. */
export const anyPattern = fc
  .tuple(fc.constantFrom('', '', '(?i)', '(?i)', '(?m)', '(?s)', '^'), fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }))
  .map(([start, pieces]) => start + pieces.join(''));

/** With the Kelvin sign and the long s, which are cases of "k" and "s". */
export const patternSubject = fc
  .array(fc.constantFrom(...'aaabbAKks\u212a\u017féÉ😀1_-.]{ \n\n\r\t\v\f\u00a0\u2028'), { maxLength: 4 })
  .map((chars) => chars.join(''));
