import { isDigraph, type RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import type { IndexParts } from '../../search/index-parts.js';
import { atAnyAngle } from './at-any-angle.js';
import { dissectIfItPays, unlessRefused } from './builds.js';
import * as costs from './costs.js';
import { onDigraph } from './on-digraphs.js';
import { onTerrain, onUniformGrid } from './on-grids.js';
import { type Candidate, type Methods, type QuerySample, Ranking } from './ranking.js';

export function methodsFor(map: RouteMap): Methods {
  if (isDigraph(map)) return onDigraph(map);
  if (map.kind === 'any-angle') return atAnyAngle(map);
  return map.cost ? onTerrain(map) : onUniformGrid(map);
}

/**
 * The exact methods for a batch, soonest done first. A few trial queries say what a search takes here, and each stage
 * of preprocessing is carried out only if it promises to repay itself, so that the next can be judged from it.
 */
export async function rankMethods(index: IndexParts, batch: QuerySample): Promise<Candidate[]> {
  const { map } = index;
  const tree = costs.wholeTree(map);
  if (spaceOf(map).timetable) return rankByTime(index, (batch.count * tree) / 2 / costs.ASSUMED_THREADS);
  const methods = methodsFor(map);
  const sharesStarts = 2 * batch.newStarts < batch.count;

  const indexed = new Ranking(index, batch);
  const floor = sharesStarts ? 0 : ((await methods.searchFloor?.(indexed)) ?? 0);
  if (floor > 0) await methods.weighIndexes(indexed, floor);
  if (indexed.best < floor) return [...indexed.sorted(), { algorithm: 'astar', seconds: floor / 1e9 }];

  const ranking = new Ranking(index, batch);
  const aStar = methods.aStarQuery(await ranking.tryOut('astar', map.nodeCount > 2 ** 20 ? 3 : ranking.trials));
  ranking.consider('astar', { build: 0, query: aStar });
  if (sharesStarts) ranking.consider('tree', { build: tree, query: 200 + (tree * batch.newStarts) / batch.count });
  await methods.weighSearches(ranking, aStar);
  await methods.weighIndexes(ranking, ranking.best);
  return ranking.sorted();
}

/** The exact methods by the time of a query alone, for an index that is kept. */
export function rankByQuery(index: IndexParts): Promise<Candidate[]> {
  return spaceOf(index.map).timetable ? rankByTime(index, Infinity) : methodsFor(index.map).byQuery(index);
}

/** Under speeds by the time of day every method searches, and `cch` gives the best potentials. `searching` is without them. */
async function rankByTime(index: IndexParts, searching: number): Promise<Candidate[]> {
  const plain: Candidate = { algorithm: 'astar', seconds: searching / 1e9 };
  const isDissected = await unlessRefused(() => dissectIfItPays(index, searching));
  return isDissected ? [{ algorithm: 'cch', seconds: plain.seconds / 10 }, plain] : [plain];
}

/** Whether a plain search that kept threads busy for `seconds` took several times as long as preprocessing would. */
export function autoWouldBeQuicker(map: RouteMap, seconds: number): boolean {
  return (1e9 * seconds) / costs.ASSUMED_THREADS > 2.5 * methodsFor(map).leastBuild();
}
