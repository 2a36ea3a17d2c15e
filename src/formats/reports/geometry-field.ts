import { InputError } from '../../errors.js';
import type { RouteMap } from '../../map/map.js';
import type { Snapping } from '../../map/snap/snapping.js';
import type { Notes } from '../options.js';
import type { Field } from './format.js';
import type { ReportFormatName } from './names.js';

/** How a map's coordinates are written. */
export interface Surface {
  /** Whether they are written as longitudes and latitudes, and how many of the map's units then make a degree. */
  inDegrees: boolean;
  perDegree: number;
  /** Whether the map's own coordinates are degrees. */
  spherical: boolean;
}

/** Points that were given in degrees show that a map is in degrees. */
export function surfaceOf(map: RouteMap, snapping?: Snapping): Surface {
  const inDegrees = map.kind === 'graph' && (map.geographic || (snapping?.sphere !== undefined && !snapping.plane));
  const perDegree = (inDegrees && map.perDegree) || 1;
  return { inDegrees, perDegree, spherical: inDegrees && perDegree === 1 };
}

/**
 * The last field of a report, if it has geometries: always in GeoJSON, and in Parquet if they are `wanted` and the map
 * has coordinates. `surface` is set only with that field.
 */
export function geometryField(
  map: RouteMap,
  format: ReportFormatName,
  wanted: boolean,
  snapping: Snapping | undefined,
  { onNote }: Notes,
): { geometry: Field[]; surface?: Surface } {
  const isPlaced = map.kind === 'grid' || map.points !== undefined;
  if (format === 'geojson' && !isPlaced)
    throw new InputError("GeoJSON needs the nodes' coordinates. Give them with --nodes");
  if (format !== 'geojson' && !(format === 'parquet' && wanted && isPlaced)) return { geometry: [] };
  const surface = surfaceOf(map, snapping);
  const crs = surface.inDegrees ? 'degrees' : map.epsg;
  if (crs === undefined || (crs !== 'degrees' && format === 'parquet'))
    onNote?.("the geometries are in the map's own coordinates, and the report does not name their system");
  return { geometry: [{ name: 'geometry', type: 'geometry', crs }], surface };
}

/** A line's x and y in turn, as they are written. Undefined if some vertex has no coordinates. */
export function onSurface(line: number[], { perDegree }: Surface): number[] | undefined {
  if (line.some(Number.isNaN)) return undefined;
  return perDegree === 1 ? line : line.map((value) => value / perDegree);
}
