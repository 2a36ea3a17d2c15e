import type { MapOptions } from './formats/maps/format.js';
import { readMap } from './formats/maps/read-map.js';
import type { RouteMap } from './map/map.js';

export { InputError, RunError } from './errors.js';
export { type MatrixOptions, type MatrixSummary, matrix } from './jobs/matrix/matrix.js';
export {
  createPlanner,
  type Place,
  type Planner,
  type PlannerOptions,
  type Query,
  type Route,
} from './jobs/planner.js';
export { type RunOptions, type RunSummary, run } from './jobs/run/run.js';
export type { JobOptions, Progress } from './jobs/workbench.js';
export { createGraph, createGrid, type GraphArrays, type GridArrays } from './map/from-arrays.js';
export type { MapView } from './search/heuristics/map-view.js';
export type { HeuristicFactory, Precompute } from './search/heuristics/module.js';
export type { Estimate } from './search/search.js';
export type { Status } from './search/status.js';
export type { MapOptions, RouteMap };

/** Reads a map in any format that the command reads, into memory that threads can share. */
export async function loadMap(path: string, options?: MapOptions): Promise<RouteMap> {
  return (await readMap(path, options)).map;
}
