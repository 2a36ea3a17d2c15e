// Apache Parquet, and GeoParquet 1.1 with its geometry in WKB.

import {
  asyncBufferFromFile,
  type ColumnData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, quote } from '../../base/errors.js';
import { type Crs, WGS84 } from '../../map/crs.js';
import { readCrs } from '../crs/read-crs.js';
import { checkLimit } from '../limits.js';
import { looksLikeWkb, parseWkb } from '../wkb.js';
import { type Feature, inBatches, type Layer, type LayerRequest } from './layer.js';
import { arrowDurations, isConvertedHere, logicalOf, valueTypeOf } from './parquet-types.js';
import { BINARY, INTEGER, type ValueType } from './values.js';

interface GeoMetadata {
  primary_column?: string;
  columns?: Record<string, { encoding?: string; crs?: unknown }>;
}

interface PandasMetadata {
  /** The name of a column, or numbers that are not stored. */
  index_columns?: (string | { name: string | null; start: number; step: number })[];
}

/** The number of values that are unpacked at a time. A file of a few kilobytes can hold a hundred million. */
const WINDOW_VALUES = 2 ** 23;
const asIs = <T>(value: T): T => value;
/** hyparquet would decode a whole window's geometry at once, and round a time to milliseconds. */
const parsers = { geometryFromBytes: asIs, geographyFromBytes: asIs, timestampFromNanoseconds: asIs };

export async function open(path: string, { wanted }: LayerRequest): Promise<Layer> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  checkLimit('columns', columns.length);
  for (const group of metadata.row_groups) checkLimit('groupRows', Number(group.num_rows));
  const stored = (name: string): string | undefined =>
    metadata.key_value_metadata?.find(({ key }) => key === name)?.value;
  const geo: GeoMetadata = JSON.parse(stored('geo') ?? '{}');
  const pandas: PandasMetadata = JSON.parse(stored('pandas') ?? '{}');
  const arrow = stored('ARROW:schema');
  const durations = arrow ? arrowDurations(arrow) : [];
  const types = columns.map((column, i): ValueType | undefined =>
    durations[i] === undefined ? valueTypeOf(column) : { kind: 'duration', scale: durations[i] },
  );
  for (const [i, column] of columns.entries())
    if (isConvertedHere(types[i])) column.converted_type = column.logical_type = undefined;

  /** Yields a window of rows at a time. */
  async function* windows(some: SchemaElement[]): AsyncGenerator<Generator<unknown[]>> {
    const length = Math.ceil(WINDOW_VALUES / some.length);
    let first = 0;
    for (const group of metadata.row_groups) {
      const last = first + Number(group.num_rows);
      for (let rowStart = first; rowStart < last; rowStart += length) {
        const rowEnd = Math.min(last, rowStart + length);
        const chunks = new Map(some.map(({ name }) => [name, [] as ColumnData[]]));
        const onChunk = (chunk: ColumnData): unknown => chunks.get(chunk.columnName)?.push(chunk);
        await parquetRead({
          file,
          metadata,
          columns: [...chunks.keys()],
          compressors,
          parsers,
          utf8: false,
          rowStart,
          rowEnd,
          onChunk,
        });
        yield rowsOf([...chunks.values()], rowStart, rowEnd);
      }
      first = last;
    }
  }

  const holdsWkb = async (column: SchemaElement): Promise<boolean> => {
    if (column.type !== 'BYTE_ARRAY' || types[columns.indexOf(column)] !== BINARY) return false;
    for await (const rows of windows([column]))
      for (const [value] of rows)
        if (value instanceof Uint8Array) return looksLikeWkb(value) && isWanted(parseWkb(value), wanted);
    return false;
  };
  let primary = columns.find(({ name, logical_type }) =>
    geo.primary_column ? name === geo.primary_column : /^GEO/.test(logical_type?.type ?? ''),
  );
  const isDeclared = primary !== undefined;
  for (const column of columns) primary ??= (await holdsWkb(column).catch(() => false)) ? column : undefined;
  const { encoding = 'WKB', crs = (primary?.logical_type as { crs?: string })?.crs } =
    geo.columns?.[primary?.name ?? ''] ?? {};
  if (encoding !== 'WKB')
    throw new InputError(`its geometry is in GeoArrow's ${quote(encoding)} encoding. Save it as WKB`);

  const [index, ...others] = pandas.index_columns ?? [];
  const range = typeof index === 'object' && index.name ? index : undefined;
  const keyName = others.length > 0 ? undefined : typeof index === 'string' ? index : range?.name;
  const at = primary ? columns.indexOf(primary) : -1;
  const without = <T>(items: T[]): T[] => (at < 0 ? items : items.toSpliced(at, 1));
  let count = 0;
  const toFeature = (row: unknown[]): Feature => {
    const geometry = row[at] instanceof Uint8Array ? parseWkb(row[at]) : undefined;
    const properties = without(row.map((value, i) => (i === at ? undefined : logicalOf(value, types[i]))));
    if (range) properties.push(range.start + range.step * count++);
    return { properties, geometry };
  };
  async function* batches(): AsyncGenerator<Feature[]> {
    for await (const rows of windows(columns)) yield* inBatches(rows, toFeature);
  }
  return {
    names: [...without(columns).map(({ name }) => name), ...(range ? [range.name as string] : [])],
    types: [...without(types), ...(range ? [INTEGER] : [])],
    key: keyName && !keyName.startsWith('__index_level_') ? { name: keyName, isSerial: false } : undefined,
    unit: 'row',
    hasGeometry: primary !== undefined,
    crs: isDeclared ? crsOfColumn(crs) : undefined,
    count: Number(metadata.num_rows),
    batches: batches(),
  };
}

/** A geometry column without a `crs` is in WGS 84, and one whose `crs` is null is in no known system. */
function crsOfColumn(crs: unknown): Crs | undefined {
  return crs === undefined ? WGS84 : readCrs(typeof crs === 'string' ? crs : JSON.stringify(crs));
}

function isWanted({ type }: { type: string }, wanted: LayerRequest['wanted']): boolean {
  return { lines: /LineString$/, points: /Point$|Polygon$/, polygons: /Polygon$/ }[wanted].test(type);
}

/** `columns` has each one's chunks, which may reach past these rows. */
function* rowsOf(columns: ColumnData[][], from: number, to: number): Generator<unknown[]> {
  for (const chunks of columns) chunks.sort((a, b) => b.rowStart - a.rowStart);
  for (let row = from; row < to; row++) {
    yield columns.map((chunks) => {
      while (chunks[chunks.length - 1].rowEnd <= row) chunks.pop();
      const { columnData, rowStart } = chunks[chunks.length - 1];
      return columnData[row - rowStart];
    });
  }
}
