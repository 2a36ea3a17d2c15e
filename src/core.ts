// `pathmill/core`: maps from arrays and a planner on the calling thread, with nothing of Node.

import { InputError } from './base/errors.js';
import type { RouteMap } from './map/map.js';
import { type CoreOptions, CorePlanner, checkPlannerOptions, prepareHere, type Wanted } from './routing/planner.js';
import type { FoundOn } from './routing/route-types.js';

export type { Progress } from './base/progress.js';
export type { Change } from './map/changes.js';
export { createGraph, createGrid, type GraphArrays, type GridArrays } from './map/from-arrays.js';
export type { Grid } from './map/grid/grid.js';
export type { Link } from './map/lattice/links.js';
export type { GridMap } from './map/map.js';
export type { Graph } from './map/roads/graph.js';
export type { Status } from './map/status.js';
export type { CostMatrix, FlowField, Found, FoundOn, Place, Query, Route } from './routing/route-types.js';
export type { MapView } from './search/heuristics/map-view.js';
export type { HeuristicFunction } from './search/heuristics/module.js';
export type { Estimate } from './search/search.js';
export type { CoreOptions as PlannerOptions, CorePlanner as Planner, RouteMap };
export { InputError };

/** Prepares to plan routes on `map`. */
export async function createPlanner<
  M extends RouteMap,
  P extends boolean = false,
  E extends boolean = false,
  G extends boolean = false,
>(map: M, options: CoreOptions & Wanted<P, E, G> = {}): Promise<CorePlanner<FoundOn<M, Required<Wanted<P, E, G>>>>> {
  checkPlannerOptions(map, options);
  if (Reflect.get(options, 'index'))
    throw new InputError('pathmill/core keeps no index file. The planner of pathmill does');
  return new CorePlanner(await prepareHere(map, options), options);
}
