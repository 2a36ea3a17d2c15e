import { InputError } from '../../base/errors.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { RADIANS } from '../../map/sphere.js';

/** A map, and what is shown on it. Lines are x and y in turn: a grid's columns and rows, or a graph's coordinates. */
export interface Scene {
  map: RouteMap;
  /** What one search did. */
  start?: number[];
  goal?: number[];
  route?: number[];
  expanded?: Int32Array | number[];
  /** On a grid, the cells of the route. */
  crossed?: Int32Array;
  overlay?: Overlay;
  /** The x and y of each place to mark. */
  points?: number[][];
  /** Set to show only this part of the map: the least x and y, and the greatest. */
  window?: number[];
}

export type Overlay =
  /** `tours` has the name of each line's tour, if the routes are legs. */
  | { kind: 'routes'; lines: number[][]; tours?: string[] }
  | { kind: 'loads'; lines: number[][]; loads: number[] }
  /** By node or cell, and NaN for no cost. */
  | { kind: 'field'; costs: Float64Array }
  /** The same for h over the true cost. */
  | { kind: 'accuracy'; costs: Float64Array }
  | { kind: 'areas'; areas: { within: number; rings: number[][] }[] }
  | ({ kind: 'change' } & ChangeLines);

/** Routes before and after a change, the lines of what was changed, and the x and y of each route's ends. */
export type ChangeLines = { before: number[][]; after: number[][]; changed: number[][]; ends?: number[][] };

/** A window around a box. Undefined for a single point, which gives no scale. */
export function squareAround([west, south, east, north]: number[], map: RouteMap): number[] | undefined {
  const [x, y] = [(west + east) / 2, (south + north) / 2];
  const squeeze = spaceOf(map).isGeographic ? Math.cos(y * RADIANS) : 1;
  const half = Math.max(spaceOf(map).cells ? 8 : 0, 0.6 * (east - west) * squeeze, 0.6 * (north - south));
  return half > 0 ? [x - half / squeeze, y - half, x + half / squeeze, y + half] : undefined;
}

export function checkCanDraw(map: RouteMap): void {
  if (!spaceOf(map).hasCoordinates)
    throw new InputError("a graph can be drawn only with its nodes' coordinates. Give them with --nodes");
}
