import { type TextColumn, textAt } from '../../base/text-column.js';
import { rounded } from '../number-text.js';
import { ByteWriter } from './byte-writer.js';
import type { Geometry } from './format.js';

const [QUOTE, COMMA, BACKSLASH, OPEN, CLOSE] = [34, 44, 92, 91, 93];

/** Builds JSON values as bytes. */
export class JsonWriter extends ByteWriter {
  /** NaN and Infinity are null. */
  jsonNumber(value: number): void {
    if (Number.isFinite(value)) this.numeral(value);
    else this.raw('null');
  }

  jsonTextAt(column: TextColumn, index: number): void {
    const { bytes: source, offsets } = column;
    const end = offsets[index + 1];
    const bytes = this.reserve(end - offsets[index] + 2);
    let at = this.length;
    bytes[at++] = QUOTE;
    for (let i = offsets[index]; i < end; i++) {
      if (source[i] < 32 || source[i] === QUOTE || source[i] === BACKSLASH) {
        this.raw(JSON.stringify(textAt(column, index)));
        return;
      }
      bytes[at++] = source[i];
    }
    bytes[at] = QUOTE;
    this.length = at + 1;
  }

  textItem(value: string): void {
    this.raw(JSON.stringify(value));
    this.byte(COMMA);
  }

  /** The closing bracket replaces the comma after the last item. */
  closeList(): void {
    if (this.bytes[this.length - 1] === COMMA) this.length--;
    this.byte(CLOSE);
  }

  jsonGeometry({ type, parts }: Geometry): void {
    this.raw(`{"type":"${type}","coordinates":`);
    this.nested(parts);
    if (type === 'Point') {
      // A point is written as a line of one vertex, less the line's brackets.
      const start = this.bytes.lastIndexOf(OPEN, this.length - 1);
      this.bytes.copyWithin(start - 1, start, this.length - 1);
      this.length -= 2;
    }
    this.raw('}');
  }

  private nested(parts: Geometry['parts']): void {
    this.byte(OPEN);
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      if (typeof part === 'number') this.pointItem(part, parts[++i] as number);
      else {
        this.nested(part);
        this.byte(COMMA);
      }
    }
    this.closeList();
  }
}

/** What the encoders of JSON and of spools have in common. */
export abstract class ValueEncoder extends JsonWriter {
  /** The field that the next value fills. */
  protected column = 0;

  abstract number(value: number): void;
  abstract text(value: string): void;

  override drain(): Uint8Array {
    this.column = 0;
    return super.drain();
  }

  numbers(values: Float64Array, decimals?: number): void {
    for (let i = 0; i < values.length; i++) this.number(rounded(values[i], decimals));
  }

  repeated(values: Float64Array): (index: number) => void {
    return (index) => this.number(values[index]);
  }

  tenths(value: number): void {
    this.number(Math.round(10 * value) / 10);
  }

  word(value: string): void {
    this.text(value);
  }
}
