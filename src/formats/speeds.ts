// A table of a user's own speeds.

import { InputError, inRange, quote } from '../base/errors.js';
import type { ProgressOptions } from '../base/progress.js';
import { counted } from '../base/wording.js';
import { type Graph, nodeNamed } from '../map/roads/graph.js';
import { BOTH_WAYS, SpeedTable } from '../map/roads/speed-table.js';
import { EDGE_NAMES, plainWay } from './changes.js';
import { openTable, openTableFile } from './layers/formats.js';
import type { MetricOptions, TableOptions } from './options.js';
import { knownUnit, speedUnitIn } from './speed-units.js';
import { checkNoError, isNull } from './table/blanks.js';
import { savedTime, timeOfDay } from './table/clock.js';
import type { TableLayout } from './table/dialect.js';
import { compounds, GOAL_WORDS, Header, START_WORDS } from './table/header.js';
import { plainUnlessKnown } from './table/node-ids.js';
import { looksNumeric } from './table/numbers.js';
import type { Table } from './table/table.js';

const SPEED_NAMES = ['speed', ...compounds(['speed', ''], ['kmh', 'kph', 'kmph', 'mph', 'mps', 'knots'])];
const UNIT_NAMES = ['unit', 'units', 'speedunit', 'speedunits'];
const BACKWARD_NAMES = [['backward', 'bwd', 'back', 'reverse'], ['speed']].flatMap((one, i, both) =>
  compounds(one, both[1 - i]),
);
/** Columns that would say when, or for whom, a speed holds. */
const QUALIFIERS = /day|date|time|hour|period|month|season|vehicle|mode|forward|backward|reverse|dir/i;
const OSM_NODES = (words: string[]): string[] => [
  ...compounds(words, ['osmid']),
  ...words.map((word) => `osm${word}nodeid`),
];
const NAMES = {
  ...EDGE_NAMES,
  from: [...EDGE_NAMES.from, ...OSM_NODES(START_WORDS)],
  to: [...EDGE_NAMES.to, ...OSM_NODES(GOAL_WORDS)],
  direction: ['direction', 'dir', 'traveldirection', 'directionoftravel'],
};
const DIRECTIONS = new Map([
  ['forward', 0],
  ['fwd', 0],
  ['backward', 1],
  ['bwd', 1],
  ['reverse', 1],
  ['both', BOTH_WAYS],
  ['', BOTH_WAYS],
]);
const [SLOWEST, FASTEST] = [0.001, 2000];
const MOST_PERIODS = 1440;

type Options = TableOptions & MetricOptions & ProgressOptions;

/** `starts` is set if the speeds are by the time of day. */
export async function readSpeeds(
  path: string,
  graph: Graph,
  options: Options,
): Promise<{ speeds: SpeedTable; starts?: Int32Array }> {
  const { speedColumn } = options;
  const layout: TableLayout = {
    expected:
      'a column speed, or columns such as 07:00, beside way, edge, or from and to. Name another with --speed-column',
    isHeader: (header) =>
      header.has(['id', ...NAMES.way, ...NAMES.edge, ...NAMES.from]) &&
      (speedColumn !== undefined || header.has(SPEED_NAMES) || header.names.some(mayBeTime)),
    isPlainRow: (fields) => fields.length >= 3 && fields.slice(0, 3).every(looksNumeric),
    // OSRM lets a row go on with a rate and a comment.
    plainWidth: 3,
  };
  const table = await openTable(await openTableFile(path, options.encoding), layout, options);
  try {
    if (!table.header && speedColumn !== undefined)
      throw InputError.of(path, 'it has no header, so --speed-column names nothing');
    const header = table.header ?? new Header(['from', 'to', 'speed']);
    const { columns, starts } = table.locating(() => speedColumns(header, speedColumn));
    const speeds = new SpeedTable(graph, new Float64Array(columns.length));
    const read = table.locating(() => speedReader(table, header, columns, speeds.given));
    const set = table.locating(() => placeSetter(header, graph, speeds));
    const taken = [...columns, ...header.matches(NAMES.direction)];
    const qualifiers = [...header.names.keys()].filter(
      (at) => QUALIFIERS.test(header.names[at]) && !taken.includes(at),
    );
    let [rows, missed, firstMissed, firstReplacing] = [0, 0, 0, 0];
    const onRow = (fields: string[]): void => {
      read(fields);
      rows++;
      if (!set(fields) && missed++ === 0) firstMissed = table.line;
      if (firstReplacing > 0 || !speeds.hasReplaced) return;
      firstReplacing = table.line;
      if (qualifiers.length > 0)
        throw new InputError(
          `an earlier row gives this edge another speed, and the column ${header.list(qualifiers)} is not read. Keep one row for each edge, with a column such as 07:00 for each time, and a column direction of forward or backward`,
        );
    };
    for await (const _ of table.scan(onRow)) {
      options.signal?.throwIfAborted();
      options.onProgress?.({ unit: 'speeds read', done: rows, total: Math.round(rows / table.progress) });
    }
    if (missed === rows)
      throw InputError.of(
        path,
        `none of its ${counted(rows, 'row')} matches an edge of the map. A way is its plain OpenStreetMap id, and from and to are consecutive nodes`,
      );
    if (missed > 0)
      options.onNote?.(`${path}: ${missed} of ${counted(rows, 'row')} match no edge, the first on line ${firstMissed}`);
    if (firstReplacing > 0)
      options.onNote?.(`${path}: some rows replace an earlier row's speed, the first on line ${firstReplacing}`);
    return { speeds, starts };
  } finally {
    table.close();
  }
}

function looksLikeTime(name: string): boolean {
  return /\d:\d\d/.test(name) || !Number.isNaN(timeOfDay(name));
}

/** Such as `9.00`, `0900`, `9h` or `0.375`. To pass over it among times of day would give wrong speeds. */
function mayBeTime(name: string): boolean {
  return looksLikeTime(name) || /^\d[\d\s.,h-]*(?:uhr)?$/i.test(name);
}

function withoutUnit(name: string): string {
  return name.replace(/[\s_]*[([]?[a-z][a-z/]+[)\]]?$/i, (end) => (speedUnitIn(end) ? '' : end));
}

/** The one column that holds all day, or else those of the times of day in their order. */
function speedColumns(header: Header, wanted?: string): { columns: number[]; starts?: Int32Array } {
  // A date alone is no time of day here.
  const times = header.names.map((name) =>
    /^\d{4}-\d\d-\d\d$/.test(name) ? NaN : Math.round(savedTime(withoutUnit(name))),
  );
  if (wanted !== undefined) {
    const column = times.indexOf(timeOfDay(wanted));
    return { columns: [column < 0 ? header.named('--speed-column', wanted) : column] };
  }
  if (header.has(BACKWARD_NAMES))
    throw new InputError(
      `${header.list(header.matches(BACKWARD_NAMES))} is not read. Give each direction a row, with forward or backward in a column direction`,
    );
  const isTime = header.has(SPEED_NAMES) ? looksLikeTime : mayBeTime;
  const columns = [...times.keys()]
    .filter((column) => isTime(header.names[column]))
    .sort((a, b) => times[a] - times[b]);
  if (columns.length === 0) return { columns: [header.find('the speed', SPEED_NAMES, '--speed-column')] };
  const bad = columns.find((column) => Number.isNaN(times[column]));
  if (bad !== undefined) throw new InputError(`the column ${header.list([bad])} is no time of day such as 07:00`);
  const twin = columns.findIndex((column, i) => times[column] === times[columns[i + 1]]);
  if (twin >= 0)
    throw new InputError(`the columns ${header.list(columns.slice(twin, twin + 2), ' and ')} are the same time`);
  if (header.has(SPEED_NAMES))
    throw new InputError(
      `${header.list(header.matches(SPEED_NAMES))} stands beside speeds by the time of day. Remove it, or choose it with --speed-column`,
    );
  if (columns.length > MOST_PERIODS) throw new InputError('the number of times of day is past the limit of 1,440');
  return { columns, starts: Int32Array.from(columns, (column) => times[column]) };
}

/** Returns the function that puts a row's speeds into `speeds`, in metres a second. Their unit is the cell's, the row's, the column's or the title's. */
function speedReader(
  table: Table,
  header: Header,
  columns: number[],
  speeds: Float64Array,
): (fields: string[]) => void {
  const { names } = header;
  const unitColumn = header.find('the unit', UNIT_NAMES);
  const titles = columns.map((column) => (mayBeTime(names[column]) ? `the speed at ${names[column]}` : names[column]));
  const numbers = columns.map((column, i) => table.numbers(titles[i], column));
  const units = columns.map((column) => {
    const stated = /[([](.*(?:\/| per ).*)[)\]]/.exec(names[column])?.[1];
    return speedUnitIn(names[column]) ?? (stated ? knownUnit(stated) : (speedUnitIn(table.title ?? '') ?? 1));
  });
  let [stated, ownUnit] = ['', undefined as number | undefined];
  return (fields) => {
    if (unitColumn >= 0 && fields[unitColumn] !== stated) {
      stated = fields[unitColumn];
      ownUnit = isNull(stated) ? undefined : knownUnit(stated);
    }
    for (let i = 0; i < columns.length; i++) {
      const text = fields[columns[i]];
      checkNoError(titles[i], text);
      const speed = isNull(text) ? NaN : numbers[i].read(text);
      if (speed < 0) throw new InputError(`${titles[i]} is negative: ${text}. To close an edge, give 0`);
      if (speed > 0) inRange(titles[i], speed, SLOWEST, FASTEST);
      const shown = table.unitAt(columns[i]);
      speeds[i] = (speed * (shown ? knownUnit(shown) : (ownUnit ?? units[i]))) / 3.6;
    }
  };
}

/** Returns the function that gives the speeds to what a row names, and says whether the map has that. */
function placeSetter(header: Header, graph: Graph, speeds: SpeedTable): (fields: string[]) => boolean {
  const [edgeColumn, way, from, to, direction] = (['edge', 'way', 'from', 'to', 'direction'] as const).map((role) =>
    header.prefer(`the ${role}`, NAMES[role]),
  );
  const edge = Math.max(edgeColumn, way, from) < 0 ? header.find('the edge', ['id']) : edgeColumn;
  const plainNode = plainUnlessKnown((id) => nodeNamed(graph, id) >= 0);
  const [plainEdge, plainId] = [false, true].map((isWay) =>
    plainUnlessKnown((id) => speeds.finder.byName(isWay).positionOf(id) >= 0),
  );
  const at = (fields: string[], column: number): string => (column < 0 ? '' : fields[column]);
  return (fields) => {
    const tail = at(fields, from);
    const head = at(fields, to);
    const isWay = at(fields, edge) === '';
    // Two nodes are enough on a map that knows no ways.
    const hasWay = at(fields, way) !== '' && !(tail && !speeds.finder.knowsWays);
    const name = isWay ? hasWay && plainWay(plainId(fields[way])) : plainEdge(fields[edge]);
    if (tail && head) {
      const start = nodeNamed(graph, plainNode(tail));
      const end = nodeNamed(graph, plainNode(head));
      return (
        start >= 0 &&
        end >= 0 &&
        speeds.setBetween(start, end, name ? speeds.finder.byName(isWay).rowsOf(name) : undefined)
      );
    }
    if (tail || head || !name) throw new InputError('give a way, an edge, or both from and to');
    checkNoError(isWay ? 'way' : 'edge', name);
    const side = direction < 0 ? BOTH_WAYS : DIRECTIONS.get(fields[direction].toLowerCase());
    if (side === undefined)
      throw new InputError(`a direction is forward, backward or blank, not ${quote(fields[direction])}`);
    return speeds.setNamed(name, isWay, side);
  };
}
