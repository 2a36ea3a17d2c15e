import { orderedMap } from '../../batch/ordered-map.js';
import type { Identity } from '../../formats/checkpoint/journal.js';
import { sidecarsOf } from '../../formats/checkpoint/report.js';
import { csvLine } from '../../formats/csv-writer.js';
import { describeQuery, sliceQueries } from '../../formats/queries/query-list.js';
import { openQueries } from '../../formats/queries/read-queries.js';
import { routeColumns } from '../../formats/route-rows.js';
import { resolve } from '../../option.js';
import type { Plan } from '../../search/algorithms.js';
import { autoWouldBeQuicker } from '../../search/auto/choose.js';
import { checkSearchOptions } from '../../search/options.js';
import { JobContext, type JobOptions } from '../context.js';
import { inputsOf } from '../identity.js';
import { type InputOptions, loadInputs } from '../inputs.js';
import { merged, type OptionsOf, RUN_GROUPS } from '../options.js';
import { chooseMethod, withIndex } from '../prepare.js';
import { Stopwatch, type Summary } from '../summary.js';
import { Reservoir, verify } from '../verify.js';
import { beginReport, keepRows, type OutputOptions, optionsOfReport } from '../write-report.js';
import { Lookahead } from './lookahead.js';
import { addReply, costRange, emptyTally, type Tally } from './tally.js';
import type { RouteJob } from './worker.js';

export type RunOptions = OptionsOf<typeof RUN_GROUPS> & InputOptions & OutputOptions & JobOptions;

export interface RunSummary extends Summary, Omit<Tally, 'cost' | 'expanded'> {
  heuristic: string;
  weight: number;
  expanded: { total: number; mean: number; max: number };
  queriesPerSecond: number;
  hint?: string;
  /** Each file that was read, by its role. */
  inputs: Record<string, string>;
  /** Their hashes, and the options that decide the report. Known only for a report that is a file. */
  identity?: Identity;
}

/** Answers a file of queries on a map, and writes the report. */
export async function run(options: RunOptions): Promise<RunSummary> {
  return new JobContext(options).use((context) => runIn(context, options));
}

export async function runIn(context: JobContext, given: RunOptions): Promise<RunSummary> {
  const clock = new Stopwatch();
  const options = { ...given, algorithm: given.algorithm ?? 'astar' };
  resolve(merged(RUN_GROUPS), options);
  checkSearchOptions(options);
  const loaded = await loadInputs(
    options,
    [options.output, ...sidecarsOf(options.output), options.index],
    [options.heuristic],
  );
  const { map } = loaded;
  const source = await openQueries(loaded.queries, loaded, options);
  context.defer(source.close);
  const header = csvLine(routeColumns(map, source.extraColumns, options));
  const inputs = inputsOf(loaded.files, options, { 'query file': loaded.queries });
  const report = await beginReport<Tally>(context, 'run', inputs, options);
  const load = clock.lap();

  const ahead = new Lookahead(source.batches);
  const { plan, reason, index } = await withIndex(context, map, options, (parts) =>
    chooseMethod(context, parts, optionsOfReport(report, options), () => ahead.rank(parts)),
  );
  if (await isTiny(plan, ahead)) context.preferInline();
  const prepare = clock.lap();

  const tally = report.resumed?.state ?? emptyTally();
  const skipped = tally.queries;
  const reservoir = new Reservoir(options.verify ?? 0);
  const job: RouteJob = { kind: 'routes', plan, paths: options.paths, timing: options.timing };
  const task = { job, batches: ahead.batches(skipped), slice: sliceQueries, describe: describeQuery };
  let threads = 0;
  if (!report.resumed) await report.write(header, 0, tally);
  try {
    for await (const { batch, from, reply } of orderedMap(context, task)) {
      addReply(tally, batch, from, reply, plan.optimal);
      await report.write(reply.rows, tally.queries, tally);
      reservoir.offer(batch, from, reply);
      threads += reply.ms / 1000;
      context.options.onProgress?.({ unit: 'queries', done: tally.queries, total: source.expected() });
    }
  } catch (error) {
    await keepRows(report, error, {
      path: loaded.queries ?? '',
      linesRead: source.linesRead(),
      done: tally.queries,
      encoding: options.encoding,
    });
    throw error;
  }
  await report.commit();
  const queries = clock.lap();

  const slow = given.algorithm === undefined && plan.optimal && queries > 5 && autoWouldBeQuicker(map, threads);
  return {
    map: loaded.files[0],
    inputs,
    identity: report.identity,
    algorithm: plan.algorithm,
    reason,
    heuristic: plan.heuristic.name,
    weight: plan.weight,
    optimal: plan.optimal,
    workers: (await context.workers()).count,
    ...tally,
    cost: costRange(tally),
    expanded: { ...tally.expanded, mean: tally.expanded.total / Math.max(1, tally.queries) },
    index,
    verified: options.verify ? await verify(context, map, reservoir.sample) : undefined,
    seconds: { load, prepare, queries, threads, total: clock.total() },
    queriesPerSecond: (tally.queries - skipped) / queries,
    hint: slow ? '--algorithm auto would find the same costs far sooner' : undefined,
  };
}

/**
 * A few queries on a small map take less time than starting a thread. This thread must stay free to take a signal, so
 * a search that may expand a node many times gets a worker, as does a user's module.
 */
async function isTiny({ map, heuristic, weight, reopen }: Plan, ahead: Lookahead): Promise<boolean> {
  if ('module' in heuristic || (reopen && (weight > 1 || !heuristic.consistent))) return false;
  const size = map.kind === 'graph' ? Math.max(map.nodeCount, map.head.length / 4) : map.nodeCount;
  return ahead.hasAtMost(Math.min(8, Math.floor(1e6 / size)));
}
