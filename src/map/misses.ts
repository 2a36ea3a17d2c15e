import { quote } from '../base/errors.js';
import { type Ids, idAt } from '../base/ids.js';
import { textAt } from '../base/text-column.js';
import type { RouteMap } from './map.js';
import { OFF_MAP, type Places } from './places.js';
import { spaceOf } from './spaces.js';

/** How many places were given, and how many of them miss the map. */
export interface Misses {
  places: number;
  unknownIds: number;
  firstUnknown?: string;
  points: number;
  /** The points that miss it, but would hit it with x and y swapped. */
  swapped: number;
}

export function noMisses(): Misses {
  return { places: 0, unknownIds: 0, points: 0, swapped: 0 };
}

/** Counts the places from `from` up to `to`. Whether a point misses a graph is known only once it is snapped. */
export function countMisses(
  misses: Misses,
  map: RouteMap,
  { nodes, points, names }: Places,
  from = 0,
  to = nodes.length,
): Misses {
  const space = spaceOf(map);
  misses.places += to - from;
  for (let i = from; i < to; i++) {
    if (nodes[i] !== OFF_MAP) continue;
    if (names) misses.firstUnknown ??= textAt(names, i);
    if (names || (space.hasIds && !points)) misses.unknownIds++;
    else {
      misses.points++;
      if (points && space.nodeAt(points[2 * i + 1], points[2 * i], false) >= 0) misses.swapped++;
    }
  }
  return misses;
}

/** Shows a name that `--places` has, since its names may be from another column or in another encoding than was meant. */
export function notAmong(name: string, named: Ids): string {
  return `${quote(name)} is not in --places, whose first name is ${quote(idAt(named, 0))}`;
}

/** A likely cause, if most places missed the map, or if any is not among the `named` ones. */
export function diagnose(misses: Misses, map: RouteMap, named?: Ids): string | undefined {
  const { places, unknownIds, firstUnknown, points, swapped } = misses;
  if (2 * swapped > places)
    return `${points} of ${places} points miss the map, and ${swapped} would hit it with their axes swapped. x is the longitude or column, and y the latitude or row`;
  if (2 * points > places) return `${points} of ${places} points miss the map. Are they in its units?`;
  if (named && firstUnknown !== undefined)
    return `${unknownIds} of ${places} places have an unknown name: ${notAmong(firstUnknown, named)}`;
  if (2 * unknownIds > places)
    return `${unknownIds} of ${places} node ids are not in the map. ${spaceOf(map).isExtract ? 'It has only the nodes of ways that the profile may use' : 'Ids are text: 7 and 07 differ'}`;
  return undefined;
}
