// Dijkstra, "A Note on Two Problems in Connexion with Graphs", 1959.

import { UNSET_DOUBLE } from '../base/double.js';
import type { RouteMap, Searchable } from '../map/map.js';
import { Seeds } from '../map/seeds.js';
import { type Successors, treeArcsOf } from '../map/successors.js';
import { type BucketQueue, queueFor } from './bucket-queue.js';
import { costBetween, type Search } from './search.js';

// A node's words, after the two of its distance.
const STAMP = 2;
const PARENT = 3;
/** How many nodes were settled before it, or -1 while it is open. */
const RANK = 4;
const GENERATED = 5;
const WORDS = 6;
export const TREE_BYTES_PER_NODE = 4 * WORDS;

/** Dijkstra's algorithm from some seeds, which grows only as far as it is asked to and can then go on. */
export class ShortestPathTree {
  /** The sources of the present tree. */
  readonly sources = new Seeds();
  settled = 0;
  generated = 0;
  private readonly arcs: Successors;
  private readonly open: BucketQueue;
  private readonly distances: Float64Array;
  private readonly words: Int32Array;
  private stamp = 0;
  private quantum = 0;
  /** The distance of the last node that was settled. */
  radius = UNSET_DOUBLE;

  constructor(map: Searchable) {
    this.arcs = treeArcsOf(map);
    this.open = queueFor(map);
    this.words = new Int32Array(WORDS * map.nodeCount);
    this.distances = new Float64Array(this.words.buffer);
  }

  /** Starts a new tree. With a `quantum`, each weight is rounded down to a multiple of it. */
  reset(source: number | Seeds, quantum = 0): void {
    if (++this.stamp === 2 ** 31) {
      this.words.fill(0);
      this.stamp = 1;
    }
    if (typeof source === 'number') this.sources.only(source);
    else this.sources.copy(source);
    const { count, nodes, offsets } = this.sources;
    this.quantum = quantum;
    this.settled = this.radius = 0;
    this.generated = count;
    this.open.clear();
    for (let i = 0; i < count; i++) {
      this.distances[(WORDS / 2) * nodes[i]] = offsets[i];
      this.words[WORDS * nodes[i] + STAMP] = this.stamp;
      this.words[WORDS * nodes[i] + PARENT] = nodes[i];
      this.words[WORDS * nodes[i] + RANK] = -1;
      this.open.push(nodes[i], offsets[i]);
    }
  }

  /** Settles the next nearest node and returns it, or -1 if none is left. */
  grow(): number {
    const { arcs, open, distances, words, stamp, quantum } = this;
    while (open.size > 0) {
      const node = open.pop();
      if (words[WORDS * node + RANK] >= 0) continue;
      words[WORDS * node + RANK] = this.settled++;
      words[WORDS * node + GENERATED] = this.generated;
      const distance = distances[(WORDS / 2) * node];
      this.radius = distance;
      for (let arc = arcs.open(node, words[WORDS * node + PARENT]), end = arcs.end; arc < end; arc++) {
        const next = arcs.head[arc];
        const offer = distance + (quantum > 0 ? Math.floor(arcs.weight[arc] / quantum) * quantum : arcs.weight[arc]);
        if (words[WORDS * next + STAMP] === stamp && offer >= distances[(WORDS / 2) * next]) continue;
        distances[(WORDS / 2) * next] = offer;
        words[WORDS * next + STAMP] = stamp;
        words[WORDS * next + PARENT] = node;
        words[WORDS * next + RANK] = -1;
        open.push(next, offer);
        this.generated++;
      }
      return node;
    }
    return -1;
  }

  /** Grows until `node` is settled. Infinity if it never is. */
  distanceTo(node: number): number {
    const { words } = this;
    while (words[WORDS * node + STAMP] !== this.stamp || words[WORDS * node + RANK] < 0) {
      if (this.grow() < 0) return Infinity;
    }
    return this.distances[(WORDS / 2) * node];
  }

  /**
   * Which of `ends` is nearest with its offset, the first of equals, or -1 if the tree reaches none. It grows no further
   * than that needs, so a seed that is out of reach costs nothing.
   */
  nearestOf(ends: Seeds): number {
    const { count, nodes, offsets } = ends;
    if (count === 1) return this.distanceTo(nodes[0]) < Infinity ? 0 : -1;
    for (;;) {
      let [nearest, best, leastOpen] = [-1, Infinity, Infinity];
      for (let i = 0; i < count; i++) {
        if (!this.isSettled(nodes[i])) leastOpen = Math.min(leastOpen, offsets[i]);
        else if (this.distanceTo(nodes[i]) + offsets[i] < best)
          [nearest, best] = [i, this.distanceTo(nodes[i]) + offsets[i]];
      }
      let node = -1;
      while (leastOpen < Infinity && this.radius + leastOpen <= best) {
        node = this.grow();
        if (node < 0 || ends.indexOf(node) >= 0) break;
      }
      if (node < 0 || ends.indexOf(node) < 0) return nearest;
    }
  }

  isSettled(node: number): boolean {
    return this.words[WORDS * node + STAMP] === this.stamp && this.words[WORDS * node + RANK] >= 0;
  }

  /** Only for a settled node: the counters of a search that had stopped there. */
  workUpTo(node: number): { expanded: number; generated: number } {
    return { expanded: this.words[WORDS * node + RANK], generated: this.words[WORDS * node + GENERATED] };
  }

  /** A seed that nothing improved is its own parent. */
  parentOf(node: number): number {
    return this.words[WORDS * node + PARENT];
  }
}

/** Consecutive queries from one start share a tree. Each reports the counters that it would have had alone. */
export function treeSearch(map: RouteMap, needsPath: boolean): Search {
  const tree = new ShortestPathTree(map);
  return (start, goal, outcome) => {
    if (!tree.sources.equals(start)) tree.reset(start);
    const seed = tree.nearestOf(goal);
    let last = goal.nodes[seed];
    Object.assign(outcome, seed < 0 ? { expanded: tree.settled, generated: tree.generated } : tree.workUpTo(last));
    if (seed < 0) return;
    outcome.cost = tree.distanceTo(last) + goal.offsets[seed];
    if (!needsPath) return;
    for (; tree.parentOf(last) !== last; last = tree.parentOf(last)) outcome.path.push(last);
    outcome.path.push(last);
    outcome.cost = costBetween(map, start, outcome.path.view().reverse(), goal);
  };
}
