const WORDS = new Map<string, boolean | null | number>([
  ...'y Y yes Yes YES true True TRUE on On ON'.split(' ').map((word) => [word, true] as const),
  ...'n N no No NO false False FALSE off Off OFF'.split(' ').map((word) => [word, false] as const),
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
  ...['.nan', '.NaN', '.NAN'].map((word) => [word, NaN] as const),
  ...['.inf', '.Inf', '.INF'].flatMap(
    (word) =>
      [
        [word, Infinity],
        [`+${word}`, Infinity],
        [`-${word}`, -Infinity],
      ] as const,
  ),
]);
const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
/** Such as a port. It needs none of the care that other integers do. */
const SMALL_INTEGER = /^[1-9]\d{0,8}$/;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/**
 * What unquoted text means to the Go parser in kubectl, Helm and the API server: `y` is true and `0644` is 420, but a
 * date and `1:20` are strings. An integer that a number would round is a bigint.
 */
export function plainScalar(text: string): string | number | bigint | boolean | null {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  if (SMALL_INTEGER.test(text)) return Number(text);
  const digits = text.startsWith('.') ? text.replace(/(?<=\d)_(?=\d)/g, '') : text.replaceAll('_', '');
  return integer(digits) ?? (FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text);
}

function integer(text: string): number | bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits === undefined || digits.replace(/^0[xob]?0*/i, '').length > 64) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  // Go tries a signed 64-bit integer, and then an unsigned one, which may have no sign.
  if (size >= { '-': 2n ** 63n + 1n, '+': 2n ** 63n, '': 2n ** 64n }[sign]!) return undefined;
  const value = sign === '-' ? -size : size;
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}
