// Strasser and Zeitz, "A Fast and Tight Heuristic for A* in Road Networks", 2021, known as CH-Potentials.
import { IntList } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import { groupBy } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import { type Links, linksOf } from '../../map/roads/links.js';
import type { Seeds } from '../../map/seeds.js';
import { AncestorSearch } from './ancestor-search.js';
import type { CustomizableHierarchy } from './customization.js';

/** The distance from any vertex to one goal under a hierarchy's own weights. Each is found when first asked for. */
class Potentials {
  private readonly backward: AncestorSearch;
  /** -1 where it is not known yet. The ancestors of a known vertex are known. */
  private readonly distance: Float64Array;
  private readonly known = new IntList();

  constructor(private readonly hierarchy: CustomizableHierarchy) {
    this.backward = new AncestorSearch(hierarchy, hierarchy.weight.subarray(hierarchy.head.length));
    this.distance = new Float64Array(hierarchy.vertexOf.length).fill(-1);
  }

  setGoal(goal: Seeds): void {
    for (let i = 0; i < this.known.length; i++) this.distance[this.known.items[i]] = -1;
    this.known.length = 0;
    this.backward.search(goal);
  }

  /** A route either goes down at once, or takes an arc up and goes on from there. */
  at(wanted: number): number {
    const { distance, known } = this;
    const { firstOut, head, weight } = this.hierarchy;
    const from = known.length;
    for (let vertex = wanted; distance[vertex] < 0; vertex = head[firstOut[vertex]]) {
      known.push(vertex);
      if (firstOut[vertex] === firstOut[vertex + 1]) break;
    }
    for (let i = known.length - 1; i >= from; i--) {
      const vertex = known.items[i];
      let least = this.backward.distance[vertex];
      for (let arc = firstOut[vertex], end = firstOut[vertex + 1]; arc < end; arc++)
        if (weight[arc] + distance[head[arc]] < least) least = weight[arc] + distance[head[arc]];
      distance[vertex] = least;
    }
    return distance[wanted];
  }
}

/** A* under costs of which none is below the hierarchy's. It leaves the old route only to get round what has changed. */
export class PotentialSearch {
  /** By the last search. */
  expanded = 0;
  private readonly potentials: Potentials;
  private readonly links: Links;
  private readonly byTail: ReturnType<typeof groupBy>;
  private readonly g: Float64Array;
  private readonly reached = new IntList();
  private readonly open = new MinHeap();

  /** `costs` is by row, and may change between searches. */
  constructor(
    graph: Graph,
    private readonly hierarchy: CustomizableHierarchy,
    private readonly costs: Float64Array,
  ) {
    this.potentials = new Potentials(hierarchy);
    this.links = linksOf(graph);
    this.byTail = groupBy(this.links.tail, graph.nodeCount);
    this.g = new Float64Array(graph.nodeCount).fill(Infinity);
  }

  /** Undefined if that takes more than `maxExpansions`. */
  costBetween(from: Seeds, to: Seeds, maxExpansions: number): number | undefined {
    const { g, open, reached, potentials, costs } = this;
    const { head, row, extra } = this.links;
    const { first, members } = this.byTail;
    for (let i = 0; i < reached.length; i++) g[reached.items[i]] = Infinity;
    reached.length = 0;
    open.clear();
    potentials.setGoal(to);
    for (let i = 0; i < from.count; i++) this.offer(from.nodes[i], from.offsets[i]);
    let best = Infinity;
    for (this.expanded = 0; open.size > 0 && open.minKey() < best; this.expanded++) {
      if (this.expanded > maxExpansions) return undefined;
      // A node that was offered twice is expanded twice, to no effect.
      const node = open.pop();
      best = Math.min(best, g[node] + to.offsetOf(node));
      for (let i = first[node]; i < first[node + 1]; i++) {
        const link = members[i];
        this.offer(head[link], g[node] + (costs[row[link]] + (extra ? extra[link] : 0)));
      }
    }
    return best;
  }

  private offer(node: number, cost: number): void {
    if (cost >= this.g[node]) return;
    if (this.g[node] === Infinity) this.reached.push(node);
    this.g[node] = cost;
    const estimate = this.potentials.at(this.hierarchy.vertexOf[node]);
    if (estimate < Infinity) this.open.push(node, cost + estimate);
  }
}
