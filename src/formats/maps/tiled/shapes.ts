// The outlines of Tiled's objects, and the cells whose centres they cover.

import { isRecord } from '../../json.js';
import { type Element, listOf, numberOf } from './files.js';

export type Point = [x: number, y: number];
export type Ring = Point[];

/** The flags in a global id. */
export const [FLIPS_X, FLIPS_Y, TRANSPOSES, ID_BITS] = [2 ** 31, 2 ** 30, 2 ** 29, 2 ** 28 - 1];
const CURVE_VERTICES = 256;
/** A centre on an outline is covered, whatever the rounding. In cells. */
const MARGIN = 1e-9;

export function rectangle(width: number, height: number): Ring {
  return [
    [0, 0],
    [width, 0],
    [width, height],
    [0, height],
  ];
}

/** In the coordinates of its layer or tile. A point, a line and a text have no area. */
export function outlinesOf(object: Element, project = (point: Point): Point => point): Ring[] {
  const place = (ring: Ring): Ring[] => [placed(object, ring.map(project), project)];
  if (object.point || object.polyline || object.text) return [];
  const [width, height] = [numberOf(object.width), numberOf(object.height)];
  if (object.polygon) return place(pointsOf(object.polygon));
  if (width * height === 0) return [];
  if (!object.ellipse && !object.capsule) return place(rectangle(width, height));
  const [a, b] = [width, height].map((size) => (object.ellipse ? size : Math.min(width, height)) / 2);
  const ring = Array.from({ length: CURVE_VERTICES }, (_, i): Point => {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((2 * Math.PI * i) / CURVE_VERTICES));
    return [(cos > 0 ? width - a : a) + a * cos, (sin > 0 ? height - b : b) + b * sin];
  });
  return place(ring);
}

function pointsOf(polygon: unknown): Ring {
  const pairs = isRecord(polygon)
    ? String(polygon.points)
        .trim()
        .split(/\s+/)
        .map((pair) => pair.split(','))
    : listOf(polygon).map(({ x, y }) => [x, y]);
  return pairs.map(([x, y]) => [numberOf(x), numberOf(y)]);
}

/** An object turns clockwise about its own `x,y`, after `project` has put that on the screen. */
export function placed({ x, y, rotation }: Element, ring: Ring, project: (point: Point) => Point): Ring {
  const [[left, top], angle] = [project([numberOf(x), numberOf(y)]), (numberOf(rotation) * Math.PI) / 180];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return ring.map(([u, v]) => [left + u * cos - v * sin, top + u * sin + v * cos]);
}

/** A ring in a tile of this size, under a global id's flags, in shares of the tile as it then stands. */
export function flipped(ring: Ring, [width, height]: Point, gid: number): Ring {
  return ring.map(([x, y]) => {
    const [u, v] = gid & TRANSPOSES ? [y / height, x / width] : [x / width, y / height];
    return [gid & FLIPS_X ? 1 - u : u, gid & FLIPS_Y ? 1 - v : v];
  });
}

/** The same on a hexagonal map, where two of the flags turn a tile by 60 and 120 degrees about its middle. */
export function turned(ring: Ring, [width, height]: Point, gid: number): Ring {
  const rotation = (gid & TRANSPOSES ? 60 : 0) + (gid & (ID_BITS + 1) ? 120 : 0);
  const about = flipped(ring, [width, height], gid & ~TRANSPOSES).map(
    ([u, v]): Point => [(u - 0.5) * width, (v - 0.5) * height],
  );
  return placed({ rotation }, about, (point) => point).map(([x, y]) => [x / width + 0.5, y / height + 0.5]);
}

/** The cells of row `y` from `left` up to `right`. */
export type Run = [y: number, left: number, right: number];

/** The cells whose centres a ring covers, in the rows from `-reach` up to `reach`. The ring's unit is a cell. */
export function* runsIn(ring: Ring, reach: number): Generator<Run> {
  const [top, bottom] = [Math.min, Math.max].map((pick) => ring.reduce((best, [, y]) => pick(best, y), ring[0]?.[1]));
  for (let y = Math.max(-reach, Math.floor(top)); y < Math.min(reach, bottom); y++) {
    for (const level of [y + 0.5 - MARGIN, y + 0.5 + MARGIN]) {
      const crossings: number[] = [];
      for (let i = 0, [x0, y0] = ring[ring.length - 1]; i < ring.length; [x0, y0] = ring[i++]) {
        const [x1, y1] = ring[i];
        if (y0 < level !== y1 < level) crossings.push(x0 + ((level - y0) / (y1 - y0)) * (x1 - x0));
      }
      crossings.sort((a, b) => a - b);
      for (let i = 0; i < crossings.length; i += 2) {
        const [left, right] = [Math.ceil(crossings[i] - 0.5 - MARGIN), Math.floor(crossings[i + 1] + 0.5 + MARGIN)];
        if (left < right) yield [y, left, right];
      }
    }
  }
}
