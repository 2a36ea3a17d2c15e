import { nodeNamed } from '../../map/graph.js';
import type { Locator } from '../../map/locator.js';
import type { TextOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { GOAL_NODE_NAMES, GOAL_WORDS, Header, START_NODE_NAMES, START_WORDS } from '../table/header.js';
import { looksNumeric, type NumberColumn } from '../table/numbers.js';
import { Table } from '../table/table.js';
import type { TextFile } from '../text-file.js';
import { formOf, placeNames, placeReader } from './place-columns.js';
import { QueryList, type QueryStream } from './query-list.js';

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
  const ownColumns = [...(reference < 0 ? [] : ['reference']), ...(bucket === undefined ? [] : ['bucket'])];
  const copied = bucket === undefined ? [] : [bucket];
  const firstCopied = Number(reference >= 0);

  const list = new QueryList(firstCopied + copied.length, id >= 0);
  const onRow = (fields: string[]): void => {
    list.ids?.push(fields[id]);
    start.read(fields, list.start);
    goal.read(fields, list.goal);
    if (reference >= 0) addReference(list, fields[reference], references);
    for (let i = 0; i < copied.length; i++) list.copied[firstCopied + i].push(fields[copied[i]]);
  };
  return { ownColumns, batches: list.batches(table.scan(onRow)) };
}

/** A decimal is right to half its last printed digit. */
function addReference(list: QueryList, field: string, numbers: NumberColumn): void {
  if (field === '' || field.toLowerCase() === 'unreachable') {
    list.addReference(field === '' ? NaN : Infinity, 0);
    list.copied[0].push(field.toLowerCase());
    return;
  }
  const cost = numbers.read(field);
  const text = numbers.normalize(field);
  const [, decimals, exponent = '0'] = /\.(\d+)(?:e(.+))?$/i.exec(text) ?? [];
  list.addReference(cost, decimals === undefined ? 0 : 0.5 * 10 ** (Number(exponent) - decimals.length));
  list.copied[0].push(text);
}
