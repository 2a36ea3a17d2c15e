import { IntList, shared, sharedCopy, withRoom } from '../../map/arrays.js';
import type { Grid } from '../../map/grid.js';
import { Access } from '../access.js';
import { type Builder, checkFits, estimateTotal } from '../builder.js';
import { canonicalSteps, forcedSteps } from './canonical.js';
import { cornerKinds } from './corners.js';
import { JumpScanner } from './jumps.js';
import type { Rays } from './rays.js';

/**
 * What jump point search would find from each jump point, found once. Corners are numbered densely, which keeps a
 * search's state in the cache. A jump point is `corner * 4 + direction of arrival`, and its successors are others.
 */
export interface JumpGraph {
  rays: Rays;
  /** Each corner's cell, ascending, and its x and y in turn. */
  cells: Int32Array;
  points: Int32Array;
  firstOut: Int32Array;
  head: Int32Array;
  length: Float64Array;
}

/** Only under the default movement, where every jump point is reached by a straight step. */
export async function buildJumpGraph(grid: Grid, rays: Rays, builder: Builder): Promise<JumpGraph> {
  const [corners, forced, canonical] = [cornerKinds(grid), forcedSteps(grid), canonicalSteps(grid)];
  const list = new IntList();
  const numberOf = new Int32Array(grid.nodeCount);
  for (let cell = 0; cell < grid.nodeCount; cell++) {
    if (corners[grid.neighbours[cell]] === 0) continue;
    numberOf[cell] = list.length;
    list.push(cell);
  }
  const cells = sharedCopy(list.view());
  const points = shared(Int32Array, 2 * cells.length);
  const firstOut = shared(Int32Array, 4 * cells.length + 1);
  const scanner = new JumpScanner(grid, rays);
  const found = new Access();
  const scan = (cell: number, arrival: number): number => {
    const situation = (arrival << 8) | grid.neighbours[cell];
    scanner.scan(cell, found, forced[situation] === 0 ? 0 : canonical[situation]);
    return found.count;
  };
  const expectedJumps = estimateTotal(cells.length, (corner) =>
    [0, 1, 2, 3].reduce((sum, arrival) => sum + scan(cells[corner], arrival), 0),
  );
  const head = new IntList();
  let length = new Float64Array(0);
  for (let corner = 0; corner < cells.length; corner++) {
    if (corner % 4096 === 0) {
      checkFits(builder, rays.byteLength + 28 * cells.length + 12 * Math.max(head.length, expectedJumps));
      await builder.tick('corners scanned', corner, cells.length);
    }
    const cell = cells[corner];
    points[2 * corner] = cell % grid.width;
    points[2 * corner + 1] = cell / grid.width;
    for (let arrival = 0; arrival < 4; arrival++) {
      scan(cell, arrival);
      if (head.length + found.count > length.length) length = withRoom(length, head.length + found.count);
      for (let i = 0; i < found.count; i++) {
        length[head.length] = found.costs[i];
        head.push(4 * numberOf[found.nodes[i] >> 3] + (found.nodes[i] & 3));
      }
      firstOut[4 * corner + arrival + 1] = head.length;
    }
  }
  return { rays, cells, points, firstOut, head: sharedCopy(head.view()), length: sharedCopy(length, head.length) };
}
