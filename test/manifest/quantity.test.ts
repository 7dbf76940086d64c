import { parseQuantity } from '../../src/manifest/quantity';

test.each([
  ['100m', 0.1],
  ['1100m', 1.1],
  ['1.5Gi', 1.5 * 2 ** 30],
  ['2E', 2e18],
  ['2E3', 2000],
  ['-.5k', -500],
  [3, 3],
])('%s is %d', (quantity, value) => expect(parseQuantity(quantity)).toBe(value));

test.each(['', '1K', '1gi', '1 Gi', '512MB', '1,5', '1e3Mi', true, null])('%j is no quantity', (value) => {
  expect(parseQuantity(value)).toBeUndefined();
});
