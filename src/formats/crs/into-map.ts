// How points in some system come onto a map.

import { InputError } from '../../base/errors.js';
import { type Crs, describeCrs, isOnEllipsoid, isWgs84, WGS84 } from '../../map/crs.js';
import type { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import { OFF_MAP, type PlaceList } from '../../map/places.js';
import { spaceOf } from '../../map/spaces.js';
import { crsOption } from './read-crs.js';
import { reachesWgs84, type Transform, transformBetween } from './transform.js';

/** A graph in degrees that names no system is in WGS 84. */
function systemOf(map: RouteMap): Crs | undefined {
  return spaceOf(map).isGeographic && !isOnEllipsoid(map.crs) ? WGS84 : map.crs;
}

/** The system of a table's x and y: its own, or else that of `--crs`. Undefined stands for the map's. */
export function crsOfPoints(stated: Crs | undefined, map: RouteMap, { crs: given }: { crs?: string }): Crs | undefined {
  if (given === undefined || (stated && reachesWgs84(stated) && !stated.isAssumed)) return stated;
  const crs = crsOption('--crs', given);
  if (crs.kind === 'projected' && !systemOf(map)) throw unplaced(crs);
  return crs;
}

/** Undefined if such points are in the map's coordinates already, as they are taken to be where either system is missing. */
export function transformInto(map: RouteMap, crs: Crs | undefined): Transform | undefined {
  const own = systemOf(map);
  if (crs?.kind === 'geographic' && !own && spaceOf(map).cells && !crs.isAssumed) throw unplaced(crs);
  if (!crs || !own || (crs.isAssumed && own.kind === 'local')) return undefined;
  return crs.kind === 'local' && own.kind !== 'geographic' ? undefined : transformBetween(crs, own);
}

type AddPoint = (list: PlaceList, x: number, y: number, z?: number) => void;

/**
 * Throws unless points in `crs` can be put on the map. Longitudes and latitudes for a graph stay as they are, and are snapped on
 * the sphere, so that their snap distances are metres.
 */
export function pointAdder(locator: Locator, crs: Crs | undefined): AddPoint {
  const { map, cells } = locator.space;
  const transform = transformInto(map, crs);
  const own = systemOf(map);
  const staysInDegrees = !cells && (own ? isWgs84(crs) && own.kind === 'projected' : crs?.kind === 'geographic');
  locator.expectPoints(staysInDegrees);
  if (!transform || staysInDegrees) return (list, x, y, z) => locator.addPoint(list, x, y, staysInDegrees, z);
  const perUnit = cells ? 1 : (crs?.metresPerUnit || 1) / (own?.metresPerUnit || 1);
  return (list, x, y, z = NaN) => {
    const [east, north] = transform(x, y);
    if (Number.isFinite(east + north)) locator.addPoint(list, east, north, false, z * perUnit);
    else list.addPoint(OFF_MAP, NaN, NaN);
  };
}

function unplaced(crs: Crs): InputError {
  return new InputError(`these points are in ${describeCrs(crs)}, but the map names no system. Give it with --map-crs`);
}
