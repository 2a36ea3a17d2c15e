import { UNSET_DOUBLE } from '../base/double.js';
import type { Places } from '../map/places.js';
import { MISSING } from '../map/places.js';
import type { Snapping } from '../map/roads/snap/snapping.js';
import { judgeStops, OK } from '../map/status.js';
import { Ends, MOVED, NOT_A_POINT } from './ends.js';
import { JoinedRoute } from './joined-route.js';
import type { NearestSpots } from './nearest-spots.js';
import type { Router } from './router.js';
import type { Leg } from './tours.js';
import { directLegs } from './tours.js';

/** Some queries in a row, as columns. */
export interface Trips {
  start: Places;
  goal: Places;
  /** A blank one is none. */
  via?: Places;
  /** Set if they are the legs of whole tours: each one's number in its tour, from 1. */
  legs?: Int32Array;
}

/** A router whose ends are places as users gave them. */
export class PlaceRouter extends Ends {
  /** After a leg, what its tour has cost so far. It is Infinity once a leg has had no route. */
  total = UNSET_DOUBLE;
  viaResult = NOT_A_POINT;
  /** The legs of the present tour, if it may not turn round, and what those that had a route have cost. */
  private tour: Leg[] = [];
  private elapsed = UNSET_DOUBLE;
  private joined?: JoinedRoute;

  constructor(
    readonly router: Router,
    snapping?: Snapping,
    private readonly turnsAtStops = true,
  ) {
    super(router.space.placer(snapping));
    router.useStreets(snapping?.streets);
  }

  /** Returns the status of a query. With `nearest`, the search has prepared for those spots. A tour's legs must come in order. */
  route(trips: Trips, index: number, nearest?: NearestSpots[]): number {
    this.viaResult = NOT_A_POINT;
    if (trips.legs) return this.routeLeg(trips, trips.legs, index, nearest);
    if (trips.via && trips.via.nodes[index] !== MISSING) return this.routeVia(trips, trips.via, index);
    this.join(trips.start, trips.goal, index, nearest);
    return this.routeJoined(index, nearest);
  }

  private routeJoined(index: number, nearest?: NearestSpots[]): number {
    const { router, start, goal } = this;
    const hasMoved = this.startResult === MOVED || this.goalResult === MOVED;
    return nearest && !hasMoved ? router.route(start, goal, nearest, index) : router.route(start, goal);
  }

  private routeLeg({ start, goal }: Trips, legs: Int32Array, index: number, nearest?: NearestSpots[]): number {
    const { router } = this;
    if (legs[index] === 1) {
      this.total = this.elapsed = 0;
      this.tour = [];
      for (let leg = index; !this.turnsAtStops && (leg === index || legs[leg] > 1); leg++)
        this.tour.push(this.legBetween(start, goal, leg, nearest));
      directLegs(this.tour, router, this.placer);
    }
    this.join(start, goal, index, nearest);
    const leg: Leg | undefined = this.tour[legs[index] - 1];
    router.delay = this.elapsed;
    const status = leg?.isDirected ? router.route(leg.start, leg.goal) : this.routeJoined(index, nearest);
    router.delay = 0;
    this.total += router.outcome.cost;
    if (status === OK) this.elapsed += router.outcome.cost;
    return status;
  }

  private routeVia(trips: Trips, via: Places, index: number): number {
    const { router } = this;
    const { outcome, space, connector } = router;
    const first = this.legBetween(trips.start, via, index);
    const { startResult, goalResult } = this;
    const legs = [first, this.legBetween(via, trips.goal, index)];
    legs[1].start.depart = first.start.depart;
    Object.assign(this.start, first.start);
    [this.startResult, this.viaResult] = [startResult, Math.max(goalResult, this.startResult)];
    const isAlongEdge = !first.goal.isAtNode;
    let status = judgeStops(space, first.start.node, first.goal.node, this.goal.node);
    if (status === OK && !this.turnsAtStops) directLegs(legs, router, this.placer);
    this.joined ??= new JoinedRoute(space, [space.route(connector), space.route(connector)]);
    const sums = { cost: 0, expanded: 0, generated: 0, reopened: 0 };
    for (let leg = 0; leg < 2 && status === OK; leg++) {
      router.delay = sums.cost;
      status = router.route(legs[leg].start, legs[leg].goal, undefined, -1, this.joined.legs[leg]);
      for (const key of ['cost', 'expanded', 'generated', 'reopened'] as const) sums[key] += outcome[key];
      if (status === OK && router.plan.needsPath) this.joined.keep(leg, isAlongEdge);
    }
    outcome.reset();
    Object.assign(outcome, sums, status !== OK && { cost: Infinity });
    router.delay = 0;
    router.last = this.joined;
    return status;
  }

  private legBetween(starts: Places, goals: Places, index: number, nearest?: NearestSpots[]): Leg {
    const { start, goal } = this.join(starts, goals, index, nearest);
    return { start: start.copy(), goal: goal.copy() };
  }
}
