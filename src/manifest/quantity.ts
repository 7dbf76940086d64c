const QUANTITY = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:([eE][+-]?\d+)|([KMGTPE]i|[numkMGTPE]))?$/;

const FACTORS: Readonly<Record<string, number>> = {
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
  Ei: 2 ** 60,
};
const EXPONENTS: Readonly<Record<string, string>> = {
  n: 'e-9',
  u: 'e-6',
  m: 'e-3',
  k: 'e3',
  M: 'e6',
  G: 'e9',
  T: 'e12',
  P: 'e15',
  E: 'e18',
};

/** The number that a quantity such as `100m` or `1.5Gi` stands for, or nothing if it is no quantity. */
export function parseQuantity(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const parts = typeof value === 'string' ? QUANTITY.exec(value.trim()) : null;
  if (!parts) return undefined;

  const [, digits, exponent, suffix] = parts;
  if (suffix in FACTORS) return Number(digits) * FACTORS[suffix];
  // Read as one decimal number, `100m` is exactly what `0.1` is. A product would be off in the last place.
  return Number(digits + (exponent ?? EXPONENTS[suffix] ?? ''));
}
