import { OFF_MAP } from '../map/map.js';
import { Placer } from '../map/placer.js';
import { needsSnapping, type Places } from '../map/places.js';
import { FragmentSearch } from '../map/roads/fragment-search.js';
import { LEADS_IN, LEADS_OUT } from '../map/roads/snap/fragments.js';
import type { Role } from '../map/roads/snap/snapper.js';
import type { Snapping } from '../map/roads/snap/snapping.js';
import { Spot } from '../map/spot.js';
import { UNREACHABLE } from '../map/status.js';
import type { Router } from './router.js';

// What became of one end of a query. A confined point stayed on a fragment and got no route. A missed one is off the map,
// and so is a swapped one, which would be on it with its x and y exchanged.
export const [NOT_A_POINT, SNAPPED, MOVED, CONFINED, MISSED, SWAPPED] = Array(6).keys();

/** One thread's way to find routes between places: it snaps points, and moves them off fragments if that is needed. */
export class PlaceRouter {
  /** The spots that the last route used, and what became of its places. */
  readonly start = new Spot();
  readonly goal = new Spot();
  startResult = NOT_A_POINT;
  goalResult = NOT_A_POINT;
  private readonly placer: Placer;
  private readonly beforeChanges?: FragmentSearch;

  constructor(
    readonly router: Router,
    snapping?: Snapping,
  ) {
    const { map } = router.plan;
    this.placer = new Placer(map, snapping);
    if (map.kind === 'graph' && map.unchanged && snapping?.streets && snapping.fragments)
      this.beforeChanges = new FragmentSearch(map, snapping.streets, snapping.fragments);
    router.useStreets(snapping?.streets);
  }

  /** Returns the status of the route between the places at `index`. */
  route(starts: Places, goals: Places, index: number): number {
    const { placer, router, start, goal } = this;
    let status = router.route(placer.place(starts, index, start), placer.place(goals, index, goal));
    const isApart = status === UNREACHABLE && (this.beforeChanges?.separates(start, goal) ?? true);
    const startMoved = isApart && placer.move(starts, index, start, LEADS_OUT);
    const goalMoved = isApart && placer.move(goals, index, goal, LEADS_IN);
    if (startMoved || goalMoved) status = router.route(start, goal);
    this.startResult = startMoved ? MOVED : this.resultOf(starts, index, start, LEADS_OUT, status);
    this.goalResult = goalMoved ? MOVED : this.resultOf(goals, index, goal, LEADS_IN, status);
    return status;
  }

  private resultOf(places: Places, index: number, spot: Spot, role: Role, status: number): number {
    if (!needsSnapping(places, index)) return NOT_A_POINT;
    if (spot.node === OFF_MAP) return this.placer.hitsSwapped(places, index) ? SWAPPED : MISSED;
    return status === UNREACHABLE && this.placer.isConfined(places, index, spot, role) ? CONFINED : SNAPPED;
  }
}
