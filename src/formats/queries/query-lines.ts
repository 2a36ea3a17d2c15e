// Parses lines from the middle of a table of queries, on any thread.

import { InputError } from '../../base/errors.js';
import type { Crs } from '../../map/crs.js';
import { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import type { QueryOptions } from '../options.js';
import { Header } from '../table/header.js';
import { HeaderRepeats } from '../table/header-repeats.js';
import { NumberColumns } from '../table/numbers.js';
import { type RowRules, RowScanner } from '../table/row-scanner.js';
import type { Columns } from '../table/table.js';
import type { Queries } from './query-list.js';
import { type QueryRows, queryLayout, queryRows } from './query-table.js';

/** The top of a table of queries, from which any thread finds the same columns. */
export interface TableHead {
  delimiter: string;
  names?: string[];
  sample: string[][];
  crs?: Crs;
  options: QueryOptions;
}

/** The options that bear on how a row is read, as plain data. */
export function rowOptionsOf(options: QueryOptions): QueryOptions {
  const { columns, keep, volume, hasVolumes, decimal, crs, approach, driveOn, named, takesVias } = options;
  return { columns, keep, volume, hasVolumes, decimal, crs, approach, driveOn, named, takesVias };
}

/** Queries as text, one on each line. */
export interface QueryLines {
  /** UTF-8. */
  text: Uint8Array;
  first: number;
  length: number;
  /** What the rows above have shown: the table's width, and the decimal marks. */
  rules: RowRules;
  evidence: string;
}

export class QueryLineParser {
  private readonly numbers: NumberColumns;
  private readonly rows: QueryRows;
  private readonly repeats?: HeaderRepeats;
  private scanner?: RowScanner;

  constructor(map: RouteMap, { delimiter, names, sample, crs, options }: TableHead) {
    this.numbers = new NumberColumns(sample, delimiter, options.decimal);
    const columns: Columns = {
      header: names && new Header(names),
      sample,
      crs,
      numbers: (name, column) => this.numbers.add(name, column),
      keeper: (column) => ({ read: (fields) => fields[column] }),
    };
    const locator = new Locator(map);
    this.rows = queryRows(columns, locator, options);
    this.repeats = columns.header && new HeaderRepeats(columns.header, queryLayout(locator, options));
  }

  /** Throws an `InputError` if a row is bad, or bears on how other rows are read. They must then be read in order. */
  parse({ text, first, length, rules, evidence }: QueryLines): Queries {
    const { numbers, rows } = this;
    const scanner = this.scanner ?? new RowScanner(rules, 1, false, rows.onRow, this.repeats);
    // The scanner is put back only on success, since an error leaves it in an unknown state.
    this.scanner = undefined;
    rows.list.take();
    numbers.evidence = evidence;
    scanner.scan({ text: Buffer.from(text.buffer, text.byteOffset, text.length).toString(), line: 1, end: length + 1 });
    const queries = rows.list.take();
    if (queries.length !== length || numbers.evidence !== evidence)
      throw new InputError('these rows cannot be read on their own');
    this.scanner = scanner;
    return { ...queries, first };
  }
}
