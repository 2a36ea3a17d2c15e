import { InputError, quote } from '../../base/errors.js';
import { type Crs, describeCrs } from '../../map/crs.js';
import type { Position } from '../../map/lines.js';
import { crsOfGeometry, linesIn, parseGeometry } from '../geometry.js';
import { GEOMETRY_NAMES, type Header } from '../table/header.js';
import type { Table } from '../table/table.js';

const WKT_LINE = /^(?:SRID=\d+;)?\s*(?:(?:MULTI)?LINESTRING|CIRCULARSTRING|(?:COMPOUND|MULTI)CURVE)\s*[ZM]*\s*\(/i;
const MISSING = /^(?:|na|nan|null|none|\\N|[\w=; ]* empty)$/i;

/** The column that `--geometry` names, or else the first that holds lines. -1 if there is none. */
export function geometryColumn(table: Table, header: Header, named?: string): number {
  if (named !== undefined) return named === 'none' ? -1 : header.named('--geometry', named);
  const holdsLine = (text = ''): boolean => WKT_LINE.test(text);
  const holdingLines = header.names.findIndex((_, column) => table.sample.some((row) => holdsLine(row[column])));
  const column = holdingLines >= 0 ? holdingLines : (header.matches(GEOMETRY_NAMES)[0] ?? -1);
  // A column that is blank so far may hold lines further down.
  const blank = [...header.names.keys()]
    .filter((own) => table.sample.every((row) => MISSING.test(row[own] ?? '')))
    .slice(0, 100);
  if (column < 0 && blank.length > 0) table.watch((row) => blank.some((own) => holdsLine(row[own])))();
  return column;
}

/** The parts of a line in WKT or hexadecimal WKB. A blank has none. */
export function linesOfText(text: string): Position[][] {
  if (MISSING.test(text)) return [];
  const lines = linesIn(parseGeometry(text, 'line'));
  if (lines.length > 0) return lines;
  throw new InputError(`${quote(text)} is not a line in WKT`);
}

/** Finds the coordinate system that the geometries in a column name, and throws if they name two. */
export class ColumnCrs {
  crs?: Crs;

  add(text: string): void {
    const own = crsOfGeometry(text);
    if (own && this.crs && own !== this.crs)
      throw new InputError(`this line is in ${describeCrs(own)}, and those above are in ${describeCrs(this.crs)}`);
    this.crs ??= own;
  }
}
