import { InputError, located } from '../../errors.js';
import { checkOptions, kebabCase } from '../../option.js';
import { type FORMAT_NAMES, MAP_OPTIONS, type MapOptions } from '../options.js';
import { TextFile } from '../text-file.js';
import { adjacency } from './adjacency.js';
import { dimacs } from './dimacs.js';
import { edgeTable } from './edges.js';
import type { MapFormat, MapReading } from './format.js';
import { geoJson } from './geojson.js';
import { movingAi } from './movingai.js';
import { numberGrid } from './number-grid.js';
import { ros } from './ros.js';

/** The first that recognises a file reads it. */
const FORMATS: Record<(typeof FORMAT_NAMES)[number], MapFormat> = {
  movingai: movingAi,
  dimacs,
  ros,
  geojson: geoJson,
  cells: numberGrid,
  adjacency,
  edges: edgeTable,
};

const FORMAT_OPTIONS = [...new Set(Object.values(FORMATS).flatMap(({ options }) => options))];

export interface LoadedMap extends MapReading {
  title: string;
  /** Every file that was read, the map's own first. */
  files: string[];
}

/** Finds the faults that need no file to be seen. */
export function checkMapOptions(options: MapOptions): void {
  checkOptions(MAP_OPTIONS, options);
  if (options.cost !== undefined && options.unweighted) throw new InputError('give --cost or --unweighted, not both');
  if (options.directed && options.undirected) throw new InputError('give --directed or --undirected, not both');
}

export async function readMap(path: string, options: MapOptions = {}): Promise<LoadedMap> {
  checkMapOptions(options);
  const named = options.format === undefined ? undefined : FORMATS[options.format];
  const file = await TextFile.open(path, options.encoding);
  try {
    const format = named ?? (Object.values(FORMATS).find(({ recognises }) => recognises(file, options)) as MapFormat);
    const stray = FORMAT_OPTIONS.find(
      (key) => isGiven(options[key]) && !format.options.includes(key) && !options.lenient?.includes(key),
    );
    if (stray) throw new InputError(`--${kebabCase(stray)} does not apply to this ${format.title}`);
    const reading = await format.read(file, options);
    const altered = reading.altered || (options.clearance ?? 0) > 0;
    return { ...reading, altered, title: format.title, files: [path, ...(reading.companions ?? [])] };
  } catch (error) {
    throw located(error, path);
  } finally {
    file.close();
  }
}

function isGiven(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
}
