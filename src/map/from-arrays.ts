import { InputError, within } from '../base/errors.js';
import { buildGrid, type Grid } from './grid/grid.js';
import type { GraphRules, GridRules } from './options.js';
import type { Graph } from './roads/graph.js';
import { GraphBuilder } from './roads/graph-builder.js';
import type { Roads, TurnRules } from './roads/turns/roads.js';
import { TurnTable } from './roads/turns/turn-table.js';

/** A grid for `createGrid`, with the rules of movement on it. */
export interface GridArrays extends GridRules {
  width: number;
  height: number;
  /** Row by row from the top left: each cell's cost, or 0 for a wall. */
  costs: ArrayLike<number>;
}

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
export function createGrid(arrays: GridArrays): Grid {
  const { width, height, costs } = arrays;
  checkLengths(width * height, { costs });
  return buildGrid({ width, height, costAt: (cell) => numberAt(costs, cell) }, arrays);
}

/** Copies the arrays into a graph that threads can share. */
export function createGraph(arrays: GraphArrays): Graph {
  const { from, to, cost, id, sums = {}, nodes, turns } = arrays;
  checkLengths(from.length, { ...sums, to, cost, id: id ?? from });
  const measures = Object.values(sums);
  const builder = new GraphBuilder(arrays, { measures: Object.keys(sums), ids: id !== undefined });
  builder.reserve(0, from.length);
  for (let edge = 0; edge < from.length; edge++) {
    for (let i = 0; i < measures.length; i++) builder.measured[i] = numberAt(measures[i], edge);
    builder.beginEdge(id && String(id[edge]));
    builder.addForward(builder.node(String(from[edge])), builder.node(String(to[edge])), numberAt(cost, edge));
  }
  if (nodes) {
    const { id: names, x, y, geographic = false } = nodes;
    checkLengths(names.length, { x, y });
    builder.geographic = geographic;
    for (let i = 0; i < names.length; i++)
      builder.place(builder.node(String(names[i])), numberAt(x, i), numberAt(y, i));
  }
  if (turns) builder.turnRules.push((roads) => rulesOf(turns, roads));
  return builder.build();
}

function rulesOf({ from, via, to, cost }: NonNullable<GraphArrays['turns']>, roads: Roads): TurnRules {
  checkLengths(from.length, { via, to, cost });
  const table = new TurnTable(roads);
  for (let i = 0; i < from.length; i++) {
    within(`turn ${i}`, () => table.add(String(from[i]), String(via[i]), String(to[i]), cost[i]));
  }
  return table.rules();
}

function checkLengths(length: number, arrays: Record<string, ArrayLike<unknown>>): void {
  for (const [name, array] of Object.entries(arrays)) {
    if (array?.length !== length) throw new InputError(`${name} must have ${length} items, not ${array?.length}`);
  }
}

function numberAt(array: ArrayLike<number>, index: number): number {
  if (Number.isFinite(array[index])) return array[index];
  throw new InputError(`item ${index} of an array must be a finite number, not ${String(array[index])}`);
}
