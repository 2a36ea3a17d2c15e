// Changes to a grid's cells.

import { FloatList, IntList } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import {
  addChange,
  type Change,
  type Changes,
  changedCost,
  isFactor,
  placeOfChange,
  valueOfChange,
} from '../changes.js';
import { cellAt, cellSide } from './frame.js';
import type { Floor } from './grid.js';
import { buildGrid, type Grid } from './grid.js';

/** A clearance and an inflation follow the walls as they are after the changes. */
export function changedGrid(grid: Grid, changes: Changes): Grid {
  const { width, height, frame, moves, corners, margin, island, cost, minCost, crs, snapLimit } = grid;
  const costs = cost?.slice() ?? new Float64Array(grid.nodeCount).fill(minCost);
  for (let cell = 0; cell < costs.length; cell++) if (island[cell] === 0) costs[cell] = Infinity;
  for (const [i, cell] of margin?.cells.entries() ?? []) costs[cell] = margin?.costs[i] as number;
  for (let at = 0; at < changes.length; at += 2) {
    const cell = placeOfChange(changes, at);
    costs[cell] = changedCost(changes, at, costs[cell]);
  }
  const costAt = (cell: number): number => (costs[cell] === Infinity ? 0 : costs[cell]);
  return { ...buildGrid({ width, height, frame, costAt }, { moves, corners, ...margin?.rules }), crs, snapLimit };
}

function cellOf(grid: Grid, { x, y }: Change): number {
  if (x === undefined || y === undefined) throw new InputError('a change to a grid names a cell by x and y');
  const cell = grid.frame || (Number.isInteger(x) && Number.isInteger(y)) ? cellAt(grid, x, y) : -1;
  if (cell >= 0) return cell;
  throw new InputError(`${x},${y} is not a cell of the map`);
}

/** A new wall also counts against the cells around it, as it may forbid a diagonal step between two of them. */
export function costlierCells(before: Grid, after: Grid): Int32Array | undefined {
  const costOf = ({ island, cost, minCost }: Grid, cell: number): number =>
    island[cell] === 0 ? Infinity : cost ? cost[cell] : minCost;
  const cells = new IntList();
  for (let cell = 0; cell < before.nodeCount; cell++) {
    const was = costOf(before, cell);
    const is = costOf(after, cell);
    if (is < was) return undefined;
    if (is > was || before.neighbours[cell] !== after.neighbours[cell]) cells.push(cell);
  }
  return cells.view();
}

/** The cells of `grid` are numbered from `first` on. */
export function addCellChange({ grid, first }: Floor, change: Change, changes: FloatList): void {
  const [value, isFactor] = [valueOfChange(change), change.factor !== undefined];
  if (value <= 0)
    throw new InputError(
      `a cell's ${isFactor ? 'factor' : 'cost'} must be above 0. To make it a wall, give the cost "closed"`,
    );
  const cell = cellOf(grid, change);
  addChange(changes, first + cell, isFactor ? value : value * cellSide(grid, cell), isFactor);
}

/** The floor with those of the changes that lie on it. */
export function changedFloor({ name, grid, first }: Floor, changes: Changes): Floor {
  const own = new FloatList();
  for (let at = 0; at < changes.length; at += 2) {
    const cell = placeOfChange(changes, at) - first;
    if (cell >= 0 && cell < grid.nodeCount) addChange(own, cell, changes[at + 1], isFactor(changes, at));
  }
  return { name, grid: own.length > 0 ? changedGrid(grid, own.view()) : grid, first };
}
