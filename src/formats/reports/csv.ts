import { type TextColumn, textAt } from '../../map/text-column.js';
import { csvField, csvLine } from '../csv-writer.js';
import { ByteWriter } from './byte-writer.js';
import type { ReportFormat, RowEncoder } from './format.js';

const COMMA = 44;
const NEWLINE = 10;
/** For each byte: 1 if it needs no quotes inside a field, and 2 more if it needs nothing as the first or the last. */
const PLAIN = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[\w.]/.test(character) ? 3 : Number(!/[",\r\n]/.test(character));
});

/** RFC 4180. A list is a JSON array in one field. */
export const csv: ReportFormat = {
  header: (fields) => csvLine(fields.map(({ name }) => name)),
  encoder: () => new CsvEncoder(),
};

/** Every value is followed by a comma, which the end of its list or row then replaces. */
class CsvEncoder extends ByteWriter implements RowEncoder {
  missing(): void {
    this.byte(COMMA);
  }

  number(value: number): void {
    this.numeral(value);
    this.byte(COMMA);
  }

  repeated(values: Float64Array): (index: number) => void {
    const once = new CsvEncoder();
    const offsets = new Int32Array(values.length + 1);
    for (let i = 0; i < values.length; i++) {
      once.number(values[i]);
      offsets[i + 1] = once.length;
    }
    const source = once.take();
    return (index) => {
      const end = offsets[index + 1];
      const bytes = this.reserve(end - offsets[index]);
      let at = this.length;
      for (let i = offsets[index]; i < end; i++) bytes[at++] = source[i];
      this.length = at;
    };
  }

  tenths(value: number): void {
    this.word(value.toFixed(1));
  }

  text(value: string): void {
    this.word(csvField(value));
  }

  digits(value: number): void {
    this.number(value);
  }

  textAt(column: TextColumn, index: number): void {
    const { bytes: source, offsets } = column;
    const end = offsets[index + 1];
    const bytes = this.reserve(end - offsets[index] + 1);
    let at = this.length;
    let plain = end === offsets[index] ? 1 : (PLAIN[source[offsets[index]]] & PLAIN[source[end - 1]]) >> 1;
    for (let i = offsets[index]; i < end; i++) {
      plain &= PLAIN[source[i]];
      bytes[at++] = source[i];
    }
    if (plain === 0) {
      this.text(textAt(column, index));
      return;
    }
    bytes[at] = COMMA;
    this.length = at + 1;
  }

  word(value: string): void {
    this.raw(value);
    this.byte(COMMA);
  }

  beginList(): void {
    this.raw('"[');
  }

  textItem(value: string): void {
    this.word(JSON.stringify(value).replaceAll('"', '""'));
  }

  pointItem(x: number, y: number): void {
    this.raw('[');
    this.number(x);
    this.numeral(y);
    this.raw('],');
  }

  endList(): void {
    if (this.bytes[this.length - 1] === COMMA) this.length--;
    this.raw(']",');
  }

  endRow(): void {
    this.bytes[this.length - 1] = NEWLINE;
  }
}
