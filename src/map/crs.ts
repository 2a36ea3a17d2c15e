/** A coordinate reference system, as plain data. `formats/crs/` reads one and transforms between two. */
export interface Crs {
  /** A `local` plane is not tied to the Earth. An `unknown` system has a name, but no definition that is understood. */
  kind: 'geographic' | 'projected' | 'local' | 'unknown';
  name: string;
  epsg?: number;
  /** The system's horizontal part, as WKT, PROJJSON or a PROJ string. */
  definition?: string;
  /** NaN unless it is a plane whose unit is known. */
  metresPerUnit: number;
  datum?: Datum;
  /** Set if it is only the default of a file's format, as WGS 84 is for GeoJSON. */
  isAssumed?: boolean;
}

export interface Datum {
  /** The same for two definitions of one datum. */
  key: string;
  /** The ellipsoid's semi-axes, in metres. */
  a: number;
  b: number;
  /** The 3 or 7 parameters of its Helmert shift, or none if it lies within about 2 m of WGS 84. Absent if that is not known. */
  toWgs84?: number[];
}

export const WGS84: Crs = {
  kind: 'geographic',
  name: 'WGS 84',
  epsg: 4326,
  metresPerUnit: NaN,
  datum: { key: '4326', a: 6_378_137, b: 6_356_752.314245179, toWgs84: [] },
};

/** Whether its coordinates are longitudes and latitudes that need no shift. */
export function isWgs84(crs: Crs | undefined): boolean {
  return crs?.kind === 'geographic' && crs.datum?.toWgs84?.length === 0;
}

export function isOnEllipsoid(crs: Crs | undefined): crs is Crs & { datum: Datum } {
  return crs?.datum !== undefined;
}

export function describeCrs({ name, epsg }: Crs): string {
  return epsg === undefined || name === `EPSG:${epsg}` ? name : `${name} (EPSG:${epsg})`;
}
