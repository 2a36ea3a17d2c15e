/**
 * The first value of a field that will hold fractions. Any fraction would do. V8 stores a field that starts as an
 * integer in another form, and discards the code that it has compiled when the first fraction arrives.
 */
export const UNSET_DOUBLE = 0.5;

/** Where terms of both signs cancel, what is left may be rounding alone: 0.1 + 0.2 - 0.3 is 0. */
export function withoutNoise(sum: number, magnitude: number): number {
  if (Number.isInteger(sum) || Math.abs(sum) > magnitude / 100) return sum;
  const scale = 10 ** (14 - Math.ceil(Math.log10(magnitude)));
  return Number.isFinite(scale) ? Math.round(sum * scale) / scale + 0 : sum;
}
