import * as fc from 'fast-check';
import { pattern, subject } from './arbitraries';
import { admissionCheck } from '../../src/checks/guardrail/condition';
import { faultsOf } from '../../src/checks/guardrail/evaluate';
import { Condition as C, Field } from '../../src/guardrails';

const x = Field.path('spec.x');
const isA = C.equalTo(Field.element(), 'a');
const passes = (condition: C, spec: unknown) => !faultsOf(admissionCheck(condition._stated), { spec });

test.each<[string, C, unknown[], unknown[], unknown[]]>([
  ['present', C.present(x), ['', 0, false, [], {}], [undefined, null], []],
  ['empty', C.empty(x), ['', [], {}, { a: null }], ['a', [null], { a: false }], [undefined, null, 0, false]],
  ['equalTo', C.equalTo(x, false), [false], [true], [undefined, null, 'false', 0]],
  ['oneOf', C.oneOf(x, [1, 2.5]), [1, 2.5], [2], [undefined, '1', true, [1]]],
  ['startsWith', C.startsWith(x, 'a'), ['a', 'ab'], ['', 'ba'], [undefined, ['a']]],
  ['endsWith', C.endsWith(x, 'a'), ['ba'], ['ab'], [null, 1]],
  ['matches', C.matches(x, '^a.$'), ['ab', 'a😀', 'a\r'], ['a\n', 'ab\n', '\nab'], [undefined, {}]],
  ['between', C.between(x, 0, 2), [0, 0.5, 2], [-1, 2.1], [undefined, '1']],
  [
    'every',
    C.every(x, isA),
    [[], ['a']],
    [
      ['a', 'b'],
      ['b', null],
    ],
    [undefined, null, {}, 'a', ['a', null]],
  ],
  [
    'some',
    C.some(x, isA),
    [
      ['b', 'a'],
      [1, 'a'],
    ],
    [[], ['b']],
    [undefined, { k: 'a' }, [1]],
  ],
  ['everyKey', C.everyKey(x, isA), [{}, { a: 1, b: null }], [{ b: 'a' }], [undefined, []]],
  ['someValue', C.someValue(x, isA), [{ k: 'a' }], [{}, { a: 'b', c: null }], [undefined, ['a']]],
  ['ifPresent', C.ifPresent(x, C.every(x, isA)), [undefined, null, ['a']], [['b']], ['a']],
])('%s is true, false, or neither', (_, condition, yes, no, neither) => {
  const verdicts = (values: unknown[]) =>
    values.map((value) => [passes(condition, { x: value }), passes(C.negate(condition), { x: value })]);
  expect(verdicts(yes)).toEqual(yes.map(() => [true, false]));
  expect(verdicts(no)).toEqual(no.map(() => [false, true]));
  expect(verdicts(neither)).toEqual(neither.map(() => [false, false]));
});

test('the first present field decides, whatever it holds', () => {
  const condition = C.equalTo(Field.firstPresent([x, Field.path('spec.y')]), 'a');
  expect([undefined, null, 'a', '', 1].map((value) => passes(condition, { x: value, y: 'a' }))).toEqual([true, true, true, false, false]);
});

test('a path finds nothing that a value merely inherits', () => {
  expect([passes(C.present(Field.path('spec.constructor')), {}), passes(C.present(Field.path('spec.length')), [])]).toEqual([false, false]);
});

test('patterns mean what they do in JavaScript, where "." is anything but a line feed', () => {
  fc.assert(
    fc.property(
      pattern,
      subject,
      (source, value) =>
        passes(C.matches(x, source), { x: value }) ===
        new RegExp(
          source.replace(/\\.|\./g, (found) => (found === '.' ? '[^\\n]' : found)),
          'u',
        ).test(value),
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test('a pattern that would backtrack for ever is answered', () => {
  expect(passes(C.matches(x, '^(a+)+$'), { x: `${'a'.repeat(5000)}!` })).toBe(false);
});

test.each([
  ['(?i)^ab$', 'aB', 'ac'],
  ['^a\\sb', 'a b', 'a\u00a0b'],
  ['\\bb', 'a b', 'ab'],
  ['^[[:alpha:]]+?$', 'ab', 'é'],
  ['(?m)^b$', 'a\nb', 'ab'],
  ['\\Q\\p(?i)\\E', '\\p(?i)', 'p'],
  ['\\\\p', '\\p', 'p'],
  ['^[(?i)é]$', 'é', 'I'],
  ['^[(?<n>]$', '<', 'a'],
])('the pattern %j matches %j and not %j', (source, good, bad) => {
  expect([good, bad].map((value) => passes(C.matches(x, source), { x: value }))).toEqual([true, false]);
});

test.each([
  ...['(?=a)', '(?<=a)b', '(a)\\1', '\\u0041', '\\C', '[]', '[^]', 'a**', '(a', 'a)', '[a', 'a\\'].map((source) => [
    source,
    'write a backslash',
  ]),
  ...['a{2,1}', 'a{1001}', '(a{40}){40}'].map((source) => [source, 'put the smaller count first']),
  ...['a(?i)b', '(?i:a)|A', '(?i)a(?-i)b', '(?i-i)a'].map((source) => [source, 'put (?i) at the very start']),
  ['[b-a]', 'put the lower character first'],
  ['(?<n>a)', 'use (...)'],
  ['(?P<n>a)', 'use (...)'],
  ['\\p{L}', 'list the characters'],
  ['[\\PL]', 'list the characters'],
  ['\\x{D83D}', 'write the character itself'],
  ['\\633', 'write the character itself'],
  ['(?i)é', 'list both cases'],
  ['a'.repeat(1001), 'use at most 1000'],
  ['\ud800', 'use whole characters'],
  ['', 'give at least one character'],
])('refuses the pattern %j, and says: %s', (source, remedy) => {
  expect(() => C.matches(x, source)).toThrow('[Condition.matches] pattern');
  expect(() => C.matches(x, source)).toThrow(remedy);
});

test.each<[string, () => unknown]>([
  ['is not a Field', () => C.present('spec.x' as any)],
  ['is not a Condition', () => C.every(x, x as any)],
  ['is not a list with something', () => C.allOf([])],
  ['differs in type', () => C.oneOf(x, ['1', 1])],
  ['is not a string, a number or a boolean', () => C.equalTo(x, {})],
  ['is not a number within', () => C.atMost(x, NaN)],
  ['is less than the minimum', () => C.between(x, 2, 1)],
  ['use Field.label', () => Field.path('metadata.labels.app.kubernetes.io/name')],
  ['Condition.every', () => Field.path('spec.containers.0.image')],
  ['cannot follow firstPresent', () => Field.firstPresent([x, x]).child('a')],
])('says that an argument %s', (message, action) => expect(action).toThrow(message));
