import { type TextColumn, textAt } from '../../base/text-column.js';
import { csvField } from '../csv-text.js';
import { ByteWriter } from './byte-writer.js';
import type { ReportFormat, RowEncoder } from './format.js';

const COMMA = 44;
const NEWLINE = 10;
/** For each byte: 1 if it needs no quotes inside a field, and 2 more if it needs nothing as the first or the last. */
const PLAIN = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[\w.]/.test(character) ? 3 : Number(!/[",\t\r\n]/.test(character));
});

/** RFC 4180. A list is a JSON array in one field. */
export const csv = separatedBy(',');
/** The same with tabs. */
export const tsv = separatedBy('\t');

function separatedBy(separator: string): ReportFormat {
  return {
    header: (fields) => `${fields.map(({ name }) => csvField(name, separator)).join(separator)}\n`,
    footer: '',
    encoder: () => new CsvEncoder(separator.charCodeAt(0)),
  };
}

/** Every value is followed by a separator, which the end of its list or row then replaces. */
class CsvEncoder extends ByteWriter implements RowEncoder {
  constructor(private readonly separator: number) {
    super();
  }

  missing(): void {
    this.byte(this.separator);
  }

  number(value: number): void {
    this.numeral(value);
    this.byte(this.separator);
  }

  numbers(values: Float64Array, decimals?: number): void {
    this.numerals(values, decimals, this.separator, '');
  }

  repeated(values: Float64Array): (index: number) => void {
    const once = new CsvEncoder(this.separator);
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
    this.word(csvField(value, this.separator === COMMA ? ',' : '\t'));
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
    bytes[at] = this.separator;
    this.length = at + 1;
  }

  literalAt(column: TextColumn, index: number): void {
    this.textAt(column, index);
  }

  word(value: string): void {
    this.raw(value);
    this.byte(this.separator);
  }

  beginList(): void {
    this.raw('"[');
  }

  textItem(value: string): void {
    this.raw(JSON.stringify(value).replaceAll('"', '""'));
    this.byte(COMMA);
  }

  endList(): void {
    if (this.bytes[this.length - 1] === COMMA) this.length--;
    this.word(']"');
  }

  geometry(): void {
    throw new Error('CSV has no geometries');
  }

  endRow(): void {
    this.bytes[this.length - 1] = NEWLINE;
  }
}
