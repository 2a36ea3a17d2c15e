// The usual methods of projection, under the names that each notation has for them.

import type { Crs } from '../../map/crs.js';
import { RADIANS } from '../../map/sphere.js';
import { type Projection, parseProjection } from './libraries.js';

type Value = 'lat0' | 'long0' | 'lat1' | 'lat2' | 'lat_ts' | 'k0' | 'x0' | 'y0';
/** proj4's name for its value, its name in WKT 1, and its name and code with the EPSG. */
type Parameter = [value: Value, wkt: string, name: string, code: number];

interface Method {
  /** The method's name in a PROJ string. */
  proj: string;
  wkt: string;
  name: string;
  code: number;
  parameters: Parameter[];
  /** Whether a projection uses this method, and not a later one with the same `proj`. */
  fits?(projection: Projection): boolean;
}

const LATITUDE: Parameter = ['lat0', 'latitude_of_origin', 'Latitude of natural origin', 8801];
const LONGITUDE: Parameter = ['long0', 'central_meridian', 'Longitude of natural origin', 8802];
const OFFSETS: Parameter[] = [
  ['x0', 'false_easting', 'False easting', 8806],
  ['y0', 'false_northing', 'False northing', 8807],
];
const FIRST_PARALLEL = ['standard_parallel_1', 'Latitude of 1st standard parallel', 8823] as const;
const CENTRED = [LATITUDE, LONGITUDE, ...OFFSETS];
const SCALED: Parameter[] = [...CENTRED, ['k0', 'scale_factor', 'Scale factor at natural origin', 8805]];
const CYLINDRICAL: Parameter[] = [['lat_ts', ...FIRST_PARALLEL], LONGITUDE, ...OFFSETS];
const CONIC: Parameter[] = [
  ['lat0', 'latitude_of_origin', 'Latitude of false origin', 8821],
  ['long0', 'central_meridian', 'Longitude of false origin', 8822],
  ['lat1', ...FIRST_PARALLEL],
  ['lat2', 'standard_parallel_2', 'Latitude of 2nd standard parallel', 8824],
  ['x0', 'false_easting', 'Easting at false origin', 8826],
  ['y0', 'false_northing', 'Northing at false origin', 8827],
];

function method(
  proj: string,
  wkt: string,
  name: string,
  code: number,
  parameters: Parameter[],
  fits?: Method['fits'],
): Method {
  return { proj, wkt, name, code, parameters, fits };
}

const METHODS: Method[] = [
  method('tmerc', 'Transverse_Mercator', 'Transverse Mercator', 9807, SCALED),
  method('etmerc', 'Transverse_Mercator', 'Transverse Mercator', 9807, SCALED),
  method('utm', 'Transverse_Mercator', 'Transverse Mercator', 9807, SCALED),
  method(
    'lcc',
    'Lambert_Conformal_Conic_2SP',
    'Lambert Conic Conformal (2SP)',
    9802,
    CONIC,
    ({ k0, lat1, lat2 }) => k0 === 1 && lat1 !== lat2,
  ),
  method(
    'lcc',
    'Lambert_Conformal_Conic_1SP',
    'Lambert Conic Conformal (1SP)',
    9801,
    SCALED,
    ({ lat0, lat1 }) => lat0 === lat1,
  ),
  method('aea', 'Albers_Conic_Equal_Area', 'Albers Equal Area', 9822, CONIC),
  method('laea', 'Lambert_Azimuthal_Equal_Area', 'Lambert Azimuthal Equal Area', 9820, CENTRED),
  method('sterea', 'Oblique_Stereographic', 'Oblique Stereographic', 9809, SCALED),
  method('cass', 'Cassini_Soldner', 'Cassini-Soldner', 9806, CENTRED),
  method(
    'merc',
    'Mercator_1SP',
    'Popular Visualisation Pseudo Mercator',
    1024,
    CENTRED,
    ({ sphere, a, k0 }) => sphere === true && a === 6_378_137 && k0 === 1,
  ),
  method('merc', 'Mercator_2SP', 'Mercator (variant B)', 9805, CYLINDRICAL, ({ lat_ts }) => Boolean(lat_ts)),
  method('merc', 'Mercator_1SP', 'Mercator (variant A)', 9804, SCALED),
];

/** A projected system's method, and the value of each parameter in degrees or metres. Undefined for a rare one. */
export function conversionOf({ definition }: Crs): { method: Method; values: number[] } | undefined {
  const projection = parseProjection(definition ?? '');
  if (!projection || projection.from_greenwich) return undefined;
  const found = METHODS.find(({ proj, fits }) => projection.names.includes(proj) && (fits?.(projection) ?? true));
  const amountOf = ([key]: Parameter): number =>
    Number(((projection[key] ?? 0) / (key[0] === 'l' ? RADIANS : 1)).toPrecision(15));
  return found && { method: found, values: found.parameters.map(amountOf) };
}
