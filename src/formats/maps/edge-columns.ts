import { InputError } from '../../errors.js';
import type { MapOptions } from '../options.js';
import { compounds, GOAL_NODE_NAMES, type Header, nameKey, START_NODE_NAMES } from '../table/header.js';

export const EDGE_ID_NAMES = ['id', 'edgeid', 'linkid'];
const COST_NAMES = ['cost', 'weight'];
const MEASURE_NAMES = [
  ...compounds(['length', 'distance', 'dist', 'len'], ['', 'm', 'km', 'metres', 'meters', 'mi', 'miles', 'ft']),
  ...compounds(['time', 'traveltime', 'duration', 'freeflowtime'], ['', 's', 'sec', 'seconds', 'min', 'minutes', 'h']),
  ...compounds(['cost'], ['s', 'm', 'min', 'len', 'time']),
  ...['w', 'km', 'metres', 'meters', 'miles', 'seconds', 'minutes', 'impedance'],
];

/** Which column plays each part in an edge table. -1 is a part that no column plays. */
export interface EdgeColumns {
  id: number;
  from: number;
  to: number;
  cost: number;
  /** The cost of going backward. A negative number here, or in `forward`, closes that direction. */
  reverse: number;
  forward: number;
  directed: number;
  undirected: number;
  type: number;
  /** Each further measure, and the column that holds it for the way back. */
  sums: { forward: number; backward: number }[];
}

export function namesBothEnds(header: Header, { from, to }: MapOptions): boolean {
  return header.has(from ? [nameKey(from)] : START_NODE_NAMES) && header.has(to ? [nameKey(to)] : GOAL_NODE_NAMES);
}

export function edgeColumns(header: Header, options: MapOptions): EdgeColumns {
  const from = options.from
    ? header.named('--from', options.from)
    : header.find("an edge's start", START_NODE_NAMES, '--from');
  const to = options.to ? header.named('--to', options.to) : header.find("an edge's end", GOAL_NODE_NAMES, '--to');
  if (from === to) throw new InputError(`both ends of an edge would be the column ${header.list([from])}`);
  const cost = costColumn(header, options);
  const reverseOf = (column: number): number =>
    column < 0 || nameKey(header.names[column]) === ''
      ? -1
      : header.find('the way back', reverseNames(header.names[column]));
  // pgRouting pairs each cost with its reverse. A measure with no pair, such as a length, takes its
  // directions from one.
  const paired = [cost, ...header.matches(['cost']), ...header.names.keys()].find((column) => reverseOf(column) >= 0);
  const forward = paired ?? cost;
  const reverse = paired === undefined ? header.find('the way back', reverseNames('cost')) : reverseOf(paired);
  return {
    id:
      EDGE_ID_NAMES.flatMap((name) => header.matches([name])).find((column) => column !== from && column !== to) ?? -1,
    from,
    to,
    cost,
    reverse,
    forward,
    directed: header.find('the direction', ['directed']),
    undirected: header.find('the direction', ['undirected', 'bidirectional', 'twoway']),
    type: header.find('the direction', ['type']),
    sums: (options.sum ?? [])
      .map((name) => header.named('--sum', name))
      .map((column) => ({ forward: column, backward: reverseOf(column) < 0 ? column : reverseOf(column) })),
  };
}

function costColumn(header: Header, { cost, unweighted }: MapOptions): number {
  if (unweighted) return -1;
  if (cost) return header.named('--cost', cost);
  // A column that is called the cost is the cost, whatever lengths and times stand beside it.
  const found = header.find(
    'the cost',
    header.has(['cost']) ? COST_NAMES : [...COST_NAMES, ...MEASURE_NAMES],
    '--cost',
  );
  if (found >= 0) return found;
  throw new InputError(`none of the columns ${header.list()} is a cost. Name one with --cost, or give --unweighted`);
}

/** The keys of the column that holds `name` for the way back. A shapefile cuts `reverse_cost` to ten letters. */
export function reverseNames(name: string): string[] {
  return nameKey(name) === 'cost' ? ['reversecost', 'reverseco', 'rcost', 'revcost'] : [`reverse${nameKey(name)}`];
}
