// Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost Paths", 1968.

import type { RouteMap } from '../../map/map.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { successorsOf, UniformSteps } from '../../map/successors.js';
import { queueFor } from '../bucket-queue.js';
import { canonicalSteps, improvingSteps } from '../grid/canonical.js';
import { hasNegligibleSteps } from '../loops.js';
import { CLOSED, GOAL_SEED, NECESSARY, NodeStates, WAS_EXPANDED } from '../node-states.js';
import { costBetween, type Estimate, estimateTo, type Outcome, type Search, TOLERANCE } from '../search.js';
import { FocalList } from './focal.js';
import { OpenList, type TieBreak } from './open-list.js';
import { Pathmax } from './pathmax.js';
import type { Priority } from './priority.js';

export interface BestFirstRules {
  priority: Priority;
  /** Set if that is g + h. */
  isSum?: boolean;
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
  const { priority, tieBreak, focalWeight, reopen, maxExpansions, standIn } = rules;
  const worthTrying = stepsWorthTrying(map, rules);
  const arcs = successorsOf(map, worthTrying);
  const uniform = map.kind === 'grid' && !map.cost && worthTrying ? new UniformSteps(map, worthTrying) : undefined;
  // A goal with several seeds is this one more node, with an arc from each of them.
  const virtualGoal = map.nodeCount;
  const nodes = new NodeStates(map.nodeCount + 1, spaceOf(map).hasIntegralCosts, reopen);
  const sorted =
    tieBreak && !focalWeight ? new OpenList(map, tieBreak, nodes, spaceOf(map).hasIntegralCosts) : undefined;
  const open = focalWeight ? new FocalList(nodes, focalWeight) : (sorted ?? queueFor(map));
  const merged = new Seeds();
  const target = { node: 0, seeds: merged };
  const plain = (node: number): number =>
    target.node === virtualGoal ? estimateTo(estimate, node, target.seeds) : estimate(node, target.node);
  const pathmax = rules.bpmx ? new Pathmax(map, plain) : undefined;
  const h = pathmax ? (node: number): number => pathmax.valueAt(node) : plain;

  const push = (node: number, f: number): void => {
    open.incoming = f;
    open.insert(node);
  };

  /** Returns whether it reached the goal. It is kept apart from a query's set-up, so that V8 spends its inlining budget on this loop. */
  function expandUntil(goal: number, goalSeeds: Seeds, outcome: Outcome): boolean {
    const { g, state, stamp, toImprove, toReopen } = nodes;
    const { head, weight } = arcs;
    const isPlain = !pathmax && !outcome.expandedNodes && outcome.bound <= 0;
    // Invariant: a node's newest entry in the open list is its best, so an entry for a closed node is stale.
    while (open.size > 0) {
      const node = open.pop();
      if (node < 0) break;
      const mark = state[4 * node + 2];
      if (mark & CLOSED) continue;
      if (node === goal) return true;
      if (pathmax && isRaised(pathmax, node)) continue;
      if (outcome.expanded >= maxExpansions) {
        outcome.gaveUp = true;
        break;
      }
      outcome.expanded++;
      outcome.reopened += (mark & WAS_EXPANDED) >> 1;
      state[4 * node + 2] = mark | CLOSED | WAS_EXPANDED;
      if (!isPlain) observe(node, goalSeeds, outcome);
      if (mark & GOAL_SEED) offerGoal(node, goalSeeds, outcome);
      const gNode = g[2 * node];
      // On a uniform grid the arcs are the bits of a set of steps, which spares listing them.
      const parent = state[4 * node + 3];
      let steps = uniform ? uniform.stepsFrom(node, parent) : 0;
      for (
        let arc = uniform ? 0 : arcs.open(node, parent), end = uniform ? 0 : arcs.end;
        steps !== 0 || arc < end;
        arc++
      ) {
        const step = 31 ^ Math.clz32(steps & (0 - steps));
        const next = uniform ? node + uniform.offset[step] : head[arc];
        const gNext = gNode + (uniform ? uniform.length[step] : weight[arc]);
        steps &= steps - 1;
        let nextMark = state[4 * next + 2];
        if (nextMark < stamp) nextMark = stamp;
        else if (gNext >= g[2 * next] * (nextMark & CLOSED ? toReopen : toImprove)) continue;
        g[2 * next] = gNext;
        state[4 * next + 2] = nextMark & ~CLOSED;
        state[4 * next + 3] = node;
        open.incoming = priority(gNext, h(next));
        open.insert(next);
        outcome.generated++;
      }
    }
    return false;
  }

  /** A node whose h was raised while it waited goes back. Any other passes its h on. */
  function isRaised(bpmx: Pathmax, node: number): boolean {
    const f = priority(nodes.g[2 * node], h(node));
    const goesBack = f > (sorted as OpenList).lastF * (1 + TOLERANCE);
    goesBack ? push(node, f) : bpmx.propagate(node);
    return goesBack;
  }

  /** What a picture or a study wants to know of an expansion. */
  function observe(node: number, { count, offsets }: Seeds, outcome: Outcome): void {
    const { g, state } = nodes;
    outcome.expandedNodes?.push(node);
    if (outcome.bound <= 0 || state[4 * node + 2] & NECESSARY) return;
    // Where f is g + h, this spares a call to what may be a slow heuristic.
    const sum = sorted && rules.isSum ? sorted.lastF : g[2 * node] + h(node);
    if (sum >= outcome.bound - (count === 1 ? offsets[0] : 0)) return;
    state[4 * node + 2] |= NECESSARY;
    outcome.necessary++;
  }

  function offerGoal(seed: number, goalSeeds: Seeds, outcome: Outcome): void {
    const { g, state } = nodes;
    const cost = g[2 * seed] + goalSeeds.offsetOf(seed);
    if (cost >= g[2 * virtualGoal]) return;
    g[2 * virtualGoal] = cost;
    state[4 * virtualGoal + 3] = seed;
    push(virtualGoal, priority(cost, 0));
    outcome.generated++;
  }

  return (start, goalSeeds, outcome) => {
    nodes.begin(start);
    // A single seed's offset is the same for every route, so it is left out of f.
    const isSingle = goalSeeds.count === 1;
    const goal = isSingle ? goalSeeds.nodes[0] : virtualGoal;
    target.node = goal;
    target.seeds = standIn ? merged.mergeFrom(goalSeeds, standIn) : goalSeeds;
    for (let i = 0; i < goalSeeds.count && !isSingle; i++) nodes.flag(goalSeeds.nodes[i], GOAL_SEED);
    nodes.flag(virtualGoal, 0);
    open.clear();
    pathmax?.h.clear();
    const isKeyed = start.count > 1 || sorted || focalWeight;
    for (let i = 0; i < start.count; i++)
      push(start.nodes[i], isKeyed ? priority(start.offsets[i], h(start.nodes[i])) : 0);
    outcome.generated = start.count;
    if (!expandUntil(goal, goalSeeds, outcome)) return;
    nodes.traceBack(isSingle ? goal : nodes.state[4 * goal + 3], outcome.path);
    // An ancestor may have improved since the goal was reached, so the path can be cheaper than g says.
    outcome.cost = costBetween(map, start, outcome.path.view().reverse(), goalSeeds);
  };
}

function stepsWorthTrying(map: RouteMap, { exact, tieBreak }: BestFirstRules): Uint8Array | undefined {
  // On a grid under three cells wide, the difference of two cells does not tell the direction between them.
  // Where rounding hides a step's cost, a cell's parent may not be on a cheapest route, as pruning needs.
  if (map.kind === 'graph' || map.width <= 2 || hasNegligibleSteps(map)) return undefined;
  return exact && !tieBreak ? canonicalSteps(map) : improvingSteps(map);
}
