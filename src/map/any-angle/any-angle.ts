// A grid on which a route is any line among the walls. The shortest one turns only at their convex corners: Lozano-Pérez and
// Wesley, "An Algorithm for Planning Collision-Free Paths Among Polyhedral Obstacles", 1979.

import { IntList, shared, sharedCopy } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import type { Grid, OnCells } from '../grid/grid.js';

/**
 * Its nodes are the cells, and after them the convex corners, by rows. Lengths here are in *halves* of a cell from the top left of
 * the map, so a corner has even coordinates, a cell's centre has odd ones, and all geometry is in whole numbers.
 */
export interface AnyAngle extends OnCells {
  kind: 'any-angle';
  grid: Grid;
  nodeCount: number;
  /** 1 if a cell's node is at its centre, and 0 if at its top left corner. */
  inset: number;
  /** As the grid's, for corners too. */
  island: Int32Array;
  /** A *run* is a longest row of free cells. Row y has those from `firstRun[y]` up to `firstRun[y + 1]`. */
  firstRun: Int32Array;
  /** The words of each run in turn. */
  runs: Int32Array;
  /** For each run, the corner or -1 at its top left, top right, bottom left and bottom right. */
  runCorners: Int32Array;
  /** For each corner in turn: its x and y, and the signs of the x and y that point from it into its wall. */
  corners: Int32Array;
}

/** A run's words: the x of its two ends, and the range of the runs that share an edge with it above, and then below. */
export const [LEFT, RIGHT, NEXT, RUN_WORDS] = [0, 1, 2, 6];

export function buildAnyAngle(grid: Grid, inset: number): AnyAngle {
  if (grid.cost) throw new InputError('--moves any needs free cells that all cost the same, and here they differ');
  const { width, height, crs, snapLimit } = grid;
  const { firstRun, runs } = runsOf(grid);
  const runCorners = shared(Int32Array, (4 * runs.length) / RUN_WORDS).fill(-1);
  const [corners, islands] = [new IntList(), new IntList()];
  for (let y = 1; y < height; y++) {
    for (let above = firstRun[y - 1], below = firstRun[y]; above < firstRun[y] && below < firstRun[y + 1]; ) {
      const [upper, lower] = [RUN_WORDS * above, RUN_WORDS * below];
      if (runs[upper + LEFT] < runs[lower + RIGHT] && runs[lower + LEFT] < runs[upper + RIGHT]) {
        extend(runs, upper + NEXT + 2, below);
        extend(runs, lower + NEXT, above);
        // Where one of the two ends before the other, the wall beside it has a corner.
        for (let side = LEFT; side <= RIGHT; side++) {
          const outward = 2 * side - 1;
          const lead = outward * (runs[upper + side] - runs[lower + side]);
          if (lead === 0) continue;
          runCorners[lead > 0 ? 4 * below + side : 4 * above + 2 + side] = grid.nodeCount + islands.length;
          corners.push(runs[(lead > 0 ? lower : upper) + side]);
          corners.push(2 * y);
          corners.push(outward);
          corners.push(Math.sign(lead));
          islands.push(grid.island[y * width + runs[lower + LEFT] / 2]);
        }
      }
      runs[upper + RIGHT] < runs[lower + RIGHT] ? above++ : below++;
    }
  }
  const island = sharedCopy(grid.island, grid.nodeCount + islands.length);
  island.set(islands.view(), grid.nodeCount);
  const nodeCount = island.length;
  return {
    kind: 'any-angle',
    width,
    height,
    crs,
    snapLimit,
    grid,
    nodeCount,
    inset,
    island,
    firstRun,
    runs,
    runCorners,
    corners: sharedCopy(corners.view()),
  };
}

function extend(runs: Int32Array, range: number, run: number): void {
  if (runs[range + 1] === 0) runs[range] = run;
  runs[range + 1] = run + 1;
}

function runsOf({ width, height, island }: Grid): Pick<AnyAngle, 'firstRun' | 'runs'> {
  const [firstRun, runs] = [shared(Int32Array, height + 1), new IntList()];
  for (let y = 0; y < height; firstRun[++y] = runs.length / RUN_WORDS) {
    for (let x = 0; x < width; x++) {
      if (island[y * width + x] === 0) continue;
      runs.push(2 * x);
      while (x < width && island[y * width + x] !== 0) x++;
      runs.push(2 * x);
      for (let word = NEXT; word < RUN_WORDS; word++) runs.push(0);
    }
  }
  return { firstRun, runs: sharedCopy(runs.view()) };
}

/** In halves. */
export function xOfNode({ grid, corners, inset }: AnyAngle, node: number): number {
  return node < grid.nodeCount ? 2 * (node % grid.width) + inset : corners[4 * (node - grid.nodeCount)];
}

export function yOfNode({ grid, corners, inset }: AnyAngle, node: number): number {
  return node < grid.nodeCount ? 2 * ((node / grid.width) | 0) + inset : corners[4 * (node - grid.nodeCount) + 1];
}

/** What the straight line between two nodes costs, whatever is in its way. */
export function straightCost(map: AnyAngle, from: number, to: number): number {
  const dx = xOfNode(map, to) - xOfNode(map, from);
  const dy = yOfNode(map, to) - yOfNode(map, from);
  return Math.sqrt(dx * dx + dy * dy) * (map.grid.minCost / 2);
}
