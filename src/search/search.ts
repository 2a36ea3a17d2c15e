import { IntList } from '../base/arrays.js';
import type { RouteMap } from '../map/map.js';
import type { Seeds } from '../map/seeds.js';
import type { Packed } from '../map/space.js';
import { spaceOf } from '../map/spaces.js';

/** The directions of a search: from the start along the arcs, or from the goal against them. */
export const [FORWARD, BACKWARD] = [0, 1];

/** What a search found. One is reused from query to query, so that a query allocates nothing. */
export class Outcome {
  /** Infinity if there is no route, or if the search gave up. */
  cost = Infinity;
  gaveUp = false;
  expanded = 0;
  generated = 0;
  reopened = 0;
  /** The nodes from a seed of the start to one of the goal. A search may leave it empty unless its plan asks for paths. */
  readonly path = new IntList();

  /** Set if `path` leaves out what the shortcuts of a hierarchy stand for. */
  packed?: Packed = undefined;
  /** If set, gets every node that is expanded. The hierarchies and the two specialised grid A* loops do not fill it. */
  expandedNodes?: IntList;
  /** If above 0, best-first search counts as `necessary` the distinct expanded nodes whose g + h is below it. */
  bound = 0;
  necessary = 0;

  reset(): void {
    this.cost = Infinity;
    this.gaveUp = false;
    this.packed = undefined;
    this.expanded = this.generated = this.reopened = this.necessary = this.path.length = 0;
  }
}

/**
 * Finds the cheapest route from any seed of `start` to any seed of `goal`, and writes it to `outcome`, which arrives
 * reset. The cost includes both offsets. A search belongs to one thread and owns its scratch. Its answer never depends on
 * earlier queries.
 */
export type Search = ((start: Seeds, goal: Seeds, outcome: Outcome, prepared?: number) => void) & {
  /** Set if it gains by seeing many queries at once. It is then called with the number of each as `prepared`. */
  prepare?(startsAndGoals: BatchEnds[]): void;
};

/** One end of each of some queries, which are numbered from 0. */
export interface BatchEnds {
  /** All the numbers, in the order of the ends' nodes. */
  readonly order: Int32Array;
  /** Valid until the next call. An end that is not on the map has none. */
  seedsOf(query: number): Seeds;
}

/** A search between two single nodes, as the grid kernels and Dial's are. */
export interface NodeSearch {
  search(start: number, goal: number, outcome: Outcome): void;
}

/** For ends that have one seed each. */
export function betweenSingleSeeds(kernel: NodeSearch): Search {
  return (start, goal, outcome) => {
    kernel.search(start.nodes[0], goal.nodes[0], outcome);
    outcome.cost += start.offsets[0] + goal.offsets[0];
  };
}

/** The cost of a path that runs from a seed of `start` to one of `goal`, with their offsets. */
export function costBetween(map: RouteMap, start: Seeds, path: Int32Array, goal: Seeds): number {
  return start.offsetOf(path[0]) + spaceOf(map).pathCost(path) + goal.offsetOf(path[path.length - 1]);
}

/** A heuristic's guess at the cost from `node` to `goal`. */
export type Estimate = ((node: number, goal: number) => number) & {
  /** Set if each new goal takes long to set up. */
  isPerGoal?: boolean;
  /** Set if it is a user's, whose values may have been stored as float32. */
  mayBeRounded?: boolean;
  /** Set if reading a value back is quicker than working it out again. */
  isCostly?: boolean;
  /** Drops what it has kept of earlier goals. */
  forget?(): void;
};

/** The least estimate from `node` to an end, by any of its seeds. It is admissible or consistent if `estimate` is. */
export function estimateTo(estimate: Estimate, node: number, { count, nodes, offsets, end }: Seeds): number {
  if (end >= 0) return estimate(node, end);
  let least = Infinity;
  for (let i = 0; i < count; i++) least = Math.min(least, estimate(node, nodes[i]) + offsets[i]);
  return least;
}

/** The same from an end to `node`. */
export function estimateFrom(estimate: Estimate, { count, nodes, offsets, end }: Seeds, node: number): number {
  if (end >= 0) return estimate(end, node);
  let least = Infinity;
  for (let i = 0; i < count; i++) least = Math.min(least, offsets[i] + estimate(nodes[i], node));
  return least;
}

/** Values this close, relative to their size, count as equal: rounding is never a result. */
export const TOLERANCE = 1e-8;
/** Sums of the same steps in another order differ by about this much, relative to their size. */
export const ROUNDING = 1e-13;

/** Two values that were each rounded to float32 may be this far apart, relative to their size. */
export const FLOAT32_NOISE = 2 ** -23;

/** Whether a float32 needs more than 16 of its bits, as one that was rounded nearly always does. */
export function isFullFloat32(value: number): boolean {
  const split = value * (2 ** 37 + 1);
  return value < Infinity && split - (split - value) !== value;
}
