import { located } from '../../errors.js';
import type { Header } from './header.js';
import type { NumberColumn } from './numbers.js';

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

  /** A reader for one column's numbers, or with no column for those of the whole table. */
  abstract numbers(name: string, column?: number): NumberColumn;

  /** Calls `onRow` with each row, and pauses after each block. `fields` has the table's width, and may be reused. */
  abstract scan(onRow: (fields: string[]) => void): AsyncGenerator<void>;

  abstract close(): void;

  async forEach(onRow: (fields: string[]) => void): Promise<void> {
    for await (const _ of this.scan(onRow));
  }

  /** Runs `action`, and gives its complaints this file and the current line. */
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
export type Columns = Pick<Table, 'header' | 'sample' | 'pointColumn' | 'numbers' | 'locating'>;
