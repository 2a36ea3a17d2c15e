import { IntList } from '../map/arrays.js';

/** What a search found. One is reused from query to query, so that a query allocates nothing. */
export class Outcome {
  /** Infinity if there is no route, or if the search gave up. */
  cost = Infinity;
  gaveUp = false;
  expanded = 0;
  generated = 0;
  reopened = 0;
  /** From start to goal. A search may leave it empty unless its plan asks for paths. */
  readonly path = new IntList();

  /** If set, gets every node that is expanded. The hierarchies and the two specialised grid A* loops do not fill it. */
  expandedNodes?: IntList;
  /** If above 0, best-first search counts as `necessary` the distinct expanded nodes whose g + h is below it. */
  bound = 0;
  necessary = 0;

  reset(): void {
    this.cost = Infinity;
    this.gaveUp = false;
    this.expanded = this.generated = this.reopened = this.necessary = this.path.length = 0;
  }
}

/**
 * Finds a route between two open nodes and writes it to `outcome`, which arrives reset.
 * A search belongs to one thread and owns its scratch. Its answer never depends on earlier queries.
 */
export type Search = (start: number, goal: number, outcome: Outcome) => void;

/** A heuristic's guess at the cost from `node` to `goal`. */
export type Estimate = (node: number, goal: number) => number;

/** Values this close, relative to their size, count as equal: rounding is never a result. */
export const TOLERANCE = 1e-8;
/** Sums of the same steps in another order differ by about this much, relative to their size. */
export const ROUNDING = 1e-13;
