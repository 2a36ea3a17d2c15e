import { IntList } from '../../map/arrays.js';
import type { RouteMap } from '../../map/map.js';
import type { Access } from '../access.js';
import type { Outcome, Search } from '../search.js';
import type { Hierarchy } from './hierarchy.js';
import { Ramp, scaleOf } from './ramp.js';
import { Unpacker } from './unpack.js';

/** Finds the cheapest way across a hierarchy, between the nodes where a query's ends join it. */
export interface Crossing {
  /** Sets the counters, and the cost as a length in the hierarchy. */
  meet(from: Access, to: Access, outcome: Outcome): void;
  /** Appends the nodes of the route that `meet` has just found. */
  trace(from: Access, to: Access, ranks: IntList): void;
}

/**
 * Completes a `Crossing` to a search of the map.
 *
 * On a uniform grid, some cheapest route is canonical from the start: it is one leg, or reaches one of the start's jump
 * points. The rest of it can be taken as canonical from the goal: one leg, or through one of the goal's jump points.
 */
export function hierarchySearch(map: RouteMap, hierarchy: Hierarchy, crossing: Crossing, needsPath: boolean): Search {
  const [from, to] = [new Ramp(map, hierarchy), new Ramp(map, hierarchy)];
  const unpacker = needsPath ? new Unpacker(map, hierarchy) : undefined;
  const { unit, stepCost } = scaleOf(map);
  const ranks = new IntList();
  return (start, goal, outcome) => {
    ranks.length = 0;
    outcome.cost = from.connect(start).bypass(goal);
    if (outcome.cost === Infinity) {
      crossing.meet(from, to.connect(goal), outcome);
      for (let i = 0; i < from.count && hierarchy.rays; i++) {
        const length = from.costs[i] + to.bypass(hierarchy.nodeAt[from.nodes[i]]);
        if (length >= outcome.cost) continue;
        outcome.cost = length;
        ranks.length = 0;
        ranks.push(from.nodes[i]);
      }
      if (outcome.cost === Infinity) return;
      if (unpacker && ranks.length === 0) crossing.trace(from, to, ranks);
    }
    outcome.cost = (outcome.cost / unit) * stepCost;
    unpacker?.unpack(start, ranks, goal, outcome.path);
  };
}
