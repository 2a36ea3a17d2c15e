import { readFileSync, statSync } from 'node:fs';
import { InputError, quote, within } from '../../base/errors.js';
import { type Crs, describeCrs, WGS84 } from '../../map/crs.js';
import { RADIANS } from '../../map/sphere.js';
import { datumOf, isWgs84Datum } from './datum.js';
import { parseProjection, type Registered, register, registered } from './libraries.js';
import { type Outline, outlineOf } from './outline.js';

/** GeoPackage's and GDAL's names for having no system. */
const UNDEFINED = /^(?:|undefined|none|null|\w+\["undefined (?:geographic )?srs".*)$/is;
const IN_DEGREES = /(?:CRS:?84h?|\b4326)$/i;

/** The system that a definition or a name such as `EPSG:32632` gives. Undefined if the text says that there is none. */
export function readCrs(given: string): Crs | undefined {
  const text = given.trim();
  if (UNDEFINED.test(text)) return undefined;
  if (/^(?:local|cartesian)$/i.test(text)) return { kind: 'local', name: 'a local plane', metresPerUnit: 1 };
  const outline = outlineOf(text);
  if (outline) return crsOfOutline(outline);
  if (IN_DEGREES.test(text)) return WGS84;
  // A compound system's first code is the horizontal one.
  const code =
    { CRS83: 4269, CRS27: 4267 }[text.slice(-5)] ??
    Number(/(?:^(?=\d+$)|(?:EPSG|ESRI|SRID)(?:[:/][\d.]*(?=[:/]))?[:/=])(\d+)/i.exec(text)?.[1]);
  return code ? crsOfCode(code) : { kind: 'unknown', name: quote(text), metresPerUnit: NaN };
}

const byCode = new Map<number, Crs>([[4326, WGS84]]);

export function crsOfCode(code: number): Crs {
  if (!byCode.has(code)) {
    const entry = registered(code === 900_913 ? 3857 : code);
    const epsg = entry && (entry.authority === 'EPSG' ? entry.latestWkid : undefined);
    const crs: Crs = entry
      ? crsOfOutline({ ...(outlineOf(entry.wkt) as Outline), name: entry.description, epsg }, entry)
      : { kind: 'unknown', name: `EPSG:${code}`, epsg: code, metresPerUnit: NaN };
    byCode.set(code, crs);
  }
  return byCode.get(code) as Crs;
}

function crsOfOutline(outline: Outline, known?: Registered): Crs {
  const { kind, name, definition, unit, isFromGreenwich } = outline;
  if (kind === 'local') return { kind, name, definition, metresPerUnit: unit ?? 1 };
  if (kind === 'geographic' && !(isFromGreenwich && Math.abs((unit ?? RADIANS) / RADIANS - 1) < 1e-6))
    throw new InputError(
      `${quote(name)} does not count degrees from Greenwich. Convert the file first, as with: ogr2ogr -t_srs EPSG:4326 OUT IN`,
    );
  if (kind === 'geographic' && isWgs84Datum(outline)) return WGS84;
  const projection = parseProjection(definition);
  const entry =
    known ?? (outline.epsg === undefined ? entryLike(outline) : projection ? undefined : registered(outline.epsg));
  if (!projection && !known && entry) return crsOfCode(entry.latestWkid);
  const epsg = outline.epsg ?? (entry?.authority === 'EPSG' ? entry.latestWkid : undefined);
  const metresPerUnit = kind === 'projected' ? (unit ?? projection?.to_meter ?? 1) : NaN;
  const baseCode = kind === 'geographic' ? epsg : entry?.gcsWkid;
  // A system without a datum still gives lengths, but cannot be transformed.
  return { kind, name, epsg, definition, metresPerUnit, datum: projection && datumOf(outline, projection, baseCode) };
}

/** A definition without a code is the registered one of its name unless it gives other numbers. */
function entryLike({ kind, name, definition }: Outline): Registered | undefined {
  const numbersIn = (wkt: string): string =>
    String(
      wkt
        .replace(/"[^"]*"/g, '')
        .match(/(?<=,\s*)-?[\d.]+/g)
        ?.map((text) => Number(text).toPrecision(9))
        .sort(),
    );
  return register(kind as 'geographic' | 'projected').find(
    (entry) =>
      entry.name === name && (!definition.includes('SPHEROID') || numbersIn(entry.wkt) === numbersIn(definition)),
  );
}

/** The system that the user gave with an option. */
export function crsOption(flag: string, text: string): Crs {
  const crs = within(flag, () => readCrs(text));
  if (crs && crs.kind !== 'unknown') return crs;
  throw new InputError(
    `${flag} ${quote(text)} is not a known system. Give a horizontal one's code such as EPSG:32632, its WKT, or "local"`,
  );
}

/** A map's system: the one that its file states, or else that of `--map-crs`. */
export function crsOfMap(
  stated: Crs | undefined,
  { mapCrs, lenient }: { mapCrs?: string; lenient?: string[] },
): Crs | undefined {
  if (mapCrs === undefined) return stated;
  const given = crsOption('--map-crs', mapCrs);
  // `--map-crs` replaces a stated system that lacks a code or a shift of datum.
  if (!stated?.datum?.toWgs84 || stated.isAssumed || stated.epsg === undefined) return given;
  if (stated.epsg === given.epsg || lenient?.includes('mapCrs')) return stated;
  throw new InputError(
    `this map says that it is in ${describeCrs(stated)}, and --map-crs is for one that names no system`,
  );
}

/** The system in a .prj file. Arc/Info's older form of one is understood only if it says degrees. */
export function readPrj(path: string | undefined): Crs | undefined {
  if (path === undefined) return undefined;
  if (statSync(path).size > 2 ** 20) throw InputError.of(path, 'this is too long to be a coordinate system');
  const text = new TextDecoder().decode(readFileSync(path));
  return /^\s*projection\s+geographic/i.test(text) ? WGS84 : readCrs(text);
}
