// Dinitz, "Economical Algorithms for Finding Shortest Paths in a Network", 1978.
import { IntList } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import { legalSteps, STEP_LENGTH, stepOffsets } from '../../map/grid/moves.js';

/** A wider span of costs would leave too many empty buckets. */
const WIDEST_SPAN = 2 ** 16;

export function suitsSurfaceSearch({ minCost, maxCost }: Grid): boolean {
  return maxCost <= WIDEST_SPAN * minCost && minCost > 1e-100;
}

/**
 * The cost from the nearest of some free cells to every cell, or Infinity. A bucket of distances is narrower than the
 * cheapest step, so none of its cells can improve another, and they need no sorting.
 */
export function surfaceFrom(grid: Grid, sources: Iterable<number>): Float64Array {
  const { nodeCount, cost, minCost, maxCost, neighbours } = grid;
  const [legal, offset] = [legalSteps(grid), stepOffsets(grid.width)];
  // Each cell's distance and half its cost lie side by side, in one cache line. The cost is 0 once it is settled.
  const cells = new Float64Array(2 * nodeCount);
  for (let cell = 0; cell < nodeCount; cell++) {
    cells[2 * cell] = Infinity;
    cells[2 * cell + 1] = (cost ? cost[cell] : minCost) / 2;
  }
  const perUnit = 1 / (0.99 * minCost);
  const ring = 2 ** Math.max(5, Math.ceil(Math.log2(Math.SQRT2 * maxCost * perUnit + 2)));
  const buckets = new BucketRing(ring);
  for (const cell of sources) {
    cells[2 * cell] = 0;
    buckets.add(0, cell);
  }
  for (let bucket = buckets.next(0); bucket >= 0; bucket = buckets.next(bucket)) {
    const { items, length } = buckets.take(bucket);
    // Reading all the bucket's cells first lets their cache misses overlap.
    for (let i = 0; i < length; i++) buckets.fetched ^= prefetch(cells, items[i], grid.width) ^ neighbours[items[i]];
    for (let i = 0; i < length; i++) {
      const cell = items[i];
      const distance = cells[2 * cell];
      const half = cells[2 * cell + 1];
      if (half === 0) continue;
      cells[2 * cell + 1] = 0;
      for (let steps = legal[neighbours[cell]]; steps !== 0; steps &= steps - 1) {
        const direction = 31 ^ Math.clz32(steps & (0 - steps));
        const next = cell + offset[direction];
        // A settled cell is never improved: it is at most a bucket further than this one.
        const offer = distance + STEP_LENGTH[direction] * (half + (cells[2 * next + 1] || minCost));
        if (offer >= cells[2 * next]) continue;
        cells[2 * next] = offer;
        buckets.add((offer * perUnit) & (ring - 1), next);
      }
    }
  }
  const distances = new Float64Array(nodeCount);
  for (let cell = 0; cell < nodeCount; cell++) distances[cell] = cells[2 * cell];
  return distances;
}

function prefetch(cells: Float64Array, cell: number, width: number): number {
  const above = Math.max(0, cell - width);
  const below = Math.min((cells.length >> 1) - 1, cell + width);
  return +(cells[2 * above] + cells[2 * cell] + cells[2 * below] > 0);
}

/** A ring of lists, and a bit for each that is not empty. */
class BucketRing {
  /** Kept only so that the compiler cannot drop the reads. */
  fetched = 0;
  private readonly lists: IntList[];
  private readonly filled: Int32Array;
  private taken = new IntList();

  constructor(ring: number) {
    this.lists = Array.from({ length: ring }, () => new IntList());
    this.filled = new Int32Array(ring / 32);
  }

  add(bucket: number, cell: number): void {
    this.lists[bucket].push(cell);
    this.filled[bucket >> 5] |= 1 << bucket;
  }

  /** The first bucket that is not empty, from `from` on and round the ring, or -1. */
  next(from: number): number {
    const { filled } = this;
    for (let i = 0, word = from >> 5; i <= filled.length; i++, word = (word + 1) & (filled.length - 1)) {
      const bits = i === 0 ? filled[word] & (-1 << from) : filled[word];
      if (bits !== 0) return 32 * word + (31 ^ Math.clz32(bits & (0 - bits)));
    }
    return -1;
  }

  /** Empties the bucket, and returns its cells in a list that lasts until the next call. */
  take(bucket: number): IntList {
    const list = this.lists[bucket];
    this.taken.length = 0;
    this.lists[bucket] = this.taken;
    this.taken = list;
    this.filled[bucket >> 5] &= ~(1 << bucket);
    return list;
  }
}
