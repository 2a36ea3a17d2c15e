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
    const tagged = text
      .replace(/^SRID=\d+;/i, '')
      .replace(/(?<=STRING|POINT)\s*(?=\(+\s*((?:[^\s,()]+\s+){2,3}[^\s,()]+)\s*[,)])/i, (_, first: string) =>
        first.split(/\s+/).length === 3 ? ' Z ' : ' ZM ',
      );
    return wktToGeoJSON(tagged);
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

/** Past this many parts that are still to be placed, the next is sought only among the first of them. */
const MOST_SOUGHT = 100;

/** The parts of a line end to end. Each step adds the part that comes nearest to either end of the line so far. */
function joined(all: number[][][]): number[] {
  const [first = [], ...parts] = all.filter((part) => part.length > 0);
  // The line grows outward from its first vertex in both directions.
  const halves = [first.slice(), first.slice(0, 1)];
  for (let placed = 0; placed < parts.length; placed++) {
    let best = { gap: Infinity, half: halves[0], index: placed, isTurned: false };
    for (const half of halves) {
      const [x, y] = half[half.length - 1];
      for (let index = placed; index < Math.min(parts.length, placed + MOST_SOUGHT); index++) {
        for (const isTurned of [false, true]) {
          const end = parts[index][isTurned ? parts[index].length - 1 : 0];
          const gap = Math.hypot(end[0] - x, end[1] - y);
          if (gap < best.gap) best = { gap, half, index, isTurned };
        }
      }
    }
    for (const vertex of best.isTurned ? parts[best.index].toReversed() : parts[best.index]) best.half.push(vertex);
    parts[best.index] = parts[placed];
  }
  return [...halves[1].slice(1).reverse(), ...halves[0]].flatMap((vertex) => vertex.slice(0, 2));
}
