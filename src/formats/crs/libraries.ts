// proj4 and Esri's register of systems. They load only when needed, and a file in WGS 84 needs neither.

import { createRequire } from 'node:module';
import type Proj4 from 'proj4';

const require = createRequire(import.meta.url);

/** A definition as proj4 has parsed it. Angles are in radians, and lengths in metres. */
export interface Projection {
  names: string[];
  a: number;
  b: number;
  to_meter?: number;
  from_greenwich?: number;
  datum_params?: (number | string)[];
  lat0?: number;
  lat1?: number;
  lat2?: number;
  lat_ts?: number;
  long0?: number;
  k0?: number;
  x0?: number;
  y0?: number;
  sphere?: boolean;
  init(): void;
  forward(point: { x: number; y: number }): { x: number; y: number } | null;
  inverse(point: { x: number; y: number }): { x: number; y: number } | null;
}

export function loadProj4(): typeof Proj4 {
  return require('proj4');
}

/** Undefined if proj4 cannot read the definition, or would compute it wrongly. */
export function parseProjection(definition: string): Projection | undefined {
  if (pointsWestOrSouth(definition)) return undefined;
  // proj4 passes over three of WKT's parameters, and its results would then differ from PROJ's by kilometres.
  const text = /"Stereographic_\w+_Pole"/.test(definition)
    ? definition
        .replace(/Stereographic_\w+_Pole/, 'Polar_Stereographic')
        .replace('Standard_Parallel_1', 'Latitude_Of_Origin')
    : definition.replace(/(?<=New_Zealand_Map_Grid.*)Longitude_Of_Origin/, 'Central_Meridian');
  try {
    const projection = new (loadProj4().Proj)(text[0] === '{' ? JSON.parse(text) : text) as unknown as Projection;
    if (projection.names.includes('merc') && /standard.parallel/i.test(text)) {
      projection.lat_ts = projection.lat1;
      projection.init();
    }
    // The equirectangular projection of an ellipsoid is refused, since programs differ by 25 km on it.
    return projection.names.includes('eqc') && !projection.sphere ? undefined : projection;
  } catch {
    return undefined;
  }
}

function pointsWestOrSouth(definition: string): boolean {
  const isKrovak = /Krovak/.test(definition) && !/"X_Scale",-1|[,:"]\s*east["\],]/i.test(definition);
  return isKrovak || /South.Orientated|Krovak.Modified|"Scale_Factor",-1|\+axis=[ws]/i.test(definition);
}

/** A system in Esri's register, which has those of the EPSG too. */
export interface Registered {
  wkid: number;
  latestWkid: number;
  /** The geographic system that a projected one rests on. */
  gcsWkid?: number;
  name: string;
  description: string;
  authority: string;
  wkt: string;
}

export function register(kind: 'geographic' | 'projected'): Registered[] {
  return kind === 'geographic'
    ? require('@esri/proj-codes/pe_list_geogcs.json').GeographicCoordinateSystems
    : require('@esri/proj-codes/pe_list_projcs.json').ProjectedCoordinateSystems;
}

export function registered(code: number): Registered | undefined {
  const has = ({ wkid, latestWkid }: Registered): boolean => wkid === code || latestWkid === code;
  return register('geographic').find(has) ?? register('projected').find(has);
}
