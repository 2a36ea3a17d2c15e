import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import type { Workload, WorkloadKind } from '../../batch/workers.js';
import { modulesIn } from '../../batch/workers.js';
import type { Queries } from '../../formats/queries/query-list.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { PlaceRouter } from '../../routing/place-router.js';
import { Router } from '../../routing/router.js';
import { type Solved, solverFor } from '../../routing/solver.js';
import { SteadyTimes } from '../../routing/steady-times.js';
import type { Plan } from '../../search/algorithms.js';
import type { Totals } from '../totals.js';
import { expectSound, validateMap, validatePlaces, validatePlan, validateTexts } from '../validate.js';
import { NO_ROWS, type RouteOutput, sinkFor, type Written } from './sinks.js';

export interface RouteWorkload extends Workload<Queries, RouteReply> {
  kind: 'routes';
  plan: Plan;
  /** Needed if any query has a point on a graph. */
  snapping?: Snapping;
  /** What is wanted of each route beside the numbers of its answer. */
  output?: RouteOutput;
  /** Whether each search is timed on its own. */
  timed?: boolean;
  /** False if a tour may not turn round at a stop. */
  turnsAtStops?: boolean;
  /** Queries that a thread answers first, unseen, so that no timed one runs on code that V8 has yet to compile. */
  warmUp?: Queries[];
}

export interface RouteReply extends Omit<Reply, 'rows'>, Solved, Written, Pick<Totals, 'loaded'> {}

/** For how many milliseconds this code is to be warmed up for its next workloads, which bring new objects of each class. */
const warmUpMs = [150, 50, 10];
const steady = new SteadyTimes();

function warmUp(places: PlaceRouter, queries: Queries[]): void {
  const [solver, sink] = [solverFor(places, true, steady), sinkFor(undefined, places)];
  const until = performance.now() + (warmUpMs.shift() ?? 0);
  for (let i = 0; performance.now() < until; i++) solver.pairs(queries[i % queries.length], sink, CHUNK_LIMIT);
  places.router.estimate.forget?.();
}

/** Two workloads with the same text run the same code in the same way. Undefined if the workload answers no routes. */
export function kindOfSearch(workload: Workload): string | undefined {
  const routes = (workload as { routes?: Workload }).routes ?? workload;
  if (routes.kind !== 'routes') return undefined;
  const { algorithm, heuristic, weight, priority, tieBreak, map } = (routes as RouteWorkload).plan;
  const order = typeof priority === 'object' ? priority.module.path : priority;
  const family = heuristic.name.replace(/(?<=^landmarks|^fastmap):.*/, '');
  return [algorithm, family, weight === 1, order, tieBreak, map.kind, 'cost' in map].join();
}

export const routesKind: WorkloadKind<RouteWorkload, Queries, RouteReply> = {
  async attach({ plan, snapping, output, timed, turnsAtStops, warmUp: first }) {
    const places = new PlaceRouter(await Router.create(plan), snapping, turnsAtStops);
    if (first) warmUp(places, first);
    const modules = modulesIn(plan.heuristic);
    const [solver, sink] = [solverFor(places, timed, first && steady), sinkFor(output, places)];
    return {
      answer(queries) {
        const began = performance.now();
        // Drops what a chunk that threw has left behind.
        if (sink.bytes > 0) sink.take();
        return {
          ...solver.pairs(queries, sink, CHUNK_LIMIT),
          ms: performance.now() - began,
          rows: NO_ROWS,
          loaded: modules.length > 0 ? Object.assign({}, ...modules.map(({ loaded }) => loaded)) : undefined,
          ...sink.take(),
        };
      },
    };
  },
  validate(workload) {
    const { plan } = workload;
    validatePlan(plan, plan.map);
    validateMap(plan.map);
    for (const queries of workload.warmUp ?? []) routesKind.validateInput?.(workload, queries);
  },
  validateInput({ plan }, { length, start, goal, via, legs, ids, copied }) {
    expectSound(length > 0 && (!legs || (legs.length === length && legs[0] === 1)), 'the list of queries');
    for (const places of [start, via ?? goal, goal]) validatePlaces(places, length, plan.map);
    for (const column of [ids, start.names, goal.names, ...copied]) if (column) validateTexts(column, length);
  },
};
