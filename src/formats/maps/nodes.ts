import { InputError, quote } from '../../errors.js';
import { blockingIfLarge } from '../../interrupts.js';
import { type Graph, nodeId } from '../../map/graph.js';
import type { GraphBuilder } from '../../map/graph-builder.js';
import { findId, internNumber } from '../../map/ids.js';
import { dimacsLine } from '../dimacs-lines.js';
import { Lines } from '../lines.js';
import type { TextOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { Header, LAT_NAMES, LON_NAMES, X_NAMES, Y_NAMES } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import type { Table } from '../table/table.js';
import { TextTable } from '../table/text-table.js';
import { extensionOf, TextFile } from '../text-file.js';
import type { MapReading } from './format.js';

/** From the surest to the least sure: a file may well have both an id and a name. */
const ID_NAMES = ['nodeid', 'id', 'node', 'osmid', 'vertex', 'vertexid', 'vid', 'name', 'label'];

const LAYOUT: TableLayout = {
  expected: 'the columns id, x and y, or id, lon and lat',
  isHeader: (header) => inDegrees(header) || (header.has(X_NAMES) && header.has(Y_NAMES)),
  isPlainRow: (fields) => fields.length === 3 && fields.slice(1).every(looksNumeric),
};

/** Builds the graph, with coordinates from the table or DIMACS `.co` file at `path`, if there is one. */
export async function withNodes(
  path: string | undefined,
  builder: GraphBuilder,
  options: TextOptions,
  facts: Record<string, string> = {},
): Promise<MapReading> {
  const build = (): Promise<Graph> => blockingIfLarge(builder.rowCount, () => builder.build());
  const known = builder.ids.count;
  if (path === undefined) {
    const map = await build();
    const cause = map.points && describeUnplaced(map, unplacedNodes(map, known), known);
    if (cause) options.onNote?.(`${cause}. Their edges have no lines, so points cannot join them`);
    return { map, facts };
  }
  const file = await TextFile.open(path, options.encoding);
  const isDimacs = extensionOf(path) === 'co' || /^p aux sp co/im.test(file.head);
  const read = async (): Promise<string> =>
    isDimacs ? readDimacs(file, builder) : readTable(new TextTable(file, LAYOUT, options), builder);
  const coordinates = await read().finally(() => file.close());

  const map = await build();
  const unplaced = unplacedNodes(map, known);
  const cause = describeUnplaced(map, unplaced, known);
  if (cause) {
    if (unplaced.length === known && map.nodeCount > known)
      throw InputError.at(path, undefined, `${cause}. Its own ids are like ${quote(nodeId(map, map.nodeAt[known]))}`);
    options.onNote?.(`${path}: ${cause}`);
  }
  return { map, companions: [path], facts: { ...facts, coordinates } };
}

/** Those among the first `known` nodes of the input that have no coordinates. */
function unplacedNodes({ nodeAt, points }: Graph, known: number): Int32Array {
  return nodeAt.subarray(0, known).filter((node) => Number.isNaN(points?.[2 * node] ?? NaN));
}

function describeUnplaced(map: Graph, unplaced: Int32Array, known: number): string | undefined {
  if (unplaced.length === 0) return undefined;
  return `no coordinates for ${unplaced.length} of the edges' ${known} nodes, such as ${quote(nodeId(map, unplaced[0]))}`;
}

function inDegrees(header: Header): boolean {
  return header.has(LON_NAMES) && header.has(LAT_NAMES);
}

async function readTable(table: Table, builder: GraphBuilder): Promise<string> {
  const header = table.header ?? new Header(['id', 'x', 'y']);
  const [id, x, y] = table.locating(() => {
    // Of several columns that could be the id, it is the one that names the edges' nodes.
    const hits = (column: number): number =>
      table.sample.filter((row) => findId(builder.ids, row[column] ?? '') >= 0).length;
    const [named] = ID_NAMES.flatMap((name) => header.matches([name])).sort((a, b) => hits(b) - hits(a));
    if (named === undefined)
      throw new InputError(`expected a column with the node's id, but the columns are ${header.list()}`);
    const [xNames, yNames] = inDegrees(header) ? [LON_NAMES, LAT_NAMES] : [X_NAMES, Y_NAMES];
    return [named, header.prefer(xNames[0], xNames), header.prefer(yNames[0], yNames)];
  });
  // OSMnx calls its longitudes and latitudes x and y, and keeps those names for metres once it has projected them.
  const isSmall = (row: string[]): boolean =>
    !(Math.abs(Number.parseFloat(row[x])) > 180 || Math.abs(Number.parseFloat(row[y])) > 90);
  builder.geographic ||= inDegrees(header) || (header.has(['osmid']) && table.sample.every(isSmall));
  const [xs, ys] = [x, y].map((column) => table.numbers(header.names[column], column));
  await table.forEach((fields) => {
    if (fields[id] === '') throw new InputError(`${header.names[id]} is blank`);
    const node = builder.node(fields[id]);
    if (fields[x] !== '' || fields[y] !== '') builder.place(node, xs.read(fields[x]), ys.read(fields[y]));
  });
  return `${table.path}, columns ${header.list([id, x, y])}${builder.geographic ? ' in degrees' : ''}`;
}

async function readDimacs(file: TextFile, builder: GraphBuilder): Promise<string> {
  const lines = new Lines(file);
  let missing = 0;
  const onLine = dimacsLine(lines, 'v', {
    problem() {
      missing += lines.lastCount();
    },
    record() {
      builder.place(internNumber(builder.ids, lines.count('the node')), lines.number('x'), lines.number('y'));
      missing--;
    },
  });
  await lines.forEach(onLine);
  if (missing > 0)
    throw InputError.at(file.path, undefined, `the file ends ${missing} nodes short of what its p line promises`);
  return file.path;
}
