// The trips of a run of scenarios, held in memory at the spots where they join the unchanged map.

import { FloatList } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { type TextColumn, TextList } from '../../base/text-column.js';
import type { QueryOptions } from '../../formats/options.js';
import { Pairs } from '../../formats/queries/pairs.js';
import { checkNamedColumns, readPoints } from '../../formats/queries/points.js';
import { type Queries, queryId } from '../../formats/queries/query-list.js';
import { openQueries } from '../../formats/queries/read-queries.js';
import type { RouteMap } from '../../map/map.js';
import { countMisses } from '../../map/misses.js';
import type { SnapOptions } from '../../map/options.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { spaceOf } from '../../map/spaces.js';
import { SpotList, type Spots } from '../../map/spot.js';
import { type Placed, placeSides } from '../../pipeline/by-source/side.js';
import { addSnap, emptyTally, noteMisses, type Tally } from '../../pipeline/by-trip/tally.js';
import type { JobContext } from '../../pipeline/context.js';
import type { Inputs } from '../../pipeline/inputs.js';
import { prepareSnapping } from '../../pipeline/snapping.js';
import { Ends } from '../../routing/ends.js';
import { pointSummary } from '../../routing/snap-summary.js';

const MOST_TRIPS = 20_000_000;

export interface Trips {
  count: number;
  ids: TextColumn;
  volumes: Float64Array;
  starts: Spots;
  goals: Spots;
  tally: Tally;
}

interface TripSource {
  trips: Trips;
  snapping?: Snapping;
  survey: Placed['survey'];
  /** Set if the trips are those between some points. */
  pairs?: Pairs;
}

type TripOptions = QueryOptions & SnapOptions & { sources?: string; targets?: string };

/** From the file of queries, or else between the points of `sources` and `targets`. */
export async function readTrips(context: JobContext, loaded: Inputs, options: TripOptions): Promise<TripSource> {
  const { map, queries } = loaded;
  if (options.sources !== undefined) return tripsBetween(map, options.sources, options);
  const source = await openQueries(
    queries,
    loaded,
    { ...options, hasVolumes: true },
    '. For the trips between some stops, give --sources instead',
  );
  context.defer(source.close);
  const snapping = await prepareSnapping(source.locator, options);
  const trips = await placeTrips(source.batches, map, snapping);
  if (trips.count === 0) throw InputError.of(queries as string, 'there are no trips');
  noteMisses(map, trips.tally, (cause) => options.onNote?.(`${queries}: ${cause}`), source.locator.named);
  return { trips, snapping, survey: pointSummary(trips.tally) };
}

async function tripsBetween(map: RouteMap, sources: string, options: TripOptions): Promise<TripSource> {
  if ((options.volume ?? 'none') !== 'none')
    throw new InputError('--volume names a column of a table of trips, and every trip between --sources counts as 1');
  const from = await readPoints(sources, map, options);
  const to = options.targets === undefined ? from : await readPoints(options.targets, map, options);
  checkNamedColumns([from, to], options);
  const pairs = new Pairs(from, to);
  checkCount(pairs.count);
  if (pairs.count === 0) throw InputError.of(sources, 'one point makes no trip');
  const { snapping, survey } = await placeSides(map, from, to, options);
  return { trips: await placeTrips(pairs.batches(), map, snapping), snapping, survey, pairs };
}

function checkCount(count: number): void {
  if (count > MOST_TRIPS) throw new InputError('whatif is limited to 20 million trips');
}

async function placeTrips(batches: AsyncIterable<Queries>, map: RouteMap, snapping?: Snapping): Promise<Trips> {
  const ends = new Ends(spaceOf(map).placer(snapping));
  const [starts, goals] = [new SpotList(), new SpotList()];
  const [ids, volumes, tally] = [new TextList(), new FloatList(), emptyTally()];
  for await (const batch of batches) {
    checkCount(volumes.length + batch.length);
    for (const places of [batch.start, batch.goal]) countMisses(tally.misses, map, places);
    for (let i = 0; i < batch.length; i++) {
      ids.push(queryId(batch, i));
      volumes.push(batch.volumes?.[i] ?? 1);
      const { start, goal, startResult, goalResult } = ends.join(batch.start, batch.goal, i);
      addSnap(tally, batch, i, 'start', startResult, start.distance);
      addSnap(tally, batch, i, 'goal', goalResult, goal.distance);
      starts.push(start);
      goals.push(goal);
    }
  }
  return {
    count: volumes.length,
    ids: ids.take(),
    volumes: volumes.view(),
    starts: starts.toShared(),
    goals: goals.toShared(),
    tally,
  };
}
