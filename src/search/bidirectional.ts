// Pohl, "Bi-directional Search", 1971. Average potentials: Ikeda and others, "A Fast Algorithm for Finding Better Routes
// by AI Search Techniques", 1994.
import type { Grid } from '../map/grid.js';
import { hasIntegralCosts, type RouteMap } from '../map/map.js';
import type { Network } from '../map/network.js';
import { type Successors, successorsOf } from '../map/successors.js';
import { MinHeap } from './heap.js';
import { CLOSED, NodeStates, WAS_EXPANDED } from './node-states.js';
import type { Estimate, Search } from './search.js';
import { costBetween, estimateFrom, estimateTo } from './search.js';

interface BidirectionalRules {
  /** The map with its arcs turned round. */
  backward: Grid | Network;
  /** Whether the estimate is known to be consistent, and safe to halve and subtract. */
  balanced: boolean;
  maxExpansions: number;
}

interface Half {
  arcs: Successors;
  open: MinHeap;
  nodes: NodeStates;
}

/**
 * A* from both ends, which always expands on the side with the smaller open list.
 *
 * With `balanced`, the halves use opposite potentials, half of (h to the goal - h from the start). They then search
 * one reweighted graph, and can stop once their least keys add up to the best route seen. Otherwise each half is a
 * plain A*, which is optimal for any admissible h, and they stop once either least key reaches that route.
 */
export function bidirectional(map: RouteMap, estimate: Estimate, rules: BidirectionalRules): Search {
  const { balanced, maxExpansions } = rules;
  const [fromStart, fromGoal] = [map, rules.backward].map(
    (side): Half => ({
      arcs: successorsOf(side),
      open: new MinHeap(),
      nodes: new NodeStates(map.nodeCount, hasIntegralCosts(map), true),
    }),
  );

  return (start, goal, outcome) => {
    const areSingle = start.count + goal.count === 2;
    const [startNode, goalNode] = [start.nodes[0], goal.nodes[0]];
    const potential = (forward: boolean, node: number): number => {
      if (!balanced) return forward ? estimateTo(estimate, node, goal) : estimateFrom(estimate, start, node);
      // The offsets of single seeds would add to one half's keys what they take from the other's.
      const lead = areSingle
        ? (estimate(node, goalNode) - estimate(startNode, node)) / 2
        : (estimateTo(estimate, node, goal) - estimateFrom(estimate, start, node)) / 2;
      // An infinite estimate, either way, means that no route passes here.
      return Number.isFinite(lead) ? (forward ? lead : -lead) : Infinity;
    };
    for (const [half, end] of [
      [fromStart, start],
      [fromGoal, goal],
    ] as const) {
      half.nodes.begin(end);
      half.open.clear();
      for (let i = 0; i < end.count; i++)
        half.open.push(end.nodes[i], end.offsets[i] + potential(half === fromStart, end.nodes[i]));
    }
    let best = Infinity;
    let meeting = -1;
    for (let i = 0; i < start.count; i++) {
      const length = start.offsets[i] + goal.offsetOf(start.nodes[i]);
      if (length < best) [best, meeting] = [length, start.nodes[i]];
    }
    const isTrivial = meeting >= 0 && areSingle;
    outcome.generated = isTrivial ? 1 : start.count + goal.count;

    while (!isTrivial && fromStart.open.size > 0 && fromGoal.open.size > 0) {
      const one = fromStart.open.minKey();
      const other = fromGoal.open.minKey();
      if ((balanced ? one + other : Math.max(one, other)) >= best) break;
      const forward = fromStart.open.size <= fromGoal.open.size;
      const { arcs, open, nodes } = forward ? fromStart : fromGoal;
      const across = (forward ? fromGoal : fromStart).nodes;
      const { g, state, stamp, toImprove, toReopen } = nodes;
      const node = open.pop();
      const mark = state[4 * node + 2];
      if (mark & CLOSED) continue;
      if (outcome.expanded >= maxExpansions) {
        outcome.gaveUp = true;
        return;
      }
      outcome.expanded++;
      outcome.expandedNodes?.push(node);
      if (mark & WAS_EXPANDED) outcome.reopened++;
      state[4 * node + 2] = stamp | CLOSED | WAS_EXPANDED;

      for (let arc = arcs.open(node), end = arcs.end; arc < end; arc++) {
        const next = arcs.head[arc];
        const gNext = g[2 * node] + arcs.weight[arc];
        const nextMark = Math.max(stamp, state[4 * next + 2]);
        if (state[4 * next + 2] >= stamp && gNext >= g[2 * next] * (nextMark & CLOSED ? toReopen : toImprove)) continue;
        g[2 * next] = gNext;
        state[4 * next + 2] = nextMark & ~CLOSED;
        state[4 * next + 3] = node;
        open.push(next, gNext + potential(forward, next));
        outcome.generated++;
        if (across.state[4 * next + 2] >= across.stamp && gNext + across.g[2 * next] < best) {
          best = gNext + across.g[2 * next];
          meeting = next;
        }
      }
    }
    if (best === Infinity) return;
    const { path } = outcome;
    fromStart.nodes.traceBack(meeting, path);
    path.view().reverse();
    path.length--;
    fromGoal.nodes.traceBack(meeting, path);
    outcome.cost = costBetween(map, start, path.view(), goal);
  };
}
