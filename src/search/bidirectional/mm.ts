// Holte, Felner, Sharon and Sturtevant, "Bidirectional Search That Is Guaranteed to Meet in the Middle", 2016.

import { MinHeap } from '../../base/heap.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import type { Estimate, Search } from '../search.js';
import { BACKWARD, FORWARD } from '../search.js';
import { Halves, type HalvesRules } from './halves.js';

/** Nodes go by max(f, 2g), so neither side expands one beyond half the optimum. It is optimal for any admissible h. */
export function meetInTheMiddle(map: RouteMap, estimate: Estimate, rules: HalvesRules): Search {
  const cheapestStep = spaceOf(map).stepCosts().least;
  const [byPriority, byF, byG] = [0, 1, 2].map(() => [new MinHeap(), new MinHeap()]);
  const halves: Halves = new Halves(map, estimate, rules, (side, node) => {
    const g = halves.nodes[side].g[2 * node];
    const f = g + halves.h(side, node);
    byPriority[side].push(node, Math.max(f, 2 * g));
    byF[side].push(node, f);
    byG[side].push(node, g);
  });
  const least = (heaps: MinHeap[], side: number): number => halves.nodes[side].skipClosed(heaps[side]);

  return (start, goal, outcome) => {
    for (const heap of [...byPriority, ...byF, ...byG]) heap.clear();
    for (let goesOn = halves.begin(start, goal, outcome); goesOn; ) {
      const side = Number(least(byPriority, BACKWARD) < least(byPriority, FORWARD));
      const gap = least(byG, FORWARD) + least(byG, BACKWARD) + cheapestStep;
      if (halves.best <= Math.max(least(byPriority, side), least(byF, FORWARD), least(byF, BACKWARD), gap)) break;
      goesOn = halves.expand(side, byPriority[side].pop());
    }
    halves.finish();
  };
}
