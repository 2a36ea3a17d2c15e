import type { TextColumn } from '../../map/text-column.js';

/** A column of a report. `points` is a list of `[x, y]`, and `texts` a list of ids. */
export interface Field {
  name: string;
  type: 'text' | 'integer' | 'number' | 'points' | 'texts';
}

/** A way to store rows. The coordinator writes the header, and the workers encode the rows. */
export interface ReportFormat {
  header(fields: Field[]): string;
  encoder(fields: Field[]): RowEncoder;
}

/** Takes a value for each field in turn, then `endRow`. */
export interface RowEncoder {
  /** About how many bytes `take` would give. */
  readonly length: number;
  missing(): void;
  /** NaN and Infinity are missing. */
  number(value: number): void;
  /** For numbers that each come in many rows. The result writes the one at an index. */
  repeated(values: Float64Array): (index: number) => void;
  /** A measurement, which is shown to one decimal place. */
  tenths(value: number): void;
  text(value: string): void;
  /** A text that is a whole number's digits. */
  digits(value: number): void;
  textAt(column: TextColumn, index: number): void;
  /** One of our own words, which needs no escaping. */
  word(value: string): void;
  /** A list's items come between `beginList` and `endList`. */
  beginList(): void;
  textItem(value: string): void;
  pointItem(x: number, y: number): void;
  endList(): void;
  endRow(): void;
  /** The rows since the last call. */
  take(): Uint8Array;
}
