// Pearl and Kim, "Studies in Semi-Admissible Heuristics", 1982.
import { UNSET_DOUBLE } from '../../base/double.js';
import { MinHeap } from '../../base/heap.js';
import { CLOSED, type NodeStates } from '../node-states.js';

/**
 * The open list of focal search, whose keys must be g + h. It gives the node with the least h among those whose f is within
 * `weight` of the least. That least f bounds the optimum only if nodes are reopened.
 */
export class FocalList {
  /** Every open node by f, those not yet within the bound by f, and the others by h. */
  private readonly all = new MinHeap();
  private readonly waiting = new MinHeap();
  private readonly focal = new MinHeap();
  private bound = UNSET_DOUBLE;
  /** The f that `insert` will take. */
  incoming = UNSET_DOUBLE;

  private nodes!: NodeStates;

  constructor(private readonly weight: number) {}

  get size(): number {
    return this.all.size;
  }

  clear(nodes: NodeStates): void {
    this.nodes = nodes;
    for (const heap of [this.all, this.waiting, this.focal]) heap.clear();
    this.bound = 0;
  }

  insert(node: number): void {
    this.all.push(node, this.incoming);
    this.waiting.push(node, this.incoming);
  }

  /** Returns -1 if only closed nodes were left. */
  pop(): number {
    const { all, waiting, focal } = this;
    const { g, state } = this.nodes;
    this.nodes.skipClosed(all);
    if (all.size === 0) return -1;
    this.bound = Math.max(this.bound, this.weight * all.minKey());
    while (waiting.size > 0 && waiting.minKey() <= this.bound) {
      const f = waiting.minKey();
      const node = waiting.pop();
      if (!(state[4 * node + 2] & CLOSED)) focal.push(node, f - g[2 * node]);
    }
    this.nodes.skipClosed(focal);
    return focal.size > 0 ? focal.pop() : -1;
  }
}
