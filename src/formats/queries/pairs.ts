import { InputError } from '../../errors.js';
import { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import type { PlaceList, Places } from '../../map/places.js';
import { textAt } from '../../map/text-column.js';
import type { QueryOptions } from '../options.js';
import { checkNamedColumns, type Points, readPoints } from './points.js';
import { QueryList } from './query-list.js';
import type { QuerySource } from './read-queries.js';

/** A query from each source to each target, or without targets to each other source. Its id is "SOURCE to TARGET". */
export async function openPairs(
  map: RouteMap,
  sources: string,
  targets: string | undefined,
  options: QueryOptions,
): Promise<Pick<QuerySource, 'locator' | 'batches' | 'expected'>> {
  if (options.volume !== undefined)
    throw new InputError('--volume names a column of a table of trips, and every trip between --sources counts as 1');
  const from = await readPoints(sources, map, options);
  const to = targets === undefined ? from : await readPoints(targets, map, options);
  checkNamedColumns([from, to], options);
  const locator = new Locator(map);
  for (const { table } of [from, to])
    for (const degrees of table?.locator.pointKinds ?? []) locator.expectPoints(degrees);

  const idsOf = ({ ids, places }: Points): string[] => Array.from(places.nodes, (_, point) => textAt(ids, point));
  const [sourceIds, targetIds] = [idsOf(from), idsOf(to)];
  const list = new QueryList(0, true);
  function* scan(): Generator<void> {
    for (const [source, sourceId] of sourceIds.entries()) {
      for (const [target, targetId] of targetIds.entries()) {
        if (from === to && source === target) continue;
        list.ids?.push(`${sourceId} to ${targetId}`);
        copyPlace(from.places, source, list.start);
        copyPlace(to.places, target, list.goal);
      }
      yield;
    }
  }
  const count = sourceIds.length * (targetIds.length - Number(from === to));
  return { locator, batches: list.batches(scan()), expected: () => count };
}

function copyPlace({ nodes, points, names }: Places, index: number, list: PlaceList): void {
  if (points) list.addPoint(nodes[index], points[2 * index], points[2 * index + 1]);
  else list.addNode(nodes[index], names && textAt(names, index));
}
