import { located } from '../../base/errors.js';
import type { TextColumn } from '../../base/text-column.js';
import type { QueryOptions } from '../../formats/options.js';
import { allPoints, type Points } from '../../formats/queries/points.js';
import type { KeptColumn } from '../../formats/queries/query-list.js';
import { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import type { SnapOptions } from '../../map/options.js';
import type { Graph } from '../../map/roads/graph.js';
import { type Snapping, snappingOn } from '../../map/roads/snap/snapping.js';
import { spaceOf } from '../../map/spaces.js';
import { type MatrixEnds, matrixEnds } from '../../routing/many/ends.js';
import { prepareSnapping } from '../snapping.js';
import type { Summary } from '../summary.js';
import { validateTexts } from '../validate.js';
import { Survey } from './survey.js';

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
  for (const { table } of [from, to]) if (table) locator.expectAs(table.locator);
  (from.table?.locator ?? locator).checkDepartures();
  const snapping = await prepareSnapping(locator, options);
  const ends = matrixEnds(map, from.places, to.places, snapping);
  const { streets, sources, targets } = ends;
  // What is said of the points holds for the map that they snapped to.
  const { unchanged } = map as Partial<Graph>;
  const before = unchanged ?? map;
  const connector = spaceOf(before).connector(
    unchanged && snapping ? snappingOn(unchanged, snapping).streets : streets,
  );
  const survey = new Survey(before, spaceOf(map).placer(snapping), connector, options.onNote).of(
    { ...from, side: sources },
    { ...to, side: targets },
  );
  return { ends, snapping, survey };
}

export function everyNode(map: RouteMap, path: string): Points {
  try {
    return allPoints(map);
  } catch (error) {
    throw located(error, path);
  }
}
