import { shared } from '../../map/arrays.js';
import type { Network } from '../../map/network.js';
import type { Climb } from './climb.js';
import type { Hierarchy } from './hierarchy.js';

/**
 * The part of a hierarchy from which some targets can be reached by descending, numbered from the top (RPHAST).
 * Its last nodes are the targets, in order. Each node's arcs are those that come down to it.
 */
export interface Selection extends Network {
  /** The rank of each node but the targets, ascending. */
  ranks: Int32Array;
}

/** `ends` lists each target's ways in from the hierarchy: a rank as the head, and the length from there. */
export function select({ down, levelStarts }: Pick<Hierarchy, 'down' | 'levelStarts'>, ends: Network): Selection {
  const chosen = new Uint8Array(down.nodeCount);
  for (const rank of ends.head) chosen[rank] = 1;
  // A climb settles the whole core, so the core's own arcs are not needed.
  const endOf = (rank: number): number => down.firstOut[rank < levelStarts[1] ? rank : rank + 1];
  let [count, arcCount] = [0, ends.head.length];
  for (let rank = down.nodeCount - 1; rank >= 0; rank--) {
    if (!chosen[rank]) continue;
    count++;
    for (let arc = down.firstOut[rank]; arc < endOf(rank); arc++, arcCount++) chosen[down.head[arc]] = 1;
  }

  const nodeCount = count + ends.nodeCount;
  const [ranks, firstOut, head] = [count, nodeCount + 1, arcCount].map((length) => shared(Int32Array, length));
  const weight = shared(Float64Array, arcCount);
  const numberOf = new Int32Array(down.nodeCount);
  let node = 0;
  const append = (source: Network, from: number, to: number): void => {
    let slot = firstOut[node];
    for (let arc = from; arc < to; arc++, slot++) {
      head[slot] = numberOf[source.head[arc]];
      weight[slot] = source.weight[arc];
    }
    firstOut[++node] = slot;
  };
  for (let rank = 0; rank < down.nodeCount; rank++) {
    if (!chosen[rank]) continue;
    ranks[node] = rank;
    numberOf[rank] = node;
    append(down, down.firstOut[rank], endOf(rank));
  }
  for (let target = 0; target < ends.nodeCount; target++)
    append(ends, ends.firstOut[target], ends.firstOut[target + 1]);
  return { nodeCount, firstOut, head, weight, ranks };
}

/** One sweep serves this many sources, which share the cost of reading each arc. */
export const LANES = 8;

/** Distances from a few sources to all of a selection's targets, by one pass down it. */
export class Sweep {
  /** At `[node * LANES + lane]`. */
  private readonly distance: Float64Array;

  constructor(private readonly selection: Selection) {
    this.distance = new Float64Array(LANES * selection.nodeCount);
  }

  clear(): void {
    this.distance.fill(Infinity);
  }

  /** Starts a lane from what a finished climb has reached. */
  seed(lane: number, { reached, distance }: Climb): void {
    const { ranks } = this.selection;
    for (let i = 0; i < reached.length; i++) {
      const rank = reached.items[i];
      let low = 0;
      for (let high = Math.min(rank, ranks.length - 1); low < high; ) {
        const middle = (low + high) >> 1;
        if (ranks[middle] < rank) low = middle + 1;
        else high = middle;
      }
      if (ranks[low] === rank) this.distance[LANES * low + lane] = distance[rank];
    }
  }

  /** Invariant: the nodes before `node` are final, and all of its arcs come from among them. */
  run(): void {
    const { distance } = this;
    const { nodeCount, firstOut, head, weight } = this.selection;
    for (let node = 0, at = 0; node < nodeCount; node++, at += 8) {
      let d0 = distance[at];
      let d1 = distance[at | 1];
      let d2 = distance[at | 2];
      let d3 = distance[at | 3];
      let d4 = distance[at | 4];
      let d5 = distance[at | 5];
      let d6 = distance[at | 6];
      let d7 = distance[at | 7];
      for (let arc = firstOut[node], end = firstOut[node + 1]; arc < end; arc++) {
        const from = head[arc] << 3;
        const length = weight[arc];
        if (distance[from] + length < d0) d0 = distance[from] + length;
        if (distance[from | 1] + length < d1) d1 = distance[from | 1] + length;
        if (distance[from | 2] + length < d2) d2 = distance[from | 2] + length;
        if (distance[from | 3] + length < d3) d3 = distance[from | 3] + length;
        if (distance[from | 4] + length < d4) d4 = distance[from | 4] + length;
        if (distance[from | 5] + length < d5) d5 = distance[from | 5] + length;
        if (distance[from | 6] + length < d6) d6 = distance[from | 6] + length;
        if (distance[from | 7] + length < d7) d7 = distance[from | 7] + length;
      }
      distance[at] = d0;
      distance[at | 1] = d1;
      distance[at | 2] = d2;
      distance[at | 3] = d3;
      distance[at | 4] = d4;
      distance[at | 5] = d5;
      distance[at | 6] = d6;
      distance[at | 7] = d7;
    }
  }

  /** Copies a lane's distance to each target into `row`. */
  read(lane: number, row: Float64Array): void {
    const { distance } = this;
    for (let target = 0, at = LANES * this.selection.ranks.length + lane; target < row.length; target++, at += LANES)
      row[target] = distance[at];
  }
}
