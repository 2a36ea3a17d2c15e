import { shared } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import { legalSteps, stepOffsets } from '../../map/grid/moves.js';
import { sidesOf } from './canonical.js';

/**
 * What lies ahead of each cell, at `[cell * 8 + direction]`. A positive number is the steps to the next stop.
 * Otherwise there is no stop, and it is minus the steps that can be taken.
 */
export type JumpDistances = Int16Array | Int32Array;

export function jumpDistanceBytes({ width, height, nodeCount }: Grid): number {
  return (Math.max(width, height) < 2 ** 15 ? 16 : 32) * nodeCount;
}

/**
 * `stops[direction * 256 + free neighbours]` says whether a jump stops at such a cell. With `atSideStops`, a jump
 * that comes first in a segment also stops where a jump to either side has a stop ahead.
 */
export function measureJumps(grid: Grid, stops: Uint8Array, atSideStops: boolean): JumpDistances {
  const { nodeCount, neighbours } = grid;
  const jumpDistances =
    jumpDistanceBytes(grid) === 16 * nodeCount ? shared(Int16Array, 8 * nodeCount) : shared(Int32Array, 8 * nodeCount);
  const legal = legalSteps(grid);
  const offsets = stepOffsets(grid.width);
  const sides = sidesOf(grid);
  const cast = (direction: number): void => {
    const offset = offsets[direction];
    const [left, right] = [sides[2 * direction], sides[2 * direction + 1]];
    const looksAside = atSideStops && left >= 0;
    // Against the direction, so that the next cell's jump is known.
    const step = offset < 0 ? 1 : -1;
    for (let cell = offset < 0 ? 0 : nodeCount - 1; cell >= 0 && cell < nodeCount; cell += step) {
      if (((legal[neighbours[cell]] >> direction) & 1) === 0) continue;
      const next = cell + offset;
      const ahead = jumpDistances[8 * next + direction];
      const stop =
        stops[256 * direction + neighbours[next]] !== 0 ||
        (looksAside && (jumpDistances[8 * next + left] > 0 || jumpDistances[8 * next + right] > 0));
      jumpDistances[8 * cell + direction] = stop ? 1 : ahead > 0 ? ahead + 1 : ahead - 1;
    }
  };
  for (const direction of [1, 3, 0, 2, 4, 5, 6, 7].slice(0, grid.moves)) cast(direction);
  return jumpDistances;
}
