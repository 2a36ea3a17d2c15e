import { basename } from 'node:path';
import { bytesIn } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { counted } from '../../base/wording.js';
import type { Answered } from '../../batch/in-order.js';
import { orderedMap } from '../../batch/ordered-map.js';
import { parsedBatches } from '../../formats/queries/query-batch.js';
import { describeQuery, type Queries, sliceQueries } from '../../formats/queries/query-list.js';
import { openQueries } from '../../formats/queries/read-queries.js';
import { fieldsOf } from '../../formats/reports/route-fields.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { spaceOf } from '../../map/spaces.js';
import { Lookahead } from '../../pipeline/by-trip/lookahead.js';
import { type RowOutput, rowOutput } from '../../pipeline/by-trip/sinks.js';
import { addReply, emptyTally, noteMisses } from '../../pipeline/by-trip/tally.js';
import type { RouteReply, RouteWorkload } from '../../pipeline/by-trip/worker.js';
import type { JobContext } from '../../pipeline/context.js';
import type { Inputs } from '../../pipeline/inputs.js';
import type { Chunk } from '../../pipeline/pipeline.js';
import { withIndex } from '../../pipeline/prepare.js';
import { prepareSnapping } from '../../pipeline/snapping.js';
import { drawPng } from '../../report/picture/picture.js';
import { traceSearch } from '../../report/picture/trace.js';
import { fileNameOf, pictureChart } from '../../report/study/charts.js';
import { byMeasure } from '../../report/study/results.js';
import { ANSWER, STRIDE } from '../../routing/answers.js';
import { chooseMethod, withNote } from '../../routing/methods.js';
import { makePlan } from '../../routing/plan.js';
import type { Plan } from '../../search/algorithms.js';
import type { Named } from './configurations.js';
import type { StudyOptions } from './options.js';
import { queryAt, type Runs, spooled } from './spool.js';

/** How far a study has come: the map in hand, and the runs that are done on it. */
export interface Position {
  map: number;
  runs: number;
  /** The map whose searches are pictured, once there is one. */
  pictured?: number;
}

/** One map's queries, held so that each configuration can make its own pass over them. */
export class Passes {
  readonly queryCount: number;

  private constructor(
    private readonly context: JobContext,
    private readonly loaded: Inputs,
    private readonly options: StudyOptions,
    private readonly snapping: Snapping | undefined,
    private readonly batches: Queries[],
    /** The rows of the table of runs. Each configuration adds its labels. */
    readonly rows: RowOutput & { labels: string[] },
  ) {
    this.queryCount = batches.reduce((sum, { length }) => sum + length, 0);
  }

  /** `name` is the map's, if it is one of several. */
  static async open(context: JobContext, loaded: Inputs, options: StudyOptions, name?: string): Promise<Passes> {
    // All maps must give the same columns.
    const altered = loaded.altered || (name !== undefined && !!options.terrain);
    const source = await openQueries(loaded.queries, { ...loaded, altered }, options);
    context.defer(source.close);
    const batches: Queries[] = [];
    for await (const batch of source.batches) batches.push(batch);
    if (batches.length === 0) throw InputError.of(loaded.queries ?? loaded.files[0], 'there are no queries');

    const labels = name === undefined ? [] : [name];
    const added = [
      ...fieldsOf('text', ...labels.map(() => 'map'), 'algorithm', 'heuristic'),
      ...fieldsOf('number', 'weight', 'optimal', 'h_start'),
      ...fieldsOf('integer', 'necessary'),
      ...fieldsOf('text', 'configuration'),
    ];
    const snapping = await prepareSnapping(source.locator, options);
    const rows = rowOutput(source, options.outputFormat ?? 'csv', options, snapping, added);
    return new Passes(context, loaded, options, snapping, batches, { ...rows, labels });
  }

  /** The runs after `position`, configuration by configuration. It moves the position on before it yields each chunk. */
  async *runs(configurations: Named[], position: Position): AsyncGenerator<Chunk> {
    const { rows, snapping, queryCount } = this;
    const set = await this.findOptima();
    const shown = spaceOf(this.loaded.map).hasCoordinates ? longishQuery(set.optimal) : undefined;
    if (shown !== undefined) position.pictured ??= position.map;

    for (let i = Math.floor(position.runs / queryCount); i < configurations.length; i++) {
      const { algorithm, heuristic, weight, label, countsNodes } = configurations[i];
      const began = performance.now();
      const plan = await this.planFor(configurations[i]);
      const prepareSeconds = (performance.now() - began) / 1000;
      const prepareBytes = bytesIn(plan) - bytesIn(plan.map);
      const output = { ...rows, labels: [...rows.labels, algorithm, heuristic, weight], configuration: label };
      const workload: RouteWorkload = { kind: 'routes', plan, snapping, output, timed: true };

      for await (const { batch, from, reply } of this.pass(workload, position.runs % queryCount)) {
        const runs: Runs = {
          ...byMeasure((measure) => columnOf(reply, ANSWER[measure])),
          prepareSeconds,
          prepareBytes,
          from: batch.first + from,
          rows: reply.rows,
          set: position.runs === 0 ? set : undefined,
        };
        position.runs += reply.done;
        const isPictured = position.pictured === position.map && countsNodes && position.runs % queryCount === 0;
        if (isPictured) runs.picture = await this.pictureOf(plan, shown as number, set.name, label, i);
        yield { ...reply, rows: spooled(runs) };
      }
    }
  }

  /** Finds each query's true cost by the quickest exact method, and checks it against any reference. */
  private async findOptima(): Promise<NonNullable<Runs['set']>> {
    const { context, snapping, batches } = this;
    const { map, files, queries } = this.loaded;
    const options = { algorithm: 'auto', memory: this.options.memory } as const;
    const { plan } = await withIndex(context, map, options, (index) =>
      chooseMethod(index, options, () => new Lookahead(parsedBatches(batches)).rank(index, snapping)),
    );
    const [optimal, tally] = [new Float64Array(this.queryCount), emptyTally()];
    for await (const { batch, from, reply } of this.pass({ kind: 'routes', plan, snapping }, 0)) {
      addReply(tally, batch, from, reply, plan);
      optimal.set(columnOf(reply, ANSWER.cost), batch.first + from);
      context.options.onProgress?.({ unit: 'optimal costs', done: tally.queries, total: optimal.length });
    }
    for (const batch of batches) batch.optimal = optimal.subarray(batch.first, batch.first + batch.length);
    noteMisses(map, tally, (cause) => context.options.onNote?.(`${queries}: ${cause}`));
    return { name: this.rows.labels[0] ?? basename(files[0]), optimal, batches, tally };
  }

  private async planFor({ algorithm, heuristic, weight, rules }: Named): Promise<Plan> {
    const { context, options } = this;
    const tieBreak = rules?.tieBreak ?? options.tieBreak ?? 'goal';
    const trace = this.rows.surface && ('whole' as const);
    const settings = { ...options, ...rules, algorithm, heuristic, weight, tieBreak, trace };
    const { plan } = await withIndex(context, this.loaded.map, settings, async (index) => ({
      plan: await makePlan(algorithm, index, settings),
    }));
    return withNote(plan, context.options);
  }

  private async pictureOf(plan: Plan, shown: number, map: string, label: string, i: number): Promise<Runs['picture']> {
    const query = queryAt(this.batches, shown);
    const { scene, outcome } = await traceSearch(plan, this.snapping, query);
    const title = `${label}: ${counted(outcome.expanded, 'expansion')}`;
    const chart = pictureChart(`expanded-by-${fileNameOf(label, i)}`, title, drawPng(scene, 600));
    return { query: `${describeQuery(query, 0)} on ${map}`, chart };
  }

  /** Each pass gets new threads. Code that V8 has tuned to one heuristic would make the next look slower. */
  private async *pass(workload: RouteWorkload, skip: number): AsyncGenerator<Answered<Queries, RouteReply>> {
    const context = this.context.withNewThreads();
    try {
      yield* orderedMap(context, { workload, batches: this.after(skip), slice: sliceQueries, describe: describeQuery });
    } finally {
      await context.close();
    }
  }

  private async *after(skip: number): AsyncGenerator<Queries> {
    for (const batch of this.batches)
      if (batch.first + batch.length > skip) yield sliceQueries(batch, Math.max(0, skip - batch.first), batch.length);
  }
}

function columnOf({ done, answers }: RouteReply, part: number): Float64Array {
  return new Float64Array(done).map((_, query) => answers[query * STRIDE + part]);
}

/** Longer than most, yet not so long that every search fills the map. */
function longishQuery(optimal: Float64Array): number | undefined {
  const solvable = [...optimal.keys()].filter((query) => optimal[query] < Infinity);
  return solvable.sort((a, b) => optimal[a] - optimal[b] || a - b)[Math.floor(0.6 * solvable.length)];
}
