import { basename } from 'node:path';
import pLimit from 'p-limit';
import { bytesIn } from '../../base/arrays.js';
import { resolve } from '../../base/option.js';
import { spread } from '../../base/random.js';
import { counted } from '../../base/wording.js';
import type { Answered } from '../../batch/in-order.js';
import { batchOf, orderedMap } from '../../batch/ordered-map.js';
import { parsedBatches } from '../../formats/queries/query-batch.js';
import { describeQuery, type Queries, queryAt, sliceQueries } from '../../formats/queries/query-list.js';
import { spaceOf } from '../../map/spaces.js';
import { sampleOf } from '../../pipeline/benchmark-set.js';
import { Lookahead } from '../../pipeline/by-trip/lookahead.js';
import { addReply, emptyTally, noteMisses } from '../../pipeline/by-trip/tally.js';
import type { RouteReply, RouteWorkload } from '../../pipeline/by-trip/worker.js';
import type { JobContext } from '../../pipeline/context.js';
import type { Chunk } from '../../pipeline/pipeline.js';
import { withIndex } from '../../pipeline/prepare.js';
import { drawPng } from '../../report/picture/picture.js';
import { traceSearch } from '../../report/picture/trace.js';
import { thinned } from '../../report/statistics.js';
import { fileNameOf, pictureChart } from '../../report/study/chart-files.js';
import { byMeasure, queriesWhere } from '../../report/study/results.js';
import { ANSWER, STRIDE } from '../../routing/answers.js';
import type { Candidate } from '../../routing/auto/ranking.js';
import { chooseMethod, withNote } from '../../routing/methods.js';
import { memoryOf } from '../../routing/options.js';
import { makePlan } from '../../routing/plan.js';
import type { Plan } from '../../search/algorithms.js';
import type { GeometricName } from '../../search/heuristics/geometric.js';
import { GEOMETRIC_NAMES } from '../../search/heuristics/geometric.js';
import { isModulePath } from '../../search/heuristics/module.js';
import type { IndexParts } from '../../search/index-parts.js';
import type { Named } from './configurations.js';
import type { LoadedMember, MemberOptions } from './member.js';
import { STUDY_GROUPS, STUDY_TIE_BREAK } from './options.js';
import type { Runs } from './spool.js';
import type { Tables, TablesWorkload } from './worker.js';

/** A thread gets this many queries at first, so that a pass over a small sample is one chunk. */
const FIRST_SIZE = 32;
const WARM_UP_QUERIES = 16;

export type RunsChunk = Omit<Chunk, 'rows'> & { runs: Runs };

/** One map's queries, held so that each configuration can make its own pass over them. */
export class Passes {
  private set?: Promise<NonNullable<Runs['set']>>;
  /** The last heuristic's tables, kept since the next configuration often differs only in its weight. */
  private tables?: { names: string; built: Promise<Tables> };

  /** The first map's searches are pictured, and run one configuration at a time. */
  private constructor(
    private readonly context: JobContext,
    private readonly member: LoadedMember,
    private readonly options: MemberOptions,
    private readonly isFirst: boolean,
  ) {}

  static async of(
    context: JobContext,
    member: LoadedMember,
    options: MemberOptions,
    isFirst: boolean,
  ): Promise<Passes> {
    const passes = new Passes(context, member, options, isFirst);
    const { sample, seed } = resolve(STUDY_GROUPS.Study, options);
    if (sample === undefined || !member.needsSample) return passes;
    const queries = sampleOf(member.queries, (await passes.findOptima()).optimal, sample, seed);
    return new Passes(context, { ...member, queries }, options, isFirst);
  }

  get queryCount(): number {
    return this.member.queries.length;
  }

  /** The runs of the configuration with this number, but for the first `skip`. */
  async *runs(configuration: Named, number: number, skip: number): AsyncGenerator<RunsChunk> {
    const { queryCount } = this;
    const { rows, snapping, loaded } = this.member;
    const { algorithm, heuristic, weight, label } = configuration;
    this.set ??= this.findOptima();
    const [set, { plan, prepareSeconds }] = await Promise.all([this.set, this.planFor(configuration)]);
    const queries = { ...this.member.queries, optimal: set.optimal };
    const prepareBytes = bytesIn(plan) - bytesIn(plan.map);
    const output = { ...rows, labels: [...rows.labels, algorithm, heuristic, weight], configuration: label };
    const warmUp = Array.from({ length: WARM_UP_QUERIES }, (_, i) => queryAt(queries, spread(i + 1, queryCount)));
    const workload: RouteWorkload = { kind: 'routes', plan, snapping, output, timed: true, warmUp };

    for await (const { from, reply } of this.pass(workload, sliceQueries(queries, skip, queryCount))) {
      const runs: Runs = {
        ...byMeasure((measure) => columnOf(reply, ANSWER[measure])),
        prepareSeconds,
        prepareBytes,
        from: skip + from,
        rows: reply.rows,
        set: number === 0 && skip + from === 0 ? set : undefined,
      };
      const isLast = skip + from + reply.done === queryCount;
      if (isLast && this.isFirst && spaceOf(loaded.map).hasCoordinates && configuration.countsNodes)
        runs.picture = await this.pictureOf(plan, set, label, number);
      yield { ...reply, runs };
    }
  }

  /** Finds each query's true cost by the quickest exact method, and checks it against any reference. */
  private async findOptima(): Promise<NonNullable<Runs['set']>> {
    const { context } = this;
    const { snapping, queries } = this.member;
    const { map, files } = this.member.loaded;
    const options = { algorithm: 'auto', memory: this.options.memory } as const;
    // Trials would be a large part of so few searches.
    const rank = async (index: IndexParts): Promise<Candidate[]> =>
      queries.length <= FIRST_SIZE
        ? [{ algorithm: 'astar', seconds: 0 }]
        : new Lookahead(parsedBatches([queries])).rank(index, snapping, 1);
    const { plan } = await withIndex(context, map, options, (index) => chooseMethod(index, options, () => rank(index)));
    const [optimal, tally] = [new Float64Array(queries.length), emptyTally()];
    for await (const { from, reply } of this.pass({ kind: 'routes', plan, snapping }, queries)) {
      addReply(tally, queries, from, reply, plan);
      optimal.set(columnOf(reply, ANSWER.cost), from);
      if (this.isFirst)
        context.options.onProgress?.({ unit: 'optimal costs', done: tally.queries, total: optimal.length });
    }
    noteMisses(map, tally, (cause) => context.options.onNote?.(`${this.member.loaded.queries}: ${cause}`));
    return { name: this.member.rows.labels[0] ?? basename(files[0]), optimal, queries, tally };
  }

  private async planFor(configuration: Named): Promise<{ plan: Plan; prepareSeconds: number }> {
    const { context, options } = this;
    const { algorithm, weight, rules } = configuration;
    const heuristic = configuration.largestOf ?? configuration.heuristic;
    const tieBreak = rules?.tieBreak ?? options.tieBreak ?? STUDY_TIE_BREAK;
    const trace = this.member.rows.surface && ('whole' as const);
    const settings = { ...options, ...rules, algorithm, heuristic, weight, tieBreak, trace };
    const { parts, seconds } = await this.tablesFor([heuristic].flat());
    // The coordinator builds one index at a time, so that each is timed on its own.
    return oneAtATime(async () => {
      const began = performance.now();
      const { plan } = await withIndex(context, this.member.loaded.map, settings, async (index) => {
        Object.assign(index.parts, parts);
        return { plan: await makePlan(algorithm, index, settings) };
      });
      return { plan: withNote(plan, context.options), prepareSeconds: seconds + (performance.now() - began) / 1000 };
    });
  }

  private async tablesFor(heuristics: string[]): Promise<Tables> {
    const names = heuristics.filter((name) => !isModulePath(name) && !GEOMETRIC_NAMES.includes(name as GeometricName));
    if (names.length === 0) return { parts: {}, seconds: 0 };
    const build = async (): Promise<Tables> => {
      const memory = memoryOf(this.options);
      const workload: TablesWorkload = { kind: 'tables', map: this.member.loaded.map, memory };
      const session = await this.context.threads().open(workload);
      return session.run(names, this.options.signal).finally(session.close);
    };
    if (this.tables?.names !== names.join()) this.tables = { names: names.join(), built: build() };
    return this.tables.built;
  }

  private async pictureOf(
    plan: Plan,
    set: NonNullable<Runs['set']>,
    label: string,
    number: number,
  ): Promise<Runs['picture']> {
    const shown = longishQuery(set.optimal);
    if (shown === undefined) return undefined;
    const query = queryAt(this.member.queries, shown);
    const { scene, outcome } = await traceSearch(plan, this.member.snapping, query);
    const title = `${label}: ${counted(outcome.expanded, 'expansion')}`;
    const chart = pictureChart(`expanded-by-${fileNameOf(label, number)}`, title, drawPng(scene, 600));
    return { query: `${describeQuery(query, 0)} on ${set.name}`, chart };
  }

  private pass(workload: RouteWorkload, queries: Queries): AsyncGenerator<Answered<Queries, RouteReply>> {
    const firstSize = this.isFirst ? 1 : FIRST_SIZE;
    return orderedMap(this.context, {
      workload,
      batches: batchOf(queries),
      slice: sliceQueries,
      describe: describeQuery,
      firstSize,
    });
  }
}

const oneAtATime = pLimit(1);

function columnOf({ done, answers }: RouteReply, part: number): Float64Array {
  return new Float64Array(done).map((_, query) => answers[query * STRIDE + part]);
}

/** Longer than most, yet not so long that every search fills the map. */
function longishQuery(optimal: Float64Array): number | undefined {
  const solvable = thinned(
    queriesWhere(optimal.length, (query) => optimal[query] < Infinity),
    10_000,
  );
  return solvable.sort((a, b) => optimal[a] - optimal[b] || a - b)[Math.floor(0.6 * solvable.length)];
}
