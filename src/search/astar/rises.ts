import { DX, DY } from '../../map/moves.js';
import type { Metric } from '../heuristics/metrics.js';

/** Whole step lengths make ties in f exact. 19,601 / 13,860 is the square root of 2 to within 2e-9. */
const STRAIGHT = 13_860;
const DIAGONAL = 19_601;

/**
 * How much f rises with each step, at `[region * 8 + direction]`, as `rise * 8 + queue`. Equal rises share a queue,
 * numbered from 1 (octile distance needs five), and the entry for no rise is 0.
 * `metric` must be linear within each octant, and consistent.
 */
export function riseTable(metric: Metric, moves: number): Int32Array {
  const h = (dx: number, dy: number): number => Math.round(STRAIGHT * metric(Math.abs(dx), Math.abs(dy)));
  const table = new Int32Array(45 * 8);
  const rises = [0];
  for (let dx = -3; dx <= 3; dx++) {
    for (let dy = -3; dy <= 3; dy++) {
      for (let direction = 0; direction < moves; direction++) {
        const rise = (direction < 4 ? STRAIGHT : DIAGONAL) + h(dx + DX[direction], dy + DY[direction]) - h(dx, dy);
        if (!rises.includes(rise)) rises.push(rise);
        table[regionOf(dx, dy) * 8 + direction] = rise * 8 + rises.indexOf(rise);
      }
    }
  }
  return table;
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
