import { finished } from 'node:stream/promises';
import { Parser } from 'csv-parse';
import { codeOf, InputError, messageOf, quote } from '../../errors.js';
import type { TextOptions } from '../options.js';
import { countLines, MAX_LINE, type TextFile } from '../text-file.js';
import { type Dialect, findDialect, type TableLayout } from './dialect.js';
import type { Header } from './header.js';
import { NumberColumn } from './numbers.js';
import { Table } from './table.js';

/** A table whose fields are separated by commas, spaces or the like. */
export class TextTable extends Table {
  readonly path: string;
  readonly header?: Header;
  readonly sample: string[][];
  line: number;
  private readonly dialect: Dialect;

  constructor(
    private readonly file: TextFile,
    private readonly layout: TableLayout,
    private readonly options: TextOptions,
  ) {
    super();
    this.path = file.path;
    this.dialect = findDialect(file, layout);
    ({ header: this.header, sample: this.sample, line: this.line } = this.dialect);
    const { title } = this.dialect;
    if (title) options.onNote?.(`${file.path}: skipped the title above line ${this.line}, ${quote(title)}`);
  }

  get progress(): number {
    return this.file.progress;
  }

  close(): void {
    this.file.close();
  }

  numbers(name: string, column?: number): NumberColumn {
    const sample =
      column === undefined ? this.sample.flat().slice(0, 1000) : this.sample.map((row) => row[column] ?? '');
    return new NumberColumn(name, sample, this.dialect.delimiter === ';' ? 'comma' : undefined, this.options.decimal);
  }

  async *scan(onRow: (fields: string[]) => void): AsyncGenerator<void> {
    const { delimiter, header } = this.dialect;
    const parser = new RowParser(delimiter);
    const named = header?.names.length ?? 0;
    let width = named;
    let atHeader = header !== undefined;
    let next = this.dialect.line;
    let [quoted, comments, gaps] = [false, 0, 0];
    const deliver = (): void => {
      for (const fields of parser.rows.splice(0)) {
        this.line = next;
        next += 1 + (quoted ? countLines(fields.join('')) : 0);
        let filled = fields.length;
        while (filled > 0 && fields[filled - 1] === '') filled--;
        if (filled === 0) {
          if (fields.length > 1 && width > 0) gaps++;
        } else if (atHeader) {
          // A column with no name may hold notes, but only if the header leaves room for it.
          if (delimiter !== ' ') width = Math.max(width, fields.length);
          atHeader = false;
        } else if (mayBeRemark(fields[0]) && isRemark(fields, filled, width, delimiter)) {
          comments++;
        } else {
          if (gaps > 0 && this.layout.positional)
            this.options.onNote?.(`${this.file.path}: skipped ${gaps} row(s) of empty cells above line ${this.line}`);
          gaps = 0;
          if (quoted && fields.some((field) => field[0] === '\n'))
            throw new InputError('a lone quote makes one field of several lines');
          if (
            filled > named &&
            header &&
            delimiter === ',' &&
            /^-?\d+,\d+$/.test(fields.slice(named - 1, filled).join())
          )
            throw this.wrongWidth(filled, named);
          width ||= filled;
          if (filled > width || (filled < width && (!header || delimiter === ' ')))
            throw this.wrongWidth(filled, width);
          while (fields.length < width) fields.push('');
          if (fields.length > width) fields.length = width;
          onRow(fields);
        }
      }
      this.line = next;
      if (parser.errored) throw new InputError(quoteFault(parser.errored));
    };
    for await (const block of this.file.blocks()) {
      let text = dropLines(block.text, this.dialect.line - block.line);
      if (delimiter === ' ') text = text.replace(/"[^"\n]*"|[ \t]+/g, collapse).replace(/^ | $/gm, '');
      quoted ||= text.includes('"');
      // csv-parse holds a row back until it sees three more bytes, which a stalled pipe may not send. Blanks are trimmed.
      parser.write(quoted ? text : text + (delimiter === ' ' ? '\t' : ' ').repeat(3));
      this.locating(deliver);
      yield;
    }
    await finished(parser.end(), { readable: false }).catch(() => {});
    this.locating(deliver);
    if (comments > 0) this.options.onNote?.(`${this.file.path}: skipped ${comments} comment line(s) among the rows`);
    yield;
  }

  private wrongWidth(found: number, width: number): InputError {
    const model = this.header ? 'the header' : 'the first row';
    const { delimiter } = this.dialect;
    const causes =
      delimiter === ',' ? 'A comma inside a value, even a decimal one, needs' : 'A separator inside a value needs';
    const advice = found > width && !this.layout.positional ? `. ${causes} double quotes around the value` : '';
    return new InputError(`the row has ${found} fields, but ${model} has ${width}${advice}`);
  }
}

/** Keeps csv-parse's rows as it makes them: passing each through the stream would cost as much as parsing it. */
class RowParser extends Parser {
  readonly rows: string[][] = [];

  constructor(delimiter: string) {
    // Empty lines are kept, so that rows can be given their line numbers by counting.
    super({
      delimiter,
      record_delimiter: '\n',
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
      max_record_size: MAX_LINE,
    });
    this.on('error', () => {});
  }

  override push(row: string[] | null): boolean {
    if (row) this.rows.push(row);
    return true;
  }
}

function quoteFault(error: Error): string {
  const unclosed = /QUOTE|MAX_RECORD_SIZE/.test(codeOf(error) ?? '');
  return unclosed ? 'a quote opens in this row, and does not close where its field ends' : messageOf(error);
}

function mayBeRemark(first: string): boolean {
  const mark = first[0];
  return mark === '#' || mark === '(' || (mark === '-' && first[1] === '-');
}

/** A comment, or the rule and the count that psql prints. An id may start with # too, so it must be unfit for data. */
function isRemark(fields: string[], filled: number, width: number, delimiter: string): boolean {
  const text = fields.slice(0, filled).join(' ');
  if (/^(?:-{3}[-+ ]*|\(\d+ rows?\))$/.test(text)) return true;
  if (text[0] !== '#') return false;
  if (delimiter === ' ')
    return fields[0] === '#' ? filled !== width || /\p{L}/u.test(text) : filled === 1 && width !== 1;
  return filled === 1 || (filled < width && /^#+\s/.test(fields[0]));
}

function collapse(match: string): string {
  return match[0] === '"' ? match : ' ';
}

function dropLines(text: string, count: number): string {
  let from = 0;
  for (let i = 0; i < count && from < text.length; i++) from = text.indexOf('\n', from) + 1;
  return text.slice(from);
}
