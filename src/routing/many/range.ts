import type { IntList } from '../../base/arrays.js';
import { SparseValues } from '../../base/sparse-values.js';
import type { Network } from '../../map/network.js';
import type { Seeds } from '../../map/seeds.js';
import { medianStep } from '../../search/bucket-queue.js';
import { BucketRing } from '../../search/bucket-ring.js';

/** A bucket is so many usual arcs wide. A node that lies more buckets ahead than that is expanded early. */
const [ARCS_WIDE, MOST_AHEAD] = [12, 4096];

/**
 * The nodes within a cost of some seeds, in no order. Its buckets are not sorted, and it follows a chain of nodes that have one
 * way on at once, so a node may be expanded again at a lower cost. That is quicker than keeping to the order.
 */
export class RangeSearch {
  /** The distances of the nodes in range. */
  readonly reached: SparseValues;
  private readonly open = new BucketRing(MOST_AHEAD);
  /** 1 for a queued node whose arcs have yet to be relaxed at its present distance. */
  private readonly isOpen: Uint8Array;
  private readonly perUnit: number;

  constructor(
    private readonly graph: Network,
    private readonly limit: number,
  ) {
    this.reached = new SparseValues(graph.nodeCount);
    this.isOpen = new Uint8Array(graph.nodeCount);
    this.perUnit = 1 / (ARCS_WIDE * medianStep(graph));
  }

  search({ count, nodes, offsets }: Seeds): void {
    const { open, isOpen, reached } = this;
    reached.clear();
    open.clear();
    for (let i = 0; i < count; i++) {
      if (offsets[i] > this.limit) continue;
      reached.set(nodes[i], offsets[i]);
      isOpen[nodes[i]] = 1;
      open.add(Math.min(MOST_AHEAD, offsets[i] * this.perUnit) | 0, nodes[i]);
    }
    while (open.size > 0) this.expand(open.take());
  }

  private expand({ items, length }: IntList): void {
    const { open, isOpen, reached, limit, perUnit } = this;
    const distance = reached.values;
    const { firstOut, head, weight } = this.graph;
    for (let i = length - 1; i >= 0; i--) {
      const node = items[i];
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
            open.add(Math.min(MOST_AHEAD, cost * perUnit - open.current) | 0, next);
            break;
          } else if (head[arc] === tail) break;
          tail = next;
        }
      }
    }
  }
}
