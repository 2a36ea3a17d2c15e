import { InputError } from '../base/errors.js';

/** The Earth's mean radius, in metres. */
export const EARTH_RADIUS = 6_371_008.8;
export const RADIANS = Math.PI / 180;

/** Metres between two points given in degrees, by the haversine formula. */
export function greatCircle(lon1: number, lat1: number, lon2: number, lat2: number): number {
  const north = Math.sin(((lat2 - lat1) * RADIANS) / 2);
  const east = Math.sin(((lon2 - lon1) * RADIANS) / 2);
  const haversine = north * north + Math.cos(lat1 * RADIANS) * Math.cos(lat2 * RADIANS) * east * east;
  return 2 * EARTH_RADIUS * Math.asin(Math.min(1, Math.sqrt(haversine)));
}

/** Whether every known x, y pair could be a longitude and a latitude, in units of which `perDegree` make a degree. */
export function fitDegrees(points: Float64Array | number[], perDegree = 1): boolean {
  return points.every((value, i) => !(Math.abs(value) > (i & 1 ? 90 : 360) * perDegree));
}

/** The same angle, from -180 to 180. */
export function wrapDegrees(degrees: number): number {
  return degrees - 360 * Math.round(degrees / 360);
}

export function isOnEarth(lon: number, lat: number): boolean {
  return Math.abs(lon) <= 360 && Math.abs(lat) <= 90;
}

export function checkOnEarth(lon: number, lat: number): void {
  if (!isOnEarth(lon, lat))
    throw new InputError(
      `longitude ${lon}, latitude ${lat} is not on Earth. Are they swapped, or not in degrees? --map-crs gives a map's system`,
    );
}

/** Writes x, y and z of a place on the unit sphere to `into`, from `at` on. */
export function writeUnitVector(lon: number, lat: number, into: Float64Array, at: number): void {
  const radius = Math.cos(lat * RADIANS);
  into[at] = radius * Math.cos(lon * RADIANS);
  into[at + 1] = radius * Math.sin(lon * RADIANS);
  into[at + 2] = Math.sin(lat * RADIANS);
}

/** Over this many degrees, a great circle and the straight line between longitudes and latitudes part by centimetres. */
export const STRAIGHT_DEGREES = 0.01;

/** The place at a share of the short way from one to another. Its longitude is within 180 degrees of the first's. */
export function pointOnArc(lon: number, lat: number, nextLon: number, nextLat: number, share: number): number[] {
  const east = wrapDegrees(nextLon - lon);
  const angle = greatCircle(lon, lat, nextLon, nextLat) / EARTH_RADIUS;
  if (Math.abs(east) <= STRAIGHT_DEGREES || share === 0 || share === 1 || Math.sin(angle) < 1e-9)
    return [lon + share * east, lat + share * (nextLat - lat)];
  const ends = new Float64Array(6);
  writeUnitVector(0, lat, ends, 0);
  writeUnitVector(east, nextLat, ends, 3);
  const [x, y, z] = [0, 1, 2].map(
    (k) => Math.sin((1 - share) * angle) * ends[k] + Math.sin(share * angle) * ends[3 + k],
  );
  return [lon + Math.atan2(y, x) / RADIANS, Math.atan2(z, Math.hypot(x, y)) / RADIANS];
}
