import { mayConnect, type RouteMap } from '../map/map.js';
import { ALGORITHMS } from './algorithms.js';
import type { Plan } from './plan.js';
import { Outcome, type Search } from './search.js';
import { judgeEnds, LIMIT, OK, UNREACHABLE } from './status.js';

/** One thread's way to answer queries under a plan. It searches only when the ends and their islands leave it open. */
export class Router {
  /** The details of the last answer. */
  readonly outcome = new Outcome();

  private constructor(
    private readonly map: RouteMap,
    private readonly search: Search,
  ) {}

  static async create(plan: Plan): Promise<Router> {
    return new Router(plan.map, ALGORITHMS[plan.algorithm].search(plan));
  }

  /** Returns the status. */
  route(start: number, goal: number): number {
    const { map, outcome } = this;
    outcome.reset();
    const status = judgeEnds(map, start, goal);
    if (status !== OK) return status;
    if (!mayConnect(map, start, goal)) return UNREACHABLE;
    this.search(start, goal, outcome);
    if (outcome.gaveUp) return LIMIT;
    return outcome.cost === Infinity ? UNREACHABLE : OK;
  }
}
