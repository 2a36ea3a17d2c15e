import { FloatList, IntList, shareAll, sharedCopy } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { emptyIds, internId, shareIds } from '../../base/ids.js';
import { type TextColumn, TextList, textAt } from '../../base/text-column.js';
import { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import { PlaceList, type Places } from '../../map/places.js';
import { spaceOf } from '../../map/spaces.js';
import { openTable, openTableFile } from '../layers/formats.js';
import type { QueryOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { Header, nameKey } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import type { Table } from '../table/table.js';
import { DEPART_NAMES } from './conditions.js';
import type { PlaceReader } from './place-columns.js';
import { hasPlace, placeKeys, placeNames, placeReader } from './place-columns.js';
import { PointNames } from './point-names.js';
import type { KeptColumn } from './query-list.js';
import { assignedColumns, assignmentsFor, columnsFor, POINT_ROLES, QUERY_ROLES } from './roles.js';

/** Named places, such as the sources or the targets of a matrix. */
export interface Points {
  ids: TextColumn;
  places: Places;
  /** The columns that `--keep` names and the table has. */
  kept: (KeptColumn & { values: TextColumn })[];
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

export function checkCount(count: number, what = 'a side of a matrix'): void {
  if (count > MAX_POINTS) throw new InputError(`${what} is past the limit of 10 million points`);
}

/** Every node in the order of the input, or every free cell, with its `x,y` as its id. */
export function allPoints(map: RouteMap): Points {
  const nodes = spaceOf(map).allPlaces();
  checkCount(nodes.length);
  const ids = new TextList();
  for (const node of nodes) ids.push(String(spaceOf(map).placeOf(node)));
  return { ids: ids.share(), places: { nodes }, kept: [], amounts: [] };
}

/** The same places, without ids. */
export function unnamedPoints(map: RouteMap, nodes = spaceOf(map).allPlaces()): Points {
  return { ids: new TextList().share(), places: { nodes }, kept: [], amounts: [] };
}

/** An open table with a place in each row. */
export interface PointTable {
  table: Table;
  header: Header;
  assigned: Record<string, number | undefined>;
  place: PlaceReader;
}

/** Gives `read` the table, and closes it afterwards. */
export async function withPointTable<T>(
  path: string,
  locator: Locator,
  options: QueryOptions,
  read: (opened: PointTable) => Promise<T>,
): Promise<T> {
  const { hasIds, nodeNamed } = locator.space;
  const assignments = assignmentsFor(POINT_ROLES, 'points', options.columns);
  const hasPlaces = (header: Header): boolean =>
    hasPlace(header, PLACE, locator, assignedColumns(header, assignments), options);
  // The stops of tours may be one sheet of a workbook, and their places another.
  const hasTours = (header: Header): boolean => options.tour === undefined || header.isNamed(options.tour);
  const layout: TableLayout = {
    expected: `${options.tour === undefined ? '' : `the column ${quote(options.tour)} that --tour names, and `}${options.named ? 'the column place' : !hasIds ? 'the columns x and y' : 'the column node, or lon and lat, or x and y'}. Name others with --columns`,
    isHeader: (header) =>
      hasTours(header) && (hasPlaces(header) || (hasIds && header.names.length === 1 && header.has(['id']))),
    isData: (fields) => fields.some((id) => nodeNamed(id) >= 0),
    mayBeOneColumn: hasIds,
    isPlainRow: (fields) =>
      !hasIds
        ? fields.length === 2 && fields.every(looksNumeric)
        : fields.length === 1 && fields[0] !== 'node' && nodeNamed(fields[0]) >= 0,
  };
  const table = await openTable(await openTableFile(path, options.encoding), layout, options);
  try {
    const header = table.header && hasPlaces(table.header) ? table.header : new Header(!hasIds ? ['x', 'y'] : ['node']);
    const assigned = table.locating(() => assignedColumns(header, assignments));
    const place = table.locating(() => placeReader(table, header, PLACE, locator, assigned, options));
    return await read({ table, header, assigned, place });
  } finally {
    table.close();
  }
}

/** A table with an optional `id`, and `x,y` or `lon,lat` or `node`. A blank among the `counted` is 0. */
export function readPoints(
  path: string,
  map: RouteMap,
  options: QueryOptions & { count?: string[] },
  counted: string[] = [],
): Promise<Points> {
  const locator = new Locator(map);
  return withPointTable(path, locator, options, async ({ table, header, assigned, place }) => {
    const nodeColumn = place.form === 'node' ? place.columns[0] : undefined;
    const [places, lines] = [new PlaceList(), new IntList()];
    const wanted = options.keep?.filter((name) => header.isNamed(name));
    const kept = [...new Set(wanted?.map((name) => header.named('--keep', name)))].map((column) => ({
      column,
      keeper: table.keeper(column),
      list: new TextList(),
    }));
    const countedColumns = table.locating(() => new Set(counted.map((name) => header.named('--count', name))));
    const amounts = [...countedColumns].map((column) => ({
      column,
      numbers: table.numbers(header.names[column], column),
      list: new FloatList(),
    }));
    const taken = [
      ...place.columns,
      ...header.matches((options.count ?? []).map(nameKey)),
      ...header.matches(placeKeys(PLACE)),
    ];
    const names = table.locating(() => new PointNames(table, header, assigned.id, nodeColumn, taken));
    await table.forEach((fields) => {
      checkCount(places.length + 1);
      place.read(fields, places);
      names.add(fields);
      for (const { keeper, list } of kept) list.push(keeper.read(fields));
      for (const { column, numbers, list } of amounts)
        list.push(fields[column] === '' ? 0 : numbers.read(fields[column]));
      lines.push(table.line);
    });
    if (places.length === 0) throw InputError.of(path, 'there are no points');

    return {
      ids: names.finish(options.onNote),
      places: places.take(),
      kept: kept.map(({ column, keeper, list }) => ({
        name: header.names[column],
        type: keeper.type,
        values: list.share(),
      })),
      amounts: amounts.map(({ column, list }) => ({ name: header.names[column], values: sharedCopy(list.view()) })),
      table: { path, header, lines: lines.view(), locator },
    };
  });
}

/** The options, with the table that `places` names read. */
export async function withNamedPlaces<Options extends QueryOptions>(options: Options, map: RouteMap): Promise<Options> {
  const { places: path, encoding, decimal, layer, crs, approach, driveOn, onNote } = options;
  if (path === undefined) return options;
  const points = await readPoints(path, map, {
    columns: columnsFor(POINT_ROLES, options.columns),
    encoding,
    decimal,
    layer,
    crs,
    approach,
    driveOn,
    onNote,
    areGoals: true,
  });
  const { header, lines, locator } = points.table as NonNullable<Points['table']>;
  if (locator.space.timetable && header.has(DEPART_NAMES))
    onNote?.(
      `${path}: the column ${header.list(header.matches(DEPART_NAMES))} is not used. A departure belongs to a trip or a tour, so give it in the queries or as --depart`,
    );
  const ids = emptyIds();
  for (let i = 0; i < lines.length; i++) {
    const earlier = internId(ids, textAt(points.ids, i));
    if (earlier < i)
      throw InputError.at(path, lines[i], `${quote(textAt(points.ids, i))} is the name on line ${lines[earlier]} too`);
  }
  const places = shareAll({ ...points.places, names: undefined }) as Places;
  return {
    ...options,
    columns: options.tour === undefined ? columnsFor(QUERY_ROLES, options.columns) : options.columns,
    named: { ids: shareIds(ids), places, pointKinds: [...locator.pointKinds], needsStreets: locator.needsStreets },
  };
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
