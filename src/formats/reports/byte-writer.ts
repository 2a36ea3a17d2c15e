import { withRoom } from '../../map/arrays.js';
import { DIGITS, formatNumber } from '../csv-writer.js';

const ZERO = 48;
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const encoder = new TextEncoder();

/** Builds text as bytes. On the fast algorithms, making a string for each number would cost more than the search. */
export class ByteWriter {
  length = 0;
  protected bytes = new Uint8Array(2 ** 16);

  /** What has been written since the last call. */
  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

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

  /** As `formatNumber`, but for a rare tie in the last digit. */
  numeral(value: number): void {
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

  byte(code: number): void {
    this.reserve(1)[this.length++] = code;
  }

  protected reserve(count: number): Uint8Array {
    if (this.length + count > this.bytes.length) this.bytes = withRoom(this.bytes, this.length + count);
    return this.bytes;
  }
}
