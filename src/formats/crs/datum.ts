// proj4 skips a shift of datum that it does not know, without a word. So each datum's shift is settled here, and one that
// is not known stays so.

import { type Datum, WGS84 } from '../../map/crs.js';
import { type Projection, parseProjection, register } from './libraries.js';
import type { Outline } from './outline.js';

const WGS84_NAME = /^(?:d_|gcs_)?(?:wgs.?(?:19)?84|world.geodetic.system.1984)/i;
/** Datums, NAD27 first, for which one shift is over 20 m wrong in part of their area, as measured against PROJ. */
const NO_SINGLE_SHIFT = [4267, 4127, 4144, 4154, 4160, 4240, 4248, 4630, 4727, 4805, 4818, 6990, 10_993];

export function isWgs84Datum({ base }: Outline): boolean {
  return WGS84_NAME.test(base.datum || base.name);
}

/** `projection` is the parsed definition, and `baseCode` that of its geographic system, if the register gives it. */
export function datumOf(outline: Outline, projection: Projection, baseCode?: number): Datum {
  const { base, definition } = outline;
  const { a, b } = projection;
  if (isWgs84Datum(outline)) return WGS84.datum as Datum;
  const code = base.epsg ?? baseCode ?? codeNamed(outline);
  const key = String(code ?? `${plain(base.datum)} ${a} ${b.toFixed(3)}`);
  const stated = /TOWGS84|BOUNDCRS/i.test(definition) ? projection.datum_params : undefined;
  const listed = parseProjection(`+proj=longlat +datum=${code ? `EPSG_${code}` : plain(base.datum)}`)?.datum_params;
  if (!stated && NO_SINGLE_SHIFT.includes(code as number)) return { key, a, b };
  const shift = (stated ?? listed)?.map(Number);
  // Nearly every datum on the ellipsoid of WGS 84 or GRS 80 is centred as they are, and a sphere stands for WGS 84 itself.
  const isModern = a === b || (Math.abs(a - 6_378_137) < 0.01 && Math.abs(b - 6_356_752.314) < 0.01);
  const isNear = isModern && Math.hypot(...(shift?.slice(0, 3) ?? [])) < 2.5;
  return { key, a, b, toWgs84: isNear ? [] : shift };
}

/** Finds the code of a datum by its name, since Esri's files give no codes. */
function codeNamed({ base }: Outline): number | undefined {
  const datum = `DATUM["${base.datum.startsWith('D_') ? '' : 'D_'}${base.datum}"`;
  const all = register('geographic').filter(({ authority }) => authority === 'EPSG');
  const named = all.filter(
    ({ wkt, description }) => wkt.includes(datum) || [base.datum, base.name].map(plain).includes(plain(description)),
  );
  return (named.find(({ name }) => name === base.name) ?? named.find(({ name }) => !name.endsWith('3D')))?.latestWkid;
}

function plain(name: string): string {
  return name.toLowerCase().replace(/^d_|[^a-z\d]/g, '');
}
