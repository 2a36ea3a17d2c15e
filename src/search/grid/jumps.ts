import type { Grid } from '../../map/grid/grid.js';
import { legalSteps } from '../../map/grid/moves.js';
import type { Seeds } from '../../map/seeds.js';
import { forcedSteps, sidesOf } from './canonical.js';
import { type JumpDistances, measureJumps } from './jump-distances.js';
import { CanonicalSegment } from './segment.js';

/** The distances to jump points: the cells where a wall forces a step on a route that arrives that way. */
export function distancesToJumpPoints(grid: Grid): JumpDistances {
  return measureJumps(grid, forcedSteps(grid), true);
}

/** Follows every canonical route out of a cell as far as its first jump point. */
export class JumpScanner {
  private readonly segment: CanonicalSegment;
  private readonly legal: Uint8Array;
  private readonly forced: Uint8Array;
  private readonly sides: Int8Array;
  private readonly cutsCorners: boolean;
  private origin = 0;
  private steps = 0;
  /** How far the last scan got in each direction that comes first in a segment. */
  private readonly clear = new Int32Array(8);

  constructor(
    private readonly grid: Grid,
    private readonly jumpDistances: JumpDistances,
  ) {
    this.segment = new CanonicalSegment(grid);
    this.legal = legalSteps(grid);
    this.forced = forcedSteps(grid);
    this.sides = sidesOf(grid);
    this.cutsCorners = grid.corners !== 'never';
  }

  /** Finds each jump point as `cell * 8 + direction of arrival`, for routes that begin with one of `steps`. */
  scan(origin: number, found: Seeds, steps = this.legal[this.grid.neighbours[origin]]): void {
    const { jumpDistances, sides, clear } = this;
    const { offset } = this.segment;
    this.origin = origin;
    found.count = 0;
    this.steps = steps;
    for (let left = steps; left !== 0; left &= left - 1) {
      const direction = 31 ^ Math.clz32(left & (0 - left));
      let jump = jumpDistances[8 * origin + direction];
      if (sides[2 * direction] < 0) {
        if (jump > 0) found.addSteps(((origin + jump * offset[direction]) << 3) | direction, 0, jump);
        continue;
      }
      let taken = 0;
      for (let turn = origin; jump > 0; jump = jumpDistances[8 * turn + direction]) {
        taken += jump;
        turn += jump * offset[direction];
        // Only a diagonal that may cut corners can be forced to turn.
        if (this.cutsCorners && this.forced[(direction << 8) | this.grid.neighbours[turn]] !== 0) {
          found.addSteps((turn << 3) | direction, taken, 0);
          jump = 0;
          break;
        }
        const diagonals = direction < 4 ? 0 : taken;
        for (let side = 2 * direction; side < 2 * direction + 2; side++) {
          const ahead = jumpDistances[8 * turn + sides[side]];
          if (ahead > 0)
            found.addSteps(
              ((turn + ahead * offset[sides[side]]) << 3) | sides[side],
              diagonals,
              taken - diagonals + ahead,
            );
        }
      }
      clear[direction] = taken - jump;
    }
  }

  /** The segment from the last scan's origin to `cell`, if that scan passed over the cell. */
  segmentTo(cell: number): CanonicalSegment | undefined {
    const segment = this.segment.between(this.origin, cell);
    const clear = (this.steps >> segment.firstDirection) & 1 ? this.clear[segment.firstDirection] : 0;
    return clear >= segment.firstSteps && segment.endsWithin(this.jumpDistances, this.origin) ? segment : undefined;
  }
}
