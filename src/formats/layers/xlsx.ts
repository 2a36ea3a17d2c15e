// An Excel workbook, which is read whole. Its layers are its sheets.
import readWorkbook from 'read-excel-file/node';
import { InputError, quote } from '../../errors.js';
import { type TableLayout, unknownColumns } from '../table/dialect.js';
import { Header } from '../table/header.js';
import { chooseLayer, inBatches, type Layer, type LayerRequest } from './layer.js';
import { textOf } from './layer-table.js';
import { bytesOf, checkUnpackedSize, withZip } from './zip.js';

/** A full sheet of a million rows takes about this much with ten columns. */
const UNPACKED_LIMIT_MIB = 500;
const MOST_TITLE_ROWS = 200;

export async function open(path: string, { layout, options }: LayerRequest): Promise<Layer> {
  await withZip(path, async (zip, entries) => {
    const parts = entries.filter(({ fileName }) => /\.xml(?:\.rels)?$/i.test(fileName));
    checkUnpackedSize(parts, UNPACKED_LIMIT_MIB);
    // The library does not check the archive's checksums.
    for (const entry of parts) for await (const _ of bytesOf(zip, entry));
  });
  const sheets = (await readWorkbook(path)).map(({ sheet, data }) => {
    const rows = data
      .map((cells, index) => ({ properties: cells, line: index + 1 }))
      .filter(({ properties }) => properties.some(textOf));
    const top = rows.slice(0, MOST_TITLE_ROWS).map(({ properties }) => properties.map(textOf));
    return { name: sheet, rows, top, start: startOf(top, layout) };
  });
  const fitting = sheets.filter(({ start }) => start);
  if (fitting.length === 0) {
    const top = sheets.find(({ rows }) => rows.length > 0)?.top;
    if (!top) throw new InputError(`the workbook is empty, but expected ${layout.expected}`);
    const widest = top.slice(0, 20).reduce((best, row) => (filled(row).length > filled(best).length ? row : best));
    throw unknownColumns(path, undefined, filled(widest), layout);
  }
  const { rows, top, start } = chooseLayer(sheets, fitting, 'the columns that are needed', options);
  const { index, isHeader } = start as Start;
  const stray = top.slice(0, index).findIndex((row) => layout.isPlainRow(filled(row)));
  if (stray >= 0) throw new InputError(`row ${rows[stray].line} looks like data, but is above the header`);
  if (index > 0)
    options.onNote?.(`${path}: skipped the title above row ${rows[index].line}, ${quote(filled(top[0]).join(' '))}`);
  const body = rows.slice(index + Number(isHeader));
  return {
    names: isHeader ? top[index] : undefined,
    unit: 'row',
    count: body.length,
    batches: inBatches(body, (row) => row),
  };
}

interface Start {
  index: number;
  isHeader: boolean;
}

/** Only a sheet that is plain rows from its first cell on may lack a header. */
function startOf(top: string[][], layout: TableLayout): Start | undefined {
  const index = top.findIndex((row) => layout.isHeader(new Header(row)) && !layout.isPlainRow(filled(row)));
  if (index >= 0) return { index, isHeader: true };
  return top.length > 0 && layout.isPlainRow(top[0]) ? { index: 0, isHeader: false } : undefined;
}

function filled(row: string[]): string[] {
  return row.filter((field) => field !== '');
}
