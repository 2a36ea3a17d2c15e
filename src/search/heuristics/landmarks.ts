// ALT: Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005.

import { IntList, lastAtMost, shared } from '../../base/arrays.js';
import { seededRandom } from '../../base/random.js';
import type { RouteMap } from '../../map/map.js';
import { isDigraph } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { type BuildContext, checkFits } from '../build-context.js';
import { SurfaceSearch, suitsBuckets } from '../grid/surface.js';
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
  const open = spaceOf(map).openNodes(true).sort();
  const tables = sides.map(() => shared(Float64Array, count * map.nodeCount));
  const finest = isDigraph(map)
    ? map.weight.reduce((least, weight) => (weight > 0 && weight < least ? weight : least), Infinity)
    : spaceOf(map).stepCosts().least;

  const surfaces = suitsBuckets(map) ? new SurfaceSearch(map) : undefined;
  const fill = (tree: ShortestPathTree, table: Float64Array, landmark: number, source: number, quantum = 0): void => {
    const surface = quantum === 0 ? surfaces?.run([source]) : undefined;
    if (!surface) tree.reset(source, quantum);
    let furthest = 0;
    for (let i = 0; i < open.length; i++) {
      const node = open[i];
      const distance = surface ? surface.take(node) : tree.distanceTo(node);
      table[node * count + landmark] = distance;
      if (distance > furthest && distance < Infinity) furthest = distance;
    }
    // A difference of large distances could be out by more than a cheap arc costs. Sums of a coarser unit are exact.
    const risky = furthest > (spaceOf(map).hasIntegralCosts ? 2 ** 52 : 1e6 * finest);
    if (risky && quantum === 0) fill(tree, table, landmark, source, 2 ** (Math.ceil(Math.log2(furthest)) - 52));
  };

  const eligible = eligibleNodes(map, open, count);
  /** For each of those, how far it is from the landmarks so far. */
  const gaps = new Float64Array(eligible.length).fill(Infinity);
  // The first is the furthest from an arbitrary node.
  let source = furthestFromFirst(trees[0], eligible);

  const random = seededRandom(1);
  for (let landmark = 0; landmark < count && eligible.length > 0; landmark++) {
    if (isRandom) source = eligible[random(eligible.length)];
    await context.tick('landmarks', landmark, count);
    for (const [side, tree] of trees.entries()) fill(tree, tables[side], landmark, source);
    source = eligible[narrow(gaps, eligible, tables[0].subarray(landmark), count)];
  }
  return { count, from: tables[0], to: tables[sides.length - 1] };
}

function furthestFromFirst(tree: ShortestPathTree, nodes: Int32Array): number {
  const settled = new IntList();
  tree.reset(nodes[0] ?? 0);
  for (let node = tree.grow(); node >= 0; node = tree.grow()) settled.push(node);
  return settled.view().findLast((node) => nodes[lastAtMost(nodes, node)] === node) ?? 0;
}

/** Lowers each node's gap to its distance from a new landmark, at `distances[node * step]`. Returns the place of the widest. */
function narrow(gaps: Float64Array, nodes: Int32Array, distances: Float64Array, step: number): number {
  let widest = 0;
  for (let i = 0; i < gaps.length; i++) {
    if (distances[nodes[i] * step] < gaps[i]) gaps[i] = distances[nodes[i] * step];
    if (gaps[i] > gaps[widest]) widest = i;
  }
  return widest;
}

/** The `open` nodes that may become a landmark. */
function eligibleNodes(map: RouteMap, open: Int32Array, count: number): Int32Array {
  const { components } = spaceOf(map);
  const size = new Int32Array(map.nodeCount + 1);
  let largest = 0;
  for (let i = 0; i < open.length; i++) largest = Math.max(largest, ++size[components[open[i]]]);
  const eligible = new IntList();
  for (let i = 0; i < open.length; i++) if (size[components[open[i]]] * count >= largest) eligible.push(open[i]);
  return eligible.view();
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
