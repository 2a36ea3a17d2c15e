import { InputError, quote } from '../base/errors.js';
import { findId } from '../base/ids.js';
import { crsOfPoints, pointAdder } from '../formats/crs/into-map.js';
import type { QueryOptions } from '../formats/options.js';
import { kerbOf } from '../formats/queries/conditions.js';
import { addNamed } from '../formats/queries/place-columns.js';
import { plainNumber } from '../formats/table/numbers.js';
import type { Locator } from '../map/locator.js';
import { OFF_MAP, type PlaceList } from '../map/places.js';
import type { Space } from '../map/space.js';

/** `place` is from the command line: a name in `--places`, a node's id, or else `x,y`, with a floor or a z after it. */
export function addGivenPlace(locator: Locator, list: PlaceList, place: string, options: QueryOptions): void {
  const { map } = locator;
  const node = locator.space.nodeNamed(place);
  const { cells } = locator.space;
  const point = place
    .split(',')
    .map((part, i) => (i === 2 && cells?.hasFloors ? cells.levelNamed(part.trim()) : plainNumber(part.trim())));
  if (options.named && findId(options.named.ids, place) >= 0) {
    locator.expectAs(options.named);
    addNamed(list, place, options);
    return;
  }
  if (node === OFF_MAP && [2, 3].includes(point.length) && point.every(Number.isFinite))
    pointAdder(locator, crsOfPoints(undefined, map, options))(list, point[0], point[1], point[2]);
  else list.addNode(node);
  if (options.approach !== undefined) list.setConditions(NaN, kerbOf(options.approach, options), NaN);
}

export function notOnMap(flag: string, place: string, { hasIds }: Space): InputError {
  const advice = hasIds ? "a node's id, or an x,y near an edge" : 'an x,y within it, as inspect describes it';
  return new InputError(`${flag} ${quote(place)} is not on the map. Give ${advice}`);
}
