// Cohen, Uras, Jahangiri, Arunasalam, Koenig and Kumar, "The FastMap Algorithm for Shortest Path Computations", 2018.

import { shared } from '../../base/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { groupBy, type Network } from '../../map/network.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { networkOf } from '../../map/successors.js';
import { type BuildContext, checkFits } from '../build-context.js';
import type { Estimate } from '../search.js';
import { ShortestPathTree } from '../tree.js';

/** Each node as a point, at `[node * count + axis]`, such that no step is longer in Manhattan distance than it costs. */
export interface Embedding {
  count: number;
  points: Float64Array;
}

/** How often the search for two far nodes goes back and forth. */
const SWEEPS = 3;

/**
 * Each axis runs between two far nodes of every island. What it accounts for of a step's cost is taken off, and the next
 * axis embeds the rest. A step counts as two-way at the lower of its costs, so this holds on directed maps too.
 */
export async function embed(map: RouteMap, count: number, context: BuildContext): Promise<Embedding> {
  const { nodeCount } = map;
  checkFits(context, 8 * count * nodeCount);
  const network = map.kind === 'grid' ? networkOf(map) : twoWay(map);
  const { firstOut, head, weight } = network;
  // Sums and differences of multiples of this are exact, so no rounding can lift an estimate above a cost.
  const quantum = 2 ** (Math.ceil(Math.log2(weight.reduce((sum, cost) => sum + cost, 1e-200))) - 51);
  for (let arc = 0; arc < weight.length; arc++) weight[arc] = Math.floor(weight[arc] / quantum) * quantum;
  const points = shared(Float64Array, count * nodeCount);
  let distances: Float64Array = new Float64Array(nodeCount);
  for (let axis = 0; axis < count; axis++) {
    await context.tick('axes', axis, count);
    const tree = new ShortestPathTree(network);
    let before = distances;
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      before = distances;
      tree.reset(farthestOfEachIsland(map, before));
      distances = before.map((_, node) => tree.distanceTo(node));
    }
    // The paper adds half the distance between the two far nodes, a constant that cancels in every estimate.
    const along = distances.map((distance, node) => Math.floor((before[node] - distance) / 2 / quantum) * quantum || 0);
    for (let node = 0; node < nodeCount; node++) {
      points[node * count + axis] = along[node];
      for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++)
        weight[arc] -= Math.abs(along[node] - along[head[arc]]);
    }
  }
  return { count, points };
}

function farthestOfEachIsland(map: RouteMap, distances: Float64Array): Seeds {
  const farthest = new Map<number, number>();
  for (let node = 0; node < map.nodeCount; node++) {
    const island = spaceOf(map).islandOf(node);
    if (island > 0 && !(distances[node] <= distances[farthest.get(island) ?? -1])) farthest.set(island, node);
  }
  const seeds = new Seeds();
  for (const node of farthest.values()) seeds.add(node, 0);
  return seeds;
}

/** Every arc and one back for it. Parallel ones do no harm here. */
function twoWay({ nodeCount, firstOut, head, weight }: Network): Network {
  const tails = new Int32Array(2 * head.length);
  for (let node = 0; node < nodeCount; node++) tails.fill(node, firstOut[node], firstOut[node + 1]);
  tails.set(head, head.length);
  const { first, members } = groupBy(tails, nodeCount);
  return {
    nodeCount,
    firstOut: first,
    head: members.map((arc) => tails[(arc + head.length) % tails.length]),
    weight: Float64Array.from(members, (arc) => weight[arc % head.length]),
  };
}

export function embeddingEstimate({ count, points }: Embedding, floor: Estimate): Estimate {
  return (node, goal) => {
    let sum = 0;
    for (let axis = 0; axis < count; axis++) sum += Math.abs(points[node * count + axis] - points[goal * count + axis]);
    return Math.max(sum, floor(node, goal));
  };
}
