import { bytesIn } from '../../base/arrays.js';
import { orderedMap } from '../../batch/ordered-map.js';
import { parsedBatches } from '../../formats/queries/query-batch.js';
import { describeQuery, type Queries, sliceQueries } from '../../formats/queries/query-list.js';
import type { TableOutput } from '../../formats/reports/table-output.js';
import type { RouteMap } from '../../map/map.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { Lookahead } from '../../pipeline/by-trip/lookahead.js';
import type { RowOutput } from '../../pipeline/by-trip/sinks.js';
import { addReply, type Tally } from '../../pipeline/by-trip/tally.js';
import type { RouteJob, RouteReply } from '../../pipeline/by-trip/worker.js';
import type { JobContext } from '../../pipeline/context.js';
import { withIndex } from '../../pipeline/prepare.js';
import { MEASURES, type Series } from '../../report/study/results.js';
import { ANSWER, STRIDE } from '../../routing/answers.js';
import { chooseMethod, withNote } from '../../routing/methods.js';
import type { IndexOptions, SearchOptions } from '../../routing/options.js';
import { makePlan } from '../../routing/plan.js';
import type { Plan } from '../../search/algorithms.js';
import type { Named, Rules } from './configurations.js';

type PassOptions = Rules & Pick<SearchOptions, 'paths' | 'edges'> & Pick<IndexOptions, 'memory'>;

/** One map's queries, held so that each configuration can make its own pass over them. */
export class Passes {
  readonly optimal: Float64Array;

  constructor(
    private readonly context: JobContext,
    private readonly map: RouteMap,
    private readonly snapping: Snapping | undefined,
    private readonly batches: Queries[],
    private readonly options: PassOptions,
  ) {
    this.optimal = new Float64Array(batches.reduce((sum, { length }) => sum + length, 0));
  }

  /** Finds each query's true cost by the quickest exact method, and checks it against any reference. */
  async findOptimum(tally: Tally): Promise<void> {
    const { context, snapping, optimal } = this;
    const options = { algorithm: 'auto', memory: this.options.memory } as const;
    const { plan } = await withIndex(context, this.map, options, (index) =>
      chooseMethod(index, options, () => new Lookahead(parsedBatches(this.batches)).rank(index, snapping)),
    );
    await this.pass('optimal costs', { kind: 'routes', plan, snapping }, async (batch, from, reply) => {
      addReply(tally, batch, from, reply, plan);
      for (let i = 0; i < reply.done; i++) optimal[batch.first + from + i] = reply.answers[i * STRIDE + ANSWER.cost];
    });
    for (const batch of this.batches) batch.optimal = optimal.subarray(batch.first, batch.first + batch.length);
  }

  /** Writes a row to `runs` for each query. The configuration's labels follow any that `rows` has. */
  async measure(configuration: Named, runs: TableOutput, rows: RowOutput): Promise<{ series: Series; plan: Plan }> {
    const { context, options, optimal, snapping } = this;
    const { algorithm, heuristic, weight, label, rules } = configuration;
    const began = performance.now();
    const settings = {
      ...options,
      ...rules,
      algorithm,
      heuristic,
      weight,
      tieBreak: rules?.tieBreak ?? options.tieBreak ?? 'goal',
      trace: rows.surface && ('whole' as const),
    };
    const { plan } = await withIndex(context, this.map, settings, async (index) => ({
      plan: withNote(await makePlan(algorithm, index, settings), context.options),
    }));
    const series = {
      ...Object.fromEntries(MEASURES.map((measure) => [measure, new Float64Array(optimal.length)])),
      prepareSeconds: (performance.now() - began) / 1000,
      prepareBytes: bytesIn(plan) - bytesIn(plan.map),
    } as Series;

    const output = { ...rows, labels: [...(rows.labels ?? []), algorithm, heuristic, weight], configuration: label };
    await this.pass(
      `queries under ${label}`,
      { kind: 'routes', plan, snapping, output, timed: true },
      async (batch, from, reply) => {
        for (const measure of MEASURES) {
          for (let i = 0; i < reply.done; i++)
            series[measure][batch.first + from + i] = reply.answers[i * STRIDE + ANSWER[measure]];
        }
        await runs.write(reply.rows);
      },
    );
    return { series, plan };
  }

  private async *again(): AsyncGenerator<Queries> {
    yield* this.batches;
  }

  /** Each pass gets new threads. Code that V8 has tuned to one heuristic would make the next look slower. */
  private pass(
    unit: string,
    job: RouteJob,
    onReply: (batch: Queries, from: number, reply: RouteReply) => Promise<void>,
  ): Promise<void> {
    return this.context.withNewThreads(async (context) => {
      const task = { job, batches: this.again(), slice: sliceQueries, describe: describeQuery };
      for await (const { batch, from, reply } of orderedMap(context, task)) {
        await onReply(batch, from, reply);
        context.options.onProgress?.({ unit, done: batch.first + from + reply.done, total: this.optimal.length });
      }
    });
  }
}
