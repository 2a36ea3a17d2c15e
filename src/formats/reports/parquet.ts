// Apache Parquet, and GeoParquet 1.1 where there is a geometry. Threads encode the row groups, and this joins them.

import { ByteWriter, geojsonToWkb, ParquetWriter } from 'hyparquet-writer';
import type { BuildContext } from '../../search/build-context.js';
import { elementOf, physicalOf } from '../layers/parquet-types.js';
import { mapAhead } from '../map-ahead.js';
import type { Field } from './format.js';
import { columnsOf, groupsOf } from './spool.js';

type RowGroup = ParquetWriter['row_groups'][number];
type SchemaElement = ParquetWriter['schema'][number];

interface ParquetWorkload {
  kind: 'parquet';
  fields: Field[];
}

/** A file of one row group, without its footer. */
interface Encoded {
  bytes: Uint8Array;
  group: RowGroup;
}

const MAGIC = Buffer.from('PAR1');

export const parquetKind = {
  attach: async ({ fields }: ParquetWorkload) => ({ answer: (group: Uint8Array) => encodeGroup(group, fields) }),
};

export async function* parquetOf(
  spool: AsyncIterable<Uint8Array>,
  fields: Field[],
  context: BuildContext,
): AsyncGenerator<Uint8Array> {
  const workload: ParquetWorkload = { kind: 'parquet', fields };
  let threads: ReturnType<typeof context.share<Uint8Array, Encoded>> | undefined;
  const encode = async (group: Uint8Array): Promise<Encoded> => {
    if (group.length < 2 ** 20 || context.threadCount === 1) return encodeGroup(group, fields);
    threads ??= context.share(workload);
    return (await threads).run(group);
  };
  const footer = new ByteWriter();
  const file = new ParquetWriter({ writer: footer, schema: schemaOf(fields), kvMetadata: geoMetadata(fields) });
  yield MAGIC;
  try {
    let shift = 0n;
    for await (const { bytes, group } of mapAhead(groupsOf(spool), 2 * context.threadCount, encode)) {
      for (const chunk of group.columns) {
        chunk.file_offset += shift;
        if (chunk.meta_data) chunk.meta_data.data_page_offset += shift;
        if (chunk.meta_data?.dictionary_page_offset) chunk.meta_data.dictionary_page_offset += shift;
      }
      file.row_groups.push(group);
      file.num_rows += group.num_rows;
      shift += BigInt(bytes.length - MAGIC.length);
      yield bytes.subarray(MAGIC.length);
      await context.tick('rows stored as Parquet', Number(file.num_rows), NaN);
    }
  } finally {
    (await threads)?.close();
  }
  await file.finish();
  yield new Uint8Array(footer.getBuffer()).subarray(MAGIC.length);
}

function encodeGroup(group: Uint8Array, fields: Field[]): Encoded {
  const decoder = new TextDecoder();
  const parsed = (bytes: unknown) => JSON.parse(decoder.decode(bytes as Uint8Array));
  const convert: Record<Field['type'], ((value: unknown) => unknown) | undefined> = {
    text: undefined,
    number: undefined,
    integer: (value) => BigInt(value as number),
    texts: parsed,
    points: parsed,
    geometry: (value) => geojsonToWkb(parsed(value)),
  };
  const columnData = columnsOf(group, fields).map((values, i) => {
    const { name, type, stored } = fields[i];
    const own = stored ? (bytes: unknown) => physicalOf(decoder.decode(bytes as Uint8Array), stored) : convert[type];
    const data = own ? values.map((value) => (value === null ? null : own(value))) : values;
    return { name, data, encoding: 'PLAIN' as const, offsetIndex: false };
  });
  const writer = new ByteWriter();
  const file = new ParquetWriter({ writer, schema: schemaOf(fields, false), statistics: false });
  file.write({ columnData, rowGroupSize: columnData[0].data.length });
  return { bytes: new Uint8Array(writer.getBuffer()), group: file.row_groups[0] };
}

/** Without `isAnnotated`, kept values have only their physical types, so that the library converts none of them. */
function schemaOf(fields: Field[], isAnnotated = true): SchemaElement[] {
  const listOf = (name: string, items: SchemaElement[]): SchemaElement[] => [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    ...items,
  ];
  const elementsOf = ({ name, type, stored: kept }: Field): SchemaElement[] => {
    if (kept) {
      const element = elementOf(kept) as Omit<SchemaElement, 'name'>;
      return [{ name, repetition_type: 'OPTIONAL', ...(isAnnotated ? element : { type: element.type }) }];
    }
    if (type === 'texts') return listOf(name, elementsOf({ name: 'element', type: 'text' }));
    if (type === 'points') return listOf(name, listOf('element', elementsOf({ name: 'element', type: 'number' })));
    const stored = ({ integer: 'INT64', number: 'DOUBLE', text: 'BYTE_ARRAY', geometry: 'BYTE_ARRAY' } as const)[type];
    return [{ name, type: stored, repetition_type: 'OPTIONAL', converted_type: type === 'text' ? 'UTF8' : undefined }];
  };
  return [{ name: 'root', num_children: fields.length }, ...fields.flatMap(elementsOf)];
}

function geoMetadata(fields: Field[]): { key: string; value: string }[] | undefined {
  const geometry = fields.find(({ type }) => type === 'geometry');
  if (!geometry) return undefined;
  const column = { encoding: 'WKB', geometry_types: [], crs: geometry.crs };
  const geo = { version: '1.1.0', primary_column: geometry.name, columns: { [geometry.name]: column } };
  return [{ key: 'geo', value: JSON.stringify(geo) }];
}
