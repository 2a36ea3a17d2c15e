// The system that a GeoTIFF's keys give (OGC GeoTIFF 1.1): a code, Esri's WKT, or a method and its parameters.

import { type Crs, WGS84 } from '../../map/crs.js';
import { crsOfCode, readCrs } from './read-crs.js';

const [PROJECTED, GEOGRAPHIC] = [1, 2];
export const USER_DEFINED = 32_767;
/** GDAL and ArcGIS put this before WKT in a citation. */
export const WKT_CITATION = 'ESRI PE String = ';
const METRES_PER_UNIT: Record<number, number> = { 9001: 1, 9002: 0.3048, 9003: 1200 / 3937, 9036: 1000 };
/** PROJ's name for each value of ProjCoordTransGeoKey. */
const PROJECTIONS: Record<number, string> = {
  1: 'tmerc',
  7: 'merc',
  8: 'lcc',
  9: 'lcc',
  10: 'laea',
  11: 'aea',
  12: 'aeqd',
  13: 'eqdc',
  16: 'sterea',
  17: 'eqc',
  18: 'cass',
  20: 'mill',
  23: 'robin',
  24: 'sinu',
};

export function crsOfGeoKeys(keys: Record<string, unknown>): Crs | undefined {
  const numberOf = (...names: string[]): number | undefined =>
    names
      .map((name) => Number(keys[`${name}GeoKey`]))
      .find((value) => Number.isFinite(value) && value !== USER_DEFINED);
  const [, wkt] = String(keys.PCSCitationGeoKey).split(WKT_CITATION);
  const [model, code] = [numberOf('GTModelType'), numberOf('ProjectedCSType')];
  if (model === GEOGRAPHIC) return WGS84;
  const unit = numberOf('ProjLinearUnitSize') ?? METRES_PER_UNIT[numberOf('ProjLinearUnits') ?? NaN];
  const coded = code ? crsOfCode(code) : undefined;
  // A file may give a registered system another unit.
  if (coded?.datum && Math.abs((unit ?? coded.metresPerUnit) / coded.metresPerUnit - 1) > 1e-9)
    return {
      ...coded,
      name: `${coded.name} in other units`,
      epsg: undefined,
      definition: rescaled(coded, unit),
      metresPerUnit: unit,
    };
  if (coded || wkt) return coded ?? readCrs(wkt);
  if (model !== PROJECTED) return unit ? { kind: 'local', name: 'a local plane', metresPerUnit: unit } : undefined;

  const [conversion = 0, proj] = [numberOf('Projection'), PROJECTIONS[numberOf('ProjCoordTrans') ?? NaN]];
  const isUtm = conversion > 16_000 && conversion <= 16_160 && conversion % 100 <= 60;
  if (!proj && !isUtm)
    return unit ? { kind: 'projected', name: 'an unknown projection', metresPerUnit: unit } : undefined;
  const baseCode = numberOf('GeographicType');
  const datum = baseCode ? crsOfCode(baseCode).datum : undefined;
  const [a = 6_378_137, flattening = 298.257223563] = [
    datum?.a ?? numberOf('GeogSemiMajorAxis'),
    numberOf('GeogInvFlattening'),
  ];
  const parallel = numberOf('ProjStdParallel1');
  const latitude = numberOf('ProjNatOriginLat', 'ProjFalseOriginLat', 'ProjCenterLat');
  const inMetres = (...names: string[]): number => (numberOf(...names) ?? 0) * (unit ?? 1);
  const values = {
    ...(isUtm
      ? {
          proj: 'tmerc',
          lon_0: 6 * (conversion % 100) - 183,
          k_0: 0.9996,
          x_0: 5e5,
          y_0: conversion > 16_100 ? 1e7 : 0,
        }
      : {
          proj,
          lat_0: latitude,
          lon_0: numberOf('ProjNatOriginLong', 'ProjFalseOriginLong', 'ProjCenterLong'),
          [proj === 'merc' || proj === 'eqc' ? 'lat_ts' : 'lat_1']: parallel,
          lat_2: numberOf('ProjStdParallel2'),
          k_0: numberOf('ProjScaleAtNatOrigin', 'ProjScaleAtCenter'),
          x_0: inMetres('ProjFalseEasting', 'ProjFalseOriginEasting'),
          y_0: inMetres('ProjFalseNorthing', 'ProjFalseOriginNorthing'),
        }),
    a,
    b: datum?.b ?? numberOf('GeogSemiMinorAxis') ?? (flattening ? a - a / flattening : a),
    to_meter: unit,
  };
  const text = Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : `+${key}=${value}`));
  const crs = readCrs(text.join(' ')) as Crs;
  return { ...crs, datum: crs.datum && (datum ?? crs.datum) };
}

/** A registered system's WKT in another unit, in which its offsets are given too. */
function rescaled({ definition = '', metresPerUnit }: Crs, unit: number): string {
  return definition
    .replace(/(?<="False_(?:Easting|Northing)",)[^\]]+/g, (value) => String((Number(value) * metresPerUnit) / unit))
    .replace(/UNIT\[[^\]]*\]\]$/, `UNIT["unit",${unit}]]`);
}
