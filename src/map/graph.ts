import { findId, type Ids, idAt } from './ids.js';
import type { Reachability } from './islands.js';
import type { Network } from './network.js';

/** A further quantity on each arc, such as its metres when the cost is its seconds. */
interface Measure {
  name: string;
  values: Float64Array;
}

/**
 * A read-only weighted digraph in shared memory. Nodes are numbered in depth-first order, so that neighbours lie
 * close in memory, and each node's arcs are sorted by head.
 */
export interface Graph extends Network {
  kind: 'graph';
  ids: Ids;
  /** Between a node and the position of its id, which is the order of the input. */
  nodeAt: Int32Array;
  positionOf: Int32Array;
  /** x and y of each node in turn, NaN where unknown. Absent if no node has any. */
  points?: Float64Array;
  /** Whether x and y are known to be longitude and latitude. */
  geographic: boolean;
  reach: Reachability;
  /** Whether every cost is a whole number, so that sums have no rounding error. */
  integral: boolean;
  measures: Measure[];
  /** Present if a cost is negative. Then `weight` is `cost + potential[tail] - potential[head]`. */
  reweighting?: { cost: Float64Array; potential: Float64Array };
  /** The arcs of the input that no cheapest route can use. */
  dropped: { parallel: number; loops: number };
}

export function nodeId(graph: Graph, node: number): string {
  return idAt(graph.ids, graph.positionOf[node]);
}

/** The node with this id, or -1. */
export function nodeNamed(graph: Graph, id: string): number {
  const position = findId(graph.ids, id);
  return position < 0 ? -1 : graph.nodeAt[position];
}
