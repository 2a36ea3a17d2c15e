// The coordinator's half of any job that answers a file of queries, one route each.

import { type BatchTask, orderedMap } from '../../batch/ordered-map.js';
import type { QueryOptions } from '../../formats/options.js';
import { longerBatches, type QueryBatch } from '../../formats/queries/query-batch.js';
import { describeQuery } from '../../formats/queries/query-list.js';
import type { QuerySource } from '../../formats/queries/query-source.js';
import { openQueries } from '../../formats/queries/read-queries.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { spaceOf } from '../../map/spaces.js';
import { autoWouldBeQuicker } from '../../routing/auto/choose.js';
import { chooseMethod } from '../../routing/methods.js';
import type { PathNeeds } from '../../routing/options.js';
import { pointSummary } from '../../routing/snap-summary.js';
import type { Plan } from '../../search/algorithms.js';
import type { IndexParts } from '../../search/index-parts.js';
import type { StreamedInput } from '../checkpoint.js';
import { INLINE_WORK } from '../context.js';
import type { Answering, JobSetup, ReportOptions } from '../pipeline.js';
import { prepareSnapping } from '../snapping.js';
import type { Summary } from '../summary.js';
import { Reservoir } from '../verify.js';
import type { FileChunk, FileReply, FileWorkload } from './file-worker.js';
import { Lookahead } from './lookahead.js';
import type { RouteOutput } from './sinks.js';
import { addTally, emptyTally, noteMisses, type Tally } from './tally.js';

/** The totals of a run: how many queries had each status, what they cost, the work done, and any checks. */
export interface RunSummary extends Summary, Pick<Tally, 'queries' | 'generated' | 'reopened' | 'references'> {
  heuristic: string;
  weight: number;
  /** Absent for the linear one. */
  priority?: string;
  bpmx?: boolean;
  expanded: { total: number; mean: number; max: number };
  queriesPerSecond: number;
  /** Advice on a quicker algorithm, if the default was slow. */
  hint?: string;
}

export const QUERY_FILE = 'query file';

export const PLACES_FILE = 'file of places';

type RouteOptions = ReportOptions & QueryOptions & { timing?: boolean };
interface Routes<Wanted> extends Omit<Answering<RunSummary, Tally>, 'output'> {
  plan: Plan;
  /** What workers make of each route. */
  wanted: Wanted;
  answer(tally: Tally): AsyncIterable<FileReply>;
}

/** `wanted` says what workers are to make of each route. */
export async function openRoutes<Wanted extends RouteOutput>(
  { context, loaded, options: given }: JobSetup<RouteOptions>,
  wanted: (
    source: QuerySource,
    snapping: Snapping | undefined,
    options: RouteOptions,
  ) => { output: Wanted } & PathNeeds,
): Promise<{
  streamed?: StreamedInput;
  hasNewRules?: boolean;
  prepare(
    index: IndexParts,
    options: RouteOptions,
    skip: number,
    checkpoint: { totals?: Tally },
  ): Promise<Routes<Wanted>>;
}> {
  const source = await openQueries(loaded.queries, loaded, { ...given, takesVias: true });
  context.defer(source.close);
  const { locator, hasVias, legsEach } = source;
  locator.checkDepartures();
  const turnsAtStops = given.turnAtStops ?? !locator.space.bansUTurns;
  const keepsDirection = !turnsAtStops && (hasVias || legsEach !== undefined);
  locator.needsStreets ||= keepsDirection;
  const searches = (legsEach ?? (hasVias ? 2 : 1)) * (keepsDirection ? 4 : 1);
  return {
    hasNewRules: source.hasFoundVolume || hasVias || locator.needsStreets,
    streamed:
      loaded.queries === undefined || !source.linesRead
        ? undefined
        : { role: QUERY_FILE, path: loaded.queries, linesRead: source.linesRead },
    async prepare(index, options, skip, checkpoint) {
      const snapping = await prepareSnapping(source.locator, options);
      const { output, trace } = wanted(source, snapping, options);
      // The shortcuts of a first leg do not outlast the second.
      const needs = { ...options, trace: trace && hasVias ? ('whole' as const) : trace };
      const ahead = new Lookahead(source.lazyBatches);
      const { plan, reason, chosen } = await chooseMethod(
        index,
        needs,
        () => ahead.rank(index, snapping, searches),
        checkpoint.totals?.chosen,
      );
      if (await isTiny(plan, ahead, searches)) context.preferInline(0);
      const workload: FileWorkload = {
        kind: 'queries',
        routes: { kind: 'routes', plan, snapping, output, timed: options.timing, turnsAtStops },
        head: source.head,
        keepsAnswers: Boolean(options.verify),
      };
      const reservoir = new Reservoir(options.verify ?? 0);
      const task: BatchTask<QueryBatch, FileChunk, FileReply> = {
        workload,
        batches: inWindows(ahead.batches(skip), source, plan, await context.workerCount()),
        slice: (batch, from, to) => batch.chunk(from, to),
        describe: (batch, at) => describeQuery(batch.slice(at, at + 1), 0),
        reconsider: (batch) => batch.parse(),
      };
      return {
        plan,
        wanted: output,
        method: { algorithm: plan.algorithm, reason, optimal: plan.optimal },
        snapping,
        totals: { ...emptyTally(), chosen },
        async *answer(tally) {
          for await (const { batch, from, reply } of orderedMap(context, task)) {
            addTally(tally, reply.tally);
            reservoir.offer(batch, from, reply);
            if (from + reply.done === batch.length) batch.release();
            yield reply;
          }
        },
        expected: source.expected,
        sample: reservoir.sample,
        summarise(common, tally) {
          noteMisses(plan.map, tally, (cause) => options.onNote?.(`${loaded.queries}: ${cause}`), locator.named);
          return summarise(common, tally, plan, skip);
        },
      };
    },
  };
}

/** The lengths of the windows of a solver that gains by long ones. Any other needs only to spare round trips. */
const WINDOW = { least: 2 ** 14, most: 2 ** 17, plain: 2 ** 13 };

/** The last windows are shorter, so that all workers end together. A pipe's queries go on as they come. */
function inWindows(
  batches: AsyncGenerator<QueryBatch>,
  source: QuerySource,
  { algorithm }: Plan,
  workers: number,
): AsyncGenerator<QueryBatch> {
  // A table of text comes in long batches already.
  if (algorithm !== 'cch' && source.head) return batches;
  return longerBatches(batches, (first) => {
    const share = (source.expected() - first) / (2 * workers);
    if (Number.isNaN(share)) return 0;
    return algorithm === 'cch' ? Math.max(WINDOW.least, Math.min(WINDOW.most, share)) : WINDOW.plain;
  });
}

function summarise(common: Summary, tally: Tally, plan: Plan, skipped: number): RunSummary {
  const { queries, expanded, generated, reopened, references } = tally;
  const { seconds } = common;
  const isSlow = plan.optimal && seconds.queries > 5 && autoWouldBeQuicker(plan.map, seconds.threads);
  return {
    ...common,
    heuristic: plan.heuristic.name,
    weight: plan.weight,
    priority: typeof plan.priority === 'object' ? plan.priority.module.path : plan.priority,
    bpmx: plan.bpmx || undefined,
    queries,
    expanded: { ...expanded, mean: expanded.total / Math.max(1, queries) },
    generated,
    reopened,
    references,
    ...pointSummary(tally),
    queriesPerSecond: (queries - skipped) / seconds.queries,
    hint: isSlow ? '--algorithm auto would find the same costs far sooner' : undefined,
  };
}

/**
 * A few queries on a small map take less time than starting a thread. This thread must stay free to take a signal, so
 * a search that may expand a node many times gets a worker, as does a user's module.
 */
async function isTiny(
  { map, heuristic, weight, reopen, priority, algorithm }: Plan,
  ahead: Lookahead,
  searches: number,
): Promise<boolean> {
  if ('module' in heuristic || priority || algorithm === 'focal' || (reopen && (weight > 1 || !heuristic.consistent)))
    return false;
  const size = Math.max(map.nodeCount, spaceOf(map).partCount / 4);
  return ahead.hasAtMost(Math.floor(Math.max(Math.min(8, 1e6 / size), INLINE_WORK / (size + 200)) / searches));
}
