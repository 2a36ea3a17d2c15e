// Pohl, "Bi-directional Search", 1971. Average potentials: Ikeda and others, "A Fast Algorithm for Finding Better Routes
// by AI Search Techniques", 1994. BAE*: Sadhukhan, "Bidirectional Heuristic Search Based on Error Estimate", 2013.

import { MinHeap } from '../../base/heap.js';
import type { RouteMap } from '../../map/map.js';
import type { Estimate, Search } from '../search.js';
import { BACKWARD, FORWARD } from '../search.js';
import { Halves, type HalvesRules } from './halves.js';

interface Rules extends HalvesRules {
  /** Whether the estimate is consistent, and safe to halve and subtract. */
  balanced: boolean;
  /** Whether the sides take turns. Otherwise the one with the smaller open list goes next. */
  alternates?: boolean;
}

/**
 * A* from both ends.
 *
 * With `balanced`, the halves use opposite potentials, half of (h to the goal - h from the start). They then search
 * one reweighted graph, and can stop once their least keys add up to the best route seen. Twice such a key is BAE*'s
 * b: f plus the error that the other side's heuristic makes so far. Otherwise each half is a plain A*, which is optimal
 * for any admissible h, and they stop once either least key reaches that route.
 */
export function bidirectional(map: RouteMap, estimate: Estimate, rules: Rules): Search {
  const { balanced, alternates } = rules;
  const open = [new MinHeap(), new MinHeap()];
  const potential = (side: number, node: number): number => {
    if (!balanced) return halves.h(side, node);
    const { start, goal } = halves;
    // The offsets of single seeds would add to one half's keys what they take from the other's.
    const lead =
      start.count + goal.count === 2
        ? (estimate(node, goal.nodes[0]) - halves.fromStart(start.nodes[0], node)) / 2
        : (halves.h(FORWARD, node) - halves.h(BACKWARD, node)) / 2;
    // An infinite estimate, either way, means that no route passes here.
    return Number.isFinite(lead) ? (side === FORWARD ? lead : -lead) : Infinity;
  };
  const halves: Halves = new Halves(map, estimate, rules, (side, node) =>
    open[side].push(node, halves.nodes[side].g[2 * node] + potential(side, node)),
  );

  return (start, goal, outcome) => {
    const [forward, backward] = open;
    forward.clear();
    backward.clear();
    for (let goesOn = halves.begin(start, goal, outcome); goesOn && forward.size > 0 && backward.size > 0; ) {
      const one = forward.minKey();
      const other = backward.minKey();
      if ((balanced ? one + other : Math.max(one, other)) >= halves.best) break;
      const side = alternates ? outcome.expanded & 1 : Number(forward.size > backward.size);
      goesOn = halves.expand(side, open[side].pop());
    }
    halves.finish();
  };
}
