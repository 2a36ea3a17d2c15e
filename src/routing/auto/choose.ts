import { bytesIn } from '../../base/arrays.js';
import { mix, spread } from '../../base/random.js';
import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import { TautArcs } from '../../map/any-angle/arcs.js';
import type { Digraph, RouteMap } from '../../map/map.js';
import { isDigraph } from '../../map/map.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { Spot } from '../../map/spot.js';
import { judgeEnds, OK } from '../../map/status.js';
import type { AlgorithmName } from '../../search/algorithms.js';
import { checkFits, estimateTotal, IndexTooLarge, OverBudget } from '../../search/build-context.js';
import { NoSmallSeparators } from '../../search/cch/dissect.js';
import type { Dissection } from '../../search/cch/dissection.js';
import { customizedBytes, suitsCch } from '../../search/cch/hierarchy.js';
import { ConnectPhase } from '../../search/ch/connect.js';
import type { Hierarchy } from '../../search/ch/hierarchy.js';
import { visibilityGraphSize } from '../../search/ch/search-graph.js';
import { suitsAlt } from '../../search/grid/alt.js';
import { suitsJps } from '../../search/grid/jps.js';
import { meanCellLabel } from '../../search/hub/cell-labels.js';
import { estimateLabelSize } from '../../search/hub/labels.js';
import type { IndexParts } from '../../search/index-parts.js';
import { makePlan, type PlanOptions } from '../plan.js';
import { Router } from '../router.js';
import * as costs from './costs.js';

/** Some queries of a batch. */
export interface QuerySample {
  length: number;
  /** The nodes at or near the ends of one of them. */
  ends(index: number): [start: number, goal: number];
  /** How many queries they stand for. */
  count: number;
  /** How many of all those have another start than the query before. */
  newStarts: number;
  /** Whether their ends are points, which lie along streets. */
  hasPoints?: boolean;
}

export interface Candidate {
  algorithm: AlgorithmName;
  heuristic?: string;
  /** Estimated, for its preprocessing and all the queries. */
  seconds: number;
}

const LANDMARKS = 8;
/** In expansions. */
const SHORT_TRIAL = 2 ** 15;
const FEW_JUMP_POINTS = 8;
/** More corners than this are dense clutter, whose labels have thousands of hubs each. Labelling may take so many nanoseconds. */
const [MOST_CORNERS, LONGEST_LABELLING] = [50_000, 3e10];
const MOST_LABELLED = 300_000;
/** A larger index would take longer to load than most batches could save. */
const MOST_KEPT_CELL_BYTES = 2 ** 29;

/**
 * The exact methods for a batch, soonest done first. A few trial queries say what a search takes here, and each stage
 * of preprocessing is carried out only if it promises to repay itself, so that the next can be judged from it.
 */
export async function rankMethods(index: IndexParts, batch: QuerySample): Promise<Candidate[]> {
  const { map } = index;
  if (spaceOf(map).timetable)
    return rankByTime(index, (batch.count * costs.wholeTree(map)) / 2 / costs.ASSUMED_THREADS);
  const candidates: Candidate[] = [];
  const best = (): number => 1e9 * Math.min(...candidates.map(({ seconds }) => seconds));
  const consider = (algorithm: AlgorithmName, { build, query }: costs.Times, heuristic?: string): void => {
    candidates.push({ algorithm, heuristic, seconds: (build + (batch.count * query) / costs.ASSUMED_THREADS) / 1e9 });
  };

  const sharesStarts = 2 * batch.newStarts < batch.count;
  /** `searching` is the time that the batch would take without an index. */
  const considerIndexes = async (searching: number): Promise<void> => {
    const saving = (): number =>
      Math.min(searching, best()) - (costs.LEAST_QUERY * batch.count) / costs.ASSUMED_THREADS;
    if (map.kind === 'any-angle') {
      const labels = await unlessRefused(() => labelIfItPays(index, map, saving()));
      if (labels) for (const [algorithm, times] of costs.afterCornerLabels(map, labels)) consider(algorithm, times);
      return;
    }
    const dissect = async (): Promise<void> => {
      const dissection = await unlessRefused(() => dissectIfItPays(index, saving()));
      if (dissection) consider('cch', costs.afterDissection(dissection));
    };
    const labelsFirst = suitsLabels(map) && !batch.hasPoints && costs.labelsRepay(map, batch.count);
    if (!labelsFirst) await dissect();
    // The states of a grid's cells take far longer to contract than their few arcs suggest.
    if (spaceOf(map).hasTurnCosts && candidates.some(({ algorithm }) => algorithm === 'cch')) return;
    const hierarchy = await unlessRefused(() => contractIfItPays(index, saving()));
    if (hierarchy) for (const [algorithm, times] of timesAfter(map, hierarchy, batch)) consider(algorithm, times);
    if (labelsFirst) await dissect();
  };

  if (isDigraph(map) && !sharesStarts) {
    const floor = await searchFloor(index, batch);
    if (floor > 0) await considerIndexes(floor);
    if (best() < floor)
      return [...candidates.sort((a, b) => a.seconds - b.seconds), { algorithm: 'astar', seconds: floor / 1e9 }];
    candidates.length = 0;
  }

  const trials = batch.count < 1000 ? 3 : 8;
  const work = await tryOut('astar', index, batch, map.nodeCount > 2 ** 20 ? 3 : trials);
  const aStar = costs.aStarQuery(map, work);
  consider('astar', { build: 0, query: aStar });
  if (sharesStarts)
    consider('tree', {
      build: costs.wholeTree(map),
      query: 200 + (costs.wholeTree(map) * batch.newStarts) / batch.count,
    });
  if (isDigraph(map) && best() > 3 * costs.reversal(map))
    consider('bidirectional', {
      build: costs.reversal(map),
      query: costs.bidirectionalQuery(await tryOut('bidirectional', index, batch, trials)),
    });
  if (suitsAlt(map) && map.cost) consider('alt', costs.alt(map, work));
  else if (isDigraph(map) || (map.kind === 'grid' && map.cost)) {
    const build = (isDigraph(map) ? 2 : 1) * LANDMARKS * 1.3 * costs.wholeTree(map);
    consider('astar', { build, query: aStar / 3 }, `landmarks:${LANDMARKS}`);
  }
  // At any angle a straight line is a good estimate already, unless the map is a maze.
  if (map.kind === 'any-angle' && aStar > 4e5)
    for (const [count, gain] of [
      [LANDMARKS, 2],
      [4 * LANDMARKS, 4],
    ])
      consider('astar', { build: count * 3 * costs.wholeTree(map), query: aStar / gain }, `landmarks:${count}`);
  await unlessRefused(async () => {
    if (suitsJps(map) && best() > 1.5 * costs.jumpsBuild(map))
      consider('jps', { build: 0, query: costs.jpsQuery(await tryOut('jps', index, batch, 16)) });
  });
  await considerIndexes(best());
  return candidates.sort((a, b) => a.seconds - b.seconds);
}

/**
 * The least time that searching a graph would take, if that is far more than dissecting it, and otherwise 0. It spares
 * full trials. Hardly any heuristic or second direction cuts the n nodes that Dijkstra expands to below n^(2/3).
 */
async function searchFloor(index: IndexParts, batch: QuerySample): Promise<number> {
  const map = index.map as Digraph;
  const floorOf = (expanded: number): number => {
    const floor =
      (batch.count * costs.aStarQuery(map, { expanded: expanded ** (2 / 3), generated: 0 })) / costs.ASSUMED_THREADS;
    return floor > 2 * costs.dissectionBuild(map) ? floor : 0;
  };
  const maxExpansions = Math.max(SHORT_TRIAL, map.nodeCount >> 5);
  if (floorOf(maxExpansions) === 0) return 0;
  return floorOf((await tryOut('astar', index, batch, 4, { heuristic: 'zero', maxExpansions })).expanded);
}

/** The exact methods by the time of a query alone, for an index that is kept. The choice rests on the map alone. */
export async function rankByQuery(index: IndexParts): Promise<Candidate[]> {
  const { map } = index;
  if (spaceOf(map).timetable) return rankByTime(index, Infinity);
  const named = (...names: AlgorithmName[]): Candidate[] => names.map((algorithm) => ({ algorithm, seconds: 0 }));
  const landmarks = { algorithm: 'astar', heuristic: 'landmarks', seconds: 0 } as const;
  if (map.kind === 'any-angle') {
    const labels = await unlessRefused(() => labelIfItPays(index, map, Infinity));
    if (!labels) return named('astar');
    const isSmall = 12 * labels.ofCell * map.grid.freeCount <= MOST_KEPT_CELL_BYTES;
    return isSmall ? named('hub-cells', 'hub', 'astar') : named('hub', 'astar');
  }
  if (isDigraph(map) || map.cost) {
    const isDissected = !suitsLabels(map) && (await unlessRefused(() => dissectIfItPays(index, Infinity)));
    const indexes = isDissected ? named('cch', 'hub', 'ch') : named('hub', 'ch');
    // A hierarchy of a large terrain would take many minutes to build.
    const alt = suitsAlt(map as RouteMap) ? named('alt') : [];
    return [...(alt.length > 0 && map.nodeCount > MOST_LABELLED ? [] : indexes), ...alt, landmarks, ...named('astar')];
  }
  const [cells, hasJps, side] = [spaceOf(map).openNodes(), Boolean(suitsJps(map)), (map.width + map.height) / 2];
  const pick = (number: number): number => cells[(mix(number + 1) >>> 0) % cells.length];
  const sample: QuerySample = { length: 64, ends: (i) => [pick(2 * i), pick(2 * i + 1)], count: 0, newStarts: 0 };
  const searches = hasJps ? named('jps', 'astar') : [landmarks, ...named('astar')];
  const indexed = await unlessRefused(async () => {
    if (cells.length === 0) return [];
    // On open ground a search goes straight to its goal, while the subgoals all see each other and are slow to contract.
    const { expanded } = await tryOut(hasJps ? 'jps' : 'astar', index, sample, 16);
    if (expanded <= (hasJps ? FEW_JUMP_POINTS : side)) return [];
    const hierarchy = await index.hierarchy();
    const isSmall = costs.cellLabelBytes(map, estimateLabelSize(hierarchy)) <= MOST_KEPT_CELL_BYTES;
    return isSmall ? named('hub-cells', 'hub', 'ch') : named('hub', 'ch');
  });
  return indexed?.length === 0 && !hasJps ? named('astar') : [...(indexed ?? []), ...searches];
}

/** Under speeds by the time of day every method searches, and `cch` gives the best potentials. `searching` is without them. */
async function rankByTime(index: IndexParts, searching: number): Promise<Candidate[]> {
  const plain: Candidate = { algorithm: 'astar', seconds: searching / 1e9 };
  const isDissected = await unlessRefused(() => dissectIfItPays(index, searching));
  return isDissected ? [{ algorithm: 'cch', seconds: plain.seconds / 10 }, plain] : [plain];
}

/** Hub labels answer a small graph sooner than `cch` does. Turns make them slow to build, and sums slow to use. */
function suitsLabels(map: RouteMap): map is Digraph {
  return isDigraph(map) && map.nodeCount <= MOST_LABELLED && !map.turns && spaceOf(map).measures.length === 0;
}

function timesAfter(map: RouteMap, hierarchy: Hierarchy, sample: QuerySample): [AlgorithmName, costs.Times][] {
  const label = estimateLabelSize(hierarchy);
  const { ch, hub } = costs.afterContraction(hierarchy, label, meanSeedCount(map, hierarchy, sample));
  const times: [AlgorithmName, costs.Times][] = [
    ['ch', ch],
    ['hub', hub],
  ];
  return map.kind === 'grid' && !map.cost ? [...times, ['hub-cells', costs.afterLabels(map, label, hub)]] : times;
}

/** Dissects a graph if that should take less than `saving` nanoseconds, and gives up if customizing it would not. */
export async function dissectIfItPays(index: IndexParts, saving: number): Promise<Dissection | undefined> {
  const { map, context } = index;
  if (!suitsCch(map) || (saving < costs.dissectionBuild(map) && !index.built.includes('dissection'))) return undefined;
  context.workBudget = saving / costs.ADDITION;
  const dissection = await index.dissection().finally(() => {
    context.workBudget = Infinity;
  });
  checkFits(context, bytesIn(dissection) + customizedBytes(dissection, false));
  return dissection;
}

/** Builds the hierarchy if that should take less than `saving` nanoseconds, and gives up if it takes much more. */
export async function contractIfItPays(index: IndexParts, saving: number): Promise<Hierarchy | undefined> {
  if (index.built.includes('hierarchy')) return index.hierarchy();
  if (saving < 1.5e8 + (index.map.kind === 'grid' ? costs.jumpsBuild(index.map) : 0)) return undefined;
  if (index.map.kind === 'any-angle')
    return costs.cornerSearches(visibilityGraphSize(index.map)) < saving ? index.hierarchy() : undefined;
  if (saving === Infinity) return index.hierarchy();
  const { map } = index;
  // A terrain's graph is all its cells, so it need not be listed to be judged.
  if (map.kind === 'grid' && map.cost && costs.hierarchyBuild(map.freeCount, map.freeCount * map.moves) > 2 * saving)
    return undefined;
  const { network } = await index.searchGraph();
  if (1.3 * costs.hierarchyBuild(network.nodeCount, network.head.length) > saving) return undefined;
  index.context.workBudget = (1.5 * saving) / costs.WITNESS_ARC;
  return index.hierarchy();
}

/** The same for the labels of a map's corners. A visibility graph may be far too large to list, so a sample goes first. */
async function labelIfItPays(
  index: IndexParts,
  map: AnyAngle,
  saving: number,
): Promise<costs.CornerLabels | undefined> {
  const allowed = Math.min(saving, LONGEST_LABELLING);
  if (map.corners.length / 4 > MOST_CORNERS || costs.cornerLabelling(visibilityGraphSize(map)) > allowed)
    return undefined;
  index.context.workBudget = allowed / costs.LABELLING_STEP;
  const labels = await index.labels().finally(() => {
    index.context.workBudget = Infinity;
  });
  const { hierarchy, forward } = labels;
  const [cells, sight] = [spaceOf(map).openNodes(), new TautArcs(map, 0)];
  const seeds =
    estimateTotal(cells.length, (i) => sight.seed(cells[i], new Seeds()).count, 256) / Math.max(1, cells.length);
  return {
    seeds,
    ofCorner: forward.hub.length / Math.max(1, hierarchy.up.nodeCount),
    ofCell: meanCellLabel(map, labels),
  };
}

/** Whether a plain search that kept threads busy for `seconds` took several times as long as preprocessing would. */
export function autoWouldBeQuicker(map: RouteMap, seconds: number): boolean {
  const build = isDigraph(map)
    ? costs.dissectionBuild(map)
    : map.kind !== 'grid' || map.cost
      ? 30 * costs.wholeTree(map)
      : costs.jumpsBuild(map);
  return (1e9 * seconds) / costs.ASSUMED_THREADS > 2.5 * build;
}

/** Undefined if the preprocessing in `action` would not fit, or was given up. */
export async function unlessRefused<T>(action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if ([IndexTooLarge, OverBudget, NoSmallSeparators].some((refusal) => error instanceof refusal)) return undefined;
    throw error;
  }
}

/** The mean work of a few queries from all over the batch. */
async function tryOut(
  algorithm: AlgorithmName,
  index: IndexParts,
  { length, ends }: QuerySample,
  trials: number,
  options: PlanOptions = {},
): Promise<costs.Work> {
  const router = await Router.create(await makePlan(algorithm, index, options));
  const work = { expanded: 0, generated: 0 };
  let tried = 0;
  // Queries that need no search say little, so a few more make up for them.
  for (let searched = 0; searched < trials && tried < Math.min(length, 8 * trials); tried++) {
    const [start, goal] = ends(spread(tried, length));
    router.route(new Spot().atNode(start), new Spot().atNode(goal));
    work.expanded += router.outcome.expanded;
    work.generated += router.outcome.generated;
    if (router.outcome.expanded > 0) searched++;
  }
  return { expanded: work.expanded / Math.max(1, tried), generated: work.generated / Math.max(1, tried) };
}

function meanSeedCount(map: RouteMap, hierarchy: Hierarchy, sample: QuerySample): number {
  const seeds = new ConnectPhase(map, hierarchy);
  const ends = Array.from(
    { length: Math.min(32, sample.length) },
    (_, i) => sample.ends(spread(i, sample.length))[0],
  ).filter((end) => judgeEnds(spaceOf(map), end, end) === OK);
  return Math.max(
    1,
    ends.reduce((sum, end) => sum + seeds.connect(new Seeds().only(end)).count, 0) / Math.max(1, ends.length),
  );
}
