// Hub labels for the corners of an any-angle map, whose visibility graph is too dense to contract. Akiba, Iwata and Yoshida,
// "Fast Exact Shortest-Path Distance Queries on Large Networks by Pruned Landmark Labeling", 2013. The order comes from sampled
// trees: Delling, Goldberg, Pajor and Werneck, "Robust Distance Queries on Massive Networks", 2014.

import { bytesIn, FloatList, IntList, shared } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import { spread } from '../../base/random.js';
import { SparseValues } from '../../base/sparse-values.js';
import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import type { Network } from '../../map/network.js';
import { groupBy } from '../../map/network.js';
import type { BuildContext } from '../build-context.js';
import { checkFits, OverBudget } from '../build-context.js';
import { withoutShortcuts } from '../ch/hierarchy.js';
import type { SearchGraph } from '../ch/search-graph.js';
import { ROUNDING } from '../search.js';
import type { Labels } from './label-list.js';
import type { HubLabels } from './labeller.js';

/** A round's sampled trees have so many nodes for each corner, and it ranks this share of as many corners as are ranked already. */
const [SAMPLED, GROWTH] = [6, 0.5];
const MOST_TREES = 4096;
const ENTRY_BYTES = 16;

/** Throws `OverBudget` once it has looked at more arcs and entries than the context allows. */
export async function labelCorners(map: AnyAngle, graph: SearchGraph, context: BuildContext): Promise<HubLabels> {
  const { nodeCount } = graph.network;
  const search = new PrunedSearch(map, graph.network);
  const { rankOf } = search;
  for (let ranked = 0, sampled = 0, entries = 0; ranked < nodeCount; ) {
    const left = rankOf.map((_, node) => node).filter((node) => rankOf[node] < 0);
    const trees = new SampledTrees(nodeCount);
    for (let count = 0; count < Math.min(left.length, MOST_TREES) && trees.size < SAMPLED * nodeCount; count++) {
      trees.add(search.run(left[spread(sampled++, left.length)]));
      await context.tick('corners labelled', ranked, nodeCount);
    }
    for (const hub of trees.best(left, Math.ceil(2 + GROWTH * ranked))) {
      entries += search.run(hub).addHub(ranked++);
      if (search.work > context.workBudget) throw new OverBudget();
      checkFits(context, bytesIn(graph.network) + 2 * ENTRY_BYTES * entries);
      await context.tick('corners labelled', ranked, nodeCount);
    }
  }
  const labels = search.labelsByRank();
  return { hierarchy: withoutShortcuts(map, graph, rankOf), forward: labels, backward: labels, showsRoutes: true };
}

/** Dijkstra's algorithm over taut routes, which stops wherever the labels so far give as short a way. */
class PrunedSearch {
  /** The nodes that it kept, nearest first, and each one's parent by its place in that list. */
  readonly kept = new IntList();
  readonly parents = new IntList();
  /** -1 for a node that is no hub yet. No search passes one that is. */
  readonly rankOf: Int32Array;
  work = 0;
  /** By node: the rank of each hub and the distance to it, in turn. */
  private readonly labels: FloatList[];
  /** For each entry of those as it was added: its node, and the next node toward its hub. */
  private readonly steps = new IntList();
  private readonly reached: SparseValues;
  private readonly from: Int32Array;
  /** By rank, the root's distance to each of its hubs. */
  private readonly known: Float64Array;
  private readonly open = new MinHeap();

  constructor(
    private readonly map: AnyAngle,
    private readonly network: Network,
  ) {
    const { nodeCount } = network;
    this.labels = Array.from({ length: nodeCount }, () => new FloatList());
    this.reached = new SparseValues(nodeCount);
    this.rankOf = new Int32Array(nodeCount).fill(-1);
    this.from = new Int32Array(nodeCount);
    this.known = new Float64Array(nodeCount).fill(Infinity);
  }

  run(root: number): this {
    const { reached, open, kept, parents, known, from } = this;
    const own = this.labels[root];
    for (let at = 0; at < own.length; at += 2) known[own.items[at]] = own.items[at + 1];
    reached.clear();
    reached.set(root, 0);
    from[root] = -1;
    kept.length = parents.length = 0;
    for (open.push(root, 0); open.size > 0; ) {
      const key = open.minKey();
      const node = open.pop();
      if (key > reached.values[node] || this.rankOf[node] >= 0 || this.isCovered(node)) continue;
      parents.push(from[node]);
      kept.push(node);
      this.relax(node);
    }
    for (let at = 0; at < own.length; at += 2) known[own.items[at]] = Infinity;
    return this;
  }

  /** Gives the nodes that were kept the last root as a hub, and returns how many they are. */
  addHub(rank: number): number {
    const { kept, parents, steps } = this;
    this.rankOf[kept.items[0]] = rank;
    for (let i = 0; i < kept.length; i++) {
      const node = kept.items[i];
      this.labels[node].push(rank);
      this.labels[node].push(this.reached.values[node]);
      steps.push(node);
      steps.push(kept.items[Math.max(0, parents.items[i])]);
    }
    return kept.length;
  }

  labelsByRank(): Labels {
    const { rankOf } = this;
    const first = shared(Int32Array, rankOf.length + 1);
    for (const [node, { length }] of this.labels.entries()) first[rankOf[node] + 1] = length / 2;
    for (let rank = 0; rank < rankOf.length; rank++) first[rank + 1] += first[rank];
    const [hub, distance] = [shared(Int32Array, first[rankOf.length]), shared(Float64Array, first[rankOf.length])];
    for (const [node, { items, length }] of this.labels.entries()) {
      for (let at = 0, entry = first[rankOf[node]]; at < length; at += 2, entry++) {
        hub[entry] = items[at];
        distance[entry] = items[at + 1];
      }
    }
    const [next, entries, steps] = [shared(Int32Array, hub.length), first.slice(), this.steps.view()];
    for (let at = 0; at < steps.length; at += 2) next[entries[rankOf[steps[at]]]++] = rankOf[steps[at + 1]];
    return { first, hub, distance, next };
  }

  private isCovered(node: number): boolean {
    const { known } = this;
    const { items, length } = this.labels[node];
    const bound = this.reached.values[node] * (1 + ROUNDING);
    let at = length - 2;
    while (at >= 0 && known[items[at] | 0] + items[at + 1] > bound) at -= 2;
    this.work += (length - at) >> 1;
    return at >= 0;
  }

  private relax(node: number): void {
    const { reached, open, kept } = this;
    const { firstOut, head, weight } = this.network;
    const { corners } = this.map;
    const distance = reached.values;
    const parent = this.from[node] < 0 ? node : kept.items[this.from[node]];
    const [x, y, wallX, wallY] = [
      corners[4 * node],
      corners[4 * node + 1],
      corners[4 * node + 2],
      corners[4 * node + 3],
    ];
    const inX = x - corners[4 * parent];
    const inY = y - corners[4 * parent + 1];
    // The side of the route that the wall is on, or 0 at the root.
    const side = Math.sign(inX * wallY - inY * wallX);
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const next = head[arc];
      const offer = distance[node] + weight[arc];
      if (offer >= distance[next]) continue;
      const outX = corners[4 * next] - x;
      const outY = corners[4 * next + 1] - y;
      if (side * (inX * outY - inY * outX) < 0 || side * (outX * wallY - outY * wallX) < 0) continue;
      reached.set(next, offer);
      this.from[next] = kept.length - 1;
      open.push(next, offer);
    }
    this.work += 32 + firstOut[node + 1] - firstOut[node];
  }
}

/** Routes that have no hub yet, as trees. The best hub is the node that lies on most of them. */
class SampledTrees {
  /** An *item* is a node in one tree. A parent comes before its children. */
  private readonly nodes = new IntList();
  private readonly parents = new IntList();

  constructor(private readonly nodeCount: number) {}

  get size(): number {
    return this.nodes.length;
  }

  add({ kept, parents }: PrunedSearch): void {
    const base = this.size;
    for (let i = 0; i < kept.length; i++) {
      this.nodes.push(kept.items[i]);
      this.parents.push(parents.items[i] < 0 ? -1 : base + parents.items[i]);
    }
  }

  /** So many of the `candidates`, each the best once the routes through those before it are left out. */
  best(candidates: Int32Array, count: number): number[] {
    const [nodes, parents] = [this.nodes.view(), this.parents.view()];
    const below = new Int32Array(nodes.length).fill(1);
    for (let item = nodes.length - 1; item >= 0; item--) if (parents[item] >= 0) below[parents[item]] += below[item];
    const { first, members } = groupBy(nodes, this.nodeCount);
    const isCut = (item: number): boolean => {
      let above = item;
      while (above >= 0 && below[above] > 0) above = parents[above];
      return above >= 0;
    };
    // A root lies on all the routes of its tree only because it was sampled.
    const scoreOf = (node: number): number => {
      let score = 0;
      for (let at = first[node]; at < first[node + 1]; at++)
        if (parents[members[at]] >= 0 && !isCut(members[at])) score += below[members[at]];
      return score;
    };
    const [queue, chosen] = [new MinHeap(), [] as number[]];
    for (const node of candidates) queue.push(node, -scoreOf(node));
    while (chosen.length < count && queue.size > 0) {
      const node = queue.pop();
      const score = scoreOf(node);
      if (queue.size > 0 && score < -queue.minKey()) queue.push(node, -score);
      else {
        chosen.push(node);
        for (const item of members.subarray(first[node], first[node + 1]).filter((own) => !isCut(own)))
          for (let above = item, cut = below[item]; above >= 0; above = parents[above]) below[above] -= cut;
      }
    }
    return chosen;
  }
}
