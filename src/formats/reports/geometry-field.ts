import { InputError } from '../../base/errors.js';
import type { Notes } from '../../base/progress.js';
import { type Crs, isOnEllipsoid, WGS84 } from '../../map/crs.js';
import type { RouteMap } from '../../map/map.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { spaceOf } from '../../map/spaces.js';
import { reachesWgs84, type Transform, transformBetween, transformed } from '../crs/transform.js';
import { projJsonOf, wktOf } from '../crs/write-crs.js';
import { cutLine, cutPolygons, type Polygon, unwrapped, wrapLongitude } from './antimeridian.js';
import type { Field, Geometry } from './format.js';
import type { ReportFormatName } from './names.js';

/** How a map's coordinates are written. */
export interface Surface {
  /** Whether they are written as longitudes and latitudes, and how many of the map's units then make a degree. */
  inDegrees: boolean;
  perDegree: number;
  /** Whether the map's own coordinates are degrees. */
  spherical: boolean;
  /** The map's system, if the report cannot name it and is written in WGS 84. */
  from?: Crs;
  /** Whether what is written is in degrees, and so is cut at 180. */
  isCut?: boolean;
}

/** Points that were given in degrees show that a map is in degrees. */
export function surfaceOf(map: RouteMap, snapping?: Snapping): Surface {
  const space = spaceOf(map);
  const inDegrees = space.isGeographic || (!map.crs && snapping?.sphere !== undefined && !snapping.plane);
  const perDegree = (inDegrees && space.perDegree) || 1;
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
  const isPlaced = spaceOf(map).hasCoordinates;
  if (format === 'geojson' && !isPlaced)
    throw new InputError("GeoJSON needs the nodes' coordinates. Give them with --nodes");
  if (format !== 'geojson' && !(format === 'parquet' && wanted && isPlaced)) return { geometry: [] };
  const surface = surfaceOf(map, snapping);
  const system = surface.inDegrees && !isOnEllipsoid(map.crs) ? WGS84 : map.crs;
  const name = system && (format === 'geojson' ? codeOf(system) : projJsonOf(system));
  const isInWgs84 = system !== undefined && (system.epsg === 4326 || (!name && reachesWgs84(system)));
  // GDAL takes WKT as a name too.
  const crs = isInWgs84 ? undefined : (name ?? (system && (wktOf(system) ?? codeOf(system))) ?? null);
  if (crs === null)
    onNote?.("the geometries are in the map's own coordinates, whose system is not known. --map-crs gives it");
  return {
    geometry: [{ name: 'geometry', type: 'geometry', crs }],
    surface: { ...surface, from: isInWgs84 ? system : undefined, isCut: isInWgs84 || surface.inDegrees },
  };
}

function codeOf({ epsg }: Crs): string | undefined {
  return epsg === undefined ? undefined : `urn:ogc:def:crs:EPSG::${epsg}`;
}

/** One thread's way to turn the map's lines and areas into a report's geometries. */
export class GeometryWriter {
  private readonly transform?: Transform;

  constructor(readonly surface: Surface) {
    this.transform = surface.from && transformBetween(surface.from, WGS84);
  }

  point(point: number[]): Geometry | undefined {
    const [parts] = this.placed([point]) ?? [];
    return parts && { type: 'Point', parts: this.surface.isCut ? [wrapLongitude(parts[0]), parts[1]] : parts };
  }

  lines(lines: number[][]): Geometry | undefined {
    const placed = this.placed(lines);
    const parts = this.surface.isCut ? placed?.flatMap(cutLine) : placed;
    return parts && (parts.length === 1 ? { type: 'LineString', parts: parts[0] } : { type: 'MultiLineString', parts });
  }

  /** `polygons` are in degrees already if the surface has a `perDegree`. */
  area(polygons: Polygon[] | undefined): Geometry | undefined {
    const { transform } = this;
    const placed = transform
      ? polygons?.map((rings) => unwrapped(rings.map((ring) => transformed(ring, transform))))
      : polygons;
    return placed && { type: 'MultiPolygon', parts: this.surface.isCut ? cutPolygons(placed) : placed };
  }

  private placed(lines: number[][]): number[][] | undefined {
    const { transform, surface } = this;
    const placed = lines.map((line) => (transform ? transformed(line, transform) : onSurface(line, surface)));
    return placed.some((line) => line.some(Number.isNaN)) ? undefined : placed;
  }
}

/** A line's x and y in turn, in degrees if the map has a `perDegree`. */
export function onSurface(line: number[], { perDegree }: Surface): number[] {
  return perDegree === 1 ? line : line.map((value) => value / perDegree);
}
