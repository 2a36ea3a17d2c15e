import { IntList } from '../../base/arrays.js';
import type { Graph } from '../../map/roads/graph.js';
import type { Seeds } from '../../map/seeds.js';
import { type BucketQueue, queueFor } from '../../search/bucket-queue.js';

/**
 * The nodes within a cost of some seeds, in no order. Most of a road map's nodes have one way on, so the search follows
 * such a chain at once and queues only its end. A chain may then be walked again from its other end, at a lower cost.
 */
export class RangeSearch {
  readonly reached = new IntList();
  /** Infinity where not reached. */
  readonly distance: Float64Array;
  private readonly open: BucketQueue;
  /** 1 for a queued node whose arcs have yet to be relaxed at its present distance. */
  private readonly isOpen: Uint8Array;

  constructor(private readonly graph: Graph) {
    this.distance = new Float64Array(graph.nodeCount).fill(Infinity);
    this.isOpen = new Uint8Array(graph.nodeCount);
    this.open = queueFor(graph);
  }

  search({ count, nodes, offsets }: Seeds, limit: number): void {
    const { distance, open, isOpen, reached } = this;
    const { firstOut, head, weight } = this.graph;
    for (let i = 0; i < reached.length; i++) distance[reached.items[i]] = Infinity;
    reached.length = 0;
    open.clear();
    for (let i = 0; i < count; i++) {
      if (offsets[i] > limit) continue;
      distance[nodes[i]] = offsets[i];
      isOpen[nodes[i]] = 1;
      reached.push(nodes[i]);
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
          if (distance[next] === Infinity) reached.push(next);
          distance[next] = cost;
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
