import { InputError, quote } from '../../base/errors.js';
import type { TextFile } from '../text-file.js';
import { Header } from './header.js';
import { looksNumeric } from './numbers.js';

/** What one kind of table looks like. */
export interface TableLayout {
  /** Completes "expected ..." in a message. */
  expected: string;
  isHeader(header: Header): boolean;
  /** Whether a row's meaning is plain without a header. */
  isPlainRow(fields: string[]): boolean;
  /** Whether a later row that looks like a header is data. `hasOwnNames` is set if it repeats the real header. */
  isData?(fields: string[], hasOwnNames: boolean): boolean;
  /** Set if every record has the same keys, as in a report, so that the first gives the columns. */
  isUniform?: boolean;
  /** Set if column names mean nothing to this table, so that a row of them is skipped like a title. */
  positional?: boolean;
  /** How many fields are read from a row of a table without a header, if any number of others may follow them. */
  plainWidth?: number;
  /** Set if a table of one column makes sense. Its values may then hold spaces. */
  mayBeOneColumn?: boolean;
}

export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  delimiter: string;
  header?: Header;
  /** The line of the header, or else of the first row. What is above it is a title or comments. */
  line: number;
  title?: string;
  /** The first rows. */
  sample: string[][];
}

interface Line {
  text: string;
  line: number;
  comment: boolean;
}

/** Earlier delimiters win a tie. The comma is also a decimal mark, and the space is also part of names. */
const DELIMITERS = ['\t', ';', '|', ',', ' '];
const SAMPLE_LINES = 200;
/** The start of a comment line. A mark joined to the first field of a row, as in `#3,b,1`, is part of that field. */
const COMMENT = /^\s*(?:#+(?!#)|%|\/\/)(?:\s+|(?=[^,;|\t]*$))/;

/**
 * The right delimiter is the one under which a line has the columns that we need, and the lines below agree with it.
 */
export function findDialect(file: TextFile, layout: TableLayout): Dialect {
  const lines = file.head
    .split('\n', 50 * SAMPLE_LINES)
    .map((text, index) => ({ text, line: index + 1, comment: COMMENT.test(text) }))
    .filter(({ text }) => /[^\s,;|"]/.test(text))
    .slice(0, SAMPLE_LINES);
  if (lines.length === 0) throw InputError.of(file.path, `the file is empty, but expected ${layout.expected}`);

  const [best] = DELIMITERS.flatMap((delimiter) => readingsUnder(delimiter, lines, layout)).sort(
    (a, b) => b.score - a.score,
  );
  if (!best) throw noHeader(file.path, lines, layout);
  const { delimiter, rows, index, headed } = best;
  const titles = lines.slice(0, index).flatMap((line, i) => (line.comment ? [] : [{ ...line, fields: rows[i] }]));
  for (const title of titles) checkTitle(file.path, title, best, layout);
  return {
    delimiter,
    header: headed ? new Header(rows[index]) : undefined,
    line: lines[index].line,
    title: titles[0]?.text,
    sample: rows.filter((_, i) => i >= index + Number(headed) && !lines[i].comment),
  };
}

/** One way to take the file: under this delimiter, the table starts at `rows[index]`, which may be its header. */
interface Reading {
  delimiter: string;
  rows: string[][];
  index: number;
  headed: boolean;
  score: number;
}

function readingsUnder(delimiter: string, lines: Line[], layout: TableLayout): Reading[] {
  const spaced = delimiter === ' ';
  const takesOneColumn = delimiter === ',' && layout.mayBeOneColumn;
  if (!spaced && !takesOneColumn && !lines.some(({ text }) => text.includes(delimiter))) return [];
  const rows = lines.map(({ text, comment }) =>
    comment ? splitComment(text, delimiter, layout) : split(text, delimiter),
  );
  const starts = rows.flatMap((fields, index) => (isHeader(fields, layout) ? [{ index, headed: true }] : []));
  const firstPlain = rows.findIndex((fields, index) => !lines[index].comment && layout.isPlainRow(fields));
  // Under any delimiter but the space, a line with the right names is the header, however badly the rows fit it.
  if (firstPlain >= 0 && (spaced || starts.every(({ index }) => lines[index].comment)))
    starts.push({ index: firstPlain, headed: false });

  return starts.flatMap(({ index, headed }) => {
    const { comment } = lines[index];
    const below = rows.filter((_, other) => other > index && !lines[other].comment).slice(0, 20);
    const fit = agreement(rows[index].length, below, headed && !spaced);
    // A comment, as NumPy and SNAP write one, or a line split at spaces is a header only if the rows fit its width.
    const isOneColumn = !spaced && rows[index].length === 1;
    if ((comment && fit < 0.5) || (spaced && headed && fit === 0) || (isOneColumn && !takesOneColumn)) return [];
    // A header of several words is several columns if the rows agree.
    const doubt = isOneColumn && headed && /\s/.test(rows[index][0]) ? 0.1 : 0;
    const score = (fit < 0.5 ? fit : 1) + (headed ? 0.5 : 0) - (comment ? 0.25 : 0) - doubt;
    return [{ delimiter, rows, index, headed, score }];
  });
}

/** A header behind `#` is often typed by hand, with another separator than its rows have. */
function splitComment(line: string, delimiter: string, layout: TableLayout): string[] {
  const readings = [delimiter, ...DELIMITERS].map((mark) => split(line.replace(COMMENT, ''), mark));
  const isClean = (fields: string[]): boolean => !fields.some((field) => /[,;|]$/.test(field));
  return readings.find((fields) => isClean(fields) && isHeader(fields, layout)) ?? readings[0];
}

/** Refuses a line above the table that could be a row, or a header that we do not know. */
function checkTitle(
  path: string,
  { fields, line, text }: Line & { fields: string[] },
  { delimiter, rows, index, headed }: Reading,
  layout: TableLayout,
): void {
  const width = rows[index].length;
  const filled = fields.filter((field) => field !== '');
  const numbers = filled.filter((field) => looksNumeric(field) || /^[+-]?(?:inf(?:inity)?|nan?)$/i.test(field)).length;
  const refusal = (cause: string): InputError =>
    InputError.at(path, line, `${quote(text)} ${cause}. Correct it, or start it with # if it is a title`);
  if (headed) {
    const holdsRow = (from: number): boolean =>
      [2, 3, 4].some((length) => layout.isPlainRow(filled.slice(from, from + length)));
    const isRow = layout.isPlainRow(fields) || (filled.length === width && filled.some((_, from) => holdsRow(from)));
    if (isRow && (delimiter !== ' ' || numbers > 1)) throw refusal('looks like a row, but is above the header');
    return;
  }
  if (!layout.positional && filled.length >= width) throw unknownColumns(path, line, fields, layout);
  const endsBlank = filled.length > 1 && filled.length === width - 1 && text.trimEnd().endsWith(delimiter);
  // In a grid, one bad cell must not turn the first row into a title.
  const isCells = layout.positional && ((numbers > 0 && filled.length === width) || /^\P{L}*\p{N}\P{L}*$/u.test(text));
  if (endsBlank || isCells || 2 * numbers > filled.length) throw refusal('is unlike the rows below it');
}

/** A line that could be a header or a row is a row: nodes may be called u and v, and a mistake shows in the report. */
function isHeader(fields: string[], layout: TableLayout): boolean {
  return !fields.every(isNumberOrBlank) && layout.isHeader(new Header(fields)) && !layout.isPlainRow(fields);
}

function isNumberOrBlank(field: string): boolean {
  return field === '' || looksNumeric(field);
}

/** The share of rows that are as wide as the first. Under a header, people leave optional columns off the end. */
function agreement(width: number, rows: string[][], mayBeShort: boolean): number {
  const fits = rows.filter(({ length }) => length === width || (mayBeShort && length > 1 && length < width));
  return rows.length === 0 ? 1 : fits.length / rows.length;
}

/** One line's fields, less the empty ones at its end. Good enough to recognise a table, which csv-parse then reads. */
function split(line: string, delimiter: string): string[] {
  const fields = [''];
  const parts = line.trimEnd().split('"');
  for (const [i, part] of parts.entries()) {
    // Two quotes in a row inside a quoted field stand for one quote.
    if (part === '' && i % 2 === 0 && i > 0 && i < parts.length - 1) fields[fields.length - 1] += '"';
    const [first, ...others] = i % 2 === 1 ? [part] : part.split(delimiter === ' ' ? /[ \t]+/ : delimiter);
    fields[fields.length - 1] += first;
    for (const other of others) fields.push(other);
  }
  const trimmed = fields.map((field) => field.trim());
  while (trimmed.at(-1) === '') trimmed.pop();
  return delimiter === ' ' && trimmed[0] === '' ? trimmed.slice(1) : trimmed;
}

/** Points at the first line that is as wide as the next, which is most likely what was meant as the header. */
function noHeader(path: string, lines: Line[], layout: TableLayout): InputError {
  const markup = /^\s*(?:(<[?!]?\w)|\{\s*(?:"|$))/.exec(lines[0].text);
  if (markup) {
    const kind = markup[1] ? 'XML or HTML' : 'JSON';
    return InputError.of(path, `this is ${kind} of a kind that is not read here. Expected ${layout.expected}`);
  }
  const rows = lines.filter(({ comment }) => !comment).slice(0, 20);
  for (const delimiter of DELIMITERS) {
    for (const [index, { text, line }] of rows.entries()) {
      const fields = split(text, delimiter);
      const next = split((rows[index + 1] ?? rows[0]).text, delimiter);
      if (fields.length > 1 && fields.length === next.length) return unknownColumns(path, line, fields, layout);
    }
  }
  const { line, text } = rows[0] ?? lines[0];
  return unknownColumns(path, line, [text], layout);
}

export function unknownColumns(
  path: string,
  line: number | undefined,
  fields: string[],
  layout: TableLayout,
): InputError {
  return InputError.at(path, line, `found ${new Header(fields).list()}, but expected ${layout.expected}`);
}
