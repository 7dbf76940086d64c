import { nearMatch } from '../../src/common/near-match';
import { NearNames } from '../../src/common/near-names';

/** Every word of these letters, up to a length. */
function words(letters: string, length: number): string[] {
  if (length === 0) return [''];
  return ['', ...words(letters, length - 1).flatMap((rest) => [...letters].map((letter) => letter + rest))];
}

test('the index finds a name exactly where comparing the two does', () => {
  const all = words('aAbc_', 2);
  const differing = all.flatMap((name) => {
    const index = new NearNames([name]);
    return all.filter((word) => index.nearTo(word) !== nearMatch(word, [name])).map((word) => [word, name]);
  });
  expect(differing).toEqual([]);
});

test.each(['atlas', 'altas', 'atlass', 'atls', 'atlos'])('%s is near atlas', (word) => {
  expect(new NearNames(['globe', 'atlas']).nearTo(word)).toBe('atlas');
});

test('a name that differs only in case beats one that is a slip away', () => {
  expect(new NearNames(['webs', 'Web']).nearTo('web')).toBe('Web');
});
