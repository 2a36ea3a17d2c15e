import type { IntList } from '../../base/arrays.js';
import type { Changes } from '../../map/changes.js';
import type { RouteMap } from '../../map/map.js';
import type { Streets } from '../../map/roads/edge-table.js';
import { edgesOf, type Graph } from '../../map/roads/graph.js';
import { repriced } from '../../map/roads/snap/streets.js';
import type { Changed } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import type { Spot } from '../../map/spot.js';
import { onOneThread } from '../../search/build-context.js';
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
  private change?: (changes: Changes) => Changed;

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
    this.change ??= spaceOf(this.unchanged).changer();
    const { map, costlier } = this.change(changes);
    [this.map, this.found] = [map, undefined];
    return costlier;
  }

  async prepare(count: number, needsParts: boolean): Promise<void> {
    const { map, streets } = this;
    if (count === 0 || this.found) return;
    const index = new IndexParts(map, onOneThread(Infinity));
    // A graph's heuristic takes as long to set up as a few searches without it.
    const algorithm =
      count >= LEAST_FOR_JPS && suitsJps(map) ? 'jps' : count < 3 && spaceOf(map).hasIds ? 'tree' : 'astar';
    this.found = await Router.create(await makePlan(algorithm, index, { paths: needsParts }));
    this.found.useStreets(streets && repriced(streets, edgesOf(map as Graph)));
  }

  route(start: Spot, goal: Spot): number {
    return this.router.route(start, goal);
  }

  listParts(parts: IntList): void {
    const { items, length } = this.router.last.parts();
    for (let i = 0; i < length; i++) parts.push(items[i]);
  }
}
