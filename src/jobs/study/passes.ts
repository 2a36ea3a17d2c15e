import { orderedMap } from '../../batch/ordered-map.js';
import { csvLine } from '../../formats/csv-writer.js';
import type { LoadedMap } from '../../formats/maps/read-map.js';
import type { Output } from '../../formats/output.js';
import { describeQuery, type QueryBatch, sliceQueries } from '../../formats/queries/query-list.js';
import { bytesIn } from '../../map/arrays.js';
import { MEASURES, type Series } from '../../report/study/results.js';
import type { Plan } from '../../search/algorithms.js';
import type { SearchOptions } from '../../search/options.js';
import { makePlan } from '../../search/plan.js';
import type { JobContext } from '../context.js';
import type { IndexOptions } from '../options.js';
import { chooseMethod, withIndex } from '../prepare.js';
import { Lookahead } from '../run/lookahead.js';
import { addReply, type Tally } from '../run/tally.js';
import { FIELD, type RouteInput, type RouteJob, type RouteReply } from '../run/worker.js';
import type { Named } from './configurations.js';

export type PassOptions = Pick<SearchOptions, 'tieBreak' | 'reopen' | 'maxExpansions' | 'paths'> &
  Pick<IndexOptions, 'memory'> & { timing?: boolean };

/** A batch that knows the number of its first query. */
type Placed = QueryBatch & { first: number };

/** One map's queries, held so that each configuration can make its own pass over them. */
export class Passes {
  readonly optimal: Float64Array;
  private readonly batches: Placed[] = [];

  constructor(
    private readonly context: JobContext,
    private readonly loaded: LoadedMap,
    batches: QueryBatch[],
    private readonly options: PassOptions,
  ) {
    let first = 0;
    for (const batch of batches) {
      this.batches.push({ ...batch, first });
      first += batch.length;
    }
    this.optimal = new Float64Array(first);
  }

  /** Finds each query's true cost by the quickest exact method, and checks it against any reference. */
  async findOptimum(tally: Tally): Promise<void> {
    const { context } = this;
    const options = { algorithm: 'auto', memory: this.options.memory } as const;
    const { plan } = await withIndex(context, this.loaded.map, options, (index) =>
      chooseMethod(context, index, options, () => new Lookahead(this.again()).rank(index)),
    );
    await this.pass('optimal costs', { kind: 'routes', plan }, async (batch, from, reply) => {
      addReply(tally, batch, from, reply, true);
      for (let i = 0; i < reply.done; i++)
        this.optimal[batch.first + from + i] = reply.numbers[i * reply.stride + FIELD.cost];
    });
  }

  /** `scenario` fills the column `map`, if the rows have one. */
  async measure(configuration: Named, runs: Output, scenario?: string): Promise<{ series: Series; plan: Plan }> {
    const { context, options, optimal } = this;
    const { algorithm, heuristic, weight, label } = configuration;
    const began = performance.now();
    const settings = { ...options, algorithm, heuristic, weight, tieBreak: options.tieBreak ?? 'goal' };
    const { plan } = await withIndex(context, this.loaded.map, settings, async (index) => ({
      plan: await makePlan(algorithm, index, settings),
    }));
    const series = {
      ...Object.fromEntries(MEASURES.map((measure) => [measure, new Float64Array(optimal.length)])),
      prepareSeconds: (performance.now() - began) / 1000,
      prepareBytes: bytesIn(plan) - bytesIn(plan.map),
    } as Series;

    const fields = csvLine([...(scenario === undefined ? [] : [scenario]), algorithm, heuristic, weight]).trimEnd();
    await this.pass(
      `queries under ${label}`,
      { kind: 'routes', plan, paths: options.paths, timing: options.timing, study: fields },
      async (batch, from, reply) => {
        for (const measure of MEASURES) {
          for (let i = 0; i < reply.done; i++)
            series[measure][batch.first + from + i] = reply.numbers[i * reply.stride + FIELD[measure]];
        }
        await runs.write(reply.rows);
      },
    );
    return { series, plan };
  }

  private async *again(): AsyncGenerator<Placed> {
    yield* this.batches;
  }

  /** Each pass gets new threads. Code that V8 has tuned to one heuristic would make the next look slower. */
  private pass(
    unit: string,
    job: RouteJob,
    onReply: (batch: Placed, from: number, reply: RouteReply) => Promise<void>,
  ): Promise<void> {
    const slice = (batch: Placed, from: number, to: number): RouteInput =>
      job.study === undefined
        ? { start: batch.start.slice(from, to), goal: batch.goal.slice(from, to) }
        : { ...sliceQueries(batch, from, to), optimal: this.optimal.slice(batch.first + from, batch.first + to) };
    return this.context.withNewThreads(async (context) => {
      for await (const { batch, from, reply } of orderedMap(context, {
        job,
        batches: this.again(),
        slice,
        describe: describeQuery,
      })) {
        await onReply(batch, from, reply);
        context.options.onProgress?.({ unit, done: batch.first + from + reply.done, total: this.optimal.length });
      }
    });
  }
}
