// A geometry in degrees is cut where it crosses 180, as RFC 7946 asks. Otherwise it would be drawn the long way round.

import { createRequire } from 'node:module';
import type * as Polyclip from 'polyclip-ts';
import { boundsOf } from '../../map/lines.js';
import { RADIANS, wrapDegrees } from '../../map/sphere.js';

/** Rings of x and y in turn, the outer one first. */
export type Polygon = number[][];

export function wrapLongitude(lon: number): number {
  return Math.abs(lon) <= 180 ? lon : wrapDegrees(lon);
}

/** The parts of a line, each from -180 to 180. Every segment takes the short way. */
export function cutLine(line: number[]): number[][] {
  if (line.every((value, at) => at & 1 || (Math.abs(value) < 180 && !(Math.abs(value - line[at - 2]) > 180))))
    return [line];
  const parts = [[wrapLongitude(line[0]), line[1]]];
  for (let at = 2; at < line.length; at += 2) {
    const part = parts[parts.length - 1];
    const [lon, lat] = part.slice(-2);
    const [next, nextLat] = [wrapLongitude(line[at]), line[at + 1]];
    const side = Math.sign(lon) * 180;
    if (Math.abs(next - lon) <= 180) part.push(next, nextLat);
    else if (Math.abs(next) === 180) part.push(side, nextLat);
    else if (lon === side) parts.push([-side, lat, next, nextLat]);
    else {
      const crossing = latitudeAt(side, lon, lat, next, nextLat);
      part.push(side, crossing);
      parts.push([-side, crossing, next, nextLat]);
    }
  }
  return parts.filter((part) => part.length > 2);
}

/** Where the great circle through two places meets a meridian. */
function latitudeAt(meridian: number, lon: number, lat: number, nextLon: number, nextLat: number): number {
  const sin = (degrees: number): number => Math.sin(degrees * RADIANS);
  const rise = Math.tan(lat * RADIANS) * sin(nextLon - meridian) + Math.tan(nextLat * RADIANS) * sin(meridian - lon);
  return Math.atan(rise / sin(nextLon - lon)) / RADIANS;
}

/** The same polygon with every longitude on the side of 180 that its first is on. */
export function unwrapped(rings: Polygon): Polygon {
  const [[first]] = rings;
  return rings.map((ring) =>
    ring.map((value, at) => (at & 1 ? value : value - 360 * Math.round((value - first) / 360))),
  );
}

/** Polygons whose longitudes run on past 180, as ones that do not. */
export function cutPolygons(polygons: Polygon[]): Polygon[] {
  const [west = 0, , east = 0] = boundsOf(polygons.map(([outer]) => outer)) ?? [];
  if (west >= -180 && east <= 180) return polygons;
  const { intersection, union } = createRequire(import.meta.url)('polyclip-ts') as typeof Polyclip;
  const pairs = (ring: number[], shift: number): [number, number][] =>
    Array.from({ length: ring.length / 2 }, (_, i) => [ring[2 * i] + shift, ring[2 * i + 1]]);
  const globe = [pairs([-180, -90, 180, -90, 180, 90, -180, 90, -180, -90], 0)];
  const [first, ...rest] = [-360, 0, 360].map((shift) =>
    intersection(
      polygons.map((rings) => rings.map((ring) => pairs(ring, shift))),
      globe,
    ),
  );
  return union(first, ...rest).map((rings) => rings.map((ring) => ring.flat()));
}
