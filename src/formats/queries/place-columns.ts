import { InputError, quote } from '../../base/errors.js';
import { findId } from '../../base/ids.js';
import { type Crs, WGS84 } from '../../map/crs.js';
import type { Locator } from '../../map/locator.js';
import { floorsOf } from '../../map/map.js';
import type { PlaceList } from '../../map/places.js';
import { MISSING, OFF_MAP, placeAt } from '../../map/places.js';
import { nodeNamed } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import { crsOfPoints, pointAdder, transformInto } from '../crs/into-map.js';
import { type Transform, transformBetween } from '../crs/transform.js';
import { crsOfGeometry, parsePoint } from '../geometry.js';
import type { QueryOptions } from '../options.js';
import { checkNoError, isNull } from '../table/blanks.js';
import {
  compounds,
  FLOOR_NAMES,
  GEOMETRY_NAMES,
  type Header,
  LAT_NAMES,
  LON_NAMES,
  X_NAMES,
  Y_NAMES,
  Z_NAMES,
} from '../table/header.js';
import { plainUnlessKnown } from '../table/node-ids.js';
import type { Columns } from '../table/table.js';
import { conditionReader } from './conditions.js';
import type { FloorReader } from './floors.js';
import { floorReader, isFloorName } from './floors.js';

type Form = 'node' | 'zone' | 'plane' | 'sphere' | 'wkt';

export const ZONE_NAMES = ['zone', 'zoneid', 'taz', 'tazid'];
/** A polygon stands for a point inside it. */
const WKT_POINT = /^(?:SRID=\d+;)?\s*(?:POINT|(?:MULTI)?POLYGON)\s*[ZM]*\s*\(/i;

const EMPTY_POINT = /\bempty$|\(\s*nan\s+nan\b/i;

/** The names of columns that have a role beside a place's, in whatever form it is given. */
export function placeKeys({ node, plane, sphere, height, floor }: PlaceNames): string[] {
  return [...node, ...plane, ...sphere, height, floor].flatMap(({ keys }) => keys).concat(GEOMETRY_NAMES);
}

/** A column of a place: its role in `--columns`, and the names under which it is found without that. */
interface Part {
  role: string;
  keys: string[];
}

/** The columns in which a table may give one place, in each of the ways to give it. */
interface PlaceNames extends Record<Form, Part[]> {
  /** `start`, `via`, `goal`, or empty for a table of points, and the words that stand for it. */
  end: string;
  words: string[];
  title: string;
  height: Part;
  floor: Part;
}

/** The columns that `--columns` gives to roles. */
type Assigned = Record<string, number | undefined>;

/** `end` is `start`, `goal`, or empty for a table of points. `words` go before or after an axis, as in `x_start`. */
export function placeNames(end: string, node: string[], words: string[]): PlaceNames {
  const along = (axis: string, names: string[]): Part => ({
    role: end ? `${end}_${axis}` : axis,
    keys: [...compounds(words, names), ...compounds(names, words)],
  });
  return {
    end,
    words,
    title: `the ${end || 'place'}`,
    height: along('z', Z_NAMES),
    floor: along('floor', FLOOR_NAMES),
    node: [{ role: end || 'node', keys: node }],
    zone: [along('zone', end ? ZONE_NAMES : [...ZONE_NAMES, 'stopid', 'stationid'])],
    // A table of points has no column "point" here, since the value POINT (1 2) has that key too.
    wkt: [along('wkt', [...GEOMETRY_NAMES, 'location', ...(end ? ['point'] : [])])],
    plane: [along('x', [...X_NAMES, 'col', 'column']), along('y', [...Y_NAMES, 'row'])],
    sphere: [along('lon', LON_NAMES), along('lat', LAT_NAMES)],
  };
}

/** The surest way in which `header` gives the place on this map. One with a column that the user named comes first. */
export function formOf(
  header: Header,
  names: PlaceNames,
  { map }: Locator,
  assigned: Assigned,
  table?: Columns,
): Form | undefined {
  const has = (form: Form): boolean =>
    names[form].every(({ role, keys }) => assigned[role] !== undefined || header.has(keys));
  if (map.kind !== 'graph')
    return (['plane', 'wkt', 'sphere'] as const).find(
      (form) => has(form) && (form !== 'sphere' || floorsOf(map)[0].grid.frame),
    );
  const chosen = (['node', 'plane', 'sphere'] as const).find((form) =>
    names[form].some(({ role }) => assigned[role] !== undefined),
  );
  if (chosen) return has(chosen) ? chosen : undefined;
  const axes = map.geographic ? (['sphere', 'plane'] as const) : (['plane', 'sphere'] as const);
  // A feature's own geometry overrides any coordinates in its properties.
  const point = table?.pointColumn !== undefined && has('wkt') ? 'wkt' : [...axes, 'wkt' as const].find(has);
  const columns = header.matches(names.node[0].keys);
  // Beside coordinates, a column such as "origin" is used only if it names nodes. A column of zones is not used.
  const isNode = (id: string): boolean => nodeNamed(map, id) >= 0;
  const plain = plainUnlessKnown(isNode);
  const namesNodes = columns.some((column) => table?.sample.some((row) => isNode(plain(row[column] ?? ''))));
  if (point && map.points && !namesNodes) return point;
  return (['node', 'zone'] as const).find(has) ?? point;
}

/** Reads one place from each row of a table. */
export interface PlaceReader {
  form: Form | 'name';
  columns: number[];
  read(fields: string[], list: PlaceList): void;
}

/** The column that names the place in `--places`, or -1. Coordinates in a table of points count first. */
export function nameColumn(
  header: Header,
  names: PlaceNames,
  locator: Locator,
  assigned: Assigned,
  { named }: QueryOptions,
): number {
  const [{ role, keys }] = names.node;
  if (!named) return -1;
  if (names.end)
    return (
      assigned[role] ?? header.prefer(names.title, [...keys, ...compounds(names.words, ['name', 'place'])], '--columns')
    );
  if (![undefined, 'zone'].includes(formOf(header, names, locator, assigned))) return -1;
  return assigned.id ?? header.ranked(['place', 'stop', 'stopid', 'name', 'location', 'customer', 'id'])[0] ?? -1;
}

export function hasPlace(
  header: Header,
  names: PlaceNames,
  locator: Locator,
  assigned: Assigned,
  options: QueryOptions,
): boolean {
  return (
    nameColumn(header, names, locator, assigned, options) >= 0 || formOf(header, names, locator, assigned) !== undefined
  );
}

export function placeReader(
  table: Columns,
  header: Header,
  names: PlaceNames,
  locator: Locator,
  assigned: Assigned,
  options: QueryOptions,
): PlaceReader {
  const column = nameColumn(header, names, locator, assigned, options);
  const place =
    column < 0 ? ownPlaceReader(table, header, names, locator, assigned, options) : nameReader(header, column, options);
  if (column >= 0 && options.named) locator.expectAs(options.named);
  const { columns, read } = conditionReader(table, header, { ...names, isNamed: column >= 0 }, locator, options);
  if (!read) return place;
  return {
    form: place.form,
    columns: [...place.columns, ...columns],
    read(fields, list) {
      place.read(fields, list);
      read(fields, list);
    },
  };
}

function nameReader(header: Header, column: number, options: QueryOptions): PlaceReader {
  return {
    form: 'name',
    columns: [column],
    read(fields, list) {
      checkNoError(header.names[column], fields[column]);
      addNamed(list, fields[column], options);
    },
  };
}

/** Adds the place that has this name in `--places`, or one that is off the map. */
export function addNamed(list: PlaceList, given: string, { named }: QueryOptions): void {
  const { ids, places } = named as NonNullable<typeof named>;
  const name = plainUnlessKnown((id) => findId(ids, id) >= 0)(
    given.replace(/^'(?='*\s*[=+@-])/, (mark) => (findId(ids, given) < 0 ? '' : mark)),
  );
  const index = findId(ids, name);
  if (index >= 0) list.addCopy(placeAt(places, index), name);
  else list.addNode(isNull(name) ? MISSING : OFF_MAP, isNull(name) ? '' : name);
}

function ownPlaceReader(
  table: Columns,
  header: Header,
  names: PlaceNames,
  locator: Locator,
  assigned: Assigned,
  options: QueryOptions,
): PlaceReader {
  const { map } = locator;
  const floor = ownFloorReader(table, header, names, locator, assigned, options);
  const form = formOf(header, names, locator, assigned, table) ?? 'node';
  const columns = names[form].map(({ role, keys }, axis, parts) => {
    const title = parts.length === 1 ? names.title : `${names.title}'s ${'xy'[axis]}`;
    const own = form === 'wkt' && role === 'wkt' ? table.pointColumn : undefined;
    return assigned[role] ?? own ?? header.prefer(title, keys, '--columns');
  });
  if (columns.length === 1) {
    const [column] = columns;
    const sample = table.sample.map((row) => row[column] ?? '');
    const isNode = (id: string): boolean => spaceOf(map).nodeNamed(id) >= 0;
    const isWkt = form === 'wkt' || sample.some((text) => WKT_POINT.test(text) && !isNode(text));
    const isZone = form === 'zone' && /zone|taz/i.test(header.names[column]);
    const add = isWkt
      ? wktReader(sample, column === (table.pointColumn ?? column) ? table.crs : undefined, locator, options)
      : idReader(isNode, isZone, locator);
    const read = (fields: string[], list: PlaceList): void => {
      const text = fields[column];
      checkNoError(header.names[column], text);
      if (isWkt ? isNull(text) || EMPTY_POINT.test(text) : isNull(text) && (text === '' || !isNode(text)))
        list.addMissing(!isWkt);
      else add(list, text, floor?.read(fields));
    };
    return { form: isWkt ? 'wkt' : 'node', columns: [...columns, ...(floor?.columns ?? [])], read };
  }
  const addPoint = pointAdder(
    locator,
    form === 'sphere' ? WGS84 : crsOfPoints(table.pointColumn === undefined ? table.crs : undefined, map, options),
  );
  const { role, keys } = names.height;
  const [xColumn, yColumn] = columns;
  const zColumn = assigned[role] ?? header.prefer(`${names.title}'s z`, keys, '--columns');
  const hasHeights = zColumn >= 0 && spaceOf(map).hasHeights;
  const [xs, ys, zs] = [xColumn, yColumn, zColumn].map((column) => table.numbers(header.names[column], column));
  return {
    form,
    columns: [...columns, ...(zColumn < 0 ? [] : [zColumn]), ...(floor?.columns ?? [])],
    read(fields, list) {
      const x = fields[xColumn];
      const y = fields[yColumn];
      if (isNull(x) || isNull(y)) {
        if (names.end === 'via' && !(isNull(x) && isNull(y)))
          throw new InputError('the via has only one of its coordinates');
        list.addMissing(false);
      } else if (floor) addPoint(list, xs.read(x), ys.read(y), floor.read(fields));
      else
        addPoint(list, xs.read(x), ys.read(y), hasHeights && !isNull(fields[zColumn]) ? zs.read(fields[zColumn]) : NaN);
    },
  };
}

/** One column `floor` serves both ends of a trip. */
function ownFloorReader(
  table: Columns,
  header: Header,
  { floor: { role, keys }, title }: PlaceNames,
  { space: { cells } }: Locator,
  assigned: Assigned,
  { onNote }: QueryOptions,
): FloorReader | undefined {
  if (!cells) return undefined;
  const names = header.has(keys) ? keys : FLOOR_NAMES;
  if (!cells.hasFloors) return floorReader(table, header, header.ranked(names)[0] ?? -1, cells);
  const column = assigned[role] ?? header.prefer(`${title}'s floor`, names, '--columns');
  if (column < 0 && header.names.some(isFloorName))
    throw new InputError(`there is no column ${role}. Add it, or name it with --columns ${role}=COLUMN`);
  if (column < 0) onNote?.(`there is no column ${role}, so ${title} is always on floor 0`);
  return floorReader(table, header, column, cells);
}

type AddPlace = (list: PlaceList, text: string, level?: number) => void;

/** A point that names no system is in that of the first that does, or else in the `stated` one of its layer. */
function wktReader(sample: string[], stated: Crs | undefined, locator: Locator, options: { crs?: string }): AddPlace {
  const { map } = locator;
  const usual = crsOfPoints(stated ?? sample.map(crsOfGeometry).find(Boolean), map, options);
  const addPoint = pointAdder(locator, usual);
  const intoUsual = new Map<Crs, Transform | undefined>();
  return (list, text, level) => {
    const [x, y, z] = parsePoint(text);
    const own = crsOfGeometry(text);
    if (own && own !== usual && !intoUsual.has(own))
      intoUsual.set(own, usual ? transformBetween(own, usual) : transformInto(map, own));
    addPoint(list, ...((own && intoUsual.get(own)?.(x, y)) ?? [x, y]), locator.space.cells ? level : z);
  };
}

function idReader(isNode: (id: string) => boolean, isZone: boolean, locator: Locator): AddPlace {
  const zones = isZone && locator.map.kind === 'graph' ? locator.map.zones : undefined;
  const plain = plainUnlessKnown(zones ? (id) => findId(zones.ids, id) >= 0 : isNode);
  return (list, id) => {
    if (id.endsWith(')') && WKT_POINT.test(id) && !isNode(id))
      throw new InputError(
        `${quote(id)} is a point, but the first rows of its column have none. Put it first, or name the column geometry`,
      );
    isZone ? locator.addZone(list, plain(id)) : locator.addId(list, plain(id));
  };
}
