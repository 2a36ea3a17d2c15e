/// <reference types="node" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

import type { MapOptions } from './formats/options.js';
import type { JobOptions } from './jobs/context.js';
import { loadMap as load } from './jobs/inputs.js';
import type { StudyOptions, StudySummary } from './jobs/study/study.js';
import type { RouteMap } from './map/map.js';

export { InputError, RunError } from './errors.js';
export { type AuditOptions, type AuditSummary, audit } from './jobs/audit/audit.js';
export type { JobOptions } from './jobs/context.js';
export { type DiffOptions, diff } from './jobs/diff/diff.js';
export { type DrawOptions, type DrawSummary, draw } from './jobs/draw.js';
export { type FieldOptions, type FieldSummary, field } from './jobs/field/field.js';
export { type GenerateOptions, generate } from './jobs/generate/generate.js';
export { type Inspection, type InspectOptions, inspect } from './jobs/inspect.js';
export { type LoadsOptions, type LoadsSummary, loads } from './jobs/loads/loads.js';
export { type MatrixOptions, type MatrixSummary, matrix } from './jobs/matrix/matrix.js';
export { createPlanner, type Planner, type PlannerOptions } from './jobs/planner.js';
export type { Progress } from './jobs/progress.js';
export { type ReachOptions, type ReachSummary, reach } from './jobs/reach/reach.js';
export type { Found, FoundOn, Place, Query, Route } from './jobs/routes.js';
export type { RunSummary } from './jobs/run/routes.js';
export { type RunOptions, run } from './jobs/run/run.js';
export { type SuiteOptions, type SuiteSummary, suite } from './jobs/suite/suite.js';
export { type WhatifOptions, type WhatifSummary, whatif } from './jobs/whatif/whatif.js';
export type { Change } from './map/changes/resolve.js';
export { createGraph, createGrid, type GraphArrays, type GridArrays } from './map/from-arrays.js';
export type { Graph } from './map/graph.js';
export type { Grid } from './map/grid.js';
export type { Comparison } from './report/changes.js';
export type { MapView } from './search/heuristics/map-view.js';
export type { HeuristicFactory, HeuristicFunction, ModulePriority, Precompute } from './search/heuristics/module.js';
export type { Estimate } from './search/search.js';
export type { Status } from './search/status.js';
export type { MapOptions, RouteMap, StudyOptions, StudySummary };

/** Reads a map in any format that the command reads, into memory that threads can share. Its `kind` is `grid` or `graph`. */
export async function loadMap(path: string, options: MapOptions & JobOptions = {}): Promise<RouteMap> {
  return (await load(path, options)).map;
}

/** Runs the same queries under several configurations, and compares them. Its charting library loads only now. */
export async function study(options: StudyOptions): Promise<StudySummary> {
  return (await import('./jobs/study/study.js')).study(options);
}
