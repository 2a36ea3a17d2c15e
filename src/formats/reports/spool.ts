// Parquet is stored by column, in groups of rows that must not depend on how the work was shared out. So workers write
// rows in a plain binary form, which can be checkpointed like any text, and that spool is converted at the end.
//
// A row is its length in bytes and then its values. A number is a double, NaN if it is missing. Anything else is a length,
// -1 if it is missing, and UTF-8: JSON for a list or a geometry. Lengths have 32 bits, and all is little-endian.

import type { TextColumn } from '../../base/text-column.js';
import { type Field, type Geometry, isNumeric, type RowEncoder } from './format.js';
import { ValueEncoder } from './json-writer.js';

export class SpoolEncoder extends ValueEncoder implements RowEncoder {
  /** Where the lengths of the present row and value will go. */
  private rowAt = 0;
  private valueAt = 0;

  constructor(private readonly fields: Field[]) {
    super();
  }

  missing(): void {
    if (isNumeric(this.fields[this.column])) this.number(NaN);
    else {
      this.begin();
      this.view.setInt32(this.valueAt, -1, true);
    }
  }

  number(value: number): void {
    this.next();
    this.reserve(8);
    this.view.setFloat64(this.length, Number.isFinite(value) ? value : NaN, true);
    this.length += 8;
  }

  text(value: string): void {
    this.begin();
    this.raw(value);
    this.finish();
  }

  digits(value: number): void {
    this.begin();
    this.numeral(value);
    this.finish();
  }

  textAt({ bytes: source, offsets }: TextColumn, index: number): void {
    this.begin();
    const bytes = this.reserve(offsets[index + 1] - offsets[index]);
    for (let i = offsets[index]; i < offsets[index + 1]; i++) bytes[this.length++] = source[i];
    this.finish();
  }

  literalAt(column: TextColumn, index: number): void {
    this.textAt(column, index);
  }

  beginList(): void {
    this.begin();
    this.raw('[');
  }

  endList(): void {
    this.closeList();
    this.finish();
  }

  geometry(value?: Geometry): void {
    if (!value) {
      this.missing();
      return;
    }
    this.begin();
    this.jsonGeometry(value);
    this.finish();
  }

  endRow(): void {
    this.view.setInt32(this.rowAt, this.length - this.rowAt - 4, true);
    this.column = 0;
  }

  private next(): void {
    if (this.column++ === 0) this.rowAt = this.skipLength();
  }

  private begin(): void {
    this.next();
    this.valueAt = this.skipLength();
  }

  private finish(): void {
    this.view.setInt32(this.valueAt, this.length - this.valueAt - 4, true);
  }

  private skipLength(): number {
    this.reserve(4);
    this.length += 4;
    return this.length - 4;
  }
}

/** A group ends with the row that reaches either of these. */
const GROUP = { rows: 2 ** 16, bytes: 2 ** 24 };

/** Cuts a spool into groups of whole rows. */
export async function* groupsOf(spool: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let held = Buffer.alloc(0);
  let [end, rows] = [0, 0];
  for await (const piece of spool) {
    held = Buffer.concat([held, piece]);
    while (end + 4 <= held.length && end + 4 + held.readInt32LE(end) <= held.length) {
      end += 4 + held.readInt32LE(end);
      if (++rows < GROUP.rows && end < GROUP.bytes) continue;
      yield new Uint8Array(held.subarray(0, end));
      held = held.subarray(end);
      [end, rows] = [0, 0];
    }
  }
  if (rows > 0) yield new Uint8Array(held);
}

/** A group's values by column. Text stays bytes, which Parquet takes as they are. */
export function columnsOf(group: Uint8Array, fields: Field[]): (number | Uint8Array | null)[][] {
  const view = new DataView(group.buffer, group.byteOffset, group.length);
  const columns = fields.map((): (number | Uint8Array | null)[] => []);
  const areNumeric = fields.map(isNumeric);
  for (let at = 4; at < group.length; at += 4) {
    for (let i = 0; i < columns.length; i++) {
      if (areNumeric[i]) {
        const value = view.getFloat64(at, true);
        columns[i].push(Number.isNaN(value) ? null : value);
        at += 8;
      } else {
        const length = view.getInt32(at, true);
        columns[i].push(length < 0 ? null : new Uint8Array(group.buffer, group.byteOffset + at + 4, length));
        at += 4 + Math.max(0, length);
      }
    }
  }
  return columns;
}
