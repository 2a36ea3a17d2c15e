import { wholeInRange } from '../../errors.js';
import type { Identity } from '../../formats/checkpoint/journal.js';
import { type Report, sidecarsOf } from '../../formats/checkpoint/report.js';
import { csvLine } from '../../formats/csv-writer.js';
import { describeQuery, type Queries, type QueryBatch, sliceQueries } from '../../formats/queries/query-list.js';
import { openQueries, type QueryOptions, type QuerySource } from '../../formats/queries/read-queries.js';
import { type RowOptions, routeColumns } from '../../formats/route-rows.js';
import { seededRandom } from '../../map/random.js';
import type { Plan } from '../../search/algorithms.js';
import { autoWouldBeQuicker } from '../../search/auto/choose.js';
import { checkSearchOptions, type SearchOptions } from '../../search/plan.js';
import { LIMIT } from '../../search/status.js';
import { chooseMethod, type IndexOptions, type IndexSummary, memoryBytes, withIndex } from '../prepare.js';
import { MAX_VERIFY, type Sampled, type VerifyOptions, verify } from '../verify.js';
import { type JobOptions, Workbench } from '../workbench.js';
import { answersTo, identify, inputsOf, noteResumed, type OutputOptions, withReport } from '../write-report.js';
import { answerRoutes, FIELD, type RouteJob, type RouteReply } from './answer.js';
import { type InputOptions, loadInputs } from './inputs.js';
import { Lookahead } from './lookahead.js';
import { addReply, type Check, type CostRange, costRange, emptyTally, type Tally } from './tally.js';

export interface RunOptions
  extends InputOptions,
    QueryOptions,
    SearchOptions,
    IndexOptions,
    VerifyOptions,
    RowOptions,
    OutputOptions,
    JobOptions {}

/** What the summaries of `run` and `matrix` share. */
export interface Summary {
  map: string;
  algorithm: string;
  /** Why `auto` chose it. */
  reason?: string;
  /** Whether every cost is guaranteed to be the least. */
  optimal: boolean;
  workers: number;
  statuses: Tally['statuses'];
  /** Absent if nothing is `ok`. */
  cost?: CostRange;
  index?: IndexSummary;
  verified?: Check;
  /** By the clock, but for `threads`, which adds up the time that workers spent on chunks. */
  seconds: { load: number; prepare: number; queries: number; threads: number; total: number };
}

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

/** So few queries, on so few nodes for all of them together, take less time than starting a thread. */
const FEW = { queries: 8, nodes: 1e6 };

/** Answers a file of queries on a map, and writes the report. */
export async function run(options: RunOptions): Promise<RunSummary> {
  return new Workbench(options).use((bench) => runAt(bench, options));
}

export function checkRunOptions(options: SearchOptions & IndexOptions & VerifyOptions): void {
  checkSearchOptions(options);
  memoryBytes(options);
  wholeInRange('--verify', options.verify ?? 0, 0, MAX_VERIFY);
}

export async function runAt(bench: Workbench, given: RunOptions): Promise<RunSummary> {
  const began = performance.now();
  const options = { ...given, algorithm: given.algorithm ?? 'astar' };
  checkRunOptions(options);
  const loaded = await loadInputs(
    options,
    [options.output, ...sidecarsOf(options.output), options.index],
    Object.values(inputsOf([], options, {})),
  );
  const { map } = loaded;
  const queries = await openQueries(loaded.queries, loaded, options);
  bench.defer(queries.close);
  const header = csvLine(routeColumns(map, queries.extraColumns, options));
  const inputs = inputsOf(loaded.files, options, { 'query file': loaded.queries });

  const { plan, reason, index, tally, answered, sample, times, identity } = await withReport(
    bench,
    options,
    () => identify('run', inputs, options),
    async (report: Report<Tally>) => {
      const loadedAt = performance.now();
      const ahead = new Lookahead(queries.batches);
      const method = await withIndex(bench, map, options, (parts) =>
        chooseMethod(bench, parts, options, () => ahead.rank(parts)),
      );
      // A user's module may crash its thread, so it never runs on this one.
      const few = Math.min(FEW.queries, Math.floor(FEW.nodes / map.nodeCount));
      if (!('module' in method.plan.heuristic) && (await ahead.hasAtMost(few))) bench.answerHere(answerRoutes);
      const preparedAt = performance.now();
      noteResumed(bench, report, 'query', 'queries');
      const answers = await answerAll(
        bench,
        options,
        method.plan,
        { ...queries, batches: ahead.batches(report.resumed?.done ?? 0) },
        header,
        report,
      );
      return {
        ...method,
        ...answers,
        identity: report.identity,
        times: {
          load: loadedAt - began,
          prepare: preparedAt - loadedAt,
          queries: performance.now() - preparedAt,
          threads: answers.threadMs,
        },
      };
    },
  );
  const verified = options.verify ? await verify(bench, map, sample) : undefined;

  const slow =
    given.algorithm === undefined &&
    plan.optimal &&
    times.queries > 5000 &&
    autoWouldBeQuicker(map, times.threads / 1000);
  return {
    map: loaded.files[0],
    inputs,
    identity,
    algorithm: plan.algorithm,
    reason,
    heuristic: plan.heuristic.name,
    weight: plan.weight,
    optimal: plan.optimal,
    workers: (await bench.workers()).count,
    ...tally,
    cost: costRange(tally),
    expanded: { ...tally.expanded, mean: tally.expanded.total / Math.max(1, tally.queries) },
    index,
    verified,
    seconds: inSeconds({ ...times, total: performance.now() - began }),
    queriesPerSecond: (1000 * answered) / times.queries,
    hint: slow ? '--algorithm auto would find the same costs far sooner' : undefined,
  };
}

export function inSeconds<Times extends Record<string, number>>(milliseconds: Times): Times {
  return Object.fromEntries(Object.entries(milliseconds).map(([name, ms]) => [name, ms / 1000])) as Times;
}

async function answerAll(
  bench: Workbench,
  options: RunOptions,
  plan: Plan,
  queries: QuerySource,
  header: string,
  report: Report<Tally>,
): Promise<{ tally: Tally; answered: number; sample: Sampled[]; threadMs: number }> {
  const tally = report.resumed?.state ?? emptyTally();
  const job: RouteJob = { kind: 'routes', plan, paths: options.paths, timing: options.timing };
  const reservoir = new Reservoir(options.verify ?? 0);
  let [answered, threadMs] = [0, 0];
  if (!report.resumed) await report.write(header, 0, tally);
  const answers = answersTo<QueryBatch, Queries, RouteReply>(bench, {
    job,
    batches: queries.batches,
    slice: sliceQueries,
    describe: describeQuery,
  });
  for await (const { batch, from, reply } of answers) {
    addReply(tally, batch, from, reply, plan.optimal);
    await report.write(reply.rows, tally.queries, tally);
    reservoir.offer(batch, from, reply);
    answered += reply.done;
    threadMs += reply.ms;
    bench.options.onProgress?.({ unit: 'queries', done: tally.queries, total: queries.expected() });
  }
  return { tally, answered, sample: reservoir.sample, threadMs };
}

/** An even, seeded sample of the answers, however many come. */
class Reservoir {
  readonly sample: Sampled[] = [];
  private readonly random = seededRandom(0);
  private seen = 0;

  constructor(private readonly size: number) {}

  offer(batch: QueryBatch, from: number, { done, numbers, stride }: RouteReply): void {
    for (let i = 0; i < done && this.size > 0; i++) {
      if (numbers[i * stride + FIELD.status] === LIMIT) continue;
      const slot = ++this.seen <= this.size ? this.seen - 1 : this.random(this.seen);
      if (slot >= this.size) continue;
      const query = from + i;
      this.sample[slot] = {
        start: batch.start[query],
        goal: batch.goal[query],
        cost: numbers[i * stride + FIELD.cost],
        name: describeQuery(batch, query),
      };
    }
  }
}
