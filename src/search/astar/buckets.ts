// Dinitz, "Economical Algorithms for Finding Shortest Paths in a Network", 1978.
import { sampleAbove } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';

/**
 * An open list cut into buckets of f, as Dinitz cut Dijkstra's. A geometric heuristic prices every cell at the cheapest
 * cost, so a step to or from a costlier cell raises f by at least half the difference. Where that is more than a bucket is
 * wide, nothing in the cell's own bucket can improve it or be improved by it, and it needs no sorting.
 */
export interface Buckets {
  /** How many buckets there are to each unit of f. */
  perUnit: number;
  /** The least cost of a cell that needs no sorting. */
  expensive: number;
  /** A power of two, and more than the number of buckets that one step can cross. */
  ring: number;
}

/** Past this many buckets to a step, a search would spend its time on empty ones. */
const MOST_PER_STEP = 512;
/** Leaves room for rounding, and keeps the edges of buckets off round numbers. */
const MARGIN = 0.9742;

/** Undefined if the grid is uniform, or its costs are too far apart. */
export function bucketsFor({ cost, minCost, maxCost }: Grid): Buckets | undefined {
  const narrowest = maxCost / MOST_PER_STEP;
  const widest = minCost / 2;
  if (!cost || narrowest > widest || minCost < 1e-100) return undefined;
  const costlier = sampleAbove(cost, minCost);
  // As wide as leaves nine in ten of these unsorted.
  const wanted = ((costlier[Math.floor(costlier.length / 10)] ?? maxCost) - minCost) / 2;
  const gap = Math.max(narrowest, Math.min(widest, wanted));
  const perUnit = 1 / (MARGIN * gap);
  const crossed = Math.SQRT2 * (maxCost + minCost) * perUnit + 2;
  return { perUnit, expensive: minCost + 1.99 * gap, ring: 2 ** Math.ceil(Math.log2(crossed)) };
}
