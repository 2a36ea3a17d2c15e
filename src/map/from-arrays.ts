import { described, InputError, wholeInRange, within } from '../base/errors.js';
import { checkOptions } from '../base/option.js';
import { Cells } from './grid/cells.js';
import { buildGrid, type Grid } from './grid/grid.js';
import type { Link } from './lattice/links.js';
import { LinkList } from './lattice/links.js';
import type { GridMap } from './map.js';
import { checkMovement, hexOf, stacked, withMovement } from './movement.js';
import type { GraphRules, GridRules } from './options.js';
import { GRAPH_RULES, GRID_RULES } from './options.js';
import type { Graph } from './roads/graph.js';
import { GraphBuilder } from './roads/graph-builder.js';
import type { Roads, TurnRules } from './roads/turns/roads.js';
import { TurnTable } from './roads/turns/turn-table.js';

/** The cells of one floor. */
export interface FloorArrays {
  width: number;
  height: number;
  /** Row by row from the top left: each cell's cost, or 0 for a wall. */
  costs: ArrayLike<number>;
}

/** A grid for `createGrid`, with the rules of movement on it. */
export interface GridArrays extends FloorArrays, GridRules {
  links?: Iterable<Link>;
  /** Further floors by their names. The grid itself is the floor `0`. */
  floors?: Record<string, FloorArrays>;
}

type PlainRules = { moves?: 4 | 8; turnCost?: undefined; links?: undefined; floors?: undefined };

/** A graph for `createGraph`. Each array has an item for each edge, but those in `turns` and `nodes`. */
export interface GraphArrays extends GraphRules {
  /** Edge i leads from `from[i]` to `to[i]`. Ids are text, and a number stands for its digits. */
  from: ArrayLike<string | number>;
  to: ArrayLike<string | number>;
  cost: ArrayLike<number>;
  /** Each edge's id, by which a route names it. */
  id?: ArrayLike<string | number>;
  /** Further values for each edge, which are added up along each route. */
  sums?: Record<string, ArrayLike<number>>;
  /** Passing the nodes `from[i]`, `via[i]` and `to[i]` in turn costs `cost[i]` more. Infinity bans that turn. */
  turns?: Record<'from' | 'via' | 'to', ArrayLike<string | number>> & { cost: ArrayLike<number> };
  /** Coordinates for any of the nodes. With `geographic`, x is the longitude and y the latitude. */
  nodes?: { id: ArrayLike<string | number>; x: ArrayLike<number>; y: ArrayLike<number>; geographic?: boolean };
}

/** Copies the arrays into a grid that threads can share. */
export function createGrid(arrays: GridArrays & PlainRules): Grid;
export function createGrid(arrays: GridArrays): GridMap;
export function createGrid(arrays: GridArrays): GridMap {
  const gridOf = (owner: string, floor: FloorArrays, optional: string[]): Grid => {
    checkKeys(owner, floor, ['width', 'height', 'costs'], optional);
    const { width, height, costs } = floor;
    checkLengths(wholeInRange('width', width, 0) * wholeInRange('height', height, 0), { costs });
    return buildGrid({ width, height, costAt: (cell) => numberAt('costs', costs, cell) }, arrays);
  };
  const ground = gridOf('createGrid', arrays, [...Object.keys(GRID_RULES), 'links', 'floors']);
  checkMovement(arrays, (arrays.links ?? arrays.floors) !== undefined);
  const floors = stacked({
    ground,
    others: Object.entries(arrays.floors ?? {}).map(([name, floor]) => [name, gridOf(`floor ${name}`, floor, [])]),
  });
  const links = new LinkList(new Cells(floors, hexOf(arrays)));
  for (const [i, link] of [...(arrays.links ?? [])].entries()) within(`link ${i}`, () => links.add(link));
  return withMovement(floors, arrays, links.sorted());
}

/** Copies the arrays into a graph that threads can share. */
export function createGraph(arrays: GraphArrays): Graph {
  checkKeys(
    'createGraph',
    arrays,
    ['from', 'to', 'cost'],
    ['id', 'sums', 'nodes', 'turns', 'edges', ...Object.keys(GRAPH_RULES)],
  );
  checkOptions(GRAPH_RULES, arrays);
  const { from, to, cost, id, sums = {}, nodes, turns } = arrays;
  checkLengths(from.length, { from, to, cost, ...sums, id: id ?? from });
  const measures = Object.entries(sums);
  const builder = new GraphBuilder(arrays, { measures: Object.keys(sums), ids: id !== undefined });
  builder.reserve(0, from.length);
  for (let edge = 0; edge < from.length; edge++) {
    for (let i = 0; i < measures.length; i++) builder.measured[i] = numberAt(measures[i][0], measures[i][1], edge);
    builder.beginEdge(id && String(id[edge]));
    builder.addForward(builder.node(idAt(from, edge)), builder.node(idAt(to, edge)), numberAt('cost', cost, edge));
  }
  if (nodes) {
    checkKeys('nodes', nodes, ['id', 'x', 'y'], ['geographic']);
    const { id: names, x, y, geographic = false } = nodes;
    checkLengths(names.length, { x, y });
    builder.geographic = geographic;
    for (let i = 0; i < names.length; i++)
      builder.place(builder.node(idAt(names, i)), numberAt('x', x, i), numberAt('y', y, i));
  }
  if (turns) checkKeys('turns', turns, ['from', 'via', 'to', 'cost'], []);
  if (turns) builder.turnRules.push((roads) => rulesOf(turns, roads));
  return builder.build();
}

function rulesOf({ from, via, to, cost }: NonNullable<GraphArrays['turns']>, roads: Roads): TurnRules {
  checkLengths(from.length, { from, via, to, cost });
  const table = new TurnTable(roads);
  for (let i = 0; i < from.length; i++) {
    within(`turn ${i}`, () => table.add(idAt(from, i), idAt(via, i), idAt(to, i), cost[i]));
  }
  return table.rules();
}

/** A key that is nearly one of ours is a slip. Any other may be the caller's own. */
function checkKeys(owner: string, given: object, needed: string[], optional: string[]): void {
  const values: Record<string, unknown> = { ...given };
  if (needed.some((key) => (values[key] ?? (given as typeof values)?.[key]) === undefined))
    throw new InputError(`${owner} needs one object with ${needed.join(', ')}`);
  const slip = Object.keys(values).find((key) =>
    [...needed, ...optional].some((own) => own === `${key}s` || own === `un${key}`),
  );
  if (slip) throw new InputError(`${owner} has no option ${slip}. Its options are ${optional.join(', ')}`);
}

function checkLengths(length: number, arrays: Record<string, ArrayLike<unknown>>): void {
  for (const [name, array] of Object.entries(arrays)) {
    if (typeof array !== 'object' || typeof array?.length !== 'number')
      throw new InputError(`${name} must be an array`);
    if (array.length !== length) throw new InputError(`${name} must have ${length} items, not ${array.length}`);
  }
}

function idAt(array: ArrayLike<string | number>, index: number): string {
  const id = array[index];
  if (id !== null && id !== undefined && id !== '' && !Number.isNaN(id)) return String(id);
  throw new InputError(`item ${index} of an array must be a node's id, not ${id === '' ? 'blank' : id}`);
}

function numberAt(name: string, array: ArrayLike<number>, index: number): number {
  if (Number.isFinite(array[index])) return array[index];
  throw new InputError(`item ${index} of ${name} must be a finite number, not ${described(array[index])}`);
}
