import { InputError, quote } from '../errors.js';
import { FORMAT_NAMES } from '../formats/maps/read-map.js';
import { plainNumber } from '../formats/table/numbers.js';
import { truthOf } from '../formats/truth.js';
import { HEURISTIC_FORMS } from '../search/heuristics/heuristic.js';
import { ALGORITHM_NAMES } from '../search/plan.js';

/** An option as users write it. A `list` may be given several times, and a `url` without a value.
 * Ranges and choices are checked where it is used. */
type Setting = readonly [type: 'text' | 'path' | 'number' | 'flag' | 'list' | 'url', help: string];
export type Settings = Record<string, Setting>;

export const INPUT_SETTINGS = {
  format: ['text', `The map's format, if its name and first lines do not show it: ${FORMAT_NAMES.join(', ')}`],
  encoding: ['text', 'How the input is encoded, such as windows-1252 or utf-16le (default utf-8)'],
  decimal: ['text', 'point or comma: the decimal mark, where a table leaves it open'],
} satisfies Settings;

export const GRID_SETTINGS = {
  moves: ['number', '8 (default), or 4 for no diagonal steps'],
  corners: ['text', 'When a diagonal step may cut a corner: never (default), one or always'],
  terrain: ['text', "Costs of a MovingAI map's letters, as in S=3,W=5,G=wall"],
  cells: [
    'text',
    'What a table of numbers means: walls (0 free, 1 wall), costs (0 wall) or marked (0 free, 1 start, 2 wall, 3 goal)',
  ],
  clearance: ['number', 'Keep this far from walls: cells, or metres on a ROS map'],
} satisfies Settings;

export const GRAPH_SETTINGS = {
  nodes: ['path', "A table of the nodes' coordinates"],
  from: ['text', 'The column with the node where an edge starts'],
  to: ['text', 'The column with the node where an edge ends'],
  cost: ['text', 'The column, or GeoJSON property, with the cost'],
  unweighted: ['flag', 'Every edge costs 1'],
  undirected: ['flag', 'Every edge is two-way'],
  'allow-negative': ['flag', 'Accept negative costs. Answers stay exact'],
  sum: ['list', 'A further column to add up along each route. May be repeated'],
  'snap-limit': ['number', "How far a point may be from its node (default 500 m, or the longest edge's span)"],
} satisfies Settings;

export const SEARCH_SETTINGS = {
  algorithm: ['text', `${ALGORITHM_NAMES.join(', ')} (default astar, and for a matrix auto)`],
  heuristic: ['text', `${HEURISTIC_FORMS} (default: the tightest that is admissible)`],
  weight: ['number', 'A* orders nodes by g + weight * h (default 1)'],
  'tie-break': ['text', 'goal or start: of nodes with equal f, expand first the one with the larger or the smaller g'],
  reopen: [
    'flag',
    'A* expands a node again if it finds a cheaper route (default: yes, unless a --weight has no need of it)',
  ],
  'max-expansions': ['number', 'Give a query the status "limit" after this many expansions'],
} satisfies Settings;

export const INDEX_SETTINGS = {
  index: ['path', 'Keep the preprocessing in this file for later runs'],
  memory: ['text', 'The most that an index may take, such as 512MB (default 4GB)'],
  verify: ['number', 'Solve this many sampled queries again with Dijkstra, and exit 1 if any differs'],
} satisfies Settings;

export const MATRIX_SETTINGS = {
  sources: ['path', 'A table of points: x,y or lon,lat or node, and an optional id (default: every node)'],
  targets: ['path', 'The same for the targets (default: the sources)'],
  wide: ['flag', 'One row for each source and one column for each target'],
} satisfies Settings;

export const ROW_SETTINGS = {
  paths: ['flag', 'Add a column with every cell or node of each route'],
  timing: ['flag', 'Add a column with the microseconds of each search'],
} satisfies Settings;

export const LIMIT_SETTINGS = {
  tolerance: ['number', 'The relative change in a cost that still counts as none (default 1e-8)'],
  'max-expansion-growth': ['number', 'Also fail if expansions grew by more than this many percent in all'],
} satisfies Settings;

/** What a job of a suite may set. */
export const JOB_SETTINGS: Settings = {
  ...INPUT_SETTINGS,
  ...GRID_SETTINGS,
  ...GRAPH_SETTINGS,
  ...SEARCH_SETTINGS,
  ...INDEX_SETTINGS,
  ...ROW_SETTINGS,
  ...LIMIT_SETTINGS,
};

/** A value from the command line or a settings file, as the type that `setting` has. */
export function parseSetting(name: string, [type]: Setting, given: unknown): string | number | boolean | string[] {
  const values = [given].flat();
  const isText = (value: unknown): boolean => (typeof value === 'string' && value !== '') || typeof value === 'number';
  const value = values.at(-1);
  if (type === 'list' && values.every(isText)) return values.map(String);
  if (type === 'url') return (typeof value === 'string' && value) || value !== false;
  const truth = type === 'flag' && typeof value !== 'object' ? truthOf(String(value)) : undefined;
  if (truth !== undefined) return truth;
  if ((type === 'text' || type === 'path') && isText(value)) return String(value);
  if (type === 'number' && isText(value) && Number.isFinite(plainNumber(String(value)))) return Number(value);
  const wanted = { text: 'text', path: 'a path', list: 'text', number: 'a number', flag: 'true or false' }[type];
  throw new InputError(
    `${name} must be ${wanted}, not ${quote(typeof value === 'object' ? JSON.stringify(value) : String(value))}`,
  );
}
