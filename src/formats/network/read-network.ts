import { LayerTable } from '../layers/layer-table.js';
import type { MapOptions } from '../options.js';
import { Header } from '../table/header.js';
import type { Table } from '../table/table.js';
import { edgeColumns, namesBothEnds } from './columns.js';
import { directionRule } from './direction.js';
import { geometryColumn } from './geometry-column.js';
import { AccessSurvey } from './osm-tags.js';
import { readLines } from './read-lines.js';
import { readRows } from './read-rows.js';
import type { Network } from './source.js';
import { unusedColumnNotes } from './unused-columns.js';

/** Lines take these only from their own job, and not from a suite's defaults, which are meant for its tables. */
const FOR_TABLES = ['from', 'to', 'nodes', 'unweighted', 'geometry'];

export async function readNetwork(table: Table, given: MapOptions, prefersVertices = false): Promise<Network> {
  const header = table.header ?? new Header(['from', 'to', 'cost'].slice(0, table.sample[0].length));
  const isLayer = table instanceof LayerTable && table.layer.hasGeometry === true;
  const inherited = isLayer ? FOR_TABLES.filter((key) => given.lenient?.includes(key)) : [];
  const options: MapOptions = { ...given, ...Object.fromEntries(inherited.map((key) => [key, undefined])) };
  const geometry = isLayer ? -1 : table.locating(() => geometryColumn(header, table.sample, options.geometry));
  const areLines = isLayer || (geometry >= 0 && !namesBothEnds(header, options));
  const columns = table.locating(() => edgeColumns(header, options, areLines));
  const direction = table.locating(() => directionRule({ table, header, columns, options, areLines }));
  const source = { table, header, columns, direction, access: new AccessSurvey(header), geometry, options };
  const network = await (areLines ? readLines(source, prefersVertices) : readRows(source));
  for (const note of unusedColumnNotes(header, columns, direction, options)) options.onNote?.(`${table.path}: ${note}`);
  const { mix } = source.access;
  if (mix && !options.profile) options.onNote?.(`${table.path}: ${mix}. Every edge is open to all`);
  return network;
}
