import type { Grid } from '../../map/grid.js';
import { stepOffsets } from '../../map/moves.js';
import type { Access } from '../access.js';
import { forcedSteps, sidesOf } from './canonical.js';
import { castRays, type Rays } from './rays.js';

/**
 * Whether a cell with these free neighbours is a corner: one where a wall forces a step on some canonical route.
 *
 * Two cells are directly joined if every shortest route of the open grid between them is open here and passes no
 * corner. Any shortest route can be rearranged, by swapping neighbouring steps, until it is one such leg or meets a
 * corner. So the graph of directly joined corners, known as the simple subgoal graph, keeps every distance.
 */
export function cornerKinds(grid: Grid): Uint8Array {
  const corners = new Uint8Array(256);
  for (const [index, steps] of forcedSteps(grid).entries()) if (steps !== 0) corners[index & 255] = 1;
  return corners;
}

export class CornerScanner {
  private readonly rays: Rays;
  private readonly offset: Int32Array;
  private readonly sides: Int8Array;
  private readonly diagonals: boolean;
  /** How far each straight ray from the origin runs before a wall or a corner. */
  private readonly clear = new Int32Array(4);

  /** `numberOf` gives each corner's number in the search graph. */
  constructor(
    grid: Grid,
    private readonly numberOf: Int32Array,
  ) {
    const corners = cornerKinds(grid);
    this.rays = castRays(
      grid,
      new Uint8Array(8 * 256).map((_, index) => corners[index & 255]),
      false,
    );
    this.offset = stepOffsets(grid.width);
    this.sides = sidesOf(grid);
    this.diagonals = grid.moves === 8;
  }

  /** Finds the corners that are directly joined to `origin`. */
  scan(origin: number, found: Access): void {
    const { rays, numberOf, diagonals, clear, offset, sides } = this;
    found.count = 0;
    for (let direction = 0; direction < 4; direction++) {
      const ray = rays[8 * origin + direction];
      if (ray > 0) found.add(numberOf[origin + ray * offset[direction]], 0, ray);
      clear[direction] = ray > 0 ? ray - 1 : 0 - ray;
    }
    // Walk each direction that comes first in a leg, and look to both sides, never further than any look before.
    for (let direction = 0; direction < 8; direction++) {
      if (sides[2 * direction] < 0) continue;
      const ray = rays[8 * origin + direction];
      if (diagonals && ray > 0) found.add(numberOf[origin + ray * offset[direction]], ray, 0);
      const length = ray > 0 ? ray - 1 : 0 - ray;
      this.sweep(origin, direction, length, sides[2 * direction], found);
      this.sweep(origin, direction, length, sides[2 * direction + 1], found);
    }
  }

  private sweep(origin: number, direction: number, length: number, side: number, found: Access): void {
    const { rays, diagonals } = this;
    const step = this.offset[direction];
    let reach = this.clear[side];
    for (let steps = 1, cell = origin + step; steps <= length && reach > 0; steps++, cell += step) {
      const ray = rays[8 * cell + side];
      if (Math.abs(ray) > reach) continue;
      if (ray > 0)
        found.add(this.numberOf[cell + ray * this.offset[side]], diagonals ? steps : 0, diagonals ? ray : steps + ray);
      reach = ray > 0 ? ray - 1 : 0 - ray;
    }
  }
}
