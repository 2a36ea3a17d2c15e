import { type Changes, placeOfChange } from '../../map/changes/changes.js';
import { cellLine, lineOf } from '../../map/lines.js';
import type { RouteMap } from '../../map/map.js';
import { coordinatesOf } from '../../map/map.js';
import { streetName } from '../../map/roads/edge-table.js';
import { drawableEdges } from '../../map/roads/graph.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { readSpot, Spot } from '../../map/spot.js';
import { changeFigure } from '../../report/picture/change.js';
import { lineInPicture } from '../../report/picture/route-line.js';
import { canPicture } from '../../report/picture/scene.js';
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
  if (!canPicture(map) || worst.length === 0) return;
  const streets = snapping?.streets ?? (map.kind === 'graph' ? map.inner?.streets : undefined);
  const [before, after] = [0, 1].map(() => new SearchedRouter(map, streets));
  await before.prepare(1, true);
  for (const result of worst.slice(0, PICTURED)) {
    const changes = await scenarios.changesOf(result.number);
    after.apply(changes);
    await after.prepare(1, true);
    const [start, goal] = [trips.starts, trips.goals].map((spots) =>
      readSpot(spots, result.example?.trip ?? 0, new Spot()),
    );
    const [old, now] = [before, after].map(({ router }) => [lineInPicture(router, start, goal)]);
    result.picture = changeFigure(map, { before: old, after: now, changed: changedLines(map, changes) });
  }
}

/** Says of each result where its scenario's first change lies. */
export async function addPlaces(results: ScenarioResult[], scenarios: Scenarios, map: RouteMap): Promise<void> {
  const table = map.kind === 'graph' ? drawableEdges(map) : undefined;
  for (const result of new Set(results)) {
    const place = placeOfChange(await scenarios.changesOf(result.number), 0);
    result.street = table && streetName(table, place);
    if (!canPicture(map)) continue;
    const at = map.kind === 'graph' && table ? lineOf(map, table, place).slice(0, 2) : coordinatesOf(map, place);
    if (!at.some(Number.isNaN)) result.at = at;
  }
}

function changedLines(map: RouteMap, changes: Changes): number[][] {
  if (changes.length > 2 * MOST_MARKED) return [];
  const places = Array.from({ length: changes.length / 2 }, (_, i) => placeOfChange(changes, 2 * i));
  if (map.kind === 'grid') return places.map((cell) => cellLine(map, [cell, cell]));
  const table = drawableEdges(map);
  return places.map((row) => lineOf(map, table, row));
}
