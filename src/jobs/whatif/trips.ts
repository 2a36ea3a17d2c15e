// The trips of a run of scenarios, held in memory at the spots where they join the unchanged map.

import { InputError } from '../../errors.js';
import { queryId } from '../../formats/queries/query-list.js';
import type { QuerySource } from '../../formats/queries/read-queries.js';
import { FloatList } from '../../map/arrays.js';
import { OFF_MAP, type RouteMap } from '../../map/map.js';
import { countMisses } from '../../map/misses.js';
import { Placer } from '../../map/placer.js';
import { needsSnapping } from '../../map/places.js';
import { LEADS_IN, LEADS_OUT } from '../../map/snap/fragments.js';
import type { Snapping } from '../../map/snap/snapping.js';
import { Spot, SpotList, type Spots } from '../../map/spot.js';
import { type TextColumn, TextList } from '../../map/text-column.js';
import { FragmentSearch } from '../../search/fragment-search.js';
import { MISSED, MOVED, SNAPPED, SWAPPED } from '../../search/place-router.js';
import { addSnap, emptyTally, type Tally } from '../run/tally.js';

const MOST_TRIPS = 20_000_000;

export interface Trips {
  count: number;
  ids: TextColumn;
  volumes: Float64Array;
  starts: Spots;
  goals: Spots;
  tally: Tally;
}

export async function placeTrips(source: QuerySource, map: RouteMap, snapping?: Snapping): Promise<Trips> {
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
  for await (const batch of source.batches) {
    if (volumes.length + batch.length > MOST_TRIPS) throw new InputError('whatif is limited to 20 million trips');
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
