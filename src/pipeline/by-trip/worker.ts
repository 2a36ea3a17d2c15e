import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import type { Workload, WorkloadKind } from '../../batch/workers.js';
import type { Queries } from '../../formats/queries/query-list.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { PlaceRouter } from '../../routing/place-router.js';
import { Router } from '../../routing/router.js';
import { type Solved, solverFor } from '../../routing/solver.js';
import type { Plan } from '../../search/algorithms.js';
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
}

export interface RouteReply extends Reply, Solved, Written {}

export const routesKind: WorkloadKind<RouteWorkload, Queries, RouteReply> = {
  async attach({ plan, snapping, output, timed }) {
    const places = new PlaceRouter(await Router.create(plan), snapping);
    const [solver, sink] = [solverFor(places, timed), sinkFor(output, places)];
    return {
      answer(queries) {
        const began = performance.now();
        // Drops what a chunk that threw has left behind.
        if (sink.bytes > 0) sink.take();
        return {
          ...solver.pairs(queries, sink, CHUNK_LIMIT),
          ms: performance.now() - began,
          rows: NO_ROWS,
          ...sink.take(),
        };
      },
    };
  },
  validate({ plan }) {
    validatePlan(plan, plan.map);
    validateMap(plan.map);
  },
  validateInput({ plan }, { length, start, goal, ids, copied }) {
    expectSound(length > 0, 'the list of queries');
    for (const places of [start, goal]) validatePlaces(places, length, plan.map);
    for (const column of [ids, start.names, goal.names, ...copied]) if (column) validateTexts(column, length);
  },
};
