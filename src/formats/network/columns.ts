import { InputError } from '../../base/errors.js';
import { ROW_METRES } from '../../map/roads/graph-builder.js';
import type { MapOptions } from '../options.js';
import { compounds, EDGE_ID_NAMES, GOAL_NODE_NAMES, type Header, nameKey, START_NODE_NAMES } from '../table/header.js';

const COST_NAMES = ['cost', 'weight'];
export const MEASURE_NAMES = [
  ...compounds(['length', 'distance', 'dist', 'len'], ['', 'm', 'km', 'metres', 'meters', 'mi', 'miles', 'ft']),
  ...compounds(['time', 'traveltime', 'duration', 'freeflowtime'], ['', 's', 'sec', 'seconds', 'min', 'minutes', 'h']),
  ...compounds(['cost'], ['s', 'm', 'min', 'len', 'time']),
  ...['w', 'km', 'metres', 'meters', 'miles', 'seconds', 'minutes', 'impedance'],
];
/** Names for a line's own length, where no column has them. */
export const LENGTH_NAMES = ['length', 'metres', 'meters', 'distance'];
/** A line's other properties may well include `source` or `from`, so these pairs come first. */
const ENDS_OF_LINES = [
  ['u', 'v'],
  ['anode', 'bnode'],
  ['fromnodeid', 'tonodeid'],
  ['source', 'target'],
];

const STREET_NAMES = ['streetname', 'roadname', 'name', 'street'];
export const TIME_NAMES = ['seconds', 'time', 'duration'];
/** A column whose name gives its unit as seconds. */
export const IN_SECONDS = /^(?:seconds|(?:travel[ _]?time|time|duration|cost)[ _(]+(?:s|secs?|seconds)\)?)$/i;
/** The columns that hold an edge's metres, from the surest to the least sure. */
const METRES_NAMES = ['metres', 'meters', 'lengthm', 'lengthmetres', 'lengthmeters', 'length'];
/** A length's unit that is not metres, alone or in brackets after a name. */
export const OTHER_UNIT = /(?:^|[([])(?:in )?(?:[kc]m|mi|ft|yd|(?:kilomet(?:re|er)|mile|yard)s?|feet)\.?[)\]]?$/i;

/** The names of a quantity along a line and against it, as AequilibraE, Esri and TransCAD write them. */
const PAIRS = [
  ['*_ab', '*_ba'],
  ['ft_*', 'tf_*'],
  ['*_ft', '*_tf'],
  ['ab_*', 'ba_*'],
];

/** In place of a measure's column: every edge has the value 1, or its line's length. */
export const UNIT = -1;
export const OWN_LENGTH = -2;

/** The columns that hold one quantity for each way along an edge. They are the same unless the file has a pair. */
export interface MeasureColumns {
  name: string;
  forward: number;
  backward: number;
  /** Set if those columns give metres, and the measure is the seconds that they take at a profile's speeds. */
  isTime?: boolean;
  /** Set if they give metres, and not the file's own unit. */
  isMetres?: boolean;
  /** Set for a pair that stands beside a column of directions, and does not replace it. */
  isBeside?: boolean;
}

/** Which column plays each part in a network's records. -1 is a part that no column plays. */
export interface EdgeColumns {
  id: number;
  /** The street's name. It is read only if edges are to be named. */
  name: number;
  from: number;
  to: number;
  /** Set for OSMnx's undirected export, which has one row for each street. */
  hasRowPerStreet: boolean;
  /** The cost, and then each further measure. */
  measures: MeasureColumns[];
  /** pgRouting's pair of costs, which says which ways are open even if the cost is another column. */
  pair?: { forward: number; backward: number };
}

export function namesBothEnds(header: Header, { from, to }: MapOptions): boolean {
  return header.has(from ? [nameKey(from)] : START_NODE_NAMES) && header.has(to ? [nameKey(to)] : GOAL_NODE_NAMES);
}

/** Lines need not name their ends, and cost their length unless `--cost` says otherwise. With `hasSpeeds` the default is seconds. */
export function edgeColumns(header: Header, options: MapOptions, areLines: boolean, hasSpeeds: boolean): EdgeColumns {
  const ends = endColumns(header, options, areLines);
  const metres = areLines
    ? OWN_LENGTH
    : header.ranked(METRES_NAMES).find((column) => !OTHER_UNIT.test(header.names[column]));
  const time =
    hasSpeeds && metres !== undefined
      ? { name: 'seconds', forward: metres, backward: metres, isTime: true, isMetres: true }
      : undefined;
  const measureNamed = (option: string, name: string): MeasureColumns => {
    if (header.isNamed(name)) {
      const own = withReverse(header, header.named(option, name));
      return { ...own, isMetres: own.forward === time?.forward };
    }
    const paired = PAIRS.map(([forward]) => forward.replace('*', name)).find((own) => header.isNamed(own));
    if (paired) return { ...withReverse(header, header.named(option, paired)), name };
    if (time && TIME_NAMES.includes(name.toLowerCase())) return { ...time, name };
    const isMetres = METRES_NAMES.slice(0, 2).includes(name.toLowerCase());
    const isLength = LENGTH_NAMES.includes(name.toLowerCase());
    if (time && isLength) return { ...time, name, isTime: false, isMetres: isMetres || !areLines };
    if (areLines && isLength) return { name, forward: OWN_LENGTH, backward: OWN_LENGTH, isMetres };
    return { ...withReverse(header, header.named(option, name)), name };
  };
  const cost = options.cost
    ? measureNamed('--cost', options.cost)
    : time && !options.unweighted
      ? { ...time }
      : withReverse(header, options.unweighted ? UNIT : areLines ? OWN_LENGTH : costColumn(header));
  const pair = cost.forward === cost.backward ? otherPair(header, cost.forward) : cost;
  if (pair?.forward === cost.forward && cost.forward >= 0 && !cost.isTime) cost.backward = pair.backward;
  const lengths =
    options.needsMetres && metres !== undefined
      ? [{ name: ROW_METRES, forward: metres, backward: metres, isMetres: true }]
      : [];
  const isEnd = (column: number): boolean => column === ends.from || column === ends.to;
  const firstNamed = (names: string[]): number => header.ranked(names).find((column) => !isEnd(column)) ?? -1;
  return {
    id: firstNamed(EDGE_ID_NAMES),
    name: options.edges ? firstNamed(STREET_NAMES) : -1,
    ...ends,
    measures: [cost, ...(options.sum ?? []).map((name) => measureNamed('--sum', name)), ...lengths],
    pair,
  };
}

function endColumns(
  header: Header,
  options: MapOptions,
  areLines: boolean,
): Pick<EdgeColumns, 'from' | 'to' | 'hasRowPerStreet'> {
  const first = (key: string): number => header.matches([key])[0];
  // In OSMnx's undirected export, u and v are in no order, and from and to give the direction.
  const hasRowPerStreet =
    header.hasAll(['u', 'v', 'from', 'to', 'oneway']) &&
    ['u', 'from'].includes(nameKey(options.from ?? 'u')) &&
    ['v', 'to'].includes(nameKey(options.to ?? 'v'));
  if (hasRowPerStreet) return { from: first('from'), to: first('to'), hasRowPerStreet };
  if (areLines && !options.from && !options.to) {
    const usual = ENDS_OF_LINES.find((keys) => header.hasAll(keys))?.map(first);
    const [starts, goals] = [START_NODE_NAMES, GOAL_NODE_NAMES].map((keys) => header.matches(keys));
    const [from, to] = usual ?? (starts.length === 1 && goals.length === 1 ? [starts[0], goals[0]] : [-1, -1]);
    return { from, to, hasRowPerStreet };
  }
  const endColumn = (option: string, name: string | undefined, role: string, keys: string[]): number => {
    const column = name ? header.named(option, name) : header.find(role, keys, option);
    if (column >= 0) return column;
    throw new InputError(`none of the columns ${header.list()} is ${role}. Name one with ${option}`);
  };
  const from = endColumn('--from', options.from, "an edge's start", START_NODE_NAMES);
  const to = endColumn('--to', options.to, "an edge's end", GOAL_NODE_NAMES);
  if (from === to) throw new InputError(`both ends of an edge would be the column ${header.list([from])}`);
  return { from, to, hasRowPerStreet };
}

function costColumn(header: Header): number {
  // A column that is called the cost is the cost, whatever lengths and times stand beside it.
  const names = header.has(['cost']) ? COST_NAMES : [...COST_NAMES, ...MEASURE_NAMES];
  const paired = compounds(['ft'], names);
  const found = header.find('the cost', header.has(names) ? names : paired, '--cost');
  if (found >= 0) return found;
  throw new InputError(`none of the columns ${header.list()} is a cost. Name one with --cost, or give --unweighted`);
}

function withReverse(header: Header, column: number): MeasureColumns {
  const name = header.names[column] ?? '';
  for (const pair of PAIRS) {
    const patterns = pair.map((own) => new RegExp(`^${own.replace('*', '(.+)')}$`, 'i'));
    const [, stem] = patterns[0].exec(name) ?? patterns[1].exec(name) ?? [];
    const [forward, backward] = pair.map((own) =>
      stem ? header.find('the way back', [nameKey(own.replace('*', stem))]) : -1,
    );
    if (forward >= 0 && backward >= 0) return { name, forward, backward, isBeside: true };
  }
  const reverse = header.find('the way back', reverseNames(name));
  return { name, forward: column, backward: reverse < 0 ? column : reverse };
}

/**
 * The pair of columns that gives the directions when the cost, such as a length, has no column for the way back. A
 * `reverse_cost` without a `cost` is paired with the chosen cost.
 */
function otherPair(header: Header, cost: number): EdgeColumns['pair'] {
  const keys = new Set(header.names.map(nameKey));
  const forward = [...header.matches(['cost']), ...header.names.keys()].find((column) =>
    reverseNames(header.names[column]).some((key) => keys.has(key)),
  );
  const backward = header.find('the way back', reverseNames(forward === undefined ? 'cost' : header.names[forward]));
  return backward < 0 ? undefined : { forward: forward ?? cost, backward };
}

/** The keys of the column that holds `name` for the way back. A shapefile cuts `reverse_cost` to ten letters. */
function reverseNames(name: string): string[] {
  const key = nameKey(name);
  if (!key.startsWith('cost')) return key === '' ? [] : [`reverse${key}`];
  const names = [`reverse${key}`, `r${key}`, `rev${key}`, `${key}reverse`, `${key}rev`];
  return key === 'cost' ? [...names, 'reverseco'] : names;
}
