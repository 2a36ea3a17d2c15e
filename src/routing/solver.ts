import { needsSnapping, placeAt } from '../map/places.js';
import { OK } from '../map/status.js';
import { ALGORITHMS } from '../search/algorithms.js';
import { ANSWER, STRIDE } from './answers.js';
import { NearestSpots } from './nearest-spots.js';
import type { PlaceRouter, Trips } from './place-router.js';
import type { SteadyTimes } from './steady-times.js';

/** Some queries in a row. */
export interface Window extends Trips {
  length: number;
  /** Each one's true cost, against which a heuristic is judged. Only a solver that times its searches takes these. */
  optimal?: Float64Array;
}

/** Whatever is made of each route. It gets them in order, while the router's ends and route are that query's. */
export interface RouteSink<W extends Window = Window> {
  readonly bytes: number;
  add(window: W, index: number, answers: Float64Array, found: boolean): void;
}

export interface Solved {
  /** How many queries were answered, from the first on. */
  done: number;
  /** The numbers of each answer in turn, laid out as in `ANSWER`. */
  answers: Float64Array;
  /** Set if the solver gains by a long window: how long the next should be. */
  wanted?: number;
}

/** Answers the first queries of a window, at least one, and in any order. Past the `limit` it should soon stop. */
export interface Solver {
  pairs<W extends Window>(window: W, sink: RouteSink<W>, limit: { ms: number; bytes: number }): Solved;
}

/** With `isTimed`, each search is timed on its own. With `steady`, one that was held up is timed again. */
export function solverFor(places: PlaceRouter, isTimed = false, steady?: SteadyTimes): Solver {
  const { algorithm, needsPath } = places.router.plan;
  // A tree, and a heuristic that is cached by goal, keep work between queries, so a repeat would time too short.
  const inTurn = new InTurn(
    places,
    isTimed,
    algorithm === 'tree' || places.router.estimate.isPerGoal ? undefined : steady,
  );
  if (isTimed || places.router.space.timetable) return inTurn;
  if (places.router.search.prepare) return new InBatch(places, inTurn);
  return algorithm === 'tree' && !needsPath ? new ByStart(places, inTurn) : inTurn;
}

/** A solver never stops within a tour. */
function goesOn({ length, legs }: Window, done: number, hasRoom: boolean): boolean {
  return done < length && (hasRoom || (legs !== undefined && legs[done] > 1));
}

class InTurn implements Solver {
  constructor(
    private readonly places: PlaceRouter,
    private readonly isTimed: boolean,
    private readonly steady?: SteadyTimes,
  ) {}

  pairs<W extends Window>(window: W, sink: RouteSink<W>, { ms, bytes }: { ms: number; bytes: number }): Solved {
    const answers = new Float64Array(window.length * STRIDE);
    const began = performance.now();
    let done = 0;
    for (let now = began; goesOn(window, done, now - began < ms && sink.bytes < bytes); done++) {
      const before = this.isTimed ? performance.now() : now;
      const status = this.answer(window, done, answers);
      now = performance.now();
      const { expanded } = this.places.router.outcome;
      const taken =
        this.steady?.of(now - before, expanded, this.answer.bind(this, window, done, answers)) ?? now - before;
      answers[done * STRIDE + ANSWER.micros] = 1000 * taken;
      if (window.optimal) this.judgeHeuristic(answers, done * STRIDE);
      sink.add(window, done, answers, status === OK);
    }
    return { done, answers: done === window.length ? answers : answers.slice(0, done * STRIDE) };
  }

  /** Returns the status. */
  answer(window: Window, index: number, answers: Float64Array, nearest?: NearestSpots[]): number {
    const { places } = this;
    const { outcome } = places.router;
    const at = index * STRIDE;
    places.router.optimal = window.optimal ? window.optimal[index] : NaN;
    const status = places.route(window, index, nearest);
    answers[at + ANSWER.status] = status;
    answers[at + ANSWER.cost] = outcome.cost;
    answers[at + ANSWER.expanded] = outcome.expanded;
    answers[at + ANSWER.generated] = outcome.generated;
    answers[at + ANSWER.reopened] = outcome.reopened;
    answers[at + ANSWER.startSnap] = places.start.distance;
    answers[at + ANSWER.goalSnap] = places.goal.distance;
    answers[at + ANSWER.snapResults] = 64 * places.viaResult + 8 * places.startResult + places.goalResult;
    answers[at + ANSWER.total] = places.total;
    return status;
  }

  /** Adds what can be said of the heuristic once the true cost is known. */
  private judgeHeuristic(answers: Float64Array, at: number): void {
    const { router, start, goal } = this.places;
    const { countsNodes, takes } = ALGORITHMS[router.plan.algorithm];
    const isJudged = countsNodes && router.optimal < Infinity;
    answers[at + ANSWER.hStart] = isJudged ? router.estimateRoute(start, goal) : NaN;
    answers[at + ANSWER.necessary] = isJudged && takes.includes('tieBreak') ? router.outcome.necessary : NaN;
  }
}

/** A shorter window has too few ends near each other to gain by their order. */
const LEAST_BATCH = 64;
/** A batch may take this many times the usual limits of a window. */
const BATCH_FACTOR = 8;

/** Lets the search see the whole window first. Each query then takes the usual way, and finds its answer waiting. */
class InBatch implements Solver {
  private readonly nearest: NearestSpots[];

  constructor(
    private readonly places: PlaceRouter,
    private readonly inTurn: InTurn,
  ) {
    this.nearest = [false, true].map((isArriving) => new NearestSpots(places.placer, places.router, isArriving));
  }

  pairs<W extends Window>(window: W, sink: RouteSink<W>, limit: { ms: number; bytes: number }): Solved {
    if (window.via) return this.inTurn.pairs(window, sink, limit);
    if (window.length < LEAST_BATCH) return { ...this.inTurn.pairs(window, sink, limit), wanted: 4 * LEAST_BATCH };
    const { nearest } = this;
    const began = performance.now();
    nearest[0].find(window.start);
    nearest[1].find(window.goal);
    this.places.router.search.prepare?.(nearest);

    const answers = new Float64Array(window.length * STRIDE);
    const [ms, bytes] = [BATCH_FACTOR * limit.ms, BATCH_FACTOR * limit.bytes];
    let done = 0;
    for (; goesOn(window, done, sink.bytes < bytes); done++)
      sink.add(window, done, answers, this.inTurn.answer(window, done, answers, nearest) === OK);
    // Half the room is left spare, since what is prepared and not reached is wasted.
    const wanted = Math.floor(done * Math.min(ms / (performance.now() - began), bytes / 2 / sink.bytes));
    return { done, answers: done === window.length ? answers : answers.slice(0, done * STRIDE), wanted };
  }
}

/** A window's time is bounded by this many trees. */
const MOST_STARTS = 64;

/** Answers all the queries from one start together, wherever they stand in the window, so that they share its tree. */
class ByStart implements Solver {
  constructor(
    private readonly places: PlaceRouter,
    private readonly inTurn: InTurn,
  ) {}

  pairs<W extends Window>(window: W, sink: RouteSink<W>, limit: { ms: number; bytes: number }): Solved {
    const { start, goal } = window;
    if (window.via || window.legs) return this.inTurn.pairs(window, sink, limit);
    const groups = new Map<string | number, number[]>();
    let [done, runs] = [0, 0];
    for (let last: number[] | undefined; done < window.length; done++) {
      const key = needsSnapping(start, done) ? String(placeAt(start, done).point) : start.nodes[done];
      if (!groups.has(key) && groups.size === MOST_STARTS) break;
      const group = groups.get(key) ?? (groups.set(key, []).get(key) as number[]);
      runs += Number(group !== last);
      group.push(done);
      last = group;
    }
    // Starts that come in runs share their trees as they are. Otherwise more queries may show more of them to repeat.
    const wanted = done === window.length && runs > 1 && 4 * runs > done ? 4 * done : undefined;
    if (runs === groups.size) return { ...this.inTurn.pairs(window, sink, limit), wanted };
    const answers = new Float64Array(done * STRIDE);
    for (const group of groups.values()) for (const index of group) this.inTurn.answer(window, index, answers);
    for (let index = 0; index < done; index++) {
      this.places.join(start, goal, index);
      sink.add(window, index, answers, answers[index * STRIDE + ANSWER.status] === OK);
    }
    return { done, answers, wanted };
  }
}
