import { IntList } from '../arrays.js';
import type { Grid } from '../grid.js';
import { MAX_COST } from '../limits.js';
import { stepOffsets } from '../moves.js';
import { type Changes, changedCost, placeOfChange } from './changes.js';

/**
 * One thread's copy of a grid, in which cells are closed or made dearer in time that does not grow with the grid. Its
 * islands are not labelled again, so only a search shows that a new wall has split one.
 */
export class PatchedGrid {
  /** The cells that differ from the original. A new wall also changes the steps of those around it. */
  readonly touched = new IntList();
  private readonly own: Grid;
  private readonly offsets: Int32Array;

  constructor(private readonly original: Grid) {
    const { island, neighbours, cost, even } = original;
    this.own = {
      ...original,
      island: island.slice(),
      neighbours: neighbours.slice(),
      cost: cost?.slice(),
      even: even?.slice(),
    };
    this.offsets = stepOffsets(original.width);
  }

  /** The original with these changes, valid until the next call. Undefined if they need it built again. */
  patch(changes: Changes): Grid | undefined {
    const { own } = this;
    this.undo();
    if (own.margin) return undefined;
    let { maxCost, freeCount } = own;
    for (let at = 0; at < changes.length; at += 2) {
      const cell = placeOfChange(changes, at);
      const was = own.island[cell] === 0 ? Infinity : (own.cost?.[cell] ?? own.minCost);
      const is = changedCost(changes, at, was);
      if (is === was) continue;
      if (is < was || (is < Infinity && (!own.cost || is > MAX_COST))) return undefined;
      this.set(cell, is);
      if (is < Infinity) maxCost = Math.max(maxCost, is);
      else freeCount--;
    }
    return { ...own, maxCost, freeCount };
  }

  private set(cell: number, value: number): void {
    const { island, neighbours, cost, even } = this.own;
    this.touched.push(cell);
    for (let direction = 0; direction < 8; direction++) {
      if (((neighbours[cell] >> direction) & 1) === 0) continue;
      const next = cell + this.offsets[direction];
      this.touched.push(next);
      if (value === Infinity) neighbours[next] &= ~(1 << (direction ^ 2));
      if (even) even[next] = even[cell] = 0;
    }
    if (value === Infinity) island[cell] = neighbours[cell] = 0;
    if (cost) cost[cell] = value < Infinity ? value : 0;
  }

  private undo(): void {
    for (const name of ['island', 'neighbours', 'cost', 'even'] as const) {
      const [own, original] = [this.own[name], this.original[name]];
      if (own && original) for (const cell of this.touched.view()) own[cell] = original[cell];
    }
    this.touched.length = 0;
  }
}
