import { DX, DY, STEP_LENGTH } from '../../map/grid/moves.js';
import type { Distance } from '../heuristics/distances.js';
import { TOLERANCE } from '../search.js';

/** Whole step lengths make ties in f exact. At this scale a diagonal is 19,601, to within a relative 2e-9. */
const COARSE_STRAIGHT = 13_860;

/**
 * The reduced cost of each step, which is what it adds to f, among cells of cost 1, at `[region * 8 + direction]`.
 * `metric` must be linear within each octant, and consistent.
 */
export function reducedCosts(metric: Distance, moves: number): Float64Array {
  const h = (dx: number, dy: number): number => metric(Math.abs(dx), Math.abs(dy));
  const table = new Float64Array(45 * 8);
  for (let dx = -3; dx <= 3; dx++) {
    for (let dy = -3; dy <= 3; dy++) {
      for (let direction = 0; direction < moves; direction++) {
        const cost = STEP_LENGTH[direction] + h(dx + DX[direction], dy + DY[direction]) - h(dx, dy);
        table[regionOf(dx, dy) * 8 + direction] = cost < TOLERANCE ? 0 : cost;
      }
    }
  }
  return table;
}

/**
 * The same in whole numbers, as `cost * 8 + queue`. Equal costs share a queue, numbered from 1 (octile distance
 * needs five), and the entry for a cost of 0 is 0.
 */
export function queuedReducedCosts(metric: Distance, moves: number): Int32Array {
  const costs = Int32Array.from(reducedCosts(metric, moves), (cost) => Math.round(COARSE_STRAIGHT * cost));
  const distinct = [...new Set([0, ...costs])];
  return costs.map((cost) => cost * 8 + distinct.indexOf(cost));
}

/**
 * Cells at offsets dx, dy from the goal have the same reduced costs if the signs of dx and dy agree, and |dx| - |dy| agrees once
 * clamped to -2..2, the most that one step can change it. This numbers those classes, without a branch.
 */
export function regionOf(dx: number, dy: number): number {
  const signX = (dx >> 31) | ((0 - dx) >>> 31);
  const signY = (dy >> 31) | ((0 - dy) >>> 31);
  const lean = (Math.imul(dx, signX) - Math.imul(dy, signY) + 2) | 0;
  const excess = ((lean & ~(lean >> 31)) - 4) | 0;
  return (Math.imul(signX, 15) + Math.imul(signY, 5) + (excess & (excess >> 31)) + 24) | 0;
}
