import { copyOf, type FloatList, IntList } from '../../base/arrays.js';
import { pathCost } from '../path-cost.js';
import type { SettableRoute, Space, Stretch } from '../space.js';
import type { Spot } from '../spot.js';
import type { Cells } from './cells.js';
import { cellAt, cellSide } from './frame.js';

/** A route from cell to cell. */
export class GridRoute implements SettableRoute {
  protected path = new IntList();

  constructor(
    protected readonly space: Space,
    protected readonly cells: Cells,
  ) {}

  set(_start: Spot, nodes: IntList, _goal: Spot): void {
    this.path = nodes;
  }

  detach(): void {
    this.path = copyOf(this.path);
  }

  cost = (found: number): number => found;
  places = (): IntList => this.path;
  /** A grid has no measures and no edges. */
  sum = (): number => NaN;
  listEdges = (): void => {};

  parts(): IntList {
    return this.path;
  }

  listSteps(volume: number, steps: IntList, amounts: FloatList): void {
    const { items, length } = this.parts();
    if (length < 2) return;
    const first = steps.length - 1;
    const listed = steps.extend(length - 1);
    amounts.extend(length - 1).fill(volume, first + 1, first + length);
    // On a wide floor, two steps that add the same to a cell's number have the same direction.
    const hasRuns = this.space.map.kind !== 'lattice' && this.cells.floors[0].grid.width > 2;
    for (let i = 1, last = 0; i < length; i++) {
      const offset = items[i] - items[i - 1];
      listed[first + i] =
        offset === last && hasRuns ? listed[first + i - 1] + 8 * offset : this.stepBetween(items[i - 1], items[i]);
      last = offset;
    }
  }

  stretches(): Stretch[] {
    const places = this.path.view();
    return Array.from(places.subarray(1), (place, i) =>
      this.stretch(places[i], place, pathCost(this.space.map, places.subarray(i, i + 2))),
    );
  }

  line(): number[] {
    const line = this.space.lineThrough(this.path.view());
    return line.length > 2 ? line : [...line, ...line];
  }

  protected stepBetween(from: number, to: number): number {
    return 8 * from + this.cells.directionOf(from, to);
  }

  /** It is named by the place that it leads to. */
  protected stretch(from: number, to: number, cost: number, turn = 0): Stretch {
    const { space, cells } = this;
    const line = space.lineThrough([from, to]);
    const { grid } = cells.floorOf(to);
    const cell = cellAt(grid, line[2], line[3]);
    const perUnit =
      grid.frame && grid.crs?.kind === 'projected'
        ? (cellSide(grid, Math.max(0, cell)) / grid.frame.resolution) * (grid.crs.metresPerUnit || 1)
        : NaN;
    const metres = perUnit * Math.hypot(line[2] - line[0], line[3] - line[1]);
    return { edge: String(space.placeOf(to)), metres, seconds: NaN, turn, cost, line: () => line };
  }
}
