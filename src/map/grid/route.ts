import { copyOf, type FloatList, IntList } from '../../base/arrays.js';
import { pathCost } from '../path-cost.js';
import type { SettableRoute, Stretch } from '../space.js';
import type { Spot } from '../spot.js';
import { cellSide, cellX, cellY } from './frame.js';
import type { Grid } from './grid.js';
import { stepOffsets } from './moves.js';

/** On a grid under three cells wide, two directions can have the same offset. */
function directionOf(offsets: Int32Array, width: number, from: number, to: number): number {
  const isDiagonal = from % width !== to % width && Math.floor(from / width) !== Math.floor(to / width);
  return offsets.indexOf(to - from, isDiagonal ? 4 : 0);
}

export class GridRoute implements SettableRoute {
  private cells = new IntList();
  private readonly offsets: Int32Array;

  constructor(private readonly grid: Grid) {
    this.offsets = stepOffsets(grid.width);
  }

  set(_start: Spot, cells: IntList): void {
    this.cells = cells;
  }

  detach(): void {
    this.cells = copyOf(this.cells);
  }

  cost = (found: number): number => found;
  places = (): IntList => this.cells;
  parts = this.places;
  /** A grid has no measures and no edges. */
  sum = (): number => NaN;
  listEdges = (): void => {};

  listSteps(volume: number, steps: IntList, amounts: FloatList): void {
    const { items, length } = this.cells;
    for (let i = 1; i < length; i++) {
      steps.push(8 * items[i - 1] + directionOf(this.offsets, this.grid.width, items[i - 1], items[i]));
      amounts.push(volume);
    }
  }

  /** A step is named by the cell that it enters. */
  stretches(): Stretch[] {
    const { grid } = this;
    const cells = this.cells.view();
    return Array.from(cells.subarray(1), (cell, i) => {
      const line = [cells[i], cell].flatMap((own) => [cellX(grid, own), cellY(grid, own)]);
      const isDiagonal = directionOf(this.offsets, grid.width, cells[i], cell) >= 4;
      const side =
        grid.frame && grid.crs?.kind === 'projected' ? cellSide(grid, cell) * (grid.crs.metresPerUnit || 1) : NaN;
      const cost = pathCost(grid, cells.subarray(i, i + 2));
      return {
        edge: String(line.slice(2)),
        metres: side * (isDiagonal ? Math.SQRT2 : 1),
        seconds: NaN,
        turn: 0,
        cost,
        line: () => line,
      };
    });
  }

  line(): number[] {
    const line: number[] = [];
    for (const cell of this.cells.view()) line.push(cellX(this.grid, cell), cellY(this.grid, cell));
    return line.length > 2 ? line : [...line, ...line];
  }
}
