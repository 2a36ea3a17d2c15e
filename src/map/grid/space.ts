import { InputError } from '../../base/errors.js';
import type { Changes } from '../changes.js';
import { OFF_MAP } from '../places.js';
import { Connector } from '../roads/connector.js';
import type { Area, Changed, ChangeResolver, Closures, Loaded, Placer, SettableRoute, Space } from '../space.js';
import type { Spot } from '../spot.js';
import { addCellChange, changedGrid, costlierCells } from './changes.js';
import { cellAt, cellX, cellY, columnAndRow, pointAt } from './frame.js';
import type { Grid } from './grid.js';
import { stepOffsets } from './moves.js';
import { PatchedGrid } from './patched-grid.js';
import { GridRoute } from './route.js';

/** From a cell's centre to just within its border. */
const INSET = 0.5 - 1e-6;

/** A cell is a node, a place and a part. Its eight steps have the numbers from eight times its own. */
export class GridSpace implements Space {
  readonly hasIds = false;
  readonly hasCoordinates = true;
  readonly isGeographic = false;
  readonly hasHeights = false;
  readonly hasNegativeCosts = false;
  readonly hasIntegralCosts = false;
  readonly isExtract = false;
  readonly measures = [];
  readonly plainWidth = this.map.frame ? undefined : this.map.width;
  readonly openCount = this.map.freeCount;
  readonly placeCount = this.map.nodeCount;
  readonly partCount = this.map.nodeCount;
  readonly stepCount = 8 * this.map.nodeCount;
  /** Walls are component 0. */
  readonly components = this.map.island;

  constructor(readonly map: Grid) {}

  isWall = (cell: number): boolean => this.components[cell] === 0;
  mayConnect = (start: number, goal: number): boolean => this.components[start] === this.components[goal];
  mustConnect = this.mayConnect;
  isInCore = (): boolean => false;
  islandOf = (cell: number): number => this.components[cell];
  originalOf = (cell: number): number => cell;
  statesOf = (cell: number): number[] => [cell];
  backward = (): Grid => this.map;
  allPlaces = (): Int32Array => this.openNodes();

  openNodes(): Int32Array {
    const { island, freeCount } = this.map;
    const cells = new Int32Array(freeCount);
    for (let cell = 0, count = 0; cell < island.length; cell++) if (island[cell] !== 0) cells[count++] = cell;
    return cells;
  }

  nodeNamed = (): number => OFF_MAP;
  nodeOfZone = (): undefined => undefined;
  snaps = (): boolean => false;

  nodeAt(x: number, y: number, degrees: boolean): number {
    if (degrees) throw new InputError('a place on this grid is an x and a y, not a longitude and a latitude');
    if (this.map.frame || (Number.isInteger(x) && Number.isInteger(y))) return cellAt(this.map, x, y);
    throw new InputError(`${x}, ${y} is not a cell: a column and a row are whole numbers`);
  }

  placeOf = (cell: number): [number, number] => {
    const width = this.plainWidth;
    return width ? [cell % width, (cell / width) | 0] : [this.xOf(cell), this.yOf(cell)];
  };
  numberOf = (): number => -1;
  xOf = (cell: number): number => cellX(this.map, cell);
  yOf = (cell: number): number => cellY(this.map, cell);
  placeOfSpot = ({ node }: Spot): number => node;
  pointOfSpot = ({ node }: Spot): number[] => this.placeOf(node);

  snapping = (): undefined => undefined;
  placer = (): Placer => AT_CELLS;
  connector = (): Connector => new Connector({});
  route = (): SettableRoute => new GridRoute(this.map);

  /** A picture has a unit for each cell, with whole numbers at their centres. */
  inPicture(line: number[]): number[] {
    const placed = line.flatMap((x, i) => (i % 2 === 0 ? columnAndRow(this.map, x, line[i + 1]) : []));
    return placed.map((value) => Math.round(value * 1e6) / 1e6);
  }

  lineThrough = (cells: number[]): number[] => cells.flatMap(this.placeOf);
  lineOfPart = (cell: number): number[] => this.lineThrough([cell, cell]);
  linesOfStep = (name: string[]): number[][] => [name.map(Number)];

  *loaded(loads: Float64Array): Generator<Loaded> {
    const offsets = stepOffsets(this.map.width);
    for (let step = 0; step < loads.length; step++) {
      if (loads[step] === 0) continue;
      const [from, to] = [step >> 3, (step >> 3) + offsets[step & 7]];
      yield { from, to, load: loads[step], lines: () => [this.lineThrough([from, to])] };
    }
  }

  closures(loads: Float64Array): Closures {
    return { loads, nameOf: (cell) => String(this.placeOf(cell)), partsOf: (cell) => [cell] };
  }

  changeResolver = (): ChangeResolver => ({
    add: (change, changes) => addCellChange(this.map, change, changes),
    has: () => false,
  });
  withChanges = (changes: Changes): Grid => changedGrid(this.map, changes);

  /** Halves the grid until a block is one cell or clear of the boundary. A cell that shares only its border is not touched. */
  partsIn(area: Area, visit: (cell: number) => void): void {
    const { map } = this;
    const descend = (left: number, top: number, right: number, bottom: number): void => {
      const [west, north, east, south] = [left - INSET, top - INSET, right - 1 + INSET, bottom - 1 + INSET];
      const ring = [
        [west, north],
        [east, north],
        [east, south],
        [west, south],
        [west, north],
      ].flatMap(([x, y]) => pointAt(map, x, y));
      const [isNear, width, height] = [area.isNear(ring), right - left, bottom - top];
      if (isNear && width >= height && width > 1) {
        descend(left, top, left + (width >> 1), bottom);
        descend(left + (width >> 1), top, right, bottom);
      } else if (isNear && height > 1) {
        descend(left, top, right, top + (height >> 1));
        descend(left, top + (height >> 1), right, bottom);
      } else if (area.contains(ring[0], ring[1]) || (isNear && (area.crosses(ring) || area.hasVertexIn(ring))))
        for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) visit(y * map.width + x);
    };
    descend(0, 0, map.width, map.height);
  }

  /** Cells are changed in place, unless a clearance or an inflation must follow the walls. */
  changer(): (changes: Changes) => Changed {
    const grid = this.map.margin ? undefined : new PatchedGrid(this.map);
    return (changes) => {
      const patched = grid?.patch(changes);
      if (grid && patched) return { map: patched, costlier: grid.hasFallen ? undefined : grid.touched.view() };
      const map = this.withChanges(changes);
      return { map, costlier: costlierCells(this.map, map) };
    };
  }
}

/** A point's cell is known as soon as it is read, and never moves. */
const AT_CELLS: Placer = {
  place: ({ nodes }, index, spot) => spot.atNode(nodes[index]),
  passages: () => undefined,
  separates: () => false,
  isConfined: () => false,
  move: () => false,
  hitsSwapped: () => false,
};
