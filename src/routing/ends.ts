import { needsSnapping, OFF_MAP, type Places } from '../map/places.js';
import { LEADS_IN, LEADS_OUT } from '../map/roads/snap/fragments.js';
import type { Role } from '../map/roads/snap/snapper.js';
import type { Placer } from '../map/space.js';
import { Spot } from '../map/spot.js';
import type { NearestSpots } from './nearest-spots.js';

// What became of one end of a query. A confined point stayed on a fragment and got no route. A missed one is off the map,
// and so is a swapped one, which would be on it with its x and y exchanged.
export const [NOT_A_POINT, SNAPPED, MOVED, CONFINED, MISSED, SWAPPED] = Array(6).keys();

/** The two ends of one query after another. Points take their nearest spots, and move off a fragment if no route joins those. */
export class Ends {
  readonly start = new Spot();
  readonly goal = new Spot();
  startResult = NOT_A_POINT;
  goalResult = NOT_A_POINT;

  constructor(readonly placer: Placer) {}

  /** `nearest` has the nearest spots of the starts and of the goals, if they have been found already. */
  join(starts: Places, goals: Places, index: number, nearest?: NearestSpots[]): this {
    const { placer, start, goal } = this;
    (nearest?.[0] ?? placer).place(starts, index, start);
    (nearest?.[1] ?? placer).place(goals, index, goal, true);
    let isApart = (needsSnapping(starts, index) || needsSnapping(goals, index)) && placer.separates(start, goal);
    const startMoved = isApart && placer.move(starts, index, start, LEADS_OUT);
    const goalMoved = isApart && placer.move(goals, index, goal, LEADS_IN);
    if (startMoved || goalMoved) isApart = placer.separates(start, goal);
    this.startResult = startMoved ? MOVED : this.resultOf(starts, index, start, LEADS_OUT, isApart);
    this.goalResult = goalMoved ? MOVED : this.resultOf(goals, index, goal, LEADS_IN, isApart);
    return this;
  }

  private resultOf(places: Places, index: number, spot: Spot, role: Role, isApart: boolean): number {
    if (!needsSnapping(places, index)) return NOT_A_POINT;
    if (spot.node === OFF_MAP) return this.placer.hitsSwapped(places, index) ? SWAPPED : MISSED;
    return isApart && this.placer.isConfined(places, index, spot, role) ? CONFINED : SNAPPED;
  }
}
