import { shared, sortByKey } from '../../map/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { backward, groupStarts, type Network } from '../../map/network.js';
import type { Builder } from '../builder.js';
import type { Rays } from '../grid/rays.js';
import type { ArcLists } from './arc-lists.js';
import { type Contraction, contract } from './contract.js';
import type { Overlay } from './overlay.js';

/** The arcs between each node and higher ones, in one direction of travel, sorted by head. */
export interface Side extends Network {
  /** The node that a shortcut bypasses, or -1 for an arc of the overlay. */
  via: Int32Array;
}

/**
 * A contraction hierarchy: between any two nodes, some cheapest route climbs by `up` and then descends by `down`.
 * Nodes are numbered from the top, level by level, so every arc leads to a lower number, but for those in the core.
 */
export interface Hierarchy {
  up: Side;
  /** Stored at the lower end too, so against the direction of travel. The same object as `up` on a symmetric map. */
  down: Side;
  /** Level 0 is the core, which is empty unless contraction stopped early. No arc stays within any other level. */
  levelStarts: Int32Array;
  /** Between the map's nodes and the hierarchy's. A cell that is not in it has rank -1. */
  rankOf: Int32Array;
  nodeAt: Int32Array;
  rays?: Rays;
  /** A sum within this factor of another may differ from it by rounding alone. */
  slack: number;
}

/** Contraction may look at this many arcs, and as many again for each arc of the input, before it leaves a core. */
const MAX_WORK = { fixed: 2e9, perArc: 3000 };

export async function buildHierarchy(map: RouteMap, overlay: Overlay, builder: Builder): Promise<Hierarchy> {
  const { network, symmetric } = overlay;
  const slack = network.weight.every(Number.isInteger) ? 1 : 1 + 1e-13;
  const work = MAX_WORK.fixed + MAX_WORK.perArc * network.head.length;
  return assemble(
    map,
    overlay,
    await contract(network, symmetric ? network : backward(network), slack, work, builder),
    slack,
  );
}

function assemble(
  map: RouteMap,
  overlay: Overlay,
  { outgoing, incoming, order, height }: Contraction,
  slack: number,
): Hierarchy {
  const { nodeCount } = overlay.network;
  const highest = order.reduce((most, node) => Math.max(most, height[node]), 0);
  const level = new Int32Array(nodeCount);
  for (const node of order) level[node] = highest + 1 - height[node];
  const levelStarts = groupStarts(level, highest + 2);
  const next = levelStarts.slice();
  const rank = level.map((depth) => next[depth]++);
  const byRank = new Int32Array(nodeCount);
  const rankOf = shared(Int32Array, map.nodeCount).fill(-1);
  const nodeAt = shared(Int32Array, nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    byRank[rank[node]] = node;
    rankOf[overlay.nodeAt[node]] = rank[node];
    nodeAt[rank[node]] = overlay.nodeAt[node];
  }
  const up = sideOf(outgoing, rank, byRank);
  return {
    up,
    down: incoming === outgoing ? up : sideOf(incoming, rank, byRank),
    levelStarts,
    rankOf,
    nodeAt,
    rays: overlay.rays,
    slack,
  };
}

function sideOf(lists: ArcLists, rank: Int32Array, byRank: Int32Array): Side {
  const nodeCount = rank.length;
  const firstOut = shared(Int32Array, nodeCount + 1);
  for (let node = 0; node < nodeCount; node++) firstOut[node + 1] = firstOut[node] + lists.size[byRank[node]];
  const [head, via] = [0, 1].map(() => shared(Int32Array, firstOut[nodeCount]));
  const weight = shared(Float64Array, head.length);
  const headRank = lists.head.map((node) => rank[node]);
  for (let node = 0; node < nodeCount; node++) {
    // `head` holds the arcs' slots while they are sorted.
    for (let arc = firstOut[node], slot = lists.first[byRank[node]]; arc < firstOut[node + 1]; arc++)
      head[arc] = slot++;
    sortByKey(head, firstOut[node], firstOut[node + 1], headRank);
  }
  for (let arc = 0; arc < head.length; arc++) {
    const slot = head[arc];
    head[arc] = headRank[slot];
    weight[arc] = lists.weight[slot];
    via[arc] = lists.via[slot] < 0 ? -1 : rank[lists.via[slot]];
  }
  return { nodeCount, firstOut, head, weight, via };
}
