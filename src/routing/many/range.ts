import { SparseValues } from '../../base/sparse-values.js';
import type { Network } from '../../map/network.js';
import type { Seeds } from '../../map/seeds.js';
import { type BucketQueue, queueFor } from '../../search/bucket-queue.js';

/**
 * The nodes within a cost of some seeds, in no order. Most of a road map's nodes have one way on, so the search follows
 * such a chain at once and queues only its end. A chain may then be walked again from its other end, at a lower cost.
 */
export class RangeSearch {
  /** The distances of the nodes in range. */
  readonly reached: SparseValues;
  private readonly open: BucketQueue;
  /** 1 for a queued node whose arcs have yet to be relaxed at its present distance. */
  private readonly isOpen: Uint8Array;

  constructor(private readonly graph: Network) {
    this.reached = new SparseValues(graph.nodeCount);
    this.isOpen = new Uint8Array(graph.nodeCount);
    this.open = queueFor(graph);
  }

  search({ count, nodes, offsets }: Seeds, limit: number): void {
    const { open, isOpen, reached } = this;
    const distance = reached.values;
    const { firstOut, head, weight } = this.graph;
    reached.clear();
    open.clear();
    for (let i = 0; i < count; i++) {
      if (offsets[i] > limit) continue;
      reached.set(nodes[i], offsets[i]);
      isOpen[nodes[i]] = 1;
      open.push(nodes[i], offsets[i]);
    }
    while (open.size > 0) {
      const node = open.pop();
      if (isOpen[node] === 0) continue;
      isOpen[node] = 0;
      for (let first = firstOut[node], end = firstOut[node + 1]; first < end; first++) {
        for (let arc = first, tail = node, cost = distance[node]; ; ) {
          const next = head[arc];
          cost += weight[arc];
          if (cost > limit || cost >= distance[next]) break;
          reached.set(next, cost);
          arc = firstOut[next];
          const degree = firstOut[next + 1] - arc;
          if (degree === 2 && (head[arc] === tail || head[arc + 1] === tail)) arc += +(head[arc] === tail);
          else if (degree !== 1) {
            isOpen[next] = 1;
            open.push(next, cost);
            break;
          }
          tail = next;
        }
      }
    }
  }
}
