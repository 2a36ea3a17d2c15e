import { Readable } from 'node:stream';
import { FloatList } from '../base/arrays.js';
import { InputError } from '../base/errors.js';
import { resolve } from '../base/option.js';
import { inOrder } from '../batch/in-order.js';
import type { Session } from '../batch/workers.js';
import { inlineWorkers } from '../commands/kinds.js';
import type { AddPoint } from '../formats/crs/into-map.js';
import { crsOfPoints, pointAdder } from '../formats/crs/into-map.js';
import type { TableOptions } from '../formats/options.js';
import { type Queries, QueryList, sliceQueries } from '../formats/queries/query-list.js';
import type { Change } from '../map/changes.js';
import { WGS84 } from '../map/crs.js';
import { Locator } from '../map/locator.js';
import type { RouteMap } from '../map/map.js';
import { SNAP_OPTIONS, type SnapOptions } from '../map/options.js';
import type { PlaceList } from '../map/places.js';
import { MISSING } from '../map/places.js';
import type { Graph } from '../map/roads/graph.js';
import { type Snapping, snappingOn } from '../map/roads/snap/snapping.js';
import { spaceOf } from '../map/spaces.js';
import { RouteHandler, type RouteJob, type RouteReply } from '../pipeline/by-trip/worker.js';
import { JobContext, type JobOptions } from '../pipeline/context.js';
import type { IndexOptions } from '../pipeline/options.js';
import { chooseMethod, withIndex } from '../pipeline/prepare.js';
import { snappingFor } from '../pipeline/snapping.js';
import { checkSearchOptions } from '../routing/options.js';
import type { PlanOptions } from '../routing/plan.js';
import { Router } from '../routing/router.js';
import { type Found, type FoundOn, type Place, type Query, type Route, routesIn } from './routes.js';

/** The command's options for a search, in camel case. With a function as its heuristic, a planner answers on the calling thread alone. */
export type PlannerOptions = Omit<PlanOptions, 'trace'> &
  IndexOptions &
  SnapOptions &
  Pick<TableOptions, 'crs'> &
  JobOptions;

const BATCH_LENGTH = 4096;

/** Prepares to plan routes on `map`. With no batch to weigh, `auto` is the method that answers fastest. */
export function createPlanner<M extends RouteMap, Paths extends boolean = false, Edges extends boolean = false>(
  map: M,
  options?: PlannerOptions & { paths?: Paths; edges?: Edges },
): Promise<Planner<FoundOn<M, { paths: Paths; edges: Edges }>>>;
export async function createPlanner(map: RouteMap, options: PlannerOptions = {}): Promise<Planner> {
  const { heuristic } = options;
  checkSearchOptions({
    ...resolve(SNAP_OPTIONS, options),
    heuristic: typeof heuristic === 'function' ? undefined : heuristic,
  });
  return plannerIn(new JobContext(options), map, options);
}

async function plannerIn<F extends Found>(
  context: JobContext,
  map: RouteMap,
  options: PlannerOptions,
): Promise<Planner<F>> {
  try {
    const { plan } = await withIndex(context, map, options, (index) => chooseMethod(context, index, options));
    return new Planner(await Router.create(plan), options, context);
  } catch (error) {
    await context.close();
    throw error;
  }
}

/** The user's queries beside their columns, and the job that has the spatial indexes for them. */
interface Batch<Q> extends Queries {
  given: Q[];
  job: RouteJob;
}

/** Plans routes on one map. `F` is what a route has once it is found. Close it, or declare it with `await using`. */
export class Planner<F extends Found = Found> implements AsyncDisposable {
  private readonly locator: Locator;
  private readonly list = new QueryList();
  /** These two are replaced when the first point of a kind calls for a spatial index. */
  private job: RouteJob;
  private handler: RouteHandler;
  private readonly sessions = new Map<RouteJob, Promise<Session<Queries, RouteReply>>>();
  /** For `[x, y]`, and for `{ lon, lat }`. */
  private addPoint?: AddPoint;
  private addDegrees?: AddPoint;
  private closed = false;

  /** Use `createPlanner`. */
  constructor(
    private readonly router: Router,
    private readonly options: PlannerOptions,
    private readonly context: JobContext,
  ) {
    this.locator = new Locator(router.plan.map);
    this.job = {
      kind: 'routes',
      plan: router.plan,
      output: { as: 'lists', paths: options.paths, edges: options.edges },
    };
    this.handler = new RouteHandler(this.job, router);
  }

  /** The algorithm that runs, which is what `auto` chose. */
  get algorithm(): string {
    return this.job.plan.algorithm;
  }

  /** Whether every cost is guaranteed to be the least. */
  get optimal(): boolean {
    return this.job.plan.optimal;
  }

  /** Plans one route on the calling thread. */
  route(start: Place, goal: Place): Route<Query, F> {
    const batch = this.batchOf([{ start, goal }]);
    return routesIn(this.job.plan.map, this.options, batch.given, 0, this.handler.answer(batch))[0] as Route<Query, F>;
  }

  /** Plans on worker threads, and yields the routes in the order of `queries`, which it reads only a little ahead. */
  async *routes<Q extends Query>(
    queries: Iterable<Q> | AsyncIterable<Q>,
    { signal }: { signal?: AbortSignal } = {},
  ): AsyncGenerator<Route<Q, F>> {
    if (this.closed) throw new InputError('the planner has been closed');
    const workers = 'own' in this.job.plan.heuristic ? inlineWorkers : await this.context.workers();
    const answers = inOrder<Batch<Q>, RouteReply>({
      batches: this.batchesOf(queries),
      solve: async (batch, from, to, stop) => {
        const session = this.sessions.get(batch.job) ?? workers.open(batch.job);
        this.sessions.set(batch.job, session);
        return (await session).run(sliceQueries(batch, from, to), stop);
      },
      describe: ({ given }, index) => `the query ${JSON.stringify([given[index].start, given[index].goal])}`,
      workers,
      signal,
    });
    for await (const { batch, from, reply } of answers) {
      for (const route of routesIn(this.job.plan.map, this.options, batch.given, from, reply)) {
        signal?.throwIfAborted();
        yield route as Route<Q, F>;
      }
    }
  }

  /**
   * A planner with the same options on the map after these changes. This one stays as it is, and lends its threads. Points
   * snap as they did before. Any index is built again, and kept in no file.
   */
  async withChanges(changes: Iterable<Change>, { allowNegative = false } = {}): Promise<Planner<F>> {
    if (this.closed) throw new InputError('the planner has been closed');
    const { map } = this.job.plan;
    const [resolver, list] = [spaceOf(map).changeResolver(allowNegative), new FloatList()];
    for (const change of changes) resolver.add(change, list);
    const options = { ...this.options, index: undefined };
    const planner = await plannerIn<F>(
      new JobContext(options, this.context),
      spaceOf(map).withChanges(list.view()),
      options,
    );
    const [changed, { snapping }] = [planner.job.plan.map, this.job];
    if (snapping) planner.use(snappingOn(changed as Graph, snapping));
    return planner;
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

  /** A batch is whatever is ready, so a source that waits for an answer before its next query does not stall. */
  private async *batchesOf<Q extends Query>(source: Iterable<Q> | AsyncIterable<Q>): AsyncGenerator<Batch<Q>> {
    const stream = Readable.from(source, { highWaterMark: BATCH_LENGTH });
    for await (const first of stream) {
      const queries: Q[] = [first];
      while (queries.length < BATCH_LENGTH && stream.readableLength > 0) queries.push(stream.read());
      yield this.batchOf(queries);
    }
  }

  private batchOf<Q extends Query>(given: Q[]): Batch<Q> {
    const { list, locator } = this;
    try {
      for (const { start, goal } of given) {
        this.locate(list.start, start);
        this.locate(list.goal, goal);
      }
    } catch (error) {
      list.take();
      throw error;
    }
    const queries = list.take();
    const snapping =
      queries.start.points || queries.goal.points
        ? snappingFor(locator, this.options, this.job.snapping)
        : this.job.snapping;
    if (snapping !== this.job.snapping) this.use(snapping);
    return { ...queries, given, job: this.job };
  }

  private locate(list: PlaceList, place: Place): void {
    const { locator } = this;
    if (place === null || place === '') list.addNode(MISSING);
    else if (typeof place === 'string' || typeof place === 'number') locator.addId(list, String(place), false);
    else if (Array.isArray(place) && place.length >= 2) {
      this.addPoint ??= pointAdder(locator, crsOfPoints(undefined, locator.map, this.options));
      this.addPoint(list, place[0], place[1], place[2]);
    } else if (place && 'lon' in place) {
      this.addDegrees ??= pointAdder(locator, WGS84);
      this.addDegrees(list, place.lon, place.lat, place.z);
    } else throw new InputError(`a place is a node's id, [x, y] or { lon, lat }, not ${JSON.stringify(place)}`);
  }

  private use(snapping: Snapping | undefined): void {
    this.job = { ...this.job, snapping };
    this.handler = new RouteHandler(this.job, this.router);
  }
}
