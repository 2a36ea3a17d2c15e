import { inRange, oneOf, wholeInRange } from '../errors.js';
import type { RouteMap } from '../map/map.js';
import { ALGORITHMS, type Algorithm, type AlgorithmName, type SearchPlan } from './algorithms.js';
import { GEOMETRIC_NAMES, prepareGeometric, tightestGeometric } from './heuristics/geometric.js';

export interface SearchOptions {
  /** The default is `astar`. */
  algorithm?: AlgorithmName;
  /** The default is the tightest geometric one that is admissible on the map. */
  heuristic?: string;
  /** A* orders nodes by g + `weight` * h. Above 1 it is faster, and its costs are at most that many times the best. */
  weight?: number;
  /** A query that needs more expansions than this gets the status `limit`. */
  maxExpansions?: number;
  onNote?: (note: string) => void;
}

export interface Plan extends SearchPlan {
  algorithm: AlgorithmName;
  /** Whether every cost is guaranteed to be the least. */
  optimal: boolean;
}

export const ALGORITHM_NAMES = Object.keys(ALGORITHMS) as AlgorithmName[];

/** Finds the faults that need no map to be seen. */
export function checkSearchOptions({ algorithm, heuristic, weight, maxExpansions }: SearchOptions): void {
  if (algorithm !== undefined) oneOf('--algorithm', algorithm, ALGORITHM_NAMES);
  if (heuristic !== undefined) oneOf('--heuristic', heuristic, GEOMETRIC_NAMES);
  if (weight !== undefined) inRange('--weight', weight, 0, 1e9);
  if (maxExpansions !== undefined) wholeInRange('--max-expansions', maxExpansions, 0);
}

export async function makePlan(map: RouteMap, options: SearchOptions): Promise<Plan> {
  checkSearchOptions(options);
  const { algorithm = 'astar', maxExpansions = Infinity } = options;
  const { takes, isOptimal }: Algorithm = ALGORITHMS[algorithm];
  for (const option of ['heuristic', 'weight'] as const) {
    if (options[option] !== undefined && !takes.includes(option))
      options.onNote?.(`${algorithm} has no use for --${option}`);
  }
  const name = takes.includes('heuristic') ? options.heuristic : 'zero';
  const heuristic =
    name === undefined ? tightestGeometric(map) : prepareGeometric(map, oneOf('--heuristic', name, GEOMETRIC_NAMES));
  const plan = { map, heuristic, weight: takes.includes('weight') ? (options.weight ?? 1) : 1, maxExpansions };
  return { ...plan, algorithm, optimal: isOptimal(plan) };
}

/** The most memory that one thread's search can come to use, beside its open list. */
export function scratchBytes({ map }: Plan): number {
  return 16 * map.nodeCount;
}
