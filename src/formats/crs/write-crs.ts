// A system in the notation that an output's format has for it.

import type { Crs } from '../../map/crs.js';
import { RADIANS } from '../../map/sphere.js';
import { registered } from './libraries.js';
import { conversionOf } from './methods.js';

/** WKT 1, as a .prj file has it. Undefined if the system cannot be written so. */
export function wktOf(crs: Crs): string | undefined {
  const { kind, name, epsg, definition = '', datum, metresPerUnit } = crs;
  if (/^(?:PROJCS|GEOGCS|LOCAL_CS)\b/.test(definition)) return definition;
  const known = epsg === undefined ? undefined : registered(epsg)?.wkt;
  if (known) return known;
  const title = `"${name.replaceAll('"', '')}"`;
  const unit = `UNIT["${metresPerUnit === 1 ? 'metre' : 'unit'}",${metresPerUnit}]`;
  if (kind === 'local') return `LOCAL_CS[${title},${unit}]`;
  if (!datum) return undefined;
  const { key, a, b, toWgs84 = [] } = datum;
  const shift = toWgs84.length > 0 ? `,TOWGS84[${[...toWgs84, 0, 0, 0, 0].slice(0, 7)}]` : '';
  const base =
    (a !== b && registered(Number(key))?.wkt) ||
    `GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",${a},${a === b ? 0 : a / (a - b)}]${shift}],PRIMEM["Greenwich",0],UNIT["degree",${RADIANS}]]`;
  if (kind === 'geographic') return base;
  const conversion = conversionOf(crs);
  if (!conversion) return undefined;
  const parameters = conversion.method.parameters.map(
    ([value, wkt], i) => `PARAMETER["${wkt}",${conversion.values[i] / (/^[xy]/.test(value) ? metresPerUnit : 1)}]`,
  );
  return `PROJCS[${title},${base},PROJECTION["${conversion.method.wkt}"],${parameters},${unit}]`;
}

/** PROJJSON, as GeoParquet has it. Undefined if the system cannot be written so. */
export function projJsonOf(crs: Crs): object | undefined {
  const { kind, name, epsg, definition, datum, metresPerUnit } = crs;
  if (definition?.[0] === '{') return JSON.parse(definition);
  const unit = metresPerUnit === 1 ? 'metre' : { type: 'LinearUnit', name: 'unit', conversion_factor: metresPerUnit };
  const plane = axes('Cartesian', unit, ['Easting', 'E', 'east'], ['Northing', 'N', 'north']);
  if (kind === 'local') return { type: 'EngineeringCRS', name, datum: { name }, coordinate_system: plane };
  // Only a code says which datum it is.
  const known = datum && registered(Number(datum.key));
  if (!datum || !known) return undefined;
  const ellipsoid = { name: 'ellipsoid', semi_major_axis: datum.a, semi_minor_axis: datum.b };
  const base = {
    type: 'GeographicCRS',
    name: known.description,
    datum: { type: 'GeodeticReferenceFrame', name: known.description, ellipsoid },
    coordinate_system: axes('ellipsoidal', 'degree', ['Latitude', 'Lat', 'north'], ['Longitude', 'Lon', 'east']),
    id: idOfCode(known.latestWkid),
  };
  if (kind === 'geographic') return base;
  const { method, values = [] } = conversionOf(crs) ?? {};
  const parameters = method?.parameters.map(([value, , own, code], i) => ({
    name: own,
    value: values[i],
    unit: value[0] === 'l' ? 'degree' : value === 'k0' ? 'unity' : 'metre',
    id: idOfCode(code),
  }));
  return (
    method && {
      type: 'ProjectedCRS',
      name,
      base_crs: base,
      conversion: { name: method.name, method: { name: method.name, id: idOfCode(method.code) }, parameters },
      coordinate_system: plane,
      id: idOfCode(epsg),
    }
  );
}

function axes(subtype: string, unit: unknown, ...all: string[][]): object {
  return { subtype, axis: all.map(([name, abbreviation, direction]) => ({ name, abbreviation, direction, unit })) };
}

function idOfCode(code: number | undefined): object | undefined {
  return code === undefined ? undefined : { authority: 'EPSG', code };
}
