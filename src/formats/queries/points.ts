import { InputError, quote } from '../../errors.js';
import { FloatList, IntList, sharedCopy } from '../../map/arrays.js';
import { nodeNamed } from '../../map/graph.js';
import { emptyIds, internId } from '../../map/ids.js';
import { Locator } from '../../map/locator.js';
import { allPlaces, placeOf, type RouteMap } from '../../map/map.js';
import { PlaceList, type Places } from '../../map/places.js';
import { type TextColumn, TextList } from '../../map/text-column.js';
import { openTable, openTableFile } from '../layers/formats.js';
import type { QueryOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { Header } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import { formOf, placeNames, placeReader, ZONE_NAMES } from './place-columns.js';
import { assignedColumns, assignmentsFor, POINT_ROLES } from './roles.js';

/** Named places, such as the sources or the targets of a matrix. */
export interface Points {
  ids: TextColumn;
  places: Places;
  /** The columns that `--keep` names and the table has. */
  kept: { name: string; values: TextColumn }[];
  /** The columns that were asked for as numbers. */
  amounts: { name: string; values: Float64Array }[];
  /** Absent unless they come from a table. */
  table?: { path: string; header: Header; lines: Int32Array; locator: Locator };
}

const MAX_POINTS = 10_000_000;
const PLACE = placeNames(
  '',
  ['node', 'nodeid', 'vertex', 'osmid'],
  ['', 'stop', 'station', 'point', 'centroid', 'zone'],
);
/** From the surest to the least sure. */
const ID_NAMES = [['id'], ['pointid', 'stopid', 'siteid', 'locationid', 'customerid'], ['name'], ['label']];

function checkCount(count: number): void {
  if (count > MAX_POINTS) throw new InputError('a side of a matrix is past the limit of 10 million points');
}

/** Every node in the order of the input, or every free cell, with its `x,y` as its id. */
export function allPoints(map: RouteMap): Points {
  const nodes = allPlaces(map);
  checkCount(nodes.length);
  const ids = new TextList();
  for (const node of nodes) ids.push(String(placeOf(map, node)));
  return { ids: ids.share(), places: { nodes }, kept: [], amounts: [] };
}

/** The same places, without ids. */
export function unnamedPoints(map: RouteMap): Points {
  return { ids: new TextList().share(), places: { nodes: allPlaces(map) }, kept: [], amounts: [] };
}

/** A table with an optional `id`, and `x,y` or `lon,lat` or `node`. A blank among the `counted` is 0. */
export async function readPoints(
  path: string,
  map: RouteMap,
  options: QueryOptions,
  counted: string[] = [],
): Promise<Points> {
  const locator = new Locator(map);
  const assignments = assignmentsFor(POINT_ROLES, 'points', options.columns);
  const formIn = (header: Header): string | undefined =>
    formOf(header, PLACE, locator, assignedColumns(header, assignments));
  const layout: TableLayout = {
    expected: `${map.kind === 'grid' ? 'the columns x and y' : 'the column node, or lon and lat, or x and y'}. Name others with --columns`,
    isHeader: (header) =>
      formIn(header) !== undefined || (map.kind === 'graph' && header.names.length === 1 && header.has(['id'])),
    mayBeOneColumn: map.kind === 'graph',
    isPlainRow: (fields) =>
      map.kind === 'grid'
        ? fields.length === 2 && fields.every(looksNumeric)
        : fields.length === 1 && fields[0] !== 'node' && nodeNamed(map, fields[0]) >= 0,
  };
  const table = await openTable(await openTableFile(path, options.encoding), layout, options);
  try {
    const header =
      table.header && formIn(table.header) ? table.header : new Header(map.kind === 'grid' ? ['x', 'y'] : ['node']);
    const assigned = table.locating(() => assignedColumns(header, assignments));
    const place = table.locating(() => placeReader(table, header, PLACE, locator, assigned, options));
    const nodeColumn = place.form === 'node' ? place.columns[0] : undefined;
    const named =
      assigned.id ??
      table.locating(() => header.find('the id', ID_NAMES.find((names) => header.has(names)) ?? [], '--columns'));
    const isLabel = (column: number): boolean =>
      !place.columns.includes(column) && table.sample.some((row) => row[column] && !looksNumeric(row[column]));
    // Stops may share a fare zone, so a zone names the points only if each has its own.
    const zone = header
      .matches(ZONE_NAMES)
      .find((column) => new Set(table.sample.map((row) => row[column])).size === table.sample.length);
    const id = named >= 0 ? named : (nodeColumn ?? [...header.names.keys()].find(isLabel) ?? zone ?? -1);
    if (named < 0 && nodeColumn === undefined && id >= 0)
      options.onNote?.(`${path}: the points are named by the column ${header.list([id])}`);
    const [ids, places, lines, repeats] = [new TextList(), new PlaceList(), new IntList(), new IntList()];
    const wanted = options.keep?.filter((name) => header.isNamed(name));
    const kept = [...new Set(wanted?.map((name) => header.named('--keep', name)))].map((column) => ({
      column,
      list: new TextList(),
    }));
    const amounts = table
      .locating(() => [...new Set(counted.map((name) => header.named('--count', name)))])
      .map((column) => ({
        column,
        numbers: table.numbers(header.names[column], column),
        list: new FloatList(),
      }));
    const seen = emptyIds();
    await table.forEach((fields) => {
      checkCount(places.length + 1);
      const name = fields[id] || String(places.length + 1);
      place.read(fields, places);
      ids.push(name);
      for (const { column, list } of kept) list.push(fields[column]);
      for (const { column, numbers, list } of amounts)
        list.push(fields[column] === '' ? 0 : numbers.read(fields[column]));
      lines.push(table.line);
      if (seen.count > internId(seen, name)) repeats.push(table.line);
    });
    if (places.length === 0) throw InputError.at(path, undefined, 'there are no points');
    if (repeats.length > 0)
      options.onNote?.(`${path}: ${repeats.length} point(s) repeat an id, the first on line ${repeats.items[0]}`);
    return {
      ids: ids.share(),
      places: places.take(),
      kept: kept.map(({ column, list }) => ({ name: header.names[column], values: list.share() })),
      amounts: amounts.map(({ column, list }) => ({ name: header.names[column], values: sharedCopy(list.view()) })),
      table: { path, header, lines: lines.view(), locator },
    };
  } finally {
    table.close();
  }
}

/** `--columns` and `--keep` apply to each table that has the column, and each column must be in one of them. */
export function checkNamedColumns(all: Points[], { columns, keep = [] }: QueryOptions): void {
  const headers = [...new Set(all.flatMap(({ table }) => table?.header ?? []))];
  const named = { '--columns': assignmentsFor(POINT_ROLES, 'points', columns).map(([, name]) => name), '--keep': keep };
  for (const [option, names] of Object.entries(named)) {
    const missing = names.find((name) => !headers.some((header) => header.isNamed(name)));
    if (missing === undefined) continue;
    const listed = headers.map((header) => header.list()).join(' and ') || 'none';
    throw new InputError(`${option}: no table of points has ${quote(missing)}. The columns are ${listed}`);
  }
}
