// An Excel workbook, whose layers are its sheets.
import { InputError, quote } from '../../errors.js';
import { type TableLayout, unknownColumns } from '../table/dialect.js';
import { Header } from '../table/header.js';
import { chooseLayer, type Layer, type LayerRequest } from './layer.js';
import { type Row, type Sheet, sheetsOf } from './workbook.js';
import { openArchive } from './zip.js';

const MOST_TITLE_ROWS = 200;

/** A sheet, its first rows, and which of them starts its table, or -1. */
interface Candidate extends Sheet {
  top: Row[];
  start: number;
  hasHeader: boolean;
}

export async function open(path: string, request: LayerRequest): Promise<Layer> {
  const archive = await openArchive(path);
  try {
    const sheets: Candidate[] = [];
    for (const sheet of await sheetsOf(archive)) sheets.push(await examine(sheet, request.layout));
    return { ...layerOf(path, sheets, request), close: () => archive.zip.close() };
  } catch (error) {
    archive.zip.close();
    throw error;
  }
}

/** Only a sheet that is plain rows from its first cell on may lack a header. */
async function examine(sheet: Sheet, layout: TableLayout): Promise<Candidate> {
  let top: Row[] = [];
  for await (const rows of sheet.rows()) {
    top = top.concat(rows).slice(0, MOST_TITLE_ROWS);
    if (top.length === MOST_TITLE_ROWS) break;
  }
  const header = top.findIndex((row) => layout.isHeader(new Header(cellsOf(row))) && !layout.isPlainRow(filledIn(row)));
  const start = header < 0 && top.length > 0 && layout.isPlainRow(cellsOf(top[0])) ? 0 : header;
  return { ...sheet, top, start, hasHeader: header >= 0 };
}

function layerOf(path: string, sheets: Candidate[], { layout, options }: LayerRequest): Layer {
  const fitting = sheets.filter(({ start }) => start >= 0);
  if (fitting.length === 0) {
    const rows = sheets.find(({ top }) => top.length > 0)?.top.map(filledIn);
    if (!rows) throw new InputError(`the workbook is empty, but expected ${layout.expected}`);
    const widest = rows.slice(0, 20).reduce((best, row) => (row.length > best.length ? row : best));
    throw unknownColumns(path, undefined, widest, layout);
  }
  const { rows, top, start, hasHeader } = chooseLayer(sheets, fitting, 'the columns that are needed', options);
  const stray = top.slice(0, start).find((row) => layout.isPlainRow(filledIn(row)));
  if (stray) throw new InputError(`row ${stray.line} looks like data, but is above the header`);
  const { line } = top[start];
  if (start > 0) options.onNote?.(`${path}: skipped the title above row ${line}, ${quote(filledIn(top[0]).join(' '))}`);
  async function* batches(): AsyncGenerator<Row[]> {
    for await (const batch of rows()) yield batch.filter((row) => row.line >= line + Number(hasHeader));
  }
  return { names: hasHeader ? cellsOf(top[start]) : undefined, unit: 'row', batches: batches() };
}

function cellsOf({ properties }: Row): string[] {
  return Array.from(properties, (text) => text ?? '');
}

function filledIn({ properties }: Row): string[] {
  return properties.filter((text) => text !== '');
}
