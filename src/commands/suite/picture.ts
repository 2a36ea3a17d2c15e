// The worst changes of a job, on tonight's map.

import { textAt } from '../../base/text-column.js';
import { readPoints } from '../../formats/queries/points.js';
import { QueryList } from '../../formats/queries/query-list.js';
import { openReportReader } from '../../formats/reports/reader.js';
import { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import { OFF_MAP, type PlaceList, placeAt } from '../../map/places.js';
import { spotInPicture } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import type { JobContext } from '../../pipeline/context.js';
import { buildContextOf } from '../../pipeline/prepare.js';
import { snappingFor } from '../../pipeline/snapping.js';
import { endsOf, type RowChange } from '../../report/changes.js';
import type { Markup } from '../../report/markup.js';
import { changeFigure } from '../../report/picture/change.js';
import { PlaceRouter } from '../../routing/place-router.js';
import { makePlan } from '../../routing/plan.js';
import { Router } from '../../routing/router.js';
import { IndexParts } from '../../search/index-parts.js';
import type { SuiteJob } from './definition.js';

const PICTURED = 5;

/** The picture has the routes as they are now, their ends, and the routes as they were if the `old` report has paths. */
export async function pictureChanges(
  context: JobContext,
  { options }: SuiteJob,
  map: RouteMap,
  changes: RowChange[],
  old: string,
): Promise<Markup | undefined> {
  const space = spaceOf(map);
  if (!space.hasCoordinates || space.cells?.hasFloors) return undefined;
  if (options.command === 'loads')
    return changeFigure(map, {
      before: [],
      after: [],
      changed: changes.flatMap(({ key }) => space.linesOfStep(key)).map((line) => space.inPicture(line)),
    });
  // A report's ends do not tell the routes of tours, named places or departures.
  if ((options.tour ?? options.places ?? space.timetable) !== undefined) return undefined;
  const worst = changes.slice(0, PICTURED);
  const [locator, list] = [new Locator(map), new QueryList()];
  const isByPoints = options.command === 'matrix' || options.command === 'reach';
  const sources = await placeAdder(locator, isByPoints ? options.sources : undefined, options);
  const targets =
    options.command === 'matrix' && options.targets ? await placeAdder(locator, options.targets, options) : sources;
  for (const { key, old: before, new: now } of worst) {
    const [start, goal] = endsOf(isByPoints ? key : ((now ?? before)?.places ?? []));
    sources(list.start, start);
    targets(list.goal, options.command === 'reach' ? start : goal);
  }
  const queries = list.take();
  const snapping = snappingFor(locator, options);
  const router = await Router.create(
    await makePlan('astar', new IndexParts(map, buildContextOf(context, 0)), { paths: true }),
  );
  const places = new PlaceRouter(router, snapping);
  const [after, ends]: number[][][] = [[], []];
  for (let i = 0; i < queries.length; i++) {
    places.join(queries.start, queries.goal, i);
    after.push(router.lineInPicture(places.start, places.goal));
    for (const spot of [places.start, places.goal].filter(({ node }) => node >= 0))
      ends.push(spotInPicture(space, spot, snapping?.streets, space.isGeographic));
  }
  return changeFigure(map, { before: await oldRoutes(map, old, worst), after, changed: [], ends });
}

/** Returns the function that adds a place by its name in a report: a point's id, a node's, or a cell's `x,y`. */
async function placeAdder(
  locator: Locator,
  path: string | undefined,
  options: SuiteJob['options'],
): Promise<(list: PlaceList, name?: string) => void> {
  const { map } = locator;
  const points = path === undefined ? undefined : await readPoints(path, map, { ...options, keep: undefined });
  for (const degrees of points?.table?.locator.pointKinds ?? []) locator.expectPoints(degrees);
  return (list, name = '') => {
    const [x, y] = name.split(',').map(Number);
    const index = points?.places.nodes.findIndex((_, i) => textAt(points.ids, i) === name) ?? -1;
    if (points) index < 0 ? list.addNode(OFF_MAP) : list.addCopy(placeAt(points.places, index));
    else if (locator.space.hasIds) locator.addId(list, name, false);
    else Number.isFinite(x + y) ? locator.addPoint(list, x, y) : list.addNode(OFF_MAP);
  };
}

/** A node that the map no longer has is left out. */
async function oldRoutes(map: RouteMap, report: string, changes: RowChange[]): Promise<number[][]> {
  const reader = await openReportReader(report, {});
  try {
    const column = reader.details.indexOf('path');
    if (column < 0) return [];
    const keys = new Set(changes.map(({ key }) => key.join('\0')));
    const paths: (string | [number, number])[][] = [];
    for await (const rows of reader.batches)
      for (const { key, details } of rows)
        if (keys.has(key) && details?.[column]) paths.push(JSON.parse(String(details[column])));
    const space = spaceOf(map);
    const nodesOf = (ids: unknown[]): number[] =>
      ids.map((id) => space.nodeNamed(String(id))).filter((node) => node >= 0);
    return paths.map((path) =>
      space.inPicture(space.hasIds ? space.lineThrough(nodesOf(path)) : path.flat().map(Number)),
    );
  } finally {
    reader.close();
  }
}
