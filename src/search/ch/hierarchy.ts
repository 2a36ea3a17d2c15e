import { shared, sortByKey } from '../../base/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { backward, groupStarts, type Network } from '../../map/network.js';
import type { BuildContext } from '../build-context.js';
import type { JumpDistances } from '../grid/jump-distances.js';
import { ROUNDING } from '../search.js';
import { ArcLists } from './arc-lists.js';
import { type Contraction, contract } from './contract.js';
import type { SearchGraph } from './search-graph.js';

/** The arcs between each node and higher ones, in one direction of travel, sorted by head. */
export interface Side extends Network {
  /** The node that a shortcut bypasses, or -1 for an arc of the search graph. */
  middle: Int32Array;
}

/**
 * A contraction hierarchy: between any two nodes, some cheapest route goes up by `up` and then down by `down`.
 * Its vertices are numbered from the top, level by level, so every arc leads to a lower number, but for those in the core.
 */
export interface Hierarchy {
  up: Side;
  /** Stored at the lower end too, so against the direction of travel. The same object as `up` on a symmetric map. */
  down: Side;
  /** Level 0 is the core, which is empty unless contraction stopped early. No arc stays within any other level. */
  levelStarts: Int32Array;
  /** Between the map's nodes and the hierarchy's vertices. A cell that is not in it has vertex -1. */
  vertexOf: Int32Array;
  nodeAt: Int32Array;
  jumpDistances?: JumpDistances;
  /** A sum within this factor of another may differ from it by rounding alone. */
  slack: number;
}

/** Contraction may look at this many arcs, and as many again for each arc of the input, before it leaves a core. */
const MAX_WORK = { fixed: 2e9, perArc: 3000 };

export async function buildHierarchy(
  map: RouteMap,
  searchGraph: SearchGraph,
  context: BuildContext,
): Promise<Hierarchy> {
  const { network, symmetric } = searchGraph;
  if (map.kind === 'any-angle')
    return withoutShortcuts(
      map,
      searchGraph,
      searchGraph.nodeAt.map((_, node) => node),
    );
  const slack = network.weight.every(Number.isInteger) ? 1 : 1 + 1e-13;
  const work = MAX_WORK.fixed + MAX_WORK.perArc * network.head.length;
  return assemble(
    map,
    searchGraph,
    await contract(network, symmetric ? network : backward(network), slack, work, context),
    slack,
  );
}

/** A symmetric graph as a hierarchy that is all core, in which `vertex` gives the numbers. */
export function withoutShortcuts(map: RouteMap, graph: SearchGraph, vertex: Int32Array): Hierarchy {
  const lists = new ArcLists(graph.network, new Uint8Array(vertex.length));
  const levelStarts = Int32Array.of(0, vertex.length);
  return numbered(map, graph, { outgoing: lists, incoming: lists }, { vertex, levelStarts, slack: 1 + ROUNDING });
}

function assemble(
  map: RouteMap,
  searchGraph: SearchGraph,
  { outgoing, incoming, order, level }: Contraction,
  slack: number,
): Hierarchy {
  const { nodeCount } = searchGraph.network;
  const highest = order.reduce((most, node) => Math.max(most, level[node]), 0);
  const depthOf = new Int32Array(nodeCount);
  for (const node of order) depthOf[node] = highest + 1 - level[node];
  const levelStarts = groupStarts(depthOf, highest + 2);
  const next = levelStarts.slice();
  const vertex = depthOf.map((depth) => next[depth]++);
  return numbered(map, searchGraph, { outgoing, incoming }, { vertex, levelStarts, slack });
}

function numbered(
  map: RouteMap,
  searchGraph: SearchGraph,
  { outgoing, incoming }: Pick<Contraction, 'outgoing' | 'incoming'>,
  { vertex, levelStarts, slack }: Pick<Hierarchy, 'levelStarts' | 'slack'> & { vertex: Int32Array },
): Hierarchy {
  const nodeCount = vertex.length;
  const byVertex = new Int32Array(nodeCount);
  const vertexOf = shared(Int32Array, map.nodeCount).fill(-1);
  const nodeAt = shared(Int32Array, nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    byVertex[vertex[node]] = node;
    vertexOf[searchGraph.nodeAt[node]] = vertex[node];
    nodeAt[vertex[node]] = searchGraph.nodeAt[node];
  }
  const up = sideOf(outgoing, vertex, byVertex);
  return {
    up,
    down: incoming === outgoing ? up : sideOf(incoming, vertex, byVertex),
    levelStarts,
    vertexOf,
    nodeAt,
    jumpDistances: searchGraph.jumpDistances,
    slack,
  };
}

function sideOf(lists: ArcLists, vertex: Int32Array, byVertex: Int32Array): Side {
  const nodeCount = vertex.length;
  const firstOut = shared(Int32Array, nodeCount + 1);
  for (let node = 0; node < nodeCount; node++) firstOut[node + 1] = firstOut[node] + lists.size[byVertex[node]];
  const [head, middle] = [0, 1].map(() => shared(Int32Array, firstOut[nodeCount]));
  const weight = shared(Float64Array, head.length);
  const headVertex = lists.head.subarray(0, lists.used).map((node) => vertex[node]);
  for (let node = 0; node < nodeCount; node++) {
    // `head` holds the arcs' slots while they are sorted.
    for (let arc = firstOut[node], slot = lists.first[byVertex[node]]; arc < firstOut[node + 1]; arc++)
      head[arc] = slot++;
    sortByKey(head, firstOut[node], firstOut[node + 1], headVertex);
  }
  for (let arc = 0; arc < head.length; arc++) {
    const slot = head[arc];
    head[arc] = headVertex[slot];
    weight[arc] = lists.weight[slot];
    middle[arc] = lists.middle[slot] < 0 ? -1 : vertex[lists.middle[slot]];
  }
  return { nodeCount, firstOut, head, weight, middle };
}
