// Chen, Holte, Zilles and Sturtevant, "Front-to-End Bidirectional Heuristic Search with Near-Optimal Node Expansions", 2017.

import { MinHeap } from '../../base/heap.js';
import type { RouteMap } from '../../map/map.js';
import type { Estimate, Search } from '../search.js';
import { BACKWARD, FORWARD } from '../search.js';
import { Halves, type HalvesRules } from './halves.js';

/**
 * A route through a node of each side costs at least the greatest of their f's and the sum of their g's. It expands both
 * nodes of the pair for which that is least. It is optimal for any admissible h.
 */
export function nearOptimalBidirectional(map: RouteMap, estimate: Estimate, rules: HalvesRules): Search {
  // A node waits by its f until the lower bound reaches that, and is then ready by its g.
  const [waiting, ready] = [0, 1].map(() => [new MinHeap(), new MinHeap()]);
  const halves: Halves = new Halves(map, estimate, rules, (side, node) =>
    waiting[side].push(node, halves.nodes[side].g[2 * node] + halves.h(side, node)),
  );
  const least = (heaps: MinHeap[], side: number): number => halves.nodes[side].skipClosed(heaps[side]);
  const promote = (side: number): void => {
    const node = waiting[side].pop();
    ready[side].push(node, halves.nodes[side].g[2 * node]);
  };

  return (start, goal, outcome) => {
    for (const heap of [...waiting, ...ready]) heap.clear();
    for (let goesOn = halves.begin(start, goal, outcome), bound = 0; goesOn && bound < halves.best; ) {
      for (let side = FORWARD; side <= BACKWARD; side++) while (least(waiting, side) < bound) promote(side);
      const sum = least(ready, FORWARD) + least(ready, BACKWARD);
      const forward = least(waiting, FORWARD);
      const backward = least(waiting, BACKWARD);
      if (waiting[FORWARD].size + ready[FORWARD].size === 0 || waiting[BACKWARD].size + ready[BACKWARD].size === 0)
        break;
      if (sum <= bound)
        goesOn = halves.expand(FORWARD, ready[FORWARD].pop()) && halves.expand(BACKWARD, ready[BACKWARD].pop());
      else if (Math.min(forward, backward) > bound) bound = Math.min(forward, backward, sum);
      else {
        if (forward <= bound) promote(FORWARD);
        if (backward <= bound) promote(BACKWARD);
      }
    }
    halves.finish();
  };
}
