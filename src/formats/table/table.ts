import { statSync } from 'node:fs';
import { InputError, located } from '../../base/errors.js';
import type { Notes } from '../../base/progress.js';
import type { Crs } from '../../map/crs.js';
import type { ValueType } from '../layers/values.js';
import type { LateRows } from '../options.js';
import { isStandardInput } from '../streams.js';
import type { Header } from './header.js';
import type { NumberReader } from './numbers.js';

/** A row that shows the rows above it to have been read under a wrong assumption. `rereading` starts again with it. */
class LateRow extends InputError {
  constructor(readonly fields: string[]) {
    super('this row changes how the rows above it are read. Give the input as a file, which can be read twice');
  }
}

/** Runs `read` until no table of it meets a `LateRow`. Each note is given once. */
export async function rereading<Options extends Notes & LateRows, T>(
  options: Options,
  read: (options: Options) => Promise<T>,
): Promise<T> {
  const [lateRows, said] = [Object.create(null) as Record<string, string[][]>, new Set<string>()];
  const onNote = (note: string): unknown => said.size < said.add(note).size && options.onNote?.(note);
  for (;;) {
    try {
      return await read({ ...options, lateRows, onNote });
    } catch (error) {
      const { cause, file = '' } = error as InputError;
      const isFile = !isStandardInput(file) && statSync(file, { throwIfNoEntry: false })?.isFile();
      if (!(cause instanceof LateRow && isFile)) throw error;
      lateRows[file] = [...(lateRows[file] ?? []), cause.fields];
    }
  }
}

export interface Keeper {
  type?: ValueType;
  read(fields: string[]): string;
}

interface Watch {
  test(fields: string[]): boolean;
  isMet: boolean;
  /** Set once a reader has relied on the answer that no row meets the test. */
  wasDenied: boolean;
}

/** Rows of text under named columns, from a file of any format. */
export abstract class Table {
  abstract readonly path: string;
  abstract readonly header?: Header;
  /** The first rows. */
  abstract readonly sample: string[][];
  /** The number of the line, row or feature being read, and before that of the header. */
  abstract line: number;
  /** The share of the file that has been read, or NaN for a pipe. */
  abstract readonly progress: number;
  /** The column that holds each feature's own point, if this is a layer of points. */
  pointColumn?: number;
  /** The first line of what stands above the header. */
  title?: string;
  /** The column by which a layer's format knows its records: see `Layer`. */
  key?: { column: number; isSerial: boolean };
  /** The system of a layer's own geometries, or of a text table's coordinates, if it names one. */
  crs?: Crs;

  private readonly watches: Watch[] = [];

  /** A reader for one column's numbers, or with no column for those of the whole table. */
  abstract numbers(name: string, column?: number): NumberReader;

  /** The way to copy a column into a report. */
  keeper(column: number): Keeper {
    return { read: (fields) => fields[column] };
  }

  /** The unit that a spreadsheet's number format shows in this column of the present row. */
  unitAt(_column: number): string | undefined {
    return undefined;
  }

  /** The fields of the present row, where a faulty cell is blank and does not throw. */
  peek(fields: string[]): string[] {
    return fields;
  }

  /** Calls `onRow` with each row, and pauses after each block. `fields` has the table's width, and may be reused. */
  abstract scan(onRow: (fields: string[]) => void): AsyncGenerator<void>;

  abstract close(): void;

  /**
   * Returns the function that says whether any row of the whole table meets `test`. It answers from the rows so far, and if a
   * later row proves it wrong, `forEach` throws a `LateRow`.
   */
  watch(test: Watch['test']): () => boolean {
    const watch = { test, isMet: this.sample.some(test), wasDenied: false };
    if (!watch.isMet) this.watches.push(watch);
    return () => {
      watch.wasDenied ||= !watch.isMet;
      return watch.isMet;
    };
  }

  async forEach(onRow: (fields: string[]) => void): Promise<void> {
    const { watches } = this;
    let fault: unknown;
    const watching = (fields: string[]): void => {
      for (let i = 0; i < watches.length; i++) {
        if (watches[i].isMet || !watches[i].test(this.peek(fields))) continue;
        if (watches[i].wasDenied) throw new LateRow(this.peek(fields).slice());
        watches[i].isMet = true;
      }
      try {
        if (!fault) onRow(fields);
      } catch (error) {
        // The error is held back, since a later row may change how this one is read.
        if (!(error instanceof InputError && watches.some(({ wasDenied }) => wasDenied))) throw error;
        fault = this.locate(error);
      }
    };
    try {
      for await (const _ of this.scan(watches.length > 0 ? watching : onRow));
    } catch (error) {
      throw (error as Error).cause instanceof LateRow ? error : (fault ?? error);
    }
    if (fault) throw fault;
  }

  /** Runs `action`, and gives its errors this file and the current line. */
  locating<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw this.locate(error);
    }
  }

  protected locate(error: unknown): unknown {
    return located(error, this.path, this.line);
  }
}

/** As much of a table as it takes to find its columns and to read their values. */
export type Columns = Pick<Table, 'header' | 'sample' | 'pointColumn' | 'crs' | 'key' | 'numbers' | 'keeper'>;
