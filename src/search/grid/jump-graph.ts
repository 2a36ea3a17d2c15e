import { FloatList, IntList, shared, sharedCopy } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import { Seeds } from '../../map/seeds.js';
import { type BuildContext, checkFits, estimateTotal } from '../build-context.js';
import { canonicalSteps, forcedSteps } from './canonical.js';
import type { JumpDistances } from './jump-distances.js';
import { JumpScanner } from './jumps.js';
import { subgoalKinds } from './subgoals.js';

/**
 * What jump point search would find from each jump point, found once. Subgoals are numbered densely, which keeps a
 * search's state in the cache. A jump point is `subgoal * 4 + direction of arrival`, and its successors are others.
 */
export interface JumpGraph {
  jumpDistances: JumpDistances;
  /** Each subgoal's cell, ascending, and its x and y in turn. */
  cells: Int32Array;
  points: Int32Array;
  firstOut: Int32Array;
  head: Int32Array;
  length: Float64Array;
}

/** Only under the default movement, where every jump point is reached by a straight step. */
export async function buildJumpGraph(
  grid: Grid,
  jumpDistances: JumpDistances,
  context: BuildContext,
): Promise<JumpGraph> {
  const [subgoals, forced, canonical] = [subgoalKinds(grid), forcedSteps(grid), canonicalSteps(grid)];
  const list = new IntList();
  const numberOf = new Int32Array(grid.nodeCount);
  for (let cell = 0; cell < grid.nodeCount; cell++) {
    if (subgoals[grid.neighbours[cell]] === 0) continue;
    numberOf[cell] = list.length;
    list.push(cell);
  }
  const cells = sharedCopy(list.view());
  const points = shared(Int32Array, 2 * cells.length);
  const firstOut = shared(Int32Array, 4 * cells.length + 1);
  const scanner = new JumpScanner(grid, jumpDistances);
  const found = new Seeds();
  const scan = (cell: number, arrival: number): number => {
    const situation = (arrival << 8) | grid.neighbours[cell];
    scanner.scan(cell, found, forced[situation] === 0 ? 0 : canonical[situation]);
    return found.count;
  };
  const expectedJumps = estimateTotal(cells.length, (subgoal) =>
    [0, 1, 2, 3].reduce((sum, arrival) => sum + scan(cells[subgoal], arrival), 0),
  );
  const head = new IntList();
  const length = new FloatList();
  for (let subgoal = 0; subgoal < cells.length; subgoal++) {
    if (subgoal % 4096 === 0) {
      checkFits(context, jumpDistances.byteLength + 28 * cells.length + 12 * Math.max(head.length, expectedJumps));
      await context.tick('subgoals scanned', subgoal, cells.length);
    }
    const cell = cells[subgoal];
    points[2 * subgoal] = cell % grid.width;
    points[2 * subgoal + 1] = cell / grid.width;
    for (let arrival = 0; arrival < 4; arrival++) {
      scan(cell, arrival);
      for (let i = 0; i < found.count; i++) {
        length.push(found.offsets[i]);
        head.push(4 * numberOf[found.nodes[i] >> 3] + (found.nodes[i] & 3));
      }
      firstOut[4 * subgoal + arrival + 1] = head.length;
    }
  }
  return { jumpDistances, cells, points, firstOut, head: sharedCopy(head.view()), length: sharedCopy(length.view()) };
}
