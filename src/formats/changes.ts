// A table of changes to a map, in one scenario or several.

import { FloatList } from '../base/arrays.js';
import { InputError, quote } from '../base/errors.js';
import type { Change, Changes } from '../map/changes.js';
import { WGS84 } from '../map/crs.js';
import type { RouteMap } from '../map/map.js';
import { spaceOf } from '../map/spaces.js';
import { crsOfPoints, transformInto } from './crs/into-map.js';
import { openTable, openTableFile } from './layers/formats.js';
import type { TableOptions } from './options.js';
import { isFloorName } from './queries/floors.js';
import type { TableLayout } from './table/dialect.js';
import {
  CLOSED_WORDS,
  FLOOR_NAMES,
  GOAL_NODE_NAMES,
  type Header,
  LAT_NAMES,
  LON_NAMES,
  START_NODE_NAMES,
  WAY_NAMES,
  X_NAMES,
  Y_NAMES,
} from './table/header.js';
import { plainUnlessKnown } from './table/node-ids.js';
import { costReader } from './table/numbers.js';

/** The columns that name an edge, a way, or two nodes. */
export const EDGE_NAMES = {
  edge: ['edge', 'edgeid', 'link', 'linkid'],
  way: WAY_NAMES,
  from: ['from', ...START_NODE_NAMES],
  to: ['to', ...GOAL_NODE_NAMES],
};

/** Without the letters that some programs put before it. */
export function plainWay(id: string): string {
  return id.charCodeAt(0) > 57 ? id.replace(/^w(?:ay\/)?(?=\d+$)/i, '') : id;
}

const NAMES = {
  scenario: ['scenario', 'scenarioid', 'scenarioname', 'option', 'variant', 'alternative', 'case'],
  ...EDGE_NAMES,
  x: X_NAMES,
  y: Y_NAMES,
  floor: FLOOR_NAMES,
  lon: LON_NAMES,
  lat: LAT_NAMES,
  cost: ['cost', 'newcost', 'weight'],
  factor: ['factor', 'costfactor', 'multiplier'],
};
const PLACES = ['edge', 'way', 'from', 'x', 'lon'] as const;

const LAYOUT: TableLayout = {
  expected: 'a column cost (a number or "closed") or factor, beside edge, way, from and to, or x and y',
  isHeader: (header) =>
    header.has(['id', ...PLACES.flatMap((role) => NAMES[role])]) && header.has([...NAMES.cost, ...NAMES.factor]),
  isPlainRow: () => false,
};

type Options = TableOptions & { allowNegative?: boolean; signal?: AbortSignal };

/** Adds each row to the list of its scenario, whose name is blank in a file without any. `afterBlock` may empty the lists. */
export async function readChangeTable(
  path: string,
  map: RouteMap,
  options: Options,
  listOf: (scenario: string) => FloatList,
  afterBlock?: (rows: number, share: number) => Promise<void>,
): Promise<void> {
  const table = await openTable(await openTableFile(path, options.encoding), LAYOUT, options);
  try {
    const header = table.header as Header;
    const column = table.locating(() => columnsOf(header));
    const { cells } = spaceOf(map);
    if (cells?.hasFloors && column.floor < 0)
      throw InputError.of(path, 'the map has several floors, so changes need the column floor');
    if (!cells?.hasFloors && !(cells && isFloorName(header.names[column.floor] ?? ''))) column.floor = -1;
    const note = (text: string): void => options.onNote?.(`${path}: ${text}`);
    const unread = [...header.names.keys()].filter((at) => !Object.values(column).includes(at));
    if (unread.length > 0)
      note(
        `${header.list(unread)} ${unread.length > 1 ? 'are' : 'is'} not read${column.scenario < 0 ? ', and all rows are one scenario' : ''}`,
      );
    const resolver = spaceOf(map).changeResolver({ allowNegative: options.allowNegative, keepsClosed: true });
    const nodeOf = plainUnlessKnown((id) => spaceOf(map).nodeNamed(id) >= 0);
    const [edgeOf, wayOf] = [false, true].map((isWay) => plainUnlessKnown((id) => resolver.has(id, isWay)));
    const inDegrees = !spaceOf(map).hasIds && column.x < 0 && column.lon >= 0;
    const [xColumn, yColumn] = inDegrees ? [column.lon, column.lat] : [column.x, column.y];
    const transform = !spaceOf(map).hasIds
      ? table.locating(() => transformInto(map, inDegrees ? WGS84 : crsOfPoints(undefined, map, options)))
      : undefined;
    const [xOf, yOf, costOf, factorOf] = [xColumn, yColumn, column.cost, column.factor].map((at) => {
      const numbers = table.numbers(header.names[at], at);
      const read = at === column.cost ? costReader(header.names[at], numbers) : (text: string) => numbers.read(text);
      return (text?: string): number | undefined => (text ? read(text) : undefined);
    });
    let rows = 0;
    const onRow = (fields: string[]): void => {
      const at = (index: number): string | undefined => (index < 0 ? undefined : fields[index] || undefined);
      const [scenario, edge, way, from, to] = [
        at(column.scenario),
        at(column.edge),
        at(column.way),
        at(column.from),
        at(column.to),
      ];
      const cost = at(column.cost);
      if (column.scenario >= 0 && !scenario) throw new InputError(`${header.names[column.scenario]} is blank`);
      if (cost && !/\d/.test(cost) && !CLOSED_WORDS.test(cost))
        throw new InputError(`a cost is a number or "closed", not ${quote(cost)}`);
      if (CLOSED_WORDS.test(at(column.factor) ?? ''))
        throw new InputError('a factor is a number. "closed" goes in a column named cost');
      const given = [xOf(at(xColumn)), yOf(at(yColumn))];
      const [x, y] = transform && !given.includes(undefined) ? transform(...(given as [number, number])) : given;
      const change: Change = {
        edge: edge && edgeOf(edge),
        way: way && plainWay(wayOf(way)),
        from: from && nodeOf(from),
        to: to && nodeOf(to),
        x,
        y,
        floor: column.floor < 0 ? undefined : fields[column.floor],
        cost: cost && CLOSED_WORDS.test(cost) ? 'closed' : costOf(cost),
        factor: factorOf(at(column.factor)),
      };
      resolver.add(change, listOf(scenario ?? ''));
      rows++;
    };
    for await (const _ of table.scan(onRow)) await afterBlock?.(rows, table.progress);
    if (rows === 0) note('there are no changes');
  } finally {
    table.close();
  }
}

function columnsOf(header: Header): Record<keyof typeof NAMES, number> {
  const direction = header.matches(['direction', 'dir']);
  if (direction.length > 0)
    throw new InputError(`${header.list(direction)} is not read. Give one direction by the columns from and to`);
  const found = Object.entries(NAMES).map(([role, names]) => [
    role,
    header.prefer(`the ${role}`, role === 'cost' && header.has(['newcost']) ? ['newcost'] : names),
  ]);
  const column = Object.fromEntries(found) as Record<keyof typeof NAMES, number>;
  if (column.scenario < 0) column.scenario = header.find('the scenario', ['name']);
  // Beside any other way to name a place, an id may only number the rows.
  return PLACES.some((role) => column[role] >= 0) ? column : { ...column, edge: header.find('the edge', ['id']) };
}

/** The changes in a file that has one scenario. */
export async function readChanges(path: string, map: RouteMap, options: Options): Promise<Changes> {
  const changes = new FloatList();
  let first: string | undefined;
  await readChangeTable(path, map, options, (scenario) => {
    first ??= scenario;
    if (scenario === first) return changes;
    throw new InputError(
      `${quote(scenario)} is a second scenario. Only whatif runs several. If the column names streets, rename it`,
    );
  });
  return changes.view();
}
