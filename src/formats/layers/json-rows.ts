// Objects as rows: JSON Lines, or an array of them. An array with an object on each line is read as a stream, and so is
// a GeoJSON report.

import { InputError } from '../../errors.js';
import { WGS84 } from '../../map/crs.js';
import { isRecord, readJson, valuesByLine } from '../json.js';
import { extensionOf, type TextFile } from '../text-file.js';
import { crsOfGeoJson } from './geojson.js';
import { type Feature, inBatches, type Layer } from './layer.js';

const OWN_GEOJSON = /^\{"type":"FeatureCollection",.*"features":\[\n(?:\{"type":"Feature","properties":\{|\]\}\n)/;

export function isJsonRows({ path, head }: TextFile): boolean {
  const isLines = ['jsonl', 'ndjson'].includes(extensionOf(path));
  return /^\s*(?:\[\s*(?:\{|\]\s*$)|\{.*\}[ \t]*(?:\n|$))/.test(head) || (isLines && head.trim() === '');
}

export function isOwnGeoJson({ head }: TextFile): boolean {
  return OWN_GEOJSON.test(head);
}

/** The columns are the keys of the first rows. A file without rows has none. */
export async function openJsonRows(file: TextFile): Promise<Layer> {
  const hasGeometry = isOwnGeoJson(file);
  const isBracketed = hasGeometry || /^\s*\[/.test(file.head);
  const toFeature = (value: unknown, line?: number): Feature => {
    if (!isRecord(value)) throw InputError.at(file.path, line, 'a row must be a JSON object');
    return hasGeometry
      ? { properties: isRecord(value.properties) ? value.properties : {}, geometry: value.geometry, line }
      : { properties: value, line };
  };
  async function* batchesOf(): AsyncGenerator<Feature[]> {
    if (!isBracketed || hasGeometry || /^\[\n\{.*\},?\n[{\]]/.test(file.head)) {
      for await (const values of valuesByLine(file, isBracketed ? (hasGeometry ? ']}' : ']') : undefined))
        yield values.filter(({ line }) => line > 1 || !isBracketed).map(({ value, line }) => toFeature(value, line));
    } else yield* inBatches((await readJson(file)).value as unknown[], (value) => toFeature(value));
  }
  const rest = batchesOf();
  let first: Feature[] = [];
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    first = next.value;
    if (first.length > 0) break;
  }
  async function* batches(): AsyncGenerator<Feature[]> {
    yield first;
    yield* rest;
  }
  const names = [...new Set(first.flatMap(({ properties }) => Object.keys(properties)))];
  const crs = hasGeometry
    ? crsOfGeoJson(JSON.parse(`${file.head.split('\n', 1)}]}`), { ...WGS84, isAssumed: true })
    : undefined;
  return { names, unit: 'line', hasGeometry, crs, batches: batches(), close: () => file.close() };
}
