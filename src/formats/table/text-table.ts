import { quote } from '../../base/errors.js';
import { readPrj } from '../crs/read-crs.js';
import { partsOfShapefile } from '../layers/shapefile-parts.js';
import type { LateRows, TextOptions } from '../options.js';
import type { Block, TextFile } from '../text-file.js';
import { type Dialect, findDialect, type TableLayout } from './dialect.js';
import type { Header } from './header.js';
import { HeaderRepeats } from './header-repeats.js';
import { NumberColumns, type NumberReader } from './numbers.js';
import { RowScanner } from './row-scanner.js';
import { Table } from './table.js';

/** A table whose fields are separated by commas, spaces or the like. */
export class TextTable extends Table {
  readonly path: string;
  readonly header?: Header;
  readonly sample: string[][];
  readonly numberColumns: NumberColumns;
  readonly dialect: Dialect;
  private readonly repeats?: HeaderRepeats;
  private rows?: RowScanner;

  constructor(
    private readonly file: TextFile,
    private readonly layout: TableLayout,
    private readonly options: TextOptions & LateRows,
  ) {
    super();
    this.path = file.path;
    this.crs = readPrj(partsOfShapefile(file.path).prj);
    this.dialect = findDialect(file, layout);
    this.header = this.dialect.header;
    this.repeats = this.header && new HeaderRepeats(this.header, layout);
    this.sample = this.dialect.sample.filter((fields) => !this.repeats?.isSame(fields));
    this.sample.push(...(options.lateRows?.[file.path] ?? []));
    this.numberColumns = new NumberColumns(this.sample, this.dialect.delimiter, options.decimal);
    const { title } = this.dialect;
    this.title = title;
    if (title) options.onNote?.(`${file.path}: skipped the title above line ${this.line}, ${quote(title)}`);
  }

  get line(): number {
    return (this.rows ?? this.dialect).line;
  }

  set line(line: number) {
    (this.rows ?? this.dialect).line = line;
  }

  get progress(): number {
    return this.file.progress;
  }

  close(): void {
    this.file.close();
  }

  numbers(name: string, column?: number): NumberReader {
    return this.numberColumns.add(name, column);
  }

  async *scan(onRow: (fields: string[]) => void): AsyncGenerator<void> {
    const rows = this.scanner(onRow);
    for await (const block of this.blocks()) yield this.locating(() => rows.scan(block));
    yield await this.finish();
  }

  /** This, `blocks` and `finish` are the steps of `scan`, for a reader that leaves some blocks to other threads. */
  scanner(onRow: (fields: string[]) => void): RowScanner {
    const { delimiter, header, line } = this.dialect;
    const { positional, plainWidth } = this.layout;
    const named = header?.names.length ?? 0;
    const onGaps = (count: number): void =>
      this.options.onNote?.(`${this.path}: skipped ${count} row(s) of empty cells above line ${this.line}`);
    const rules = { delimiter, named, width: named, positional, most: named > 0 ? undefined : plainWidth };
    this.rows = new RowScanner(rules, line, named > 0, onRow, this.repeats, positional ? onGaps : undefined);
    return this.rows;
  }

  /** The text from the header on. */
  async *blocks(): AsyncGenerator<Block> {
    const { line: first } = this.dialect;
    for await (const block of this.file.blocks()) {
      if (block.line >= first) yield block;
      else if (block.end > first) yield { ...block, text: dropLines(block.text, first - block.line), line: first };
    }
  }

  async finish(): Promise<void> {
    const rows = this.rows as RowScanner;
    await rows.finish().catch((error) => Promise.reject(this.locate(error)));
    if (rows.headers > 0) this.options.onNote?.(`${this.path}: skipped ${rows.headers} repeat(s) of the header`);
    if (rows.remarks > 0) this.options.onNote?.(`${this.path}: skipped ${rows.remarks} comment line(s) among the rows`);
  }
}

function dropLines(text: string, count: number): string {
  let from = 0;
  for (let i = 0; i < count && from < text.length; i++) from = text.indexOf('\n', from) + 1;
  return text.slice(from);
}
