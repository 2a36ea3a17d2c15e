import type { IntList } from '../../base/arrays.js';
import type { Changes } from '../../map/changes.js';
import type { Spot } from '../../map/spot.js';

/**
 * One thread's way to the costs of trips on a map whose costs change. A route depends on some *parts*: rows of the edge
 * table, cells, or shortcuts. While no cost falls, a route whose parts all cost as before is still the cheapest.
 */
export interface ScenarioRouter {
  /** The cost of the last route. */
  readonly cost: number;
  /** Takes these changes in place of the last. Returns the rows or cells that now cost more, or undefined if any costs less. */
  apply(changes: Changes): Int32Array | undefined;
  /** Must begin each run of routes, with the number of them that the whole scenario needs. */
  prepare(count: number, needsParts: boolean): Promise<void>;
  /** Returns the status. */
  route(start: Spot, goal: Spot): number;
  /** Appends the parts of the last route. */
  listParts(parts: IntList): void;
}
