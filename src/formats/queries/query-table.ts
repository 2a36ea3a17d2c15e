import { nodeNamed } from '../../map/graph.js';
import type { Locator } from '../../map/locator.js';
import { csvField } from '../csv-writer.js';
import type { TextOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { GOAL_NODE_NAMES, GOAL_WORDS, Header, START_NODE_NAMES, START_WORDS } from '../table/header.js';
import { looksNumeric, type NumberColumn } from '../table/numbers.js';
import { Table } from '../table/table.js';
import type { TextFile } from '../text-file.js';
import { formOf, placeNames, placeReader, snapDistance } from './places.js';
import { QueryList, type QueryStream, type Reference } from './query-list.js';

const START = placeNames('the start', [...START_NODE_NAMES, 's'], [...START_WORDS, 's', 'o', '1', 'pickup']);
const GOAL = placeNames(
  'the goal',
  [...GOAL_NODE_NAMES, 'g', 't'],
  [...GOAL_WORDS, 'g', 't', 'd', 'e', '2', 'dropoff'],
);
const ID_NAMES = ['id', 'queryid', 'query', 'qid', 'tripid', 'routeid'];
const REFERENCE_NAMES = ['reference', 'referencecost', 'expectedcost', 'optimalcost', 'optimallength'];

/** A table with a start and a goal in each row. */
export function readQueryTable(file: TextFile, locator: Locator, options: TextOptions): QueryStream {
  const { map } = locator;
  const layout: TableLayout = {
    expected: `the columns ${map.kind === 'grid' ? 'start_x, start_y, goal_x and goal_y' : 'start and goal, or start_lon, start_lat, goal_lon and goal_lat'}`,
    isHeader: (header) => [START, GOAL].every((names) => formOf(header, names, locator)),
    // Four bare numbers could be latitudes first, so on a graph only two known nodes are plain.
    isPlainRow: (fields) =>
      map.kind === 'grid'
        ? fields.length === 4 && fields.every(looksNumeric)
        : fields.length === 2 &&
          fields.join().toLowerCase() !== 'start,goal' &&
          (fields.every((id) => nodeNamed(map, id) >= 0) || fields.every(looksNumeric)),
  };
  const table = new Table(file, layout, options);
  const header =
    table.header ?? new Header(map.kind === 'grid' ? ['start_x', 'start_y', 'goal_x', 'goal_y'] : ['start', 'goal']);
  const [start, goal] = table.locating(() => [START, GOAL].map((names) => placeReader(table, header, names, locator)));
  const [id, reference] = table.locating(() => [
    header.prefer('the id', ID_NAMES),
    header.prefer('the reference', REFERENCE_NAMES),
  ]);
  const references = table.numbers('reference', reference);
  const [bucket] = header.matches(['bucket']);
  const snaps = start.snaps || goal.snaps;

  const list = new QueryList();
  const { row } = list;
  const onRow = (fields: string[]): void => {
    if (id < 0 || fields[id] === '') row.number(list.count + 1);
    else row.raw(csvField(fields[id]));
    row.comma();
    const from = start.read(fields, row);
    const startSnap = start.snaps ? snapDistance(locator, from) : NaN;
    row.comma();
    const to = goal.read(fields, row);
    list.add(from, to);

    const known = reference < 0 ? undefined : parseReference(fields[reference], references);
    if (reference >= 0) row.raw(`,${known?.text ?? ''}`);
    if (bucket !== undefined) row.raw(`,${csvField(fields[bucket])}`);
    for (const distance of snaps ? [startSnap, goal.snaps ? snapDistance(locator, to) : NaN] : []) {
      row.comma();
      row.number(distance);
    }
    list.end(known);
  };
  return {
    extraColumns: [
      ...(reference < 0 ? [] : ['reference']),
      ...(bucket === undefined ? [] : ['bucket']),
      ...(snaps ? ['start_snap_distance', 'goal_snap_distance'] : []),
    ],
    batches: list.batches(table.scan(onRow)),
  };
}

/** A decimal is right to half its last printed digit. */
function parseReference(field: string, numbers: NumberColumn): (Reference & { text: string }) | undefined {
  if (field === '') return undefined;
  if (field.toLowerCase() === 'unreachable') return { cost: Infinity, slack: 0, text: 'unreachable' };
  const cost = numbers.read(field);
  const text = numbers.normalize(field);
  const [, decimals, exponent = '0'] = /\.(\d+)(?:e(.+))?$/i.exec(text) ?? [];
  return { cost, slack: decimals === undefined ? 0 : 0.5 * 10 ** (Number(exponent) - decimals.length), text };
}
