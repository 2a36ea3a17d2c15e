// Apache Parquet, and GeoParquet 1.1 with its geometry in WKB. One row group is in memory at a time.

import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, quote } from '../../errors.js';
import type { Crs } from '../../map/crs.js';
import { WGS84 } from '../../map/crs.js';
import { readCrs } from '../crs/read-crs.js';
import { parseWkb } from '../geometry.js';
import { type Feature, inBatches, type Layer } from './layer.js';

interface GeoMetadata {
  primary_column?: string;
  columns?: Record<string, { encoding?: string; crs?: unknown }>;
}

/** hyparquet would decode a whole group's geometry at once, and take a measure for a height. */
const parsers = { geometryFromBytes: (bytes: Uint8Array) => bytes, geographyFromBytes: (bytes: Uint8Array) => bytes };

export async function open(path: string): Promise<Layer> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  const geo: GeoMetadata = JSON.parse(metadata.key_value_metadata?.find(({ key }) => key === 'geo')?.value ?? '{}');
  const typed = columns.find(({ logical_type }) => /^GEO/.test(logical_type?.type ?? ''));
  const primary = geo.primary_column ?? typed?.name;
  const { encoding = 'WKB', crs = (typed?.logical_type as { crs?: string })?.crs } = geo.columns?.[primary ?? ''] ?? {};
  if (encoding !== 'WKB')
    throw new InputError(`its geometry is in GeoArrow's ${quote(encoding)} encoding. Save it as WKB`);

  async function* batches(): AsyncGenerator<Feature[]> {
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, parsers, rowStart, rowEnd });
      yield* inBatches(rows, (row) => ({
        properties: row,
        geometry: primary && row[primary] && parseWkb(row[primary]),
      }));
      rowStart = rowEnd;
    }
  }
  return {
    names: columns.map(({ name }) => name).filter((name) => name !== primary),
    unit: 'row',
    hasGeometry: primary !== undefined,
    crs: crsOf(crs),

    count: Number(metadata.num_rows),
    batches: batches(),
  };
}

/** No system at all means WGS 84, and null an unknown one. */
function crsOf(crs: unknown): Crs | undefined {
  return crs === undefined ? WGS84 : readCrs(typeof crs === 'string' ? crs : JSON.stringify(crs));
}
