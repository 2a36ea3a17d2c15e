import { Readable } from 'node:stream';
import { InputError } from '../base/errors.js';
import { inOrder } from '../batch/in-order.js';
import { inlineWorkers, type Session } from '../batch/workers.js';
import { crsOfPoints, pointAdder } from '../formats/crs/into-map.js';
import { METRIC_OPTIONS, type QueryOptions, TRIP_OPTIONS } from '../formats/options.js';
import { type Queries, sliceQueries } from '../formats/queries/query-list.js';
import { WGS84 } from '../map/crs.js';
import type { RouteMap } from '../map/map.js';
import { withSnapping } from '../map/movement.js';
import type { Snapping } from '../map/roads/snap/snapping.js';
import type { IndexOptions } from '../routing/options.js';
import {
  type CoreOptions,
  CorePlanner,
  checkPlannerOptions,
  type Prepared,
  prepareRouter,
  type Wanted,
} from '../routing/planner.js';
import { routesIn } from '../routing/route-lists.js';
import type { Found, FoundOn, Query, Route } from '../routing/route-types.js';
import { type RouteReply, type RouteWorkload, routesKind } from './by-trip/worker.js';
import { JobContext, type JobOptions } from './context.js';
import { withIndex } from './prepare.js';
import { toDegreesOf } from './snapping.js';

/** The command's options for a search, in camel case. With a function as its heuristic, a planner answers on the calling thread alone. */
export type PlannerOptions = CoreOptions & IndexOptions & Pick<QueryOptions, 'crs' | 'turnAtStops'> & JobOptions;

const BATCH_LENGTH = 4096;

/** Prepares to plan routes on `map`. With no batch to weigh, `auto` is the method that answers fastest. */
export async function createPlanner<
  M extends RouteMap,
  P extends boolean = false,
  E extends boolean = false,
  G extends boolean = false,
>(map: M, options: PlannerOptions & Wanted<P, E, G> = {}): Promise<Planner<FoundOn<M, Required<Wanted<P, E, G>>>>> {
  checkPlannerOptions(map, options);
  const stray = Object.keys({ ...METRIC_OPTIONS, ...TRIP_OPTIONS }).find(
    (name) => name !== 'turnAtStops' && Reflect.get(options, name) !== undefined,
  );
  if (stray)
    throw new InputError(
      `a planner does not take ${stray}. Give it to ${stray in METRIC_OPTIONS ? 'loadMap' : 'a job, such as run'}`,
    );
  return plannerIn(new JobContext(options), map, options);
}

async function plannerIn<F extends Found>(
  context: JobContext,
  map: RouteMap,
  options: PlannerOptions,
): Promise<Planner<F>> {
  try {
    const { prepared } = await withIndex(context, withSnapping(map, options), options, async (index) => ({
      prepared: await prepareRouter(index, options),
    }));
    return new Planner(prepared, options, context);
  } catch (error) {
    await context.close();
    throw error;
  }
}

/** The user's queries beside their columns, and the spatial indexes for them. */
interface Batch<Q> extends Queries {
  given: Q[];
  snapping?: Snapping;
}

/** The core's planner with worker threads and coordinate systems. Close it, or declare it with `await using`. */
export class Planner<F extends Found = Found> extends CorePlanner<F> implements AsyncDisposable {
  private readonly sessions = new Map<Snapping | undefined, Promise<Session<Queries, RouteReply>>>();
  private closed = false;
  private readonly turnsAtStops: boolean;

  /** Use `createPlanner`. */
  constructor(
    prepared: Prepared,
    options: PlannerOptions,
    private readonly context: JobContext,
  ) {
    super(prepared, options, {
      adder: (locator, degrees) => pointAdder(locator, degrees ? WGS84 : crsOfPoints(undefined, locator.map, options)),
      toDegrees: toDegreesOf(prepared.router.space),
    });
    this.turnsAtStops = options.turnAtStops ?? !prepared.router.space.bansUTurns;
  }

  /** Plans on worker threads, and yields the routes in the order of `queries`, which it reads only a little ahead. */
  async *routes<Q extends Query>(
    queries: Iterable<Q> | AsyncIterable<Q>,
    { signal }: { signal?: AbortSignal } = {},
  ): AsyncGenerator<Route<Q, F>> {
    if (this.closed) throw new InputError('the planner has been closed');
    const { plan } = this.router;
    const { paths, edges, geometry } = this.options;
    const workers = 'own' in plan.heuristic ? inlineWorkers({ routes: routesKind }) : await this.context.workers();
    const answers = inOrder<Batch<Q>, RouteReply>({
      batches: this.batchesOf(queries),
      solve: async (batch, from, to, stop) => {
        const { snapping } = batch;
        const workload: RouteWorkload = {
          kind: 'routes',
          plan,
          snapping,
          turnsAtStops: this.turnsAtStops,
          output: { as: 'lists', paths, edges, geometry },
        };
        const session = this.sessions.get(snapping) ?? workers.open(workload);
        this.sessions.set(snapping, session);
        return (await session).run(sliceQueries(batch, from, to), stop);
      },
      describe: ({ given }, index) => `the query ${JSON.stringify([given[index].start, given[index].goal])}`,
      workers,
      signal,
    });
    for await (const { batch, from, reply } of answers) {
      for (const route of routesIn(plan.map, this.options, batch.given, from, reply)) {
        signal?.throwIfAborted();
        yield route as Route<Q, F>;
      }
    }
  }

  /** Stops the threads, unless they were lent. A batch that is still running rejects. */
  async close(): Promise<void> {
    this.closed = true;
    for (const session of this.sessions.values())
      session.then(
        (open) => open.close(),
        () => {},
      );
    await this.context.close();
  }

  /** The same as `close`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** The new planner borrows these threads. Any index is built again, and kept in no file. */
  protected override on(map: RouteMap): Promise<Planner<F>> {
    if (this.closed) throw new InputError('the planner has been closed');
    const options = { ...this.options, index: undefined };
    return plannerIn(new JobContext(options, this.context), map, options);
  }

  /** A batch is whatever is ready, so a source that waits for an answer before its next query does not stall. */
  private async *batchesOf<Q extends Query>(source: Iterable<Q> | AsyncIterable<Q>): AsyncGenerator<Batch<Q>> {
    const stream = Readable.from(source, { highWaterMark: BATCH_LENGTH });
    for await (const first of stream) {
      const given: Q[] = [first];
      while (given.length < BATCH_LENGTH && stream.readableLength > 0) given.push(stream.read());
      const [start, goal] = (['start', 'goal'] as const).map((end) => this.placesOf(given.map((query) => query[end])));
      const vias = given.map(({ via = null }) => via);
      const via = vias.some((place) => place !== null) ? this.placesOf(vias, !this.turnsAtStops) : undefined;
      yield { first: 0, length: given.length, start, goal, via, copied: [], given, snapping: this.snapping };
    }
  }
}
