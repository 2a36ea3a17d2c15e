// The rows of an Office Open XML workbook (ECMA-376), as a stream. The libraries for it hold a sheet whole.
import { posix } from 'node:path';
import type { Entry } from 'yauzl';
import { InputError } from '../../base/errors.js';
import { checkLimit } from '../limits.js';
import { XmlParser } from '../xml-file.js';
import { type Cell, CellReader } from './sheet-cells.js';
import { type Archive, bytesOf, checkUnpackedSize } from './zip.js';

export interface Sheet {
  name: string;
  /** The rows that are not empty, a batch at a time. */
  rows(): AsyncGenerator<Row[]>;
  /** The sheet's ranges of merged cells, from the top down. */
  merges(): Promise<Range[]>;
}

export interface Row {
  /** The array has holes where cells are empty. */
  cells: Cell[];
  line: number;
  /** Set if a formula in it adds up the formula's own column. */
  sumsColumn: boolean;
}

/** Lines count from 1 and columns from 0. Both ends belong to it. */
export interface Range {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

type Attributes = Record<string, string>;
/** Gets an element's name without its prefix when it ends, and its text if it has no children. */
type OnElement = (name: string, attributes: Attributes, text: string, parent: string) => void;

const isTrue = (text?: string): boolean => text === '1' || text === 'true';

export async function sheetsOf(archive: Archive): Promise<Sheet[]> {
  const entries = new Map(archive.entries.map((entry) => [entry.fileName, entry]));
  const read = async (path: string, onElement: OnElement): Promise<void> => {
    const entry = entries.get(path);
    if (!entry) return;
    checkUnpackedSize([entry], 'workbookTextBytes');
    for await (const _ of parse(archive, entry, onElement));
  };
  if (!entries.has('xl/workbook.xml')) throw new InputError('this archive holds no workbook');

  const targets = new Map<string, string>();
  await read('xl/_rels/workbook.xml.rels', (name, { Id, Target }) => {
    if (name === 'Relationship') targets.set(Id, posix.resolve('/xl', Target).slice(1));
  });
  const cells = new CellReader();
  const sheets: Sheet[] = [];
  const sheetEntries: Entry[] = [];
  await read('xl/workbook.xml', (name, attributes) => {
    if (name === 'workbookPr' && isTrue(attributes.date1904)) cells.epoch = Date.UTC(1904, 0, 1);
    if (name === 'calcPr') cells.isUncalculated = isTrue(attributes.fullCalcOnLoad);
    const id = Object.keys(attributes).find((key) => key.endsWith(':id'));
    const entry = name === 'sheet' && id ? entries.get(targets.get(attributes[id]) ?? '') : undefined;
    if (!entry) return;
    checkLimit('parts', sheetEntries.push(entry));
    sheets.push({
      name: attributes.name,
      rows: () => rowsOf(archive, entry, cells),
      merges: () => mergesOf(archive, entry),
    });
  });
  checkUnpackedSize(sheetEntries);
  await read('xl/sharedStrings.xml', (name, _, text, parent) => {
    if (name === 'si') cells.texts.push(cells.takeText());
    else cells.addText(name, text, parent);
  });
  const patterns = new Map<string, string>();
  await read('xl/styles.xml', (name, { numFmtId, formatCode }, _, parent) => {
    if (name === 'numFmt' && parent === 'numFmts') patterns.set(numFmtId, formatCode);
    if (name === 'xf' && parent === 'cellXfs') cells.addStyle(numFmtId, patterns.get(numFmtId));
  });
  return sheets;
}

/** A total over a range of one column, or the one that Excel puts under a table. */
const COLUMN_TOTAL =
  /^(?:(?:SUM|SUBTOTAL)\((?:\d+,)?\$?([A-Z]+)\$?\d+:\$?\1\$?\d+|SUBTOTAL\(1\d\d,\w*\[[^[\]@]+\])\)$/i;

async function* rowsOf(archive: Archive, entry: Entry, reader: CellReader): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  let row: Row = { cells: [], line: 0, sumsColumn: false };
  let [line, column] = [0, -1];
  let formula: string | undefined;
  reader.takeText();
  const onElement: OnElement = (name, attributes, text, parent) => {
    if (name === 'c') {
      column = attributes.r ? columnOf(attributes.r) : column + 1;
      checkLimit('columns', column);
      const cell = reader.takeCell(attributes, formula !== undefined);
      if (cell !== '') row.cells[column] = cell;
      const total = formula && COLUMN_TOTAL.exec(formula);
      if (total && (!total[1] || columnOf(total[1].toUpperCase()) === column)) row.sumsColumn = true;
      formula = undefined;
    } else if (name === 'row') {
      row.line = line = Number(attributes.r ?? line + 1);
      if (row.cells.length > 0) rows.push(row);
      [row, column] = [{ cells: [], line: 0, sumsColumn: false }, -1];
    } else if (name === 'f') formula = text;
    else reader.addText(name, text, parent);
  };
  for await (const _ of parse(archive, entry, onElement)) yield rows.splice(0);
}

/** The column of a reference such as `AB12`. */
function columnOf(reference: string): number {
  let column = 0;
  for (let i = 0; reference.charCodeAt(i) > 64; i++) column = 26 * column + reference.charCodeAt(i) - 64;
  return column - 1;
}

/** The ranges follow the rows in the file, so they take a pass of their own, which does not parse the rows. */
async function mergesOf(archive: Archive, entry: Entry): Promise<Range[]> {
  const ranges: Range[] = [];
  let rest = '';
  for await (const bytes of bytesOf(archive, entry)) {
    const text = rest + bytes.toString('latin1');
    const end = Math.max(text.lastIndexOf('>') + 1, text.length - 200);
    for (const [, left, top, right, bottom] of text
      .slice(0, end)
      .matchAll(/mergeCell\s+ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)["']\s*\/?>/g))
      ranges.push({ top: Number(top), bottom: Number(bottom), left: columnOf(left), right: columnOf(right) });
    rest = text.slice(end);
  }
  return ranges.sort((a, b) => a.top - b.top);
}

/** Pauses after each piece of the entry. */
async function* parse(archive: Archive, entry: Entry, onElement: OnElement): AsyncGenerator<void> {
  const [parser, decoder] = [new XmlParser(), new TextDecoder()];
  const open: string[] = [];
  let text = '';
  parser.on('opentag', ({ name }) => {
    open.push(name.slice(name.indexOf(':') + 1));
    text = '';
  });
  parser.on('text', (piece) => {
    text += piece;
  });
  parser.on('closetag', ({ attributes }) => onElement(open.pop() as string, attributes, text, open[open.length - 1]));
  for await (const bytes of bytesOf(archive, entry)) yield parser.write(decoder.decode(bytes, { stream: true }));
  parser.write(null);
}
