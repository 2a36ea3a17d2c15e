import { joinArrays } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import type { Changes } from '../changes.js';
import type { GridMap, Searchable } from '../map.js';
import { floorsOf } from '../map.js';
import type { StepCosts } from '../network.js';
import { AT_POINT, OFF_MAP } from '../places.js';
import { Connector } from '../roads/connector.js';
import type {
  Area,
  CellPlace,
  Changed,
  ChangeResolver,
  Closures,
  Loaded,
  Placer,
  SettableRoute,
  Space,
} from '../space.js';
import type { Spot } from '../spot.js';
import type { Cells } from './cells.js';
import { addCellChange, costlierCells } from './changes.js';
import { pointAt } from './frame.js';
import type { Floor } from './grid.js';
import { legalSteps } from './moves.js';
import { CellPlacer } from './placer.js';
import { GridRoute } from './route.js';

/** From a cell's centre to just within its border. */
const INSET = 0.5 - 1e-6;

/**
 * What the kinds of movement on cells have in common. A cell is a node, a place and a part, and any other nodes come after the
 * cells. Its eight steps have the numbers from eight times its own.
 */
export abstract class CellSpace<M extends GridMap> implements Space {
  readonly hasIds = false;
  readonly hasCoordinates = true;
  readonly isGeographic = false;
  readonly hasHeights = false;
  readonly hasNegativeCosts = false;
  readonly hasIntegralCosts: boolean = false;
  readonly isExtract = false;
  readonly measures = [];
  readonly openCount = this.cells.floors.reduce((sum, { grid }) => sum + grid.freeCount, 0);
  readonly placeCount: number = this.cells.count;
  readonly partCount = this.cells.count;
  readonly stepCount: number = 8 * this.cells.count;
  private legal?: Uint8Array;

  /** Walls are component 0, unless `isWall` says otherwise. */
  constructor(
    readonly map: M,
    readonly cells: Cells,
    readonly components: Int32Array,
  ) {}

  abstract pathCost(path: Int32Array): number;
  abstract stepCosts(): StepCosts;
  abstract backward(): Searchable;
  abstract withChanges(changes: Changes): M;

  isWall = (node: number): boolean => this.components[node] === 0;
  leadsOut = (cell: number): boolean => {
    const [{ grid }] = this.cells.floors;
    this.legal ??= legalSteps(grid);
    return this.legal[grid.neighbours[cell]] !== 0;
  };
  mayConnect = (start: number, goal: number): boolean => this.components[start] === this.components[goal];
  mustConnect = this.mayConnect;
  isInCore = (_node: number): boolean => false;
  islandOf = (node: number): number => this.components[node];
  originalOf = (node: number): number => node;
  statesOf = (cell: number): number[] => [cell];
  allPlaces = (): Int32Array => this.openNodes();

  openNodes(allStates = false): Int32Array {
    const { count } = this.cells;
    const end = allStates ? this.map.nodeCount : count;
    const nodes = new Int32Array(this.openCount + end - count);
    for (let node = 0, open = 0; node < end; node++) if (!this.isWall(node)) nodes[open++] = node;
    return nodes;
  }

  nodeNamed = (): number => OFF_MAP;
  nodeOfZone = (): undefined => undefined;
  snaps = (): boolean => this.map.snapLimit !== undefined;

  nodeAt(x: number, y: number, degrees: boolean, level = 0): number {
    if (degrees) throw new InputError('a place on this grid is an x and a y, not a longitude and a latitude');
    const cell = this.cells.at(x, y, level);
    return this.map.snapLimit !== undefined && cell >= 0 && this.isWall(cell) ? AT_POINT : cell;
  }

  placeOf = (place: number): CellPlace => {
    const { cells, xOf, yOf } = this;
    return cells.hasFloors
      ? [xOf(place), yOf(place), cells.floorOf(this.originalOf(place)).name]
      : [xOf(place), yOf(place)];
  };
  numberOf = (): number => -1;
  xOf = (cell: number): number => this.cells.xOf(cell);
  yOf = (cell: number): number => this.cells.yOf(cell);
  placeOfSpot = ({ node }: Spot): number => node;
  pointOfSpot = ({ node }: Spot): number[] => this.lineThrough([node]);

  snapping = (): undefined => undefined;
  placer = (): Placer => new CellPlacer(this, this.map.snapLimit);
  connector = (): Connector => new Connector({});
  route = (_connector: Connector): SettableRoute => new GridRoute(this, this.cells);

  inPicture(line: number[], level = 0): number[] {
    const pictured: number[] = [];
    for (let at = 0; at < line.length; at += 2) pictured.push(...this.cells.inPicture(line[at], line[at + 1], level));
    return pictured;
  }
  pictureOf = (places: Iterable<number>): number[] =>
    [...places].flatMap((place) =>
      this.inPicture(this.lineThrough([place]), this.cells.levelOf(this.originalOf(place))),
    );

  lineThrough(places: Iterable<number>): number[] {
    const line: number[] = [];
    for (const place of places) line.push(this.xOf(place), this.yOf(place));
    return line;
  }

  lineOfPart = (cell: number): number[] => this.lineThrough([cell, cell]);
  linesOfStep = (name: string[]): number[][] => [name.map(Number)];

  *loaded(loads: Float64Array): Generator<Loaded> {
    for (let step = 0; step < loads.length; step++) {
      if (loads[step] === 0) continue;
      const [from, to] = this.endsOf(step);
      yield { from, to, load: loads[step], lines: () => [this.lineThrough([from, to])] };
    }
  }

  protected endsOf(step: number): [from: number, to: number] {
    return [step >> 3, this.cells.neighbourOf(step >> 3, step & 7)];
  }

  closures(loads: Float64Array): Closures {
    return { loads, nameOf: (cell) => String(this.placeOf(cell)), partsOf: (cell) => [cell] };
  }

  changeResolver(): ChangeResolver {
    const { cells } = this;
    return {
      add: (change, changes) => addCellChange(cells.floors[cells.levelNamed(change.floor)], change, changes),
      has: () => false,
    };
  }

  changer(): (changes: Changes) => Changed {
    return (changes) => {
      const map = this.withChanges(changes);
      const costlier = floorsOf(map).map(({ grid, first }, level) =>
        costlierCells(this.cells.floors[level].grid, grid)?.map((cell) => first + cell),
      );
      return { map, costlier: costlier.includes(undefined) ? undefined : joinArrays(costlier as Int32Array[]) };
    };
  }

  /** Halves each floor until a block is one cell or clear of the boundary. A cell that shares only its border is not touched. */
  partsIn(area: Area, visit: (cell: number) => void): void {
    const { floors, anchor } = this.cells;
    const descend = (floor: Floor, left: number, top: number, right: number, bottom: number): void => {
      const [west, north, east, south] = [left - INSET, top - INSET, right - 1 + INSET, bottom - 1 + INSET];
      const ring = [
        [west, north],
        [east, north],
        [east, south],
        [west, south],
        [west, north],
      ].flatMap(([x, y]) => pointAt(floor.grid, x + anchor, y + anchor));
      const [isNear, width, height] = [area.isNear(ring), right - left, bottom - top];
      if (isNear && width >= height && width > 1) {
        descend(floor, left, top, left + (width >> 1), bottom);
        descend(floor, left + (width >> 1), top, right, bottom);
      } else if (isNear && height > 1) {
        descend(floor, left, top, right, top + (height >> 1));
        descend(floor, left, top + (height >> 1), right, bottom);
      } else if (area.contains(ring[0], ring[1]) || (isNear && (area.crosses(ring) || area.hasVertexIn(ring))))
        for (let y = top; y < bottom; y++)
          for (let x = left; x < right; x++) visit(floor.first + y * floor.grid.width + x);
    };
    for (const floor of floors) descend(floor, 0, 0, floor.grid.width, floor.grid.height);
  }
}
