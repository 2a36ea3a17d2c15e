import { InputError, quote } from '../../errors.js';
import type { TextFile } from '../text-file.js';
import { Header } from './header.js';
import { looksNumeric } from './numbers.js';

/** What one kind of table looks like. */
export interface Shape {
  /** Completes "expected ..." in a message. */
  expected: string;
  isHeader(header: Header): boolean;
  /** Whether a row's meaning is plain without a header. */
  isPlainRow(fields: string[]): boolean;
  /** Set if column names mean nothing to this table, so that a row of them is skipped like a title. */
  positional?: boolean;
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

/** The comma is late because it is also a decimal mark, and the space last because it is also part of a name. */
const DELIMITERS = ['\t', ';', '|', ',', ' '];
const SAMPLE_LINES = 200;
/** A mark that runs into a row's first field, as in `#3,b,1`, is part of that field. */
const COMMENT = /^\s*(?:#+(?!#)|%|\/\/)(?:\s+|(?=[^,;|\t]*$))/;

/** The right delimiter is the one under which a line has the columns that we need, and the lines below agree with it. */
export function findDialect(file: TextFile, shape: Shape): Dialect {
  const lines = file.head
    .split('\n', 50 * SAMPLE_LINES)
    .map((text, index) => ({ text, line: index + 1, comment: COMMENT.test(text) }))
    .filter(({ text }) => /[^\s,;|"]/.test(text))
    .slice(0, SAMPLE_LINES);
  if (lines.length === 0)
    throw InputError.at(file.path, undefined, `the file is empty, but expected ${shape.expected}`);

  let best: { delimiter: string; rows: string[][]; index: number; headed: boolean; score: number } | undefined;
  for (const delimiter of DELIMITERS) {
    if (delimiter !== ' ' && !lines.some(({ text }) => text.includes(delimiter))) continue;
    const rows = lines.map(({ text }) => split(text.replace(COMMENT, ''), delimiter));
    // Nodes may be called u and v. Read as a row, a header would at least show in the report.
    const isHeader = (fields: string[]): boolean =>
      !fields.every(isNumberOrBlank) && shape.isHeader(new Header(fields)) && !shape.isPlainRow(fields);
    const headers = rows.flatMap((fields, index) => (isHeader(fields) ? [index] : []));
    const firstPlain = rows.findIndex((fields, index) => !lines[index].comment && shape.isPlainRow(fields));
    for (const [index, headed] of [
      ...headers.map((start) => [start, true] as const),
      ...(firstPlain < 0 ? [] : [[firstPlain, false] as const]),
    ]) {
      // Under a real separator, a line with the right names is the header, however badly the rows fit it.
      if (!headed && delimiter !== ' ' && headers.some((start) => !lines[start].comment)) continue;
      if (rows[index].length === 1 && delimiter !== ' ') continue;
      const below = rows.filter((_, other) => other > index && !lines[other].comment).slice(0, 20);
      const fit = agreement(rows[index].length, below, headed && delimiter !== ' ');
      // A comment may be a header, as NumPy and SNAP write one, but only if the rows bear it out.
      if ((lines[index].comment && fit < 0.5) || (headed && delimiter === ' ' && fit === 0)) continue;
      const score = (fit < 0.5 ? fit : 1) + (headed ? 0.5 : 0) - (lines[index].comment ? 0.25 : 0);
      if (!best || score > best.score) best = { delimiter, rows, index, headed, score };
    }
  }
  if (!best) throw noHeader(file.path, lines, shape);

  const { delimiter, rows, index, headed } = best;
  const above = lines.slice(0, index).flatMap((line, i) => (line.comment ? [] : [{ ...line, fields: rows[i] }]));
  for (const { fields, line, text } of above) {
    const filled = fields.filter((field) => field !== '');
    const unknownHeader = !headed && !shape.positional && filled.length >= rows[index].length;
    if (unknownHeader) throw unknownColumns(file.path, line, fields, shape);
    const numbers = filled.filter(
      (field) => looksNumeric(field) || /^[+-]?(?:inf(?:inity)?|nan?)$/i.test(field),
    ).length;
    const width = rows[index].length;
    const holdsRow = [2, 3, 4].some((length) =>
      filled.some((_, from) => from + length <= filled.length && shape.isPlainRow(filled.slice(from, from + length))),
    );
    const data = headed
      ? (shape.isPlainRow(fields) || (filled.length === width && holdsRow)) && (delimiter !== ' ' || numbers > 1)
      : 2 * numbers > filled.length ||
        (filled.length > 1 && filled.length === width - 1 && text.trimEnd().endsWith(delimiter));
    if (data) {
      const cause = headed ? 'looks like a row, but is above the header' : 'is unlike the rows below it';
      throw InputError.at(file.path, line, `${quote(text)} ${cause}. Correct it, or start it with # if it is a title`);
    }
  }
  return {
    delimiter,
    header: headed ? new Header(rows[index]) : undefined,
    line: lines[index].line,
    title: above[0]?.text,
    sample: rows.filter((_, i) => i >= index + Number(headed) && !lines[i].comment),
  };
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
  for (const [i, part] of line.trimEnd().split('"').entries()) {
    const [first, ...others] = i % 2 === 1 ? [part] : part.split(delimiter === ' ' ? /[ \t]+/ : delimiter);
    fields[fields.length - 1] += first;
    for (const other of others) fields.push(other);
  }
  const trimmed = fields.map((field) => field.trim());
  while (trimmed.at(-1) === '') trimmed.pop();
  return delimiter === ' ' && trimmed[0] === '' ? trimmed.slice(1) : trimmed;
}

/** Points at the first line that is as wide as the next, which is most likely what was meant as the header. */
function noHeader(path: string, lines: Line[], shape: Shape): InputError {
  const rows = lines.filter(({ comment }) => !comment).slice(0, 20);
  for (const delimiter of DELIMITERS) {
    for (const [index, { text, line }] of rows.entries()) {
      const fields = split(text, delimiter);
      const next = split((rows[index + 1] ?? rows[0]).text, delimiter);
      if (fields.length > 1 && fields.length === next.length) return unknownColumns(path, line, fields, shape);
    }
  }
  const { line, text } = rows[0] ?? lines[0];
  return unknownColumns(path, line, [text], shape);
}

function unknownColumns(path: string, line: number, fields: string[], shape: Shape): InputError {
  return InputError.at(path, line, `found ${new Header(fields).list()}, but expected ${shape.expected}`);
}
