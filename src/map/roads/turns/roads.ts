import type { Ids } from '../../../base/ids.js';
import type { EdgeTable } from '../edge-table.js';

/** An edge table as turn rules see it. Its nodes are still numbered in the order of the input. */
export interface Roads extends EdgeTable {
  nodeIds: Ids;
  innerIds?: Ids;
  /** The rows that leave node v are `leaving[firstLeaving[v]]` up to `leaving[firstLeaving[v + 1]]`. */
  firstLeaving: Int32Array;
  leaving: Int32Array;
  /** x and y of each node in turn. */
  points?: Float64Array;
  geographic: boolean;
}

/** What it costs to go from one row of an edge table into the next. */
export interface TurnCosts {
  /** False only if every turn out of `row` is free. */
  mattersAfter(row: number): boolean;
  /** Infinity for a banned turn. */
  cost(from: number, to: number): number;
  /** Whether it is part of a route's cost, and the measures that it is part of. A ban holds either way. */
  addsToCost: boolean;
  addsToMeasures: readonly string[];
}

/** After a route has travelled `rows`, one after the other, it may not take `next`, or with `only` it must. */
export interface Restriction {
  rows: number[];
  next: number;
  only: boolean;
}

/** All that makes a route's next step depend on the steps before. */
export interface TurnRules {
  costs?: TurnCosts;
  restrictions?: Restriction[];
  /** Nodes that only local traffic may pass, and nodes that nobody may. `costs` must ban the turns at the latter. */
  gates?: number[];
  barriers?: number[];
}

export function rowsLeaving({ firstLeaving, leaving }: Roads, node: number): Int32Array {
  return leaving.subarray(firstLeaving[node], firstLeaving[node + 1]);
}
