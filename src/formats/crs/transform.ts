import { InputError } from '../../base/errors.js';
import { type Crs, type Datum, describeCrs, isOnEllipsoid } from '../../map/crs.js';
import { isOnEarth, RADIANS, wrapDegrees } from '../../map/sphere.js';
import { loadProj4, type Projection, parseProjection } from './libraries.js';

/** Gives NaN for a place that has no coordinates in the other system. */
export type Transform = (x: number, y: number) => [x: number, y: number];

/** Undefined if coordinates stay as they are. Throws if there is no known way from the one system to the other. */
export function transformBetween(from: Crs, to: Crs): Transform | undefined {
  const isSame = from.epsg === undefined ? from.definition === to.definition : from.epsg === to.epsg;
  if (isSame && from.kind === to.kind) return undefined;
  if (!isOnEllipsoid(from) || !isOnEllipsoid(to)) {
    const { kind, name } = isOnEllipsoid(from) ? to : from;
    const cause = kind === 'local' ? 'is not tied to the Earth' : 'has no definition that is known here';
    throw refusal(from, to, `${name} ${cause}`);
  }
  const steps = [toOwnDegrees(from), shiftBetween(from, to), fromOwnDegrees(to)].filter((step) => step !== undefined);
  if (steps.length === 0) return undefined;
  // Results are rounded far below the accuracy of any survey, to keep noise out of the last digits in reports.
  const scale = to.kind === 'geographic' ? 1e11 : 1e6;
  return (x, y) => {
    let point: [number, number] = [x, y];
    for (const step of steps) point = Number.isFinite(point[0] + point[1]) ? step(point[0], point[1]) : [NaN, NaN];
    return [Math.round(point[0] * scale) / scale, Math.round(point[1] * scale) / scale];
  };
}

/** Whether `transformBetween` has a way to WGS 84. */
export function reachesWgs84(crs: Crs): boolean {
  return crs.datum?.toWgs84 !== undefined;
}

/** Transforms each x and y in turn. */
export function transformed<Line extends number[] | Float64Array>(line: Line, transform: Transform): Line {
  const result = line.slice() as Line;
  for (let at = 0; at < line.length; at += 2) [result[at], result[at + 1]] = transform(line[at], line[at + 1]);
  return result;
}

/** To the longitudes and latitudes of its own datum. Undefined if it has those already. */
export function toOwnDegrees({ kind, definition, metresPerUnit }: Crs): Transform | undefined {
  if (kind !== 'projected') return undefined;
  const projection = parseProjection(definition as string) as Projection;
  return (x, y) => {
    const { x: lon = NaN, y: lat = NaN } = projection.inverse({ x: x * metresPerUnit, y: y * metresPerUnit }) ?? {};
    return [wrapDegrees((lon + (projection.from_greenwich ?? 0)) / RADIANS), lat / RADIANS];
  };
}

function fromOwnDegrees({ kind, definition, metresPerUnit }: Crs): Transform | undefined {
  if (kind !== 'projected') return undefined;
  const projection = parseProjection(definition as string) as Projection;
  return (lon, lat) => {
    const place = { x: lon * RADIANS - (projection.from_greenwich ?? 0), y: lat * RADIANS };
    const { x = NaN, y = NaN } = (isOnEarth(lon, lat) ? projection.forward(place) : null) ?? {};
    return [x / metresPerUnit, y / metresPerUnit];
  };
}

function shiftBetween(from: Crs & { datum: Datum }, to: Crs & { datum: Datum }): Transform | undefined {
  const datums = [from.datum, to.datum];
  if (from.datum.key === to.datum.key || datums.every(({ toWgs84 }) => toWgs84?.length === 0)) return undefined;
  if (!datums.every(({ toWgs84 }) => toWgs84)) throw refusal(from, to, 'the shift between their datums is not known');
  const [source, target] = datums.map(({ a, b, toWgs84 }) =>
    toWgs84?.length ? `+proj=longlat +a=${a} +b=${b} +towgs84=${toWgs84}` : 'WGS84',
  );
  const converter = loadProj4()(source, target);
  return (lon, lat) => (isOnEarth(lon, lat) ? converter.forward<[number, number]>([lon, lat]) : [NaN, NaN]);
}

function refusal(from: Crs, to: Crs, cause: string): InputError {
  const advice = [from, to].some(({ kind }) => kind === 'local')
    ? "Give x and y in the map's own units"
    : 'Bring both files into one system first, as with: ogr2ogr -t_srs EPSG:4326 OUT IN';
  return new InputError(`${describeCrs(from)} cannot be transformed into ${describeCrs(to)}: ${cause}. ${advice}`);
}
