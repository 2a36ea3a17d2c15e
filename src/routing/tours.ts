// The direction in which a tour passes each stop, so that it never turns round there and is the cheapest as a whole. It is a
// shortest path through layers, one for each stop: Viterbi's algorithm.

import type { Passages, Placer } from '../map/space.js';
import { AT_NODE, type Spot } from '../map/spot.js';
import { OK } from '../map/status.js';
import type { Router } from './router.js';

export interface Leg {
  start: Spot;
  goal: Spot;
  /** Set once either of those has been replaced. */
  isDirected?: boolean;
}

/** A choice must be cheaper by more than rounding to replace an earlier one, so that every exact method makes the same. */
const CHEAPER = 1 - 1e-10;

/** A spot that the tour can reach or leave, what it has cost by then, and the one before. */
interface Label {
  spot: Spot;
  cost: number;
  leg: Leg;
  end: 'start' | 'goal';
  before?: Label;
}

/** Gives each leg the directed spots of the cheapest tour. After a leg with no route, the rest is a tour of its own. */
export function directLegs(all: Leg[], router: Router, placer: Placer): void {
  // A tour that stays at a node keeps its direction.
  const legs = all.filter(
    ({ start, goal }) => !(start.node === goal.node && start.street === AT_NODE && goal.street === AT_NODE),
  );
  const stops = legs.map(({ goal }, i) => legs[i + 1] && placer.passages(goal, legs[i + 1].start));
  if (!stops.some(Boolean)) return;
  const isTimed = router.space.timetable !== undefined;
  let leaving: Label[] = [{ spot: legs[0].start, cost: 0, leg: legs[0], end: 'start' }];
  for (const [i, leg] of legs.entries()) {
    const next: Leg | undefined = legs[i + 1];
    const { arrivals, departures, follows }: Passages = stops[i] ?? {
      arrivals: [leg.goal],
      departures: next ? [next.start] : [],
      follows: [[0]],
    };
    const hasChoice = leaving.length > 1 || stops[i] !== undefined;
    const arriving = arrivals.map((spot): Label => {
      const ways = leaving.map((before): Label => {
        router.delay = before.cost;
        const isOpen = before.cost < Infinity && (!(hasChoice || isTimed) || router.route(before.spot, spot) === OK);
        return {
          spot,
          cost: isOpen ? before.cost + (hasChoice || isTimed ? router.outcome.cost : 0) : Infinity,
          leg,
          end: 'goal',
          before,
        };
      });
      return cheapest(ways);
    });
    if (!arriving.some(({ cost }) => cost < Infinity)) {
      const last = cheapest(leaving);
      adopt(last);
      leaving = next ? [{ spot: next.start, cost: last.cost, leg: next, end: 'start' }] : [];
    } else if (!next) adopt(cheapest(arriving));
    else
      leaving = departures.map((spot, departure) => {
        const before = cheapest(follows[departure].map((arrival) => arriving[arrival]));
        return { spot, cost: before.cost, leg: next, end: 'start', before };
      });
  }
}

function cheapest(labels: Label[]): Label {
  return labels.reduce((best, label) =>
    label.cost < best.cost * (best.cost < 0 ? 1 / CHEAPER : CHEAPER) ? label : best,
  );
}

/** Gives the legs the spots on the way to a label. */
function adopt(last: Label): void {
  for (let label: Label | undefined = last; label; label = label.before) {
    label.leg.isDirected ||= label.leg[label.end] !== label.spot;
    label.leg[label.end] = label.spot;
  }
}
