import { InputError, quote } from '../errors.js';
import { FORMAT_NAMES } from '../formats/maps/read-map.js';
import { plainNumber } from '../formats/table/numbers.js';
import { GEOMETRIC_NAMES } from '../search/heuristics/geometric.js';
import { ALGORITHM_NAMES } from '../search/plan.js';

/** An option as users write it. A `list` may be given several times. Ranges and choices are checked where it is used. */
export type Setting = readonly [type: 'text' | 'path' | 'number' | 'flag' | 'list', help: string];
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
  algorithm: ['text', `${ALGORITHM_NAMES.join(', ')} (default astar)`],
  heuristic: ['text', `${GEOMETRIC_NAMES.join(', ')} (default: the tightest that is admissible)`],
  weight: ['number', 'A* orders nodes by g + weight * h (default 1)'],
  'max-expansions': ['number', 'Give a query the status "limit" after this many expansions'],
} satisfies Settings;

export const ROW_SETTINGS = {
  paths: ['flag', 'Add a column with every cell or node of each route'],
  timing: ['flag', 'Add a column with the microseconds of each search'],
} satisfies Settings;

/** A value from the command line or a settings file, as the type that `setting` has. */
export function parseSetting(name: string, [type]: Setting, given: unknown): string | number | boolean | string[] {
  const values = [given].flat();
  const isText = (value: unknown): boolean => (typeof value === 'string' && value !== '') || typeof value === 'number';
  const value = values.at(-1);
  if (type === 'list' && values.every(isText)) return values.map(String);
  if (type === 'flag' && typeof value === 'boolean') return value;
  if ((type === 'text' || type === 'path') && isText(value)) return String(value);
  if (type === 'number' && isText(value) && Number.isFinite(plainNumber(String(value)))) return Number(value);
  const wanted = { text: 'text', path: 'a path', list: 'text', number: 'a number', flag: 'true or false' }[type];
  throw new InputError(
    `${name} must be ${wanted}, not ${quote(typeof value === 'object' ? JSON.stringify(value) : String(value))}`,
  );
}
