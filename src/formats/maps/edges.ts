import { InputError, messageOf, quote } from '../../errors.js';
import { GraphBuilder } from '../../map/graph-builder.js';
import { fitDegrees } from '../../map/sphere.js';
import { isJsonId } from '../json.js';
import type { MapOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { Header } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import type { Table } from '../table/table.js';
import { TextTable } from '../table/text-table.js';
import type { TextFile } from '../text-file.js';
import { truthOf } from '../truth.js';
import { type EdgeColumns, edgeColumns, namesBothEnds } from './edge-columns.js';
import { FOR_ANY_GRAPH, type MapFormat, type MapReading } from './format.js';
import { geometryColumn, lineReader } from './geometry-column.js';
import { withNodes } from './nodes.js';
import { isJsonArray, NEEDS_CELLS, readJsonRows } from './number-grid.js';

/** A row for each edge, as pgRouting, OSMnx, GMNS, Gephi and spreadsheets write them. */
export const edgeTable: MapFormat = {
  title: 'edge table',
  options: [...FOR_ANY_GRAPH, 'nodes', 'from', 'to', 'cost', 'sum', 'unweighted', 'geometry'],
  recognises: () => true,

  async read(file, options) {
    if (isJsonArray(file)) return readJsonEdges(file, options);
    const table = openEdges(file, options);
    const header = table.header ?? new Header(['from', 'to', 'cost'].slice(0, table.sample[0].length));
    const columns = table.locating(() => edgeColumns(header, options));
    const geometry = table.locating(() => geometryColumn(header, table.sample, options.geometry));
    const measures = columns.sums.map(({ forward }) => header.names[forward]);
    const builder = new GraphBuilder(options, { measures, ids: columns.id >= 0, shapes: geometry >= 0 });
    const shapeOf = geometry < 0 ? undefined : await shapeReader(table, geometry, builder, options);
    const addDirections = rowReader(table, header, columns, builder);
    await table.forEach((fields) => {
      builder.beginEdge(columns.id < 0 ? '' : fields[columns.id], shapeOf?.(fields));
      addDirections(fields);
    });

    const { from, to, cost, reverse, directed, undirected, type } = columns;
    const directions = [reverse, directed, undirected, type].filter((column) => column >= 0);
    // OSMnx, which has `key` and `reversed`, writes a two-way street as two rows.
    if (directions.length === 0 && !options.undirected && header.has(['oneway']) && !header.has(['key', 'reversed'])) {
      options.onNote?.(
        `${file.path}: each row is one-way, whatever its "oneway" says. A column named "directed" is honoured`,
      );
    }
    const facts = {
      columns: `from ${header.list([from])}, to ${header.list([to])}, cost ${cost < 0 ? '1' : header.list([cost])}${geometry < 0 ? '' : `, geometry ${header.list([geometry])}`}`,
      direction: options.undirected ? 'two-way' : directions.length > 0 ? `by ${header.list(directions)}` : 'one-way',
    };
    return withNodes(options.nodes, builder, options, facts);
  },
};

async function readJsonEdges(file: TextFile, options: MapOptions): Promise<MapReading> {
  if (options.from ?? options.to ?? options.cost ?? options.sum?.[0])
    throw new InputError('a JSON array has no column names');
  const builder = new GraphBuilder(options);
  for (const [index, row] of (await readJsonRows(file)).entries()) {
    const cost = options.unweighted ? 1 : row[2];
    if (row.length > 3 || !isJsonId(row[0]) || !isJsonId(row[1]) || typeof cost !== 'number') {
      throw new InputError(`edge ${index + 1} must be [from, to, cost]`);
    }
    builder.addEdge(builder.node(String(row[0])), builder.node(String(row[1])), cost);
  }
  return withNodes(options.nodes, builder, options);
}

function openEdges(file: TextFile, options: MapOptions): Table {
  const named = options.format !== undefined;
  const layout: TableLayout = {
    expected: 'the columns from, to and cost. Name others with --from, --to and --cost',
    isHeader: (header) => namesBothEnds(header, options),
    isPlainRow: (fields) =>
      (fields.length === 3 && looksNumeric(fields[2])) ||
      ((!named || (fields.length === 2 && options.unweighted === true)) && fields.every(looksNumeric)),
  };
  const table = new TextTable(file, layout, options);
  const bare = !table.header && table.sample.every((fields) => fields.slice(0, -1).every(looksNumeric));
  if (bare && !named) throw InputError.at(file.path, table.line, NEEDS_CELLS);
  return table;
}

/** A line that cannot be read is an error at once only if its column was named, as queries by id have no use for it. */
async function shapeReader(
  table: Table,
  column: number,
  builder: GraphBuilder,
  options: MapOptions,
): Promise<(fields: string[]) => number[]> {
  const read = await lineReader();
  // OSMnx's lines are in degrees unless it has projected them.
  const isOsmnx = table.header?.has(['osmid']) === true;
  builder.geographic =
    options.nodes === undefined && (isOsmnx || table.sample.some((row) => /^SRID=4326;/i.test(row[column] ?? '')));
  return (fields) => {
    try {
      const line = table.locating(() => read(fields[column]));
      builder.geographic &&= fitDegrees(line);
      return line;
    } catch (error) {
      if (options.geometry !== undefined) throw error;
      builder.shapeFault ??= messageOf(error);
      return [];
    }
  };
}

function rowReader(
  table: Table,
  { names }: Header,
  columns: EdgeColumns,
  builder: GraphBuilder,
): (fields: string[]) => void {
  const { cost, forward, reverse, directed, undirected, type } = columns;
  const numberIn = (column: number): ((fields: string[]) => number) => {
    if (column < 0) return () => 1;
    const numbers = table.numbers(names[column], column);
    return (fields) => numbers.read(fields[column]);
  };
  const [costOf, forwardOf, reverseOf] = [cost, forward, reverse].map(numberIn);
  const [measureForward, measureBackward] = (['forward', 'backward'] as const).map((way) => {
    const readers = columns.sums.map((sum) => numberIn(sum[way]));
    return (fields: string[]): void => {
      for (let i = 0; i < readers.length; i++) builder.measured[i] = readers[i](fields);
    };
  });
  const nodeIn = (fields: string[], column: number): number => {
    if (fields[column] === '') throw new InputError(`${names[column]} is blank`);
    return builder.node(fields[column]);
  };

  return (fields) => {
    const from = nodeIn(fields, columns.from);
    const to = nodeIn(fields, columns.to);
    measureForward(fields);
    if (reverse >= 0) {
      const backward = reverseOf(fields);
      if (forwardOf(fields) >= 0) builder.addForward(from, to, costOf(fields));
      measureBackward(fields);
      if (backward >= 0) builder.addBackward(from, to, forward === cost && cost >= 0 ? backward : costOf(fields));
      return;
    }
    const twoWay =
      (directed >= 0 && truthIn(names[directed], fields[directed]) === false) ||
      (undirected >= 0 && truthIn(names[undirected], fields[undirected]) === true) ||
      (type >= 0 && fields[type].trim().toLowerCase() === 'undirected');
    builder.addForward(from, to, costOf(fields), twoWay);
  };
}

function truthIn(name: string, text: string): boolean | undefined {
  const truth = truthOf(text);
  if (truth !== undefined || text === '') return truth;
  throw new InputError(`${name} must be true or false, not ${quote(text)}`);
}
