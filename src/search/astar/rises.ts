import { DX, DY, STEP_LENGTH } from '../../map/moves.js';
import type { Metric } from '../heuristics/metrics.js';
import { TOLERANCE } from '../search.js';

/** Whole step lengths make ties in f exact. At this scale a diagonal is 19,601, to within a relative 2e-9. */
const STRAIGHT = 13_860;

/**
 * How much f rises with each step among cells of cost 1, at `[region * 8 + direction]`.
 * `metric` must be linear within each octant, and consistent.
 */
export function stepRises(metric: Metric, moves: number): Float64Array {
  const h = (dx: number, dy: number): number => metric(Math.abs(dx), Math.abs(dy));
  const table = new Float64Array(45 * 8);
  for (let dx = -3; dx <= 3; dx++) {
    for (let dy = -3; dy <= 3; dy++) {
      for (let direction = 0; direction < moves; direction++) {
        const rise = STEP_LENGTH[direction] + h(dx + DX[direction], dy + DY[direction]) - h(dx, dy);
        table[regionOf(dx, dy) * 8 + direction] = rise < TOLERANCE ? 0 : rise;
      }
    }
  }
  return table;
}

/**
 * The same rises in whole numbers, as `rise * 8 + queue`. Equal rises share a queue, numbered from 1 (octile distance
 * needs five), and the entry for no rise is 0.
 */
export function queuedRises(metric: Metric, moves: number): Int32Array {
  const rises = Int32Array.from(stepRises(metric, moves), (rise) => Math.round(STRAIGHT * rise));
  const distinct = [...new Set([0, ...rises])];
  return rises.map((rise) => rise * 8 + distinct.indexOf(rise));
}

/**
 * Cells at offsets dx, dy from the goal rise alike if the signs of dx and dy agree, and |dx| - |dy| agrees once
 * clamped to -2..2, the most that one step can change it. This numbers those classes, without a branch.
 */
export function regionOf(dx: number, dy: number): number {
  const signX = (dx >> 31) | ((0 - dx) >>> 31);
  const signY = (dy >> 31) | ((0 - dy) >>> 31);
  const lean = (Math.imul(dx, signX) - Math.imul(dy, signY) + 2) | 0;
  const excess = ((lean & ~(lean >> 31)) - 4) | 0;
  return (Math.imul(signX, 15) + Math.imul(signY, 5) + (excess & (excess >> 31)) + 24) | 0;
}
