// The commands that a job of a suite may be.

import type { Schema } from '../base/option.js';
import { reportFormatOf } from '../formats/reports/names.js';
import type { RunSummary } from '../pipeline/by-trip/routes.js';
import type { JobContext } from '../pipeline/context.js';
import { GATE_OPTIONS, merged, SUITE_JOB_OPTIONS } from '../pipeline/options.js';
import type { Summary } from '../pipeline/summary.js';
import { loadsIn } from './loads/loads.js';
import { LOADS_GROUPS } from './loads/options.js';
import { checkMatrixOptions, matrixIn } from './matrix/matrix.js';
import { MATRIX_GROUPS } from './matrix/options.js';
import { REACH_GROUPS } from './reach/options.js';
import { checkReachOptions, reachIn } from './reach/reach.js';
import { runIn } from './run/run.js';

/** Only `run` and `loads` have queries. */
export type JobSummary = Summary & Partial<Pick<RunSummary, 'queries' | 'expanded' | 'references'>>;

interface SuiteCommand {
  /** What its job may set beside `name`, `command`, `map` and `queries`. */
  schema: Schema;
  hasQueries: boolean;
  /** Both take options that fit `schema`. */
  check?(options: object): void;
  perform(context: JobContext, options: object): Promise<JobSummary>;
}

function schemaOf(all: Schema): Schema {
  const { output: _output, resume: _resume, redis: _redis, ...own } = all;
  return { ...own, ...GATE_OPTIONS };
}

export const SUITE_COMMANDS = {
  run: { schema: SUITE_JOB_OPTIONS, hasQueries: true, perform: runIn },
  matrix: {
    schema: schemaOf(merged(MATRIX_GROUPS)),
    hasQueries: false,
    check: (options: Parameters<typeof checkMatrixOptions>[0]) =>
      checkMatrixOptions(options, reportFormatOf(undefined, options.outputFormat)),
    perform: matrixIn,
  },
  reach: { schema: schemaOf(merged(REACH_GROUPS)), hasQueries: false, check: checkReachOptions, perform: reachIn },
  loads: { schema: schemaOf(merged(LOADS_GROUPS)), hasQueries: true, perform: loadsIn },
} as Record<'run' | 'matrix' | 'reach' | 'loads', SuiteCommand>;

export type CommandName = keyof typeof SUITE_COMMANDS;
