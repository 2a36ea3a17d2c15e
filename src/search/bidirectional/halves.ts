import type { RouteMap, Searchable } from '../../map/map.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { type Successors, successorsOf } from '../../map/successors.js';
import { CLOSED, NodeStates, WAS_EXPANDED } from '../node-states.js';
import { BACKWARD, costBetween, type Estimate, estimateFrom, estimateTo, FORWARD, Outcome } from '../search.js';

export interface HalvesRules {
  /** The map with its arcs turned round. */
  backward: Searchable;
  maxExpansions: number;
}

/** What all searches from both ends share: the two searches' nodes, and the best route that joins them. */
export class Halves {
  /** The nodes of each side, at `FORWARD` and `BACKWARD`. */
  readonly nodes: NodeStates[];
  private readonly isIntegral: boolean;
  start = new Seeds();
  goal = new Seeds();
  /** The cost of the best route so far. */
  best = Infinity;
  private meeting = -1;
  private outcome = new Outcome();
  private readonly arcs: Successors[];
  /** The estimate from a seed of the start to any node. */
  readonly fromStart: Estimate;

  /** `onReach` must put a node that has got a lower g in its side's open list. */
  constructor(
    private readonly map: RouteMap,
    private readonly estimate: Estimate,
    private readonly rules: HalvesRules,
    private readonly onReach: (side: number, node: number) => void,
  ) {
    const isSymmetric = rules.backward === map;
    this.fromStart = estimate.isPerGoal ? (start, node) => (isSymmetric ? estimate(node, start) : 0) : estimate;
    this.arcs = [map, rules.backward].map((side) => successorsOf(side));
    this.nodes = this.arcs.map(() => new NodeStates(map.nodeCount));
    this.isIntegral = spaceOf(map).hasIntegralCosts;
  }

  /** The estimate from `node` to the goal, or going backward from the start to it. */
  h(side: number, node: number): number {
    return side === FORWARD
      ? estimateTo(this.estimate, node, this.goal)
      : estimateFrom(this.fromStart, this.start, node);
  }

  /** The open lists must be empty. Returns false if the ends are one node, so that there is nothing to search. */
  begin(start: Seeds, goal: Seeds, outcome: Outcome): boolean {
    [this.start, this.goal, this.outcome, this.best, this.meeting] = [start, goal, outcome, Infinity, -1];
    for (const [side, end] of [start, goal].entries()) {
      this.nodes[side].begin(end, this.isIntegral, true);
      for (let i = 0; i < end.count; i++) this.onReach(side, end.nodes[i]);
    }
    for (let i = 0; i < start.count; i++) {
      const length = start.offsets[i] + goal.offsetOf(start.nodes[i]);
      if (length < this.best) [this.best, this.meeting] = [length, start.nodes[i]];
    }
    const isTrivial = this.meeting >= 0 && start.count + goal.count === 2;
    outcome.generated = isTrivial ? 1 : start.count + goal.count;
    return !isTrivial;
  }

  /** A closed node is passed over. Returns false if the search must give up. */
  expand(side: number, node: number): boolean {
    const { outcome } = this;
    const arcs = this.arcs[side];
    const { g, state, stamp, toImprove, toReopen } = this.nodes[side];
    const across = this.nodes[1 - side];
    const mark = state[4 * node + 2];
    if (mark & CLOSED) return true;
    outcome.gaveUp = outcome.expanded >= this.rules.maxExpansions;
    if (outcome.gaveUp) return false;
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
      this.onReach(side, next);
      outcome.generated++;
      if (across.state[4 * next + 2] >= across.stamp && gNext + across.g[2 * next] < this.best) {
        this.best = gNext + across.g[2 * next];
        this.meeting = next;
      }
    }
    return true;
  }

  /** Gives the outcome the best route, if the search has found one and not given up. */
  finish(): void {
    const { outcome, nodes, meeting } = this;
    const { path } = outcome;
    if (this.best === Infinity || outcome.gaveUp) return;
    nodes[FORWARD].traceBack(meeting, path);
    path.view().reverse();
    path.length--;
    nodes[BACKWARD].traceBack(meeting, path);
    outcome.cost = costBetween(this.map, this.start, path.view(), this.goal);
  }
}
