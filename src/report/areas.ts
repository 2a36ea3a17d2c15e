// Outlines by marching squares. An outer ring runs anticlockwise and a hole clockwise, as RFC 7946 asks.

import { contours } from 'd3-contour';
import type { Polygon } from '../formats/reports/antimeridian.js';
import type { Cells } from '../map/grid/cells.js';
import { cellLine, pointAt } from '../map/grid/frame.js';
import { boundsOf } from '../map/lines.js';
import { EARTH_RADIUS, pointOnArc, RADIANS, STRAIGHT_DEGREES, wrapDegrees } from '../map/sphere.js';

/** A margin is traced on a raster this many times as fine, unless that would have more than `MOST_CELLS`. */
const CELLS_PER_MARGIN = 3;
const MOST_CELLS = 2 ** 23;

/** The polygons that cover exactly these cells. */
export function areaOfCells({ floors: [{ grid }], anchor }: Cells, cells: Int32Array): Polygon[] | undefined {
  const { width } = grid;
  const box = boundsOf([cellLine(grid, cells)]);
  if (!box) return undefined;
  const [left, top, right, bottom] = box;
  const columns = right - left + 1;
  const inside = new Uint8Array(columns * (bottom - top + 1));
  for (const cell of cells) inside[(Math.floor(cell / width) - top) * columns + (cell % width) - left] = 1;
  const place = (column: number, row: number): number[] =>
    pointAt(grid, left + column - 0.5 + anchor, top + row - 0.5 + anchor);
  const polygons = trace(inside, columns, 0.5, false).map((rings) =>
    rings.flatMap((ring) => simpleRings(alongSides(ring))),
  );
  // The outer ring is the largest, wherever it was split off.
  for (const rings of polygons) rings.sort((a, b) => Math.abs(signedArea(b)) - Math.abs(signedArea(a)));
  return placed(polygons, place);
}

/** All that lies within `margin` of the lines: in metres if they are `inDegrees`. Its longitudes may run on past 180. */
export function areaOfLines(lines: number[][], margin: number, inDegrees: boolean): Polygon[] | undefined {
  const given = lines.filter((line) => !line.some(Number.isNaN));
  if (given.length === 0) return undefined;
  const known = inDegrees ? sideBySide(given.map(alongArcs)) : given;
  const { flatten, restore, stretchAt, perUnit } = inDegrees ? mercatorAbout(known[0]) : planeAbout(known[0]);
  const flat = known.map((line) => line.map(flatten));
  const [west, south, east, north] = boundsOf(flat) as number[];
  const cell = Math.max(
    margin / CELLS_PER_MARGIN,
    Math.sqrt(((east - west) * (north - south)) / MOST_CELLS),
    (east - west + north - south) / 2 ** 16,
  );
  // A margin of less than a cell would fall between the samples.
  const radiusAt = (y: number): number => Math.max((stretchAt(y) * margin) / cell, 1);
  const border = Math.ceil(Math.max(radiusAt(south), radiusAt(north), radiusAt(0))) + 2;
  const [columns, rows] = [east - west, north - south].map((span) => Math.ceil(span / cell) + 2 * border + 1);
  const depth = new Float32Array(columns * rows).fill(-1.5);
  for (const line of flat) {
    const onRaster = line.map((value, i) => (value - (i & 1 ? south : west)) / cell + border);
    for (let at = 2; at < line.length; at += 2) addSegment(depth, columns, onRaster, at, radiusAt(line[at + 1]));
  }
  const step = 10 ** -Math.floor(Math.log10(cell / perUnit / 200));
  const rounded = (value: number): number => Math.round(value * step) / step;
  return placed(trace(depth, columns, 0, true), (column, row) => [
    rounded(restore(west + (column - 0.5 - border) * cell, 0)),
    rounded(restore(south + (row - 0.5 - border) * cell, 1)),
  ]);
}

/** A plane on which an area is traced. Its functions take an x at an even place in a line, and a y at an odd one. */
interface Plane {
  flatten(value: number, at: number): number;
  restore(value: number, at: number): number;
  /** What a length of 1 on the ground is at this y of the plane. */
  stretchAt(y: number): number;
  /** How many of this plane's units make one of the map's. */
  perUnit: number;
}

function planeAbout(origin: number[]): Plane {
  return {
    flatten: (value, at) => value - origin[at & 1],
    restore: (value, at) => value + origin[at & 1],
    stretchAt: () => 1,
    perUnit: 1,
  };
}

/** Mercator's projection keeps a margin round at every latitude. This one is in metres at the origin. */
function mercatorAbout([lon, lat]: number[]): Plane {
  const northing = (degrees: number): number =>
    Math.asinh(Math.tan(Math.max(-89.9, Math.min(89.9, degrees)) * RADIANS));
  const first = northing(lat);
  const radius = EARTH_RADIUS / Math.cosh(first);
  return {
    flatten: (value, at) => radius * (at & 1 ? northing(value) - first : (value - lon) * RADIANS),
    restore: (value, at) =>
      (at & 1 ? Math.atan(Math.sinh(first + value / radius)) : lon * RADIANS + value / radius) / RADIANS,
    stretchAt: (y) => Math.cosh(first + y / radius) / Math.cosh(first),
    perUnit: EARTH_RADIUS * RADIANS,
  };
}

/** A line with enough vertices to follow its great circles, whose longitudes run on past 180. */
function alongArcs(line: number[]): number[] {
  const dense = line.slice(0, 2);
  for (let at = 2; at < line.length; at += 2) {
    const [lon, lat] = dense.slice(-2);
    const span = Math.max(Math.abs(wrapDegrees(line[at] - lon)), Math.abs(line[at + 1] - lat));
    for (let count = Math.max(1, Math.ceil(span / (10 * STRAIGHT_DEGREES))), i = 1; i <= count; i++)
      dense.push(...pointOnArc(lon, lat, line[at], line[at + 1], i / count));
  }
  return dense;
}

/** Turns each line by whole circles, so that the lines begin east of the widest gap between their longitudes. */
function sideBySide(lines: number[][]): number[][] {
  const boxes = lines.map((line) => boundsOf([line]) as number[]);
  const ranges = boxes.map(([west, , east]) => [wrapDegrees(west), east - west]);
  const sorted = ranges.toSorted(([a], [b]) => a - b);
  let reached = sorted.reduce((most, [west, width]) => Math.max(most, west + width), -Infinity) - 360;
  let [widest, first] = [-Infinity, 0];
  for (const [west, width] of sorted) {
    if (west - reached > widest) [widest, first] = [west - reached, west];
    reached = Math.max(reached, west + width);
  }
  return lines.map((line, i) => {
    const turns = Math.round((ranges[i][0] + (ranges[i][0] < first ? 360 : 0) - boxes[i][0]) / 360);
    return turns === 0 ? line : line.map((value, at) => (at & 1 ? value : value + 360 * turns));
  });
}

/** Raises each sample near the segment that ends at `at` to how far it lies inside the margin. */
function addSegment(depth: Float32Array, columns: number, line: number[], at: number, radius: number): void {
  const [x, y] = [line[at - 2], line[at - 1]];
  const [dx, dy] = [line[at] - x, line[at + 1] - y];
  const square = dx * dx + dy * dy || 1;
  const reach = radius + 1.5;
  // In pieces, so that a long diagonal does not scan its whole bounding box.
  const pieces = Math.ceil(Math.sqrt(square) / (2 * reach));
  for (let piece = 0; piece < pieces; piece++) {
    const [x1, x2] = [x + (dx * piece) / pieces, x + (dx * (piece + 1)) / pieces];
    const [y1, y2] = [y + (dy * piece) / pieces, y + (dy * (piece + 1)) / pieces];
    for (let row = Math.ceil(Math.min(y1, y2) - reach); row <= Math.max(y1, y2) + reach; row++) {
      for (let column = Math.ceil(Math.min(x1, x2) - reach); column <= Math.max(x1, x2) + reach; column++) {
        const along = Math.min(1, Math.max(0, ((column - x) * dx + (row - y) * dy) / square));
        const inside = radius - Math.sqrt((column - x - along * dx) ** 2 + (row - y - along * dy) ** 2);
        // A sample that lay exactly on the outline would pinch it to a point.
        if (inside > depth[row * columns + column])
          depth[row * columns + column] = Math.abs(inside) < 0.02 ? 0.02 : inside;
      }
    }
  }
}

/** The sample in column i and row j lies at i + 0.5, j + 0.5. */
function trace(values: Uint8Array | Float32Array, columns: number, threshold: number, smooth: boolean): Polygon[] {
  const generator = contours()
    .size([columns, values.length / columns])
    .smooth(smooth);
  return generator
    .contour(values as unknown as number[], threshold)
    .coordinates.map((rings) => rings.map((ring) => ring.flat()));
}

/** A traced ring joins the middles of cells' sides. This gives the corners at which the outline of those cells turns. */
function alongSides(ring: number[]): number[] {
  const corners: number[] = [];
  for (let at = 2; at < ring.length; at += 2) {
    const [x, y, nextX, nextY] = ring.slice(at - 2, at + 2);
    if (x !== nextX && y !== nextY) corners.push(...(Number.isInteger(x) ? [x, nextY] : [nextX, y]));
  }
  return [...corners, corners[0], corners[1]];
}

/** Splits a ring wherever it touches itself, as it does between two cells that meet at a corner. */
function simpleRings(ring: number[]): number[][] {
  const rings: number[][] = [];
  const open: number[] = [];
  const places = new Map<string, number>();
  for (let at = 0; at < ring.length; at += 2) {
    const [x, y] = [ring[at], ring[at + 1]];
    const earlier = places.get(`${x} ${y}`);
    if (earlier !== undefined && open[earlier] === x && open[earlier + 1] === y)
      rings.push([...open.splice(earlier), x, y]);
    places.set(`${x} ${y}`, open.length);
    open.push(x, y);
  }
  return rings;
}

function placed(polygons: Polygon[], place: (column: number, row: number) => number[]): Polygon[] {
  return polygons.map((rings) =>
    rings.map((ring, i) => {
      const points = Array.from({ length: ring.length / 2 }, (_, at) => place(ring[2 * at], ring[2 * at + 1]));
      return (signedArea(points.flat()) > 0 === (i === 0) ? points : points.reverse()).flat();
    }),
  );
}

/** Positive if the ring runs anticlockwise. */
function signedArea(ring: number[]): number {
  let twice = 0;
  for (let at = 2; at < ring.length; at += 2)
    twice += (ring[at - 2] - ring[0]) * (ring[at + 1] - ring[1]) - (ring[at] - ring[0]) * (ring[at - 1] - ring[1]);
  return twice / 2;
}
