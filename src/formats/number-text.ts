/** These digits are enough for costs that are right to 1e-8, and few enough to hide the rounding in 0.1 + 0.2. */
export const DIGITS = 12;

/** A whole number in full, any other to 12 significant digits, and NaN or Infinity as nothing. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return '';
  if (Number.isInteger(value)) return String(value);
  return String(Math.abs(value) >= 1e11 ? value : Number(value.toPrecision(DIGITS)));
}
