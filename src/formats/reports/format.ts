import type { TextColumn } from '../../base/text-column.js';
import type { BuildContext } from '../../search/build-context.js';
import type { ValueType } from '../layers/values.js';
import type { ByteWriter } from './byte-writer.js';

/** A column of a report. `points` is a list of `[x, y]`, and `texts` a list of ids. A geometry comes last. */
export interface Field {
  name: string;
  type: 'text' | 'integer' | 'number' | 'points' | 'texts' | 'geometry';
  /** Set for a text that stands for a value of another type, as a kept column's may. */
  stored?: ValueType;
  /** A geometry's system as its format names it: null if it is unknown, and absent for WGS 84. */
  crs?: string | object | null;
}

export function isNumeric({ type }: Field): boolean {
  return type === 'number' || type === 'integer';
}

/** As in GeoJSON, but a line or a ring is the x and y of its vertices in turn, and a point a line of one vertex. */
export interface Geometry {
  type: 'Point' | 'LineString' | 'MultiLineString' | 'Polygon' | 'MultiPolygon';
  parts: number[] | number[][] | number[][][];
}

/** A way to store rows. The coordinator writes the header and the footer, and the workers encode the rows. */
export interface ReportFormat {
  header(fields: Field[]): string;
  footer: string;
  /** Set if every row starts with a comma, which the first of a file must lose. */
  hasLeadingCommas?: boolean;
  encoder(fields: Field[]): RowEncoder;
  /** Set if the rows are only a spool. Turns that spool into the file's bytes. */
  convert?(spool: AsyncIterable<Uint8Array>, fields: Field[], context: BuildContext): AsyncIterable<Uint8Array>;
}

/** Takes a value for each field in turn, then `endRow`. */
export interface RowEncoder extends ByteWriter {
  missing(): void;
  /** NaN and Infinity are missing. */
  number(value: number): void;
  /** One for each of the next fields, to at most so many decimals. */
  numbers(values: Float64Array, decimals?: number): void;
  /** Prepares numbers that each come in many rows. Returns the function that writes the one at an index. */
  repeated(values: Float64Array): (index: number) => void;
  /** A measurement, which is shown to one decimal place. */
  tenths(value: number): void;
  text(value: string): void;
  /** A text that is a whole number's digits. */
  digits(value: number): void;
  textAt(column: TextColumn, index: number): void;
  /** A text that is a value in JSON, and is written as one where the format has types. */
  literalAt(column: TextColumn, index: number): void;
  /** One of our own words, which needs no escaping. */
  word(value: string): void;
  /** A list's items come between `beginList` and `endList`. */
  beginList(): void;
  textItem(value: string): void;
  endList(): void;
  geometry(value?: Geometry): void;
  endRow(): void;
}
