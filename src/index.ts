/// <reference types="node" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

import { draw as drawFiles } from './commands/draw/draw.js';
import { field as fieldFiles } from './commands/field/field.js';
import { loads as loadsFiles } from './commands/loads/loads.js';
import { matrix as matrixFiles } from './commands/matrix/matrix.js';
import { reach as reachFiles } from './commands/reach/reach.js';
import { run as runFiles } from './commands/run/run.js';
import type { StudyOptions } from './commands/study/options.js';
import type { StudySummary } from './commands/study/study.js';
import { whatif as whatifFiles } from './commands/whatif/whatif.js';
import { takingArrays } from './pipeline/tables.js';

export { RunError } from './base/errors.js';
export { type AuditOptions, type AuditSummary, audit } from './commands/audit/audit.js';
export type { DrawOptions, DrawSummary } from './commands/draw/draw.js';
export { type ExplainOptions, type ExplainSummary, explain } from './commands/explain/explain.js';
export type { FieldOptions, FieldSummary } from './commands/field/options.js';
export { type GenerateOptions, generate } from './commands/generate/generate.js';
export { type Inspection, type InspectOptions, inspect } from './commands/inspect/inspect.js';
export type { LoadsOptions, LoadsSummary } from './commands/loads/loads.js';
export type { MatrixOptions, MatrixSummary } from './commands/matrix/matrix.js';
export type { ReachOptions, ReachSummary } from './commands/reach/reach.js';
export type { RunOptions } from './commands/run/run.js';
export { type SuiteOptions, type SuiteSummary, suite } from './commands/suite/suite.js';
export type { WhatifOptions, WhatifSummary } from './commands/whatif/whatif.js';
export * from './core.js';
export type { MapOptions } from './formats/options.js';
export type { RunSummary } from './pipeline/by-trip/routes.js';
export { type DiffOptions, diff } from './pipeline/compare/diff.js';
export type { JobOptions } from './pipeline/context.js';
export { loadKeptMap as loadMap } from './pipeline/inputs.js';
export { createPlanner, type Planner, type PlannerOptions } from './pipeline/planner.js';
export type { PlaceRow, WithArrays } from './pipeline/tables.js';
export type { Comparison } from './report/changes.js';
export type { HeuristicFactory, ModulePriority, Precompute } from './search/heuristics/module.js';
export type { StudyOptions, StudySummary };

/** Answers queries on a map, and writes the report. */
export const run = takingArrays(runFiles);
/** Writes the cost from every source to every target, or only to those that are near. */
export const matrix = takingArrays(matrixFiles);
/** Writes how many targets each source reaches within each limit, and as GeoJSON the area that it reaches. */
export const reach = takingArrays(reachFiles);
/** Writes, for every node or free cell, its nearest target, the cost from there and the next step. */
export const field = takingArrays(fieldFiles);
/** Writes how many trips use each direction of each edge, if each takes its cheapest route. */
export const loads = takingArrays(loadsFiles);
/** Runs the same trips under each of many changes to a map, and writes what differs. */
export const whatif = takingArrays(whatifFiles);
/** Draws a map, and a search or a report on it. */
export const draw = takingArrays(drawFiles);
/** Runs the same queries under several configurations, and compares them. Its charting library loads only then. */
export const study = takingArrays(
  async (options: StudyOptions): Promise<StudySummary> => (await import('./commands/study/study.js')).study(options),
);
