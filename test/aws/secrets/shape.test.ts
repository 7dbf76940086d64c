import fc from 'fast-check';
import { parseFields } from '../../../src/aws/secrets/handler/shape';

const fieldsOf = (value: string) => Object.fromEntries(parseFields({ arn: 'arn', versionId: '1', createdAt: 0, value }));

test.each(['12345678901234567890', '1.10', '-0', '1E+400', '0.1e-7'])('%s stays as it was written, at any depth', (number) => {
  const nested = `{"a":[${number},{"b":${number}}],"text":"1.10 \\" 2.0"}`;
  expect(fieldsOf(`{"top": ${number}, "nested": ${nested}}`)).toEqual({ top: number, nested });
});

// Any other text would change Secrets, and roll their workloads, at an upgrade.
test('a nested value whose numbers a double holds is what JSON.stringify makes of it', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const text = JSON.stringify({ field: { z: 1, 2: value, 1: true } }, null, 2).replaceAll('z', '\\u007a');
      expect(fieldsOf(text)).toEqual({ field: JSON.stringify(JSON.parse(text).field) });
    }),
    { seed: 1, numRuns: 300 },
  );
});
