// Uras, Koenig and Hernández, "Subgoal Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013.
import type { Grid } from '../../map/grid/grid.js';
import { stepOffsets } from '../../map/grid/moves.js';
import type { Seeds } from '../../map/seeds.js';
import { forcedSteps, sidesOf } from './canonical.js';
import { type JumpDistances, measureJumps } from './jump-distances.js';

/**
 * Whether a cell with these free neighbours is a subgoal: one where a wall forces a step on some canonical route.
 *
 * Two cells are directly joined if every shortest route of the open grid between them is open here and passes no
 * subgoal. Any shortest route can be rearranged, by swapping neighbouring steps, until it is one such segment or meets a
 * subgoal. So the graph of directly joined subgoals, known as the simple subgoal graph, keeps every distance.
 */
export function subgoalKinds(grid: Grid): Uint8Array {
  const subgoals = new Uint8Array(256);
  for (const [index, steps] of forcedSteps(grid).entries()) if (steps !== 0) subgoals[index & 255] = 1;
  return subgoals;
}

/** The distances to the next subgoal or wall in each direction. */
export function distancesToSubgoals(grid: Grid): JumpDistances {
  const subgoals = subgoalKinds(grid);
  return measureJumps(
    grid,
    new Uint8Array(8 * 256).map((_, index) => subgoals[index & 255]),
    false,
  );
}

export class SubgoalScanner {
  private readonly offset: Int32Array;
  private readonly sides: Int8Array;
  private readonly diagonals: boolean;
  /** How far each straight jump from the origin runs before a wall or a subgoal. */
  private readonly clear = new Int32Array(4);

  /** `numberOf` gives each subgoal's number in the search graph. */
  constructor(
    grid: Grid,
    private readonly numberOf: Int32Array,
    private readonly jumpDistances = distancesToSubgoals(grid),
  ) {
    this.offset = stepOffsets(grid.width);
    this.sides = sidesOf(grid);
    this.diagonals = grid.moves === 8;
  }

  /** Finds the subgoals that are directly joined to `origin`. */
  scan(origin: number, found: Seeds): void {
    const { jumpDistances, numberOf, diagonals, clear, offset, sides } = this;
    found.count = 0;
    for (let direction = 0; direction < 4; direction++) {
      const jump = jumpDistances[8 * origin + direction];
      if (jump > 0) found.addSteps(numberOf[origin + jump * offset[direction]], 0, jump);
      clear[direction] = jump > 0 ? jump - 1 : 0 - jump;
    }
    // Walk each direction that comes first in a segment, and look to both sides, never further than any look before.
    for (let direction = 0; direction < 8; direction++) {
      if (sides[2 * direction] < 0) continue;
      const jump = jumpDistances[8 * origin + direction];
      if (diagonals && jump > 0) found.addSteps(numberOf[origin + jump * offset[direction]], jump, 0);
      const length = jump > 0 ? jump - 1 : 0 - jump;
      this.sweep(origin, direction, length, sides[2 * direction], found);
      this.sweep(origin, direction, length, sides[2 * direction + 1], found);
    }
  }

  private sweep(origin: number, direction: number, length: number, side: number, found: Seeds): void {
    const { jumpDistances, diagonals } = this;
    const step = this.offset[direction];
    let reach = this.clear[side];
    for (let steps = 1, cell = origin + step; steps <= length && reach > 0; steps++, cell += step) {
      const jump = jumpDistances[8 * cell + side];
      if (Math.abs(jump) > reach) continue;
      if (jump > 0)
        found.addSteps(
          this.numberOf[cell + jump * this.offset[side]],
          diagonals ? steps : 0,
          diagonals ? jump : steps + jump,
        );
      reach = jump > 0 ? jump - 1 : 0 - jump;
    }
  }
}
