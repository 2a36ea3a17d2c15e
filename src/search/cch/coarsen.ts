// The graph that nested dissection cuts: the junctions, with trees and chains merged into their neighbours.

import type { Tick } from '../../base/progress.js';
import { edgesOf, type Graph } from '../../map/roads/graph.js';

/** A graph without directions. The edges at v are `first[v]` up to `first[v + 1]`, and each is stored at both ends. */
export interface CutGraph {
  first: Int32Array;
  head: Int32Array;
  /** How many of the map's streets an edge stands for. */
  capacity: Int32Array;
}

/** A binary tree over the junctions, which are its first nodes. A parent has a higher number than its children. */
export class JunctionTree {
  readonly parent: Int32Array;
  count: number;

  /** `junctionOf` gives the junction of each of the graph's states. */
  constructor(
    readonly junctionOf: Int32Array,
    junctionCount: number,
  ) {
    this.parent = new Int32Array(2 * junctionCount - 1).fill(-1);
    this.count = junctionCount;
  }

  join(one: number, other: number): number {
    this.parent[one] = this.parent[other] = this.count;
    return this.count++;
  }
}

/** A cluster of more junctions than this could keep a cut from being even. */
const LARGEST_CLUSTER = 256;
/** Rounds go on while they merge at least this share of the clusters. */
const LEAST_MERGED = 0.04;

/** Returns the clusters' graph, and each cluster's node in the tree. */
export async function coarsen(
  map: Graph,
  tick: Tick,
): Promise<{ graph: CutGraph; tree: JunctionTree; nodeOf: Int32Array }> {
  const { tree, streets } = junctionsOf(map);
  const total = tree.count;
  const nodeOf = new Int32Array(total).map((_, junction) => junction);
  const size = new Int32Array(total).fill(1);
  let graph = merged(streets, new Int32Array(total).fill(-1));
  graph.capacity.fill(1);

  for (let before = Infinity, count = total; count < (1 - LEAST_MERGED) * before; count = graph.first.length - 1) {
    await tick('junctions merged', total - count, NaN);
    const partner = match(graph, size);
    for (let cluster = 0, kept = 0; cluster < count; cluster++) {
      const other = partner[cluster];
      if (other >= 0 && other < cluster) continue;
      nodeOf[kept] = other < 0 ? nodeOf[cluster] : tree.join(nodeOf[cluster], nodeOf[other]);
      size[kept++] = size[cluster] + (other < 0 ? 0 : size[other]);
    }
    [graph, before] = [merged(graph, partner), count];
  }
  return { graph, tree, nodeOf };
}

/** The streets may be parallel. Those of a hub are left out, since one node of a separator stands for them all. */
function junctionsOf(map: Graph): { tree: JunctionTree; streets: CutGraph } {
  const { nodeCount, turns } = map;
  const junctionOf = new Int32Array(nodeCount);
  let count = 0;
  for (let state = 0; state < nodeCount; state++)
    if (!turns || turns.original[state] === state) junctionOf[state] = count++;
  for (let state = 0; turns && state < nodeCount; state++) junctionOf[state] = junctionOf[turns.original[state]];

  // Only some jobs keep the table of a graph without turns, and all must get the same order.
  const { tail, head } = edgesOf(turns ? map : { ...map, edges: undefined });
  const first = new Int32Array(count + 1);
  for (const ends of [tail, head]) for (let row = 0; row < ends.length; row++) first[junctionOf[ends[row]] + 1]++;
  for (let junction = 0; junction < count; junction++) first[junction + 1] += first[junction];
  const hubDegree = 64 + 4 * Math.sqrt(count);
  const isHub = (junction: number): boolean => first[junction + 1] - first[junction] > hubDegree;
  const [next, heads] = [first.slice(), new Int32Array(2 * tail.length)];
  for (let row = 0; row < tail.length; row++) {
    const from = junctionOf[tail[row]];
    const to = junctionOf[head[row]];
    // A street that is left out becomes a loop, which `merged` drops.
    const isKept = !isHub(from) && !isHub(to);
    heads[next[from]++] = isKept ? to : from;
    heads[next[to]++] = isKept ? from : to;
  }
  return {
    tree: new JunctionTree(junctionOf, count),
    streets: { first, head: heads, capacity: new Int32Array(heads.length) },
  };
}

/** Pairs each cluster with a neighbour that holds at least half its edges, if one is free. That makes no least cut larger. */
function match({ first, head, capacity }: CutGraph, size: Int32Array): Int32Array {
  const partner = new Int32Array(first.length - 1).fill(-1);
  for (let cluster = 0; cluster < partner.length; cluster++) {
    if (partner[cluster] >= 0) continue;
    let degree = 0;
    let best = -1;
    for (let edge = first[cluster]; edge < first[cluster + 1]; edge++) degree += capacity[edge];
    for (let edge = first[cluster]; edge < first[cluster + 1]; edge++) {
      const other = head[edge];
      if (2 * capacity[edge] >= degree && partner[other] < 0 && (best < 0 || size[other] < size[best])) best = other;
    }
    if (best < 0 || size[cluster] + size[best] > LARGEST_CLUSTER) continue;
    partner[cluster] = best;
    partner[best] = cluster;
  }
  return partner;
}

/** Each pair becomes one vertex, in the place of its first. Parallel edges become one, and loops go. */
function merged({ first, head, capacity }: CutGraph, partner: Int32Array): CutGraph {
  const numberOf = new Int32Array(partner.length);
  let count = 0;
  for (let vertex = 0; vertex < partner.length; vertex++)
    numberOf[vertex] = partner[vertex] >= 0 && partner[vertex] < vertex ? numberOf[partner[vertex]] : count++;

  const starts = new Int32Array(count + 1);
  const [heads, capacities] = [new Int32Array(head.length), new Int32Array(head.length)];
  const edgeTo = new Int32Array(count).fill(-1);
  let used = 0;
  for (let vertex = 0; vertex < partner.length; vertex++) {
    if (partner[vertex] >= 0 && partner[vertex] < vertex) continue;
    const own = numberOf[vertex];
    for (let member = vertex; member >= 0; member = member === vertex ? partner[vertex] : -1) {
      for (let edge = first[member]; edge < first[member + 1]; edge++) {
        const other = numberOf[head[edge]];
        if (other === own) continue;
        if (edgeTo[other] < starts[own]) {
          edgeTo[other] = used;
          heads[used++] = other;
        }
        capacities[edgeTo[other]] += capacity[edge];
      }
    }
    starts[own + 1] = used;
  }
  return { first: starts, head: heads.subarray(0, used), capacity: capacities.subarray(0, used) };
}
