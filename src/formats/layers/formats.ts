import { existsSync } from 'node:fs';
import { InputError } from '../../base/errors.js';
import { describeForeign } from '../file-kind.js';
import type { TableOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { nameKey } from '../table/header.js';
import type { Table } from '../table/table.js';
import { TextTable } from '../table/text-table.js';
import { extensionOf, isGzipped, TextFile } from '../text-file.js';
import { isGeoJson, openGeoJson } from './geojson.js';
import { isJsonRows, isOwnGeoJson, openJsonRows } from './json-rows.js';
import type { Layer, LayerRequest } from './layer.js';
import { LayerTable } from './layer-table.js';
import { isTntpTrips, openTntpTrips } from './tntp-trips.js';
import { BINARY, TypeSurvey } from './values.js';

export interface BinaryFormat {
  title: string;
  extensions: string[];
  load(): Promise<{ open(path: string, request: LayerRequest): Promise<Layer> }>;
}

/** These formats are known by their extensions, and each loads its library only when it is needed. */
export const BINARY_FORMATS = {
  geopackage: { title: 'GeoPackage', extensions: ['gpkg'], load: () => import('./geopackage.js') },
  shapefile: { title: 'shapefile', extensions: ['shp', 'zip'], load: () => import('./shapefile.js') },
  parquet: { title: 'Parquet file', extensions: ['parquet', 'geoparquet', 'pq'], load: () => import('./parquet.js') },
  xlsx: { title: 'Excel workbook', extensions: ['xlsx', 'xlsm'], load: () => import('./xlsx.js') },
} satisfies Record<string, BinaryFormat>;

function binaryFormatOf(path: string): BinaryFormat | undefined {
  return Object.values<BinaryFormat>(BINARY_FORMATS).find(({ extensions }) => extensions.includes(extensionOf(path)));
}

export async function openBinary(format: BinaryFormat, path: string, request: LayerRequest): Promise<Layer> {
  if (isGzipped(path)) throw new InputError(`a ${format.title} cannot be read gzipped. Unpack it first`);
  const { open } = await format.load();
  const layer = await open(path, request);
  const { names = [], types } = layer;
  const kept = new Set(request.options.keep?.map(nameKey));
  const mayBeText = (name: string, column: number): boolean => kept.has(nameKey(name)) && types?.[column] === BINARY;
  if (types ? !names.some(mayBeText) : kept.size === 0 || !layer.names) return layer;
  // A kept column's type must be known before its first value is written, so the file is read once to find it. A binary
  // column whose values are all text counts as text.
  const again = await open(path, { ...request, options: { ...request.options, onNote: undefined } });
  const survey = new TypeSurvey();
  try {
    for await (const batch of again.batches)
      for (const { properties } of batch)
        for (const [column, name] of names.entries())
          survey.add(name, Array.isArray(properties) ? properties[column] : properties[name]);
  } finally {
    again.close?.();
  }
  const found = survey.typesOf(names);
  return { ...layer, types: types?.map((type, column) => (type === BINARY ? found[column] : type)) ?? found };
}

/** A path that `binaryFormatOf` knows, or else the text that it holds. */
type TableFile = string | TextFile;

export async function openTableFile(
  path: string,
  encoding?: string,
  isEnough?: (file: TextFile) => boolean,
): Promise<TableFile> {
  return binaryFormatOf(path) ? path : openText(path, encoding, true, isEnough);
}

/** With `refusesForeign`, a file in a format that is not read is refused by name, before a reader can mistake it. */
export async function openText(
  path: string,
  encoding: string | undefined,
  refusesForeign: boolean,
  isEnough?: (file: TextFile) => boolean,
): Promise<TextFile> {
  const refusal = (head: string): InputError | undefined => {
    const cause = refusesForeign ? describeForeign(path, head) : undefined;
    return cause ? InputError.of(path, cause) : undefined;
  };
  const file = await TextFile.open(path, encoding, isEnough).catch((error) => {
    throw (existsSync(path) && refusal('')) || error;
  });
  const fault = refusal(file.head);
  if (!fault) return file;
  file.close();
  throw fault;
}

/** A table of nodes, queries or points, in any format. Closing it closes the file. */
export async function openTable(
  file: TableFile,
  layout: TableLayout,
  options: TableOptions,
  wanted: LayerRequest['wanted'] = 'points',
): Promise<Table> {
  const request: LayerRequest = { wanted, layout, options };
  if (typeof file === 'string') {
    const format = binaryFormatOf(file) as BinaryFormat;
    return LayerTable.open(file, format.title, request, () => openBinary(format, file, request));
  }
  try {
    if (isTntpTrips(file))
      return await LayerTable.open(file.path, 'TNTP file', request, async () => openTntpTrips(file));
    if ((layout.isUniform && isOwnGeoJson(file)) || (!isGeoJson(file) && isJsonRows(file)))
      return await LayerTable.open(file.path, 'JSON', request, () => openJsonRows(file, request));
    if (!isGeoJson(file)) return new TextTable(file, layout, options);
    return await LayerTable.open(file.path, 'GeoJSON', request, () => openGeoJson(file, request));
  } catch (error) {
    file.close();
    throw error;
  }
}
