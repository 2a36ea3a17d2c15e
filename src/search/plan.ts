import { InputError, inRange, oneOf, wholeInRange } from '../errors.js';
import { ALGORITHMS, type AlgorithmName, type Plan } from './algorithms.js';
import { TIE_BREAKS, type TieBreak } from './astar/tie-heap.js';
import { heuristicNamed } from './heuristics/heuristic.js';
import type { IndexParts } from './index-parts.js';

export interface SearchOptions {
  /** The default is `astar`, and for a matrix `auto`. */
  algorithm?: AlgorithmName | 'auto';
  /** A name, or the path of a module. The default is the tightest geometric one that is admissible on the map. */
  heuristic?: string;
  /** A* orders nodes by g + `weight` * h. Above 1 it tends to expand fewer, and its costs are at most that many times the best. */
  weight?: number;
  /** Breaks ties in f by the larger g (`goal`) or the smaller. The default is whichever fixed rule is fastest. */
  tieBreak?: TieBreak;
  /**
   * Whether A* expands a node again when a cheaper route to it turns up. The default is true, but false for a `weight`
   * above 1 with a heuristic that is known to be consistent.
   */
  reopen?: boolean;
  /** A query that needs more expansions than this gets the status `limit`. */
  maxExpansions?: number;
  /** Whether every cell or node of each route is wanted. */
  paths?: boolean;
}

export const ALGORITHM_NAMES = [...Object.keys(ALGORITHMS), 'auto'] as (AlgorithmName | 'auto')[];

/** Finds the faults that need no map to be seen. */
export function checkSearchOptions({ algorithm, heuristic, weight, tieBreak, maxExpansions }: SearchOptions): void {
  if (algorithm !== undefined) oneOf('--algorithm', algorithm, ALGORITHM_NAMES);
  if (weight !== undefined) inRange('--weight', weight, 0, 1e9);
  if (tieBreak !== undefined) oneOf('--tie-break', tieBreak, TIE_BREAKS);
  if (maxExpansions !== undefined) wholeInRange('--max-expansions', maxExpansions, 0);
  if (algorithm === 'auto' && maxExpansions !== undefined) {
    throw new InputError('--max-expansions needs a named --algorithm, since each counts expansions in its own way');
  }
  heuristicNamed(heuristic);
}

/** The options that were given, and that `algorithm` has no use for. */
export function unusedOptions(algorithm: AlgorithmName | 'auto', options: SearchOptions): string[] {
  const takes: readonly string[] = algorithm === 'auto' ? [] : ALGORITHMS[algorithm].takes;
  const flags = { heuristic: '--heuristic', weight: '--weight', tieBreak: '--tie-break', reopen: '--no-reopen' };
  return Object.entries(flags).flatMap(([key, flag]) =>
    options[key as keyof typeof flags] === undefined || (key === 'reopen' && options.reopen) || takes.includes(key)
      ? []
      : [flag],
  );
}

/** Does whatever preprocessing `algorithm` and its heuristic need. */
export async function makePlan(algorithm: AlgorithmName, index: IndexParts, options: SearchOptions): Promise<Plan> {
  const { map } = index;
  const { takes, prepare, isOptimal } = ALGORITHMS[algorithm];
  const heuristic = await heuristicNamed(takes.includes('heuristic') ? options.heuristic : 'zero')(index);
  const weight = takes.includes('weight') ? (options.weight ?? 1) : 1;
  const settings = {
    map,
    heuristic,
    weight,
    tieBreak: options.tieBreak,
    // With a consistent heuristic, weighted A* keeps its bound without reopening (Likhachev, Gordon and Thrun, ARA*).
    reopen: options.reopen ?? !(weight > 1 && heuristic.consistent),
    maxExpansions: options.maxExpansions ?? Infinity,
    // Further measures, and costs before reweighting, are added up along the path.
    needsPath:
      options.paths === true || (map.kind === 'graph' && (map.measures.length > 0 || map.reweighting !== undefined)),
    index: await prepare(index),
  };
  return { ...settings, algorithm, optimal: isOptimal?.(settings) ?? true };
}
