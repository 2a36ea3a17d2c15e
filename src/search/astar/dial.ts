// Dial, "Algorithm 360: Shortest-Path Forest with Topological Ordering", 1969.

import { shared, withRoom } from '../../base/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { isDigraph } from '../../map/map.js';
import { betweenSingleSeeds, type Outcome, type Search } from '../search.js';

/** A graph with small whole weights, each beside its head so that an arc costs one trip to memory. */
interface PackedArcs {
  firstOut: Int32Array;
  arcs: Int32Array;
  heaviest: number;
}

/** No distance may reach this, and nor may what earlier queries have added to the keys. */
const RANGE = 2 ** 30 - 2 ** 20;
const ENTRY = 3;

/** Undefined unless Dial's buckets suit the map. Heavy arcs would leave long gaps between them. */
export function packArcs(map: RouteMap): PackedArcs | undefined {
  if (!isDigraph(map) || !map.integral) return undefined;
  const { firstOut, head, weight } = map;
  const total = weight.reduce((sum, cost) => sum + cost, 0);
  const heaviest = weight.reduce((most, cost) => Math.max(most, cost), 0);
  if (total >= RANGE || heaviest >= 2 ** 20 || total > 4096 * weight.length) return undefined;
  const arcs = shared(Int32Array, 2 * head.length);
  for (let arc = 0; arc < head.length; arc++) {
    arcs[2 * arc] = head[arc];
    arcs[2 * arc + 1] = weight[arc];
  }
  return { firstOut, arcs, heaviest };
}

/**
 * Dijkstra's algorithm with Dial's open list: a ring with a bucket for each whole distance, so nothing is sorted.
 *
 * A heap in WebAssembly is no faster than this, and could not read the shared map without a copy in each thread.
 */
export function dialDijkstra(graph: PackedArcs, maxExpansions: number): Search {
  return betweenSingleSeeds(new Dial(graph, Math.min(maxExpansions, RANGE)));
}

export class Dial {
  /** Each node's key and parent. A key is `base` plus the distance, so one below `base` is from an earlier query. */
  private readonly nodes: Int32Array;
  private base = 1;
  private readonly ring: number;
  /** The first entry of each bucket, then a bit for each bucket that has one, then entries of node, next and key. */
  private words: Int32Array;

  constructor(
    private readonly graph: PackedArcs,
    private readonly maxExpansions: number,
  ) {
    this.nodes = new Int32Array(2 * (graph.firstOut.length - 1));
    this.ring = 2 ** Math.max(6, 32 - Math.clz32(graph.heaviest + 32));
    this.words = new Int32Array(2 * this.ring);
  }

  search(start: number, target: number, outcome: Outcome): void {
    const { nodes } = this;
    const { firstOut, arcs } = this.graph;
    const ring = this.ring | 0;
    const mask = ring - 1;
    const base = this.base | 0;
    const goal = target | 0;
    const limit = this.maxExpansions | 0;
    const firstEntry = ring + (ring >> 5);
    let { words } = this;
    let used = firstEntry;
    let spare = 0;
    let waiting = 0;
    let expanded = 0;
    let generated = 1;
    let level = base;
    let node = start | 0;
    nodes[node << 1] = level;

    // Invariant: `node` is settled at `level`, and every entry's key is from there to less than one turn
    // of the ring on.
    search: while (node !== goal && expanded < limit) {
      expanded = (expanded + 1) | 0;
      for (let arc = firstOut[node] << 1, end = firstOut[node + 1] << 1; arc < end; arc += 2) {
        const next = arcs[arc];
        const key = (level + arcs[arc | 1]) | 0;
        const known = nodes[next << 1];
        // One unsigned comparison: a key from an earlier query counts as huge.
        if ((key - base) >>> 0 >= (known - base) >>> 0) continue;
        nodes[next << 1] = key;
        nodes[(next << 1) | 1] = node;
        let entry = spare;
        if (entry !== 0) spare = words[entry + 1];
        else {
          entry = used;
          used += ENTRY;
          if (used > words.length) words = withRoom(words, used);
        }
        const bucket = key & mask;
        words[entry] = next;
        words[entry + 1] = words[bucket];
        words[entry + 2] = key;
        words[bucket] = entry;
        words[ring + (bucket >> 5)] |= 1 << bucket;
        waiting = (waiting + 1) | 0;
        generated = (generated + 1) | 0;
      }
      do {
        waiting = (waiting - 1) | 0;
        if (waiting < 0) break search;
        let word = (level & mask) >> 5;
        let bits = words[ring + word] & (-1 << level);
        while (bits === 0) {
          word = (word + 1) & (mask >> 5);
          bits = words[ring + word];
        }
        const bucket = (word << 5) | (31 ^ Math.clz32(bits & (0 - bits)));
        const entry = words[bucket];
        const rest = words[entry + 1];
        level = (level + ((bucket - level) & mask)) | 0;
        words[bucket] = rest;
        words[ring + word] &= ~(+(rest === 0) << bucket);
        node = words[entry];
        words[entry + 1] = spare;
        spare = entry;
      } while (nodes[node << 1] !== level);
    }

    this.words = words;
    outcome.expanded = expanded;
    outcome.generated = generated;
    outcome.gaveUp = waiting >= 0 && node !== goal;
    if (waiting >= 0 && node === goal) this.trace(start, goal, outcome);
    this.forget(firstEntry, used, level);
  }

  private trace(start: number, goal: number, outcome: Outcome): void {
    outcome.cost = this.nodes[2 * goal] - this.base;
    for (let node = goal; node !== start; node = this.nodes[2 * node + 1]) outcome.path.push(node);
    outcome.path.push(start);
    outcome.path.view().reverse();
  }

  /** Empties the ring, and moves `base` past every key that has been given out. */
  private forget(firstEntry: number, used: number, level: number): void {
    const { words, ring } = this;
    for (let entry = firstEntry; entry < used; entry += ENTRY) {
      const bucket = words[entry + 2] & (ring - 1);
      words[bucket] = words[ring + (bucket >> 5)] = 0;
    }
    this.base = level + this.graph.heaviest + 1;
    if (this.base < RANGE) return;
    this.nodes.fill(0);
    this.base = 1;
  }
}
