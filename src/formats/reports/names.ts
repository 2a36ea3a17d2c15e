import type { Writable } from 'node:stream';
import { InputError } from '../../base/errors.js';
import { extensionOf, isGzipped } from '../text-file.js';

export const REPORT_FORMAT_NAMES = ['csv', 'tsv', 'jsonl', 'json', 'parquet', 'geojson'] as const;
export type ReportFormatName = (typeof REPORT_FORMAT_NAMES)[number];

const SYNONYMS: Record<string, ReportFormatName> = {
  tab: 'tsv',
  ndjson: 'jsonl',
  geoparquet: 'parquet',
  pq: 'parquet',
};
/** Whoever gives one of these names does not want CSV in it. */
const NOT_WRITTEN = new Set(
  `xlsx xlsm xls ods shp dbf gpkg kml kmz gpx gml fgb topojson geojsonl geojsons geojsonseq arrow feather orc avro sqlite db duckdb
   xml html htm pdf yaml yml png jpg jpeg svg tif tiff asc zip bz2 xz zst 7z osm pbf graphml npy npz pkl h5 rds`.split(
    /\s+/,
  ),
);

/** Whether the name says a format of tables, even one that is not written. */
export function isReportName(path: string): boolean {
  const extension = extensionOf(path);
  return (
    Object.hasOwn(SYNONYMS, extension) ||
    NOT_WRITTEN.has(extension) ||
    REPORT_FORMAT_NAMES.some((name) => name === extension)
  );
}

/** The format that was asked for, or else the one that the target's name says. */
export function reportFormatOf(target: string | Writable | undefined, given?: ReportFormatName): ReportFormatName {
  if (typeof target !== 'string') return given ?? 'csv';
  const extension = extensionOf(target);
  const name = given ?? REPORT_FORMAT_NAMES.find((known) => known === extension || known === SYNONYMS[extension]);
  if (!name && NOT_WRITTEN.has(extension))
    throw new InputError(
      `cannot write ${target}: a report is not written as .${extension}, but as ${REPORT_FORMAT_NAMES.join(', ')}`,
    );
  if (name === 'parquet' && isGzipped(target))
    throw new InputError(`cannot write ${target}: Parquet is compressed already. Leave out .gz`);
  return name ?? 'csv';
}
