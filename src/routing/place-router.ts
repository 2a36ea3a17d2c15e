import type { Places } from '../map/places.js';
import type { Snapping } from '../map/roads/snap/snapping.js';
import { Ends, MOVED } from './ends.js';
import type { NearestSpots } from './nearest-spots.js';
import type { Router } from './router.js';

/** A router whose ends are places as users gave them. */
export class PlaceRouter extends Ends {
  constructor(
    readonly router: Router,
    snapping?: Snapping,
  ) {
    super(router.space.placer(snapping));
    router.useStreets(snapping?.streets);
  }

  /** Returns the status of the route between the places at `index`. With `nearest`, the search has prepared for those spots. */
  route(starts: Places, goals: Places, index: number, nearest?: NearestSpots[]): number {
    this.join(starts, goals, index, nearest);
    const { router, start, goal } = this;
    const hasMoved = this.startResult === MOVED || this.goalResult === MOVED;
    return nearest && !hasMoved ? router.route(start, goal, nearest, index) : router.route(start, goal);
  }
}
