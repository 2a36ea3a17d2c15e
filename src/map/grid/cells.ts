// Where the cells of a map lie: on which floor, in its users' coordinates, and in a picture.

import { InputError, quote } from '../../base/errors.js';
import { OFF_MAP } from '../places.js';
import { cellAt, cellX, cellY, columnAndRow } from './frame.js';
import type { Floor } from './grid.js';
import type { HexLayout } from './hex.js';
import { HEX_PITCH, Hexagons } from './hex.js';
import { DIRECTION_OF_SIGNS, DX, DY } from './moves.js';

/** Between two floors in a picture, in cells. */
const GAP = 3;

export class Cells {
  readonly count: number;
  /** Whether places name their floor. */
  readonly hasFloors: boolean;
  readonly hexagons?: Hexagons;
  /** The x and y in a picture of each floor's first cell, and the size of the whole. */
  readonly origins: number[][] = [];
  readonly extent = [0, 0];

  /** `anchor` is how far a cell's centre lies to the right of its x, and below its y. */
  constructor(
    readonly floors: Floor[],
    hex?: HexLayout,
    readonly anchor = 0,
  ) {
    this.count = floors.reduce((sum, { grid }) => sum + grid.nodeCount, 0);
    this.hasFloors = floors.length > 1;
    this.hexagons = hex && new Hexagons(hex);
    const sizes = floors.map(({ grid: { width, height } }) => {
      if (!this.hexagons) return [width, height];
      return this.hexagons.shiftsRows
        ? [width + 0.5, height * HEX_PITCH + 0.3]
        : [width * HEX_PITCH + 0.3, height + 0.5];
    });
    const axis = Number(sizes[0][0] > sizes[0][1]);
    const margin = this.hasFloors ? GAP : 0;
    for (const size of sizes) {
      const origin = axis === 0 ? [this.extent[0] && this.extent[0] + GAP, margin] : [0, this.extent[1] + margin];
      this.origins.push(origin);
      for (const own of [0, 1]) this.extent[own] = Math.max(this.extent[own], origin[own] + size[own]);
    }
  }

  /** The number of a cell's floor. */
  levelOf(cell: number): number {
    let level = this.floors.length - 1;
    while (cell < this.floors[level].first) level--;
    return level;
  }

  floorOf(cell: number): Floor {
    return this.floors[this.levelOf(cell)];
  }

  /** Letter case counts only where it tells two floors apart. */
  levelNamed(name: string | number = 0): number {
    const names = this.floors.map((floor) => floor.name);
    const plain = (own: string): string =>
      /^-?\d+(?:\.0+)?$/.test(own) ? String(Number(own)) : own.normalize().toLowerCase();
    if (names.includes(String(name))) return names.indexOf(String(name));
    const alike = names.filter((own) => plain(own) === plain(String(name)));
    if (alike.length === 1) return names.indexOf(alike[0]);
    const known = this.hasFloors ? `The floors are ${names.map(quote).join(', ')}` : 'Add it with --floor NAME=FILE';
    throw new InputError(`there is no floor ${quote(String(name))}. ${known}`);
  }

  /** The cell at a user's point, or `OFF_MAP`. */
  at(x: number, y: number, level = 0): number {
    const { grid, first } = this.floors[level];
    if (!grid.frame && !(Number.isInteger(x) && Number.isInteger(y)))
      throw new InputError(`${x}, ${y} is not a cell: a column and a row are whole numbers`);
    const cell = cellAt(grid, x, y);
    return cell < 0 ? OFF_MAP : first + cell;
  }

  xOf(cell: number): number {
    const { grid, first } = this.floorOf(cell);
    return cellX(grid, cell - first);
  }

  yOf(cell: number): number {
    const { grid, first } = this.floorOf(cell);
    return cellY(grid, cell - first);
  }

  /** The cost of crossing a cell, or 0 for a wall. */
  costOf(cell: number): number {
    const { grid, first } = this.floorOf(cell);
    return grid.island[cell - first] === 0 ? 0 : (grid.cost?.[cell - first] ?? grid.minCost);
  }

  /** The direction from a cell to one of the eight around it, or -1 for any other. */
  directionOf(from: number, to: number): number {
    const { grid, first } = this.floorOf(from);
    const dy = Math.floor((to - first) / grid.width) - Math.floor((from - first) / grid.width);
    const dx = to - from - dy * grid.width;
    const isNear = to >= first && to < first + grid.nodeCount && Math.abs(dx) <= 1 && Math.abs(dy) <= 1;
    return isNear ? DIRECTION_OF_SIGNS[dx + 3 * dy + 4] : -1;
  }

  neighbourOf(cell: number, direction: number): number {
    return cell + DX[direction] + DY[direction] * this.floorOf(cell).grid.width;
  }

  /** From a user's point to a picture's, whose unit is the distance between two neighbours' centres. */
  inPicture(x: number, y: number, level = 0): number[] {
    const [column, row] = columnAndRow(this.floors[level].grid, x - this.anchor, y - this.anchor);
    const point = this.hexagons?.centreOf(column, row) ?? [column, row];
    return point.map((value, axis) => Math.round((value + this.origins[level][axis]) * 1e6) / 1e6);
  }

  /** The cell at a point of a picture, or -1. */
  atPicture(x: number, y: number): number {
    for (let level = 0; level < this.floors.length; level++) {
      const { grid, first } = this.floors[level];
      const [left, top] = this.origins[level];
      const hexagon = this.hexagons?.at(x - left, y - top);
      const column = hexagon ? hexagon[0] : Math.round(x - left);
      const row = hexagon ? hexagon[1] : Math.round(y - top);
      if (column >= 0 && column < grid.width && row >= 0 && row < grid.height) return first + row * grid.width + column;
    }
    return -1;
  }
}
