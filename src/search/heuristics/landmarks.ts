// ALT: Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005.

import { shared } from '../../base/arrays.js';
import { seededRandom } from '../../base/random.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { type BuildContext, checkFits } from '../build-context.js';
import { suitsSurfaceSearch, surfaceFrom } from '../grid/surface.js';
import type { Estimate } from '../search.js';
import { ShortestPathTree } from '../tree.js';

/** Exact distances between every node and a few far-flung ones, at `[node * count + landmark]`. */
export interface Landmarks {
  count: number;
  from: Float64Array;
  /** The same array as `from` where every step goes both ways. */
  to: Float64Array;
}

/** Each landmark is the node furthest from those before it, or a seeded random one, among the components large enough to deserve one. */
export async function placeLandmarks(
  map: RouteMap,
  count: number,
  isRandom: boolean,
  context: BuildContext,
): Promise<Landmarks> {
  const backward = spaceOf(map).backward();
  const sides = backward === map ? [map] : [map, backward];
  checkFits(context, 8 * count * sides.length * map.nodeCount);
  const trees = sides.map((side) => new ShortestPathTree(side));
  const tables = sides.map(() => shared(Float64Array, count * map.nodeCount));
  const finest =
    map.kind === 'grid'
      ? map.minCost
      : map.weight.reduce((least, weight) => (weight > 0 && weight < least ? weight : least), Infinity);

  const fill = (tree: ShortestPathTree, table: Float64Array, landmark: number, source: number, quantum = 0): void => {
    tree.reset(source, quantum);
    const surface = quantum === 0 ? terrainSurface(map, source) : undefined;
    let furthest = 0;
    for (let node = 0; node < map.nodeCount; node++) {
      const distance = surface ? surface[node] : tree.distanceTo(node);
      table[node * count + landmark] = distance;
      if (distance > furthest && distance < Infinity) furthest = distance;
    }
    // A difference of large distances could be out by more than a cheap arc costs. Sums of a coarser unit are exact.
    const risky = furthest > (spaceOf(map).hasIntegralCosts ? 2 ** 52 : 1e6 * finest);
    if (risky && quantum === 0) fill(tree, table, landmark, source, 2 ** (Math.ceil(Math.log2(furthest)) - 52));
  };

  const gap = eligibleNodes(map, count);
  const furthest = (): number => gap.reduce((best, distance, node) => (distance > gap[best] ? node : best), 0);
  // The first is the furthest from an arbitrary node.
  let source = furthest();
  trees[0].reset(source);
  for (let node = source; node >= 0; node = trees[0].grow()) if (gap[node] > 0) source = node;

  const random = seededRandom(1);
  const eligible = isRandom ? new Int32Array(gap.length).map((_, node) => node).filter((node) => gap[node] > 0) : [];
  for (let landmark = 0; landmark < count; landmark++, source = furthest()) {
    if (eligible.length > 0) source = eligible[random(eligible.length)];
    await context.tick('landmarks', landmark, count);
    for (const [side, tree] of trees.entries()) fill(tree, tables[side], landmark, source);
    for (let node = 0; node < gap.length; node++) gap[node] = Math.min(gap[node], tables[0][node * count + landmark]);
  }
  return { count, from: tables[0], to: tables[sides.length - 1] };
}

function terrainSurface(map: RouteMap, source: number): Float64Array | undefined {
  return map.kind === 'grid' && map.cost && suitsSurfaceSearch(map) ? surfaceFrom(map, [source]) : undefined;
}

/** Infinity for a node that may become a landmark, else -1. */
function eligibleNodes(map: RouteMap, count: number): Float64Array {
  const space = spaceOf(map);
  const component = space.components;
  const size = new Int32Array(map.nodeCount + 1);
  let largest = 0;
  for (let node = 0; node < map.nodeCount; node++)
    if (!space.isWall(node)) largest = Math.max(largest, ++size[component[node]]);
  return Float64Array.from(component, (part) => (size[part] > 0 && size[part] * count >= largest ? Infinity : -1));
}

/** The ALT bound: by the triangle inequality, a route costs at least the difference of its ends' distances. */
export function landmarkEstimate({ count, from, to }: Landmarks, floor: Estimate): Estimate {
  if (from === to)
    return (node, goal) => {
      let bound = floor(node, goal);
      for (let here = node * count, there = goal * count, end = here + count; here < end; here++, there++) {
        const gap = Math.abs(from[there] - from[here]);
        if (gap > bound) bound = gap;
      }
      return bound;
    };
  return (node, goal) => {
    let bound = floor(node, goal);
    for (let here = node * count, there = goal * count, end = here + count; here < end; here++, there++) {
      // A landmark that reaches neither gives NaN, which no comparison takes.
      const beyond = from[there] - from[here];
      const before = to[here] - to[there];
      if (beyond > bound) bound = beyond;
      if (before > bound) bound = before;
    }
    return bound;
  };
}
