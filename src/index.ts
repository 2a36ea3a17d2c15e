/// <reference types="node" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

import type { StudyOptions, StudySummary } from './commands/study/study.js';
import type { MapOptions } from './formats/options.js';
import type { RouteMap } from './map/map.js';
import type { JobOptions } from './pipeline/context.js';
import { loadMap as load } from './pipeline/inputs.js';

export { InputError, RunError } from './base/errors.js';
export type { Progress } from './base/progress.js';
export { type AuditOptions, type AuditSummary, audit } from './commands/audit/audit.js';
export { type DiffOptions, diff } from './commands/diff/diff.js';
export { type DrawOptions, type DrawSummary, draw } from './commands/draw/draw.js';
export { type FieldOptions, type FieldSummary, field } from './commands/field/field.js';
export { type GenerateOptions, generate } from './commands/generate/generate.js';
export { type Inspection, type InspectOptions, inspect } from './commands/inspect/inspect.js';
export { type LoadsOptions, type LoadsSummary, loads } from './commands/loads/loads.js';
export { type MatrixOptions, type MatrixSummary, matrix } from './commands/matrix/matrix.js';
export { type ReachOptions, type ReachSummary, reach } from './commands/reach/reach.js';
export { type RunOptions, run } from './commands/run/run.js';
export { type SuiteOptions, type SuiteSummary, suite } from './commands/suite/suite.js';
export { type WhatifOptions, type WhatifSummary, whatif } from './commands/whatif/whatif.js';
export { createPlanner, type Planner, type PlannerOptions } from './library/planner.js';
export type { Found, FoundOn, Place, Query, Route } from './library/routes.js';
export type { Change } from './map/changes.js';
export { createGraph, createGrid, type GraphArrays, type GridArrays } from './map/from-arrays.js';
export type { Grid } from './map/grid/grid.js';
export type { Graph } from './map/roads/graph.js';
export type { Status } from './map/status.js';
export type { RunSummary } from './pipeline/by-trip/routes.js';
export type { JobOptions } from './pipeline/context.js';
export type { Comparison } from './report/changes.js';
export type { MapView } from './search/heuristics/map-view.js';
export type { HeuristicFactory, HeuristicFunction, ModulePriority, Precompute } from './search/heuristics/module.js';
export type { Estimate } from './search/search.js';
export type { MapOptions, RouteMap, StudyOptions, StudySummary };

/** Reads a map in any format that the command reads, into memory that threads can share. Its `kind` is `grid` or `graph`. */
export async function loadMap(path: string, options: MapOptions & JobOptions = {}): Promise<RouteMap> {
  return (await load(path, options)).map;
}

/** Runs the same queries under several configurations, and compares them. Its charting library loads only now. */
export async function study(options: StudyOptions): Promise<StudySummary> {
  return (await import('./commands/study/study.js')).study(options);
}
