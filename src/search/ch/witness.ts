import { IntList } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import { SparseValues } from '../../base/sparse-values.js';
import type { Arcs } from './arc-lists.js';

/** What a witness pays, as a share of its bound, to pass a node that goes first. It is far more than rounding. */
const TOLL = 1e-9;

/**
 * Finds the shortcuts that contracting a node needs: one for each way in and out of it, unless a witness, a route
 * that avoids the node, is as cheap. A search that gives up early only costs a needless shortcut.
 *
 * Two nodes of one round must not each be the other's witness. So a route through a node whose turn comes earlier counts only
 * if it is strictly cheaper, which shows that no cheapest route needs the shortcut at all.
 */
export class WitnessSearch {
  /** Pairs of slots: the arc in, then the arc out. */
  readonly shortcuts = new IntList();
  /** Arcs looked at so far: a measure of time that is the same on every machine. */
  work = 0;
  /** Whether more effort could have found fewer shortcuts. */
  gaveUp = false;
  private readonly reached: SparseValues;
  /** For each target that has no witness yet, the most that one may cost. Otherwise -1. */
  private readonly allowed: Float64Array;

  private readonly open = new MinHeap();

  /** `turn` is from 1 for the nodes of a round, and 0 for the rest. `slack` is 1, or a hair more if sums are rounded. */
  constructor(
    private readonly contracted: Uint8Array,
    private readonly turn: Int32Array,
    private readonly slack: number,
  ) {
    this.reached = new SparseValues(contracted.length);
    this.allowed = new Float64Array(contracted.length).fill(-1);
  }

  /** Each search looks at about `effort` arcs at most. */
  findShortcuts(outgoing: Arcs, incoming: Arcs, node: number, effort: number): void {
    const { allowed, shortcuts } = this;
    const outEnd = outgoing.first[node] + outgoing.size[node];
    shortcuts.length = 0;
    this.gaveUp = false;
    for (let into = incoming.first[node], end = into + incoming.size[node]; into < end; into++) {
      const source = incoming.head[into];
      // Where arcs go both ways, one search settles a pair for both directions.
      const outFirst = outgoing === incoming ? into + 1 : outgoing.first[node];
      let targets = 0;
      for (let out = outFirst; out < outEnd; out++) {
        if (outgoing.head[out] === source) continue;
        allowed[outgoing.head[out]] = (incoming.weight[into] + outgoing.weight[out]) * this.slack;
        targets++;
      }
      if (targets === 0) continue;
      if (effort > 0) this.search(outgoing, source, node, targets, outFirst, effort);
      else this.gaveUp = true;
      for (let out = outFirst; out < outEnd; out++) {
        if (allowed[outgoing.head[out]] < 0) continue;
        allowed[outgoing.head[out]] = -1;
        shortcuts.push(into);
        shortcuts.push(out);
      }
    }
  }

  private search(
    outgoing: Arcs,
    source: number,
    avoided: number,
    targets: number,
    outFirst: number,
    effort: number,
  ): void {
    const { allowed, reached, open, contracted, turn } = this;
    const distance = reached.values;
    const { first, size, head, weight } = outgoing;
    const ownTurn = turn[avoided];
    const outEnd = first[avoided] + size[avoided];
    let left = targets;
    let work = 0;
    let bound = 0;
    let boundIsFor = 0;
    reached.set(source, 0);
    reached.set(avoided, -1);
    open.clear();
    open.push(source, 0);

    while (open.size > 0 && left > 0 && work < effort) {
      if (boundIsFor !== left) {
        bound = 0;
        for (let out = outFirst; out < outEnd; out++) if (allowed[head[out]] > bound) bound = allowed[head[out]];
        boundIsFor = left;
      }
      const key = open.minKey();
      if (key > bound) break;
      const node = open.pop();
      if (key > distance[node]) continue;
      const count = Math.min(size[node], effort);
      work += count + 4;
      const leaving = turn[node] > 0 && turn[node] < ownTurn ? key + bound * TOLL + Number.MIN_VALUE : key;
      for (let arc = first[node], end = arc + count; arc < end; arc++) {
        const offer = leaving + weight[arc];
        if (offer > bound) continue;
        const next = head[arc];
        if (offer >= distance[next] || contracted[next] !== 0) continue;
        reached.set(next, offer);
        open.push(next, offer);
        if (offer <= allowed[next]) {
          allowed[next] = -1;
          left--;
        }
      }
    }
    reached.clear();
    this.gaveUp ||= left > 0 && work >= effort;
    this.work += work;
  }
}
