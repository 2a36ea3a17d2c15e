import { InputError } from '../base/errors.js';
import type { Grid } from '../map/grid/grid.js';
import { isDigraph, isUniformGrid, type RouteMap } from '../map/map.js';
import type { Graph } from '../map/roads/graph.js';
import { sumsByArc } from '../map/roads/links.js';
import { spaceOf } from '../map/spaces.js';
import { type BestFirstRules, bestFirst } from './astar/best-first.js';
import { bucketsFor } from './astar/buckets.js';
import { dialDijkstra, packArcs } from './astar/dial.js';
import { hexagonalAStar, suitsHexagonalAStar } from './astar/hexagonal.js';
import type { TieBreak } from './astar/open-list.js';
import type { Priority, PriorityName } from './astar/priority.js';
import { terrainAStar } from './astar/terrain.js';
import { uniformAStar } from './astar/uniform.js';
import { bidirectional } from './bidirectional/average-potentials.js';
import type { HalvesRules } from './bidirectional/halves.js';
import { meetInTheMiddle } from './bidirectional/mm.js';
import { nearOptimalBidirectional } from './bidirectional/nbs.js';
import { checkSuitsCch } from './cch/hierarchy.js';
import { inNode } from './cch/in-node.js';
import { hierarchySearch } from './ch/hierarchy-search.js';
import { ChQuery } from './ch/query.js';
import { altSearch } from './grid/alt.js';
import { jumpPointSearch, suitsJps } from './grid/jps.js';
import { suitsBuckets } from './grid/surface.js';
import { DISTANCES, type DistanceName, OCTANT_LINEAR } from './heuristics/distances.js';
import { type Heuristic, onlyGeometric } from './heuristics/heuristic.js';
import type { UserModule } from './heuristics/module.js';
import { anyAngleCellSearch, cellSearch } from './hub/cell-search.js';
import { HubQuery } from './hub/query.js';
import type { IndexParts } from './index-parts.js';
import type { Estimate, Search } from './search.js';
import { throughCorners } from './through-corners.js';
import { TREE_BYTES_PER_NODE, treeSearch } from './tree.js';

/** All that a thread needs to make its own search. It is plain data, and its arrays are shared. */
interface SearchConfig<Index = unknown> {
  map: RouteMap;
  heuristic: Heuristic;
  weight: number;
  /** Absent for the linear one. */
  priority?: Exclude<PriorityName, 'linear'> | { module: UserModule };
  bpmx?: boolean;
  tieBreak?: TieBreak;
  reopen: boolean;
  maxExpansions: number;
  needsPath: boolean;
  /** Set if a path keeps the shortcuts of its hierarchy. */
  isPacked?: boolean;
  index: Index;
}

export interface Plan extends SearchConfig {
  algorithm: AlgorithmName;
  /** Whether every cost is guaranteed to be the least. */
  optimal: boolean;
}

interface Algorithm<Index = unknown> {
  /** Which of the options that only some algorithms have it takes. */
  takes: readonly ('heuristic' | 'weight' | 'tieBreak' | 'reopen' | 'priority' | 'bpmx')[];
  /** The most that one thread's search can touch for each node of the map, beside its open list. */
  scratchBytes: number;
  /** Whether `expanded` counts the map's own nodes, so that it can be compared with that of A*. */
  countsNodes: boolean;
  /** Runs once, and its result is shared by all threads. */
  prepare(index: IndexParts, needs: Pick<SearchConfig, 'needsPath' | 'isPacked'>): Promise<Index>;
  /** The default is always. */
  isOptimal?(settings: SearchConfig<Index>): boolean;
  /** `priority` is that of the settings. */
  search(settings: SearchConfig<Index>, estimate: Estimate, priority?: Priority): Search;
}

function define<Index = undefined>(algorithm: Partial<Algorithm<Index>> & Pick<Algorithm<Index>, 'search'>): Algorithm {
  return { takes: [], scratchBytes: 16, countsNodes: true, prepare: async () => undefined, ...algorithm };
}

function fromBothEnds(
  search: (map: RouteMap, estimate: Estimate, rules: HalvesRules, heuristic: Heuristic) => Search,
): Algorithm {
  return define({
    takes: ['heuristic'],
    scratchBytes: 32,
    prepare: async ({ map }) => spaceOf(map).backward(),
    isOptimal: ({ heuristic }) => heuristic.consistent,
    search: ({ map, heuristic, index, maxExpansions }, estimate) =>
      search(map, estimate, { backward: index, maxExpansions }, heuristic),
  });
}

export const ALGORITHMS = {
  astar: define({
    takes: ['heuristic', 'weight', 'tieBreak', 'reopen', 'priority', 'bpmx'],
    isOptimal: ({ heuristic, weight, priority }) =>
      !priority && (weight === 0 || (heuristic.consistent && weight <= 1)),
    search: aStar,
  }),
  dijkstra: define({
    takes: ['tieBreak'],
    prepare: async ({ map }) => packArcs(map),
    search(settings, estimate) {
      if (!settings.index || settings.tieBreak) return aStar(settings, estimate);
      // Dial's keys are whole numbers, which leaves no room for the offsets of several seeds.
      const dial = dialDijkstra(settings.index, settings.maxExpansions);
      let general: Search | undefined;
      return (start, goal, outcome) => {
        if (start.count + goal.count === 2) return dial(start, goal, outcome);
        general ??= aStar(settings, estimate);
        general(start, goal, outcome);
      };
    },
  }),
  greedy: define({
    takes: ['heuristic', 'tieBreak'],
    isOptimal: () => false,
    search: (settings, estimate) =>
      bestFirst(settings.map, estimate, { ...settings, priority: (_, h) => h, reopen: false }),
  }),
  focal: define({
    takes: ['heuristic', 'weight'],
    isOptimal: () => false,
    search: (settings, estimate) =>
      bestFirst(settings.map, estimate, {
        ...settings,
        priority: undefined,
        weight: 1,
        focalWeight: settings.weight,
        reopen: true,
      }),
  }),
  bidirectional: fromBothEnds((map, estimate, rules, { consistent }) =>
    bidirectional(map, estimate, { ...rules, balanced: consistent && hasRoomForHalves(map) }),
  ),
  mm: fromBothEnds(meetInTheMiddle),
  nbs: fromBothEnds(nearOptimalBidirectional),
  bae: fromBothEnds((map, estimate, rules, { consistent }) =>
    bidirectional(map, estimate, { ...rules, balanced: consistent && hasRoomForHalves(map), alternates: true }),
  ),
  tree: define({ scratchBytes: TREE_BYTES_PER_NODE, search: ({ map, needsPath }) => treeSearch(map, needsPath) }),
  jps: define({
    countsNodes: false,
    prepare(index) {
      if (suitsJps(index.map)) return index.jumpGraph(index.map);
      throw new InputError(
        'jps is exact only on a uniform grid with --moves 8 and --corners never, and no turn costs, links or floors. Use astar, ch or hub',
      );
    },
    search: ({ map, index, maxExpansions, needsPath }) => jumpPointSearch(map as Grid, index, maxExpansions, needsPath),
  }),
  alt: define({
    scratchBytes: 36,
    prepare(index) {
      if (suitsBuckets(index.map)) return index.borderLandmarks(index.map);
      throw new InputError(
        'alt is for 4 or 8 plain moves on a grid whose costs span at most 16 million to 1. Use bidirectional with --heuristic landmarks',
      );
    },
    search: ({ map, index }) => altSearch(map as Grid, index),
  }),
  ch: define({
    scratchBytes: 24,
    countsNodes: false,
    prepare: async (index) => ({ hierarchy: await index.hierarchy(), topTable: await index.topTable() }),
    search: ({ map, index: { hierarchy, topTable }, needsPath, isPacked }) =>
      hierarchySearch(map, hierarchy, new ChQuery(hierarchy, topTable), needsPath, isPacked),
  }),
  cch: define({
    scratchBytes: 0,
    countsNodes: false,
    async prepare(index, { needsPath, isPacked }) {
      checkSuitsCch(index.map);
      const graph = index.map as Graph;
      // By the time of day the hierarchy gives only potentials, and no routes.
      if (graph.timetable)
        return { ...(await inNode.withIntervals(graph, await index.customized(false), index.context)), arcSums: [] };
      return { ...(await index.customized(needsPath)), arcSums: isPacked ? sumsByArc(graph) : [] };
    },
    search: (settings) => inNode.cchSearch(settings.map as Graph, settings.index, settings.index.arcSums, settings),
  }),
  hub: define({
    countsNodes: false,
    prepare: (index, { needsPath }) => index.labels(needsPath),
    search: ({ map, index, needsPath, isPacked }) =>
      hierarchySearch(map, index.hierarchy, new HubQuery(index), needsPath, isPacked),
  }),
  'hub-cells': define({
    scratchBytes: 0,
    countsNodes: false,
    prepare(index, { needsPath }) {
      const { map } = index;
      if (map.kind === 'any-angle' || isUniformGrid(map)) return index.cellLabels(map, needsPath);
      throw new InputError(
        'hub-cells is for a grid whose free cells all cost the same, without hexagons, turn costs, links or floors. On any other map, hub is the same method',
      );
    },
    search: ({ map, index, needsPath }) =>
      map.kind === 'any-angle' ? anyAngleCellSearch(map, index, needsPath) : cellSearch(map as Grid, index, needsPath),
  }),
};

export type AlgorithmName = keyof typeof ALGORITHMS;

export function searchOf(plan: Plan, estimate: Estimate, priority?: Priority): Search {
  const { map, algorithm } = plan;
  const search = ALGORITHMS[algorithm].search(plan, estimate, priority);
  return map.kind === 'any-angle' && algorithm !== 'tree' && algorithm !== 'hub-cells'
    ? throughCorners(map, search)
    : search;
}

/** Outweighs rounding, so that ties in f go toward the goal, and is far too small to show in a cost. */
const NUDGE = 1e-11;

function aStar(settings: SearchConfig, estimate: Estimate, priority?: Priority): Search {
  const { map, heuristic, weight, bpmx, maxExpansions } = settings;
  // Where f can fall, the open list that has a tie rule is the faster.
  const tieBreak = settings.tieBreak ?? (priority || bpmx || (weight > 1 && !settings.reopen) ? 'goal' : undefined);
  const geometric = onlyGeometric(heuristic);
  const plain = weight === 1 && !tieBreak && geometric?.admissible && OCTANT_LINEAR.includes(geometric.name);
  if (map.kind === 'grid' && plain) {
    const metric = DISTANCES[geometric.name as DistanceName];
    if (!map.cost) return uniformAStar(map, metric, maxExpansions);
    const buckets = bucketsFor(map);
    if (buckets) return terrainAStar(map, buckets, metric, maxExpansions);
  }
  if (weight === 1 && !tieBreak && geometric?.name === 'hex' && suitsHexagonalAStar(map))
    return hexagonalAStar(map, maxExpansions);
  const rules: BestFirstRules = {
    ...settings,
    tieBreak,
    priority: priority ?? (weight === 0 ? (g) => g : undefined),
    weight: weight * (tieBreak || spaceOf(map).hasIntegralCosts ? 1 : 1 + NUDGE),
    exact: heuristic.consistent && weight <= 1,
    // All the states of a node lie at one place.
    standIn: geometric && isDigraph(map) ? map.turns?.original : undefined,
  };
  return bestFirst(map, geometric?.scale === 0 ? DISTANCES.zero : estimate, rules);
}

/** Near 2^53, a whole cost plus half an estimate is rounded by more than 1. */
function hasRoomForHalves(map: RouteMap): boolean {
  return (
    !(isDigraph(map) && spaceOf(map).hasIntegralCosts) || map.weight.reduce((sum, weight) => sum + weight, 0) < 2 ** 46
  );
}
