import { cellX, cellY } from './grid/frame.js';
import type { Grid } from './grid/grid.js';
import { mayReach } from './islands.js';
import { backward, type Network } from './network.js';
import { type Graph, nodeId } from './roads/graph.js';

/** What routes are planned on. It is plain data, so a thread that receives it shares its arrays. */
export type RouteMap = Grid | Graph;

/** These stand for the node of a place that the map does not have, and of one that was left blank. No node is below 0. */
export const OFF_MAP = -1;
export const MISSING = -2;

export function isWall(map: RouteMap, node: number): boolean {
  return map.kind === 'grid' && map.island[node] === 0;
}

/** False only if island labels prove that no route leads from `start` to `goal`. */
export function mayConnect(map: RouteMap, start: number, goal: number): boolean {
  return map.kind === 'grid' ? map.island[start] === map.island[goal] : mayReach(map.reach, start, goal);
}

/** The input's node of which `node` is a state. */
export function originalOf(map: RouteMap, node: number): number {
  return map.kind === 'graph' && map.turns ? map.turns.original[node] : node;
}

/** The nodes at which a route to one of the input's may end. */
export function statesOf(map: RouteMap, node: number): number[] {
  const nextCopy = map.kind === 'graph' ? map.turns?.nextCopy : undefined;
  const states = [node];
  for (let copy = nextCopy?.[node] ?? -1; nextCopy && copy >= 0; copy = nextCopy[copy]) states.push(copy);
  return states;
}

/** A node as users name it: a cell's `[x, y]`, or a graph node's id. */
export function placeOf(map: RouteMap, node: number): [x: number, y: number] | string {
  return map.kind === 'grid' ? [cellX(map, node), cellY(map, node)] : nodeId(map, node);
}

/** Whether sums of costs have no rounding error, so that no allowance may be made for any. */
export function hasIntegralCosts(map: RouteMap): boolean {
  return map.kind === 'graph' && map.integral;
}

/** The map with every step turned round. Steps on a grid go both ways. */
export function backwardOf(map: RouteMap): Grid | Network {
  return map.kind === 'grid' ? map : backward(map);
}

/** The strongly connected component of each node. A grid's walls are component 0. */
export function componentsOf(map: RouteMap): Int32Array {
  return map.kind === 'grid' ? map.island : map.reach.component;
}

/** The same for two nodes exactly when steps join them, whichever way those point. */
export function islandOf(map: RouteMap, node: number): number {
  return map.kind === 'grid' ? map.island[node] : map.reach.island[map.reach.component[node]];
}

/** A grid's free cells, or a graph's nodes in the order of the input. */
export function openNodes(map: RouteMap): Int32Array {
  if (map.kind === 'graph') return map.nodeAt.slice(0, map.ids.count);
  const cells = new Int32Array(map.freeCount);
  for (let cell = 0, count = 0; cell < map.nodeCount; cell++) if (map.island[cell] !== 0) cells[count++] = cell;
  return cells;
}

/** All that a user can name: the open nodes, and then any inner nodes. */
export function allPlaces(map: RouteMap): Int32Array {
  const open = openNodes(map);
  const inner = placeCount(map) - map.nodeCount;
  return inner === 0
    ? open
    : new Int32Array(open.length + inner).map((_, i) => open[i] ?? map.nodeCount + i - open.length);
}

export function placeCount(map: RouteMap): number {
  return map.nodeCount + (map.kind === 'graph' ? (map.inner?.ids.count ?? 0) : 0);
}

/** The x and y of a cell, a node or an inner node. NaN where they are unknown. */
export function coordinatesOf(map: RouteMap, place: number): [x: number, y: number] {
  if (map.kind === 'grid') return [cellX(map, place), cellY(map, place)];
  const [points, index] =
    place < map.nodeCount ? [map.points, place] : [map.edges?.shapes?.points, place - map.nodeCount];
  return [points?.[2 * index] ?? NaN, points?.[2 * index + 1] ?? NaN];
}
