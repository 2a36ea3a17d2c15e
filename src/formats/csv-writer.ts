import { withRoom } from '../map/arrays.js';
import { plainNumber } from './table/numbers.js';

const ZERO = 48;
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** Enough for costs that are right to 1e-8, and few enough to hide the rounding in 0.1 + 0.2. */
const DIGITS = 12;
const encoder = new TextEncoder();

/**
 * Puts an apostrophe before text that a spreadsheet would run as a formula. Text that already starts that way gets one
 * more, so that no two texts come out the same.
 */
export function escapeFormula(text: string): string {
  return /^'*\s*[=+@-]/.test(text) && Number.isNaN(plainNumber(text)) ? `'${text}` : text;
}

/** The user's text as an RFC 4180 field. */
export function csvField(text: string): string {
  if (/^\w[\w.]*$/.test(text)) return text;
  const safe = escapeFormula(text);
  return /[",\r\n]|^\s|\s$/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function csvLine(fields: readonly (string | number | undefined)[]): string {
  return `${fields.map((field) => (typeof field === 'number' ? formatNumber(field) : csvField(field ?? ''))).join(',')}\n`;
}

/** A whole number in full, any other to 12 significant digits, and NaN or Infinity as nothing. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return '';
  if (Number.isInteger(value)) return String(value);
  return String(Math.abs(value) >= 1e11 ? value : Number(value.toPrecision(DIGITS)));
}

/** Builds CSV as bytes. On the fast algorithms, making a string for each number would cost more than the search. */
export class CsvWriter {
  length = 0;
  private bytes = new Uint8Array(2 ** 16);

  /** What has been written since the last call. */
  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

  comma(): void {
    this.byte(44);
  }

  endRow(): void {
    this.byte(10);
  }

  /** Text that needs no more quoting. */
  raw(text: string): void {
    const bytes = this.reserve(3 * text.length);
    let at = this.length;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > 127) {
        this.length += encoder.encodeInto(text, bytes.subarray(this.length)).written;
        return;
      }
      bytes[at++] = code;
    }
    this.length = at;
  }

  copy(source: Uint8Array, from: number, to: number): void {
    const bytes = this.reserve(to - from);
    let at = this.length;
    for (let i = from; i < to; i++) bytes[at++] = source[i];
    this.length = at;
  }

  /** As `formatNumber`, but for a rare tie in the last digit. */
  number(value: number): void {
    if (value >= 0 && value === (value | 0)) this.digits(value | 0, 1);
    else if (value >= 1 && value < 1e9) this.decimal(value);
    else this.raw(formatNumber(value));
  }

  private decimal(value: number): void {
    const whole = value | 0;
    let places = DIGITS - 1;
    while (whole >= POWERS[DIGITS - places]) places--;
    const fraction = Math.round((value - whole) * POWERS[places]);
    const carry = fraction === POWERS[places];
    this.digits(carry ? whole + 1 : whole, 1);
    if (carry || fraction === 0) return;
    this.byte(46);
    // Eleven places do not fit 32 bits, and three always do.
    const high = (fraction / 100) | 0;
    this.digits(high, places - 2);
    this.digits((fraction - high * 100) | 0, 2);
    while (this.bytes[this.length - 1] === ZERO) this.length--;
  }

  private digits(value: number, least: number): void {
    const bytes = this.reserve(16);
    let count = least;
    while (value >= POWERS[count]) count++;
    const first = this.length;
    for (let at = first + count - 1, rest = value | 0; at >= first; at--) {
      const tenth = (rest / 10) | 0;
      bytes[at] = ZERO + rest - tenth * 10;
      rest = tenth;
    }
    this.length = first + count;
  }

  private byte(code: number): void {
    this.reserve(1)[this.length++] = code;
  }

  private reserve(count: number): Uint8Array {
    if (this.length + count > this.bytes.length) this.bytes = withRoom(this.bytes, this.length + count);
    return this.bytes;
  }
}
