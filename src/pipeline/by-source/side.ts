import { shared, sharedCopy } from '../../base/arrays.js';
import { located } from '../../base/errors.js';
import type { TextColumn } from '../../base/text-column.js';
import type { QueryOptions } from '../../formats/options.js';
import type { Points } from '../../formats/queries/points.js';
import { allPoints } from '../../formats/queries/points.js';
import type { KeptColumn } from '../../formats/queries/query-list.js';
import { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import type { SnapOptions } from '../../map/options.js';
import type { Places } from '../../map/places.js';
import { AT_POINT } from '../../map/places.js';
import type { Graph } from '../../map/roads/graph.js';
import { LEADS_IN, LEADS_OUT } from '../../map/roads/snap/fragments.js';
import type { Role } from '../../map/roads/snap/snapper.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { snappingOn } from '../../map/roads/snap/snapping.js';
import type { Placer } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import { Spot, SpotList } from '../../map/spot.js';
import { type MatrixEnds, type SpotSide, sumsByArc } from '../../routing/many/ends.js';
import { Survey } from '../../routing/many/survey.js';
import { prepareSnapping } from '../snapping.js';
import type { Summary } from '../summary.js';
import { validateTexts } from '../validate.js';

/** What a report says of the points of one side. */
export interface Names {
  ids: TextColumn;
  kept: Points['kept'];
}

export function namesOf({ ids, kept }: Points): Names {
  return { ids, kept };
}

/** The kept columns of one side, under the names that a report gives them. */
export function keptOf(side: 'source' | 'target', { kept }: Names): KeptColumn[] {
  return kept.map(({ name, type }) => ({ name: `${side}_${name}`, type }));
}

export function validateSide({ ids, kept }: Names, count: number): void {
  for (const column of [ids, ...kept.map(({ values }) => values)]) validateTexts(column, count);
}

/** Sources and targets that have been put on the map. */
export interface Placed {
  ends: MatrixEnds;
  snapping?: Snapping;
  survey: Pick<Summary, 'snaps' | 'cutOff'>;
}

export async function placeSides(
  map: RouteMap,
  from: Points,
  to: Points,
  options: SnapOptions & QueryOptions,
): Promise<Placed> {
  const locator = new Locator(map);
  for (const { table } of [from, to])
    for (const degrees of table?.locator.pointKinds ?? []) locator.expectPoints(degrees);
  const snapping = await prepareSnapping(locator, options);
  const { streets, fragments } = snapping ?? {};
  const placer = spaceOf(map).placer(snapping);
  const [sources, targets] = [
    placeSide(from.places, map, placer, LEADS_OUT),
    placeSide(to.places, map, placer, LEADS_IN),
  ];
  // What is said of the points holds for the map that they snapped to.
  const { unchanged } = map as Partial<Graph>;
  const before = unchanged ?? map;
  const connector = spaceOf(before).connector(
    unchanged && snapping ? snappingOn(unchanged, snapping).streets : streets,
  );
  const survey = new Survey(before, placer, connector, options.onNote).of(
    { ...from, side: sources },
    { ...to, side: targets },
  );
  return { ends: { map, streets, fragments, sources, targets, arcSums: sumsByArc(map) }, snapping, survey };
}

function placeSide(places: Places, map: RouteMap, placer: Placer, role: Role): SpotSide {
  const count = places.nodes.length;
  const firstSpot = shared(Int32Array, count + 1);
  if (places.nodes.every((node) => node > AT_POINT && node < map.nodeCount)) {
    for (let i = 0; i <= count; i++) firstSpot[i] = i;
    return { firstSpot, spots: { node: sharedCopy(places.nodes) } };
  }
  const [spots, spot] = [new SpotList(), new Spot()];
  for (let i = 0; i < count; i++) {
    spots.push(placer.place(places, i, spot));
    if (placer.move(places, i, spot, role)) spots.push(spot);
    firstSpot[i + 1] = spots.length;
  }
  return { firstSpot, spots: spots.toShared() };
}

export function everyNode(map: RouteMap, path: string): Points {
  try {
    return allPoints(map);
  } catch (error) {
    throw located(error, path);
  }
}
