import { withRoom } from '../../base/arrays.js';
import { UNSET_DOUBLE } from '../../base/double.js';
import { DIGITS, formatNumber, nearestWhole, rounded } from '../number-text.js';

const ZERO = 48;
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** The four digits of each number below 10,000, as little-endian bytes. */
const GROUPS = new Uint32Array(10_000);
for (let i = 0; i < 10_000; i++)
  GROUPS[i] = i === 0 ? 0x30303030 : (GROUPS[(i / 10) | 0] >>> 8) | ((ZERO + (i % 10)) << 24);
const DIGIT_COUNTS = new Uint8Array(10_000).fill(1).fill(2, 10).fill(3, 100).fill(4, 1000);
/** For each fraction in ten-thousandths, the length of its point and its digits without the zeros at their end. */
const FRACTION_LENGTHS = new Uint8Array(10_000).fill(5);
for (let step = 10; step <= 10_000; step *= 10)
  for (let i = 0; i < 10_000; i += step) FRACTION_LENGTHS[i] = i === 0 ? 0 : FRACTION_LENGTHS[i] - 1;
const encoder = new TextEncoder();

/** Builds text as bytes. On the fast algorithms, making a string for each number would cost more than the search. */
export class ByteWriter {
  length = 0;
  private value = UNSET_DOUBLE;
  protected bytes = new Uint8Array(2 ** 16);
  view = new DataView(this.bytes.buffer);

  /** What has been written since the last call. */
  take(): Uint8Array {
    return this.drain().slice();
  }

  /** The same without a copy, so only until the next write. */
  drain(): Uint8Array {
    const written = this.bytes.subarray(0, this.length);
    this.length = 0;
    return written;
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

  /** As `formatNumber`, but for a rare tie in the last digit. It is small so that V8 inlines it, and allocates no number. */
  numeral(value: number): void {
    this.value = value;
    this.writeValue();
  }

  /** Each value as `rounded`, or else `missing`, and after it the separator. A matrix has millions, so this is one tight loop. */
  numerals(values: Float64Array, decimals: number | undefined, separator: number, missing: string): void {
    // Enough for `numeral` too, which must not replace the buffer.
    this.reserve(28 * values.length + 96);
    const { view } = this;
    const scale = decimals !== undefined && decimals <= 4 ? POWERS[decimals] | 0 : 0;
    const [perUnit, padding] = [1 / scale, (10_000 / scale) | 0];
    let at = this.length;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (scale > 0 && value >= 0 && value < 200_000) {
        const units = nearestWhole(value * scale) | 0;
        const whole = ((units + 0.5) * perUnit) | 0;
        const fraction = Math.imul(units - Math.imul(whole, scale), padding);
        // Whether there are five digits or fewer is random, so this is branch-free.
        const high = (whole / 10_000) | 0;
        const isLong = +(high > 0);
        const low = whole - Math.imul(high, 10_000);
        const count = Math.max(DIGIT_COUNTS[low], 4 * isLong);
        view.setUint32(at, GROUPS[high] >>> (32 - 8 * DIGIT_COUNTS[high]), true);
        at = (at + Math.imul(isLong, DIGIT_COUNTS[high])) | 0;
        view.setUint32(at, GROUPS[low] >>> (32 - 8 * count), true);
        at = (at + count) | 0;
        view.setUint8(at, 46);
        view.setUint32((at + 1) | 0, GROUPS[fraction], true);
        at = (at + FRACTION_LENGTHS[fraction]) | 0;
      } else {
        this.length = at;
        Number.isFinite(value) ? this.numeral(rounded(value, decimals)) : this.raw(missing);
        at = this.length;
      }
      view.setUint8(at, separator);
      at = (at + 1) | 0;
    }
    this.length = at;
  }

  private writeValue(): void {
    const { value } = this;
    if (value >= 0 && value === (value | 0)) this.integer(value | 0);
    else if (value >= 1 && value < 1e9) this.decimal();
    else if (Number.isFinite(value)) this.raw(formatNumber(value));
  }

  private decimal(): void {
    const { value } = this;
    let whole = value | 0;
    const tenths = (10 * (value - whole) + 0.5) | 0;
    if ((10 * whole + tenths) / 10 === value) {
      this.integer(whole);
      this.view.setUint16(this.length, 46 | ((ZERO + tenths) << 8), true);
      this.length += 2;
      return;
    }
    // Sizes and roundings are random, so this is branch-free. `Math.round` has one.
    let count = 1 + +(whole >= 10) + +(whole >= 100) + +(whole >= 1000) + +(whole >= 10_000);
    while (whole >= POWERS[count]) count++;
    const fraction = Math.floor((value - whole) * POWERS[DIGITS - count] + 0.5);
    if (fraction === POWERS[DIGITS - count]) whole++;
    this.integer(whole);
    if (fraction === 0 || fraction === POWERS[DIGITS - count]) return;
    // Padded to twelve places, which are three groups of four.
    const padded = fraction * POWERS[count];
    const high = (padded / 1e8) | 0;
    const low = (padded - high * 1e8) | 0;
    const middle = (low / 10_000) | 0;
    const last = low - middle * 10_000;
    const { bytes, view } = this;
    let at = this.length;
    bytes[at] = 46;
    view.setUint32(at + 1, GROUPS[high], true);
    view.setUint32(at + 5, GROUPS[middle], true);
    view.setUint32(at + 9, GROUPS[last], true);
    at += last !== 0 ? 13 : middle !== 0 ? 9 : 5;
    if (last !== 0) at -= count;
    while (bytes[at - 1] === ZERO) at--;
    this.length = at;
  }

  /** Leaves room for a fraction after the digits. */
  private integer(value: number): void {
    this.reserve(32);
    if (value >= 10_000) {
      this.longInteger(value);
      return;
    }
    const count = DIGIT_COUNTS[value];
    this.view.setUint32(this.length, GROUPS[value] >>> (32 - 8 * count), true);
    this.length += count;
  }

  private longInteger(value: number): void {
    const high = (value / 10_000) | 0;
    this.integer(high);
    this.view.setUint32(this.length, GROUPS[value - high * 10_000], true);
    this.length += 4;
  }

  /** `[x,y],` */
  pointItem(x: number, y: number): void {
    this.byte(91);
    this.numeral(x);
    this.byte(44);
    this.numeral(y);
    this.byte(93);
    this.byte(44);
  }

  /** The column and row of each of a grid's cells, as by `pointItem`. A path has hundreds, so this is one tight loop. */
  cellItems(cells: Int32Array, from: number, to: number, width: number): void {
    // Enough for `pointItem` too, which must not replace the buffer.
    this.reserve(24 * (to - from) + 32);
    const { view } = this;
    // A product is quicker than a quotient, and the half keeps it exact.
    const perCell = 1 / width;
    let at = this.length;
    for (let i = from; i < to; i++) {
      const y = ((cells[i] + 0.5) * perCell) | 0;
      const x = (cells[i] - Math.imul(y, width)) | 0;
      if (x >= 10_000 || y >= 10_000) {
        this.length = at;
        this.pointItem(x, y);
        at = this.length;
        continue;
      }
      const across = DIGIT_COUNTS[x];
      const down = DIGIT_COUNTS[y];
      view.setUint8(at, 91);
      view.setUint32((at + 1) | 0, GROUPS[x] >>> (32 - 8 * across), true);
      at = (at + across) | 0;
      view.setUint8((at + 1) | 0, 44);
      view.setUint32((at + 2) | 0, GROUPS[y] >>> (32 - 8 * down), true);
      at = (at + down + 4) | 0;
      view.setUint16((at - 2) | 0, 93 | (44 << 8), true);
    }
    this.length = at;
  }

  byte(code: number): void {
    this.reserve(1)[this.length++] = code;
  }

  /** Makes room for so many more bytes. That may replace `view`. */
  reserve(count: number): Uint8Array {
    if (this.length + count > this.bytes.length) {
      this.bytes = withRoom(this.bytes, this.length + count);
      this.view = new DataView(this.bytes.buffer);
    }
    return this.bytes;
  }
}
