import { copyOf, type FloatList, IntList } from '../../base/arrays.js';
import type { Packed, PackedCells, SettableRoute, Space, Stretch } from '../space.js';
import type { Spot } from '../spot.js';
import type { Cells } from './cells.js';
import { cellAt, cellSide } from './frame.js';

/** A route from cell to cell. */
export class GridRoute implements SettableRoute {
  protected path = new IntList();
  /** Set while `path` lacks its middle. */
  private packed?: PackedCells;
  private readonly whole = new IntList();
  /** Whether two steps that add the same to a cell's number have the same direction, as on one wide floor. */
  protected readonly hasRuns: boolean = this.cells.floors[0].grid.width > 2;

  constructor(
    protected readonly space: Space,
    protected readonly cells: Cells,
  ) {}

  set(_start: Spot, nodes: IntList, _goal: Spot, packed?: Packed): void {
    this.path = nodes;
    this.packed = packed as PackedCells | undefined;
  }

  detach(): void {
    this.path = copyOf(this.places());
  }

  cost = (found: number): number => found;
  places(): IntList {
    const { path, packed, whole } = this;
    if (!packed) return path;
    whole.length = 0;
    for (let i = 0; i < packed.before - 1; i++) whole.push(path.items[i]);
    for (let i = 0; i < packed.shortcuts.length; i++, whole.length--) packed.unpack(packed.shortcuts.items[i], whole);
    for (let i = packed.before; i < path.length; i++) whole.push(path.items[i]);
    this.path = whole;
    this.packed = undefined;
    return whole;
  }
  /** A grid has no measures and no edges. */
  sum = (): number => NaN;
  listEdges = (): void => {};

  parts(): IntList {
    return this.places();
  }

  listSteps(volume: number, steps: IntList, amounts: FloatList): void {
    const { items, length } = this.packed ? this.path : this.parts();
    const before = this.packed?.before ?? length;
    this.listRun(items, 0, before, steps);
    this.listRun(items, before, length, steps);
    while (amounts.length < steps.length) amounts.push(volume);
  }

  /** Appends the steps between the cells from `from` up to `to`. */
  private listRun(cells: Int32Array, from: number, to: number, steps: IntList): void {
    const shift = steps.length - from - 1;
    const listed = steps.extend(Math.max(0, to - from - 1));
    const { hasRuns } = this;
    for (let i = from + 1, last = 0; i < to; i++) {
      const offset = cells[i] - cells[i - 1];
      listed[shift + i] =
        offset === last && hasRuns ? listed[shift + i - 1] + 8 * offset : this.stepBetween(cells[i - 1], cells[i]);
      last = offset;
    }
  }

  stretches(): Stretch[] {
    const places = this.places().view();
    return Array.from(places.subarray(1), (place, i) =>
      this.stretch(places[i], place, this.space.pathCost(places.subarray(i, i + 2))),
    );
  }

  line(): number[] {
    const line = this.space.lineThrough(this.places().view());
    return line.length > 2 ? line : [...line, ...line];
  }

  protected stepBetween(from: number, to: number): number {
    return 8 * from + this.cells.directionOf(from, to);
  }

  /** A stretch is named by the place that it leads to. */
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
