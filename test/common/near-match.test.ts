import { nearMatch } from '../../src/common/near-match';

test.each([
  ['JWT', 'jwt'],
  ['inboundCIDRs', 'inboundCidrs'],
  ['inbound_cidrs', 'inboundCidrs'],
  ['inbound_CIDR', 'inboundCidrs'],
  ['hosts', 'host'],
  ['ghost', 'host'],
  ['hst', 'host'],
  ['hoot', 'host'],
  ['hots', 'host'],
  ['tosh', 'host'],
  ['port', undefined],
  ['hostess', undefined],
  ['ohts', undefined],
  ['hxsts', undefined],
  ['', undefined],
])('%j is taken for %s', (word, meant) => {
  expect(nearMatch(word, ['jwt', 'inboundCidrs', 'host'])).toBe(meant);
});

test('a difference of case wins over one of a letter', () => {
  expect(nearMatch('Namespaces', ['namespace', 'namespaces'])).toBe('namespaces');
});
