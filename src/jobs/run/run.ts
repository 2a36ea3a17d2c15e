import type { Writable } from 'node:stream';
import { inOrder } from '../../batch/in-order.js';
import { Threads } from '../../batch/threads.js';
import { csvLine } from '../../formats/csv-writer.js';
import type { MapOptions } from '../../formats/maps/format.js';
import { readMap } from '../../formats/maps/read-map.js';
import { checkOutputs, openOutput } from '../../formats/output.js';
import { describeQuery, type Queries, type QueryBatch, sliceQueries } from '../../formats/queries/query-list.js';
import { openQueries, type QueryOptions } from '../../formats/queries/read-queries.js';
import { findScenarioMap, isScenario } from '../../formats/queries/scenario.js';
import { type RowOptions, routeColumns } from '../../formats/route-rows.js';
import { checkSearchOptions, makePlan, type SearchOptions, scratchBytes } from '../../search/plan.js';
import { type JobOptions, threadCount } from '../options.js';
import type { RouteJob, RouteReply } from './answer.js';
import { addReply, emptyTally, type Tally } from './tally.js';

export interface RunOptions extends MapOptions, QueryOptions, SearchOptions, RowOptions, JobOptions {
  /** The map's path, or that of a `.scen` file, which names its own map. */
  map: string;
  queries?: string;
  /** A path gets the report only once it is whole. A stream gets rows as they come, and is left open. */
  output: string | Writable;
  /** Other files that the caller will write, which must not be inputs either. */
  otherOutputs?: (string | undefined)[];
}

export interface RunSummary extends Omit<Tally, 'cost' | 'expanded'> {
  map: string;
  algorithm: string;
  heuristic: string;
  weight: number;
  /** Whether every cost is guaranteed to be the least. */
  optimal: boolean;
  workers: number;
  /** Absent if no query is `ok`. */
  cost?: { min: number; mean: number; max: number };
  expanded: { total: number; mean: number; max: number };
  /** By the clock, but for `threads`, which adds up the time that workers spent on chunks. */
  seconds: { load: number; queries: number; threads: number; total: number };
  queriesPerSecond: number;
}

/** Answers a file of queries on a map, and writes the report. */
export async function run(options: RunOptions): Promise<RunSummary> {
  const began = performance.now();
  checkSearchOptions(options);
  threadCount(options);
  const scenarioAlone = options.queries === undefined && isScenario({ path: options.map, head: '' });
  const queriesPath = scenarioAlone ? options.map : options.queries;
  const mapPath = scenarioAlone ? await findScenarioMap(options.map, options.encoding) : options.map;
  const outputs = [options.output, ...(options.otherOutputs ?? [])];
  checkOutputs(outputs, [mapPath, queriesPath]);
  const loaded = await readMap(mapPath, options);
  checkOutputs(outputs, loaded.files);

  const queries = await openQueries(queriesPath, loaded, options);
  const cleanups: (() => unknown)[] = [queries.close];
  try {
    const header = csvLine(routeColumns(loaded.map, queries.extraColumns, options));
    const plan = await makePlan(loaded.map, options);
    const output = openOutput(options.output);
    options.signal?.addEventListener('abort', output.abandon);
    cleanups.push(output.abandon, () => options.signal?.removeEventListener('abort', output.abandon));
    const workers = new Threads(threadCount(options, scratchBytes(plan)));
    cleanups.push(() => workers.close());
    const job: RouteJob = { kind: 'routes', plan, paths: options.paths, timing: options.timing };
    const session = await workers.open<Queries, RouteReply>(job);

    const loadedAt = performance.now();
    const tally = emptyTally();
    let threadMs = 0;
    const answers = inOrder<QueryBatch, RouteReply>({
      batches: queries.batches,
      solve: (batch, from, to, signal) => session.run(sliceQueries(batch, from, to), signal),
      describe: describeQuery,
      workers,
      signal: options.signal,
    });
    await output.write(header);
    for await (const { batch, from, reply } of answers) {
      await output.write(reply.rows);
      addReply(tally, batch, from, reply, plan.optimal);
      threadMs += reply.ms;
      options.onProgress?.({ unit: 'queries', done: tally.queries, total: queries.expected() });
    }
    await output.commit();

    const ended = performance.now();
    const { cost, expanded, statuses } = tally;
    return {
      map: mapPath,
      algorithm: plan.algorithm,
      heuristic: plan.heuristic.name,
      weight: plan.weight,
      optimal: plan.optimal,
      workers: workers.count,
      ...tally,
      cost: statuses.ok > 0 ? { min: cost.min, mean: cost.total / statuses.ok, max: cost.max } : undefined,
      expanded: { ...expanded, mean: expanded.total / Math.max(1, tally.queries) },
      seconds: {
        load: (loadedAt - began) / 1000,
        queries: (ended - loadedAt) / 1000,
        threads: threadMs / 1000,
        total: (ended - began) / 1000,
      },
      queriesPerSecond: (1000 * tally.queries) / (ended - loadedAt),
    };
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
