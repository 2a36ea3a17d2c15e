import { IntList } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import type { Changes } from '../changes.js';
import { CellSpace } from '../grid/cell-space.js';
import { Cells } from '../grid/cells.js';
import { changedGrid } from '../grid/changes.js';
import { pointAt } from '../grid/frame.js';
import { GridRoute } from '../grid/route.js';
import { floorsOf } from '../map.js';
import type { StepCosts } from '../network.js';
import type { ChangeResolver, SettableRoute, Space } from '../space.js';
import type { Spot } from '../spot.js';
import { type AnyAngle, buildAnyAngle, straightCost, xOfNode, yOfNode } from './any-angle.js';

/** Straight lines among the walls. A corner is a place too, which a path may name. */
export class AnyAngleSpace extends CellSpace<AnyAngle> {
  readonly moves = 'any';
  override readonly placeCount = this.map.nodeCount;

  constructor(map: AnyAngle) {
    super(map, new Cells(floorsOf(map), undefined, map.inset === 0 ? 0.5 : 0), map.island);
  }

  override xOf = (node: number): number => this.pointOf(node)[0];
  override yOf = (node: number): number => this.pointOf(node)[1];
  override route = (): SettableRoute => new AnyAngleRoute(this, this.map, this.cells);
  backward = (): AnyAngle => this.map;
  stepCosts = (): StepCosts => ({ least: this.map.grid.minCost / 2, total: 0 });

  pathCost(path: Int32Array): number {
    let sum = 0;
    for (let i = 1; i < path.length; i++) sum += straightCost(this.map, path[i - 1], path[i]);
    return sum;
  }

  withChanges(changes: Changes): AnyAngle {
    const { grid, inset, snapLimit } = this.map;
    return { ...buildAnyAngle(changedGrid(grid, changes), inset), snapLimit };
  }

  override changeResolver(): ChangeResolver {
    const { add, has } = super.changeResolver();
    const { minCost, frame } = this.map.grid;
    return {
      add(change, changes) {
        add(change, changes);
        if ([Infinity, change.factor === undefined ? minCost : 1].includes(changes.items[changes.length - 1])) return;
        throw new InputError(
          `under --moves any all free cells cost the same, so a change is "closed" or ${minCost / (frame?.resolution ?? 1)}`,
        );
      },
      has,
    };
  }

  private pointOf(node: number): number[] {
    const { map } = this;
    return pointAt(map.grid, (xOfNode(map, node) - map.inset) / 2, (yOfNode(map, node) - map.inset) / 2);
  }
}

/** A route whose places are its ends and its turns. Its parts, and the steps that carry its load, are the cells that it crosses. */
class AnyAngleRoute extends GridRoute {
  private readonly crossed = new IntList();

  constructor(
    space: Space,
    private readonly map: AnyAngle,
    cells: Cells,
  ) {
    super(space, cells);
  }

  /** A search also names the corners that its line only touches. */
  override set(_start: Spot, { items, length }: IntList): void {
    const { map, path } = this;
    path.length = 0;
    for (let i = 0; i < length; i++) {
      if (i > 0 && i < length - 1) {
        const before = path.items[path.length - 1];
        const [x, y] = [xOfNode(map, items[i]), yOfNode(map, items[i])];
        const [inX, inY] = [x - xOfNode(map, before), y - yOfNode(map, before)];
        const [outX, outY] = [xOfNode(map, items[i + 1]) - x, yOfNode(map, items[i + 1]) - y];
        if (inX * outY === inY * outX && inX * outX + inY * outY >= 0) continue;
      }
      path.push(items[i]);
    }
  }

  override parts(): IntList {
    const { items, length } = this.path;
    this.crossed.length = 0;
    this.enter(items[0]);
    for (let i = 1; i < length; i++) this.cross(items[i - 1], items[i]);
    this.enter(items[length - 1]);
    return this.crossed;
  }

  /** A line between two rows or columns counts for the free one, or else for the later. */
  private cross(from: number, to: number): void {
    const { map } = this;
    const { width, height, island } = map;
    const [x, y] = [xOfNode(map, from), yOfNode(map, from)];
    const [dx, dy] = [xOfNode(map, to) - x, yOfNode(map, to) - y];
    const [stepX, stepY, run, rise] = [Math.sign(dx), Math.sign(dy), Math.abs(dx), Math.abs(dy)];
    let [column, row] = [(x - Number(dx < 0)) >> 1, (y - Number(dy < 0)) >> 1];
    // How far the line has to go, on each axis, to the next border of a cell.
    for (let toX = 2 - (x & 1), toY = 2 - (y & 1); run + rise > 0; ) {
      const isFree = column < width && row < height && island[row * width + column] !== 0;
      this.enter(row * width + column - (isFree ? 0 : dx === 0 ? 1 : width));
      if (toX >= run && toY >= rise) return;
      const order = toX * rise - toY * run;
      if (order <= 0) [column, toX] = [column + stepX, toX + 2];
      if (order >= 0) [row, toY] = [row + stepY, toY + 2];
    }
  }

  private enter(cell: number): void {
    const { crossed } = this;
    if (cell !== crossed.items[crossed.length - 1]) crossed.push(cell);
  }
}
