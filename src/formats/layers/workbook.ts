// The cells of an Office Open XML workbook (ECMA-376), as a stream of text. The libraries for it hold a sheet whole.
import { posix } from 'node:path';
import { SaxesParser } from 'saxes';
import type { Entry } from 'yauzl';
import { InputError } from '../../errors.js';
import { type Archive, bytesOf, checkUnpackedSize } from './zip.js';

export interface Sheet {
  name: string;
  /** The rows that are not empty, a batch at a time. */
  rows(): AsyncGenerator<Row[]>;
}

export interface Row {
  /** It has holes where cells are empty. */
  properties: string[];
  line: number;
}

type Attributes = Record<string, string>;
/** Gets an element's name without its prefix when it ends, and its text if it has no children. */
type OnElement = (name: string, attributes: Attributes, text: string, parent: string) => void;

/** The sheets' texts are in one table, which is held in memory. */
const TEXTS_LIMIT_MIB = 512;
const SHEET_LIMIT_MIB = 4096;
/** The built-in formats that show a date or a time. */
const DATE_FORMATS = /^(?:1[4-9]|2[0-2]|4[5-7])$/;
const DAY_MS = 86_400_000;

export async function sheetsOf(archive: Archive): Promise<Sheet[]> {
  const entryAt = (path: string): Entry | undefined => archive.entries.find(({ fileName }) => fileName === path);
  const read = async (path: string, onElement: OnElement): Promise<void> => {
    const entry = entryAt(path);
    if (entry) for await (const _ of parse(archive, entry, TEXTS_LIMIT_MIB, onElement));
  };
  if (!entryAt('xl/workbook.xml')) throw new InputError('this archive holds no workbook');

  const targets = new Map<string, string>();
  await read('xl/_rels/workbook.xml.rels', (name, { Id, Target }) => {
    if (name === 'Relationship') targets.set(Id, posix.resolve('/xl', Target).slice(1));
  });
  const cells = new CellReader();
  const sheets: Sheet[] = [];
  await read('xl/workbook.xml', (name, attributes) => {
    if (name === 'workbookPr' && /^(?:1|true)$/.test(attributes.date1904)) cells.epoch = Date.UTC(1904, 0, 1);
    const id = Object.keys(attributes).find((key) => key.endsWith(':id'));
    const entry = name === 'sheet' && id ? entryAt(targets.get(attributes[id]) ?? '') : undefined;
    if (entry) sheets.push({ name: attributes.name, rows: () => rowsOf(archive, entry, cells) });
  });
  await read('xl/sharedStrings.xml', (name, _, text, parent) => {
    if (name === 'si') cells.texts.push(cells.takeText());
    else cells.addText(name, text, parent);
  });
  const customDates = new Set<string>();
  await read('xl/styles.xml', (name, { numFmtId, formatCode }, _, parent) => {
    // Quoted, escaped and bracketed parts of a format are not codes.
    if (name === 'numFmt' && /[ydhs]/i.test(formatCode.replace(/"[^"]*"|[\\_*].|\[[^\]]*\]/g, '')))
      customDates.add(numFmtId);
    if (name === 'xf' && parent === 'cellXfs')
      cells.isDate.push(DATE_FORMATS.test(numFmtId) || customDates.has(numFmtId));
  });
  return sheets;
}

class CellReader {
  readonly texts: string[] = [];
  /** By a cell's style. */
  readonly isDate: boolean[] = [];
  /** Day 0 of a date's serial number. */
  epoch = Date.UTC(1899, 11, 30);
  private text = '';

  /** Text comes in runs, and a phonetic guide is not part of it. */
  addText(name: string, text: string, parent: string): void {
    if (name === 'v' || (name === 't' && parent !== 'rPh')) this.text += text;
  }

  takeText(): string {
    const { text } = this;
    this.text = '';
    return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).trim();
  }

  takeCell({ t: type = 'n', s: style }: Attributes): string {
    const text = this.takeText();
    if (text === '') return '';
    if (type === 's') return this.texts[Number(text)] ?? '';
    if (type === 'b') return String(text === '1' || text === 'true');
    if (type !== 'n') return text;
    if (!this.isDate[Number(style)]) return String(Number(text));
    const date = new Date(this.epoch + Math.round(Number(text) * DAY_MS)).toJSON() ?? text;
    return date.replace(/(?:T00:00:00)?\.000Z$|Z$/, '').replace(Number(text) < 1 ? /^.*T/ : /^/, '');
  }
}

async function* rowsOf(archive: Archive, entry: Entry, cells: CellReader): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  let [properties, line, column] = [[] as string[], 0, -1];
  cells.takeText();
  const onElement: OnElement = (name, attributes, text, parent) => {
    if (name === 'c') {
      const letters = /^[A-Z]{1,3}/.exec(attributes.r ?? '')?.[0];
      column = letters ? [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0) - 1 : column + 1;
      const value = cells.takeCell(attributes);
      if (value !== '') properties[column] = value;
    } else if (name === 'row') {
      line = Number(attributes.r ?? line + 1);
      if (properties.length > 0) rows.push({ properties, line });
      [properties, column] = [[], -1];
    } else cells.addText(name, text, parent);
  };
  for await (const _ of parse(archive, entry, SHEET_LIMIT_MIB, onElement)) yield rows.splice(0);
}

/** Pauses after each piece of the entry. */
async function* parse(archive: Archive, entry: Entry, limitMiB: number, onElement: OnElement): AsyncGenerator<void> {
  checkUnpackedSize([entry], limitMiB);
  const [parser, decoder] = [new SaxesParser({ position: false }), new TextDecoder()];
  const open: string[] = [];
  let text = '';
  parser.on('opentag', ({ name }) => {
    open.push(name.slice(name.indexOf(':') + 1));
    text = '';
  });
  parser.on('text', (piece) => {
    text += piece;
  });
  parser.on('closetag', ({ attributes }) =>
    onElement(open.pop() as string, attributes as Attributes, text, open[open.length - 1]),
  );
  for await (const bytes of bytesOf(archive, entry)) {
    parser.write(decoder.decode(bytes, { stream: true }));
    yield;
  }
  parser.close();
}
