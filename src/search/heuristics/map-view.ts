import { nodeId } from '../../map/graph.js';
import { cellX, cellY } from '../../map/grid.js';
import { backwardOf, isWall, placeOf, type RouteMap } from '../../map/map.js';
import { successorsOf } from '../../map/successors.js';
import { ShortestPathTree } from '../tree.js';

/** What a heuristic module sees of the map. Nodes are the whole numbers from 0 up to `size`. */
export interface MapView {
  kind: 'grid' | 'graph';
  /** On a grid this counts walls too, and a cell's node is `row * width + column`. */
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
  /** The exact cost from `node` to every node, Infinity where there is no route. Each call is a whole search. */
  distancesFrom(node: number): Float64Array;
  distancesTo(node: number): Float64Array;
}

export function viewOf(map: RouteMap): MapView {
  const arcs = successorsOf(map);
  const trees: ShortestPathTree[] = [];
  const checked = (node: number): number => {
    if (Number.isInteger(node) && node >= 0 && node < map.nodeCount) return node;
    throw new RangeError(`${node} is not a node`);
  };
  const distances = (side: 0 | 1, source: number): Float64Array => {
    trees[side] ??= new ShortestPathTree(side === 0 ? map : backwardOf(map));
    trees[side].reset(checked(source));
    return new Float64Array(map.nodeCount).map((_, node) => trees[side].distanceTo(node));
  };
  return {
    kind: map.kind,
    size: map.nodeCount,
    ...geometryOf(map),
    id: (node) => (map.kind === 'graph' ? nodeId(map, checked(node)) : String(placeOf(map, checked(node)))),
    isWall: (node) => isWall(map, node),
    neighbours(node) {
      const first = arcs.open(checked(node));
      return Array.from({ length: arcs.end - first }, (_, i) => ({
        node: arcs.head[first + i],
        cost: arcs.weight[first + i],
      }));
    },
    distancesFrom: (node) => distances(0, node),
    distancesTo: (node) => distances(1, node),
  };
}

function geometryOf(map: RouteMap): Pick<MapView, 'width' | 'height' | 'minCost' | 'x' | 'y'> {
  if (map.kind === 'graph') {
    const { points, weight } = map;
    const minCost = weight.reduce((least, cost) => Math.min(least, cost), weight[0] ?? 0);
    return {
      width: 0,
      height: 0,
      minCost,
      x: (node) => points?.[2 * node] ?? NaN,
      y: (node) => points?.[2 * node + 1] ?? NaN,
    };
  }
  const { width, height, minCost } = map;
  if (map.frame) return { width, height, minCost, x: (cell) => cellX(map, cell), y: (cell) => cellY(map, cell) };
  return { width, height, minCost, x: (cell) => cell % width, y: (cell) => (cell / width) | 0 };
}
