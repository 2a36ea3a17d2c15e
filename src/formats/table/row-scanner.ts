import { finished } from 'node:stream/promises';
import { Parser } from 'csv-parse';
import { codeOf, InputError, messageOf } from '../../base/errors.js';
import { INPUT_LIMITS } from '../limits.js';
import { type Block, countLines } from '../text-file.js';
import type { HeaderRepeats } from './header-repeats.js';

/** What the rows of a table must be like. */
export interface RowRules {
  /** A space stands for any run of spaces and tabs. */
  delimiter: string;
  /** How many columns the header names, or 0 without one. */
  named: number;
  /** How many fields a row has. It is 0 until the first row, if there is no header. */
  width: number;
  /** Set if the columns have no meaning of their own, as in a grid. */
  positional?: boolean;
  /** The fields past this many are ignored. */
  most?: number;
}

/** A line that starts otherwise may be blank or a remark. */
const ROW_START = /^"?(?:[\w+.\u00c0-\u167f\u3040-\ud7ff]|-\d)/;
const OTHER_START = new RegExp(`\\n(?!$|${ROW_START.source.slice(1)})`);

/** Turns blocks of text into rows with csv-parse, and keeps count of their lines. */
export class RowScanner {
  /** The line of the row being read. */
  line: number;
  /** How many lines were skipped as remarks: see `isRemark`. */
  remarks = 0;
  /** How many lines were skipped as repeats of the header. */
  headers = 0;
  /** A short row is copied to here, so that it costs no more than its own fields. */
  private padded: string[] = [];
  private readonly parser: RowParser;
  private readonly quotedField: RegExp;
  /** The line of the next row, and the one after all the text so far. They differ while csv-parse holds some back. */
  private next: number;
  private end: number;
  private quoted = false;
  private gaps = 0;

  /** `onGaps` is told of rows of empty cells, when a row follows them. */
  constructor(
    readonly rules: RowRules,
    firstLine: number,
    private atHeader: boolean,
    private readonly onRow: (fields: string[]) => void,
    private readonly repeats?: HeaderRepeats,
    private readonly onGaps?: (count: number) => void,
  ) {
    this.line = this.next = this.end = firstLine;
    this.parser = new RowParser(rules.delimiter);
    this.quotedField = new RegExp(`(?<=^|[\n${rules.delimiter}])(?:"[^"\n]*")+(?=[\n${rules.delimiter}])`, 'g');
  }

  /** Whether each line of `text`, if it came next, would be one row or an error. Another scanner could then read it. */
  isRowPerLine(text: string): boolean {
    const isIdle = this.next === this.end && !this.atHeader && this.rules.width > 0;
    return (
      isIdle &&
      ROW_START.test(text) &&
      !OTHER_START.test(text) &&
      this.closesQuotes(text) &&
      !this.repeats?.mayBeIn(text)
    );
  }

  /** Blocks for which `isRowPerLine` held may be left out. */
  scan(block: Block): void {
    const { delimiter } = this.rules;
    if (this.next === this.end) this.next = block.line;
    this.end = block.end;
    const text =
      delimiter === ' ' ? block.text.replace(/"[^"\n]*"|[ \t]+/g, collapse).replace(/^ | $/gm, '') : block.text;
    this.quoted ||= text.includes('"');
    this.parser.write(text);
    this.deliver();
    // csv-parse holds a row back until it sees three more bytes. Blanks are trimmed, unless a quote is open.
    const held = lastLines(text, this.end - this.next);
    if (this.quoted && !(held && this.closesQuotes(held))) return;
    this.parser.write((delimiter === ' ' ? '\t' : ' ').repeat(3));
    this.deliver();
  }

  /** Reads what is left at the end of the file. */
  async finish(): Promise<void> {
    if (this.next === this.end) return;
    await finished(this.parser.end(), { readable: false }).catch(() => {});
    this.deliver();
  }

  private closesQuotes(text: string): boolean {
    return !text.includes('"') || !text.replace(this.quotedField, '').includes('"');
  }

  private deliver(): void {
    const { parser, rules } = this;
    for (const fields of parser.rows.splice(0)) {
      this.line = this.next;
      this.next += 1 + (this.quoted ? countLines(fields.join('')) : 0);
      let filled = fields.length;
      while (filled > 0 && fields[filled - 1] === '') filled--;
      if (filled === 0) {
        if (fields.length > 1 && rules.width > 0) this.gaps++;
      } else if (this.atHeader) {
        // A column with no name may hold notes, but only if the header leaves room for it.
        if (rules.delimiter !== ' ') rules.width = Math.max(rules.width, fields.length);
        this.atHeader = false;
      } else if (mayBeRemark(fields[0]) && isRemark(fields, filled, rules.width, rules.delimiter)) this.remarks++;
      else if (this.repeats?.isRepeat(fields)) this.headers++;
      else this.accept(fields, Math.min(filled, rules.most ?? filled));
    }
    this.line = this.next;
    if (parser.errored) throw new InputError(quoteFault(parser.errored));
  }

  private accept(fields: string[], filled: number): void {
    const { delimiter, named } = this.rules;
    if (this.gaps > 0) this.onGaps?.(this.gaps);
    this.gaps = 0;
    if (this.quoted && fields.some((field) => field[0] === '\n'))
      throw new InputError('a lone quote makes one field of several lines');
    if (filled > named && named > 0 && delimiter === ',' && /^-?\d+,\d+$/.test(fields.slice(named - 1, filled).join()))
      throw this.wrongWidth(filled, named);
    this.rules.width ||= filled;
    const { width } = this.rules;
    if (filled > width || (filled < width && (named === 0 || delimiter === ' '))) throw this.wrongWidth(filled, width);
    // A column without a name is never read.
    const used = named || width;
    if (fields.length > used) fields.length = used;
    if (fields.length === used) {
      this.onRow(fields);
      return;
    }
    if (this.padded.length !== used) this.padded = Array(used).fill('');
    for (let i = 0; i < filled; i++) this.padded[i] = fields[i];
    this.onRow(this.padded);
    this.padded.fill('', 0, filled);
  }

  private wrongWidth(found: number, width: number): InputError {
    const { delimiter, named, positional } = this.rules;
    const causes =
      delimiter === ',' ? 'A comma inside a value, even a decimal one, needs' : 'A separator inside a value needs';
    const advice = found > width && !positional ? `. ${causes} double quotes around the value` : '';
    return new InputError(
      `the row has ${found} fields, but ${named > 0 ? 'the header' : 'the first row'} has ${width}${advice}`,
    );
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
      max_record_size: INPUT_LIMITS.recordBytes,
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
  return mark === '#' || mark === '(' || mark === '`' || (mark === '-' && first[1] === '-');
}

/**
 * Whether a line is a comment, Markdown's fence, or the rule or count that psql prints. An id may start with # too, so
 * such a line is a comment only if it does not fit as a row.
 */
function isRemark(fields: string[], filled: number, width: number, delimiter: string): boolean {
  const text = fields.slice(0, filled).join(' ');
  if (/^(?:-{3}[-+ ]*|\(\d+ rows?\)|`{3})$/.test(text)) return true;
  if (text[0] !== '#') return false;
  if (delimiter === ' ')
    return fields[0] === '#' ? filled !== width || /\p{L}/u.test(text) : filled === 1 && width !== 1;
  return filled === 1 || (filled < width && /^#+\s/.test(fields[0]));
}

function collapse(match: string): string {
  return match[0] === '"' ? match : ' ';
}

/** The last `count` lines of `text`, or undefined if it has fewer. */
function lastLines(text: string, count: number): string | undefined {
  let from = text.length;
  for (let i = 0; i < count; i++) {
    if (from === 0) return undefined;
    from = from === 1 ? 0 : text.lastIndexOf('\n', from - 2) + 1;
  }
  return text.slice(from);
}
