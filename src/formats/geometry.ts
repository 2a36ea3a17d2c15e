// Geometries arrive as GeoJSON objects, whatever their format. The parser of WKT loads only when a file needs it.

import { createRequire } from 'node:module';
import type * as Betterknown from 'betterknown';
import { InputError, quote } from '../base/errors.js';
import { MAX_COST } from '../base/limits.js';
import type { Crs } from '../map/crs.js';
import type { Position } from '../map/lines.js';
import { boundsOf } from '../map/lines.js';
import { crsOfCode } from './crs/read-crs.js';
import { isRecord } from './json.js';
import { parseWkb } from './wkb.js';

const require = createRequire(import.meta.url);

let betterknown: typeof Betterknown | undefined;

/** WKB in hexadecimal, as PostGIS prints it. */
const HEX_WKB = /^(?:\\x)?0[01](?:[\da-f]{2}){8,}$/i;
/** Matches where WKT lacks the Z or ZM that a point of three or four coordinates needs. */
const UNTAGGED = /(?<=STRING|POINT)\s*(?=\(+\s*((?:[^\s,()]+\s+){2,3}[^\s,()]+)\s*[,)])/i;

/** From WKT or hexadecimal WKB. `wanted` names the kind of geometry in an error. */
export function parseGeometry(text: string, wanted: string): unknown {
  if (HEX_WKB.test(text)) return parseWkb(Buffer.from(text.replace('\\x', ''), 'hex'));
  if (/\b(?:CIRCULARSTRING|(?:COMPOUND|MULTI)CURVE)\b/i.test(text.slice(0, 40)))
    throw new InputError(
      'a curve is not read from WKT. Convert the file, as with: ogr2ogr -nlt CONVERT_TO_LINEAR OUT.gpkg IN',
    );
  try {
    betterknown ??= require('betterknown') as typeof Betterknown;
    // PostGIS writes heights without the Z that WKT asks for.
    const tagged = text
      .replace(/^SRID=\d+;/i, '')
      .replace(UNTAGGED, (_, first: string) => (first.split(/\s+/).length === 3 ? ' Z ' : ' ZM '));
    return betterknown.wktToGeoJSON(tagged);
  } catch {
    throw new InputError(`${quote(text)} is not a ${wanted} in WKT`);
  }
}

/** The parts of a geometry that are lines. */
export function linesIn(geometry: unknown, nested = false): Position[][] {
  if (!isRecord(geometry)) return [];
  const { type, coordinates, geometries } = geometry;
  if (type === 'GeometryCollection' && !nested && Array.isArray(geometries))
    return geometries.flatMap((part) => linesIn(part, true));
  if (type !== 'LineString' && type !== 'MultiLineString') return [];
  const lines = type === 'LineString' ? [coordinates] : coordinates;
  if (Array.isArray(lines) && lines.every((line) => Array.isArray(line) && line.every(isPosition)))
    return lines.filter((line) => line.length > 1);
  throw new InputError(`a ${type}'s coordinates must be lists of [longitude, latitude], or of [x, y]`);
}

/** The place of a point, or of a multipoint that holds one. */
export function pointIn(geometry: unknown): Position | undefined {
  if (!isRecord(geometry)) return undefined;
  const { type, coordinates } = geometry;
  const isSingle = type === 'MultiPoint' && Array.isArray(coordinates) && coordinates.length === 1;
  const point = isSingle ? coordinates[0] : type === 'Point' ? coordinates : undefined;
  return isPosition(point) ? point : undefined;
}

/** The rings of each polygon in a geometry. */
export function polygonsIn(geometry: unknown, nested = false): Position[][][] {
  if (!isRecord(geometry)) return [];
  const { type, coordinates = [], geometries } = geometry;
  if (type === 'GeometryCollection' && !nested && Array.isArray(geometries))
    return geometries.flatMap((part) => polygonsIn(part, true));
  if (type !== 'Polygon' && type !== 'MultiPolygon') return [];
  const polygons = type === 'Polygon' ? [coordinates] : coordinates;
  const isRing = (ring: unknown): boolean => Array.isArray(ring) && ring.length > 2 && ring.every(isPosition);
  if (Array.isArray(polygons) && polygons.every((rings) => Array.isArray(rings) && rings.every(isRing)))
    return polygons.filter((rings) => rings.length > 0);
  throw new InputError(`a ${type}'s rings must be lists of at least three [longitude, latitude], or [x, y]`);
}

/** A point's place, or for polygons the middle of the widest stretch that a line through the middle of one has inside it. */
export function placeIn(geometry: unknown): Position | undefined {
  let [place, widest] = [pointIn(geometry), -1];
  for (const rings of place ? [] : polygonsIn(geometry)) {
    const [west, south, , north] = boundsOf(rings.flat() as number[][], Infinity) as number[];
    // Between two heights of vertices, the line meets no vertex and runs along no side.
    const heights = rings.flatMap((ring) => ring.map(([, y]) => y)).sort((a, b) => a - b);
    const above = heights.findIndex((y) => y > (south + north) / 2);
    const y = above > 0 ? (heights[above - 1] + heights[above]) / 2 : south;
    const crossings = rings.flatMap((ring) =>
      ring.flatMap(([x1, y1], i) => {
        const [x2, y2] = ring[(i + 1) % ring.length];
        return y1 > y === y2 > y ? [] : x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
      }),
    );
    crossings.sort((a, b) => a - b);
    place ??= [west, y];
    for (let i = 0; i + 1 < crossings.length; i += 2) {
      const width = crossings[i + 1] - crossings[i];
      if (width > widest) [place, widest] = [[crossings[i] + width / 2, y], width];
    }
  }
  return place;
}

export function parsePoint(text: string): Position {
  const point = placeIn(parseGeometry(text, 'point'));
  if (point) return point;
  throw new InputError(`${quote(text)} is not a point`);
}

/** The system that a geometry in WKT or hexadecimal WKB names, as PostGIS writes them. */
export function crsOfGeometry(text = ''): Crs | undefined {
  const [, digits, little, big] =
    /^(?:SRID=(\d+);|(?:\\x)?(?:01.{6}[26ae].([\da-f]{8})|00[26ae].{7}([\da-f]{8})))/i.exec(text) ?? [];
  const code = little ? Buffer.from(little, 'hex').readUInt32LE() : big ? Number.parseInt(big, 16) : Number(digits);
  return code > 0 ? crsOfCode(code) : undefined;
}

function isPosition(point: unknown): point is Position {
  return Array.isArray(point) && isCoordinate(point[0]) && isCoordinate(point[1]);
}

function isCoordinate(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) <= MAX_COST;
}
