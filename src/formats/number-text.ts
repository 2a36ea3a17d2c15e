/** These digits are enough for costs that are right to 1e-8, and few enough to hide the rounding in 0.1 + 0.2. */
export const DIGITS = 12;

/** A whole number in full, any other to 12 significant digits, and NaN or Infinity as nothing. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return '';
  if (Number.isInteger(value)) return String(value);
  return String(Math.abs(value) >= 1e11 ? value : Number(value.toPrecision(DIGITS)));
}

const SCALES = Array.from({ length: DIGITS + 1 }, (_, decimals) => 10 ** decimals);

/** To at most so many decimals, if any are given. A half goes away from 0, even if its sum has fallen a little short. */
export function rounded(value: number, decimals?: number): number {
  // A double this large has no further decimals, and scaling it would change its last.
  if (decimals === undefined || value === Math.floor(value) || Math.abs(value) * SCALES[decimals] >= 2 ** 53)
    return value;
  return (Math.sign(value) * nearestWhole(Math.abs(value) * SCALES[decimals])) / SCALES[decimals] + 0;
}

/** `value` must not be negative. */
export function nearestWhole(value: number): number {
  return Math.floor(value + (value < 1e10 ? 1e-13 * value : 1e-3) + 0.5);
}
