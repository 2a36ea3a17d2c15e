// Lengths on the ground, for a map whose coordinates are in some system.

import { InputError } from '../../base/errors.js';
import { type Crs, type Datum, isOnEllipsoid } from '../../map/crs.js';
import { boundsOf, distanceBetween, type Position } from '../../map/lines.js';
import { greatCircle, RADIANS, wrapDegrees } from '../../map/sphere.js';
import { type Transform, toOwnDegrees } from './transform.js';

/** A projection that changes lengths by no more than this share is taken as it is. */
const MOST_STRETCH = 0.01;
/** The scale is found over a step of this many metres. */
const STEP = 10;
/** The methods of projection that keep lengths nearly true over a region. */
const REGIONAL =
  /Transverse|Oblique|Krovak|Conic|Cassini|Stereographic|Azimuthal|Laborde|Grid|Bonne|Local|Urban|Guam|Skew/i;

export class Ground {
  /** What a length of 1 is in metres. It is 1 for degrees, whose lengths are metres, and where the unit is not known. */
  readonly metresPerUnit: number;
  /** Set if lengths are corrected. */
  readonly isStretched: boolean;
  private readonly toDegrees?: Transform;

  /** `sample` has the x and y of some places that span the map. */
  constructor(
    private readonly crs: Crs | undefined,
    readonly spherical: boolean,
    sample: Iterable<Position>,
  ) {
    if (crs?.kind === 'projected' && !crs.datum) checkIsRegional(crs);
    this.metresPerUnit = crs?.metresPerUnit || 1;
    this.toDegrees = isOnEllipsoid(crs) ? toOwnDegrees(crs) : undefined;
    const scales = this.toDegrees ? [...sample].flatMap(([x, y]) => this.extremesAt(x, y)) : [];
    this.isStretched = scales.some((scale) => Math.abs(1 / scale - 1) > MOST_STRETCH);
  }

  /** In the map's unit, and for degrees in metres. */
  between(one: Position, other: Position): number {
    if (!this.isStretched) return distanceBetween(one, other, this.spherical);
    const toDegrees = this.toDegrees as Transform;
    const length = greatCircle(...toDegrees(one[0], one[1]), ...toDegrees(other[0], other[1])) / this.metresPerUnit;
    if (Number.isNaN(length)) throw new InputError(`${one[0]}, ${one[1]} has no place in ${this.crs?.name}`);
    return length;
  }

  /** What a length of 1 at a place is corrected to, in the mean over all directions. */
  scaleAt(x: number, y: number): number {
    if (!this.isStretched) return 1;
    const [least, most] = this.extremesAt(x, y);
    return Math.sqrt(least * most) || 1;
  }

  /** The least and the greatest that a length of 1 at a place is on the ellipsoid: the axes of Tissot's indicatrix, inverted. */
  extremesAt(x: number, y: number): [least: number, most: number] {
    const { a, b } = (this.crs as Crs).datum as Datum;
    const toDegrees = this.toDegrees as Transform;
    const step = STEP / this.metresPerUnit;
    const [lon, lat] = toDegrees(x, y);
    const eccentricity = 1 - (b / a) ** 2;
    const w = 1 - eccentricity * Math.sin(lat * RADIANS) ** 2;
    const [perEast, perNorth] = [Math.cos(lat * RADIANS) / w ** 0.5, (1 - eccentricity) / w ** 1.5];
    const [[p, q], [r, s]] = [toDegrees(x + step, y), toDegrees(x, y + step)].map(([nextLon, nextLat]) =>
      [wrapDegrees(nextLon - lon) * perEast, (nextLat - lat) * perNorth].map((angle) => (angle * RADIANS * a) / STEP),
    );
    // At a pole a step has no east or north.
    if (!(Math.abs(lat) < 89.9)) return [NaN, NaN];
    const [sum, difference] = [Math.hypot(p + s, q - r), Math.hypot(p - s, q + r)];
    return [Math.abs(sum - difference) / 2, (sum + difference) / 2];
  }
}

/** A projection that cannot be computed here is taken as it is only if it is of a kind that keeps a region's lengths. */
function checkIsRegional({ name, definition = '' }: Crs): void {
  const [, method] = /(?:PROJECTION\[|METHOD\[|"method":\s*\{\s*"name":)\s*"([^"]*)"/i.exec(definition) ?? [];
  if (!method || REGIONAL.test(method)) return;
  throw new InputError(
    `lengths in ${name} are not those on the ground, and cannot be corrected here. Convert the file first, as with: ogr2ogr -t_srs EPSG:4326 OUT IN, or for a raster gdalwarp -t_srs with its UTM zone`,
  );
}

/** Nine places over the bounds of `values`, in which x and y begin every `stride` numbers. */
export function spanOf(values: ArrayLike<number>, stride: number): Position[] {
  const [west, south, east, north] = boundsOf([values], stride) ?? [];
  const along = (least: number, most: number): number[] => [least, (least + most) / 2, most];
  return along(west, east).flatMap((x) => along(south, north).map((y): Position => [x, y]));
}
