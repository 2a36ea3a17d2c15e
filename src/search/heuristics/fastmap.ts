// Cohen, Uras, Jahangiri, Arunasalam, Koenig and Kumar, "The FastMap Algorithm for Shortest Path Computations", 2018.

import { IntList, shared } from '../../base/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { isDigraph } from '../../map/map.js';
import { groupBy, type Network } from '../../map/network.js';
import type { Space } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import { networkOf } from '../../map/successors.js';
import { type BucketQueue, queueFor } from '../bucket-queue.js';
import { type BuildContext, checkFits } from '../build-context.js';
import type { Estimate } from '../search.js';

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
  const network = isDigraph(map) ? twoWay(map) : networkOf(map);
  const { firstOut, head, weight } = network;
  // Sums and differences of multiples of this are exact, so no rounding can lift an estimate above a cost.
  const quantum = 2 ** (Math.ceil(Math.log2(weight.reduce((sum, cost) => sum + cost, 1e-200))) - 51);
  for (let arc = 0; arc < weight.length; arc++) weight[arc] = Math.floor(weight[arc] / quantum) * quantum;
  const points = shared(Float64Array, count * nodeCount);
  const open = spaceOf(map).openNodes(true).sort();
  const islands = groupBy(open.map(spaceOf(map).islandOf), nodeCount + 1).members.map((place) => open[place]);
  let [distances, before] = [new Float64Array(nodeCount), new Float64Array(nodeCount)];
  for (let axis = 0; axis < count; axis++) {
    await context.tick('axes', axis, count);
    const queue = queueFor(network);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      [before, distances] = [distances, before];
      for (let i = 0; i < open.length; i++) distances[open[i]] = Infinity;
      spread(network, farthestOfEachIsland(spaceOf(map), islands, before), distances, queue);
    }
    // The paper adds half the distance between the two far nodes, a constant that cancels in every estimate.
    const along = before;
    for (let i = 0; i < open.length; i++)
      along[open[i]] = Math.floor((before[open[i]] - distances[open[i]]) / 2 / quantum) * quantum || 0;
    for (let i = 0; i < open.length; i++) {
      const node = open[i];
      points[node * count + axis] = along[node];
      for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++)
        weight[arc] -= Math.abs(along[node] - along[head[arc]]);
    }
  }
  return { count, points };
}

/** `nodes` are the open ones, island by island. */
function farthestOfEachIsland(space: Space, nodes: Int32Array, distances: Float64Array): number[] {
  const farthest: number[] = [];
  for (let i = 0, island = 0; i < nodes.length; i++) {
    const own = space.islandOf(nodes[i]);
    if (own !== island) farthest.push(nodes[i]);
    else if (distances[nodes[i]] > distances[farthest[farthest.length - 1]]) farthest[farthest.length - 1] = nodes[i];
    island = own;
  }
  return farthest;
}

/** Dijkstra's algorithm. Earlier axes leave many steps free, and a node that is reached by one skips the queue. */
function spread(
  { firstOut, head, weight }: Network,
  sources: number[],
  distances: Float64Array,
  queue: BucketQueue,
): void {
  const isSettled = new Uint8Array(distances.length);
  const next = new IntList();
  queue.clear();
  for (const source of sources) {
    distances[source] = 0;
    next.push(source);
  }
  while (next.length > 0 || queue.size > 0) {
    const node = next.length > 0 ? next.items[--next.length] : queue.pop();
    if (isSettled[node] === 1) continue;
    isSettled[node] = 1;
    for (let arc = firstOut[node], end = firstOut[node + 1]; arc < end; arc++) {
      const offer = distances[node] + weight[arc];
      if (offer >= distances[head[arc]]) continue;
      distances[head[arc]] = offer;
      if (weight[arc] === 0) next.push(head[arc]);
      else queue.push(head[arc], offer);
    }
  }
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
