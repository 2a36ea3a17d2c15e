import type { IntList } from '../map/arrays.js';
import { ROUNDING, TOLERANCE } from './search.js';

export const CLOSED = 1;
export const WAS_EXPANDED = 2;
export const NECESSARY = 4;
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
  readonly toImprove: number;
  readonly toReopen: number;
  stamp = 0;

  /** With `integral` costs there is no rounding to allow for. */
  constructor(nodeCount: number, integral: boolean, reopen: boolean) {
    this.g = new Float64Array(2 * nodeCount);
    this.state = new Int32Array(this.g.buffer);
    this.toImprove = integral ? 1 : 1 - ROUNDING;
    this.toReopen = reopen ? (integral ? 1 : 1 - TOLERANCE) : 0;
  }

  /** Forgets the last query, and reaches `source` at no cost. */
  begin(source: number): void {
    if (this.stamp === LAST_STAMP) {
      this.state.fill(0);
      this.stamp = 0;
    }
    this.stamp += STAMP_STEP;
    this.g[2 * source] = 0;
    this.state[4 * source + 2] = this.stamp;
    this.state[4 * source + 3] = source;
  }

  /** Appends `node` and its ancestors, up to `source`. */
  traceBack(node: number, source: number, path: IntList): void {
    for (let step = node; step !== source; step = this.state[4 * step + 3]) path.push(step);
    path.push(source);
  }
}
