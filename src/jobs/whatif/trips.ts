// The trips of a run of scenarios, held in memory at the spots where they join the unchanged map.

import { InputError } from '../../errors.js';
import type { QueryOptions } from '../../formats/options.js';
import { openPairs } from '../../formats/queries/pairs.js';
import { type Queries, queryId } from '../../formats/queries/query-list.js';
import { openQueries, type QuerySource } from '../../formats/queries/read-queries.js';
import { FloatList } from '../../map/arrays.js';
import { OFF_MAP, type RouteMap } from '../../map/map.js';
import { countMisses } from '../../map/misses.js';
import type { SnapOptions } from '../../map/options.js';
import { Placer } from '../../map/placer.js';
import { needsSnapping } from '../../map/places.js';
import { LEADS_IN, LEADS_OUT } from '../../map/snap/fragments.js';
import type { Snapping } from '../../map/snap/snapping.js';
import { Spot, SpotList, type Spots } from '../../map/spot.js';
import { type TextColumn, TextList } from '../../map/text-column.js';
import { FragmentSearch } from '../../search/fragment-search.js';
import { MISSED, MOVED, SNAPPED, SWAPPED } from '../../search/place-router.js';
import type { JobContext } from '../context.js';
import type { Inputs } from '../inputs.js';
import { addSnap, emptyTally, noteMisses, type Tally } from '../run/tally.js';
import { prepareSnapping } from '../snapping.js';

const MOST_TRIPS = 20_000_000;

export interface Trips {
  count: number;
  ids: TextColumn;
  volumes: Float64Array;
  starts: Spots;
  goals: Spots;
  tally: Tally;
}

/** From the file of queries, or else between the points of `sources` and `targets`. */
export async function readTrips(
  context: JobContext,
  loaded: Inputs,
  options: QueryOptions & SnapOptions & { sources?: string; targets?: string },
): Promise<{ trips: Trips; snapping?: Snapping }> {
  const { map } = loaded;
  const { sources, targets } = options;
  const pairs = sources === undefined ? undefined : await openPairs(map, sources, targets, options);
  if (pairs) checkCount(pairs.expected());
  const file = pairs
    ? undefined
    : await openQueries(loaded.queries, loaded, options, '. For the trips between some stops, give --sources instead');
  if (file) context.defer(file.close);
  const { locator, batches } = pairs ?? (file as QuerySource);
  const snapping = await prepareSnapping(locator, options);
  const trips = await placeTrips(batches, map, snapping);
  const path = (sources ?? loaded.queries) as string;
  if (trips.count === 0) throw InputError.at(path, undefined, pairs ? 'one point makes no trip' : 'there are no trips');
  noteMisses(map, trips.tally, (cause) => options.onNote?.(`${path}: ${cause}`));
  return { trips, snapping };
}

function checkCount(count: number): void {
  if (count > MOST_TRIPS) throw new InputError('whatif is limited to 20 million trips');
}

async function placeTrips(batches: AsyncIterable<Queries>, map: RouteMap, snapping?: Snapping): Promise<Trips> {
  const placer = new Placer(map, snapping);
  const { streets, fragments } = snapping ?? {};
  const search = map.kind === 'graph' && streets && fragments ? new FragmentSearch(map, streets, fragments) : undefined;
  const ends = (['start', 'goal'] as const).map(
    (name) =>
      ({
        name,
        role: name === 'start' ? LEADS_OUT : LEADS_IN,
        spot: new Spot(),
        list: new SpotList(),
      }) as const,
  );
  const [ids, volumes, tally] = [new TextList(), new FloatList(), emptyTally()];
  for await (const batch of batches) {
    checkCount(volumes.length + batch.length);
    for (const { name } of ends) countMisses(tally.misses, map, batch[name]);
    for (let i = 0; i < batch.length; i++) {
      ids.push(queryId(batch, i));
      volumes.push(batch.volumes?.[i] ?? 1);
      for (const { name, spot } of ends) placer.place(batch[name], i, spot);
      const isApart = search?.separates(ends[0].spot, ends[1].spot) ?? false;
      for (const { name, role, spot, list } of ends) {
        const hasMoved = isApart && placer.move(batch[name], i, spot, role);
        if (needsSnapping(batch[name], i)) {
          const miss = spot.node === OFF_MAP && (placer.hitsSwapped(batch[name], i) ? SWAPPED : MISSED);
          addSnap(tally, batch, i, name, miss || (hasMoved ? MOVED : SNAPPED), spot.distance);
        }
        list.push(spot);
      }
    }
  }
  const [starts, goals] = ends.map(({ list }) => list.toShared());
  return { count: volumes.length, ids: ids.take(), volumes: volumes.view(), starts, goals, tally };
}
