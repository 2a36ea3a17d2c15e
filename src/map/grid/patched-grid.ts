import { IntList } from '../../base/arrays.js';
import { MAX_COST } from '../../base/limits.js';
import { type Changes, changedCost, placeOfChange } from '../changes.js';
import type { Grid } from './grid.js';
import { DX, DY } from './moves.js';

type Cells = Required<Pick<Grid, 'island' | 'neighbours' | 'cost' | 'even'>>;
const LAYERS = ['island', 'neighbours', 'cost', 'even'] as const;
/** Each join of two islands scans the grid, so past this many a new grid is quicker. */
const MOST_JOINS = 32;

/**
 * One thread's copy of a grid, whose cells are changed in place. A door, or opened wall, joins the labels of its
 * islands. A new wall never splits one, so only a search shows that it has cut a route.
 */
export class PatchedGrid {
  /** The cells that differ from the original. A wall or a door also changes the steps of those around it. */
  readonly touched = new IntList();
  /** Whether the last changes made any cell cheaper, or opened it. */
  hasFallen = false;
  /** `before` and `own` have costs even if the grid is uniform, with 0 for a wall. */
  private readonly before: Cells;
  private readonly own: Cells;
  private joins = 0;

  /** The grid must have no margin, as a clearance or an inflation follows the walls. */
  constructor(private readonly original: Grid) {
    const { island, neighbours, minCost } = original;
    const cost = original.cost ?? Float64Array.from(island, (label) => (label === 0 ? 0 : minCost));
    const even = original.even ?? new Uint8Array(island.length).fill(1);
    this.before = { island, neighbours, cost, even };
    this.own = { island: island.slice(), neighbours: neighbours.slice(), cost: cost.slice(), even: even.slice() };
  }

  /** The original with these changes, valid until the next call. Undefined if they need it built again. */
  patch(changes: Changes): Grid | undefined {
    const { own, original } = this;
    this.undo();
    let { minCost, maxCost, freeCount } = original;
    for (let at = 0; at < changes.length; at += 2) {
      const cell = placeOfChange(changes, at);
      const was = own.cost[cell] || Infinity;
      const is = changedCost(changes, at, was);
      if (is === was) continue;
      if ((is < Infinity && !(is > 0 && is <= MAX_COST)) || this.joins > MOST_JOINS) return undefined;
      this.set(cell, is);
      this.hasFallen ||= is < was;
      freeCount += Number(is < Infinity) - Number(was < Infinity);
      if (is < Infinity) [minCost, maxCost] = [Math.min(minCost, is), Math.max(maxCost, is)];
    }
    const terrain = minCost === maxCost ? { cost: undefined, even: undefined } : {};
    return { ...original, ...own, ...terrain, minCost, maxCost, freeCount };
  }

  private set(cell: number, value: number): void {
    const { island, neighbours, cost, even } = this.own;
    const { width, height } = this.original;
    const isOpen = value < Infinity;
    const isDoor = isOpen && island[cell] === 0;
    this.touched.push(cell);
    neighbours[cell] = even[cell] = 0;
    for (let direction = 0; direction < 8; direction++) {
      const [x, y] = [(cell % width) + DX[direction], Math.floor(cell / width) + DY[direction]];
      const next = y * width + x;
      if (x < 0 || x >= width || y < 0 || y >= height || island[next] === 0) continue;
      this.touched.push(next);
      even[next] = 0;
      neighbours[next] = (neighbours[next] & ~(1 << (direction ^ 2))) | (Number(isOpen) << (direction ^ 2));
      neighbours[cell] |= Number(isOpen) << direction;
      if (!isDoor) continue;
      island[cell] ||= island[next];
      if (island[next] !== island[cell]) this.join(island[next], island[cell]);
    }
    // A door with no free cell beside it may take any label.
    island[cell] = isOpen ? island[cell] || 1 : 0;
    cost[cell] = isOpen ? value : 0;
  }

  private join(from: number, to: number): void {
    const { island } = this.own;
    for (let cell = 0; cell < island.length; cell++) if (island[cell] === from) island[cell] = to;
    this.joins++;
  }

  private undo(): void {
    const { own, before } = this;
    for (const name of LAYERS) for (const cell of this.touched.view()) own[name][cell] = before[name][cell];
    if (this.joins > 0) own.island.set(before.island);
    this.touched.length = this.joins = 0;
    this.hasFallen = false;
  }
}
