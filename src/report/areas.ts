// Outlines by marching squares. An outer ring runs anticlockwise and a hole clockwise, as RFC 7946 asks.

import { contours } from 'd3-contour';
import type { Geometry } from '../formats/reports/format.js';
import { pointAt } from '../map/frame.js';
import type { Grid } from '../map/grid.js';
import { boundsOf, cellLine } from '../map/lines.js';
import { EARTH_RADIUS, RADIANS, wrapDegrees } from '../map/sphere.js';

/** Rings of x and y in turn, the outer one first. */
type Polygon = number[][];

/** A margin is traced on a raster this many times as fine, unless that would have more than `MOST_CELLS`. */
const CELLS_PER_MARGIN = 3;
const MOST_CELLS = 2 ** 23;

/** Exactly those cells. */
export function areaOfCells(grid: Grid, cells: Int32Array): Geometry | undefined {
  const { width } = grid;
  const box = boundsOf([cellLine(grid, cells)]);
  if (!box) return undefined;
  const [left, top, right, bottom] = box;
  const columns = right - left + 1;
  const inside = new Uint8Array(columns * (bottom - top + 1));
  for (const cell of cells) inside[(Math.floor(cell / width) - top) * columns + (cell % width) - left] = 1;
  const place = (column: number, row: number): number[] => pointAt(grid, left + column - 0.5, top + row - 0.5);
  const polygons = trace(inside, columns, 0.5, false).map((rings) =>
    rings.flatMap((ring) => simpleRings(alongSides(ring))),
  );
  // The outer ring is the largest, wherever it was split off.
  for (const rings of polygons) rings.sort((a, b) => Math.abs(signedArea(b)) - Math.abs(signedArea(a)));
  return geometryOf(polygons, place);
}

/** All that lies within `margin` of the lines: in metres if they are `inDegrees`. */
export function areaOfLines(lines: number[][], margin: number, inDegrees: boolean): Geometry | undefined {
  const known = lines.filter((line) => !line.some(Number.isNaN));
  if (known.length === 0) return undefined;
  const [originX, originY] = known[0];
  const perY = inDegrees ? EARTH_RADIUS * RADIANS : 1;
  const perX = inDegrees ? perY * Math.max(1e-3, Math.cos(originY * RADIANS)) : 1;
  const eastOf = (x: number): number => (inDegrees ? wrapDegrees(x - originX) : x - originX);
  const flat = known.map((line) => line.map((value, i) => (i & 1 ? (value - originY) * perY : eastOf(value) * perX)));
  const [west, south, east, north] = boundsOf(flat) as number[];
  const cell = Math.max(
    margin / CELLS_PER_MARGIN,
    Math.sqrt(((east - west) * (north - south)) / MOST_CELLS),
    (east - west + north - south) / 2 ** 16,
  );
  // A margin of less than a cell would fall between the samples.
  const radius = Math.max(margin / cell, 1);
  const border = Math.ceil(radius) + 2;
  const [columns, rows] = [east - west, north - south].map((span) => Math.ceil(span / cell) + 2 * border + 1);
  const depth = new Float32Array(columns * rows).fill(-1.5);
  for (const line of flat) {
    const onRaster = line.map((value, i) => (value - (i & 1 ? south : west)) / cell + border);
    for (let at = 2; at < line.length; at += 2) addSegment(depth, columns, onRaster, at, radius);
  }
  const step = 10 ** -Math.floor(Math.log10(cell / perY / 200));
  const rounded = (value: number): number => Math.round(value * step) / step;
  return geometryOf(trace(depth, columns, 0, true), (column, row) => [
    rounded(originX + (west + (column - 0.5 - border) * cell) / perX),
    rounded(originY + (south + (row - 0.5 - border) * cell) / perY),
  ]);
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

function geometryOf(polygons: Polygon[], place: (column: number, row: number) => number[]): Geometry {
  const parts = polygons.map((rings) =>
    rings.map((ring, i) => {
      const points = Array.from({ length: ring.length / 2 }, (_, at) => place(ring[2 * at], ring[2 * at + 1]));
      return (signedArea(points.flat()) > 0 === (i === 0) ? points : points.reverse()).flat();
    }),
  );
  return { type: 'MultiPolygon', parts };
}

/** Positive if the ring runs anticlockwise. */
function signedArea(ring: number[]): number {
  let twice = 0;
  for (let at = 2; at < ring.length; at += 2)
    twice += (ring[at - 2] - ring[0]) * (ring[at + 1] - ring[1]) - (ring[at] - ring[0]) * (ring[at - 1] - ring[1]);
  return twice / 2;
}
