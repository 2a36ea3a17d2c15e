import { Readable } from 'node:stream';
import { inOrder } from '../batch/in-order.js';
import type { Session } from '../batch/workers.js';
import { InputError } from '../errors.js';
import { Locator } from '../map/locator.js';
import { placeOf, type RouteMap } from '../map/map.js';
import { SNAP_OPTIONS, type SnapOptions } from '../map/options.js';
import { resolve } from '../option.js';
import { checkSearchOptions, type SearchOptions } from '../search/options.js';
import { STATUSES, type Status } from '../search/status.js';
import { JobContext, type JobOptions } from './context.js';
import type { IndexOptions } from './options.js';
import { chooseMethod, withIndex } from './prepare.js';
import { answerRoutes, FIELD, type RouteInput, type RouteJob, type RouteReply } from './run/worker.js';

/** A node's id, a grid's `[x, y]`, or a point to snap to a graph's nearest node. */
export type Place = string | number | readonly [x: number, y: number] | { lon: number; lat: number };

export interface Query {
  start: Place;
  goal: Place;
}

export type Route<Q extends Query = Query> = {
  query: Q;
  expanded: number;
  generated: number;
  reopened: number;
} & (({ status: 'ok' } & Found) | ({ status: Exclude<Status, 'ok'> } & { [Key in keyof Found]?: undefined }));

interface Found {
  cost: number;
  /** With the option `paths`: every cell or node id from start to goal. */
  path?: ([x: number, y: number] | string)[];
  /** The map's further measures, added up along the route. */
  sums?: Record<string, number>;
}

export type PlannerOptions = SearchOptions & IndexOptions & SnapOptions & JobOptions;

interface Ends {
  start: Int32Array;
  goal: Int32Array;
}

const BATCH_LENGTH = 4096;

/** Prepares to plan routes on `map`. With no batch to weigh, `auto` is the method that answers fastest. */
export async function createPlanner(map: RouteMap, options: PlannerOptions = {}): Promise<Planner> {
  checkSearchOptions(resolve(SNAP_OPTIONS, options));
  const context = new JobContext(options);
  try {
    const { plan } = await withIndex(context, map, options, (index) => chooseMethod(context, index, options));
    const job: RouteJob = { kind: 'routes', plan, paths: options.paths };
    return new Planner(job, await answerRoutes(job), new Locator(map, options.snapLimit), context);
  } catch (error) {
    await context.close();
    throw error;
  }
}

export class Planner {
  private session?: Promise<Session<RouteInput, RouteReply>>;
  private closed = false;

  /** Use `createPlanner`. */
  constructor(
    private readonly job: RouteJob,
    private readonly answerHere: (ends: Ends) => RouteReply,
    private readonly locator: Locator,
    private readonly context: JobContext,
  ) {}

  /** The algorithm that runs, which is what `auto` chose. */
  get algorithm(): string {
    return this.job.plan.algorithm;
  }

  /** Whether every cost is guaranteed to be the least. */
  get optimal(): boolean {
    return this.job.plan.optimal;
  }

  /** Plans one route on the calling thread. */
  route(start: Place, goal: Place): Route {
    const query = { start, goal };
    return toRoute(this.job, query, this.answerHere(this.locateAll([query])), 0);
  }

  /** Plans on worker threads, and yields the routes in the order of `queries`, which it reads only a little ahead. */
  async *routes<Q extends Query>(
    queries: Iterable<Q> | AsyncIterable<Q>,
    { signal }: { signal?: AbortSignal } = {},
  ): AsyncGenerator<Route<Q>> {
    if (this.closed) throw new InputError('the planner has been closed');
    const workers = await this.context.workers();
    this.session ??= workers.open(this.job);
    const session = await this.session;
    const answers = inOrder<Ends & { length: number; queries: Q[] }, RouteReply>({
      batches: this.batchesOf(queries),
      solve: ({ start, goal }, from, to, stop) =>
        session.run({ start: start.slice(from, to), goal: goal.slice(from, to) }, stop),
      describe: (batch, index) =>
        `the query ${JSON.stringify([batch.queries[index].start, batch.queries[index].goal])}`,
      workers,
      signal,
    });
    for await (const { batch, from, reply } of answers) {
      for (let i = 0; i < reply.done; i++) {
        signal?.throwIfAborted();
        yield toRoute(this.job, batch.queries[from + i], reply, i);
      }
    }
  }

  /** Stops the threads. A batch that is still running rejects. */
  async close(): Promise<void> {
    this.closed = true;
    await this.context.close();
  }

  /** A batch is whatever is ready, so a source that waits for an answer before its next query does not stall. */
  private async *batchesOf<Q extends Query>(
    source: Iterable<Q> | AsyncIterable<Q>,
  ): AsyncGenerator<Ends & { length: number; queries: Q[] }> {
    const stream = Readable.from(source, { highWaterMark: BATCH_LENGTH });
    for await (const first of stream) {
      const queries: Q[] = [first];
      while (queries.length < BATCH_LENGTH && stream.readableLength > 0) queries.push(stream.read());
      yield { ...this.locateAll(queries), length: queries.length, queries };
    }
  }

  private locateAll(queries: Query[]): Ends {
    const ends = { start: new Int32Array(queries.length), goal: new Int32Array(queries.length) };
    for (let i = 0; i < queries.length; i++) {
      ends.start[i] = locate(this.locator, queries[i].start);
      ends.goal[i] = locate(this.locator, queries[i].goal);
    }
    return ends;
  }
}

function locate(locator: Locator, place: Place): number {
  if (typeof place === 'string' || typeof place === 'number') return locator.byId(String(place));
  if (Array.isArray(place)) return locator.byPoint(place[0], place[1]);
  if (place && 'lon' in place && locator.map.kind === 'graph') return locator.byPoint(place.lon, place.lat, true);
  throw new InputError(`a place is a node's id, [x, y], or on a graph { lon, lat }, not ${JSON.stringify(place)}`);
}

function toRoute<Q extends Query>(
  { plan, paths: withPath }: RouteJob,
  query: Q,
  { numbers, stride, paths }: RouteReply,
  index: number,
): Route<Q> {
  const { map } = plan;
  const at = index * stride;
  const status = STATUSES[numbers[at + FIELD.status]];
  const [expanded, generated, reopened] = [
    numbers[at + FIELD.expanded],
    numbers[at + FIELD.generated],
    numbers[at + FIELD.reopened],
  ];
  if (status !== 'ok') return { query, status, expanded, generated, reopened };
  const route: Route<Q> = { query, status, cost: numbers[at + FIELD.cost], expanded, generated, reopened };
  if (withPath) {
    const nodes = paths.subarray(index === 0 ? 0 : numbers[at - stride + FIELD.pathEnd], numbers[at + FIELD.pathEnd]);
    route.path = Array.from(nodes, (node) => placeOf(map, node));
  }
  if (map.kind === 'graph' && map.measures.length > 0) {
    route.sums = Object.fromEntries(map.measures.map(({ name }, i) => [name, numbers[at + FIELD.count + i]]));
  }
  return route;
}
