// Cohen, Uras, Jahangiri, Arunasalam, Koenig and Kumar, "The FastMap Algorithm for Shortest Path Computations", 2018.

import { gather, IntList, shared, sortedBy } from '../../base/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { isDigraph } from '../../map/map.js';
import { groupBy, type Network, stepCostsOf } from '../../map/network.js';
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
  const steps = isDigraph(map) ? twoWay(map) : networkOf(map);
  // Sums and differences of multiples of this are exact, so no rounding can lift an estimate above a cost.
  const quantum = 2 ** (Math.ceil(Math.log2(stepCostsOf(steps.weight).total + 1e-200)) - 51);
  roundDown(steps.weight, quantum);
  const points = shared(Float64Array, count * nodeCount);
  const rest = new Residual(spaceOf(map), steps);
  for (let axis = 0; axis < count; axis++) {
    await context.tick('axes', axis, count);
    if (axis > 0) rest.mergeFreeSteps();
    rest.copyToNodes(rest.takeAxis(quantum), points.subarray(axis), count);
  }
  return { count, points };
}

/** `quantum` is a power of two. */
function roundDown(values: Float64Array, quantum: number): void {
  for (let i = 0, perUnit = 1 / quantum; i < values.length; i++)
    values[i] = Math.floor(values[i] * perUnit) * quantum || 0;
}

/** What the axes so far leave of each step's cost. Nodes that free steps join are one vertex, as no later axis can part them. */
class Residual {
  /** The open nodes, island by island, and each one's vertex. Vertices are numbered in the order of their first nodes. */
  private readonly nodes: Int32Array;
  private readonly vertexOf: Int32Array;
  private network: Network;
  /** The arrays of the network before, which the next one fills. */
  private spare: Network;
  /** The first vertex of each island, and that from which the next sweep starts there. */
  private readonly firsts: Int32Array;
  private readonly sources: Int32Array;
  /** Room for the distances of two sweeps. */
  private readonly sweeps: Float64Array[];

  constructor(space: Space, steps: Network) {
    const open = space.openNodes(true).sort();
    const islands = open.map(space.islandOf);
    const order = sortedBy(islands, steps.nodeCount + 1);
    const [numberOf, firsts] = [new Int32Array(steps.nodeCount).fill(-1), new IntList()];
    [this.nodes, this.vertexOf] = [gather(open, order), new Int32Array(open.length)];
    for (let i = 0; i < open.length; i++) {
      numberOf[this.nodes[i]] = this.vertexOf[i] = i;
      if (i === 0 || islands[order[i]] !== islands[order[i - 1]]) firsts.push(i);
    }
    const room = { head: new Int32Array(steps.head.length), weight: new Float64Array(steps.head.length) };
    [this.network, this.spare] = [quotient(steps, numberOf, this.nodes, open.length, room), steps];
    [this.firsts, this.sources] = [firsts.view(), firsts.view().slice()];
    this.sweeps = [new Float64Array(open.length), new Float64Array(open.length)];
  }

  /** Each vertex's place along a new axis, valid until the next call. */
  takeAxis(quantum: number): Float64Array {
    const { nodeCount, firstOut, head, weight } = this.network;
    const queue = queueFor(this.network);
    let [along, distances] = this.sweeps.map((room) => room.subarray(0, nodeCount));
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      [along, distances] = [distances, along];
      spread(this.network, this.sources, distances.fill(Infinity), queue);
      this.moveSourcesToFarthest(distances);
    }
    // The paper adds half the distance between the two far nodes, a constant that cancels in every estimate.
    for (let vertex = 0; vertex < nodeCount; vertex++) along[vertex] = (along[vertex] - distances[vertex]) / 2;
    roundDown(along, quantum);
    for (let vertex = 0; vertex < nodeCount; vertex++)
      for (let arc = firstOut[vertex]; arc < firstOut[vertex + 1]; arc++)
        weight[arc] -= Math.abs(along[vertex] - along[head[arc]]);
    return along;
  }

  /** Node n gets its vertex's value at `to[n * step]`. */
  copyToNodes(values: Float64Array, to: Float64Array, step: number): void {
    const { nodes, vertexOf } = this;
    for (let i = 0; i < nodes.length; i++) to[nodes[i] * step] = values[vertexOf[i]];
  }

  mergeFreeSteps(): void {
    const { nodeCount, firstOut, head, weight } = this.network;
    const [numberOf, members] = [new Int32Array(nodeCount).fill(-1), new Int32Array(nodeCount)];
    let count = 0;
    for (let root = 0, at = 0, listed = 0; root < nodeCount; root++) {
      if (numberOf[root] >= 0) continue;
      numberOf[root] = count;
      for (members[listed++] = root; at < listed; at++) {
        for (let arc = firstOut[members[at]], end = firstOut[members[at] + 1]; arc < end; arc++) {
          if (weight[arc] !== 0 || numberOf[head[arc]] >= 0) continue;
          numberOf[head[arc]] = count;
          members[listed++] = head[arc];
        }
      }
      count++;
    }
    [this.network, this.spare] = [quotient(this.network, numberOf, members, count, this.spare), this.network];
    for (const vertices of [this.vertexOf, this.firsts, this.sources])
      for (let i = 0; i < vertices.length; i++) vertices[i] = numberOf[vertices[i]];
  }

  private moveSourcesToFarthest(distances: Float64Array): void {
    const { firsts, sources } = this;
    for (let island = 0; island < firsts.length; island++) {
      let farthest = firsts[island];
      for (let vertex = farthest, end = firsts[island + 1] ?? distances.length; vertex < end; vertex++)
        if (distances[vertex] > distances[farthest]) farthest = vertex;
      sources[island] = farthest;
    }
  }
}

/** Nodes of one number become one, and keep the cheapest of parallel arcs. `members` lists them by that number. */
function quotient(
  { firstOut, head, weight }: Network,
  numberOf: Int32Array,
  members: Int32Array,
  nodeCount: number,
  { head: heads, weight: weights }: Pick<Network, 'head' | 'weight'>,
): Network {
  const [first, arcTo] = [new Int32Array(nodeCount + 1), new Int32Array(nodeCount).fill(-1)];

  let used = 0;
  for (let i = 0; i < members.length; i++) {
    const own = numberOf[members[i]];
    for (let arc = firstOut[members[i]], end = firstOut[members[i] + 1]; arc < end; arc++) {
      const other = numberOf[head[arc]];
      if (other === own) continue;
      if (arcTo[other] < first[own]) {
        arcTo[other] = used;
        heads[used] = other;
        weights[used++] = weight[arc];
      } else if (weight[arc] < weights[arcTo[other]]) weights[arcTo[other]] = weight[arc];
    }
    first[own + 1] = used;
  }
  return { nodeCount, firstOut: first, head: heads.subarray(0, used), weight: weights.subarray(0, used) };
}

/** Dijkstra's algorithm. */
function spread(
  { firstOut, head, weight }: Network,
  sources: Int32Array,
  distances: Float64Array,
  queue: BucketQueue,
): void {
  const isSettled = new Uint8Array(distances.length);
  queue.clear();
  for (const source of sources) {
    distances[source] = 0;
    queue.push(source, 0);
  }
  while (queue.size > 0) {
    const node = queue.pop();
    if (isSettled[node] === 1) continue;
    isSettled[node] = 1;
    const distance = distances[node];
    for (let arc = firstOut[node], end = firstOut[node + 1]; arc < end; arc++) {
      const next = head[arc];
      const offer = distance + weight[arc];
      if (offer >= distances[next]) continue;
      distances[next] = offer;
      queue.push(next, offer);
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
