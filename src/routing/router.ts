import type { Connector } from '../map/roads/connector.js';
import type { Streets } from '../map/roads/edge-table.js';
import { Seeds } from '../map/seeds.js';
import type { Route, SettableRoute, Space } from '../map/space.js';
import { routeInPicture } from '../map/space.js';
import { spaceOf } from '../map/spaces.js';
import { AT_NODE, type Spot } from '../map/spot.js';
import { judgeEnds, LIMIT, OK, seedsMayConnect, UNREACHABLE } from '../map/status.js';
import { type Plan, searchOf } from '../search/algorithms.js';
import { PRIORITIES } from '../search/astar/priority.js';
import { estimateFor } from '../search/heuristics/heuristic.js';
import { modulePriority } from '../search/heuristics/module.js';
import { type BatchEnds, type Estimate, estimateTo, Outcome, type Search, TOLERANCE } from '../search/search.js';
import { routingInNode } from './in-node.js';
import type { TimedSearch } from './timed-search.js';

/** One thread's way to find routes between spots. It searches only if both are open and island labels allow a route. */
export class Router {
  /** The details of the last answer. */
  readonly outcome = new Outcome();
  /** If set, a query's true cost, against which the outcome's `necessary` expansions are counted. */
  optimal = NaN;
  readonly space: Space;
  /** The last route found, if the plan needs paths. */
  last!: Route;
  private own!: SettableRoute;
  connector!: Connector;
  /** Under speeds by the time of day: how many seconds after its start's departure a route leaves. */
  delay = 0;
  private timed?: TimedSearch;
  private readonly from = new Seeds();
  private readonly to = new Seeds();

  private constructor(
    readonly plan: Plan,
    readonly estimate: Estimate,
    readonly search: Search,
  ) {
    this.space = spaceOf(plan.map);

    this.useStreets(undefined);
  }

  static async create(plan: Plan): Promise<Router> {
    const estimate = await estimateFor(plan.map, plan.heuristic);
    const { priority: own, weight } = plan;
    const priority =
      typeof own === 'object' ? await modulePriority(own.module, weight) : own && PRIORITIES[own](weight);
    return new Router(plan, estimate, searchOf(plan, estimate, priority));
  }

  /** Needed before any spot that is not at a node. */
  useStreets(streets: Streets | undefined): void {
    this.connector = this.space.connector(streets);
    this.last = this.own = this.space.route(this.connector);
    if (this.space.timetable) this.timed = new routingInNode.TimedSearch(this.plan, this.estimate, this.connector);
  }

  /** Returns the status. If the search has prepared for these very spots, they are query `prepared` of `batch`. */
  route(start: Spot, goal: Spot, batch?: BatchEnds[], prepared = -1, route = this.own): number {
    this.last = route;
    const { outcome, space, connector, from, to } = this;
    const { maxExpansions, needsPath } = this.plan;
    outcome.reset();
    const status = judgeEnds(space, start.node, goal.node);
    if (status !== OK) return status;
    // Only a connector gives the potentials that go with negative costs.
    if (batch && !space.hasNegativeCosts) {
      from.copy(batch[0].seedsOf(prepared));
      to.copy(batch[1].seedsOf(prepared));
    } else {
      connector.seed(start, false, from);
      connector.seed(goal, true, to);
    }
    const { timed } = this;
    const direct = timed ? Infinity : this.directCost(start, goal);
    if (timed) timed.find(start, this.delay, goal, to, seedsMayConnect(space, from, to), outcome);
    else if (
      seedsMayConnect(space, from, to) &&
      (direct === Infinity || leastOffset(from) + leastOffset(to) < direct)
    ) {
      outcome.bound = this.optimal < Infinity ? (this.optimal + this.shift()) * (1 - TOLERANCE) : 0;
      this.search(from, to, outcome, prepared);
    }
    if (outcome.gaveUp || outcome.expanded > maxExpansions) {
      outcome.cost = Infinity;
      outcome.expanded = maxExpansions;
      return LIMIT;
    }
    if (direct <= outcome.cost) {
      if (direct === Infinity) return UNREACHABLE;
      outcome.cost = direct;
      outcome.packed = undefined;
      outcome.path.length = 0;
      if (start.street === AT_NODE) outcome.path.push(start.node);
    }
    if (!needsPath) return OK;
    timed ? timed.trace(goal, route) : route.set(start, outcome.path, goal, outcome.packed);
    outcome.cost = route.cost(outcome.cost);
    return OK;
  }

  /** The route between two spots in a picture's coordinates, or nothing if there is none. The plan must need paths. */
  lineInPicture(start: Spot, goal: Spot): number[] {
    const { space } = this;
    return this.route(start, goal) === OK ? routeInPicture(space, this.last, space.isGeographic) : [];
  }

  /** The heuristic's guess at the cost of the last route, between these same spots. */
  estimateRoute(start: Spot, goal: Spot): number {
    const { from, to } = this;
    let least = this.directCost(start, goal);
    for (let i = 0; i < from.count; i++)
      least = Math.min(least, from.offsets[i] + estimateTo(this.estimate, from.nodes[i], to));
    return least - this.shift();
  }

  private directCost(start: Spot, goal: Spot): number {
    return this.connector.direct(start, goal) + this.shift();
  }

  /** What reweighting adds to the cost of every route between the last two spots. */
  private shift(): number {
    return this.from.potential - this.to.potential;
  }
}

function leastOffset({ count, offsets }: Seeds): number {
  let least = Infinity;
  for (let i = 0; i < count; i++) least = Math.min(least, offsets[i]);
  return least;
}
