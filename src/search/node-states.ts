import type { IntList } from '../base/arrays.js';
import type { MinHeap } from '../base/heap.js';
import type { Seeds } from '../map/seeds.js';
import { ROUNDING, TOLERANCE } from './search.js';

export const CLOSED = 1;
export const WAS_EXPANDED = 2;
export const NECESSARY = 4;
export const GOAL_SEED = 8;
/** A node's mark is the stamp of the last query that reached it, plus flags in the bits below this. */
const STAMP_STEP = 32;
const LAST_STAMP = 2 ** 30;

/**
 * What a search knows of each node, in sixteen bytes side by side: g at `g[2n]`, the mark at `state[4n + 2]` and the
 * parent at `state[4n + 3]`. A node whose mark is below `stamp` has not been reached, so nothing needs clearing.
 */
export class NodeStates {
  readonly g: Float64Array;
  readonly state: Int32Array;
  /** A new route to an open or a closed node must cost less than this share of the old one. */
  toImprove = 1;
  toReopen = 1;
  stamp = 0;

  constructor(nodeCount: number) {
    this.g = new Float64Array(2 * nodeCount);
    this.state = new Int32Array(this.g.buffer);
  }

  /**
   * Forgets the last query, and reaches each seed at its offset. A seed is its own parent. With `integral` costs there is no
   * rounding to allow for, unless an offset brings some.
   */
  begin({ count, nodes, offsets }: Seeds, integral: boolean, reopen: boolean): void {
    if (this.stamp === LAST_STAMP) {
      this.state.fill(0);
      this.stamp = 0;
    }
    this.stamp += STAMP_STEP;
    let exact = integral;
    for (let i = 0; i < count; i++) {
      this.g[2 * nodes[i]] = offsets[i];
      this.state[4 * nodes[i] + 2] = this.stamp;
      this.state[4 * nodes[i] + 3] = nodes[i];
      exact &&= Number.isInteger(offsets[i]);
    }
    this.toImprove = exact ? 1 : 1 - ROUNDING;
    this.toReopen = reopen ? (exact ? 1 : 1 - TOLERANCE) : 0;
  }

  /** Sets a flag on a node, whether or not it has been reached. */
  flag(node: number, flag: number): void {
    const { g, state, stamp } = this;
    if (state[4 * node + 2] < stamp) g[2 * node] = Infinity;
    state[4 * node + 2] = Math.max(stamp, state[4 * node + 2]) | flag;
  }

  /** Drops the stale entries from the top of a heap, and returns its least key, or Infinity if it is then empty. */
  skipClosed(heap: MinHeap): number {
    while (heap.size > 0 && this.state[4 * heap.peek() + 2] & CLOSED) heap.pop();
    return heap.size > 0 ? heap.minKey() : Infinity;
  }

  /** Appends `node` and its ancestors, up to a seed. */
  traceBack(node: number, path: IntList): void {
    let step = node;
    for (; this.state[4 * step + 3] !== step; step = this.state[4 * step + 3]) path.push(step);
    path.push(step);
  }
}
