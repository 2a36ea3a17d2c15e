// Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost Paths", 1968.

import { isUniformGrid, type RouteMap } from '../../map/map.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { successorsOf, UniformSteps } from '../../map/successors.js';
import { medianStep, queueFor } from '../bucket-queue.js';
import { canonicalSteps, improvingSteps } from '../grid/canonical.js';
import { hasNegligibleSteps } from '../loops.js';
import { costBetween, type Estimate, estimateTo, type Search } from '../search.js';
import type { Settings } from './expansion.js';
import { expansionFor } from './expansion.js';
import { FocalList } from './focal.js';
import { OpenListFull, type TieBreak } from './open-list.js';
import { Pathmax } from './pathmax.js';
import type { Priority } from './priority.js';

export interface BestFirstRules {
  /** f is g + `weight` * h, unless there is a `priority`. */
  weight: number;
  priority?: Priority;
  /** Whether a closed node is opened again when a cheaper route to it turns up. */
  reopen: boolean;
  /** Without it, nodes of equal f come in whichever fixed order is fastest. */
  tieBreak?: TieBreak;
  /** If set, the next node is the nearest to the goal of those whose f is within this factor of the least. */
  focalWeight?: number;
  /** Bidirectional pathmax, which needs a `tieBreak`. */
  bpmx?: boolean;
  /** Whether each node is known to be expanded by a cheapest route, so that a grid's needless steps can be skipped. */
  exact?: boolean;
  maxExpansions: number;
  /** If set, the estimate to any node is the same as that to the node which this gives for it. */
  standIn?: Int32Array;
}

/**
 * Best-first search on any map: A*, its weighted kinds, Dijkstra, greedy and focal search differ only in `rules`.
 * Optimal when f is g + h and `estimate` is admissible, and either consistent or allowed to reopen.
 */
export function bestFirst(map: RouteMap, estimate: Estimate, rules: BestFirstRules): Search {
  const { weight, priority, tieBreak, focalWeight, reopen, maxExpansions, standIn } = rules;
  const prunes = Boolean(rules.exact) && !tieBreak;
  const worthTrying = stepsWorthTrying(map, prunes);
  const uniform = isUniformGrid(map) && worthTrying ? new UniformSteps(map, worthTrying) : undefined;
  // A goal with several seeds is this one more node, with an arc from each of them.
  const virtualGoal = map.nodeCount;
  const target = { seeds: new Seeds() };
  const toSeeds: Estimate = (node) => estimateTo(estimate, node, target.seeds);
  const pathmax = rules.bpmx ? new Pathmax(map) : undefined;
  const settings: Settings = {
    arcs: successorsOf(map, worthTrying),
    uniform,
    prunes,
    queue: focalWeight ? new FocalList(focalWeight) : tieBreak ? undefined : queueFor(map),
    pathmax,
    priority,
    weight,
    sign: tieBreak === 'start' ? -1 : 1,
    // A uniform grid has few values of f, and many nodes with each.
    perUnit: (uniform ? 64 : 512) / medianStep(map),
    isIntegral: spaceOf(map).hasIntegralCosts,
    reopen,
    maxExpansions,
    mayBeRounded: estimate.mayBeRounded === true,
    virtualGoal,
  };
  const merged = new Seeds();
  let expansion = expansionFor(map.nodeCount + 1);

  return (start, goal, outcome) => {
    target.seeds = standIn ? merged.mergeFrom(goal, standIn) : goal;
    const own = goal.count === 1 ? estimate : toSeeds;
    // A user's heuristic may itself search.
    if (expansion.isBusy()) expansion = expansion.another(1);
    for (;;) {
      try {
        expansion.search(settings, pathmax ? pathmax.begin(own) : own, start, goal, outcome);
        break;
      } catch (error) {
        if (!(error instanceof OpenListFull)) throw error;
        expansion = expansion.another(4);
        outcome.reset();
      }
    }
    // An ancestor may have improved since the goal was reached, so the path can be cheaper than g says.
    if (outcome.path.length > 0) outcome.cost = costBetween(map, start, outcome.path.view().reverse(), goal);
  };
}

function stepsWorthTrying(map: RouteMap, prunes: boolean): Uint8Array | undefined {
  // On a grid under three cells wide, the difference of two cells does not tell the direction between them.
  // Where rounding hides a step's cost, a cell's parent may not be on a cheapest route, as pruning needs.
  if (map.kind !== 'grid' || map.width <= 2 || hasNegligibleSteps(map)) return undefined;
  return prunes ? canonicalSteps(map) : improvingSteps(map);
}
