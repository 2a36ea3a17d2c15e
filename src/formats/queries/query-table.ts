import { InputError, inRange, quote } from '../../base/errors.js';
import { findId } from '../../base/ids.js';
import type { Locator } from '../../map/locator.js';
import type { QueryOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { GOAL_NODE_NAMES, GOAL_WORDS, Header, nameKey, START_NODE_NAMES, START_WORDS } from '../table/header.js';
import { looksNumeric, type NumberReader } from '../table/numbers.js';
import type { Columns } from '../table/table.js';
import { hasPlace, placeNames, placeReader } from './place-columns.js';
import { QueryList, type QueryStream } from './query-list.js';
import { assignedColumns, assignmentsFor, QUERY_ROLES } from './roles.js';

const START = placeNames('start', [...START_NODE_NAMES, 's'], [...START_WORDS, 's', 'o', '1', 'pickup']);
const GOAL = placeNames('goal', [...GOAL_NODE_NAMES, 'g', 't'], [...GOAL_WORDS, 'g', 't', 'd', 'e', '2', 'dropoff']);
const VIA = placeNames('via', ['via', 'vianode', 'viaid'], ['via']);
const PART_OF_VIA = /^via(?:\d+(?:x|y|lon|lng|lat)?|(?:x|y|lon|lng|lat)\d*)$/;
const ID_NAMES = ['id', 'queryid', 'query', 'qid', 'tripid', 'routeid'];
/** These may name a query, or something that several share. */
const LABEL_NAMES = ['trip', 'route', 'name', 'label'];
const VOLUME_NAMES = ['volume', 'demand', 'flow', 'trips'];
const REFERENCE_NAMES = ['reference', 'referencecost', 'expectedcost', 'optimalcost', 'optimallength'];

/** A table with a start and a goal in each row. */
export function queryLayout(locator: Locator, options: QueryOptions): TableLayout {
  const { space } = locator;
  // The column of ids may be that of the places.
  const assignments = assignmentsFor(QUERY_ROLES, 'queries', options.columns).filter(
    ([role]) => !(options.named && role === 'id'),
  );
  const usual = options.named
    ? 'start and goal'
    : !space.hasIds
      ? 'start_x, start_y, goal_x and goal_y'
      : 'start and goal, or start_lon, start_lat, goal_lon and goal_lat';
  const named = assignments.map(([, column]) => quote(column)).join(', ');
  return {
    expected: named
      ? `${named}, which --columns names, and with them ${usual}`
      : `the columns ${usual}. Name others with --columns`,
    isHeader: (header) =>
      assignments.every(([, column]) => header.isNamed(column)) &&
      [START, GOAL].every((names) => hasPlace(header, names, locator, assignedColumns(header, assignments), options)),
    isData: (fields) => fields.filter((id) => space.nodeNamed(id) >= 0).length > 1,
    // Four bare numbers could be latitudes first, so on a graph only two known nodes are plain.
    isPlainRow(fields) {
      if (named) return false;
      const { named: known } = options;
      if (known) return fields.length === 2 && fields.every((name) => findId(known.ids, name) >= 0);
      if (!space.hasIds) return fields.length === 4 && fields.every(looksNumeric);
      if (fields.length !== 2 || fields.join().toLowerCase() === 'start,goal') return false;
      return fields.every((id) => space.nodeNamed(id) >= 0) || fields.every(looksNumeric);
    },
  };
}

/** Turns the rows of a table into queries, which `list` collects. */
export interface QueryRows extends Omit<QueryStream, 'batches'> {
  list: QueryList;
  onRow(fields: string[]): void;
}

export function queryRows(table: Columns, locator: Locator, options: QueryOptions): QueryRows {
  const { hasIds } = locator.space;
  const header =
    table.header ??
    new Header(hasIds || options.named ? ['start', 'goal'] : ['start_x', 'start_y', 'goal_x', 'goal_y']);
  const assigned = assignedColumns(header, assignmentsFor(QUERY_ROLES, 'queries', options.columns));
  const [start, goal] = [START, GOAL].map((names) => placeReader(table, header, names, locator, assigned, options));
  const via = hasPlace(header, VIA, locator, assigned, options)
    ? placeReader(table, header, VIA, locator, assigned, options)
    : undefined;
  const strays = [...header.names.keys()].filter(
    (at) => PART_OF_VIA.test(nameKey(header.names[at])) && !via?.columns.includes(at),
  );
  if (strays.length > 0 && (!via || strays.some((at) => /\d/.test(header.names[at]))))
    throw new InputError(
      `${header.list(strays)} is not read. A trip has one via, as a column via or both of its coordinates. For more stops, use --tour`,
    );
  if (via && !options.takesVias)
    throw new InputError(
      `only run and loads follow a trip through ${header.list(via.columns)}. Split such trips in two, or rename the column`,
    );
  if (start.columns[0] === goal.columns[0] && start.columns[1] === goal.columns[1])
    throw new InputError(`the start and the goal would both be ${header.list(start.columns)}`);
  if (options.named && (start.form !== 'name' || goal.form !== 'name'))
    throw new InputError('with --places, the columns start and goal name the ends. Choose others with --columns');
  const id =
    assigned.id ?? (header.has(ID_NAMES) ? header.prefer('the id', ID_NAMES, '--columns') : (table.key?.column ?? -1));
  const reference = assigned.reference ?? header.prefer('the reference', REFERENCE_NAMES, '--columns');
  const bucket = assigned.bucket ?? header.matches(['bucket']).at(0);
  const references = table.numbers('reference', reference);
  const volume = volumeColumn(header, options);
  const volumes = table.numbers(header.names[volume], volume);
  const hasFoundVolume = volume >= 0 && options.volume === undefined;
  if (hasFoundVolume)
    options.onNote?.(`each trip counts as its ${header.list([volume])}. To count each once, give --volume none`);
  const ownColumns = [...(reference < 0 ? [] : ['reference']), ...(bucket === undefined ? [] : ['bucket'])];
  const kept = [...new Set(options.keep?.map((name) => header.named('--keep', name)))];
  const copied = [...(bucket === undefined ? [] : [bucket]), ...kept];
  const used = [...start.columns, ...goal.columns, ...(via?.columns ?? []), reference, volume, ...copied];
  const label = id < 0 ? header.matches(LABEL_NAMES).find((column) => !used.includes(column)) : undefined;
  if (label !== undefined)
    options.onNote?.(
      `the queries are numbered from 1. To name them by ${header.list([label])}, give --columns id=${header.names[label]}`,
    );
  const keepers = kept.map((column) => table.keeper(column));
  const firstCopied = Number(reference >= 0);

  const list = new QueryList(firstCopied + copied.length, id >= 0);
  const onRow = (fields: string[]): void => {
    list.ids?.push(fields[id]);
    start.read(fields, list.start);
    goal.read(fields, list.goal);
    via?.read(fields, list.via);
    if (volume >= 0) list.volumes.push(inRange(header.names[volume], volumes.read(fields[volume]), 0));
    if (reference >= 0) addReference(list, fields[reference], references);
    if (bucket !== undefined) list.copied[firstCopied].push(fields[bucket]);
    for (let i = 0; i < keepers.length; i++) list.copied[ownColumns.length + i].push(keepers[i].read(fields));
  };
  const keptColumns = kept.map((column, i) => ({ name: header.names[column], type: keepers[i].type }));
  return {
    ownColumns,
    keptColumns,
    hasFoundVolume,
    hasNames: start.form === 'name',
    hasVias: via !== undefined,
    list,
    onRow,
  };
}

function volumeColumn(header: Header, { volume, hasVolumes }: QueryOptions): number {
  if (volume === undefined) return hasVolumes ? header.find('the volume', VOLUME_NAMES, '--volume') : -1;
  return volume === 'none' ? -1 : header.named('--volume', volume);
}

/** Adds a known cost, whose allowed error is half of its last printed decimal. */
function addReference(list: QueryList, field: string, numbers: NumberReader): void {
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
