import { InputError, quote } from '../base/errors.js';
import { crsOfPoints, pointAdder } from '../formats/crs/into-map.js';
import type { TableOptions } from '../formats/options.js';
import { plainNumber } from '../formats/table/numbers.js';
import type { Locator } from '../map/locator.js';
import { OFF_MAP, type PlaceList } from '../map/places.js';
import type { Space } from '../map/space.js';

/** `place` is from the command line: a node's id, or else `x,y`. */
export function addGivenPlace(locator: Locator, list: PlaceList, place: string, options: TableOptions): void {
  const { map } = locator;
  const node = locator.space.nodeNamed(place);
  const point = place.split(',').map((part) => plainNumber(part.trim()));
  if (node === OFF_MAP && [2, 3].includes(point.length) && point.every(Number.isFinite))
    pointAdder(locator, crsOfPoints(undefined, map, options))(list, point[0], point[1], point[2]);
  else list.addNode(node);
}

export function notOnMap(flag: string, place: string, { hasIds }: Space): InputError {
  const advice = hasIds ? "a node's id, or an x,y near an edge" : 'an x,y within it, as inspect describes it';
  return new InputError(`${flag} ${quote(place)} is not on the map. Give ${advice}`);
}
