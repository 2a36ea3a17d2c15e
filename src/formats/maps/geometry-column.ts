import { InputError, messageOf, quote } from '../../errors.js';
import { MAX_COST } from '../../map/limits.js';
import type { Header } from '../table/header.js';

const NAMES = ['geometry', 'geom', 'thegeom', 'wkt'];
const WKT_LINE = /^(?:SRID=\d+;)?\s*(?:MULTI)?LINESTRING\s*[ZM]*\s*\(/i;
/** As PostGIS prints a geometry. */
const HEX_WKB = /^(?:\\x)?0[01](?:[\da-f]{2}){8,}$/i;
const MISSING = /^(?:|na|nan|null|none|\\N|[\w=; ]* empty)$/i;

/** The column that `--geometry` names, or else the first that holds lines. -1 if there is none. */
export function geometryColumn(header: Header, sample: string[][], named?: string): number {
  if (named !== undefined) return named === 'none' ? -1 : header.named('--geometry', named);
  const holdingLines = header.names.findIndex((_, column) => sample.some((row) => WKT_LINE.test(row[column] ?? '')));
  return holdingLines >= 0 ? holdingLines : (header.matches(NAMES)[0] ?? -1);
}

/** Returns the function that reads a line, as WKT or hexadecimal WKB, into x and y in turn. A blank has none. */
export async function lineReader(): Promise<(text: string) => number[]> {
  const [{ wktToGeoJSON }, { Geometry }] = await Promise.all([import('betterknown'), import('wkx')]);
  const parse = (text: string): { type: string; coordinates?: unknown } | null => {
    if (HEX_WKB.test(text))
      return Geometry.parse(Buffer.from(text.replace('\\x', ''), 'hex')).toGeoJSON() as { type: string };
    // PostGIS writes heights without the Z that WKT asks for.
    return wktToGeoJSON(
      text.replace(/^SRID=\d+;/i, '').replace(/(?<=STRING)\s*(?=\(+\s*(?:[^\s,()]+\s+){2}[^\s,()]+\s*[,)])/i, ' Z '),
    );
  };
  return (text) => {
    if (MISSING.test(text)) return [];
    try {
      const { type, coordinates } = parse(text) ?? {};
      if (type !== 'LineString' && type !== 'MultiLineString') throw new Error(`it is a ${type}`);
      const line = joined((type === 'LineString' ? [coordinates] : coordinates) as number[][][]);
      if (!line.every((value) => Math.abs(value) <= MAX_COST)) throw new Error('a coordinate is not a number');
      return line;
    } catch (error) {
      throw new InputError(`${quote(text)} is not a line in WKT: ${messageOf(error)}`);
    }
  };
}

/** The parts of a line end to end, each turned so that it meets the one before. */
function joined(all: number[][][]): number[] {
  const parts = all.filter((part) => part.length > 0);
  const gap = (point: number[], other: number[]): number => Math.hypot(point[0] - other[0], point[1] - other[1]);
  const line: number[] = [];
  for (const [i, part] of parts.entries()) {
    const [first, last] = [part[0], part[part.length - 1]];
    const toNext = (point: number[]): number =>
      Math.min(gap(point, parts[1][0]), gap(point, parts[1][parts[1].length - 1]));
    const isTurned =
      i > 0 ? gap(last, line.slice(-2)) < gap(first, line.slice(-2)) : parts.length > 1 && toNext(first) < toNext(last);
    for (const [x, y] of isTurned ? part.toReversed() : part) line.push(x, y);
  }
  return line;
}
