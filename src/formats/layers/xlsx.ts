// An Excel workbook, whose layers are its sheets.
import { InputError, messageOf, quote } from '../../base/errors.js';
import { type TableLayout, unknownColumns } from '../table/dialect.js';
import { Header } from '../table/header.js';
import { HeaderRepeats } from '../table/header-repeats.js';
import { chooseLayer, type Feature, type Layer, type LayerRequest } from './layer.js';
import { MergedCells, TotalRows, twoRowHeader } from './sheet-rows.js';
import { textOf } from './values.js';
import { type Range, type Row, type Sheet, sheetsOf } from './workbook.js';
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
    return { ...(await layerOf(path, sheets, request)), close: () => archive.zip.close() };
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

async function layerOf(path: string, sheets: Candidate[], request: LayerRequest): Promise<Layer> {
  const { layout, options } = request;
  const fitting = sheets.filter(({ start }) => start >= 0);
  if (fitting.length === 0) {
    const rows = sheets.find(({ top }) => top.length > 0)?.top.map(filledIn);
    if (!rows) throw new InputError(`the workbook is empty, but expected ${layout.expected}`);
    const widest = rows.slice(0, 20).reduce((best, row) => (row.length > best.length ? row : best));
    throw unknownColumns(path, undefined, widest, layout);
  }
  const sheet = chooseLayer(sheets, fitting, 'the columns that are needed', options);
  const { top, start } = sheet;
  const stray = top.slice(0, start).find((row) => layout.isPlainRow(filledIn(row)));
  if (stray) throw new InputError(`row ${stray.line} looks like data, but is above the header`);
  const { line } = top[start];
  const title = start > 0 ? filledIn(top[0]).join(' ') : undefined;
  if (title !== undefined) options.onNote?.(`${path}: skipped the title above row ${line}, ${quote(title)}`);
  return { ...tableOf(path, sheet, await sheet.merges(), request), title };
}

function tableOf(path: string, sheet: Candidate, merges: Range[], { layout, options }: LayerRequest): Layer {
  const first = sheet.top[sheet.start];
  const joined = sheet.hasHeader ? twoRowHeader(first, sheet.top[sheet.start + 1], merges) : undefined;
  const texts = joined ?? cellsOf(first);
  // A stray cell far to the right must not make every row as wide. A first column may be an index without a name.
  const columns = [...texts.keys()].filter((column) => !sheet.hasHeader || column === 0 || texts[column] !== '');
  const names = sheet.hasHeader ? columns.map((column) => texts[column]) : undefined;
  const firstLine = first.line + (joined ? 2 : Number(sheet.hasHeader));
  const [merged, totals] = [new MergedCells(merges, texts.length), new TotalRows()];
  const repeats = names && new HeaderRepeats(new Header(names), layout);
  let hasTotals = false;

  const featuresOf = (row: Row): Feature[] => {
    if (row.line < firstLine) return [];
    if (totals.isTotal(row, columns)) {
      if (!hasTotals) options.onNote?.(`${path}: skipped the totals in row ${row.line}`);
      hasTotals = true;
      return [];
    }
    merged.fill(row);
    const properties = names ? columns.map((column) => row.cells[column]) : row.cells;
    try {
      const isSkipped = properties.every((cell) => cell === undefined) || repeats?.isRepeat(properties.map(textOf));
      return isSkipped ? [] : [{ properties, line: row.line }];
    } catch (error) {
      throw new InputError(`row ${row.line}: ${messageOf(error)}`);
    }
  };
  async function* batches(): AsyncGenerator<Feature[]> {
    for await (const batch of sheet.rows()) yield batch.flatMap(featuresOf);
  }
  return { names, unit: 'row', isByHand: true, batches: batches() };
}

function cellsOf({ cells }: Row): string[] {
  return Array.from(cells, textOf);
}

function filledIn({ cells }: Row): string[] {
  return Object.values(cells).map(textOf);
}
