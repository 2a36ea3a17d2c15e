import { mayConnect } from '../map/map.js';
import { pathCost } from '../map/measure.js';
import type { Plan } from './algorithms.js';
import { ALGORITHMS } from './algorithms.js';
import { estimateFor } from './heuristics/heuristic.js';
import { type Estimate, Outcome, type Search } from './search.js';
import { judgeEnds, LIMIT, OK, UNREACHABLE } from './status.js';

/** One thread's way to answer queries under a plan. It searches only when the ends and their islands leave it open. */
export class Router {
  /** The details of the last answer. */
  readonly outcome = new Outcome();

  private constructor(
    private readonly plan: Plan,
    readonly estimate: Estimate,
    private readonly search: Search,
  ) {}

  static async create(plan: Plan): Promise<Router> {
    const estimate = await estimateFor(plan.map, plan.heuristic);
    return new Router(plan, estimate, ALGORITHMS[plan.algorithm].search(plan, estimate));
  }

  /** Returns the status. */
  route(start: number, goal: number): number {
    const { outcome } = this;
    const { map, maxExpansions } = this.plan;
    outcome.reset();
    const status = judgeEnds(map, start, goal);
    if (status !== OK) return status;
    if (!mayConnect(map, start, goal)) return UNREACHABLE;
    this.search(start, goal, outcome);
    if (outcome.gaveUp || outcome.expanded > maxExpansions) {
      outcome.cost = Infinity;
      outcome.expanded = maxExpansions;
      return LIMIT;
    }
    if (outcome.cost === Infinity) return UNREACHABLE;
    if (map.kind === 'graph' && map.reweighting) outcome.cost = pathCost(map, outcome.path.view());
    return OK;
  }
}
