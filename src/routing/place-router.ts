import type { Places } from '../map/places.js';
import type { Snapping } from '../map/roads/snap/snapping.js';
import { Ends } from './ends.js';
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

  /** Returns the status of the route between the places at `index`. */
  route(starts: Places, goals: Places, index: number): number {
    this.join(starts, goals, index);
    return this.router.route(this.start, this.goal);
  }
}
