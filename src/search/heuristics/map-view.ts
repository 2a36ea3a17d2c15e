import type { NpyArray } from '../../base/npy.js';
import type { RouteMap } from '../../map/map.js';
import { reversed } from '../../map/network.js';
import { spaceOf } from '../../map/spaces.js';
import { networkOf, successorsOf } from '../../map/successors.js';
import type { ModuleFile } from '../host.js';
import { host } from '../host.js';
import { ShortestPathTree } from '../tree.js';

/** What a heuristic module sees of the map. Nodes are the whole numbers from 0 up to `size`. */
export interface MapView {
  kind: 'grid' | 'graph';
  /** The name of the map's file, without its folder and extensions. Empty for a map that was made in memory. */
  name: string;
  /** On a grid this counts walls too, and a cell's node is `row * width + column`. Other floors, directions and corners follow. */
  size: number;
  /** 0 on a graph. */
  width: number;
  height: number;
  /** The least cost of a cell, or of an edge. */
  minCost: number;
  /** A column, or metres on a ROS map, or a graph's coordinate: NaN if the node has none. */
  x(node: number): number;
  y(node: number): number;
  /** A graph node's id, or a cell's `x,y`. */
  id(node: number): string;
  isWall(node: number): boolean;
  /** Where one step from `node` leads, and what it costs. */
  neighbours(node: number): { node: number; cost: number }[];
  /**
   * The exact cost from `node` to every node, Infinity where there is no route. Each call is a whole search. `costOf` gives
   * each step another cost for it.
   */
  distancesFrom(node: number, costOf?: StepCost): Float64Array;
  distancesTo(node: number, costOf?: StepCost): Float64Array;
  /** What follows the module's path: `./mine.mjs:k=5:mode=fast` gives `{ k: 5, mode: 'fast' }`. */
  parameters: Parameters;
  /**
   * Reads a `.npy` file, from beside the module or from the current folder, into one flat array by rows. With `shape`, a
   * file of another shape is refused. Without, one that has a grid's columns for rows is.
   */
  load(path: string, shape?: number[]): Promise<NpyArray>;
}

export type Parameters = Record<string, number | boolean | string>;
/** From 0 up, and Infinity to close the step. */
type StepCost = (from: number, to: number, cost: number) => number;

/** `module.loaded` gets each file that is read. */
export function viewOf(
  map: RouteMap,
  module?: ModuleFile & { parameters: Parameters; loaded: Record<string, string> },
): MapView {
  const arcs = successorsOf(map);
  const geometry = geometryOf(map);
  const trees: ShortestPathTree[] = [];
  const checked = (node: number): number => {
    if (Number.isInteger(node) && node >= 0 && node < map.nodeCount) return node;
    throw new RangeError(`${node} is not a node`);
  };
  const ownTree = (side: 0 | 1, costOf: StepCost): ShortestPathTree => {
    const network = networkOf(map, (from, to, cost) => {
      const own = costOf(from, to, cost);
      if (typeof own === 'number' && own >= 0) return own;
      throw new RangeError(`the step from ${from} to ${to} cannot cost ${own}`);
    });
    return new ShortestPathTree(side === 0 ? network : reversed(network));
  };
  const distances = (side: 0 | 1, source: number, costOf?: StepCost): Float64Array => {
    if (!costOf) trees[side] ??= new ShortestPathTree(side === 0 ? map : spaceOf(map).backward());
    const tree = costOf ? ownTree(side, costOf) : trees[side];
    tree.reset(checked(source));
    return new Float64Array(map.nodeCount).map((_, node) => tree.distanceTo(node));
  };
  return {
    kind: spaceOf(map).cells ? 'grid' : 'graph',
    name: map.name ?? '',
    size: map.nodeCount,
    ...geometry,
    id: (node) => String(spaceOf(map).placeOf(checked(node))),
    isWall: (node) => spaceOf(map).isWall(node),
    neighbours(node) {
      const first = arcs.open(checked(node));
      return Array.from({ length: arcs.end - first }, (_, i) => ({
        node: arcs.head[first + i],
        cost: arcs.weight[first + i],
      }));
    },
    // `nodes.map(map.distancesFrom)` passes an index in place of the function.
    distancesFrom: (node, costOf) => distances(0, node, typeof costOf === 'function' ? costOf : undefined),
    distancesTo: (node, costOf) => distances(1, node, typeof costOf === 'function' ? costOf : undefined),
    parameters: module?.parameters ?? {},
    async load(given, wanted) {
      if (!module) throw new TypeError('only a module can load a file');
      const { path, hash, values, shape } = await host.loadArray(given, module);
      checkShape(given, shape, Array.isArray(wanted) ? wanted : undefined, geometry);
      module.loaded[path] = hash;
      return values;
    },
  };
}

function checkShape(
  path: string,
  shape: number[],
  wanted: number[] | undefined,
  { width, height }: Pick<MapView, 'width' | 'height'>,
): void {
  const lead = `${path} has the shape (${shape.join(', ')})`;
  if (wanted && shape.join() !== wanted.join()) throw new RangeError(`${lead}, and not (${wanted.join(', ')})`);
  if (!wanted && width !== height && shape.join() === `${width},${height}`)
    throw new RangeError(
      `${lead}, but the grid has ${height} rows of ${width} cells. Save its transpose, or give that shape to load`,
    );
}

function geometryOf(map: RouteMap): Pick<MapView, 'width' | 'height' | 'minCost' | 'x' | 'y'> {
  const { cells, plainWidth, xOf, yOf, stepCosts } = spaceOf(map);
  const { width, height } = cells?.floors[0].grid ?? { width: 0, height: 0 };
  const least = cells ? Math.min(...cells.floors.map(({ grid }) => grid.minCost)) : stepCosts().least;
  const minCost = cells || least < Infinity ? least : 0;
  if (!plainWidth || map.nodeCount > width * height) return { width, height, minCost, x: xOf, y: yOf };
  const y = (cell: number): number => (cell / width) | 0;
  return { width, height, minCost, x: (cell) => (cell - Math.imul((cell / width) | 0, width)) | 0, y };
}
