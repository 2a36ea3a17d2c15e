// Objects as rows: JSON Lines, or an array of them. An array with an object on each line is read as a stream, and so is
// a GeoJSON report.

import { InputError } from '../../base/errors.js';
import { WGS84 } from '../../map/crs.js';
import { isRecord, readJson, valuesByLine } from '../json.js';
import { checkLimit } from '../limits.js';
import { isStandardInput } from '../streams.js';
import { extensionOf, TextFile } from '../text-file.js';
import { crsOfGeoJson } from './geojson.js';
import { type Feature, inBatches, type Layer, type LayerRequest } from './layer.js';
import { TypeSurvey } from './values.js';

const OWN_GEOJSON = /^\{"type":"FeatureCollection",.*"features":\[\n(?:\{"type":"Feature","properties":\{|\]\}\n)/;

export function isJsonRows({ path, head }: TextFile): boolean {
  const isLines = ['jsonl', 'ndjson'].includes(extensionOf(path));
  return /^\s*(?:\[\s*(?:\{|\]\s*$)|\{.*\}[ \t]*(?:\n|$))/.test(head) || (isLines && head.trim() === '');
}

export function isOwnGeoJson({ head }: TextFile): boolean {
  return OWN_GEOJSON.test(head);
}

/** The columns are the keys of all rows, so the file is read twice unless the layout `isUniform`. */
export async function openJsonRows(file: TextFile, { layout, options }: LayerRequest): Promise<Layer> {
  const own = await rowsOf(file);
  if (layout.isUniform) return own;
  const [names, survey, held] = [new Set<string>(), new TypeSurvey(), [] as Feature[][]];
  const isPipe = Number.isNaN(file.progress) || isStandardInput(file.path);
  for await (const batch of own.batches) {
    for (const [name, value] of batch.flatMap(({ properties }) => Object.entries(properties))) {
      checkLimit('columns', names.add(name).size);
      survey.add(name, value);
    }
    if (isPipe) checkLimit('wholeBytes', held.push(batch) * 2 ** 16);
  }
  const again = isPipe
    ? { ...own, batches: held.values() }
    : await rowsOf(await TextFile.open(file.path, options.encoding));
  return { ...again, names: [...names], types: survey.typesOf([...names]) };
}

/** The layer's columns are the keys of its first rows. */
async function rowsOf(file: TextFile): Promise<Layer> {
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
