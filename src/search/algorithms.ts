import type { RouteMap } from '../map/map.js';
import { bestFirst } from './astar/best-first.js';
import { uniformAStar } from './astar/uniform.js';
import { type Geometric, geometricEstimate } from './heuristics/geometric.js';
import { METRICS, type Metric } from './heuristics/metrics.js';
import type { Search } from './search.js';

/** All that a thread needs to make its own search. It is plain data, and its arrays are shared. */
export interface SearchPlan {
  map: RouteMap;
  heuristic: Geometric;
  weight: number;
  maxExpansions: number;
}

export interface Algorithm {
  /** Which of the options that only some algorithms have it takes. */
  takes: readonly ('heuristic' | 'weight')[];
  isOptimal(plan: SearchPlan): boolean;
  search(plan: SearchPlan): Search;
}

export const ALGORITHMS = {
  astar: {
    takes: ['heuristic', 'weight'],
    isOptimal: ({ heuristic, weight }) => heuristic.admissible && weight <= 1,
    search: aStar,
  },
  dijkstra: { takes: [], isOptimal: () => true, search: aStar },
  greedy: {
    takes: ['heuristic'],
    isOptimal: () => false,
    search: ({ map, heuristic, maxExpansions }) =>
      bestFirst(map, geometricEstimate(map, heuristic), { gWeight: 0, hWeight: 1, reopen: false, maxExpansions }),
  },
} satisfies Record<string, Algorithm>;

export type AlgorithmName = keyof typeof ALGORITHMS;

function aStar({ map, heuristic, weight, maxExpansions }: SearchPlan): Search {
  const metric = weight === 1 ? octantLinear(heuristic) : undefined;
  if (map.kind === 'grid' && !map.cost && metric) return uniformAStar(map, metric, maxExpansions);
  const hWeight = heuristic.scale === 0 ? 0 : weight;
  return bestFirst(map, geometricEstimate(map, heuristic), { gWeight: 1, hWeight, reopen: true, maxExpansions });
}

function octantLinear({ name, admissible }: Geometric): Metric | undefined {
  return admissible && name !== 'euclidean' && name !== 'haversine' ? METRICS[name] : undefined;
}
