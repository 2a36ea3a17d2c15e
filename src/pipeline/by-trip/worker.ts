import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import type { Handler, Job, JobKind } from '../../batch/workers.js';
import type { Queries } from '../../formats/queries/query-list.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { OK } from '../../map/status.js';
import { PlaceRouter } from '../../routing/place-router.js';
import { Router } from '../../routing/router.js';
import { ALGORITHMS, type Plan } from '../../search/algorithms.js';
import { expectSound, validateMap, validatePlaces, validatePlan, validateTexts } from '../validate.js';
import { ANSWER, STRIDE } from './answers.js';
import { type RouteOutput, type RouteSink, sinkFor, type Written } from './sinks.js';

export interface RouteJob extends Job<Queries, RouteReply> {
  kind: 'routes';
  plan: Plan;
  /** Needed if any query has a point on a graph. */
  snapping?: Snapping;
  /** What is wanted of each route beside the numbers of its answer. */
  output?: RouteOutput;
  /** Whether each search is timed on its own. */
  timed?: boolean;
}

export interface RouteReply extends Reply, Written {
  /** The numbers of each answer in turn, laid out as in `ANSWER`. */
  answers: Float64Array;
}

export const routesKind: JobKind<RouteJob, Queries, RouteReply> = {
  attach: async (job) => new RouteHandler(job, await Router.create(job.plan)),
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

export class RouteHandler implements Handler<Queries, RouteReply> {
  private readonly places: PlaceRouter;
  private readonly sink: RouteSink;

  constructor(
    private readonly job: RouteJob,
    private readonly router: Router,
  ) {
    this.places = new PlaceRouter(router, job.snapping);
    this.sink = sinkFor(job.output, this.places);
  }

  answer(queries: Queries): RouteReply {
    const { router, places, sink } = this;
    const { outcome } = router;
    const { timed } = this.job;
    const { length, start, goal, optimal } = queries;
    const answers = new Float64Array(length * STRIDE);
    const began = performance.now();
    let done = 0;
    // Drops what a chunk that threw has left behind.
    if (sink.bytes > 0) sink.take();
    for (let now = began; done < length && now - began < CHUNK_LIMIT.ms && sink.bytes < CHUNK_LIMIT.bytes; done++) {
      const at = done * STRIDE;
      router.optimal = optimal ? optimal[done] : NaN;
      const before = timed ? performance.now() : now;
      const status = places.route(start, goal, done);
      now = performance.now();
      answers[at + ANSWER.status] = status;
      answers[at + ANSWER.cost] = outcome.cost;
      answers[at + ANSWER.expanded] = outcome.expanded;
      answers[at + ANSWER.generated] = outcome.generated;
      answers[at + ANSWER.reopened] = outcome.reopened;
      answers[at + ANSWER.micros] = 1000 * (now - before);
      answers[at + ANSWER.startSnap] = places.start.distance;
      answers[at + ANSWER.goalSnap] = places.goal.distance;
      answers[at + ANSWER.snapResults] = 8 * places.startResult + places.goalResult;
      if (optimal) this.judgeHeuristic(answers, at);
      sink.add(queries, done, answers, status === OK);
    }
    return { done, ms: performance.now() - began, answers: answers.slice(0, done * STRIDE), ...sink.take() };
  }

  /** Adds what can be said of the heuristic once the true cost is known. */
  private judgeHeuristic(answers: Float64Array, at: number): void {
    const { router, places } = this;
    const { countsNodes, takes } = ALGORITHMS[router.plan.algorithm];
    const isJudged = countsNodes && router.optimal < Infinity;
    answers[at + ANSWER.hStart] = isJudged ? router.estimateRoute(places.start, places.goal) : NaN;
    answers[at + ANSWER.necessary] = isJudged && takes.includes('tieBreak') ? router.outcome.necessary : NaN;
  }
}
