import { FloatList, IntList, shared, sharedCopy } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { checkSize, MAX_COST } from '../../base/limits.js';
import { resolve } from '../../base/option.js';
import type { Crs } from '../crs.js';
import { gridIslands } from '../islands.js';
import { GRID_RULES, type GridRules } from '../options.js';
import { keepClear } from './clearance.js';
import type { Frame } from './frame.js';
import { inflate } from './inflation.js';
import { type Movement, stepOffsets } from './moves.js';

/** What every map of cells has, however a traveller moves on it. */
export interface OnCells {
  /** The name of the map's file. */
  name?: string;
  /** The width of the first floor. */
  width: number;
  height: number;
  /** The frame's coordinate system, if a file or the user has named it. */
  crs?: Crs;
  /** Set if an end in a wall joins the nearest free cell: how far away that may be. */
  snapLimit?: number;
}

/** The cells of all floors are numbered in turn, those of this one from `first` on. */
export interface Floor {
  name: string;
  grid: Grid;
  first: number;
}

/** A read-only grid in shared memory. The cell at column x and row y is node `y * width + x`. */
export interface Grid extends Movement, OnCells {
  kind: 'grid';
  nodeCount: number;
  freeCount: number;
  /** For each free cell, which of the eight around it are free: one bit a direction. */
  neighbours: Uint8Array;
  /** 0 for a wall. Two free cells have the same label exactly when a route joins them. */
  island: Int32Array;
  /** Absent on a uniform grid, where every free cell costs `minCost`. */
  cost?: Float64Array;
  /** With `cost`: 1 for a cell whose free neighbours all cost as it does. */
  even?: Uint8Array;
  minCost: number;
  maxCost: number;
  /** The cells that a clearance has closed or an inflation has made dearer, and what they would cost without. */
  margin?: { rules: GridRules; cells: Int32Array; costs: Float64Array };
  frame?: Frame;
}

export interface Terrain {
  width: number;
  height: number;
  /** The cost of crossing a cell, or 0 for a wall. */
  costAt(cell: number): number;
  frame?: Frame;
}

export function checkGridSize(width: number, height: number): void {
  if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) {
    throw new InputError(`a grid cannot be ${width} wide and ${height} high`);
  }
  checkSize('cells', width * height);
}

export function buildGrid({ width, height, costAt: given, frame }: Terrain, rules: GridRules): Grid {
  checkGridSize(width, height);
  const { moves, corners, clearance, inflation, inflationScaling } = resolve(GRID_RULES, rules);
  const resolution = frame?.resolution ?? 1;
  // Under the other kinds of movement, the grid only holds the cells.
  const movement: Movement = { moves: moves === 4 ? 4 : 8, corners: moves === 6 ? 'always' : corners };
  const nodeCount = width * height;
  const free = new Uint8Array(nodeCount);
  for (let cell = 0; cell < nodeCount; cell++) {
    const cost = given(cell);
    if (!(cost >= 0 && cost <= MAX_COST)) {
      throw new InputError(`cell ${cell % width},${Math.floor(cell / width)} cannot cost ${cost}`);
    }
    if (cost > 0) free[cell] = 1;
  }
  const inflated = inflation > 0 && inflate(free, width, resolution, { inflation, inflationScaling, clearance });
  const costAt = inflated ? (cell: number): number => Math.max(given(cell), resolution * inflated(cell)) : given;
  if (clearance > 0) keepClear(free, width, clearance / resolution);
  const margin =
    clearance > 0 || inflated ? marginOf(free, given, costAt, { clearance, inflation, inflationScaling }) : undefined;
  const neighbours = freeNeighbours(free, width);
  const costs = cellCosts(free, costAt);
  const even = costs.cost && evenCells(costs.cost, neighbours, width);
  const island = gridIslands(free, neighbours, width, movement);
  return { kind: 'grid', width, height, nodeCount, ...movement, neighbours, island, ...costs, even, margin, frame };
}

function marginOf(
  free: Uint8Array,
  given: Terrain['costAt'],
  costAt: Terrain['costAt'],
  rules: GridRules,
): Grid['margin'] {
  const [cells, costs] = [new IntList(), new FloatList()];
  for (let cell = 0; cell < free.length; cell++) {
    if (given(cell) === 0 || (free[cell] === 1 && costAt(cell) === given(cell))) continue;
    cells.push(cell);
    costs.push(given(cell));
  }
  return { rules, cells: sharedCopy(cells.view()), costs: sharedCopy(costs.view()) };
}

function cellCosts(
  free: Uint8Array,
  costAt: Terrain['costAt'],
): Pick<Grid, 'freeCount' | 'cost' | 'minCost' | 'maxCost'> {
  let [freeCount, minCost, maxCost] = [0, Infinity, 0];
  for (let cell = 0; cell < free.length; cell++) {
    if (free[cell] === 0) continue;
    const cost = costAt(cell);
    if (cost < minCost) minCost = cost;
    if (cost > maxCost) maxCost = cost;
    freeCount++;
  }
  if (freeCount === 0) return { freeCount, minCost: 1, maxCost: 1 };
  if (minCost === maxCost) return { freeCount, minCost, maxCost };
  const cost = shared(Float64Array, free.length);
  for (let cell = 0; cell < free.length; cell++) if (free[cell] === 1) cost[cell] = costAt(cell);
  return { freeCount, cost, minCost, maxCost };
}

function evenCells(cost: Float64Array, neighbours: Uint8Array, width: number): Uint8Array {
  const even = shared(Uint8Array, cost.length).fill(1);
  const offset = stepOffsets(width);
  for (let cell = 0; cell < cost.length; cell++) {
    for (let direction = 0; direction < 8; direction++) {
      if ((neighbours[cell] >> direction) & 1 && cost[cell + offset[direction]] !== cost[cell]) even[cell] = 0;
    }
  }
  return even;
}

function freeNeighbours(free: Uint8Array, width: number): Uint8Array {
  const neighbours = shared(Uint8Array, free.length);
  const walls = new Uint8Array(width);
  for (let first = 0; first < free.length; first += width) {
    const above = first > 0 ? free.subarray(first - width, first) : walls;
    const below = first + width < free.length ? free.subarray(first + width, first + 2 * width) : walls;
    for (let x = 0, cell = first; x < width; x++, cell++) {
      if (free[cell] === 0) continue;
      let set = (below[x] << 1) | (above[x] << 3);
      if (x + 1 < width) set |= free[cell + 1] | (below[x + 1] << 4) | (above[x + 1] << 7);
      if (x > 0) set |= (free[cell - 1] << 2) | (below[x - 1] << 5) | (above[x - 1] << 6);
      neighbours[cell] = set;
    }
  }
  return neighbours;
}

export function gridPathCost({ width, cost, minCost }: Grid, path: Int32Array): number {
  let straight = 0;
  let diagonal = 0;
  for (let i = 1; i < path.length; i++) {
    const [from, to] = [path[i - 1], path[i]];
    const mean = cost ? (cost[from] + cost[to]) / 2 : 1;
    if (from % width !== to % width && Math.floor(from / width) !== Math.floor(to / width)) diagonal += mean;
    else straight += mean;
  }
  return (straight + diagonal * Math.SQRT2) * (cost ? 1 : minCost);
}
