import * as fc from 'fast-check';
import { escapeRegex, hasNamedGroup, matchesWhole, occursIn, regexProblem, replaceMatches } from '../../src/common/re2';

test.each([
  ['a', 'ab', false, true],
  ['a|ab', 'ab', true, true],
  ['a$', 'a\n', false, false],
  ['.', '😀', true, true],
  ['.', '\r', true, true],
  ['.', '\n', false, false],
  ['', '', true, true],
])('%j on %j matches whole: %s, and in part: %s', (pattern, text, whole, part) => {
  expect([matchesWhole(pattern, text), occursIn(pattern, text)]).toEqual([whole, part]);
});

test.each([
  ['(a', 'missing closing )'],
  ['(?=a)', 'invalid or unsupported Perl syntax'],
  ['(a)\\1', 'invalid escape sequence'],
  ['a{1001}', 'invalid repeat count'],
])('%j is refused: %s', (pattern, problem) => {
  expect(regexProblem(pattern)!.slice(0, problem.length)).toBe(problem);
  expect(() => matchesWhole(pattern, 'a')).toThrow(problem);
});

test('a valid pattern has no problem, and tells whether it names a group', () => {
  expect(regexProblem('(?i)\\pL+')).toBeUndefined();
  expect(['(?P<n>a)', '(a)'].map(hasNamedGroup)).toEqual([true, false]);
});

test.each([
  // An empty match counts everywhere but at the end of the match before it.
  ['b*', 'b', 'x', 'x'],
  ['b*', 'aaa', 'x', 'xaxaxax'],
  ['b*', 'abbc', 'x', 'xaxcx'],
  ['.*', 'abc', 'x', 'x'],
  ['', '', 'x', 'x'],
  ['', 'é😀', 'x', 'xéx😀x'],
  ['^', 'aa', 'x', 'xaa'],
  ['$', 'aa', 'x', 'aax'],
  ['a|$', 'ba', 'x', 'bx'],
  ['^a', 'aaa', 'x', 'xaa'],
  ['a', 'bcd', 'x', 'bcd'],
  ['^/(\\w+)/(.*)$', '/a/b/c', '/\\2/\\1', '/b/c/a'],
  ['(a)|(b)', 'ab', '[\\2\\0]', '[a][bb]'],
  ['(a)', 'a', '\\10 $1 $&', 'a0 $1 $&'],
  ['(a)', 'a', '\\\\1', '\\1'],
])('replacing %j in %j by %j gives %j', (pattern, text, replacement, expected) => {
  expect(replaceMatches(pattern, text, replacement)).toBe(expected);
});

test('an escaped text matches itself and no other', () => {
  const text = fc.array(fc.constantFrom(...'a1,-\\^$.*+?()[]{}|\n😀'), { maxLength: 4 }).map((chars) => chars.join(''));
  fc.assert(
    fc.property(
      text,
      text,
      (one, other) => matchesWhole(escapeRegex(one), one) && matchesWhole(escapeRegex(one), other) === (one === other),
    ),
    { seed: 1, numRuns: 500 },
  );
});
