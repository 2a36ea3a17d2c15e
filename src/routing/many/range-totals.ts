import { lastAtMost, shared } from '../../base/arrays.js';
import type { Network } from '../../map/network.js';
import { Seeds } from '../../map/seeds.js';
import { type Chains, findChains } from '../../search/chains.js';
import { RangeSearch } from './range.js';

/** Amounts that lie at a graph's nodes, such as 1 for each target. */
export interface NodeAmounts {
  chains: Chains;
  /**
   * For each kind of amount: that at each node, and that of the chain which each arc jumps from its tail. `stars` has, for each
   * junction in turn, the weight of its longest jump, and its amount with that of all its arcs.
   */
  amounts: Record<'ofNode' | 'ofArc' | 'stars', Float64Array>[];
}

/** `targetAt` has each node's target or -1, and each of `values` a number for each target. The first amount counts targets. */
export function nodeAmounts(graph: Network, targetAt: Int32Array, values: Float64Array[]): NodeAmounts {
  const chains = findChains(graph);
  const { numberOf, jumps, jumped, first } = chains;
  const amounts = [undefined, ...values].map((own) => {
    const [ofNode, ofArc, stars] = [targetAt.length, jumped.length, 2 * first[0]].map((length) =>
      shared(Float64Array, length),
    );
    for (let node = 0; node < targetAt.length; node++)
      if (targetAt[node] >= 0) ofNode[numberOf[node]] = own?.[targetAt[node]] ?? 1;
    for (let junction = 0; junction < first[0]; junction++) {
      stars[2 * junction + 1] = ofNode[junction];
      for (let arc = jumps.firstOut[junction]; arc < jumps.firstOut[junction + 1]; arc++) {
        stars[2 * junction] = Math.max(stars[2 * junction], jumps.weight[arc]);
        if (jumped[arc] & 1) continue;
        for (let node = first[jumped[arc] >> 1]; node < first[(jumped[arc] >> 1) + 1]; node++)
          ofArc[arc] += ofNode[node];
        stars[2 * junction + 1] += ofArc[arc];
      }
    }
    return { ofNode, ofArc, stars };
  });
  return { chains, amounts };
}

/** One thread's way to the total amounts within a cost. Only the chains at the rim of that range are looked at node by node. */
export class RangeTotals {
  private readonly range: RangeSearch;
  private readonly seeds = new Seeds();
  /** The chains in which the last search began. */
  private readonly seeded = new Set<number>();

  /** No `limit` that is asked for may be above `within`. */
  constructor(
    private readonly nodeAmounts: NodeAmounts,
    within: number,
  ) {
    this.range = new RangeSearch(nodeAmounts.chains.jumps, within);
  }

  search({ count, nodes, offsets }: Seeds): void {
    const { seeds, seeded } = this;
    const { numberOf, first } = this.nodeAmounts.chains;
    seeds.count = 0;
    seeded.clear();
    for (let i = 0; i < count; i++) {
      seeds.add(numberOf[nodes[i]], offsets[i]);
      if (seeds.nodes[i] >= first[0]) seeded.add(lastAtMost(first, seeds.nodes[i]));
    }
    this.range.search(seeds);
  }

  /** A chain is counted from its tail if that is in range, or else from its head, or else as one in which the search began. */
  total(amount: number, limit: number): number {
    const { jumps, jumped, ends, first, fromEnds } = this.nodeAmounts.chains;
    const { ofNode, ofArc, stars } = this.nodeAmounts.amounts[amount];
    const { firstOut, head, weight } = jumps;
    const { values: distance, nodes: reached } = this.range.reached;
    let total = 0;
    for (let i = 0; i < reached.length; i++) {
      const node = reached.items[i];
      const cost = distance[node];
      if (cost > limit || node >= first[0]) continue;
      if (cost + stars[2 * node] <= limit) {
        total += stars[2 * node + 1];
        continue;
      }
      total += ofNode[node];
      for (let arc = firstOut[node], end = firstOut[node + 1]; arc < end; arc++) {
        if (cost + weight[arc] <= limit) total += ofArc[arc];
        else if (jumped[arc] >= 0 && ((jumped[arc] & 1) === 0 || distance[head[arc]] > limit))
          total += this.along(jumped[arc] >> 1, ofNode, limit);
      }
    }
    for (const chain of this.seeded) {
      const isTwoWay = fromEnds[2 * first[chain] + 1] < Infinity;
      if (distance[ends[2 * chain]] > limit && !(isTwoWay && distance[ends[2 * chain + 1]] <= limit))
        total += this.along(chain, ofNode, limit);
    }
    return total;
  }

  private along(chain: number, ofNode: Float64Array, limit: number): number {
    const { first, ends, fromEnds } = this.nodeAmounts.chains;
    const distance = this.range.reached.values;
    const toTail = distance[ends[2 * chain]];
    const toHead = distance[ends[2 * chain + 1]];
    let total = 0;
    for (let node = first[chain]; node < first[chain + 1]; node++) {
      const isInRange =
        +(toTail + fromEnds[2 * node] <= limit) |
        +(toHead + fromEnds[2 * node + 1] <= limit) |
        +(distance[node] <= limit);
      total += isInRange * ofNode[node];
    }
    return total;
  }
}
