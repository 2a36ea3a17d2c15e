import { type Changes, placeOfChange } from '../../map/changes.js';
import type { RouteMap } from '../../map/map.js';
import { streetName } from '../../map/roads/edge-table.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { partInPicture } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import { readSpot, Spot } from '../../map/spot.js';
import { changeFigure } from '../../report/picture/change.js';
import type { ScenarioResult } from '../../report/whatif.js';
import { SearchedRouter } from '../../routing/scenarios/searched.js';
import type { Scenarios } from './scenarios.js';
import type { Trips } from './trips.js';

const PICTURED = 3;
/** More changes than this would hide the routes. */
const MOST_MARKED = 2000;

/** Gives the worst scenarios a picture of their example's route, before and after. */
export async function addPictures(
  worst: ScenarioResult[],
  scenarios: Scenarios,
  trips: Trips,
  map: RouteMap,
  snapping?: Snapping,
): Promise<void> {
  if (!spaceOf(map).hasCoordinates || worst.length === 0) return;
  const streets = spaceOf(map).connector(snapping?.streets).streets;
  const [before, after] = [0, 1].map(() => new SearchedRouter(map, streets));
  await before.prepare(1, true);
  for (const result of worst.slice(0, PICTURED)) {
    const changes = await scenarios.changesOf(result.number);
    after.apply(changes);
    await after.prepare(1, true);
    const [start, goal] = [trips.starts, trips.goals].map((spots) =>
      readSpot(spots, result.example?.trip ?? 0, new Spot()),
    );
    const [old, now] = [before, after].map(({ router }) => [router.lineInPicture(start, goal)]);
    result.picture = changeFigure(map, { before: old, after: now, changed: changedLines(map, changes) });
  }
}

/** Says of each result where its scenario's first change lies. */
export async function addPlaces(results: ScenarioResult[], scenarios: Scenarios, map: RouteMap): Promise<void> {
  const { edges, hasCoordinates, lineOfPart } = spaceOf(map);
  for (const result of new Set(results)) {
    const place = placeOfChange(await scenarios.changesOf(result.number), 0);
    result.street = edges && streetName(edges, place);
    if (!hasCoordinates) continue;
    const at = lineOfPart(place).slice(0, 2);
    if (!at.some(Number.isNaN)) result.at = at;
  }
}

function changedLines(map: RouteMap, changes: Changes): number[][] {
  if (changes.length > 2 * MOST_MARKED) return [];
  const space = spaceOf(map);
  return Array.from({ length: changes.length / 2 }, (_, i) => partInPicture(space, placeOfChange(changes, 2 * i)));
}
