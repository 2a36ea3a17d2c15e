import { openRoutes, PLACES_FILE, QUERY_FILE, type RunSummary } from '../../pipeline/by-trip/routes.js';
import { rowOutput } from '../../pipeline/by-trip/rows.js';
import type { Tally } from '../../pipeline/by-trip/tally.js';
import { JobContext } from '../../pipeline/context.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { asRows } from '../../pipeline/outputs.js';
import { type ReportJob, type ReportOptions, runPipeline } from '../../pipeline/pipeline.js';
import { RUN_GROUPS } from './options.js';

/** The arguments and options of `pathmill run`, in camel case. Its `--help-all` explains each. */
export type RunOptions = OptionsOf<typeof RUN_GROUPS> & ReportOptions;

/** Answers a file of queries on a map, and writes the report. */
export async function run(options: RunOptions): Promise<RunSummary> {
  return new JobContext(options).use((context) => runIn(context, options));
}

export async function runIn(context: JobContext, options: RunOptions): Promise<RunSummary> {
  const summary = await runPipeline(context, options.tour === undefined ? RUN : { ...RUN, unit: ['tour', 'tours'] }, {
    ...options,
    algorithm: options.algorithm ?? 'astar',
  });
  // Whoever named the algorithm needs no advice on it.
  return options.algorithm === undefined ? summary : { ...summary, hint: undefined };
}

const RUN: ReportJob<RunOptions, RunSummary, Tally> = {
  command: 'run',
  schema: merged(RUN_GROUPS),
  unit: ['query', 'queries'],
  needs: { takesDeparture: true },
  files: ({ places }, queries) => ({ [QUERY_FILE]: queries, [PLACES_FILE]: places }),

  async open(setting) {
    const question = await openRoutes(setting, (source, snapping, options) => {
      const output = rowOutput(source, setting.format, options, snapping);
      return { output, trace: output.surface && 'whole' };
    });
    return {
      ...question,
      async prepare(...args) {
        const routes = await question.prepare(...args);
        return { ...routes, output: asRows(routes.wanted.fields) };
      },
    };
  },
};
