import { InputError } from '../../base/errors.js';
import { findId, internNumber } from '../../base/ids.js';
import { type Crs, isOnEllipsoid, WGS84 } from '../../map/crs.js';
import type { Position } from '../../map/lines.js';
import type { GraphBuilder } from '../../map/roads/graph-builder.js';
import { ZoneList } from '../../map/roads/zones.js';
import { type Transform, transformBetween } from '../crs/transform.js';
import { dimacsLine } from '../dimacs-lines.js';
import { crsOfGeometry, parsePoint } from '../geometry.js';
import { openTable, openTableFile } from '../layers/formats.js';
import { Lines } from '../lines.js';
import type { TableOptions } from '../options.js';
import { isNull } from '../table/blanks.js';
import type { TableLayout } from '../table/dialect.js';
import { GEOMETRY_NAMES, Header, LAT_NAMES, LON_NAMES, X_NAMES, Y_NAMES, Z_NAMES } from '../table/header.js';
import { plainIds, plainUnlessKnown } from '../table/node-ids.js';
import { looksNumeric } from '../table/numbers.js';
import type { Table } from '../table/table.js';
import { extensionOf, TextFile } from '../text-file.js';

/** From the surest to the least sure: a file may well have both an id and a name. */
const ID_NAMES = ['nodeid', 'id', 'node', 'osmid', 'vertex', 'vertexid', 'vid', 'name', 'label'];

const LAYOUT: TableLayout = {
  expected: 'the columns id, x and y, or id, lon and lat, or id and geometry',
  isHeader: (header) => hasAxes(header) || header.has(GEOMETRY_NAMES),
  isPlainRow: (fields) => fields.length === 3 && fields.slice(1).every(looksNumeric),
};

/** Gives the builder's nodes their coordinates, from a table or a DIMACS `.co` file. `title` says what was read. */
export async function readNodes(
  path: string,
  builder: GraphBuilder,
  options: TableOptions,
): Promise<{ title: string; isDimacs: boolean }> {
  const file = await openTableFile(path, options.encoding);
  const isDimacs = file instanceof TextFile && (extensionOf(path) === 'co' || /^p aux sp co/im.test(file.head));
  const source = isDimacs ? file : await openTable(file, LAYOUT, options);
  const reading = source instanceof TextFile ? readDimacs(source, builder) : readTable(source, builder);
  return { title: await reading.finally(() => source.close()), isDimacs };
}

function hasAxes(header: Header): boolean {
  return namesDegrees(header) || (header.has(X_NAMES) && header.has(Y_NAMES));
}

function namesDegrees(header: Header): boolean {
  return header.has(LON_NAMES) && header.has(LAT_NAMES);
}

async function readTable(table: Table, builder: GraphBuilder): Promise<string> {
  const header = table.header ?? new Header(['id', 'x', 'y']);
  const isKnown = (id: string): boolean => findId(builder.ids, id) >= 0;
  const idOf = plainUnlessKnown(isKnown);
  // Where several columns could be the id, the one that names the edges' nodes is taken.
  const hits = (column: number): number => table.sample.filter((row) => isKnown(idOf(row[column] ?? ''))).length;
  const candidates = [...header.ranked(ID_NAMES), ...(table.key ? [table.key.column] : [])];
  const [id] = candidates.sort((a, b) => hits(b) - hits(a));
  // The sample may hold no node of any edge, so a later row that does makes the table be read again.
  const known = builder.ids.count;
  const isOnEdge = (text = ''): boolean =>
    findId(builder.ids, idOf(text)) >= 0 && findId(builder.ids, idOf(text)) < known;
  if (candidates.length > 1) table.watch((row) => candidates.some((column) => isOnEdge(row[column])))();
  const { columns, read } = table.locating(() => {
    if (id === undefined)
      throw new InputError(`expected a column with the node's id, but the columns are ${header.list()}`);
    return coordinateReader(table, header, builder);
  });
  const [zone] = header.matches(['zoneid']);
  const zoneOf = plainIds(table, zone === undefined ? [] : [zone]);
  await table.forEach((fields) => {
    if (fields[id] === '') throw new InputError(`${header.names[id]} is blank`);
    const node = builder.node(idOf(fields[id]));
    if (columns.some((column) => !isNull(fields[column]))) builder.place(node, ...read(fields));
    if (!fields[zone]) return;
    builder.zones ??= new ZoneList();
    builder.zones.add(zoneOf(fields[zone]), node);
  });
  return `${table.path}, columns ${header.list([id, ...columns])}${builder.geographic ? ' in degrees' : ''}`;
}

/** The nodes are brought into the system of the builder's lines, or else give it theirs. */
function coordinateReader(
  table: Table,
  header: Header,
  builder: GraphBuilder,
): { columns: number[]; read(fields: string[]): Position } {
  const transforms = new Map<Crs, Transform | undefined>();
  const inMap = ([x, y, z]: Position, crs?: Crs): Position => {
    if (crs && !builder.crs) builder.useCrs(crs);
    if (!crs || !builder.crs || (crs.isAssumed && !isOnEllipsoid(builder.crs))) return [x, y, z];
    if (!transforms.has(crs)) transforms.set(crs, transformBetween(crs, builder.crs));
    return [...(transforms.get(crs)?.(x, y) ?? [x, y]), z];
  };
  const geometry = table.pointColumn ?? (hasAxes(header) ? -1 : header.matches(GEOMETRY_NAMES)[0]);
  if (geometry >= 0) {
    const read = (fields: string[]): Position =>
      inMap(parsePoint(fields[geometry]), table.crs ?? crsOfGeometry(fields[geometry]));
    return { columns: [geometry], read };
  }
  const [x, y, z] = (namesDegrees(header) ? [LON_NAMES, LAT_NAMES, Z_NAMES] : [X_NAMES, Y_NAMES, Z_NAMES]).map((keys) =>
    header.prefer(keys[0], keys),
  );
  // OSMnx calls its longitudes and latitudes x and y, and keeps those names for metres once it has projected them.
  const isLarge = (row: string[]): boolean =>
    Math.abs(Number.parseFloat(row[x])) > 180 || Math.abs(Number.parseFloat(row[y])) > 90;
  const inDegrees = namesDegrees(header) || (!builder.crs && header.has(['osmid']) && !table.watch(isLarge)());
  const crs = namesDegrees(header) ? WGS84 : (table.crs ?? (inDegrees ? WGS84 : undefined));
  const [xs, ys, zs] = [x, y, z].map((column) => table.numbers(header.names[column], column));
  return {
    columns: [x, y],
    read: (fields) => inMap([xs.read(fields[x]), ys.read(fields[y]), fields[z] ? zs.read(fields[z]) : NaN], crs),
  };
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
  if (missing > 0) throw InputError.of(file.path, `the file ends ${missing} nodes short of what its p line promises`);
  return file.path;
}
