import { IntList } from '../../base/arrays.js';
import { applyChanges } from '../../map/changes/apply.js';
import { type Changes, placeOfChange } from '../../map/changes/changes.js';
import type { Grid } from '../../map/grid/grid.js';
import { PatchedGrid } from '../../map/grid/patched-grid.js';
import type { RouteMap } from '../../map/map.js';
import { edgesOf, type Graph, rowCosts } from '../../map/roads/graph.js';
import { repriced, type Streets } from '../../map/roads/snap/streets.js';
import type { Spot } from '../../map/spot.js';
import { suitsJps } from '../../search/grid/jps.js';
import { IndexParts } from '../../search/index-parts.js';
import { makePlan } from '../plan.js';
import { Router } from '../router.js';
import type { ScenarioRouter } from './router.js';

/** From this many routes on, a grid's jump points repay themselves. */
const LEAST_FOR_JPS = 40;

/** For maps that have no small hierarchy: A* or jump point search on the changed map. Its parts are rows or cells. */
export class SearchedRouter implements ScenarioRouter {
  private map: RouteMap;
  private found?: Router;
  private grid?: PatchedGrid;

  constructor(
    private readonly unchanged: RouteMap,
    private readonly streets?: Streets,
  ) {
    this.map = unchanged;
  }

  get router(): Router {
    return this.found as Router;
  }

  get cost(): number {
    return this.router.outcome.cost;
  }

  apply(changes: Changes): Int32Array | undefined {
    const { unchanged } = this;
    this.found = undefined;
    if (unchanged.kind === 'grid') {
      if (!unchanged.margin) this.grid ??= new PatchedGrid(unchanged);
      const patched = this.grid?.patch(changes);
      this.map = patched ?? applyChanges(unchanged, changes);
      if (!patched) return costlierCells(unchanged, this.map as Grid);
      return this.grid?.hasFallen ? undefined : this.grid?.touched.view();
    }
    this.map = changes.length > 0 ? applyChanges(unchanged, changes) : unchanged;
    return costlierRows(unchanged, this.map as Graph, changes);
  }

  async prepare(count: number, needsParts: boolean): Promise<void> {
    const { map, streets } = this;
    if (count === 0 || this.found) return;
    const index = new IndexParts(map, {
      memory: Infinity,
      workBudget: Infinity,
      threadCount: 1,
      tick: async () => {},
      share: () => Promise.reject(new Error('a scenario has one thread')),
    });
    // A graph's heuristic takes as long to set up as a few searches without it.
    const algorithm =
      count >= LEAST_FOR_JPS && suitsJps(map) ? 'jps' : count < 3 && map.kind === 'graph' ? 'tree' : 'astar';
    this.found = await Router.create(await makePlan(algorithm, index, { paths: needsParts }));
    this.found.useStreets(streets && map.kind === 'graph' ? repriced(streets, edgesOf(map)) : undefined);
  }

  route(start: Spot, goal: Spot): number {
    return this.router.route(start, goal);
  }

  listParts(parts: IntList): void {
    const { items, length } = this.map.kind === 'grid' ? this.router.outcome.path : this.router.arcs.rows;
    for (let i = 0; i < length; i++) parts.push(items[i]);
  }
}

function costlierRows(before: Graph, after: Graph, changes: Changes): Int32Array | undefined {
  const rows = Int32Array.from({ length: changes.length / 2 }, (_, i) => placeOfChange(changes, 2 * i));
  return rows.some((row) => rowCosts(after)[row] < rowCosts(before)[row]) ? undefined : rows;
}

/** A new wall also counts against the cells around it, as it may forbid a diagonal step between two of them. */
function costlierCells(before: Grid, after: Grid): Int32Array | undefined {
  const costOf = ({ island, cost, minCost }: Grid, cell: number): number =>
    island[cell] === 0 ? Infinity : cost ? cost[cell] : minCost;
  const cells = new IntList();
  for (let cell = 0; cell < before.nodeCount; cell++) {
    const was = costOf(before, cell);
    const is = costOf(after, cell);
    if (is < was) return undefined;
    if (is > was || before.neighbours[cell] !== after.neighbours[cell]) cells.push(cell);
  }
  return cells.view();
}
