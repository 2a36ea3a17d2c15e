// Dijkstra's algorithm with buckets that are not sorted: Meyer and Sanders, "Δ-Stepping", 2003.

import { type IntList, sampleAbove } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import { legalSteps, STEP_LENGTH, stepOffsets } from '../../map/grid/moves.js';
import type { RouteMap } from '../../map/map.js';
import { BucketRing } from '../bucket-ring.js';

/** A step crosses at most this many buckets. */
const MOST_CROSSED = 2 ** 16;
/** Past this span of costs, rounding could hide a step. */
const WIDEST_SPAN = 2 ** 24;

/** Whether buckets of cost can search it, here and under `alt`. */
export function suitsBuckets(map: RouteMap): map is Grid {
  return map.kind === 'grid' && map.maxCost <= WIDEST_SPAN * map.minCost && map.minCost > 1e-100;
}

/** The width of a bucket. Few steps cost less, so few cells can be improved by another of their bucket. */
export function bucketWidth({ cost, minCost, maxCost }: Grid): number {
  const sample = sampleAbove(cost ?? [minCost], 0);
  return Math.max(0.99 * (sample[sample.length >> 5] ?? minCost), maxCost / MOST_CROSSED);
}

/** The cost from the nearest of some free cells to every cell, or Infinity. */
export function surfaceFrom(grid: Grid, sources: Iterable<number>): Float64Array {
  const { cells } = new SurfaceSearch(grid).run(sources);
  for (let cell = 0; cell < grid.nodeCount; cell++) cells[cell] = cells[2 * cell];
  return cells.subarray(0, grid.nodeCount);
}

/** A cell that improves is expanded again. */
export class SurfaceSearch {
  /** Each cell's distance and half its cost lie side by side, in one cache line. That half is negative while the cell is closed. */
  readonly cells: Float64Array;
  private readonly legal: Uint8Array;
  private readonly offset: Int32Array;
  private readonly perUnit: number;
  private readonly buckets: BucketRing;

  constructor(private readonly grid: Grid) {
    const { nodeCount, cost, minCost, maxCost } = grid;
    const cells = new Float64Array(2 * nodeCount);
    for (let cell = 0; cell < nodeCount; cell++) {
      cells[2 * cell] = Infinity;
      cells[2 * cell + 1] = (cost ? cost[cell] : minCost) / 2;
    }
    [this.cells, this.legal, this.offset] = [cells, legalSteps(grid), stepOffsets(grid.width)];
    this.perUnit = 1 / bucketWidth(grid);
    this.buckets = new BucketRing(Math.SQRT2 * maxCost * this.perUnit);
  }

  /** Every cell that an earlier run reached must have been taken. */
  run(sources: Iterable<number>): this {
    const { buckets } = this;
    buckets.clear();
    for (const cell of sources) {
      this.cells[2 * cell] = 0;
      buckets.add(0, cell);
    }
    while (buckets.size > 0) this.expand(buckets.take());
    return this;
  }

  /** Returns a cell's distance, and forgets it. */
  take(cell: number): number {
    const { cells } = this;
    const distance = cells[2 * cell];
    cells[2 * cell] = Infinity;
    cells[2 * cell + 1] = Math.abs(cells[2 * cell + 1]);
    return distance;
  }

  private expand({ items, length }: IntList): void {
    const { cells, legal, offset, perUnit, buckets } = this;
    const { neighbours, width } = this.grid;
    const { current } = buckets;
    // Reading all the bucket's cells first lets their cache misses overlap.
    for (let i = 0; i < length; i++) fetched[0] ^= prefetch(cells, items[i], width) ^ neighbours[items[i]];
    for (let i = length - 1; i >= 0; i--) {
      const cell = items[i];
      const distance = cells[2 * cell];
      const half = cells[2 * cell + 1];
      if (half < 0) continue;
      cells[2 * cell + 1] = -half;
      let steps = legal[neighbours[cell]];
      if (steps === 255) steps = improved(cells, cell, width);
      for (; steps !== 0; steps &= steps - 1) {
        const direction = 31 ^ Math.clz32(steps & (0 - steps));
        const next = cell + offset[direction];
        const other = Math.abs(cells[2 * next + 1]);
        const offer = distance + STEP_LENGTH[direction] * (half + other);
        if (offer >= cells[2 * next]) continue;
        cells[2 * next] = offer;
        cells[2 * next + 1] = other;
        buckets.add((offer * perUnit - current) | 0, next);
      }
    }
  }
}

/** Which of its eight neighbours a closed cell improves. That is random, so this finds them without a branch. */
function improved(cells: Float64Array, cell: number, width: number): number {
  const at = cell << 1;
  const below = at + 2 * width;
  const above = at - 2 * width;
  const distance = cells[at];
  const half = -cells[at + 1];
  return (
    +(distance + (half + Math.abs(cells[at + 3])) < cells[at + 2]) |
    (+(distance + (half + Math.abs(cells[below + 1])) < cells[below]) << 1) |
    (+(distance + (half + Math.abs(cells[at - 1])) < cells[at - 2]) << 2) |
    (+(distance + (half + Math.abs(cells[above + 1])) < cells[above]) << 3) |
    (+(distance + Math.SQRT2 * (half + Math.abs(cells[below + 3])) < cells[below + 2]) << 4) |
    (+(distance + Math.SQRT2 * (half + Math.abs(cells[below - 1])) < cells[below - 2]) << 5) |
    (+(distance + Math.SQRT2 * (half + Math.abs(cells[above - 1])) < cells[above - 2]) << 6) |
    (+(distance + Math.SQRT2 * (half + Math.abs(cells[above + 3])) < cells[above + 2]) << 7)
  );
}

/** Written only so that the compiler cannot drop the reads. */
const fetched = new Int32Array(1);

function prefetch(cells: Float64Array, cell: number, width: number): number {
  const above = Math.max(0, cell - width);
  const below = Math.min((cells.length >> 1) - 1, cell + width);
  return +(cells[2 * above] + cells[2 * cell] + cells[2 * below] > 0);
}
